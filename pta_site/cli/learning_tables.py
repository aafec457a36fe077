"""What a result says of an annotator that learns, in the terminal."""

import click

from pta_site.cli.terminal import print_table
from tuning.reports.charts.prices import price_chart
from tuning.reports.learning import more_labels, source_tables
from tuning.reports.prices import price_sentences
from tuning.search.learned import Learning
from tuning.search.result import Result


def print_prices(result: Result) -> None:
    if sentences := price_sentences(result):
        click.echo(f"\n{' '.join(sentences)}")
    if chart := price_chart(result):
        print_table(chart.header, chart.rows)


def print_learning(learning: Learning | None) -> None:
    if learning and learning.combination:
        for table in source_tables(learning.combination):
            click.echo()
            print_table(table.header, table.shown)
    if learning and (advice := more_labels(learning)):
        click.echo()
        rows = [[f"{one.texts:,}", one.f1, one.micro_f1] for one in learning.curve]
        print_table(["Labelled texts", "F1", "Micro F1"], rows)
        click.echo(advice)

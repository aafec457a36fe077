from typing import Any

import click

from annotators.core.english import counted
from pta_site.cli.inputs import read_gold, read_output
from pta_site.cli.reading_options import reading_options
from pta_site.cli.terminal import json_option, print_json, print_note, print_table
from pta_site.cli.type_table import print_type_mapping, print_types, type_mapping_option
from pta_site.scripting.evaluating import evaluate
from tuning.gold.read import ReadingOptions
from tuning.scoring.evaluation import Evaluation
from tuning.scoring.modes import MODES

# So many of the texts that an output lacks are named.
NAMED = 5


@click.command()
@click.argument("gold")
@click.argument("output")
@click.option(
    "--match",
    type=click.Choice(list(MODES), case_sensitive=False),
    help="When an annotation matches a label. By default, the mode that suits both files.",
)
@click.option(
    "--whole-words", is_flag=True, help="Extend annotations and labels to whole words first."
)
@click.option(
    "--threshold",
    type=float,
    help="Keep annotations with at least this score, or at most this score if lower is better.",
)
@click.option("--top", type=click.IntRange(min=1), help="Keep each text's best N annotations.")
@type_mapping_option
@click.option(
    "--learn-types",
    is_flag=True,
    help="Learn what the output's other types stand for. No text has a say in its own mapping.",
)
@reading_options
@json_option
def command(gold: str, output: str, reading: ReadingOptions, as_json: bool, **options: Any) -> None:
    """Score an annotator's OUTPUT against a GOLD standard."""
    wanted = read_gold(gold, reading)
    result = evaluate(wanted, read_output(output, wanted), **options)
    if missing := result.missing:
        names = ", ".join(missing[:NAMED]) + (", …" if len(missing) > NAMED else "")
        print_note(
            f"Not scored, because the output lacks them: {len(missing):,} of "
            f"{counted(len(wanted.documents), 'text')} ({names})."
        )
    for note in result.notes:
        print_note(note)
    (print_json if as_json else _print)(result)


def _print(result: Evaluation) -> None:
    words = ", on whole words" if result.whole_words else ""
    click.echo(f"Texts: {result.texts:,}. Match mode {result.match}{words}: {MODES[result.match]}.")
    click.echo(f"Matched (TP) {result.tp}, unmatched (FP) {result.fp}, missed (FN) {result.fn}")
    if result.known_mistakes:
        click.echo(f"Unmatched and labelled incorrect: {result.known_mistakes}")
    click.echo()
    rows = {"Micro (all counts summed)": result.micro, "Macro (average over texts)": result.macro}
    print_table(
        ["", "Precision", "Recall", "F1"],
        [[name, s.precision, s.recall, s.f1] for name, s in rows.items()],
    )
    print_type_mapping(result.type_choices)
    print_types(result.types)

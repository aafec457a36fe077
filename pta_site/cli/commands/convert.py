import sys

import click

from pta_site.cli.reading_options import reading_options
from pta_site.cli.terminal import print_note
from tuning.gold.export import EXPORTS
from tuning.gold.read import ReadingOptions, read_source


@click.command()
@click.argument("gold")
@click.option("--to", type=click.Choice(list(EXPORTS)), default="jsonl", show_default=True)
@click.option(
    "--as-output",
    is_flag=True,
    help="Read the file as a system's output, and ignore any gold labels in it.",
)
@reading_options
def command(gold: str, to: str, as_output: bool, reading: ReadingOptions) -> None:
    """Print GOLD as PTA JSON Lines, CSV or NIF. Warnings go to standard error."""
    found = read_source(gold, **(reading | {"output": as_output}))
    for problem in found.problems:
        print_note(f"{problem.place}: {problem.message}")
    for loss in EXPORTS[to].leaves_out(found):
        print_note(loss)
    # As bytes, so that the file is UTF-8 whatever the terminal's encoding.
    sys.stdout.buffer.writelines(map(str.encode, EXPORTS[to].write(found)))

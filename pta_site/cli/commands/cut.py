import sys
from pathlib import Path

import click

from annotators.core.errors import UserError
from pta_site.cli.progress import progress_notes
from pta_site.cli.terminal import print_note
from tuning.gold.export import EXPORTS
from tuning.gold.wikipedia.articles import from_dump, from_wikipedia
from tuning.gold.wikipedia.selection import FRAGMENTS, MAX_DEPTH, select


@click.command("cut")
@click.argument("articles", nargs=-1)
@click.option("--category", default="", help="A category's name or address.")
@click.option(
    "--language",
    default="en",
    show_default=True,
    help="The language code, such as en. If you give an address, its language is used.",
)
@click.option(
    "--depth",
    type=click.IntRange(0, MAX_DEPTH),
    default=1,
    show_default=True,
    help="Levels of subcategories.",
)
@click.option(
    "--fragments",
    type=click.IntRange(1),
    default=FRAGMENTS,
    show_default=True,
    help="How many texts to take from the articles.",
)
@click.option(
    "--dump",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    help="Read this MediaWiki XML file instead of asking Wikipedia. Repeat it for each part.",
)
def command(
    articles: tuple[str, ...],
    category: str,
    language: str,
    depth: int,
    fragments: int,
    dump: tuple[Path, ...],
) -> None:
    """Make a gold standard from Wikipedia ARTICLES, a category or a dump, as PTA JSON Lines.

    For example: pta cut --category "Volcanoes of Iceland" > volcanoes.jsonl
    """
    selection = select(language, category, articles, depth, fragments)
    if dump:
        reading = from_dump(dump, selection, progress_notes())
    elif selection.category or selection.titles:
        from pta_site.setup import set_up

        set_up()
        from annotators.calling.wikipedia_access import connect

        reading = from_wikipedia(connect(selection.language), selection, progress_notes())
    else:
        raise UserError("Name some articles, a --category or a --dump.")
    for problem in reading.problems:
        print_note(f"{problem.place}: {problem.message}")
    print_note(reading.credit)
    sys.stdout.buffer.writelines(line.encode() for line in EXPORTS["jsonl"].write(reading))

from pathlib import Path

import click

from annotators.core.errors import UserError
from annotators.knowledge.wikipedia.folder import index_path
from annotators.knowledge.wikipedia.indexing import index_dump
from pta_site.cli.progress import progress_notes
from pta_site.cli.terminal import print_note, print_table
from pta_site.setup import set_up

WHO = "the command line"
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("index")
@click.argument("name", required=False)
@click.argument("dump", nargs=-1, type=FILE)
@click.option("--page-props", type=FILE, help="The dump's page_props.sql.gz, for Wikidata ids.")
@click.option("--remove", is_flag=True, help="Delete the index, and switch its annotator off.")
def command(
    name: str | None, dump: tuple[Path, ...], page_props: Path | None, remove: bool
) -> None:
    """Build a wiki linker called NAME from a MediaWiki XML DUMP, or list the indexes.

    For example: pta index dewiki dewiki-latest-pages-articles.xml.bz2

    If the dump comes in several files, give them all.
    """
    set_up()
    from annotators.endpoints import linkers

    if name and dump and not remove:
        linkers.check_new_name(name)
        index_dump(dump, index_path(name), page_props, progress_notes())
        linkers.offer_index(name, WHO)
        print_note(f"Tune it with: pta tune GOLD --annotator {name}")
    elif name and remove and not dump:
        linkers.remove_index(name, WHO)
    elif name or remove or page_props:
        raise UserError("Give a NAME and a DUMP to build an index, or a NAME and --remove.")
    rows: list[list[object]] = [
        [one, found, "", "", ""]
        if isinstance(found, str)
        else [one, found.language, found.articles, found.phrases, found.wikidata_ids]
        for one, _, found in linkers.built_indexes()
    ]
    print_table(["index", "language", "articles", "phrases", "Wikidata ids"], rows)

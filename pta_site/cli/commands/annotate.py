import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from time import monotonic

import click

from annotators.core.errors import UserError
from annotators.knowledge.type_mapping import TypeMapping
from pta_site.cli.cap_options import cap_options
from pta_site.cli.progress import SECONDS_APART
from pta_site.cli.terminal import print_note
from pta_site.cli.type_table import type_mapping_option
from pta_site.scripting.annotating import annotate_files
from tuning.collection.texts import Annotated, Choices
from tuning.collection.write import WRITERS
from tuning.gold.document import Document
from tuning.scoring.groups import is_traced
from tuning.workflows.replacing import check_writable, replacing


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("texts")
@click.option(
    "--to",
    type=click.Choice(list(WRITERS)),
    help="By default, the ending of the --out file decides. Otherwise it is jsonl.",
)
@click.option("--out", type=click.Path(path_type=Path), help="Write to this file.")
@click.option(
    "--with",
    "outputs",
    multiple=True,
    metavar="[NAME=]OUTPUT",
    help="For a combination of recorded outputs: each system's output for these texts.",
)
@type_mapping_option
@click.option("--text-column", default="", help="The name or number of the column with the texts.")
@click.option("--sheet", default="", help="The sheet of a workbook to read.")
@click.option("--header-row", default="", help="The row that names the columns, or none.")
@click.option(
    "--encoding", default="", help="The character encoding of the files, such as windows-1250."
)
@cap_options
def command(
    file: Path,
    texts: str,
    to: str | None,
    out: Path | None,
    outputs: tuple[str, ...],
    type_mapping: TypeMapping,
    **choices: str,
) -> None:
    """Apply the annotator that was saved in FILE to TEXTS.

    TEXTS is a spreadsheet, JSON Lines, or a folder or archive of text, Word or PDF files.
    If FILE was tuned on a recorded output, TEXTS must be a new output of that system.
    """
    by_name = (name for name, one in WRITERS.items() if out and out.suffix == f".{one.extension}")
    writer = WRITERS[to or next(by_name, "jsonl")]
    if out:
        check_writable(out)
        if out.exists() and any(p.exists() and out.samefile(p) for p in (file, Path(texts))):
            raise UserError(f"{out} is one of the inputs. Give --out another name.")
    elif not writer.lines and sys.stdout.isatty():
        raise click.UsageError("A workbook cannot be printed. Give --out FILE.xlsx.")
    work = annotate_files(file, texts, outputs, Choices(**choices), type_mapping, print_note)
    with replacing(out) if out else nullcontext(sys.stdout.buffer) as target:
        writer.write(target, work.frame, _reported(work.texts, work.seen))


def _reported(texts: Iterable[Annotated], shaped_by: frozenset[str]) -> Iterator[Annotated]:
    done = failed = seen = 0
    told = monotonic()
    for one in texts:
        if one.problem:
            failed += 1
            print_note(f"{one.text.place}: {one.problem}")
        else:
            done += 1
            seen += is_traced(Document(one.text.text), shaped_by)
        if monotonic() > told + SECONDS_APART:
            told = monotonic()
            print_note(f"Texts annotated so far: {done:,}.")
        yield one
    if not done:
        raise UserError("No text could be annotated.")
    print_note(f"Texts annotated: {done:,}." + f" Not annotated: {failed:,}." * bool(failed))
    if seen:
        print_note(
            f"It was tuned on {seen:,} of these texts, so a score on these texts would not be a "
            "fair test."
        )

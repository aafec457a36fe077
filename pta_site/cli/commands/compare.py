from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from annotators.core.errors import UserError
from annotators.knowledge.type_mapping import TypeMapping
from pta_site.cli.cap_options import cap_options
from pta_site.cli.inputs import endpoint, read_gold, read_output
from pta_site.cli.progress import progress_notes
from pta_site.cli.reading_options import reading_options
from pta_site.cli.terminal import json_option, print_json, print_note, print_table
from pta_site.cli.type_table import type_mapping_option
from pta_site.scripting.comparing import compare_as_planned
from pta_site.scripting.installation import fitted_in, saved_entrant
from tuning.comparison.findings import Findings
from tuning.comparison.grouping import Output, grouped
from tuning.comparison.holding import Held
from tuning.comparison.plan import USUAL_TEXTS, ComparisonPlan, Entrant
from tuning.comparison.systems import distinct, recorded_system
from tuning.gold.dataset import Dataset
from tuning.gold.read import ReadingOptions
from tuning.reports.comparison import sentences, tables
from tuning.scoring.modes import MODES, Mode
from tuning.search.options import BUDGETS


@click.command()
@click.argument("gold")
@click.argument("outputs", metavar="[OUTPUT]...", nargs=-1)
@click.option(
    "--annotator",
    "live",
    metavar="NAME",
    multiple=True,
    help="Compare this annotator with its default settings.",
)
@click.option("--tuned", metavar="NAME", multiple=True, help="Tune this annotator or output first.")
@click.option(
    "--saved",
    metavar="NUMBER",
    type=click.IntRange(1, 2**31),
    multiple=True,
    help="Compare the settings saved on the page /recommendations/NUMBER/.",
)
@click.option("--also", metavar="GOLD", multiple=True, help="Another gold standard to compare on.")
@click.option(
    "--output",
    "named",
    metavar="NAME FILE",
    type=(str, str),
    multiple=True,
    help="An output of the system NAME. Use this if PTA groups the outputs wrongly by their file "
    "names.",
)
@click.option(
    "--texts",
    type=click.IntRange(1),
    help="The most texts to score in each gold standard. By default all of them, or "
    f"{USUAL_TEXTS} if an annotator has to be called.",
)
@click.option(
    "--match",
    type=click.Choice(list(MODES), case_sensitive=False),
    help="When an annotation matches a label. By default, the first of typed, mention, entity "
    "and keyword that suits all the files.",
)
@click.option(
    "--whole-words", is_flag=True, help="Extend annotations and labels to whole words first."
)
@click.option(
    "--budget",
    default=BUDGETS["quick"],
    show_default=True,
    help="The most calls for each annotator that is tuned.",
)
@click.option(
    "--seed", default=0, type=click.IntRange(0), help="The same seed gives the same result."
)
@click.option("--all-tables", is_flag=True, help="Print every step's tables, not only the ranking.")
@type_mapping_option
@reading_options
@json_option
@cap_options
def command(
    gold: str,
    outputs: Sequence[str],
    live: Sequence[str],
    tuned: Sequence[str],
    saved: Sequence[int],
    also: Sequence[str],
    named: Sequence[tuple[str, str]],
    texts: int | None,
    match: Mode | None,
    whole_words: bool,
    budget: int,
    seed: int,
    all_tables: bool,
    type_mapping: TypeMapping,
    reading: ReadingOptions,
    as_json: bool,
) -> None:
    """Rank annotators and recorded OUTPUTs on a GOLD standard. Options may be repeated."""
    sources = [gold, *also]
    golds = [
        replace(read_gold(source, reading), name=name)
        for source, name in zip(sources, _names(sources), strict=True)
    ]
    chosen = {path: name for name, path in named}
    given = {path: read_output(path, golds[0]) for path in (*outputs, *chosen)}
    paths = [*outputs, *(path for path in chosen if path not in outputs)]
    files = _systems(paths, given, chosen, guess=bool(also))
    if clash := files.keys() & set(live):
        raise UserError(f"An output and an annotator are both named {min(clash)}. Rename the file.")
    system_of = {path: system for system, own in files.items() for path in own}
    entrants = [
        *map(Entrant.at_default, dict.fromkeys([*files, *live])),
        *map(Entrant.tuned_now, dict.fromkeys(system_of.get(one, one) for one in tuned)),
        *map(saved_entrant, dict.fromkeys(saved)),
    ]
    called = {
        one.system: partial(endpoint, one.system) for one in entrants if one.system not in files
    }
    called |= {one.name: partial(fitted_in, one.fitted_in) for one in entrants if one.fitted_in}
    recorded = {name: recorded_system(name, [given[p] for p in own]) for name, own in files.items()}
    plan = ComparisonPlan(
        entrants,
        texts or (USUAL_TEXTS if called else None),
        match,
        whole_words,
        budget,
        seed,
        type_mapping,
    )
    result = compare_as_planned(golds, recorded | called, plan, progress_notes())
    findings = result.findings

    for part in findings.golds:
        left = [
            f"Texts left out for all annotators: {one.count:,} {one.reason}."
            for one in part.left_out
        ]
        for note in (*part.notes, *left):
            print_note(f"{part.name}: {note}")
    if as_json:
        print_json(result)
    else:
        _print(findings, all_tables)


def _names(paths: Sequence[str]) -> list[str]:
    """Each file's stem; or its whole name, where stems are the same."""
    stems = [Path(path).stem for path in paths]
    return distinct(
        [s if stems.count(s) == 1 else Path(p).name for p, s in zip(paths, stems, strict=True)]
    )


def _systems(
    paths: Sequence[str], given: Mapping[str, Dataset], chosen: Mapping[str, str], guess: bool
) -> dict[str, list[str]]:
    """Each system's files. `chosen` has the systems that the user has named, by their files."""
    outputs = []
    for path, name in zip(paths, _names(paths), strict=True):
        alone = "" if guess else name
        if [Path(one).name for one in paths].count(Path(path).name) > 1:
            # Only their folders tell them apart.
            name = f"{Path(path).absolute().parent.name}/{Path(path).stem}"
        outputs.append(Output(name, Held.of(given[path].documents), chosen.get(path, alone)))
    return {name: [paths[p] for p in places] for name, places in grouped(outputs).items()}


def _print(findings: Findings, all_tables: bool) -> None:
    lines = [
        sentences.verdict(findings),
        sentences.across_golds(findings),
        sentences.other_ties(findings),
        sentences.tuning_effect(findings),
        sentences.basis(findings),
    ]
    for line in filter(None, lines):
        click.echo(line)
    leading = [
        tables.ranking_table(findings),
        *tables.tuning_tables(findings),
        *tables.type_tables(findings),
    ]
    for table in tables.all_tables(findings) if all_tables else leading:
        click.echo()
        click.echo(f"{table.title}. {table.hint}")
        print_table(table.header, [[str(cell) for cell in row] for row in table.shown])

import atexit
import gc
from pathlib import Path
from typing import Any, get_args

import click

from annotators.core.english import counted
from pta_site.cli.answer_table import print_ranking
from pta_site.cli.cap_options import cap_options
from pta_site.cli.inputs import endpoint, read_gold, read_output, source
from pta_site.cli.learning_tables import print_learning, print_prices
from pta_site.cli.progress import progress_notes
from pta_site.cli.reading_options import reading_options
from pta_site.cli.terminal import json_option, print_json, print_note, print_table
from pta_site.cli.type_table import print_type_mapping, print_types, type_mapping_option
from pta_site.scripting.annotators import Given, suiting
from pta_site.scripting.tuning import USUAL, TuningResult, tune
from tuning.gold.read import ReadingOptions
from tuning.reports import wording
from tuning.reports.answer import cost_of_a_thousand
from tuning.scoring.modes import MODES
from tuning.search.options import BUDGETS, VARIANTS, Genetics, Preset
from tuning.workflows.replacing import check_writable


def genetics_options(command: Any) -> Any:
    for name, (_, meaning) in reversed(wording.GENETICS.items()):
        usual = getattr(USUAL.genetics, name)
        flag = f"--{name.replace('_', '-')}"
        command = click.option(flag, default=usual, show_default=True, help=meaning)(command)
    return command


@click.command()
@click.argument("gold")
@click.option(
    "--annotator",
    "names",
    metavar="NAME",
    multiple=True,
    help="An annotator to tune, such as learner, wiki-linker or rake. It may be repeated. By "
    "default, the built-in annotators that suit the gold standard.",
)
@click.option(
    "--with",
    "sources",
    metavar="NAME_OR_FILE",
    multiple=True,
    help="An annotator or a recorded output for the learner to combine. It may be repeated.",
)
@click.option(
    "--output",
    "outputs",
    metavar="FILE",
    multiple=True,
    help="A recorded output, to be tuned like an annotator. It may be repeated.",
)
@click.option(
    "--in-full", is_flag=True, help="Tune every annotator in full, even one that falls behind."
)
@click.option(
    "--instruction",
    "instructions",
    metavar="TEXT",
    multiple=True,
    help="An instruction of your own, for a language model to try. It may be repeated.",
)
@click.option("--preset", type=click.Choice(get_args(Preset)), default=USUAL.preset)
@click.option(
    "--variants",
    metavar="A,B",
    help=f"The variants to run, from {', '.join(VARIANTS)}. By default all of them, except that "
    "the paper's preset leaves out direct.",
)
@click.option(
    "--budget",
    type=int,
    help=f"The most calls to each annotator. A service gets {BUDGETS['standard']} by default. "
    "Without this option, an annotator whose calls are free is tested on all texts, and the "
    "paper's preset has no limit.",
)
@click.option("--seed", default=USUAL.seed, help="The same seed gives the same result.")
@click.option("--match", type=click.Choice(list(MODES), case_sensitive=False))
@click.option(
    "--whole-words", is_flag=True, help="Extend annotations and labels to whole words first."
)
@click.option(
    "--goal",
    metavar="GOAL",
    help="f1, micro-f1, or a minimum such as precision:0.9 or recall:0.9. By default micro-f1 "
    "for typed spans and where many texts have no labels, and otherwise f1.",
)
@click.option(
    "--beta",
    default=USUAL.beta,
    help="The weight of recall. Above 1 favours recall, and below 1 favours precision.",
)
@click.option(
    "--reward-weight",
    default=USUAL.reward_weight,
    help="The weight of the reward, from 0 to 1 (the paper's δc).",
)
@click.option("--two-class/--one-class", default=None, help="Penalise only known mistakes, or not.")
@click.option(
    "--save",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write the tuned annotator here, for `pta annotate`.",
)
@type_mapping_option
@genetics_options
@reading_options
@json_option
@click.option("--per-text", is_flag=True, help="Like --json, with the scores of each test text.")
@cap_options
def command(
    gold: str,
    names: tuple[str, ...],
    sources: tuple[str, ...],
    outputs: tuple[str, ...],
    variants: str | None,
    save: Path | None,
    reading: ReadingOptions,
    as_json: bool,
    per_text: bool,
    **options: Any,
) -> None:
    """Find the best annotator and settings for a GOLD standard."""
    if save:
        check_writable(save)
    genetics = Genetics(**{name: options.pop(name) for name in wording.GENETICS})
    # Spares the garbage collector's last round, which takes a fifth of a second.
    atexit.register(gc.freeze)
    wanted = read_gold(gold, reading)
    if not (names or outputs):
        names = tuple(suiting(wanted))
    entrants: list[Given] = [endpoint(name, wanted) for name in dict.fromkeys(names)]
    entrants += [read_output(file, wanted) for file in dict.fromkeys(outputs)]
    result = tune(
        wanted,
        entrants,
        combine=[source(one, wanted) for one in dict.fromkeys(sources)],
        variants=None if variants is None else variants.lower().replace(",", " ").split(),
        genetics=genetics,
        on_progress=progress_notes(),
        **options,
    )
    if save:
        result.annotator.save(save)
        print_note(f"The tuned annotator is saved in {save}.")
    if as_json or per_text:
        print_json(result.as_json(per_text))
    elif result.annotators:
        _print_several(result)
    else:
        _print(result)
    if cost := cost_of_a_thousand(result.thousand_texts):
        print_note(cost)
    print_note(
        f"New calls made, not counting stored replies that were reused: {result.usage.calls:,}."
    )


def _print_several(result: TuningResult) -> None:
    if result.answer:
        click.echo(f"{result.verdict}\n")
        print_ranking(result.annotators)
    for name, own in result.annotators.items():
        click.echo(f"== {name} ==")
        _print(own)
        click.echo()


def _print(result: TuningResult) -> None:
    found = wording.found_name(result)
    outcomes = {"default": result.default} | ({found.lower(): result.recommended} if found else {})
    outcomes |= result.variants
    click.echo(f"{result.verdict}\n")
    measures = [
        (row.name, row.values) for row in wording.measure_rows(outcomes, result.options.beta)
    ]
    rows = [*wording.parameter_rows(outcomes), *measures]
    print_table(["", *outcomes], [[name, *values] for name, values in rows])
    print_type_mapping(result.type_choices)
    print_types(result.types)
    print_learning(result.learning)
    print_prices(result)
    click.echo()
    standings = [(name, result.summary[key]) for key, name in wording.SUMMARY.items()]
    print_table(
        ["", "Best (+)", "Worst (-)", "May be as good as the best"],
        [[name, *map(", ".join, (one.best, one.worst, one.close))] for name, one in standings],
    )
    click.echo()
    for note in result.notes:
        click.echo(note)
    click.echo(
        f"Scored on {counted(result.held_out_texts, 'test text')}. Calls: {result.calls.search:,} "
        f"for the search and {result.calls.held_out:,} for the scoring."
    )
    click.echo(f"Match mode {result.matching.mode}; seed {result.options.seed}.")

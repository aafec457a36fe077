from collections.abc import Mapping, Sequence

import click

from annotators.knowledge.type_mapping import TypeMapping
from pta_site.cli.terminal import print_table
from tuning.reports import type_mapping
from tuning.scoring.type_learning import TypeChoices
from tuning.scoring.types import TypeCounts


def _entries(context: click.Context, option: click.Parameter, given: Sequence[str]) -> TypeMapping:
    mapping: TypeMapping = {}
    for entry in given:
        name, sign, to = entry.partition("=")
        if not (name.strip() and sign):
            raise click.BadParameter("Write it as ORG=company, or as MISC= to leave a type out.")
        if name in mapping:
            raise click.BadParameter(f"The type “{name}” is mapped twice. Map it once.")
        mapping[name] = to or None
    return mapping


type_mapping_option = click.option(
    "--map-type",
    "type_mapping",
    metavar="TYPE=YOURS",
    multiple=True,
    callback=_entries,
    help="What one of the annotator's types becomes, such as ORG=company. MISC= leaves that type "
    "out. It may be repeated.",
)


def print_type_mapping(choices: TypeChoices) -> None:
    if rows := type_mapping.rows(choices):
        click.echo()
        print_table(type_mapping.HEADER, rows)
        click.echo("To correct an entry, give --map-type TYPE=YOURS.")


def print_types(types: Mapping[str, TypeCounts]) -> None:
    if types:
        click.echo()
        print_table(
            ["Type", "TP", "FP", "FN", "Precision", "Recall", "F1"],
            [
                [name, t.tp, t.fp, t.fn, t.scores.precision, t.scores.recall, t.scores.f1]
                for name, t in types.items()
            ],
        )

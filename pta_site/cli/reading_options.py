"""The options of every command that reads a gold standard."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from tuning.gold.choices import CHOICES, UnclearChoice, UnclearColumns
from tuning.gold.columns import ROLES, Columns
from tuning.gold.read import ReadingOptions
from tuning.gold.vocabulary.read import FORMATS

_KINDS = ", ".join(filter(None, ROLES))


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command one argument, `reading`, to pass on as `read_source(spec, **reading)`."""

    @click.option(
        "--columns",
        metavar="KINDS",
        help=f"A spreadsheet's columns in order, such as text,-,entity. Kinds: {_KINDS}.",
    )
    @click.option(
        "--no-header",
        is_flag=True,
        help="Use it with --columns if the first row is data, not column names.",
    )
    @_choice_options
    @click.option("--output-layer", help="As --layer, but for an annotator's output.")
    @click.option("--fragments", type=click.IntRange(1), help="Pick this many texts at random.")
    @click.option(
        "--vocabulary",
        metavar="FILE",
        help=f"A list of the concepts that the labels refer to: {FORMATS}.",
    )
    @wraps(command)
    def with_options(
        columns: str | None,
        no_header: bool,
        fragments: int | None,
        output_layer: str | None,
        vocabulary: str | None,
        **rest: Any,
    ) -> None:
        if no_header and not columns:
            raise click.UsageError("--no-header needs --columns.")
        chosen = Columns.parse(columns, header=not no_header) if columns else None
        reading = ReadingOptions(columns=chosen, fragments=fragments, output_layer=output_layer)
        reading["vocabulary"] = vocabulary
        for name in CHOICES:
            reading[name] = rest.pop(name)
        try:
            command(reading=reading, **rest)
        except UnclearColumns as error:
            guess = ",".join(role or "-" for role in error.table.columns.roles)
            guess += "" if error.table.columns.header else " --no-header"
            hint = (
                "Tell PTA what the columns contain by completing this option: "
                f"--columns={guess}\nKinds: {_KINDS}."
            )
            raise click.ClickException(f"{error}\n{hint}") from error
        except UnclearChoice as error:
            raise click.ClickException(f"{error}\n{error.advice(_flag(error.name))}") from error

    return with_options


def _choice_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, wording in reversed(CHOICES.items()):
        command = click.option(_flag(name), help=wording.described)(command)
    return command


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")

"""How commands print: results to standard output, everything else to standard error."""

from collections.abc import Iterable, Sequence

import click
import msgspec

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def print_json(value: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value)))


def print_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    lines = [[_cell(value) for value in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo("  ".join(map(str.ljust, line, widths)).rstrip())


def print_note(note: str) -> None:
    click.echo(_printable(note), err=True)


def _cell(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else _printable(str(value))


def _printable(text: str) -> str:
    """Control characters in users' text must not reach the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)

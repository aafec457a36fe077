"""JSON with a list of tokens and a list of tags for each text, as Hugging Face's data sets have."""

from collections.abc import Iterator
from typing import Any

from tuning.gold.batch import Batch, Entry, Format, quoted, refusal
from tuning.gold.files import File
from tuning.gold.formats.records import name_of, objects, sample
from tuning.gold.formats.token_columns import tag_columns
from tuning.gold.formats.token_layout import lay_out
from tuning.gold.formats.tokens import labelled_text

_TOKENS = ("tokens", "words", "token", "sentence", "text")


def read(file: File, batch: Batch) -> Iterator[Entry]:
    header, rows = _table(file)
    layout = lay_out(rows, ["token", *header[1:]], file.name, batch)
    for place, record in objects(file):
        columns = [_strings(record.get(key)) for key in header]
        for key, column in zip(header, columns, strict=True):
            # A failed call must not be mistaken for an empty answer.
            if not isinstance(record.get(key), list) or len(column) != len(columns[0]):
                raise refusal(place, f"{quoted(key)} does not have an item for each token")
        if tokens := [(place, row) for row in zip(*columns, strict=True)]:
            yield labelled_text([tokens], name_of(record), layout, batch)
        else:
            batch.note(place, "This text was left out: it has no tokens.")


def _strings(value: Any) -> list[str]:
    return ["" if v is None else str(v).strip() for v in value] if isinstance(value, list) else []


def _table(file: File) -> tuple[list[str], list[tuple[str, ...]]]:
    """The names of the lists that run beside the tokens, the tokens' own first, and their rows."""
    for first in sample(file):
        lists = {
            key: len(value)
            for key, value in first.items()
            if value and isinstance(value, list) and all(isinstance(v, str | None) for v in value)
        }
        if tokens := next((key for key in _TOKENS if key in lists), None):
            length = lists.pop(tokens)
            header = [tokens, *(key for key in lists if lists[key] == length)]
            columns = ([_strings(one.get(key)) for key in header] for one in sample(file))
            return header, [row for some in columns for row in zip(*some, strict=False)]
    return [], []


FORMAT = Format("Tokens and tags in JSON", lambda file: bool(tag_columns(_table(file)[1])), read)

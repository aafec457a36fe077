"""JSON Lines and JSON arrays, which several formats are made of."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import msgspec

from annotators.errors import UserError
from tuning.gold.batch import refusal
from tuning.gold.files import File

T = TypeVar("T")
Id = str | int | None

_JSON = re.compile(r'(\[\s*)?\{\s*"')
# An array, or an object that is spread over lines.
_ONE_VALUE = re.compile(r"\[|\{\s*\n")
_BEFORE_NEXT_OBJECT = re.compile(rb"\}(?=[ \t]*\n\s*\{)")
_SAMPLES: WeakKeyDictionary[File, list[dict[str, Any]]] = WeakKeyDictionary()


def is_json(file: File) -> bool:
    return bool(_JSON.match(file.head))


def sample(file: File) -> list[dict[str, Any]]:
    """A file's first records, by which its format is recognised."""
    if not is_json(file):
        return []
    if file not in _SAMPLES:
        _SAMPLES[file] = [record for _, record in islice(records(file, dict[str, Any]), 50)]
    return _SAMPLES[file]


def has(file: File, *keys: str) -> bool:
    return any(all(key in record for key in keys) for record in sample(file))


def records(file: File, shape: type[T]) -> Iterator[tuple[str, T]]:
    decoder = msgspec.json.Decoder(shape, strict=False)
    for place, source in _sources(file):
        try:
            yield place, decoder.decode(source)
        except msgspec.ValidationError as error:
            cause = str(error).replace("`$.", "`").replace(" - at", " at").replace("`", '"')
            raise refusal(place, cause[0].lower() + cause[1:200]) from error
        except (msgspec.DecodeError, RecursionError) as error:
            raise _malformed(place, error) from error


def _sources(file: File) -> Iterator[tuple[str, str | msgspec.Raw]]:
    if not _ONE_VALUE.match(file.head):
        yield from ((place, line.rstrip(", ")) for place, line in file.lines() if line.strip())
        return
    with file.stream() as stream:
        data = stream.read().strip().encode()
    if not data.startswith(b"["):
        data = b"[%b]" % _BEFORE_NEXT_OBJECT.sub(b"},", data)
    try:
        items = msgspec.json.decode(data, type=list[msgspec.Raw])
    except (msgspec.DecodeError, RecursionError) as error:
        at = re.search(r"byte (\d+)", str(error))
        line = data.count(b"\n", 0, int(at[1]) if at else len(data)) + 1
        raise _malformed(file.line(line), error) from error
    for number, item in enumerate(items, 1):
        yield f"{file.name}, record {number}", item


def _malformed(place: str, error: Exception) -> UserError:
    cause = str(error).removeprefix("JSON is malformed: ")
    return refusal(place, f"this is not valid JSON ({cause})")


def text_id(value: Id) -> str | None:
    return None if value is None or value == "" else str(value)

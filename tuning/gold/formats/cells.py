"""The labels in one row of a spreadsheet, however its cells were typed."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from unicodedata import normalize

from annotators.entities import NIL, page_id_url
from tuning.gold.batch import quoted, refusal, whole_number
from tuning.gold.document import SCORE, Label

_CORRECT = "correct right true yes y 1 ok good valid positive accept accepted + x ✓ ✔"
_INCORRECT = "incorrect wrong false no n 0 -1 bad invalid negative reject rejected error ✗ ✘"
# Whether each word marks a known mistake.
VERDICTS = dict.fromkeys(_CORRECT.split(), False) | dict.fromkeys(_INCORRECT.split(), True)

_SEPARATOR = re.compile(r"[;|\n；]")
# Not inside a number, as in "1,2-dichloroethane", or in a title that is spelt with underscores.
_COMMA = re.compile(r"(?<!\d),(?!_)|,(?![\d_])|[，、]")
_BEFORE_ID = re.compile(r",\s*(?=https?://|Q\d+\b)|\s+(?=https?://)")
# What stands for an empty cell in programs and by hand.
NOTHING = {"-", "–", "—", "n/a", "N/A", "#N/A", "NA", "nan", "NaN", "null", "\\N"}


def label(cells: dict[str, str], place: str, language: str) -> Label:
    """What the columns for a single label hold. It is blank where they are."""
    start = _offset(cells, "start", place)
    end, length = _offset(cells, "end", place), _offset(cells, "length", place)
    mention = cells.get("mention", "").strip() or None
    if start is not None and end is None:
        end = start + (len(mention or "") if length is None else length)
    entity = _value(cells, "entity") or None
    if not entity and (page := _value(cells, "page_id")):
        entity = page_id_url(_whole(page, place), language) if page.upper() != "NIL" else NIL
    verdict = verdict_word(cells.get("label", ""))
    if verdict and verdict not in VERDICTS:
        raise refusal(place, f"the label is {quoted(verdict)}", "Write correct or incorrect.")
    score = _value(cells, "score")
    return Label(
        start,
        end,
        mention,
        entity,
        scores={SCORE: _score(score, place)} if score else {},
        incorrect=VERDICTS.get(verdict, False),
        type=_value(cells, "type") or None,
    )


def verdict_word(cell: str) -> str:
    return normalize("NFKC", cell).strip().rstrip(".!").lower()


def _value(cells: dict[str, str], role: str) -> str:
    value = cells.get(role, "").strip()
    return "" if value in NOTHING else value


def _offset(cells: dict[str, str], role: str, place: str) -> int | None:
    return _whole(value, place) if role in cells and (value := _value(cells, role)) else None


def _whole(value: str, place: str) -> int:
    if not value.isdecimal():
        # 14.0 from a program, and 1,204 or 1.204 from a spreadsheet.
        if re.fullmatch(r"[1-9]\d{0,2}([,. '\xa0\u202f]\d{3})+", value):
            value = re.sub(r"\D", "", value)
        value = re.sub(r"[.,]00?$", "", value)
        if re.fullmatch(r"\d[.\d]{0,15}[eE]\+?0?\d", value):
            with suppress(ValueError):
                value = str(float(value)).removesuffix(".0")
    return whole_number(value, place)


def _score(value: str, place: str) -> float:
    try:
        number = float(
            normalize("NFKC", value).removesuffix("%").replace(",", ".").replace("−", "-")
        )
    except ValueError:
        raise refusal(place, f"the score {quoted(value)} is not a number") from None
    return round(number / 100, 15) if value.endswith("%") else number


def items(cell: str, role: str) -> Iterator[str]:
    """The keywords or entities in one cell."""
    cell = cell.strip()
    parts = _written_list(cell)
    if parts is None:
        parts = _SEPARATOR.split(cell)
        if role == "entities_by_comma" or (role == "keywords" and len(parts) == 1):
            parts = [piece for part in parts for piece in _COMMA.split(part)]
        elif role != "keywords":
            parts = [piece for part in parts for piece in _BEFORE_ID.split(part)]
    return (part for part in map(str.strip, parts) if part and part not in NOTHING)


def _written_list(cell: str) -> list[str] | None:
    """A list as Python or JSON writes it."""
    if re.match(r"""\[\s*['"\]]""", cell):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return [str(item).encode(errors="replace").decode() for item in ast.literal_eval(cell)]
    return None


def has_open_comma(cell: str) -> bool:
    """Whether a comma may be a title's own, as in "Paris, Texas", or stand between two."""
    pieces = _BEFORE_ID.split(cell) if _written_list(cell.strip()) is None else []
    return any(_COMMA.search(piece) and not piece.startswith("http") for piece in pieces)


def has_separator(cell: str) -> bool:
    return bool(_SEPARATOR.search(cell.strip()))

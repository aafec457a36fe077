"""Spreadsheets of ids, names and synonyms. Annif's TSV is one without a header."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from unicodedata import normalize

from annotators.knowledge.entities import is_identifier
from tuning.gold.batch import Batch, quoted, refusal
from tuning.gold.document import plain_id
from tuning.gold.files import File
from tuning.gold.formats.printed import printed_list
from tuning.gold.formats.sheets import TOP, filled, first_rows, separator, sheets
from tuning.gold.formats.workbook import Row
from tuning.gold.vocabulary.entries import Entry, entry_for, named
from tuning.gold.vocabulary.size import check_marks

# Header words, without case, spaces or punctuation. An earlier word is the better one.
_WORDS = {
    "id": "uri id conceptid classid termid subjectid identifier concepturi iri url curie qid"
    " wikidata wikidataid code notation",
    "names": "preflabel preferredlabel preferredname preferredterm name label term conceptname"
    " descriptor heading concept subject title keyword names terms bezeichnung nom nombre",
    "synonyms": "synonyms synonym altlabel altlabels hiddenlabel alias aliases alternativenames"
    " alternativename alternatenames alternativelabels alternativelabel altnames othernames"
    " variants alsoknownas usedfor entryterms abbreviation abbreviations synonyme synonymes"
    " sinónimos",
    "old_ids": "oldids oldid altids altid formerids formerid previousids previousid",
    "broader": "broader broaderid parent parents parentid isa",
    "related": "related relatedids",
}
_FIELDS = {
    word: (field, rank)
    for field, words in _WORDS.items()
    for rank, word in enumerate(words.split())
}
# As in label_fi, name (de) and prefLabel@en.
_LANGUAGE = re.compile(r"(.+?)[\s_@(\[.-]+([A-Za-z]{2})(?:-[A-Za-z]{2})?[)\]]?")
_CODE = re.compile(r"\S*\d\S*")
_ADVICE = "Give it a header row with the columns id, name and synonyms."
_SIGNS = {"|": r"[|\n]", ";": r"[;\n]", "\n": r"\n"}
_COMMA = r"(?<!\d),|,(?!\d)"

# A field of `Entry`, or "" for a column that is not used, and the language of its names.
Column = tuple[str, str]


def recognises(file: File) -> bool:
    return file.workbook or bool(
        file.head and not re.match(r"[{\[]\s*[{\"]|<[?!\w]+[\s>]", file.head)
    )


def is_annif(file: File) -> bool:
    rows = first_rows(file, "\t")
    return any(len(row) > 1 and re.fullmatch(r"<\S+:\S+>", row[0]) for row in rows) and not any(
        map(_is_header, rows)
    )


def read(file: File, batch: Batch) -> Iterator[Entry]:
    if not file.workbook:
        check_marks(file, re.compile(rb"\n[^\r\n]"), spare=TOP)
    tables = [
        (title, list(islice(rows, TOP)), rows) for _, title, rows in sheets(file, _sign(file))
    ]
    tables = [table for table in tables if table[1]]
    headed = [one for one in tables if any(_is_header(row) for _, row in one[1])]
    for title, top, rest in tables:
        if headed and all(title != other for other, _, _ in headed):
            batch.note(title, "This sheet has no columns for ids and names, and was left out.")
            continue
        first, columns = _layout(title, top, is_annif(file), batch)
        yield from _entries(title, list(chain(top[first:], rest)), columns, batch)


def _sign(file: File) -> str | None:
    """What separates the cells. Names in a single column may hold any of the usual signs."""
    if file.workbook:
        return None
    rows = {sign: first_rows(file, sign) for sign in "\t,;|"}
    known = {sign: max(map(_known, filter(_is_header, rows[sign])), default=0) for sign in rows}
    best = max(known, key=known.__getitem__)
    if known[best] > 1:
        return best
    if rows["\t"] and _known(rows["\t"][0]) == 1 == len(rows["\t"][0]):
        return "\t"
    sign = "\t" if is_annif(file) else separator(file)
    return sign if 2 * sum(len(row) > 1 for row in rows[sign]) > len(rows[sign]) else "\t"


def _column(title: str) -> tuple[str, int, str]:
    title = normalize("NFKC", title).strip().removeprefix("skos:")
    spoken = _LANGUAGE.fullmatch(title)
    for words, language in [(title, ""), *([(spoken[1], spoken[2])] if spoken else [])]:
        if found := _FIELDS.get(re.sub(r"[\W\d_]", "", words.lower())):
            return *found, language.lower()
    return "", 0, ""


def _columns(header: list[str]) -> list[Column]:
    """If several columns could contain the id, or the name in one language, the best one is
    used. A notation beside it is another id of the concept, as in Annif's CSV."""
    guesses = list(map(_column, header))
    best = {(f, code): at for _, at, f, code in sorted(_ranked(guesses), reverse=True)}
    return [
        (field, code)
        if field not in ("id", "names") or best[field, code] == at
        else ("old_ids" if (field, rank) in (_FIELDS["notation"], _FIELDS["code"]) else "", "")
        for at, (field, rank, code) in enumerate(guesses)
    ]


def _ranked(guesses: list[tuple[str, int, str]]) -> list[tuple[int, int, str, str]]:
    return [(rank, at, field, code) for at, (field, rank, code) in enumerate(guesses)]


def _known(cells: list[str]) -> int:
    return sum(bool(_column(cell)[0]) for cell in cells)


def _is_header(cells: list[str]) -> bool:
    return _known(cells) > 1 and any(field == "names" for field, _ in _columns(cells))


def _layout(title: str, top: list[Row], annif: bool, batch: Batch) -> tuple[int, list[Column]]:
    """The first row that holds a concept, and what the columns hold."""
    for at, (_, cells) in enumerate(top):
        columns = _columns(cells)
        names_only = not at and any(field == "names" for field, _ in columns)
        if _is_header(cells) or (names_only and not _is_id(cells[0])):
            unused = [cell for cell, (f, _) in zip(cells, columns, strict=True) if cell and not f]
            if unused:
                batch.note(title, f"These columns were not used: {', '.join(map(quoted, unused))}.")
            return at + 1, columns
    width = max(len(cells) for _, cells in top)
    margin = next(at for at in range(width) if any(any(row[at : at + 1]) for _, row in top))
    unused_columns: list[Column] = [("", "")] * margin
    if all(filled(cells) == 1 for _, cells in top):
        return 0, [*unused_columns, ("names", "")]
    if all(filled(row) == 2 and is_identifier(row[-1]) and not _is_id(row[0]) for _, row in top):
        return 0, [*unused_columns, ("names", ""), ("id", "")]
    with_id = [filled(row) > 1 and _is_id("".join(row[margin : margin + 1])) for _, row in top]
    first = with_id.index(True) if any(with_id) else len(top)
    if 2 * sum(with_id) <= len(top) - first or first == len(top):
        raise refusal(title, "it is not clear which column contains the names", _ADVICE)
    for place, cells in top[:first]:
        batch.note(
            place, f"{quoted(' '.join(cells).strip())} looks like a title, so it was left out."
        )
    more = [("old_ids", "")] if annif else [("synonyms", "")] * 100
    return first, [*unused_columns, ("id", ""), ("names", ""), *more]


def _is_id(cell: str) -> bool:
    return bool(_CODE.fullmatch(cell.strip())) or is_identifier(cell)


def _entries(title: str, rows: list[Row], columns: list[Column], batch: Batch) -> Iterator[Entry]:
    split = _splitter(title, rows, columns, batch)
    fields = [field for field, _ in columns]
    id_at = fields.index("id" if "id" in fields else "names")
    entry = None
    for place, cells in rows:
        used = [(*how, cell.strip()) for how, cell in zip(columns, cells, strict=False) if how[0]]
        has_name = any(field == "names" and cell for field, _, cell in used)
        if written := " ".join("".join(cells[id_at : id_at + 1]).split()):
            if _column(written)[0] and _is_header(cells):
                continue
            if not (has_name or _is_id(written) or any(f == "synonyms" and c for f, _, c in used)):
                batch.note(place, f"{quoted(written)} has no name beside it, and was left out.")
                continue
            entry = entry_for(plain_id(written))
        elif has_name or not entry:
            batch.note(place, "This row has no id, and was left out.")
            continue
        else:
            # Further synonyms of the concept above, as merged cells give them.
            entry = Entry(entry.key, entry.id)
        for field, code, cell in used:
            if cell and field == "names":
                entry.names += (named(code, cell),)
            elif cell and field == "synonyms":
                entry.synonyms += tuple(named(code, part) for part in split(cell))
            elif cell and field != "id":
                parts = filter(None, map(str.strip, re.split(r"[|;,\n]", cell)))
                keys = (entry_for(plain_id(part)).key for part in parts)
                setattr(entry, field, (*getattr(entry, field), *keys))
        yield entry


def _splitter(
    title: str, rows: list[Row], columns: list[Column], batch: Batch
) -> Callable[[str], list[str]]:
    """One sign separates the synonyms of a whole sheet, so the others are parts of names."""
    places = [at for at, (field, _) in enumerate(columns) if field == "synonyms"]
    lists = [[cell for at in places if at < len(row) and (cell := row[at])] for _, row in rows]
    cells = [cell for row in lists for cell in row if not cell.startswith("[")]
    counts = {sign: sum(sign in cell for cell in cells) for sign in _SIGNS}
    sign = max(counts, key=counts.__getitem__)
    pattern = _SIGNS[sign]
    one_cell_each = len({tuple(row[:2]) for _, row in rows}) == len(rows) and (
        len({columns[at] for at in places}) == len(places) or all(len(row) < 2 for row in lists)
    )
    if not counts[sign] and one_cell_each and any(re.search(_COMMA, cell) for cell in cells):
        pattern = _COMMA
        advice = "If a comma is a part of a name, put semicolons between the synonyms."
        batch.note(title, f"PTA assumed that commas separate synonyms. {advice}")

    def split(cell: str) -> list[str]:
        with suppress(ValueError):
            if cell.startswith("[") and (items := printed_list(cell)) is not None:
                return [item.words for item in items]
        return re.split(pattern, cell)

    return split

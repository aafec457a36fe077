"""Says what a file seems to be, where no reader takes it."""

import re
from collections.abc import Callable
from typing import NamedTuple

from annotators.core.errors import UserError
from tuning.gold.batch import Format, quoted
from tuning.gold.columns import LISTS
from tuning.gold.files import File
from tuning.gold.formats.header import Layout
from tuning.gold.formats.records import is_json, items, records, sample

_SPREADSHEET = (
    "Put the texts in an Excel or CSV file, with the columns text and keywords, or text, mention "
    "and entity."
)
_LABELLED_TEXTS = "Give texts that are labelled with its terms."
_AS_TEXT = "Save its text as a .txt file, or put your texts in an Excel or CSV file."
_AS_WEBANNO = "In INCEpTION or WebAnno, export it as WebAnno TSV 3."
_TAGS = "Put each token on its own line, with a tab and a tag such as O, B-LOC or I-LOC after it."


class Kind(NamedTuple):
    what: str
    advice: str
    fits: Callable[[File], object]


def _has(pattern: str) -> Callable[[File], object]:
    return lambda file: re.search(pattern, file.head, re.M)


def _begins(pattern: bytes) -> Callable[[File], object]:
    def begins(file: File) -> object:
        with file.open() as stream:
            return re.match(pattern, stream.read(16))

    return begins


def _named(pattern: str) -> Callable[[File], object]:
    return lambda file: re.search(pattern, file.name, re.I)


def _lists(kind: type, *keys: str) -> Callable[[File], object]:
    return lambda file: any(isinstance(item, kind) for item in items(file, *keys))


_KINDS = (
    Kind("a PDF file", _AS_TEXT, _begins(b"%PDF")),
    Kind("a Word document", _AS_TEXT, _named(r"\.docx(/|$)")),
    Kind("an RTF document", _AS_TEXT, _begins(rb"\{\\rtf")),
    Kind("a picture", _SPREADSHEET, _begins(rb"\x89PNG|\xff\xd8\xff|GIF8")),
    Kind("a 7z or RAR archive", "Unpack it, or make a zip of it.", _begins(rb"7z\xbc\xaf|Rar!")),
    Kind("a Parquet or Arrow table", "Save it as JSON Lines.", _begins(b"PAR1|ARROW1")),
    Kind("a Python pickle", "Save it as JSON Lines or CSV.", _named(r"\.(pkl|pickle)$")),
    Kind("spaCy's binary format", "Save each Doc.to_json() as a line.", _named(r"\.spacy$")),
    Kind("a database", "Export the labels from the tool.", _begins(b"SQLite format")),
    Kind("UIMA's XMI", _AS_WEBANNO, _has(r"<xmi:XMI")),
    Kind("UIMA's JSON", _AS_WEBANNO, _has(r'"%FEATURE_STRUCTURES"|"%TYPES"|"_views"\s*:')),
    Kind("an older WebAnno TSV", _AS_WEBANNO, _has(r"\A#FORMAT=WebAnno|\A# (webanno|de\.tud)")),
    Kind("BioC", "Get it in PubTator's format.", _has(r'BioC\.dtd|<infon |"infons"\s*:')),
    Kind(
        "BigBIO's JSON",
        "Give the data set's own files, in PubTator's or brat's format.",
        _has(r'"passages"\s*:[\s\S]*"offsets"\s*:'),
    ),
    Kind("a vocabulary in SKOS or OWL", _LABELLED_TEXTS, _has(r"skos/core#|2002/07/owl#")),
    Kind("a vocabulary in a table", _LABELLED_TEXTS, _has(r"\Auri[,;\t](notation.)?label_\w\w\b")),
    Kind("a vocabulary in OBO format", _LABELLED_TEXTS, _has(r"\Aformat-version:|^\[Term\]$")),
    Kind(
        "RDF, but not NIF in Turtle",
        "Save it as NIF in Turtle.",
        _has(r'^@prefix |<rdf:RDF|"@context"'),
    ),
    Kind("TEI XML", _SPREADSHEET, _has(r"<TEI[ >]")),
    Kind("a web page", _AS_TEXT, _has(r"(?i)\A(<!doctype html|<html)")),
    Kind("text with labels as XML tags", _TAGS, _has(r"(?i)<(ENAMEX|PER|LOC|ORG|START:\w+)[ >]")),
    Kind("XML of an unknown kind", _SPREADSHEET, _has(r"\A<[?!]?[\w:.-]+(\s[^<>]*)?>\s*<")),
    Kind(
        "a list of references (RIS, BibTeX, MEDLINE or Web of Science)",
        "Export it as CSV or Excel, with abstracts and keywords.",
        _has(r"^TY  - |^PMID- |^@\w+\{[^,\s]+,$|\AFN .*\nVR "),
    ),
    Kind(
        "a CoNLL-U treebank without a column of tags", _TAGS, _has(r"^1(\t[^\t\n]+){9}\n2\t.*\t_")
    ),
    Kind("tokens with tags in lower case", _TAGS, _has(r"^\S+[ \t]b-\w+\n\S+[ \t](o|i-\w+)$")),
    Kind("text with a tag after each word", _TAGS, _has(r"\S([/|_])O \S+\1(O|[BI]-\w+)\s")),
    Kind("fastText's training data", _SPREADSHEET, _has(r"\A__label__")),
    Kind("a list of tokens without tags", _TAGS, _named(r"\.(conll\w*|iob2?|bio)$")),
    Kind(
        "JSON with tokens, whose tags are numbers",
        "The file does not say what they mean: replace each by its name, such as O or B-LOC.",
        _lists(int, "ner_tags", "tags", "labels", "ner"),
    ),
    Kind(
        "JSON with a class for each whole text",
        'If these are keywords, name their field "keywords".',
        _lists(str, "label", "labels", "cats"),
    ),
    Kind(
        "a tagger's JSON with a tag for each piece of a word",
        'Let the tagger join them into spans (aggregation_strategy="simple").',
        _has(r'"entity"\s*:\s*"[BI]-'),
    ),
)


# Tables that no choice of columns can read: what they are, advice, and how their cells begin.
_TABLES = (
    (
        "a table with a list of tags for each text",
        _TAGS,
        re.compile(r"""(?:[\['"]*(?:O|[BIES]-[\w-]+)(?:['",\s\]]+|$)){2}"""),
    ),
    (
        "a sheet with a token in each row",
        "Save it as CSV.",
        re.compile(r"(?:O|[BI]-[A-Z]{3,})$"),
    ),
    (
        "a table with a list of spans for each text",
        "Export it as JSON Lines, or give each label a row with the columns text, start and end.",
        re.compile(r"\[(?:[\[(]\d+, *\d+, *['\"]|\]$)"),
    ),
)


def check_table(layout: Layout) -> None:
    """Says what a table seems to be, where it would be misread or asked about in vain."""
    roles, rows = layout.table.columns.roles, layout.table.rows[1:]
    for role, *column in zip(roles, *rows, strict=True):
        cells = [cell.strip() for cell in column if cell.strip()]
        if layout.chosen or not (layout.doubt or role in LISTS) or set(cells) <= {"[]", "O"}:
            continue
        for what, advice, start in _TABLES:
            if all(map(start.match, cells)):
                raise _refusal(layout.name, what, advice)


def _refusal(name: str, what: str, advice: str) -> UserError:
    return UserError(f"{name} seems to be {what}. PTA does not read that. {advice}")


def kind_of(file: File) -> Kind | None:
    return next((kind for kind in _KINDS if kind.fits(file)), None)


def _other_json(file: File) -> Kind | None:
    if not (is_json(file) or (file.suffix in (".json", ".jsonl") and file.head)):
        return None
    # Where its first line is not even JSON, that is the thing to say.
    next(records(file, object), None)
    names = dict.fromkeys(name for record in sample(file) for name in record)
    fields = f" with the fields {', '.join(map(quoted, list(names)[:8]))}" if names else ""
    advice = (
        'Give each text an object with "text" and a list of "keywords", of "entities", or of '
        '"annotations" with "start", "end" and "entity".'
    )
    return Kind(f"JSON of an unknown layout{fields}", advice, is_json)


def refusal_of(files: list[File]) -> UserError:
    for file in files:
        if kind := kind_of(file) or _other_json(file):
            name = re.sub(r"(?<=\.docx)/.*", "", file.name)
            return _refusal(name, kind.what, kind.advice)
    return UserError(f"{files[0].name} is in no format that PTA reads. {_SPREADSHEET}")


def note_on(file: File) -> str:
    """For a file that was left over when others were read."""
    if kind := kind_of(file):
        return f"This file was not read. It seems to be {kind.what}."
    return "This file was not read. If it contains labels, add it separately."


def unless_known(form: Format) -> Format:
    """For a format that nearly any text file would seem to have."""

    def recognises(file: File) -> bool:
        return form.recognises(file) and not is_json(file) and not kind_of(file)

    return form._replace(recognises=recognises)

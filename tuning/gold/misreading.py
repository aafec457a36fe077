"""Signs that files were misread, in any format. A strong sign leads to a question for the user."""

import re
from collections import Counter, defaultdict

from annotators.knowledge.entities import NIL
from tuning.gold import files
from tuning.gold.batch import Batch, quoted
from tuning.gold.choices import UnclearColumns
from tuning.gold.document import Document
from tuning.gold.encodings import ENCODINGS, usual_name

ALL = "all texts"
NEARLY_ALL = 0.9
# Fewer labels than this can agree by chance.
TELLING = 4
_NUMBERS = re.compile(r"[-+]?\d[\d\s.,:;/+%-]*")
_PATH = re.compile(
    r"(?:[a-z][a-z\d]{1,9}://|[A-Z]:\\|\.{0,2}/)\S+"
    r"|(?:[\w.:-]*[/\\][\w. /\\()-]{1,200}|(?:[\w.-]+ ){0,3}[\w.()-]+)"
    r"\.(?:txt|pdf|docx?|html?|xml|json)",
    re.A,
)
_LOST = "\ufffd"


def check_for_misreading(documents: list[Document], batch: Batch) -> None:
    texts = [document for document in documents if document.has_text]
    _check_letters(documents, batch)
    _check_texts(texts, batch)
    _note_equal_texts(texts, batch)
    _note_one_entity(documents, batch)
    _note_stray_labels(texts, batch)


def garbling(file: files.File) -> str:
    """One stray byte makes a UTF-8 file pass for another encoding, with "Ã¼" for each "ü".

    Says where that byte is, if there is one.
    """
    if file.workbook or file.chosen_encoding:
        return ""
    encoding = usual_name(file.encoding or "ascii")
    if encoding.startswith(("utf", "ascii")):
        return ""
    with file.open() as stream:
        text = stream.read(files.ENCODING_BYTES).decode(errors="replace")
    stray = text.count(_LOST)
    if not 0 < stray <= len(text) - len(text.encode("ascii", "ignore")) - stray:
        return ""
    place = file.line(text.count("\n", 0, text.index(_LOST)) + 1)
    return (
        f"{place}: this line has a byte that is not UTF-8, but most of the file seems to be. Read "
        f"as {ENCODINGS.get(encoding, encoding)}, its letters are garbled. Correct the line, or "
        "choose UTF-8 as the encoding. Then only the invalid bytes are lost."
    )


def _check_letters(documents: list[Document], batch: Batch) -> None:
    for file in batch.files:
        if file in batch.used and (fault := garbling(file)):
            batch.ask("encoding", fault)
    if damaged := [one for one in documents if _LOST in _words_of(one)]:
        long = (one for one in batch.used if one.size > files.ENCODING_BYTES and not one.workbook)
        if any(not one.chosen_encoding and one.encoding == "ascii" for one in long):
            # Its beginning, which decides, has no letter that tells encodings apart.
            batch.ask(
                "encoding",
                f"The text {quoted(damaged[0].id or damaged[0].text)} has a letter that is not "
                "UTF-8. Choose the file's encoding.",
            )
        batch.note(
            f"text {quoted(damaged[0].id or damaged[0].text)}",
            f"A letter could not be read, and is shown as {_LOST}. Check the encoding. Texts with "
            f"such a letter: {len(damaged):,}.",
        )


def _words_of(document: Document) -> str:
    return document.text + "".join(f"{a.mention}{a.entity}" for a in document.labels)


def _check_texts(texts: list[Document], batch: Batch) -> None:
    for kind, pattern, fewest in (("numbers", _NUMBERS, 3), ("paths or addresses", _PATH, 1)):
        odd = [d.text for d in texts if pattern.fullmatch(d.text.strip())]
        if len(odd) < fewest or len(odd) * 2 <= len(texts):
            continue
        sign = f"Most texts are {kind}, such as {quoted(odd[0])}."
        if batch.columns or batch.choices.get("format"):
            batch.note(ALL, f"{sign} Check that these are your texts.")
        elif batch.table:
            raise UnclearColumns(f"{sign} Say what the columns contain.", batch.table)
        else:
            advice = (
                "Use a file that contains the texts themselves. If these really are your texts, "
                "choose the format yourself."
            )
            batch.ask("format", f"{sign} {advice}")


def _note_equal_texts(texts: list[Document], batch: Batch) -> None:
    """Real collections repeat a text now and then, mostly with the same labels."""
    copies: dict[str, list[Document]] = defaultdict(list)
    for document in texts:
        copies[document.text].append(document)
    repeated = [
        same for same in copies.values() if len(same) > 1 and len({one.id for one in same}) > 1
    ]
    extra = sum(len(same) - 1 for same in repeated)
    if extra * 20 > len(texts):
        first, *others = repeated[0]
        other = next(one for one in others if one.id != first.id)
        batch.note(
            ALL,
            f"{extra:,} of the {len(texts):,} texts {'repeats' if extra == 1 else 'repeat'} "
            f"another text under a different id, for example {quoted(first.id)} and "
            f"{quoted(other.id)}. Each counts as a separate text. If the ids only number rows or "
            "copies, remove them.",
        )


def _note_one_entity(documents: list[Document], batch: Batch) -> None:
    labels = [a for one in documents for a in one.labels if a.entity and a.entity != NIL]
    for entity, count in Counter(label.entity for label in labels).most_common(1):
        mentions = {label.mention for label in labels if label.entity == entity}
        # One name that is labelled in text after text is no surprise.
        varied = len(mentions) > 2 or mentions == {None}
        if count >= max(TELLING, NEARLY_ALL * len(labels)) and varied:
            batch.note(
                ALL,
                f"{count:,} of the {len(labels):,} linked labels have the same entity, "
                f"{quoted(entity)}. Check that the entities were read from the right place.",
            )


def _note_stray_labels(texts: list[Document], batch: Batch) -> None:
    """Not every keyword occurs in its text, but some of them should."""
    found = [
        label.mention.lower() in text
        for one in texts[:200]
        for text in [" ".join(one.text.lower().split())]
        for label in one.labels
        if label.mention and label.start is None and not label.stemmed
    ]
    if len(found) >= 5 * TELLING and found.count(False) >= NEARLY_ALL * len(found):
        batch.note(
            ALL,
            "Almost none of the labels occur in their texts. If they are ids or subjects from a "
            "vocabulary, attach that after saving. If not, check that texts and labels belong "
            "together.",
        )

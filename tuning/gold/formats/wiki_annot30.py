"""wiki-annot30, in the original's layout and in that of Hasibi's copy. Neither has offsets."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from annotators.core.english import counted
from annotators.knowledge.entities import NIL, page_id_url
from tuning.gold.batch import Batch, Entry, Format, quoted, refusal
from tuning.gold.document import Document, Label
from tuning.gold.files import File
from tuning.gold.names import from_title

# Mentions and page ids in turn.
_PAIRS = re.compile(r"[^\t]+\t-?\d+(?:\t[^\t]+\t-?\d+)*")
_SNIPPET = re.compile(r"([^\t ]+)\t([^\t]+)")
# A text's id, a score, the entity, the mention and a page id.
_JUDGEMENT = re.compile(
    r"([^\t]+)\t[-\d.,]+\t(<wikipedia:[^\t]*>|https?://[^\t]+|\*NONE\*)\t([^\t]*)(?:\t([^\t]*))?"
)


def read_original(file: File, batch: Batch) -> Iterator[Entry]:
    """A line of text, then a line of labels."""
    waiting: Entry | None = None
    for place, line in _filled_lines(file):
        if "\t" not in line:
            yield from [waiting] if waiting else []
            waiting = Entry(place, Document(line))
        elif waiting and _PAIRS.fullmatch(line):
            cells = line.split("\t")
            labels = tuple(
                Label(mention=mention, entity=_page(number, batch))
                for mention, number in zip(cells[::2], cells[1::2], strict=True)
            )
            yield Entry(place, Document(waiting.document.text, labels))
            waiting = None
        else:
            raise refusal(place, "this is neither a text nor the mentions and page ids of one")
    yield from [waiting] if waiting else []


def _page(number: str, batch: Batch) -> str:
    return NIL if number.startswith("-") else page_id_url(number, batch.language or "en")


def read_copy(file: File, batch: Batch) -> Iterator[Entry]:
    """A file of labels, whose texts are in a file of snippets."""
    # Hasibi's archives hold other data sets in the same layout.
    if not _is_named(file) and any(_is_named(f) and is_copy(f) for f in batch.files):
        batch.note(file.name, "It was left out, and wiki-annot30's own labels were used instead.")
        return
    snippets = _snippets(file, batch)
    # Kept as they are written until their text comes, which takes far less memory.
    judgements: dict[str, list[str]] = defaultdict(list)
    for place, line in _filled_lines(file):
        if not (found := _JUDGEMENT.fullmatch(line)):
            raise refusal(place, "this is not an id, a score, an entity, a mention and a page id")
        judgements[found[1]].append(f"{found[2]}\t{found[3]}")
    for place, line in _filled_lines(snippets):
        name, _, text = line.partition("\t")
        if not text:
            raise refusal(place, "this is not an id, a tab and a text")
        labels = tuple(_label(one, batch) for one in judgements.pop(name, ()))
        yield Entry(place, Document(text, labels, name))
    for name, left in judgements.items():
        batch.note(
            file.name,
            f"{counted(len(left), 'label was', 'labels were')} left out: no text has the id "
            f"{quoted(name)}.",
        )


def _label(judgement: str, batch: Batch) -> Label:
    uri, mention = judgement.split("\t")
    if uri.startswith("<wikipedia:"):
        uri = from_title(unquote(uri[len("<wikipedia:") : -1]), batch.language)
    return Label(mention=mention, entity=uri)


def _snippets(file: File, batch: Batch) -> File:
    found = [other for other in batch.files if _SNIPPET.fullmatch(_first_lines(other)[0])]
    if not found:
        raise refusal(
            file.name, "these labels come without their texts", "Add the file of snippets."
        )
    snippets = max(found, key=_is_named)
    batch.used.add(snippets)
    return snippets


def _is_named(file: File) -> bool:
    return "annot30" in file.base.lower()


def _filled_lines(file: File) -> Iterator[tuple[str, str]]:
    return ((place, bare) for place, line in file.lines() if (bare := line.strip()))


def _first_lines(file: File) -> list[str]:
    return [line.strip() for line in file.head.split("\n", 20)[:20] if line.strip()] or [""]


def is_original(file: File) -> bool:
    lines = _first_lines(file)
    tabbed = [i for i, line in enumerate(lines) if "\t" in line][:3]
    return bool(tabbed) and all(
        i and i - 1 not in tabbed and _PAIRS.fullmatch(lines[i]) for i in tabbed
    )


def is_copy(file: File) -> bool:
    return bool(_JUDGEMENT.fullmatch(_first_lines(file)[0]))


ORIGINAL = Format("wiki-annot30", is_original, read_original)
COPY = Format("wiki-annot30, Hasibi's layout", is_copy, read_copy)

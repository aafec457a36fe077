"""Plain text, with `[[Title]]` or `[[Title|words]]` for labels, or with no labels at all."""

import re
from collections.abc import Iterator
from itertools import groupby, islice, pairwise

from tuning.gold.batch import Batch, Entry, Format, refusal
from tuning.gold.document import Document, Label
from tuning.gold.files import File

# As on Wikipedia, letters right after a link belong to its words: [[bus]]es.
_LINK = re.compile(r"\[\[([^\[\]|]*)(?:\|([^\[\]]*))?\]\]([a-z]*)")
_SUFFIXES = ("", ".txt", ".text", ".md", ".wiki", ".abstr")
_NOT_AN_ARTICLE = re.compile(r"\s*(file|image|category):", re.I)


def read(file: File, batch: Batch) -> Iterator[Entry]:
    # Among several files each is one text. Alone, a file holds many.
    if len(batch.files) > 1:
        yield linked_text(file.name, file.text().strip(), file.stem, batch)
    else:
        yield from (linked_text(place, source, None, batch) for place, source in texts(file))


def texts(file: File) -> Iterator[tuple[str, str]]:
    """A text a line, but a paragraph that is wrapped in mid-sentence stays whole."""
    has_paragraphs = len(list(islice(_blocks(file), 2))) > 1
    for lines in _blocks(file):
        if not has_paragraphs:
            yield from lines
            continue
        block = list(lines)
        if any(_runs_on(a, b) for (_, a), (_, b) in pairwise(block)):
            yield block[0][0], "\n".join(line for _, line in block)
        else:
            yield from block


def _blocks(file: File) -> Iterator[Iterator[tuple[str, str]]]:
    lines = ((place, line.strip()) for place, line in file.lines())
    return (block for filled, block in groupby(lines, lambda one: bool(one[1])) if filled)


def _runs_on(line: str, following: str) -> bool:
    return len(line) > 50 and line[-1] not in ".!?" and following.lstrip("[")[:1].islower()


def linked_text(place: str, source: str, name: str | None, batch: Batch) -> Entry:
    before, *rest = _LINK.split(source)
    parts, labels, end = [before], [], len(before)
    for title, words, trail, after in zip(*[iter(rest)] * 4, strict=True):
        if _NOT_AN_ARTICLE.match(title):
            batch.note(place, "A link to a file or a category was left out.")
            mention = ""
        else:
            mention = (words or title).strip() + trail
            labels.append(Label(end, end + len(mention), mention, title))
        parts += [mention, after if mention else trail + after]
        end += len(mention) + len(parts[-1])
    text = "".join(parts)
    if "[[" in text:
        raise refusal(
            place, "a link that opens with [[ is not closed with ]], or contains another link"
        )
    return Entry(place, Document(text, tuple(labels), name))


def recognises(file: File) -> bool:
    if not file.head or file.head.startswith(("<", "%PDF", "{\\rtf")) or "json" in file.suffix:
        return False
    return file.suffix in _SUFFIXES or bool(_LINK.search(file.head))


FORMAT = Format("Plain text or wiki links", recognises, read, last_resort=True)

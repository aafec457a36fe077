"""A file of keywords for each file of text: LIAAD's zips, and Hulth's Inspec."""

from collections.abc import Iterator

from tuning.gold.batch import Batch, Entry, Format
from tuning.gold.document import Document, Label, missing_text
from tuning.gold.files import File

# Inspec's free keywords, and those from its thesaurus.
_FREE, _CONTROLLED = ".uncontr", ".contr"


def read(file: File, batch: Batch) -> Iterator[Entry]:
    if file.suffix == _CONTROLLED and (free := batch.companion(file, file.stem + _FREE)):
        batch.note_once(
            "all .contr files",
            "The free keywords were used, and the controlled keywords were left out.",
        )
        file = free
    content = file.text()
    lines = content.strip().splitlines()
    # Hulth's phrases wrap across lines. Among several lines, each is a phrase, semicolons and all.
    phrases = content.split(";") if file.suffix in (_FREE, _CONTROLLED) or len(lines) < 2 else lines
    labels = tuple(Label(mention=phrase) for phrase in phrases if phrase.strip())
    source = batch.companion(file, f"{file.stem}.txt", f"{file.stem}.abstr", file.stem)
    if not source and not batch.output:
        batch.note(file.name, f"There is no text {file.stem}.txt for these keywords.")
    text = source.text() if source else missing_text(file.stem)
    yield Entry(file.name, Document(text, labels, file.stem))


FORMAT = Format(
    "Keyword folders", lambda file: file.suffix in (".key", ".keys", _FREE, _CONTROLLED), read
)

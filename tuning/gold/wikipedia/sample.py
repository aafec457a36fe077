"""`sample:wikipedia`: fragments of the excerpt's paragraphs that the default index has not seen."""

from pathlib import Path

import msgspec

from annotators.core.english import counted
from annotators.core.errors import UserError
from annotators.knowledge.wikipedia.excerpt import SAMPLE_FORMAT, built_in_path, split_articles
from annotators.knowledge.wikipedia.folder import made_once
from tuning.gold.document import Document, Reading
from tuning.gold.wikipedia.fragments import credit, cut, pick

CREDIT = (
    f"{credit('en')} The texts come from 106 articles of 2016. They were made in the same way as "
    "wiki-annot30 (Ferragina and Scaiella), but are not that data set."
)


def wikipedia_sample(fragments: int | None = None) -> Reading:
    path = made_once(built_in_path("sample"), _write_sample)
    documents = msgspec.json.decode(path.read_bytes(), type=list[Document])
    if fragments is not None and not 1 <= fragments <= len(documents):
        raise UserError(
            f"The sample has {counted(len(documents), 'text')}. Choose from 1 to "
            f"{len(documents):,}."
        )
    return Reading(SAMPLE_FORMAT, documents[:fragments], credit=CREDIT)


def _write_sample(path: Path) -> None:
    documents = [
        document
        for page, for_sample, for_index in split_articles()
        for document in cut(page.title, for_sample + for_index, for_sample, "en")
    ]
    path.write_bytes(msgspec.json.encode(pick(documents, len(documents))))

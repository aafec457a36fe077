"""Saving users' gold standards and recorded outputs."""

from collections.abc import Callable
from typing import Any

import msgspec
from django.contrib.auth.models import User

from annotators.annotation import text_digest
from tuning.gold.document import Reading
from tuning.gold.profile import profile
from tuning.models.corpus import Corpus, CorpusText

BATCH = 2_000


def save_corpus(
    owner: User, reading: Reading, report: Callable[[float], None] = lambda _: None, **fields: Any
) -> Corpus:
    """All of a reading, or none of it. `fields` are those of `Corpus`, the name at least."""
    documents = reading.documents
    found = profile(documents, reading.language)
    fields.setdefault("task", "SA" if found.with_entities or not found.labels else "KW")
    corpus = Corpus.objects.create(
        owner=owner,
        format=reading.format,
        language=reading.language,
        credit=reading.credit,
        profile=found,
        **fields,
    )
    try:
        for first in range(0, len(documents), BATCH):
            report(first / len(documents))
            CorpusText.objects.bulk_create(
                CorpusText(
                    corpus=corpus,
                    place=place,
                    digest=text_digest(document.text),
                    document=msgspec.json.encode(document).decode(),
                )
                for place, document in enumerate(documents[first : first + BATCH], first)
            )
    except BaseException:
        corpus.delete()
        raise
    corpus.ready = True
    corpus.save(update_fields=["ready"])
    return corpus

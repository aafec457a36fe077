"""The endpoints that the learner combines when it has been given nothing."""

from django.contrib.auth.models import User

from annotators.calling.wikipedia_access import online
from annotators.models import Endpoint
from tuning.gold.profile import Profile
from tuning.models.corpus import Corpus, StoredDocuments
from tuning.workflows.usual_sources import (
    EMBEDDER,
    LINKER,
    can_embed,
    gains_from_embeddings,
    needs_linker,
)


def usual_sources(user: User, corpus: Corpus) -> list[Endpoint]:
    gold, language = corpus.profile, corpus.language
    if gains_from_embeddings(gold, StoredDocuments(corpus)):
        return embedder(user, gold, language)
    linkers = Endpoint.objects.usable_by(user).filter(name=LINKER)
    return [one for one in linkers if needs_linker(one.annotator(), gold, language, online)]


def embedder(user: User | None, gold: Profile, language: str) -> list[Endpoint]:
    """The first model that an admin has added and that suits, if there is one."""
    models = Endpoint.objects.usable_by(user).filter(adapter=EMBEDDER)
    return [one for one in models if can_embed(one.annotator(language), gold, language, online)][:1]

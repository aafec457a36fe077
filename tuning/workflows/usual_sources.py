"""What the learner combines when the user has named nothing."""

from annotators.core.annotator import Annotator
from annotators.core.directory import Online
from tuning.gold.profile import Profile
from tuning.workflows.suiting import suits

LINKER = "wiki-linker"
# The kind of pretrained model that gives sentence embeddings.
EMBEDDER = "keybert"
# More words would take several minutes to embed, and the gain shrinks with more labels.
MOST_WORDS_TO_EMBED = 200_000


def needs_linker(linker: Annotator, gold: Profile, language: str, online: Online) -> bool:
    """A few labels name few of Wikipedia's articles, and the linker knows others."""
    titles = gold.namings.get(f"title|{linker.language}", 0)
    linked = 2 * titles > gold.with_entities and not gold.vocabulary
    return linked and suits(linker, gold, gold.task, language, online)


def gains_from_embeddings(gold: Profile) -> bool:
    """The gain was measured on keywords, and is in docs/benchmarks.md."""
    return gold.task == "KW" and gold.words <= MOST_WORDS_TO_EMBED


def can_embed(model: Annotator, gold: Profile, language: str, online: Online) -> bool:
    """A model whose files are missing does not suit, so nothing is ever downloaded."""
    return model.language == language and suits(model, gold, gold.task, language, online)

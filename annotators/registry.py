"""Every kind of annotator, by name. A module is imported only when its annotator is wanted."""

from importlib.util import find_spec
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, cast

from annotators.core.annotator import Annotator
from annotators.core.fitted import Fitted
from annotators.core.pinned import ModelName
from annotators.services.chat import kind as chat

if TYPE_CHECKING:
    from annotators.local.pretrained.annotator import Pretrained
    from annotators.services.service import Service

# Each with the title that its endpoint starts with.
BUILT_IN = {
    "wiki-linker": ("Wiki linker", "local.wiki_linker:WikiLinker"),
    "rake": ("RAKE", "local.rake:Rake"),
    "yake": ("YAKE", "local.yake:Yake"),
    "learner": ("Learner", "local.learning_annotator:LearningAnnotator"),
}
CHAT = chat.NAME
# What an annotator that learns becomes, which a saved file can hold.
FITTED = {
    "learner": "local.learned_annotator:LearnedAnnotator",
    CHAT: "services.chat.language_model:LanguageModel",
}
# The kinds of pretrained model. An annotator of one is named KIND:MODEL.
PRETRAINED = {
    "hf": "local.pretrained.token_classifier:TokenClassifier",
    "keybert": "local.pretrained.keybert:KeyBert",
    "spacy": "local.pretrained.spacy_pipeline:SpacyPipeline",
    "gliner": "local.pretrained.gliner_model:Gliner",
}
SERVICES = {
    CHAT: "services.chat.service:ChatService",
    "tagme": "services.tagme:TagMe",
    "spotlight": "services.spotlight:Spotlight",
    "dandelion": "services.dandelion:Dandelion",
    "textrazor": "services.textrazor:TextRazor",
    "babelfy-concepts": "services.babelfy:BabelfyConcepts",
    "babelfy-entities": "services.babelfy:BabelfyEntities",
    "open-calais": "services.open_calais:OpenCalais",
    "wat": "services.wat:Wat",
    "rel": "services.rel:Rel",
    "entity-fishing": "services.entity_fishing:EntityFishing",
    "annif": "services.annif:Annif",
    "bioportal": "services.bioportal:BioPortal",
    "nif": "services.nif:NifService",
    "json": "services.json_service:JsonService",
    "wikipedia-miner": "services.wikipedia_miner:WikipediaMiner",
    "yahoo": "services.yahoo:Yahoo",
    "watson-concepts": "services.watson:WatsonConcepts",
    "watson-entities": "services.watson:WatsonEntities",
    "watson-keywords": "services.watson:WatsonKeywords",
    "meaningcloud-entities": "services.meaningcloud:MeaningCloudEntities",
    "meaningcloud-keywords": "services.meaningcloud:MeaningCloudKeywords",
    "ambiverse": "services.ambiverse:Ambiverse",
}
ADAPTERS = {name: path for name, (_, path) in BUILT_IN.items()} | SERVICES


def adapter(name: str) -> type[Annotator]:
    found: type[Annotator] = resolve_name(f"annotators.{PRETRAINED.get(name) or ADAPTERS[name]}")
    return found


def fitted(name: str) -> type[Fitted]:
    found: type[Fitted] = resolve_name(f"annotators.{FITTED[name]}")
    return found


def service(name: str) -> "type[Service]":
    return cast("type[Service]", adapter(name))


def pretrained(kind: str) -> "type[Pretrained[Any, Any]]":
    return cast("type[Pretrained[Any, Any]]", adapter(kind))


def model_name(name: str) -> ModelName | None:
    """None unless the name has the form KIND:MODEL."""
    kind, colon, model = name.partition(":")
    return ModelName.of(kind, model) if colon and kind in PRETRAINED else None


def installed() -> list[str]:
    """YAKE is an optional extra. A model that cannot run here stays listed, and says why."""
    return [name for name in ADAPTERS if name != "yake" or find_spec("yake")] + [*PRETRAINED]

"""Names for entities that are given by an id. Pages never wait for Wikipedia to get one."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from annotators.calling.wikipedia_access import online
from annotators.core.errors import UserError
from annotators.knowledge.entities import entity_key, entity_name, split_key
from annotators.knowledge.wikipedia.index import largest_index
from annotators.knowledge.wikipedia.mediawiki import BATCH
from annotators.models.wikipedia import StoredTitle
from tuning.gold.document import Document
from tuning.models.corpus import Corpus
from tuning.models.review import EntityName

MOST_LOOKED_UP = 2_000


def remember_names(gold: Corpus, documents: Iterable[Document]) -> None:
    """So that a name from one text's labels can be shown in any other."""
    labels = (label for document in documents for label in document.labels)
    names = {entity_key(a.entity, gold.language): a.name for a in labels if a.entity and a.name}
    rows = [EntityName(gold=gold, key=key, name=name) for key, name in names.items()]
    EntityName.objects.bulk_create(rows, ignore_conflicts=True)


def look_up(entities: Iterable[str | None], language: str, on_step: Callable[[], None]) -> None:
    """Stores the titles of the first Wikidata ids, if PTA may ask. Pages also work without them."""
    items = list(_items(entities, language))[:MOST_LOOKED_UP]
    if items and (directory := online(language)):
        with suppress(UserError):
            for first in range(0, len(items), BATCH):
                on_step()
                directory.titles_of_items(items[first : first + BATCH])


def names_of(entities: Iterable[str | None], gold: Corpus) -> dict[str, str]:
    """The names by id, from the vocabulary, the labels, a stored look-up or an index."""
    language = gold.language
    keys = {entity: entity_key(entity, language) for entity in entities if entity}
    known: dict[str, str] = {}
    if items := _items(keys, language):
        if index := largest_index(language, with_wikidata=True):
            known |= {items[item]: title for item, title in index.titles_of_items(items).items()}
        stored = StoredTitle.objects.filter(language=language, scheme="wikidata", name__in=items)
        known |= {items[row.name]: row.title for row in stored.exclude(title="")}
    if ids := {key for key in keys.values() if not key.startswith("title|")}:
        known |= EntityName.objects.filter(gold=gold, key__in=ids).values_list("key", "name")
        if gold.vocabulary:
            known |= gold.vocabulary.names_of(ids, language)
    return {entity: known.get(key) or entity_name(key) for entity, key in keys.items()}


def _items(entities: Iterable[str | None], language: str) -> dict[str, str]:
    """The keys of those that are Wikidata ids, by their ids."""
    keys = (entity_key(entity, language) for entity in entities if entity)
    return {split_key(key)[2]: key for key in keys if key.startswith("wikidata|")}

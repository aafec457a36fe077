"""Finds the concept that an id, an address, an old id or a name stands for."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from unicodedata import normalize

from annotators.knowledge.entities import Resolve, entity_key, is_identifier, split_key, unbracketed
from annotators.knowledge.identifiers import OWN, Identifier
from annotators.knowledge.vocabulary import Concept
from tuning.gold.vocabulary.entries import Entry

_OWN = Identifier(OWN, "").key
# Few words stand for more than one concept, and only those take a list.
Index = dict[str, Entry | list[Entry]]


class Vocabulary:
    """A vocabulary in a gold standard's language. Its entries are loaded when first needed."""

    def __init__(self, load: Callable[[], Sequence[Entry]], checksum: str, language: str) -> None:
        self._load, self.checksum, self.language = load, checksum, language.partition("-")[0]

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return {entry.key: entry for entry in self._load()}

    @cached_property
    def concepts(self) -> list[Concept]:
        """Those in use. A retired concept's id is an old id of the one that replaced it."""
        inherited: dict[str, list[str]] = {}
        for entry in self.entries.values():
            if entry.retired and len(now := self._current([entry])) == 1:
                inherited.setdefault(now[0].key, []).extend([entry.key, *entry.old_ids])
        return [
            Concept(
                key,
                entry.name(self.language),
                entry.other_names(self.language),
                tuple(dict.fromkeys([*entry.old_ids, *inherited.get(key, ())])),
                entry.broader,
                entry.related,
            )
            for key, entry in self.entries.items()
            if not entry.retired
        ]

    def find(self, spelling: str) -> list[Entry]:
        """One concept, or several where the spelling is ambiguous, or none."""
        for found in self._meanings(unbracketed(spelling)):
            if found:
                entries = [found] if isinstance(found, Entry) else found
                return self._current([one for one in entries if not one.retired] or entries)
        return []

    def before(self, resolve: Resolve) -> Resolve:
        """Its concepts may be Wikidata's, which have other names still."""

        def both(keys: Collection[str]) -> dict[str, str]:
            own = {key: found[0].key if len(found := self.find(key)) == 1 else key for key in keys}
            later = resolve(set(own.values()))
            return {key: later.get(concept, concept) for key, concept in own.items()}

        return both

    def _meanings(self, spelling: str) -> Iterator[Entry | list[Entry] | None]:
        """The surest first."""
        key = entity_key(spelling, self.language)
        scheme, _, name = split_key(key)
        words = name if scheme == "title" and is_identifier(spelling) else spelling
        words = words.removeprefix(_OWN)
        other_protocol = re.sub("^http(s?):", lambda m: "http:" if m[1] else "https:", key)
        for one in (key, entity_key(_OWN + words), f"urn:{words}", other_protocol):
            yield self.entries.get(one)
            yield self._by_old_id.get(one)
        folded = _folded(words)
        for index in ("_by_name", "_by_synonym", "_by_foreign_name"):
            yield _as_written(getattr(self, index).get(folded), words)
        yield self._by_last_part.get(words)
        if words.isdecimal():
            yield self._by_number.get(words.lstrip("0"))

    def _current(self, entries: list[Entry]) -> list[Entry]:
        """Retired concepts give way to what replaced them, if anything did."""
        seen, waiting, current = {entry.key for entry in entries}, list(entries), []
        for entry in waiting:
            keys = entry.successors if entry.retired else ()
            later = [self.entries[key] for key in keys if key in self.entries]
            if entry.retired and not later:
                later = _listed(self._by_old_id.get(entry.key))
            current += [] if later else [entry]
            waiting += [one for one in later if one.key not in seen]
            seen.update(one.key for one in later)
        return current or entries

    @cached_property
    def _by_old_id(self) -> Index:
        return self._index(lambda entry: entry.old_ids)

    @cached_property
    def _by_name(self) -> Index:
        return self._index(
            lambda entry: [] if entry.retired else [_folded(entry.name(self.language))]
        )

    @cached_property
    def _by_synonym(self) -> Index:
        def synonyms(entry: Entry) -> Iterable[str]:
            former = [entry.name(self.language)] if entry.retired else []
            return map(_folded, [*former, *entry.other_names(self.language)])

        return self._index(synonyms)

    @cached_property
    def _by_foreign_name(self) -> Index:
        own = (self.language, "")
        return self._index(
            lambda entry: (
                _folded(n) for code, n in entry.names + entry.synonyms if code not in own
            )
        )

    @cached_property
    def _by_last_part(self) -> Index:
        """Such as p123 for http://example.org/p123, or 0001250 for HP:0001250."""
        return self._index(lambda entry: re.split("[/#:]", entry.id)[-1:])

    @cached_property
    def _by_number(self) -> Index:
        """A spreadsheet turns 0042 into 42, in the vocabulary or in the labels."""
        ids = self._index(lambda entry: [entry.key.removeprefix(_OWN).lstrip("0")])
        return {number: found for number, found in ids.items() if number.isdecimal()}

    def _index(self, words_of: Callable[[Entry], Iterable[str]]) -> Index:
        index: Index = {}
        for entry in self.entries.values():
            for words in words_of(entry):
                found = index.setdefault(words, entry)
                if isinstance(found, list):
                    found += [entry] * (found[-1] is not entry)
                elif found is not entry:
                    index[words] = [found, entry]
        return index


def _listed(found: Entry | list[Entry] | None) -> list[Entry]:
    return [found] if isinstance(found, Entry) else found or []


def _as_written(found: Entry | list[Entry] | None, words: str) -> list[Entry]:
    """Where only capitals tell concepts apart, as with AIDS and aids, they decide."""
    entries = _listed(found)
    exact = [one for one in entries if any(n == words for _, n in one.names + one.synonyms)]
    return exact or entries


def _folded(name: str) -> str:
    plain = normalize("NFKC", name).replace("_", " ").replace("’", "'")
    return " ".join(plain.casefold().split())

"""What the sources learn from labelled texts, and how it proposes candidates for other texts."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from annotators.local.learner.arrays import Array
from annotators.local.learner.batch import Batch
from annotators.local.learner.candidates import NOWHERE, Candidates, merged, stacked
from annotators.local.learner.labels import Labels
from annotators.local.learner.names import Names
from annotators.local.learner.rivals import Links
from annotators.local.learner.sources import agreement, titles
from annotators.local.learner.sources.abbreviations import Abbreviations
from annotators.local.learner.sources.annotators import Scales, prefix
from annotators.local.learner.sources.memory import MEMORY, remembered
from annotators.local.learner.sources.neighbours import NO_VOTES, Neighbours
from annotators.local.learner.sources.phrases import Wording, looks, phrases, prominence
from annotators.local.learner.sources.records import Records
from annotators.local.learner.sources.ridge import Ridge
from annotators.local.learner.sources.tagger import Tagger, Tags
from annotators.local.learner.sources.topics import Topics
from annotators.local.learner.sources.vocabulary import VOCABULARY, Vocabulary
from annotators.local.learner.values import BLANK

_SIMILAR_NAMES = 3
# The sources that look at every word learn from no more words than this, to spare memory.
_MOST_WORDS = 700_000


class Proposal(NamedTuple):
    batch: Batch
    found: Candidates
    links: Links


class Knowledge(Struct):
    memory: Names
    records: Records
    wording: Wording
    # By the prefix of each other annotator.
    scales: dict[str, Scales]
    # None unless the labels' words occur in the texts.
    tagger: Tagger | None
    # None unless the labels have entities or are keywords.
    neighbours: Neighbours | None
    # If the labels are Wikipedia titles, this is that Wikipedia's language.
    wikipedia: str | None
    # None unless the labels are keywords or subjects of whole texts.
    topics: Topics | None = None

    @classmethod
    def of(
        cls,
        batch: Batch,
        labels: Labels,
        vocabulary: Vocabulary | None,
        sources: list[str],
        ridge: Ridge | None,
    ) -> "Knowledge":
        task, memory = batch.task, remembered(labels, vocabulary)
        head = batch.head(len(batch), _MOST_WORDS)
        taught = labels.take(np.arange(len(head)), head.tokens)
        recalled, *own_phrases = _plain_spans(head, memory)
        spans = stacked([*head.given.values(), recalled, *own_phrases])
        named = stacked([recalled, head.given[VOCABULARY]] if vocabulary else [recalled])
        tagged = (task.match != "entity" or not vocabulary) and (taught.rows.first != NOWHERE).any()
        return cls(
            memory,
            Records.of(merged([spans[spans.first != NOWHERE]], True), taught),
            Wording.of(taught),
            {prefix(name): Scales.of(batch.given[prefix(name)]) for name in sources},
            Tagger.of(head, taught) if tagged else None,
            Neighbours.of(batch, labels, ridge) if task.value in ("entity", "phrase") else None,
            None if vocabulary else titles.wikipedia_of(taught),
            Topics.of(ridge, taught, named) if ridge and len(taught.wanted) else None,
        )

    def propose(self, batch: Batch, vocabulary: Vocabulary | None) -> Proposal:
        others = {
            name: scales.scaled(batch.given[name], name)
            for name, scales in self.scales.items()
            if name in batch.given
        }
        given = list((batch.given | others).values())
        names = {MEMORY: self.memory} | ({VOCABULARY: vocabulary.names} if vocabulary else {})
        found = self._spans(batch, given, stacked(list(others.values())), names)
        votes = self.neighbours.votes(batch) if self.neighbours else NO_VOTES
        if not batch.task.by_place:
            loose = [one[one.first == NOWHERE] for one in given]
            loose += self.neighbours.propose(votes) if self.neighbours else []
            found = merged([found, *(one[one.value != BLANK] for one in loose)], False)
            for source, own in names.items():
                found.numbers |= own.coverage(batch, found, source)
        links: Links = {}
        if self.neighbours:
            found.numbers |= self.neighbours.describe(votes, found)
            links["companions"] = self.neighbours.values, self.neighbours.companions
        if self.topics:
            found.numbers |= self.topics.describe(votes.similarity, found)
        if vocabulary:
            found.numbers |= vocabulary.describe(batch, found)
            links |= vocabulary.links
        found.numbers |= agreement.describe(found, others, batch.task)
        found.numbers["text.words"] = np.log1p(batch.tokens.sizes[found.text])
        compact = {name: one.astype(np.float16) for name, one in found.numbers.items()}
        return Proposal(batch, found.with_numbers(compact), links)

    def _spans(
        self, batch: Batch, given: list[Candidates], others: Candidates, names: dict[str, Names]
    ) -> Candidates:
        """The candidates that have a place in their text."""
        task, tokens = batch.task, batch.tokens
        parts = [one[one.first != NOWHERE] for one in given] + _plain_spans(batch, self.memory)
        tags = self.tagger.tag(batch) if self.tagger else None
        if tags:
            first, last = tags.spans()
            if task.by_place:
                first, last = np.append(first, others.first), np.append(last, others.last)
            parts += self._valued(batch, first, last, tags, names)
        short = Abbreviations(tokens)
        if task.value != "phrase":
            parts.append(short.propose(tokens, stacked(parts)))
        found = merged(parts, True)
        if task.value != "nothing":
            found = found[found.value != BLANK]
        found.numbers |= looks(tokens, found) | prominence(tokens, found)
        found.numbers |= self.wording.describe(tokens, found)
        found.numbers |= self.records.describe(tokens, found, task)
        if tags:
            found.numbers |= tags.describe(found)
        first, last, found.numbers["abbreviation.defined"] = short.expanded(found.first, found.last)
        if task.value == "entity" and task.by_place:
            written_out = Candidates(found.text, first, last, found.value)
            for source, own in names.items():
                found.numbers |= own.likeness(tokens, written_out, source)
        return found

    def _valued(
        self, batch: Batch, first: Array, last: Array, tags: Tags, names: dict[str, Names]
    ) -> list[Candidates]:
        """Spans, each with the values that it may have."""
        tokens, kind = batch.tokens, batch.task.value
        if kind == "type":
            return [tags.typed(first, last)]
        if kind == "entity":
            found = [own.resembling(tokens, first, last, _SIMILAR_NAMES) for own in names.values()]
            if self.wikipedia:
                found.append(titles.propose(batch, first, last, self.wikipedia))
            return found
        if kind == "phrase":
            tight = ~tokens.is_mark[first] & ~tokens.is_mark[last]
            first, last = first[tight], last[tight]
            return [Candidates.at(tokens, first, last, tokens.phrase(first, last), {})]
        return [Candidates.at(tokens, first, last, np.full(len(first), BLANK), {})]


def _plain_spans(batch: Batch, memory: Names) -> list[Candidates]:
    tokens = batch.tokens
    found = [memory.matches(tokens, MEMORY)]
    if batch.task.value == "phrase":
        first, last = phrases(tokens)
        found.append(Candidates.at(tokens, first, last, tokens.phrase(first, last), {}))
    return found

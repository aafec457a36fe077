"""The replies that all variants, folds and the held-out scoring share, and what they cost."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

import numpy as np
from msgspec import Struct

from annotators.core.annotation import Call, Rejection, Reply, in_batches
from annotators.core.errors import DeadEnd
from annotators.knowledge.entities import renamed
from annotators.knowledge.type_mapping import TypeMapping, changes, retyped
from tuning.gold.document import Document
from tuning.scoring.counts import Counts, Prepared, count_all, prepare
from tuning.scoring.namings import Namings, with_resolved_labels
from tuning.search.problem import TuningProblem
from tuning.search.space import Config, Genes, Space

# Request values, and a text by its place in the gold standard.
Pair = tuple[Genes, int]

# An annotator that has refused this many texts and answered none is not asked again.
HOPELESS = 200


class Ledger(Struct):
    """Equal texts go by the place of the first."""

    # The texts sent with each set of request values.
    sent: list[tuple[Genes, list[int]]] = []
    refused: dict[int, str] = {}
    # Likewise, before the latest `start_afresh`.
    earlier: list[tuple[Genes, list[int]]] = []
    # The calls before the latest `forget`.
    forgotten: int = 0
    # The calls that were made and gave no usable answer.
    failed: list[Pair] = []


class Pool:
    def __init__(self, problem: TuningProblem, space: Space) -> None:
        self.problem = problem
        self.space = space
        space.one_pass = problem.annotator.one_pass
        self.calls = 0
        # The calls since the latest `start_afresh`, as if nothing had been bought before it.
        self.spent = 0
        self._forgotten = 0
        self.refused: dict[int, str] = {}
        self._failed: set[Pair] = set()
        self.namings = Namings(problem.matching)
        firsts: dict[str, int] = {}
        self._first = [firsts.setdefault(d.text, i) for i, d in enumerate(problem.documents)]
        self._repeated = {first for place, first in enumerate(self._first) if first != place}
        self._sent: dict[Genes, set[int]] = {}
        self._earlier: dict[Genes, set[int]] = {}
        self._replies: dict[Pair, Reply] = {}
        self._documents: dict[int, Document] = {}
        self._prepared: dict[Pair, Prepared] = {}
        self.type_mapping: TypeMapping = {}

    def ledger(self) -> Ledger:
        sent, earlier = (
            sorted((request, sorted(places)) for request, places in one.items())
            for one in (self._sent, self._earlier)
        )
        return Ledger(sent, self.refused, earlier, self._forgotten, sorted(self._failed))

    def restore(self, ledger: Ledger) -> None:
        """Fetches again what an interrupted run had fetched."""
        self.refused, self._forgotten = ledger.refused, ledger.forgotten
        self._failed = set(ledger.failed)
        self._sent = {request: set(places) for request, places in ledger.sent}
        self._earlier = {request: set(places) for request, places in ledger.earlier}
        pairs = {(r, place): None for r, places in ledger.earlier + ledger.sent for place in places}
        self.calls, self.spent = self._forgotten + len(pairs), sum(map(len, self._sent.values()))
        self._fetch([(request, place) for request, place in pairs if place not in self.refused])

    def start_afresh(self) -> None:
        """So that what a search can afford does not depend on labels that others have seen."""
        for request, places in self._sent.items():
            self._earlier.setdefault(request, set()).update(places)
        self._sent, self.spent = {}, 0

    def forget(self) -> None:
        """Drops every reply, because an annotator that is fitted on other texts answers next."""
        self._sent, self._earlier, self._replies, self._prepared = {}, {}, {}, {}
        self._forgotten, self.spent, self._failed = self.calls, 0, set()

    def usable(self, places: Iterable[int]) -> list[int]:
        return [place for place in places if self._first[place] not in self.refused]

    def too_many_refused(self) -> DeadEnd:
        return DeadEnd(
            f"The annotator refused too many texts ({len(self.refused):,}) to give a result. The "
            f"first reason that it gave was: {self.refused[min(self.refused)].rstrip('.')}. Check "
            "that the texts suit it, or choose another annotator."
        )

    def left_out(self) -> dict[int, str]:
        return {
            i: self.refused[first] for i, first in enumerate(self._first) if first in self.refused
        }

    def failure_rate(self, request: Genes) -> float:
        """The share of texts that these request values are expected to fail on.

        A text that has failed is not sent again, so they got only some of those that failed.
        """
        if not (hard := {place for _, place in self._failed}):
            return 0
        sent = [*self._sent.items(), *self._earlier.items()]
        tried = hard.intersection(p for one, places in sent if one == request for p in places)
        share = fmean((request, place) in self._failed for place in tried) if tried else 1
        return share * len(hard) / len(hard.union(*(self.usable(places) for _, places in sent)))

    def texts(self) -> list[int]:
        """The texts that have been answered, equal ones once."""
        return self.usable(sorted(set().union(*self._sent.values())))

    def missing(self, pairs: Iterable[Pair]) -> list[Pair]:
        """The calls that these pairs would cost. The default's stands for a whole pass."""
        if self.space.one_pass:
            pairs = ((self.space.default.request, place) for _, place in pairs)
        return [
            (request, first)
            for request, first in dict.fromkeys((r, self._first[place]) for r, place in pairs)
            if first not in self._sent.get(request, ()) and first not in self.refused
        ]

    def buy(self, pairs: Iterable[Pair]) -> None:
        missing = self.missing(pairs)
        new = [(r, place) for r, place in missing if place not in self._earlier.get(r, ())]
        self._fetch(new)
        self.calls += len(new)
        self.spent += len(missing)
        for request, place in missing:
            self._sent.setdefault(request, set()).add(place)
        if len(self.refused) >= HOPELESS and not (self._prepared or self._replies):
            raise self.too_many_refused()

    def answered(self, pairs: Iterable[Pair]) -> Iterator[tuple[Document, Reply]]:
        """Bought replies with their own types. They are kept only where types are mapped."""
        for request, place in pairs:
            if self._first[place] not in self.refused:
                yield self.problem.documents[place], self._replies[request, self._first[place]]

    def map_types(self, mapping: TypeMapping) -> None:
        """For all counting from now on."""
        if changes(mapping) != changes(self.type_mapping):
            self._prepared = {}
        self.type_mapping = mapping

    def score_with(
        self, mapping: TypeMapping, configs: Sequence[Config], texts: Sequence[int]
    ) -> Counts:
        if self.problem.maps_types:
            self.map_types(mapping)
        return self.score(configs, texts)

    def count(self, pairs: Sequence[Pair], filters: Sequence[Genes]) -> Counts:
        """(filters, pairs, 4), for pairs that have been bought and not refused."""
        if self._repeated or self.problem.maps_types:
            self._prepare([pair for pair in pairs if pair not in self._prepared])
        prepared = [self._prepared[pair] for pair in pairs]
        return count_all(prepared, self.space.filter_values(filters))

    def score(self, configs: Sequence[Config], texts: Sequence[int]) -> Counts:
        """(configurations, texts, 4)"""
        counts = np.empty((len(configs), len(texts), 4), dtype=np.int32)
        by_request: dict[Genes, list[int]] = {}
        for row, config in enumerate(configs):
            by_request.setdefault(config.request, []).append(row)
        for request, rows in by_request.items():
            pairs = [(request, place) for place in texts]
            counts[rows] = self.count(pairs, [configs[row].filters for row in rows])
        return counts

    def _fetch(self, pairs: Sequence[Pair]) -> None:
        for batch in in_batches(pairs, lambda pair: len(self.problem.documents[pair[1]].text)):
            # First, so that labels that cannot be resolved cost no call.
            self._resolve_labels(place for _, place in batch)
            if self.space.one_pass:
                batch = [(r, place) for _, place in batch for r in self.space.all_requests()]
            settings = {r: self.space.request_settings(r) for r in {r for r, _ in batch}}
            calls = [Call(settings[r], self.problem.documents[place].text) for r, place in batch]
            for pair, reply in zip(batch, self.problem.annotator.answer(calls), strict=True):
                if isinstance(reply, Rejection):
                    self.refused.setdefault(pair[1], reply.reason)
                    # A new text that is too long is sent in pieces, so that is no failure.
                    if not self.problem.annotator.cannot_take(self.problem.documents[pair[1]].text):
                        self._failed.add(pair)
                else:
                    self._replies[pair] = reply
            self._prepare([pair for pair in batch if pair in self._replies])

    def _resolve_labels(self, places: Iterable[int]) -> None:
        problem = self.problem
        if new := sorted({place for place in places if place not in self._documents}):
            documents = [problem.documents[place] for place in new]
            resolved = with_resolved_labels(documents, problem.resolve, problem.matching.language)
            self._documents.update(zip(new, resolved, strict=True))

    def _prepare(self, pairs: Sequence[Pair]) -> None:
        if not pairs:
            return
        problem, language = self.problem, self.problem.matching.language
        self._resolve_labels(place for _, place in pairs)
        replies = [self._replies[request, self._first[place]] for request, place in pairs]
        replies = [retyped(reply, self.type_mapping) for reply in replies]
        resolved = renamed(replies, problem.resolve, language)
        self.namings.add((self._documents[place].labels for _, place in pairs), resolved)
        for pair, reply in zip(pairs, resolved, strict=True):
            self._prepared[pair] = prepare(
                self._documents[pair[1]], reply, problem.matching, self.space.filter_parameters
            )
            # An equal text with other labels may still need the reply, and so may another mapping.
            if self._first[pair[1]] not in self._repeated and not problem.maps_types:
                self._replies.pop(pair, None)

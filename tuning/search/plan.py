"""A run's searches and held-out texts, laid out before the first call."""

import math
from collections.abc import Collection, Sequence

import numpy as np
from msgspec.structs import replace

from annotators.core.errors import DeadEnd
from tuning.gold.document import Document
from tuning.search import budget
from tuning.search.goal import usual_goal
from tuning.search.options import VARIANTS, Options
from tuning.search.problem import TuningProblem
from tuning.search.rival import find_rival
from tuning.search.search import Scope
from tuning.search.space import Genes, Space
from tuning.search.split import MOST_HELD_OUT, MOST_IN_FULL_TEST, labelled_evenly, split_texts

# So many tuning texts choose the usual goal.
GOAL_TEXTS = 2_000


def with_goal(
    options: Options, documents: Sequence[Document], mode: str, inherited: Collection[str] = ()
) -> Options:
    """Where the user has named no goal, the tuning texts alone choose it."""
    if options.goal is not None:
        return options
    split = split_texts(documents, frozenset(inherited), options.seed)
    tuning = split.order.tolist() if split.crossed else split.tuning(0, split.order)
    sample = [documents[place] for place in tuning[:GOAL_TEXTS]]
    return replace(options, goal=usual_goal(sample, mode))


class SearchPlan:
    """The first search makes the recommendation. Where the texts are few, one per fold follows.

    Those folds share a table of replies that is chosen without looking at any label, and make no
    calls of their own: so no fold's search can depend on the labels that it is tested on.
    In a full test of many texts, the first search is that of the first fold, and each of the
    others counts its calls afresh, for the same reason.
    """

    def __init__(self, problem: TuningProblem, space: Space, options: Options) -> None:
        self.problem, self.space, self.options = problem, space, options
        self.full_test = full_test = budget.full_test(options, problem.annotator.free)
        split = problem.split or split_texts(
            problem.documents, problem.inherited, options.seed, full_test
        )
        self.split, self.rival = split, find_rival(problem, space, split)
        if self.rival and split.crossed and not full_test:
            self.rival, options = self.rival.within_budget(space, options)
        calls = budget.total_calls(options)
        self.table_requests: list[Genes] = []
        self.table_texts: list[int] = []
        among = split.order
        if split.crossed and calls < math.inf:
            requests, texts = budget.table_shape(space, len(among), options)
            among = split.in_turns()[:texts]
            self.table_requests = space.requests(requests, np.random.default_rng(options.seed))
            self.table_texts = among.tolist()
        tested, most = (split.order, MOST_IN_FULL_TEST) if full_test else (among, MOST_HELD_OUT)
        self.held_out = [
            split.held_out(fold, tested)[: most // split.folds] for fold in range(split.folds)
        ]
        held_out = min(MOST_HELD_OUT, sum(map(len, self.held_out[: None if split.crossed else 1])))
        self.held_out_calls = budget.held_out_calls(space, held_out, options)
        # What the searches may spend. Folds are scored on replies that the searches have bought.
        self.limit = calls if split.crossed else calls - self.held_out_calls
        self._finalists = budget.finalists(space, held_out, options)
        self._among = among
        self.tuning = split.order.tolist() if split.crossed else split.tuning(0, among)
        self.judge = self._judge()
        chosen = tuple(variant for variant in VARIANTS if variant in options.variants)
        self.variants = chosen if self.judge == "direct" else (self.judge,)
        self.searches = split.folds + split.crossed

    def scope(self, number: int) -> Scope:
        split, texts = self.split, self.tuning
        if number:
            texts = split.tuning(number - split.crossed, self._among)
        elif self.table_texts and self.options.preset == "paper":
            texts = self.table_texts
        texts = labelled_evenly(texts, self.problem.documents)
        in_table = set(self.table_texts)
        return Scope(
            number=number,
            texts=texts[: int(min(len(texts), self.limit))],
            groups=split.groups,
            limit=self.limit,
            requests=self.requests(number),
            table=(self.table_requests, [place for place in texts if place in in_table]),
            finalists=self.space.request_count if split.crossed else self._finalists,
            variants=self.variants,
            judge=self.judge,
        )

    def requests(self, number: int) -> list[Genes] | None:
        """The only request values that a search may use, if the budget restricts them."""
        options = self.options
        if self.table_texts and (number or options.preset == "paper"):
            return self.table_requests
        if options.preset == "paper" and self.limit < math.inf:
            affordable = budget.paper_requests(self.limit, options)
            if affordable < self.space.calls_for(self.space.request_count):
                return self.space.requests(affordable, np.random.default_rng(options.seed))
        return None

    def unlabelled_share(self) -> float:
        documents = self.problem.documents
        return sum(not documents[place].labels for place in self.tuning) / len(self.tuning)

    def _judge(self) -> str:
        documents = self.problem.documents
        if any(not label.incorrect for i in self.tuning for label in documents[i].labels):
            return "direct"
        if self.unlabelled_share() == 1:
            raise DeadEnd(
                "So few texts have labels that there are none among the texts used for tuning. "
                "Label more texts, or remove those that nobody has labelled."
            )
        return "optimistic"

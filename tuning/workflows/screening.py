"""A first round on few texts, so that no calls are paid for an annotator that cannot win."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import product

import numpy as np
from msgspec.structs import replace

from annotators.core.annotation import Answer, Call
from annotators.core.annotator import Annotator, Wrapper
from annotators.core.directory import Online
from annotators.core.errors import UserError
from annotators.knowledge.type_mapping import TypeMapping
from tuning.gold.dataset import Dataset
from tuning.gold.document import Document
from tuning.scoring.counts import Counts
from tuning.scoring.measures import micro
from tuning.scoring.modes import Matching
from tuning.scoring.type_learning import mapping_of
from tuning.search.budget import HELD_OUT_CALLS, total_calls
from tuning.search.fitness import Fitness, tally
from tuning.search.goal import MACRO
from tuning.search.lattice import Lattice, free_axes
from tuning.search.notes import ENDINGS
from tuning.search.options import Options
from tuning.search.paired import significant
from tuning.search.plan import with_goal
from tuning.search.pool import Pool
from tuning.search.problem import TuningProblem, needs_type_mapping
from tuning.search.result import Result
from tuning.search.retyping import Retyping
from tuning.search.screened import FINAL, Screened
from tuning.search.space import Config, Space
from tuning.search.split import Ints, Split, split_texts
from tuning.search.tune import OnStep, search_and_test
from tuning.workflows.matching import resolver

# The annotators meet on this many texts, and those that are left on the next number.
ROUNDS = (20, 30, 45, 65, 100, 160)
# Where the texts are few, these rounds come first, each only if its texts have this many labels.
SMALL_ROUNDS, FEWEST_LABELS = (5, 10), 60
# The rounds take at most this share of an annotator's budget.
BUDGET_SHARE = 0.2
# The one-sided level at which an annotator is behind.
LEVEL = 0.1
# The rounds use the default request values. Others are taken to gain at most this much.
HEADROOM = 0.05
# Further annotations raise an F1 only if their precision is above half of it. So an annotator
# whose precision and F1 are both below this share of the leader's F1 is not combined either.
HELPFUL = 0.5

STOPPED = (
    "This annotator fell clearly behind another on the first tuning texts, so it was only tuned "
    "briefly, to save calls. To find its best settings, run again with “Tune every annotator in "
    "full”."
)


def screen(
    gold: Dataset,
    annotators: Mapping[str, Annotator],
    matching: Matching,
    options: Options,
    online: Online,
    inherited: Collection[str] = (),
    on_progress: Callable[[], None] = lambda: None,
    *,
    type_corrections: Mapping[str, TypeMapping] = {},
    optional: Collection[str] = (),
    latecomers: bool = False,
    earlier: Mapping[str, Screened] = {},
) -> dict[str, Screened]:
    """For those whose calls are not free. Each search's own tuning texts decide for it.

    One of the `optional` that cannot answer is left out of the result. It can hold the rounds
    again when it is back, with the `earlier` outcome, and so can other `latecomers`.
    """
    paid = [key for key, one in annotators.items() if not one.free and key not in earlier]
    screened = dict.fromkeys(paid, Screened(0, [], False))
    if not paid or not gold.profile.correct or options.preset == "paper":
        return screened
    split = split_texts(gold.documents, frozenset(inherited), options.seed)
    searches = _rounds(split, gold.documents, BUDGET_SHARE * total_calls(options))
    most = max(map(len, searches[FINAL]), default=0)
    options, pools = with_goal(options, gold.documents, matching.mode, inherited), {}
    for key, one in annotators.items():
        # One that has been through the rounds is asked again only if its budget allows for that.
        spent = key in earlier and (earlier[key].stopped or earlier[key].texts < most)
        if not (one.learns or spent):
            resolve = gold.resolving(resolver(gold.profile, one, matching, online))
            problem = TuningProblem(
                gold.documents,
                one,
                matching,
                resolve,
                maps_types=needs_type_mapping(one, matching),
                type_corrections=type_corrections.get(key, {}),
            )
            pools[key] = Pool(problem, Space(one.parameters))
    meeting = _Meeting(pools, split.groups, options, optional, on_progress)
    outcomes = {number: meeting.behind(rounds) for number, rounds in searches.items()}
    for key in pools.keys() & paid:
        shares = {number: behind[key] for number, behind in outcomes.items() if key in behind}
        stopped = len(shares) == len(outcomes)
        # A split with one search has no fold of its own: that search is tested on fold 0.
        behind_in = [*shares, *([0] if shares and not split.crossed else [])]
        hopeless = stopped and max(shares.values()) < HELPFUL
        waits = not stopped and (latecomers or meeting.absent)
        screened[key] = Screened(most if waits else pools[key].calls, behind_in, stopped, hopeless)
    return {key: one for key, one in screened.items() if key not in meeting.absent}


def tune_briefly(
    problem: TuningProblem, options: Options, texts: int, checkpoint: bytes | None, on_step: OnStep
) -> Result:
    """Tunes only the filters, on about the replies that the first round has bought."""
    crossed = split_texts(problem.documents, problem.inherited, options.seed).crossed
    budget = texts if crossed else math.ceil(texts / (1 - HELD_OUT_CALLS))
    budget = int(min(max(SMALL_ROUNDS[0], budget), total_calls(options)))
    problem = replace(problem, annotator=_AtDefaultRequest(problem.annotator))
    options = replace(options, budget=budget, start=None)
    result = search_and_test(problem, options, checkpoint, on_step, smallest_budget=budget)
    others = [note for note in result.notes if note not in ENDINGS.values()]
    return replace(result, notes=[STOPPED, *others])


def _rounds(split: Split, documents: Sequence[Document], most: float) -> dict[int, list[list[int]]]:
    """Each search's texts in each round. Folds share them, and a brief tuning starts with them."""
    texts = split.in_turns() if split.crossed else np.array(split.tuning(0, split.order))
    sizes = SMALL_ROUNDS + ROUNDS if split.crossed and most >= ROUNDS[0] else ROUNDS
    searches = [FINAL, *range(split.folds if split.crossed else 0)]
    rounds: dict[int, list[list[int]]] = {number: [] for number in searches}
    for size, number in product(sizes, searches):
        own = texts[:size].tolist() if number == FINAL else split.tuning(number, texts[:size])
        labels = sum(not label.incorrect for place in own for label in documents[place].labels)
        if size <= min(most, len(texts)) and (size in ROUNDS or labels >= FEWEST_LABELS):
            rounds[number].append(own)
    return rounds


class _Meeting:
    def __init__(
        self,
        pools: Mapping[str, Pool],
        groups: Ints,
        options: Options,
        optional: Collection[str],
        tick: Callable[[], None],
    ) -> None:
        self._pools, self._groups, self._optional, self._tick = pools, groups, optional, tick
        self._options = options
        self._judge = Fitness("direct", options.beta, goal=options.goal or MACRO)
        self.absent: set[str] = set()

    def behind(self, rounds: list[list[int]]) -> dict[str, float]:
        """Those that fall behind in these rounds, each with the share that `HELPFUL` is about."""
        behind: dict[str, float] = {}
        for texts in rounds:
            left = [key for key in self._pools if key not in behind.keys() | self.absent]
            if len(left) < 2 or all(self._pools[key].problem.annotator.free for key in left):
                break
            answered = [key for key in left if self._buy(key, texts)]
            shared = texts
            for key in answered:
                shared = self._pools[key].usable(shared)
            if answered and len(shared) >= len(texts) / 2:
                behind |= self._compare(answered, shared)
        return behind

    def _buy(self, key: str, texts: list[int]) -> bool:
        self._tick()
        pool = self._pools[key]
        try:
            pool.buy((pool.space.default.request, place) for place in texts)
        except UserError:
            if key not in self._optional:
                raise
            self.absent.add(key)
        return key not in self.absent

    def _compare(self, keys: Sequence[str], texts: list[int]) -> dict[str, float]:
        counts = {key: self._at_best_filters(self._pools[key], texts) for key in keys}
        scores = {key: self._judge.per_text(tally(counts[key], self._judge.beta)) for key in keys}
        leader = max(keys, key=lambda key: scores[key].mean())
        behind = {}
        for key in keys:
            headroom = HEADROOM if self._pools[key].space.request_count > 1 else 0
            if significant(scores[leader] - scores[key] - headroom, self._groups[texts], LEVEL):
                own, best = micro(counts[key]), micro(counts[leader])
                behind[key] = max(own.precision, own.f1) / best.f1 if best.f1 else 1
        return behind

    def _at_best_filters(self, pool: Pool, texts: list[int]) -> Counts:
        if pool.problem.maps_types:
            retyping = Retyping(pool, self._options, pool.problem.type_corrections, texts, texts)
            pool.map_types(mapping_of(retyping.learn()))
        request, filters = pool.space.default
        for free in free_axes(pool.space):
            lattice = Lattice(pool.space, filters, free)
            counts = pool.count([(request, place) for place in texts], lattice.filters)
            scores = self._judge(tally(counts, self._judge.beta).mean(axis=1))
            filters = lattice.filters[int(scores.round(9).argmax())]
        return np.asarray(pool.score([Config(request, filters)], texts)[0])


class _AtDefaultRequest(Wrapper):
    def __init__(self, inner: Annotator) -> None:
        super().__init__(inner)
        self.parameters = tuple(
            one if one.rule else replace(one, values=(one.default,)) for one in inner.parameters
        )

    def answer(self, calls: Sequence[Call]) -> list[Answer]:
        return self.inner.answer(calls)

"""The annotators that the learner combines: asking them, and testing each one alone."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from annotators.core.annotation import Call, Rejection, Reply, in_batches
from annotators.core.annotator import Annotator
from annotators.core.errors import DeadEnd
from annotators.core.parameters import Settings, defaults, request_values
from annotators.local.learned_annotator import LearnedAnnotator
from annotators.local.learning_annotator import Remembered
from tuning.gold.document import Document
from tuning.scoring.counts import Counts
from tuning.scoring.measures import macro, micro
from tuning.search.budget import total_calls
from tuning.search.curve import held_out_counts
from tuning.search.fitness import Fitness, tally
from tuning.search.learned import Combination, Single, Source
from tuning.search.options import Options
from tuning.search.paired import interval
from tuning.search.pool import Pool
from tuning.search.problem import needs_type_mapping
from tuning.search.space import Space
from tuning.search.stages import LearningTuner, StagedTuner

# The best single source is chosen on at most so many tuning texts.
MOST_TO_CHOOSE_ON = 2_000


class Asked(NamedTuple):
    # The texts that every source has answered, and each one's replies to them.
    places: list[int]
    replies: dict[str, list[Reply]]
    refused: dict[int, str]
    # How many texts the budget left out.
    unasked: int


def request_for(source: Annotator) -> Settings:
    """One reply for each text serves all fits, so a source is called in one way only."""
    return request_values(
        source.parameters, {**defaults(source.parameters), **source.source_request}
    )


def ask_sources(
    sources: Mapping[str, Annotator],
    documents: Sequence[Document],
    options: Options,
    on_progress: Callable[[str, float], None],
) -> Asked:
    """Where a source's calls are not free, the budget limits the texts. They are drawn by lot."""
    places, refused = list(range(len(documents))), {}
    replies: dict[str, dict[int, Reply]] = {}
    unasked = 0
    # The free ones first, so that no call is paid for a text that they leave out.
    for done, (name, source) in enumerate(sorted(sources.items(), key=lambda s: not s[1].free)):
        if not source.free and len(places) > (most := total_calls(options)):
            drawn = np.random.default_rng(options.seed).permutation(places)[: int(most)]
            places, unasked = sorted(drawn.tolist()), len(places) - len(drawn)
        own = replies[name] = {}
        request, asked = request_for(source), 0
        for batch in in_batches(places, lambda place: len(documents[place].text)):
            on_progress(f"Asking {name}", (done + asked / len(places)) / len(sources))
            answers = source.answer([Call(request, documents[p].text, p) for p in batch])
            for place, answer in zip(batch, answers, strict=True):
                if isinstance(answer, Rejection):
                    refused[place] = f"{name}: {answer.reason}"
                else:
                    own[place] = answer
            asked += len(batch)
        places = list(own)
        if len(places) < 2 and refused:
            raise DeadEnd(
                f"Too few texts were answered by all the annotators. {refused[max(refused)]} "
                f"Leave {name} out of the combination."
            )
    given = {name: [replies[name][place] for place in places] for name in sources}
    return Asked(places, given, refused, unasked)


def combination(
    tuner: LearningTuner,
    sources: Mapping[str, Annotator],
    replies: Mapping[str, Sequence[Reply]],
    gains: Mapping[str, float],
    fitted: Annotator,
    judge: Fitness,
    working: Callable[[], None],
) -> Combination:
    """Each fold chooses its best single source, and that one's filters, on its tuning texts."""
    plan = tuner.plan
    passed_on, types = None, {}
    if isinstance(fitted, LearnedAnnotator):
        passed_on, types = fitted.model.only_source, fitted.conventions.source_types
    alone = {
        name: _tuned_alone(tuner, name, one, replies[name], working)
        for name, one in sources.items()
    }
    counts = {name: held_out_counts(one) for name, one in alone.items()}
    best = [
        max(alone, key=lambda name: _on_tuning_texts(alone[name], number, judge))
        for number in range(plan.searches)
    ]
    tested = [(best[number], place) for number, held_out in plan.tests() for place in held_out]
    single = np.array([counts[name][row] for row, (name, _) in enumerate(tested)])
    together = held_out_counts(tuner)
    leads = judge.per_text(tally(together, 1)) - judge.per_text(tally(single, 1))
    groups = plan.split.groups[[place for _, place in tested]]
    random = np.random.default_rng(plan.options.seed)
    return Combination(
        passed_on is None,
        *_scores(together),
        best_single=Single(best[0], *_scores(single)),
        lead=interval(leads.round(12), groups, random, plan.split.crossed),
        sources=[
            Source(
                name,
                *_scores(counts[name]),
                parameters=request_for(sources[name])
                | one.pool.space.settings(one.saved.choices[0].recommended),
                adds=gains.get(name, 0),
                used=passed_on in (None, name),
                type_mapping=types.get(name, {}),
            )
            for name, one in alone.items()
        ],
    )


def _scores(counts: Counts) -> tuple[float, float]:
    return macro(counts).f1, micro(counts).f1


def _tuned_alone(
    tuner: LearningTuner,
    name: str,
    source: Annotator,
    replies: Sequence[Reply],
    working: Callable[[], None],
) -> StagedTuner:
    """Its filters are tuned on the replies that the learner got, and on the same split."""
    problem = tuner.pool.problem
    texts = [document.text for document in problem.documents]
    stored = Remembered(source, dict(zip(texts, replies, strict=True)))
    stored.parameters, stored.free = tuple(p for p in source.parameters if p.rule), False
    problem = replace(
        problem,
        annotator=stored,
        maps_types=needs_type_mapping(stored, problem.matching),
        type_corrections=problem.corrections_of(name),
    )
    pool = Pool(problem, Space(stored.parameters))
    options = replace(tuner.plan.options, variants=("direct",))
    alone = StagedTuner(pool, options, lambda checkpoint, progress: working())
    alone.search()
    return alone


def _on_tuning_texts(alone: StagedTuner, number: int, judge: Fitness) -> float:
    choice = alone.saved.choices[number]
    places = alone.plan.learning_texts(number)[:MOST_TO_CHOOSE_ON]
    alone.pool.buy((choice.recommended.request, place) for place in places)
    counts = alone.pool.score_with(choice.type_mapping, [choice.recommended], places)[0]
    return float(judge(tally(counts, 1).mean(axis=0)))

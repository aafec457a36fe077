"""Tunes an annotator on a gold standard, one resumable step at a time."""

from collections.abc import Callable, Sequence
from hashlib import blake2b

from msgspec import Struct, field, json
from msgspec.structs import replace

from annotators.core.errors import DeadEnd
from annotators.knowledge.type_mapping import TypeMapping
from tuning.scoring.groups import traces
from tuning.scoring.type_learning import TypeChoices, mapping_of
from tuning.scoring.types import by_type
from tuning.search.answers import held_out_answers
from tuning.search.budget import estimate_calls
from tuning.search.checks import check_options
from tuning.search.frugal import FrugalSearch
from tuning.search.goal import MACRO
from tuning.search.held_out import HeldOut, held_out_pairs
from tuning.search.notes import notes, on_failures
from tuning.search.options import SMALLEST_BUDGET, Options
from tuning.search.paper import PaperSearch
from tuning.search.plan import SearchPlan, with_goal
from tuning.search.pool import Ledger, Pair, Pool
from tuning.search.problem import TuningProblem
from tuning.search.result import Calls, Generation, Progress, Result
from tuning.search.retyping import Retyping, affordable_texts
from tuning.search.search import Picks, Scope, SearchState
from tuning.search.space import Space
from tuning.search.split import split_texts

SEARCHES = {"default": FrugalSearch, "paper": PaperSearch}
# Outside the generations, progress is reported after this many calls.
REPORT_EVERY = 256

OnStep = Callable[[bytes, Progress], None]


class Checkpoint(Struct):
    # What the run was asked to do; a checkpoint fits no other.
    task: str
    ledger: Ledger = field(default_factory=Ledger)
    # The search under way, and what the finished ones chose.
    state: SearchState = field(default_factory=SearchState)
    choices: list[Picks] = []
    generations: dict[str, list[Generation]] = {}
    # The calls of all finished searches, and the texts and calls of the first.
    search_calls: int = 0
    tuning_texts: list[int] = []
    first_calls: int = 0
    # The user's entries as they were at the start, and what each search has learned beside them.
    type_corrections: TypeMapping = {}
    type_choices: list[TypeChoices] = []
    # False in the first release, whose splits kept only equal texts together.
    joins_near_copies: bool = False


def search_and_test(
    problem: TuningProblem,
    options: Options,
    checkpoint: bytes | None = None,
    on_step: OnStep = lambda checkpoint, progress: None,
    smallest_budget: int = SMALLEST_BUDGET,
) -> Result:
    """`on_step` gets a checkpoint after each generation. Exceptions from it and from
    the annotator pass through, and any checkpoint resumes to the same result."""
    check_options(options, smallest_budget)
    options = with_goal(options, problem.documents, problem.matching.mode, problem.inherited)
    run = Tuner(Pool(problem, Space(problem.annotator.parameters, options.start)), options, on_step)
    if checkpoint:
        run.resume(checkpoint)
    run.search()
    return with_types(problem, run.report())


def with_types(problem: TuningProblem, result: Result) -> Result:
    if problem.matching.mode != "typed":
        return result
    answers = held_out_answers(problem, result, found=result.decision.action == "use")
    texts = ((problem.documents[place], answer) for place, answer in answers.items())
    return replace(result, types=by_type(texts, problem.matching))


class Tuner:
    planner: type[SearchPlan] = SearchPlan

    def __init__(self, pool: Pool, options: Options, on_step: OnStep) -> None:
        problem = pool.problem
        self.pool, self.options, self.on_step = pool, options, on_step
        self.plan = self.planner(problem, pool.space, options)
        self.expected_calls = estimate_calls(
            problem.annotator.parameters,
            len(problem.documents),
            options,
            problem.annotator.free,
            problem.annotator.one_pass,
        )
        task = [
            options,
            list(problem.annotator.parameters),
            problem.matching,
            len(problem.documents),
        ]
        # Checkpoints from before there were goals aimed at F1, and still fit.
        encoded = json.encode(task, order="deterministic").replace(b',"goal":"f1"', b"")
        self.saved = Checkpoint(blake2b(encoded, digest_size=8).hexdigest(), joins_near_copies=True)
        self.saved.type_corrections = problem.type_corrections

    def resume(self, checkpoint: bytes) -> None:
        saved = json.decode(checkpoint, type=Checkpoint)
        if saved.task != self.saved.task:
            raise DeadEnd(
                "The annotator's settings have changed since this run began, so the run cannot "
                "continue. Start a new run. It will reuse the replies that are already stored."
            )
        if not saved.joins_near_copies:
            problem, seed, full_test = self.pool.problem, self.options.seed, self.plan.full_test
            split = split_texts(problem.documents, problem.inherited, seed, full_test, form=str)
            self.plan = self.planner(replace(problem, split=split), self.pool.space, self.options)
        self.saved = saved
        self.pool.restore(saved.ledger)

    def search(self) -> Picks:
        """Runs every search, and returns the recommendation."""
        plan, saved = self.plan, self.saved
        table = [(request, i) for i in plan.table_texts for request in plan.table_requests]
        self.buy(table, "Collecting the annotator's replies")
        for number in range(len(saved.choices), plan.searches):
            scope = plan.scope(number)
            if self.pool.problem.maps_types:
                self._map_types(scope)
            search = SEARCHES[self.options.preset](self.pool, self.options, scope, saved.state)
            while not saved.state.finished:
                search.step()
                if not number:
                    populations = saved.state.populations
                    saved.generations = {v: p.generations() for v, p in populations.items()}
                self._save(
                    f"Repeating the search to test on more texts (repeat {number})"
                    if number
                    else "Searching"
                )
            saved.choices.append(search.choose())
            saved.state, saved.search_calls = SearchState(), self.pool.calls
            if not number:
                saved.tuning_texts, saved.first_calls = self.pool.texts(), self.pool.calls
            self._after_search()
        return saved.choices[0]

    def _map_types(self, scope: Scope) -> None:
        saved = self.saved
        if len(saved.type_choices) == scope.number:
            asked = affordable_texts(scope)
            retyping = Retyping(self.pool, self.options, saved.type_corrections, scope.texts, asked)
            self.buy(retyping.pairs, "Matching the types")
            saved.type_choices = [*saved.type_choices, retyping.learn()]
        self.pool.map_types(mapping_of(saved.type_choices[scope.number]))

    def _after_search(self) -> None:
        if self.plan.full_test and not self.plan.split.crossed:
            self.pool.start_afresh()

    def report(self) -> Result:
        plan, pool, saved = self.plan, self.pool, self.saved
        self._save("Scoring the test texts")
        self.buy(held_out_pairs(plan, saved.choices), "Scoring the test texts")
        held_out, choice = HeldOut(plan, pool, saved.choices), saved.choices[0]
        digests = traces(pool.problem.documents[i] for i in saved.tuning_texts)
        left_out, failure_rate = pool.left_out(), pool.failure_rate(choice.recommended.request)
        return Result(
            calls=Calls(saved.search_calls, pool.calls - saved.search_calls),
            default=held_out.outcome("default"),
            recommended=held_out.outcome("recommended"),
            winner=choice.winner,
            variants={variant: held_out.outcome(variant) for variant in choice.bests},
            gain=held_out.gain(),
            summary=held_out.summary(),
            generations=saved.generations,
            f1_by_calls=choice.f1_by_calls,
            two_class=choice.judge.two_class,
            folds=held_out.folds,
            shaped_by=sorted(digests | pool.problem.inherited),
            tuning_texts=len(saved.tuning_texts),
            left_out=left_out,
            notes=notes(plan, choice, held_out, saved.first_calls, len(left_out))
            + on_failures(failure_rate)
            + pool.namings.notes(),
            current=held_out.current(),
            goal=self.options.goal or MACRO,
            tuning=choice.tuning,
            trade_off=choice.trade_off,
            counts=held_out.counts,
            type_choices=saved.type_choices[0] if saved.type_choices else {},
            failure_rate=failure_rate,
        )

    def buy(self, pairs: Sequence[Pair], phase: str) -> None:
        for start in range(0, len(pairs), REPORT_EVERY):
            if missing := self.pool.missing(pairs[start : start + REPORT_EVERY]):
                self.pool.buy(missing)
                self._save(phase)

    def _save(self, phase: str) -> None:
        self.saved.ledger = self.pool.ledger()
        progress = Progress(phase, self._fraction(), self.pool.calls, self.saved.generations)
        self.on_step(json.encode(self.saved), progress)

    def _fraction(self) -> float:
        """By calls, which take the time. It jumps ahead where a search stops early."""
        plan, saved, calls = self.plan, self.saved, self.pool.calls
        held_out = 0 if plan.split.crossed else plan.held_out_calls * plan.searches
        share = 1 - min(0.5, max(0.02, held_out / self.expected_calls))
        if len(saved.choices) == plan.searches:
            return share + (1 - share) * min(1, (calls - saved.search_calls) / (held_out + 1))
        return share * min(1, calls / max(1, self.expected_calls - held_out))

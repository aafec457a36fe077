"""Tunes a language model's prompt, with no more calls than its cap pays for."""

from itertools import islice
from math import ceil
from statistics import fmean

from msgspec import Raw, Struct, json
from msgspec.structs import replace

from annotators.core.annotator import Annotator
from annotators.core.english import counted
from annotators.core.errors import DeadEnd
from annotators.core.spending import Amount, Cap, Purse, current_purse
from annotators.services.chat.language_model import LanguageModel
from tuning.gold.dataset import Dataset
from tuning.scoring.groups import traces
from tuning.search import prompt_notes
from tuning.search.briefing import MOST_EXAMPLES, brief_from, example_places, with_example_texts
from tuning.search.budget import total_calls
from tuning.search.capped import Leftover
from tuning.search.checks import check_options
from tuning.search.learned import Learning
from tuning.search.notes import ENDINGS
from tuning.search.options import BUDGETS, SMALLEST_BUDGET, Options
from tuning.search.plan import with_goal
from tuning.search.pool import Pool
from tuning.search.pricing import prices
from tuning.search.probing import MOST_TEXTS, Probed, probe
from tuning.search.problem import TuningProblem
from tuning.search.result import Calls, Progress, Result
from tuning.search.space import Space
from tuning.search.split import split_texts
from tuning.search.tune import OnStep, Tuner, with_types

# Of the calls, this share is kept for comparing cheaper settings.
PRICING_SHARE = 0.2
# Of the cap, this share is planned with. The rest is for retries and for longer answers.
PLANNED_SHARE = 0.9
# A search needs at least this many calls.
FEWEST_CALLS = 8


class Plan(Struct, frozen=True):
    """It is saved, so that a run keeps its plan when its cap or the prices change."""

    probed: Probed
    # For the search, the test and the pricing.
    calls: int
    capped: bool
    # Of a capped run: the part of the cap that it plans with, and the most calls in all.
    share: Cap | None = None
    budget: int = 0


class Checkpoint(Struct):
    plan: Plan
    search: Raw = Raw(b"null")


class Prompting:
    """The constructor makes no call. Use `test` for a score, or `conclude` for an annotator too."""

    def __init__(
        self,
        problem: TuningProblem,
        gold: Dataset,
        options: Options,
        checkpoint: bytes | None = None,
        on_step: OnStep = lambda checkpoint, progress: None,
    ) -> None:
        check_options(options)
        documents, inherited = problem.documents, problem.inherited
        options = with_goal(options, documents, problem.matching.mode, inherited)
        self._options, self._gold, self._on_step = replace(options, start=None), gold, on_step
        self._split = with_example_texts(split_texts(documents, inherited, options.seed))
        self._places = example_places(self._split, documents)
        self._problem = replace(problem, split=self._split, current=None)
        self._saved = json.decode(checkpoint, type=Checkpoint) if checkpoint else None
        # No held-out label has a say in its prompts.
        self.tested = self._with_examples(self._places)

    def test(self, pricing_share: float = 0) -> Result:
        saved = self._saved = self._saved or Checkpoint(self._plan())
        plan = saved.plan
        self.tested.parameters = plan.probed.parameters
        problem = replace(self._problem, annotator=self.tested)
        kept_calls = int(pricing_share * plan.calls)
        options = replace(self._options, budget=plan.calls - kept_calls)
        self._tuner = tuner = Tuner(
            Pool(problem, Space(plan.probed.parameters)), options, self._step
        )
        if bytes(saved.search) != b"null":
            tuner.resume(bytes(saved.search))
        tuner.search()
        self._leftover = plan.share and Leftover(
            tuner, self.tested, plan.probed, plan.share, plan.budget
        )
        if self._leftover:
            self._leftover.test_on_more_texts(kept_calls)
        result = tuner.report()
        result = with_types(problem, replace(result, learning=Learning(len(self._places), [])))
        shown = traces(problem.documents[place] for place in self._places)
        return replace(
            result,
            calls=Calls(result.calls.search + plan.probed.calls, result.calls.held_out),
            shaped_by=sorted(shown.union(result.shaped_by)),
            notes=[
                *plan.probed.notes,
                *([prompt_notes.CAPPED] if plan.capped else []),
                *prompt_notes.on_examples(self.tested.brief, problem, self._gold, self._split),
                # More effort would not help a run that its cap has limited.
                *(one for one in result.notes if not (plan.capped and one == ENDINGS["budget"])),
            ],
        )

    def conclude(self) -> tuple[Result, Annotator]:
        """Tests it and adds the prices. The annotator takes its examples from all texts."""
        result, documents = self.test(PRICING_SHARE), self._problem.documents
        assert self._saved
        pool, plan = self._tuner.pool, self._saved.plan
        before = pool.calls
        self._on_step(
            json.encode(self._saved), Progress("Comparing prices", 1, before, result.generations)
        )
        calls = max(plan.calls - before, self._leftover.calls() if self._leftover else 0)
        found = prices(self.tested, self._tuner, result, calls)
        places = dict.fromkeys([*self._places, *self._split.order[:MOST_EXAMPLES].tolist()])
        final = self._with_examples(list(places)[:MOST_EXAMPLES])
        final.parameters = plan.probed.parameters
        final.learned_from = self._problem.inherited | traces(documents)
        return replace(
            result,
            calls=Calls(result.calls.search, result.calls.held_out + pool.calls - before),
            learning=Learning(len(documents), []),
            shaped_by=sorted(final.learned_from),
            prices=found,
        ), final

    def _with_examples(self, places: list[int]) -> LanguageModel:
        brief = brief_from(self._problem, self._gold, self._split, places)
        brief = replace(brief, instructions=self._options.instructions or ())
        return LanguageModel(self._problem.annotator, brief)

    def _plan(self) -> Plan:
        model, documents = self.tested, self._problem.documents
        tuning = (documents[place].text for place in self._split.held_out(-1, self._split.order))
        taken = (text for text in tuning if text.strip() and not model.cannot_take(text))
        texts = list(dict.fromkeys(islice(taken, MOST_TEXTS)))
        if not texts:
            reason = model.cannot_take(documents[self._places[0]].text) or "They are empty."
            raise DeadEnd(f"None of the tuning texts can be sent. {reason}")
        length = fmean(
            len(documents[place].text) for place in self._split.order[:MOST_EXAMPLES].tolist()
        )
        budget = min(total_calls(self._options), self._options.budget or BUDGETS["thorough"])
        progress = Progress("Trying the models on a few texts", 0, 0, {})
        probed = probe(model, texts, length, budget, lambda: self._on_step(b"", progress))
        if budget < probed.calls + FEWEST_CALLS:
            calls = counted(probed.calls + FEWEST_CALLS, "call")
            raise DeadEnd(f"So many models and instructions need a budget of at least {calls}.")
        purse = current_purse() or Purse()
        paid_for = PLANNED_SHARE * purse.cap.times(probed.each, probed.most) / purse.parts
        if paid_for < (fewest := min(budget, probed.calls + SMALLEST_BUDGET)):
            times, each = fewest * purse.parts / PLANNED_SHARE, probed.each
            needed = Amount(times * each.cost, ceil(times * each.tokens)) + probed.most
            raise purse.reached(f"Even the shortest search needs about {needed}, and might pass")
        if paid_for >= budget:
            return Plan(probed, int(budget) - probed.calls, False)
        share = purse.cap.part(PLANNED_SHARE / purse.parts)
        return Plan(probed, int(paid_for) - probed.calls, True, share, int(budget))

    def _step(self, checkpoint: bytes, progress: Progress) -> None:
        assert self._saved
        self._saved.search = Raw(checkpoint)
        self._on_step(json.encode(self._saved), progress)

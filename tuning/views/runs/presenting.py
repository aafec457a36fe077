"""A tuning, arranged for its page."""

from functools import cached_property
from typing import NamedTuple

from tuning.actions.costs import cost
from tuning.models.recommendation import Recommendation
from tuning.models.run import Tuning
from tuning.reports import answer, learning, run_tables, type_mapping, wording
from tuning.reports.charts.chart import Chart
from tuning.reports.charts.learning import learning_curve
from tuning.reports.charts.prices import price_chart
from tuning.reports.charts.trade_off import trade_off_chart
from tuning.reports.charts.tuning import COLOURS, calls_chart, generation_charts, sorted_curves
from tuning.reports.prices import price_sentences
from tuning.reports.table import Table
from tuning.search.budget import estimate_calls
from tuning.search.options import VARIANTS
from tuning.search.result import Result


class Variant(NamedTuple):
    name: str
    colour: str
    aim: str


class Live:
    """A tuning that has not finished."""

    def __init__(self, tuning: Tuning) -> None:
        self.tuning = tuning
        self.generations = tuning.progress.generations if tuning.progress else {}
        # Paid calls are counted as they arrive, all calls only once a generation.
        self.calls = max(tuning.progress.calls if tuning.progress else 0, tuning.calls_paid)

    @property
    def points(self) -> int:
        """Changes whenever the charts do."""
        return sum(map(len, self.generations.values()))

    @property
    def charts(self) -> list[Chart]:
        return generation_charts(self.generations)

    @cached_property
    def most_calls(self) -> int:
        tuning, run = self.tuning, self.tuning.run
        texts = run.gold.profile.texts
        free = not tuning.endpoint or tuning.endpoint.built_in
        calls = estimate_calls(tuning.parameters, texts, run.options, free)
        return tuning.endpoint.calls_needed(calls, texts) if tuning.endpoint else calls

    @property
    def time_left(self) -> str:
        endpoint = self.tuning.endpoint
        if endpoint is None:
            return wording.duration(0)
        calls = max(self.most_calls - self.calls, 0)
        return cost(endpoint, calls, endpoint.calls_left_today()).time


class Finished:
    def __init__(
        self,
        tuning: Tuning,
        result: Result,
        number: int,
        current: list[Recommendation],
        downloads: str,
    ) -> None:
        """`current` are the domain's current recommendations. `downloads` is its tables' URL."""
        self._current, self.downloads = current, downloads
        self.tuning, self.result, self.number = tuning, result, number
        self.outcomes = run_tables.outcomes_of(result)
        self.decision, self.found_name = result.decision, wording.found_name(result)

    @property
    def reasons(self) -> list[str]:
        return wording.reasons(self.tuning.title, self.result)

    @cached_property
    def current_entry(self) -> Recommendation | None:
        """The domain's settings today."""
        own = self.tuning.endpoint_id, self.tuning.output_id
        same = (one for one in self._current if (one.endpoint_id, one.output_id) == own)
        return next(same, None) if any(own) else None

    @property
    def gives_a_range(self) -> bool:
        result = self.result
        if result.learning and not result.prices:
            return bool(result.learning.combination and not result.target)
        return bool(self.found_name and not result.target)

    @property
    def advised_entry(self) -> Recommendation | None:
        own = getattr(self.tuning, "recommendation", None)
        return own if own and self.decision.action == "use" else self.current_entry

    @property
    def advised_column(self) -> str | None:
        """Among the default and the variants."""
        return {"use": self.result.winner, "keep default": "default"}.get(self.decision.action)

    @property
    def advice(self) -> str:
        return wording.advice(self.result)

    @property
    def cost(self) -> str:
        return answer.cost_of_a_thousand(self.tuning.pace) if self.tuning.pace else ""

    @property
    def tuning_score(self) -> str:
        return answer.tuning_score(self.result)

    @property
    def goal(self) -> str:
        return wording.goal_in_words(self.result.goal)

    @property
    def trade_off(self) -> Chart | None:
        return trade_off_chart(self.result)

    @property
    def tone(self) -> str:
        failed = self.result.out_of_reach or self.result.learned_nothing
        return "success" if self.decision.action == "use" and not failed else "info"

    @property
    def reused(self) -> int:
        calls = self.result.calls
        return max(calls.search + calls.held_out - self.tuning.calls_paid, 0)

    @cached_property
    def tables(self) -> dict[str, Table]:
        """All but those of the charts, by key."""
        result = self.result
        tables = [
            run_tables.scores_table(result),
            self.settings,
            run_tables.standings_table(result),
            run_tables.measures_table(result, self.tuning.run.options.beta),
        ]
        if result.types:
            tables.append(run_tables.types_table(result.types))
        if (mapping := type_mapping.table(result.type_choices, len(result.folds) > 1)).rows:
            tables.append(mapping)
        if result.learning and result.learning.combination:
            tables += learning.source_tables(result.learning.combination)
        return {table.key: table for table in tables}

    @property
    def all_tables(self) -> list[Table]:
        charts = [self.trade_off, self.learning_curve, self.price_chart, self.calls_chart]
        charts += [*self.curves, *self.search_charts]
        return [*self.tables.values(), *(chart.table for chart in charts if chart)]

    @property
    def about(self) -> str:
        return f"{self.tuning.title} on {self.tuning.run.gold}"

    @property
    def settings(self) -> Table:
        others = {self.found_name: self.result.recommended.parameters} if self.found_name else {}
        advised = "Recommended" if self.decision.action == "use" else "Default"
        if self.decision.action == "keep current":
            advised = "Current"
            others = {advised: self.decision.parameters} | others
        return run_tables.settings_table(self.tuning.parameters, others, advised)

    @property
    def variants(self) -> list[Variant]:
        return [
            Variant(
                name,
                COLOURS[name],
                VARIANTS.get(name, "The annotator's own settings, without tuning"),
            )
            for name in self.outcomes
        ]

    @property
    def curves(self) -> list[Chart]:
        return sorted_curves(self.outcomes)

    @property
    def search_charts(self) -> list[Chart]:
        return generation_charts(self.result.generations)

    @property
    def prices(self) -> list[str]:
        return price_sentences(self.result)

    @property
    def price_chart(self) -> Chart | None:
        return price_chart(self.result)

    @property
    def more_labels(self) -> str:
        return learning.more_labels(self.result.learning) if self.result.learning else ""

    @property
    def learning_curve(self) -> Chart | None:
        return learning_curve(self.result.learning) if self.result.learning else None

    @property
    def calls_chart(self) -> Chart:
        return calls_chart(self.result.f1_by_calls)

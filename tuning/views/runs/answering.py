"""A run's one answer, arranged for the top of its page."""

from collections.abc import Sequence

from tuning.actions.best import answer_of
from tuning.models.run import Run
from tuning.reports import answer as words
from tuning.reports.table import Cell, Shown, Table
from tuning.reports.wording import changes_line
from tuning.search.result import Result
from tuning.views.runs.presenting import Finished
from tuning.workflows.best import Answer

ADVICE = {
    "use": "Use the tuned settings",
    "keep default": "Keep the default",
    "keep current": "Keep your current settings",
}


class Lead:
    def __init__(self, answer: Answer, finished: Sequence[Finished]) -> None:
        parts = {str(part.tuning.pk): part for part in finished}
        self.ranked = [parts[key] for key in answer.ranking]
        self.winner = winner = self.ranked[0]
        titles = {key: words.named(one.tuning.title, one.result) for key, one in parts.items()}
        self.headline = words.headline(titles[answer.winner], winner.result, answer)
        self.reasons = words.reasons(answer, titles, winner.result)


def lead_of(run: Run, finished: Sequence[Finished]) -> Lead | None:
    """None where there is no choice to make."""
    answer = answer_of(run, (part.tuning for part in finished)) if len(finished) > 1 else None
    return Lead(answer, finished) if answer else None


def overview_table(finished: Sequence[Finished], lead: Lead | None) -> Table:
    """A row for each annotator. They all have the run's goal."""
    first = finished[0].result
    tested = "In the test" if first.target else f"{first.gain.measure} in the test"
    header = ["Annotator", *(["On the tuning texts"] if lead else [])]
    header += ["Test texts", f"{tested}, default", f"{tested}, tuned", "Advice", "What was changed"]
    rows = []
    for part in finished:
        result = part.result
        badge = "best" if lead and part is lead.winner else "stopped early" * result.stopped_early
        row: list[Cell] = [Shown(part.tuning.title, badge=badge, link=f"#tuning-{part.number}")]
        row += [part.tuning_score] if lead else []
        default, tuned = _in_the_test(result)
        row += [result.held_out_texts, None if result.learning else default, tuned, _advice(result)]
        learned = bool(result.learning)
        rows.append([*row, changes_line(part.decision.parameters, part.tuning.parameters, learned)])
    return Table("annotators", "All annotators", "", header, rows, "stacked labelled")


def _in_the_test(result: Result) -> list[Cell]:
    """With a target, the gain of one annotator may be in precision and another's in recall."""
    if result.target:
        outcomes = result.default, result.recommended
        return [words.both_shares(one.held_out.micro) for one in outcomes]
    return [result.gain.default, result.gain.recommended]


def _advice(result: Result) -> str:
    action = result.decision.action
    if result.out_of_reach and action != "keep current":
        return "Does not reach your goal"
    return "Use what it learned" if result.learning and action == "use" else ADVICE[action]

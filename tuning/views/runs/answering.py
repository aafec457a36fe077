"""A run's one answer, arranged for the top of its page."""

from collections.abc import Sequence

from tuning.actions.best import answer_of
from tuning.models.run import Run
from tuning.reports import answer as words
from tuning.reports.table import Cell, Shown, Table
from tuning.reports.wording import changes_line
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
    """A row for each annotator. They all have the run's goal, and so one measure."""
    measure = finished[0].result.gain.measure
    header = ["Annotator", *(["On the tuning texts"] if lead else [])]
    header += [
        f"{measure} in the test, default",
        f"{measure} in the test, tuned",
        "Advice",
        "Changed settings",
    ]
    rows = []
    for part in finished:
        result, decision = part.result, part.decision
        badge = "best" if lead and part is lead.winner else "stopped early" * result.stopped_early
        row: list[Cell] = [Shown(part.tuning.title, badge=badge, link=f"#tuning-{part.number}")]
        row += [part.tuning_score] if lead else []
        row += [None if result.learning else result.gain.default, result.gain.recommended]
        learned = result.learning and decision.action == "use"
        row.append("Learned from your labels" if learned else ADVICE[decision.action])
        rows.append([*row, changes_line(decision.parameters, part.tuning.parameters)])
    return Table("annotators", "All annotators", "", header, rows, "stacked labelled")

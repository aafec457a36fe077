"""A whole comparison: a contest on each gold standard, and the findings over all of them."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from msgspec import msgpack

from annotators.core.annotator import Annotator, Task
from annotators.core.directory import Online
from tuning.comparison import analysis
from tuning.comparison.contest import Contest
from tuning.comparison.findings import Entry, Findings
from tuning.comparison.macro import compare_means
from tuning.comparison.plan import ComparisonPlan, Meeting
from tuning.comparison.state import StudyState
from tuning.comparison.steps import main_step
from tuning.scoring.groups import group_ids
from tuning.scoring.modes import Mode
from tuning.search.result import Progress


class Watcher:
    """Is told how a study goes. Any method may raise, to stop it."""

    def report(self, phase: str, fraction: float) -> None:
        pass

    def save(self, checkpoint: bytes) -> None:
        pass

    def scored(self, gold_number: int, contest: Contest) -> None:
        pass


class Study:
    def __init__(
        self,
        meetings: Sequence[Meeting],
        plan: ComparisonPlan,
        mode: Mode,
        online: Online,
        watcher: Watcher,
        checkpoint: bytes | None = None,
    ) -> None:
        self.meetings, self.plan, self.mode = meetings, plan, mode
        self.online, self.watcher = online, watcher
        self.state = StudyState(
            [one.version for _, annotators in meetings for one in annotators.values()]
        )
        saved = msgpack.decode(checkpoint, type=StudyState) if checkpoint else self.state
        if saved.versions == self.state.versions:
            self.state = saved
        self.to_tune = [entrant for entrant in plan.entrants if entrant.kind == "tuned"]

    def run(self) -> Findings:
        """The same findings, however often it was interrupted."""
        # All are made first, so that whatever can be refused is refused before the first call.
        to_come = self.meetings[len(self.state.done) :]
        contests = [Contest(meeting, self.plan, self.mode, self.online) for meeting in to_come]
        while contests:
            self._hold(contests.pop(0))
        return self._conclude()

    def _hold(self, contest: Contest) -> None:
        name, tuned = contest.gold.name, self.state.tuned
        for entrant in self.to_tune[len(tuned) :]:
            on_step = partial(self._searched, f"Tuning {entrant.system} on {name}")
            tuned[entrant.name] = contest.tune(entrant, self.state.search, on_step)
            self.state.search = None
            self._save()
        contest.choose_texts(tuned)
        for task, entrant in enumerate(self.plan.entrants, len(tuned)):
            contest.ask(
                entrant, partial(self._report, f"Annotating {name} with {entrant.name}", task)
            )
        last = len(tuned) + len(self.plan.entrants)
        done = contest.score(partial(self._report, f"Scoring on {name}", last))
        self.watcher.scored(len(self.state.done), contest)
        self.state = StudyState(self.state.versions, [*self.state.done, done])
        self._save()

    def _conclude(self) -> Findings:
        done, annotators = self.state.done, self.meetings[0].annotators
        entries = [
            Entry(one.name, one.system, one.kind, self._task(annotators[one.answerer]))
            for one in self.plan.entrants
        ]
        names = [entry.name for entry in entries]
        groups = group_ids([outline for one in done for outline in one.outlines])
        f1 = np.hstack([one.f1 for one in done])
        in_folds = any(one.crossed for one in done)
        crossed = analysis.changed_by_folds([in_folds and e.kind == "tuned" for e in entries], f1)
        inflation = analysis.fold_inflation(crossed)
        found = compare_means(f1, groups, inflation)
        overall = analysis.rank(names, found)
        order = [names.index(place.name) for place in overall]
        spotting = {one.findings.name: np.array(one.spotting) for one in done if one.spotting}
        spotted = np.repeat([bool(one.spotting) for one in done], [len(o.outlines) for o in done])
        return Findings(
            entries=entries,
            main=main_step(self.mode),
            mode=self.mode,
            whole_words=self.plan.whole_words,
            seed=self.plan.seed,
            overall=overall,
            p=found.p[np.ix_(order, order)].tolist(),
            independent=int(groups.max()) + 1,
            gains=analysis.gains(entries, overall, f1, groups, inflation),
            golds=[one.findings for one in done],
            mean_ranks=analysis.mean_ranks([one.findings for one in done]),
            by_task=analysis.by_task(entries, spotting, groups[spotted], crossed)
            if spotting
            else {},
        )

    def _task(self, annotator: Annotator) -> Task:
        return self.meetings[0].gold.task if annotator.imitates else annotator.task

    def _searched(self, phase: str, checkpoint: bytes, progress: Progress) -> None:
        self.state.search = checkpoint
        self._save()
        self._report(phase, len(self.state.tuned), progress.fraction)

    def _report(self, phase: str, task: int, share: float) -> None:
        """On each gold standard, the tasks are the tunings, the entrants and the scoring."""
        of_gold = (task + share) / (len(self.to_tune) + len(self.plan.entrants) + 1)
        self.watcher.report(phase, (len(self.state.done) + of_gold) / len(self.meetings))

    def _save(self) -> None:
        self.watcher.save(msgpack.encode(self.state))

"""The job that tunes one annotator of a run."""

from collections.abc import Iterable

from msgspec.structs import replace

from annotators.calling.wikipedia_access import online
from annotators.core.annotator import Annotator
from annotators.core.errors import DeadEnd
from annotators.core.fitted import Fitted
from annotators.core.set_up import SetUp
from annotators.core.version import __version__
from annotators.services.chat.language_model import tuned_parameters
from tuning.actions import best, recommending
from tuning.actions.language_models import keep_briefs
from tuning.actions.reviews import store_review
from tuning.actions.sources import answering, answering_sources, learner_with
from tuning.actions.type_corrections import corrections_for, source_corrections
from tuning.jobs.screening import screening_of
from tuning.models.run import Screening, Tuning
from tuning.queueing.claim import Claim
from tuning.queueing.meter import Meter
from tuning.reports.wording import found_name
from tuning.search.options import Options
from tuning.search.result import Progress
from tuning.search.screened import Screened
from tuning.workflows.allowances import for_combining, for_tuning
from tuning.workflows.tune import Tuned, tune


def work(claim: Claim) -> None:
    tuning = Tuning.objects.select_related("run__gold", "run__owner").get(job=claim.job)
    claim.report("Reading the gold standard", claim.job.fraction)
    job = TuningJob(claim, tuning)
    try:
        tuned = job.tune()
        job.keep_mistakes(tuned)
        pace = tuned.pace()
    finally:
        job.meter.count_paid_calls()
    learned = tuned.final.to_bytes() if isinstance(tuned.final, Fitted) else None
    with claim.finishing():
        if learned:
            # The learner's parameters follow the match mode.
            job.row.update(parameters=tuned.final.parameters)
        # An admin may have changed or deleted the endpoint since the run was started.
        tuning.refresh_from_db(fields=["endpoint", "output", "parameters"])
        result = recommending.record(tuning, tuned.result, learned, pace)
        keep_briefs(tuning, tuned.final)
        job.row.update(
            result=result,
            action=result.decision.action,
            gain=result.gain,
            progress=None,
            caveat=tuned.caveat,
            pace=pace,
            pta_version=__version__,
        )
        best.reconsider(tuning.run)


class TuningJob:
    def __init__(self, claim: Claim, tuning: Tuning) -> None:
        if tuning.annotator is None:
            raise DeadEnd(f"{tuning.title} has been deleted. Start a run with another annotator.")
        self.claim, self.tuning, self.run = claim, tuning, tuning.run
        self.row = Tuning.objects.filter(pk=tuning.pk)
        self.gold = self.run.gold.dataset()
        self.meter = meter = Meter(claim, self.row.filter(result__isnull=True), "Searching")
        self.annotator = answering(tuning.annotator, self.gold, self.run.owner, meter.still_working)
        if tuning.sources:
            language, owner = self.gold.language, self.run.owner
            sources = answering_sources(
                tuning.sources, self.gold, language, owner, meter.still_working
            )
            self.annotator = learner_with(tuning.annotator, self._helpful(sources), language)
        meter.annotators += self.annotator.sources.values() or [self.annotator]

    def _screening(self, annotators: Iterable[Annotator]) -> Screening:
        """Only a job that pays for calls waits for it."""
        called = [_key(one) for one in annotators if not one.free]
        return screening_of(self.tuning, self.gold, self.meter, called) if called else {}

    def _helpful(self, sources: dict[str, Annotator]) -> dict[str, Annotator]:
        hopeless = [key for key, one in self._screening(sources.values()).items() if one.hopeless]
        return {name: one for name, one in sources.items() if _key(one) not in hopeless}

    def _allowed(self, screened: Screened | None) -> Options:
        """The run's options, with this job's part of the budget."""
        tunings = list(self.run.tunings.values_list("endpoint", "endpoint__name", "sources"))
        tuned = {name for _, name, _ in tunings}
        combined = {one.endpoint for _, _, sources in tunings for one in sources}
        annotator, texts = self.annotator, len(self.gold.documents)
        options = replace(self.run.options, start=self.tuning.start)
        options = for_tuning(
            options, annotator, texts, screened, self.tuning.endpoint_id in combined
        )
        also_tuned = [one for one in annotator.sources.values() if _key(one) in tuned]
        return for_combining(options, also_tuned, texts)

    def tune(self) -> Tuned:
        tuning = self.tuning
        # What one version of an annotator answered says nothing about another.
        same_version = tuning.annotator_version == self.annotator.version
        checkpoint = self.claim.checkpoint() if same_version else None
        if not checkpoint:
            tuning.rival = recommending.saved(tuning)
            with self.claim.writing():
                self.row.update(rival=tuning.rival)
        screened = self._screening([self.annotator]).get(_key(self.annotator))
        return tune(
            self.gold,
            self.annotator,
            self.run.matching,
            self._allowed(screened),
            online,
            inherited=tuning.inherited,
            current=tuning.rival,
            screened=screened,
            type_corrections=corrections_for(self.run.gold, recommending.current_for(tuning)),
            source_corrections=source_corrections(tuning),
            checkpoint=checkpoint,
            on_step=self._save,
        )

    def keep_mistakes(self, tuned: Tuned) -> None:
        self.meter.report("Listing the mistakes", 1)
        sides = {"Default": tuned.held_out_answers(found=False)}
        if name := found_name(recommending.against_current(self.tuning, tuned.result)):
            sides[name] = tuned.held_out_answers(found=True)
        run = self.run
        store_review(self.claim, self.tuning, run.gold, run.matching, sides, tuned.problem.resolve)

    def _save(self, checkpoint: bytes, progress: Progress) -> None:
        self.meter.report(progress.phase, progress.fraction)
        with self.claim.writing():
            self.claim.save(checkpoint)
            self.row.update(
                progress=progress,
                parameters=tuned_parameters(self.annotator),
                annotator_version=self.annotator.version,
            )


def _key(annotator: Annotator) -> str:
    return annotator.endpoint_name if isinstance(annotator, SetUp) else ""

"""The job that tunes one annotator of a run."""

from collections.abc import Sequence

from msgspec.structs import replace

from annotators.annotation import Annotation, Call, Rejection
from annotators.errors import UserError
from annotators.local.wiki_linker import caveat
from annotators.parameters import Settings, request_values
from pta_site import __version__
from tuning import recommending
from tuning.fitting import resolver
from tuning.mistakes.storing import store_review
from tuning.models.run import Tuning
from tuning.runs.claim import Claim
from tuning.runs.meter import Meter
from tuning.search.problem import Problem
from tuning.search.result import Progress, Result
from tuning.search.tune import tune
from tuning.sources import Source


def work(claim: Claim) -> None:
    tuning = Tuning.objects.select_related("run__gold", "run__owner").get(job=claim.job)
    claim.report("Reading the gold standard", claim.job.fraction)
    job = TuningJob(claim, tuning)
    try:
        result = job.search()
        job.keep_mistakes(result)
    finally:
        job.meter.count_paid_calls()
    with claim.finishing():
        job.row.update(
            result=result,
            gain=result.gain,
            progress=None,
            caveat=caveat(job.annotator, tuning.run.gold.format),
            pta_version=__version__,
        )
        # An admin may have deleted the endpoint since the last call.
        tuning.refresh_from_db(fields=["endpoint", "output"])
        recommending.record(tuning, result)


class TuningJob:
    def __init__(self, claim: Claim, tuning: Tuning) -> None:
        if tuning.annotator is None:
            raise UserError(f"{tuning.title} has been deleted. Start a run with another annotator.")
        self.claim, self.tuning, self.run = claim, tuning, tuning.run
        self.row = Tuning.objects.filter(pk=tuning.pk)
        self.documents = self.run.gold.documents()
        self.meter = meter = Meter(claim, self.row.filter(result__isnull=True), "Searching")
        self.source = Source(tuning.annotator, self.documents, self.run.owner, meter.still_working)
        meter.sources.append(self.source)
        self.annotator = self.source.annotator
        self.resolve = resolver(self.run.gold.profile, self.annotator, self.run.matching)

    def search(self) -> Result:
        problem = Problem(
            self.documents,
            self.annotator.parameters,
            self.run.matching,
            self.source.fetch,
            self.resolve,
            frozenset(self.tuning.inherited),
        )
        # What one version of an annotator answered says nothing about another.
        same_version = self.tuning.annotator_version == self.annotator.version
        checkpoint = self.claim.checkpoint() if same_version else None
        options = replace(self.run.options, start=self.tuning.start)
        return tune(problem, options, checkpoint, self._save)

    def keep_mistakes(self, result: Result) -> None:
        """Every held-out reply is in the store by now, so this makes no call."""
        self.meter.report("Listing the mistakes", 1)
        sides: dict[str, dict[int, list[Annotation]]] = {"Default": {}, "Recommended": {}}
        for fold in result.folds:
            sides["Default"] |= self._annotations(fold.texts, result.default.parameters)
            sides["Recommended"] |= self._annotations(fold.texts, fold.recommended)
        store_review(self.claim, self.tuning, self.run.gold, self.run.matching, sides, self.resolve)

    def _annotations(
        self, places: Sequence[int], settings: Settings
    ) -> dict[int, list[Annotation]]:
        request = request_values(self.annotator.parameters, settings)
        replies = self.source.fetch([Call(request, self.documents[i].text) for i in places])
        return {
            place: self.annotator.keep(reply, settings)
            for place, reply in zip(places, replies, strict=True)
            if not isinstance(reply, Rejection)
        }

    def _save(self, checkpoint: bytes, progress: Progress) -> None:
        self.meter.report(progress.phase, progress.fraction)
        with self.claim.writing():
            self.claim.save(checkpoint)
            self.row.update(
                progress=progress,
                parameters=self.annotator.parameters,
                annotator_version=self.annotator.version,
            )

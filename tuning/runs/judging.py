"""A judging's first job pools. Each later one saves a version."""

from tuning.judging.pooling import gather
from tuning.judging.saving import write_version
from tuning.models.judgement import Judging
from tuning.runs.claim import Claim


def work(claim: Claim) -> None:
    judging = Judging.objects.select_related("gold", "owner").get(job=claim.job)
    (write_version if judging.pooled else gather)(claim, judging)

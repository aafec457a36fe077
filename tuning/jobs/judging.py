"""A judging's first job collects the annotations to judge. Each later job saves a version."""

from tuning.jobs.pooling import gather
from tuning.jobs.saving_judgements import write_version
from tuning.models.judgement import Judging
from tuning.queueing.claim import Claim


def work(claim: Claim) -> None:
    judging = Judging.objects.select_related("gold", "owner").get(job=claim.job)
    (write_version if judging.pooled else gather)(claim, judging)

from tuning.models import (
    collection,
    comparison,
    corpus,
    job,
    judgement,
    learned,
    pretrained,
    recommendation,
    run,
    upload,
    wikipedia,
)

__all__ = [
    "collection",
    "comparison",
    "corpus",
    "job",
    "judgement",
    "learned",
    "pretrained",
    "recommendation",
    "run",
    "upload",
    "wikipedia",
]

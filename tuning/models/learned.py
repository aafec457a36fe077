from django.db import models

from tuning.models.recommendation import Recommendation


class FittedModel(models.Model):
    """What a recommendation's annotator has learned. It holds words of its owner's texts.

    It may be large, so it has a table of its own, which no page reads.
    """

    recommendation = models.OneToOneField(Recommendation, models.CASCADE, related_name="+")
    # As `Fitted.to_bytes` gives it.
    data = models.BinaryField()
    # The same for each language model among its sources, by name, in MessagePack.
    briefs = models.BinaryField(null=True)

    def __str__(self) -> str:
        return f"What recommendation {self.recommendation_id} has learned"

from secrets import token_urlsafe

from django.db import models


class Shareable(models.Model):
    """A result that its owner can open to anyone who has an unguessable link."""

    share_token = models.CharField(max_length=43, null=True, unique=True, blank=True)
    shares_texts = models.BooleanField(default=False)

    class Meta:
        abstract = True

    def share(self, with_texts: bool) -> None:
        self.share_token = self.share_token or token_urlsafe(24)
        self.shares_texts = with_texts
        self.save(update_fields=["share_token", "shares_texts"])

    def revoke(self) -> None:
        self.share_token, self.shares_texts = None, False
        self.save(update_fields=["share_token", "shares_texts"])

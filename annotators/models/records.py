"""What is kept about an endpoint's calls and about changes to it."""

from django.conf import settings
from django.db import models

from annotators.models.endpoint import Endpoint


class ReplySet(models.Model):
    """Replies that are deleted together. Once it is gone, a late reply cannot be stored either."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"reply set {self.pk}"


class StoredReply(models.Model):
    # A digest of endpoint, version and request values, then the text's.
    key = models.CharField(max_length=48, primary_key=True)
    text_digest = models.CharField(max_length=24, db_index=True)
    endpoint = models.ForeignKey(Endpoint, models.CASCADE, related_name="replies")
    # So that replies to pasted texts, which are kept nowhere, go with their user's account.
    payer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    # For a collection. It may send its texts in pieces, whose digests it does not know.
    reply_set = models.ForeignKey(ReplySet, models.CASCADE, null=True, related_name="replies")
    # Annotations or a rejection, in MessagePack.
    body = models.BinaryField()
    # A language model's `Receipt`, and the checksum of the gold standard behind its prompt.
    receipt = models.JSONField(null=True)
    made_from = models.CharField(max_length=64, blank=True, default="")
    # Only a rejection expires.
    expires = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.key


class Usage(models.Model):
    """Requests sent, failed ones included. It outlives its user, since the quota counts it."""

    endpoint = models.ForeignKey(Endpoint, models.CASCADE, related_name="usage")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    day = models.DateField(db_index=True)
    calls = models.IntegerField(default=0)
    # Of language models, with the worst case for each call whose bill is not known.
    tokens = models.BigIntegerField(default=0)
    cost = models.FloatField(default=0)

    def __str__(self) -> str:
        return f"{self.calls} calls on {self.day}"


class Lease(models.Model):
    """One caller's share of an endpoint's connections. It expires if the caller is killed."""

    id = models.UUIDField(primary_key=True)
    endpoint = models.ForeignKey(Endpoint, models.CASCADE, related_name="leases")
    connections = models.PositiveSmallIntegerField()
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.connections} connections"


class Reservation(models.Model):
    """What others may wait for: a reply that one caller is fetching, or the bill for a call.

    It expires if the caller is killed.
    """

    key = models.CharField(max_length=48, primary_key=True)
    endpoint = models.ForeignKey(Endpoint, models.CASCADE, related_name="+")
    holder = models.UUIDField()
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return self.key


class Change(models.Model):
    """Who changed what. The names are copied, because the user or the endpoint may be deleted."""

    endpoint = models.ForeignKey(Endpoint, models.SET_NULL, null=True, related_name="changes")
    title = models.CharField(max_length=100)
    who = models.CharField(max_length=150)
    what = models.TextField()
    when = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.what

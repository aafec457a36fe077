"""What accounts need beside Django's `User`. Secrets are kept only as digests."""

from hashlib import sha256

from django.conf import settings
from django.db import models


def digest_of(secret: str) -> str:
    """Secrets are long and random, so a quick hash is enough."""
    return sha256(secret.encode(errors="replace")).hexdigest()


class Policy(models.Model):
    """The installation's one row. Changes to who may get in take turns by locking it."""

    open_sign_up = models.BooleanField(default=False)

    def __str__(self) -> str:
        return "open sign-up" if self.open_sign_up else "by invitation"


class Link(models.Model):
    """A link that works once."""

    class Purpose(models.TextChoices):
        FIRST_ADMIN = "first-admin"
        INVITATION = "invitation"
        RESET = "reset"

    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=20, choices=Purpose)
    # Whose password it resets.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    maker = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    note = models.CharField(max_length=100, blank=True)
    expires = models.DateTimeField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.purpose} link"


class ApiToken(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

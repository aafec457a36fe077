from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import models
from django.urls import reverse
from msgspec import convert

from annotators import registry
from annotators.core.annotator import Annotator
from annotators.core.pinned import Pinned
from annotators.core.spending import Amount, Cap
from annotators.services.recipe import DescribedService
from annotators.services.shelves import shelf_for, with_shelf

if TYPE_CHECKING:
    from django.contrib.auth.models import User

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def today() -> date:
    """Quotas are counted by the day in UTC."""
    return datetime.now(UTC).date()


class Endpoints(models.QuerySet["Endpoint"]):
    def usable_by(self, user: "User | None") -> "Endpoints":
        """Admins, and commands (which have no user), may use every enabled one."""
        enabled = self.filter(enabled=True, adapter__in=registry.installed())
        if user is None or user.is_staff:
            return enabled
        granted = Endpoint.users.through.objects.filter(user=user).values("endpoint")
        return enabled.filter(models.Q(everyone=True) | models.Q(pk__in=granted))


class Endpoint(models.Model):
    """An annotator that users can choose: built in, or a service that an admin set up."""

    # What decides where calls go and what they return.
    SETUP = ("address", "language", "sealed_key", "recipe", "index", "edition", "timeout")

    name = models.SlugField(unique=True)
    title = models.CharField(max_length=100)
    # A name in the registry.
    adapter = models.CharField(max_length=40)
    enabled = models.BooleanField(default=False)
    everyone = models.BooleanField(default=True)
    users = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")

    # The wiki linker's index; empty for the default one.
    index = models.CharField(max_length=200, blank=True)

    address = models.CharField(max_length=500, blank=True)
    own_server = models.BooleanField(default=False)
    language = models.CharField(max_length=12, default="en")
    sealed_key = models.TextField(blank=True)
    # A `Recipe`, for an adapter that an admin describes in a form, a `Pinned` model or an `Offer`.
    recipe = models.JSONField(default=dict, blank=True)
    # A `Shelf` for each way in which its replies have been asked for and read, the latest first.
    shelves = models.JSONField(default=list, blank=True)

    concurrency = models.PositiveSmallIntegerField(default=1)
    # Calls a second.
    rate = models.FloatField(null=True, blank=True)
    daily_quota = models.PositiveIntegerField(null=True, blank=True)
    # A language model's cap for each day, in US dollars and in tokens.
    daily_cost = models.FloatField(null=True, blank=True)
    daily_tokens = models.BigIntegerField(null=True, blank=True)
    timeout = models.FloatField(default=30)

    # Rises when the stored replies are cleared.
    edition = models.PositiveIntegerField(default=1)
    # No call starts sooner: this is how workers share the rate and a Retry-After.
    next_call = models.DateTimeField(null=True)
    measured_seconds = models.FloatField(null=True)

    objects = Endpoints.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(condition=models.Q(concurrency__gte=1), name="some_concurrency"),
            models.CheckConstraint(condition=models.Q(rate__gt=0), name="some_rate"),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("endpoint", args=[self.pk])

    @property
    def choice_key(self) -> str:
        """Names it in forms and in the API."""
        return self.name

    @property
    def built_in(self) -> bool:
        """Whether PTA's own workers compute its replies."""
        return self.adapter in registry.BUILT_IN or self.pretrained

    @property
    def pretrained(self) -> bool:
        return self.adapter in registry.PRETRAINED

    @property
    def pinned(self) -> Pinned:
        return convert(self.recipe, Pinned)

    @property
    def is_language_model(self) -> bool:
        return self.adapter == registry.CHAT

    @property
    def daily_cap(self) -> Cap:
        return Cap(self.daily_cost, self.daily_tokens)

    def spent_on(self, day: date) -> Amount:
        sums = {name: models.Sum(name, default=0) for name in Amount.__struct_fields__}
        return Amount(**self.usage.filter(day=day).aggregate(**sums))

    @property
    def host(self) -> str:
        return urlsplit(self.address).hostname or ""

    @property
    def outside(self) -> bool:
        """Whether texts go to somebody else's server."""
        return not (self.built_in or self.own_server or self.host in LOOPBACK)

    @property
    def seconds_per_call(self) -> float:
        """How long one call lately took; a guess until one has been made."""
        return self.measured_seconds or (
            0.1 if self.pretrained else 0.003 if self.built_in else 0.5
        )

    def seconds_for(self, calls: int) -> float:
        """How long so many calls will take within the rate and the concurrency."""
        return calls * max(self.seconds_per_call / self.concurrency, 1 / (self.rate or 1e9))

    def calls_needed(self, replies: int, texts: int) -> int:
        """The most calls for so many replies to these texts. One pass may give all of a text's."""
        return min(replies, texts) if registry.adapter(self.adapter).one_pass else replies

    def calls_left_today(self) -> int | None:
        """None where there is no quota."""
        if self.daily_quota is None:
            return None
        used = self.usage.filter(day=today()).aggregate(calls=models.Sum("calls", default=0))
        return max(self.daily_quota - int(used["calls"]), 0)

    def annotator(self, language: str = "en", *, key: str = "") -> Annotator:
        """Describes the annotator. Calls go through a `Caller`, which alone supplies the key."""
        adapter: Any = registry.adapter(self.adapter)
        setup: list[object] = [self.index] if self.index else []
        if self.pretrained:
            setup = [self.pinned]
        elif not self.built_in:
            setup = [self.address, key, self.language, self.recipe, self.timeout]
        made: Annotator = adapter(*setup)
        made.read_in(language)
        made.title = self.title
        if isinstance(made, DescribedService):
            made.reply_version = shelf_for(made.shelf(), self.shelves)["version"]
        made.reply_version = f"{made.reply_version or made.version}.{self.edition}"
        made.version = f"{made.version}.{self.edition}"
        return made

    def note_shelf(self) -> None:
        """Remembers where the replies to its present description are stored."""
        adapter = registry.adapter(self.adapter)
        if issubclass(adapter, DescribedService):
            service = adapter(self.address, "", self.language, self.recipe)
            self.shelves = with_shelf(service.shelf(), self.shelves)

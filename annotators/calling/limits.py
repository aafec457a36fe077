"""An endpoint's concurrency, rate and quota, shared by all processes through the database."""

from datetime import UTC, datetime, time, timedelta
from time import monotonic
from typing import TYPE_CHECKING
from uuid import uuid4

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from annotators.calling.turnstile import Turnstile
from annotators.core.english import counted
from annotators.core.errors import Paused
from annotators.core.faults import LONGEST_WAIT
from annotators.models import Endpoint, Lease, Usage
from annotators.models.endpoint import today

if TYPE_CHECKING:
    from django.contrib.auth.models import User

LEASE_LASTS = timedelta(seconds=10)
# If the connections cannot be shared evenly, callers take turns of this length.
TURN_SECONDS = 2
# Tickets in hand for each connection, so that calls need not wait for the database.
TICKETS_AHEAD = 4


def tomorrow() -> datetime:
    return datetime.combine(today() + timedelta(days=1), time(), UTC)


def asked_for_pause(who: str, until: datetime) -> Paused:
    return Paused(f"{who} has asked for a pause until {until:%H:%M UTC, %d %B}.", until)


class Allowance:
    """Supplies one turnstile. A ticket is counted before it is used, so a kill loses no count."""

    def __init__(self, endpoint: Endpoint, user: "User | None", turnstile: Turnstile) -> None:
        self._endpoint, self._user, self._turnstile = endpoint, user, turnstile
        self._lease = uuid4()
        self._usage: Usage | None = None

    def renew(self, calls_to_come: int, starting: int = 0) -> None:
        """`starting` of the calls to come are about to ask for their turn."""
        turnstile = self._turnstile
        with turnstile.lock:
            waiting, busy, in_hand = turnstile.waiting, turnstile.busy, len(turnstile.tickets)
            # Until it has its new share, the turnstile may fill the old one.
            held = max(busy, turnstile.connections)
        with transaction.atomic():
            if not (endpoint := self._lock()):
                return
            connections = self._share_connections(endpoint, held)
            if endpoint.rate:
                # Tickets that waited for a connection would then be used in a burst.
                wanted = min(waiting + starting, connections - busy) - in_hand
            else:
                wanted = min(waiting + calls_to_come, connections * TICKETS_AHEAD) - in_hand
            left = endpoint.calls_left_today()
            count = max(wanted if left is None else min(wanted, left), 0)
            tickets = self._schedule(endpoint, count)
            self._count(count)
        turnstile.supply(connections, tickets)
        if left == 0 and waiting and not (in_hand or busy):
            raise Paused(
                f"{endpoint} has used today's quota of "
                f"{counted(endpoint.daily_quota or 0, 'call')}. It can be used again after "
                "midnight UTC, or sooner if an admin raises the quota.",
                tomorrow(),
            )

    @transaction.atomic
    def release(self) -> None:
        """Gives back what was not used. Calls that still hang keep the lease until it runs out."""
        turnstile = self._turnstile
        if not (endpoint := self._lock()):
            return
        self._share_hold(endpoint)
        if self._usage and (unused := len(turnstile.tickets) + turnstile.unsent):
            Usage.objects.filter(pk=self._usage.pk).update(calls=F("calls") - unused)
        lease = Lease.objects.filter(pk=self._lease)
        if turnstile.busy:
            lease.update(connections=turnstile.busy)
        else:
            lease.delete()

    def _lock(self) -> Endpoint | None:
        """The endpoint as it is now. The database's clock is the one that all hosts share."""
        rows = Endpoint.objects.select_for_update(no_key=True).annotate(now=Now())
        endpoint = rows.filter(pk=self._endpoint.pk).first()
        if endpoint:
            self._now: datetime = endpoint.now
            self._clock = monotonic()
        return endpoint

    def _share_connections(self, endpoint: Endpoint, held: int) -> int:
        leases = {lease.pk: lease for lease in endpoint.leases.all()}
        known = leases.pop(self._lease, None)
        others = [lease for lease in leases.values() if lease.expires > self._now]
        if len(others) < len(leases):
            endpoint.leases.filter(expires__lte=self._now).exclude(pk=self._lease).delete()
        callers = len(others) + 1
        place = sum(lease.pk < self._lease for lease in others)
        place = (place + int(self._now.timestamp() / TURN_SECONDS)) % callers
        fair = endpoint.concurrency // callers + (place < endpoint.concurrency % callers)
        free = endpoint.concurrency - sum(lease.connections for lease in others)
        connections = max(min(fair, free), 0)
        lease = Lease(id=self._lease, endpoint=endpoint, connections=max(connections, held))
        lease.expires = self._now + LEASE_LASTS
        lease.save(force_insert=not known)
        return connections

    def _share_hold(self, endpoint: Endpoint) -> datetime:
        """Tells other callers of a wait that the service asked for. Gives the next start."""
        start = max(endpoint.next_call or self._now, self._now)
        asked = self._now + timedelta(seconds=self._turnstile.held_until - self._clock)
        if asked > start:
            Endpoint.objects.filter(pk=endpoint.pk).update(next_call=asked)
        return max(start, asked)

    def _schedule(self, endpoint: Endpoint, count: int) -> list[float]:
        start = self._share_hold(endpoint)
        delay = (start - self._now).total_seconds()
        gap = self._turnstile.gap = 1 / endpoint.rate if endpoint.rate else 0
        if delay > LONGEST_WAIT + gap * endpoint.concurrency:
            raise asked_for_pause(str(endpoint), start)
        if not gap and delay:
            with self._turnstile.lock:
                self._turnstile.held_until = max(self._turnstile.held_until, self._clock + delay)
        if gap and count:
            after = start + timedelta(seconds=count * gap)
            Endpoint.objects.filter(pk=endpoint.pk).update(next_call=after)
        return [self._clock + delay + place * gap for place in range(count)]

    def _count(self, calls: int) -> None:
        if not calls:
            return
        if not self._usage or self._usage.day != today():
            row = {"endpoint": self._endpoint, "user": self._user, "day": today()}
            self._usage = Usage.objects.filter(**row).first() or Usage.objects.create(**row)
        Usage.objects.filter(pk=self._usage.pk).update(calls=F("calls") + calls)

"""Reserves the highest possible cost before each call to a language model, and refunds the rest."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, timedelta
from threading import Event
from typing import TYPE_CHECKING
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from annotators.calling.limits import tomorrow
from annotators.calling.turnstile import Closed, Turnstile
from annotators.core.annotation import Call, Reply
from annotators.core.errors import Paused
from annotators.core.faults import Fault
from annotators.core.spending import Amount, Purse
from annotators.models import Endpoint, Reservation, Usage
from annotators.models.endpoint import today
from annotators.services.chat.service import ChatService

if TYPE_CHECKING:
    from django.contrib.auth.models import User

# Begins the keys of the reservations that stand for calls whose bill is not known yet.
_BILL = "bill:"


@dataclass
class _Slip:
    most: Amount
    priced: bool
    id: UUID = field(default_factory=uuid4)
    decided: Event = field(default_factory=Event)
    # The day that it was reserved on, once it has been.
    day: date | None = None
    billed: Amount = field(default_factory=Amount)


class Till:
    """The sending threads queue their slips, and the thread that uses the database pays them.

    A reservation counts as spent until its call is settled, in case the process is killed.
    """

    def __init__(
        self,
        endpoint: Endpoint,
        service: ChatService,
        user: "User | None",
        purse: Purse,
        turnstile: Turnstile,
    ) -> None:
        self._endpoint, self._service, self._user = endpoint, service, user
        self._purse, self._turnstile = purse, turnstile
        self._asked: deque[_Slip] = deque()
        self._done: deque[_Slip] = deque()
        self._open = 0

    def reply_to(self, call: Call, slip: _Slip) -> Reply:
        slip.billed = slip.most
        try:
            reply = self._service.reply_to(call)
        except Fault as fault:
            slip.billed = fault.billed or Amount()
            raise
        receipt = reply.receipt
        slip.billed = self._service.model(call.request).amount(receipt.read, receipt.written)
        return reply

    @contextmanager
    def slip_for(self, call: Call) -> Iterator[_Slip]:
        """Waits until one attempt at the call is paid for."""
        priced = self._service.model(call.request).prices is not None
        slip = _Slip(self._service.most_for(call), priced)
        with self._turnstile.lock:
            if self._turnstile.closed:
                raise Closed
            self._asked.append(slip)
        self._turnstile.attention.set()
        slip.decided.wait()
        if not slip.day:
            raise Closed
        try:
            yield slip
        finally:
            self._done.append(slip)
            self._turnstile.attention.set()

    def serve(self) -> None:
        """Raises Paused if a cap leaves too little, and no call under way can bring a refund."""
        self.settle()
        if self._turnstile.closed:
            self.turn_away()
        while self._asked:
            slip = self._asked[0]
            if (pause := self._reserve(slip)) and not self._open:
                raise pause
            if not slip.day:
                return
            self._open += 1
            self._asked.popleft().decided.set()

    def turn_away(self) -> None:
        """Call once the turnstile is closed."""
        while self._asked:
            self._asked.popleft().decided.set()

    def settle(self) -> None:
        while self._done:
            slip = self._done.popleft()
            self._open -= 1
            with transaction.atomic():
                if self._lock() and slip.day:
                    self._count(slip.billed - slip.most, slip.day)
                self._purse.give_back(slip.most - slip.billed)
                Reservation.objects.filter(key=self._key(slip)).delete()
            self._service.usage.tokens += slip.billed.tokens
            self._service.usage.cost += slip.billed.cost

    def _reserve(self, slip: _Slip) -> Paused | None:
        """Sets the slip's day, or returns why it cannot. Does neither while a refund may come."""
        day = today()
        with transaction.atomic():
            if not (endpoint := self._lock()):
                return Paused(f"{self._endpoint} has been deleted.")
            if not slip.priced and self._purse.cap.tokens is None:
                return self._purse.reached(
                    f"A model of {endpoint} has no prices, so PTA needs a cap in tokens besides"
                )
            if not (cap := endpoint.daily_cap).covers(endpoint.spent_on(day) + slip.most):
                if self._awaits_bills(endpoint=endpoint):
                    return None
                return Paused(
                    f"The next call to {endpoint} might pass its cap of {cap} a day. "
                    "A new day starts at midnight UTC, and an admin can raise the cap.",
                    tomorrow() if cap.covers(slip.most) else None,
                )
            if not self._purse.reserve(slip.most):
                if self._awaits_bills(key__startswith=f"{_BILL}{self._purse.name}:"):
                    return None
                return self._purse.reached(f"The next call could use up to {slip.most}, and pass")
            self._count(slip.most, day)
            expires = Now() + timedelta(seconds=endpoint.timeout)
            Reservation.objects.create(
                key=self._key(slip), endpoint=endpoint, holder=slip.id, expires=expires
            )
        slip.day = day
        return None

    def _key(self, slip: _Slip) -> str:
        return f"{_BILL}{self._purse.name}:{slip.id.hex[:24]}"

    def _awaits_bills(self, **which: object) -> bool:
        """Whether it has a call under way, or another caller has one that matches `which`."""
        bills = Reservation.objects.filter(key__startswith=_BILL, expires__gt=Now())
        return bool(self._open) or bills.filter(**which).exists()

    def _lock(self) -> Endpoint | None:
        rows = Endpoint.objects.select_for_update(no_key=True)
        return rows.filter(pk=self._endpoint.pk).first()

    def _count(self, amount: Amount, day: date) -> None:
        row = {"endpoint": self._endpoint, "user": self._user, "day": day}
        usage = Usage.objects.filter(**row).first() or Usage.objects.create(**row)
        change = {"cost": F("cost") + amount.cost, "tokens": F("tokens") + amount.tokens}
        Usage.objects.filter(pk=usage.pk).update(**change)

"""The one way to get an endpoint's replies: from the store, or else by calling it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from datetime import timedelta
from functools import lru_cache
from statistics import median
from time import monotonic, sleep
from typing import TYPE_CHECKING

from django.utils import timezone

from annotators.calling.built_in import compute
from annotators.calling.keys import key_of
from annotators.calling.limits import asked_for_pause, tomorrow
from annotators.calling.reservations import Reservations
from annotators.calling.sending import TICK_SECONDS, Sending
from annotators.calling.store import Store
from annotators.core.annotation import Answer, Call, Rejection
from annotators.core.errors import Paused
from annotators.core.faults import LONGEST_WAIT, Fault
from annotators.core.parameters import every_request
from annotators.core.set_up import SetUp
from annotators.core.spending import Purse, current_purse
from annotators.models import Endpoint

if TYPE_CHECKING:
    from django.contrib.auth.models import User

OUTAGE_RETRY = timedelta(minutes=5)
# A service's own day need not end at midnight UTC.
QUOTA_RETRY = timedelta(hours=1)
# Enough calls that a slow start, such as loading an index, is not mistaken for the usual speed.
CALLS_TO_MEASURE = 50
# A search asks about the same texts again and again, but a collection must not pile up.
TEXTS_REMEMBERED = 2_000


class Caller(SetUp):
    """An endpoint as an annotator. Its `usage` counts the replies that were not in the store.

    `on_progress` is called from the calling thread several times a second; it may raise to cancel.
    It can show `trouble`, which says why no reply is coming, if none is.
    """

    def __init__(
        self,
        endpoint: Endpoint,
        user: "User | None" = None,
        on_progress: Callable[[], None] = lambda: None,
        language: str = "en",
    ) -> None:
        self.endpoint, self.user, self.on_progress = endpoint, user, on_progress
        super().__init__(endpoint.annotator(language, key=key_of(endpoint)))
        self.endpoint_name = endpoint.name
        self.own_version = self.version.removesuffix(f".{endpoint.edition}")
        self.outside_host = endpoint.host if endpoint.outside else ""
        self._store = Store(endpoint, self.reply_version, user)
        usable = Endpoint.objects.usable_by(user).filter(pk=endpoint.pk)
        self._setup_now = usable.values_list(*Endpoint.SETUP)
        self._reservations = Reservations(endpoint)
        self._cannot_take = lru_cache(maxsize=TEXTS_REMEMBERED)(self.inner.cannot_take)
        self._durations: list[float] = []
        # For calls to a language model outside any work that has a cap of its own.
        self._purse = Purse()
        self._where_to_change = (
            "under Admin, Annotators" if user else f"with `pta endpoint {endpoint.name}`"
        )

    def answer(self, calls: Sequence[Call]) -> list[Answer]:
        """Answers in the calls' order. What was paid for is stored before anything is raised."""
        self._check()
        keys = [self._store.key(call) for call in calls]
        distinct = dict(zip(keys, calls, strict=True))
        answers = self._store.read(list(distinct))
        for key, call in distinct.items():
            if not call.text.strip():
                answers[key] = []
            # Even with a stored reply, which may be that to a text that the service cut.
            elif reason := self._cannot_take(call.text):
                answers[key] = Rejection(reason)
        if missing := {key: call for key, call in distinct.items() if key not in answers}:
            get = self._compute if self.endpoint.built_in else self._buy
            get(missing, answers)
        return [answers[key] for key in keys]

    @property
    def learns(self) -> bool:
        return self.inner.learns

    def cannot_take(self, text: str) -> str | None:
        return self.inner.cannot_take(text)

    def seconds_for(self, calls: int) -> float | None:
        timed = copy(self.endpoint)
        if self.usage.calls and self.usage.seconds:
            timed.measured_seconds = self.usage.seconds / self.usage.calls
        if not timed.measured_seconds:
            return None
        further_days = (calls - 1) // (timed.daily_quota or calls)
        return max(timed.seconds_for(calls), timedelta(days=further_days).total_seconds())

    def _compute(self, calls: Mapping[str, Call], answers: dict[str, Answer]) -> None:
        fresh: dict[str, Answer] = {}
        durations: list[float] = []
        passes, next_tick = self._passes(calls), monotonic() + TICK_SECONDS
        try:
            for first in range(0, len(passes), self.batch_size):
                began, batch = monotonic(), passes[first : first + self.batch_size]
                asked = {key: call for one in batch for key, call in one.items()}
                computed = compute(self.endpoint, self.inner, list(asked.values()))
                fresh.update(zip(asked, computed, strict=True))
                self.usage.calls += len(batch)
                durations += [(monotonic() - began) / len(batch)] * len(batch)
                if began > next_tick:
                    self._keep(fresh, answers)
                    fresh = {}
                    self.on_progress()
                    next_tick = monotonic() + TICK_SECONDS
        finally:
            self._keep(fresh, answers)
        self._measure(durations)

    def _passes(self, calls: Mapping[str, Call]) -> list[dict[str, Call]]:
        """The calls that are computed together, by their keys."""
        if not self.one_pass:
            return [{key: call} for key, call in calls.items()]
        by_text: dict[str, dict[str, Call]] = {}
        for key, call in calls.items():
            if call.text not in by_text:
                # A gold standard's text may be tuned on next, so all that its pass gives is stored.
                requests = every_request(self.parameters) if call.place is not None else []
                others = (Call(request, call.text) for request in requests)
                by_text[call.text] = {self._store.key(other): other for other in others}
            by_text[call.text][key] = call
        return list(by_text.values())

    def _buy(self, calls: Mapping[str, Call], answers: dict[str, Answer]) -> None:
        """Waits for replies that another caller is paying for, and takes over if it stops."""
        while wanted := [key for key in calls if key not in answers]:
            own = self._reservations.take(wanted)
            try:
                # Only now, since another caller stores a reply before it lets its reservation go.
                answers |= self._store.read(wanted)
                if to_send := {k: calls[k] for k in wanted if k in own and k not in answers}:
                    self._send(to_send, answers)
            finally:
                if own:
                    self._reservations.release()
            if not own:
                sleep(TICK_SECONDS)
                self.on_progress()
                self._check()

    def _send(self, calls: Mapping[str, Call], answers: dict[str, Answer]) -> None:
        purse = current_purse() or self._purse
        sending = Sending(self.endpoint, self.inner, self.user, purse, patient=True)

        def arrived() -> Iterator[tuple[str, Answer]]:
            while sending.answers:
                self.usage.calls += 1
                yield sending.answers.popleft()

        def tick() -> None:
            self._keep(dict(arrived()), answers, calls)
            self._reservations.renew()
            cause = sending.trouble
            self.trouble = cause and f"Trying {self.endpoint} again, because {cause.rstrip('.')}"
            self.on_progress()
            self._check()

        try:
            sending.run(calls, tick)
        except Fault as fault:
            raise self._pause(fault) from None
        finally:
            self.trouble = ""
            self._keep(dict(arrived()), answers, calls)
            self.usage.cost = self.inner.usage.cost
        self._measure(sending.durations)

    def _keep(
        self,
        fresh: Mapping[str, Answer],
        answers: dict[str, Answer],
        calls: Mapping[str, Call] = {},
    ) -> None:
        self._store.write(fresh, calls)
        answers.update(fresh)

    def _measure(self, durations: Sequence[float]) -> None:
        self.usage.seconds += sum(durations)
        self.usage.tokens = self.inner.usage.tokens
        self._durations += durations
        if len(self._durations) >= CALLS_TO_MEASURE:
            usual, self._durations = median(self._durations), []
            Endpoint.objects.filter(pk=self.endpoint.pk).update(measured_seconds=usual)

    def _check(self) -> None:
        """An admin's changes also apply to work that has already started."""
        setup = list(self._setup_now.all())
        if not setup:
            raise Paused(
                f"{self.endpoint} is switched off, or you may no longer use it. Ask an admin to "
                f"change that {self._where_to_change}."
            )
        if setup != [tuple(getattr(self.endpoint, field) for field in Endpoint.SETUP)]:
            raise Paused(f"An admin has just changed {self.endpoint}.", timezone.now())

    def _pause(self, fault: Fault) -> Paused:
        cause = f"{self.endpoint}: {fault}"
        if fault.wait > LONGEST_WAIT:
            return asked_for_pause(f"{cause} It", timezone.now() + timedelta(seconds=fault.wait))
        quota_may_return = min(tomorrow(), timezone.now() + QUOTA_RETRY)
        if fault.kind == "quota":
            return Paused(f"{cause} Most quotas are reset at midnight UTC.", quota_may_return)
        if fault.kind == "value":
            return Paused(f"{cause} Ask an admin to check which values it accepts.")
        if fault.kind == "overrun":
            return Paused(
                f"{cause} PTA has stopped, because it cannot keep a cap this way. Ask an admin to "
                "check that the server obeys the limit on the length of an answer."
            )
        if fault.status == 429 or (fault.status == 403 and fault.kind == "busy"):
            advice = "Its quota may be used up. If not, ask an admin to lower its calls per second."
            return Paused(f"{cause} {advice}", timezone.now() + OUTAGE_RETRY)
        if fault.status == 403:
            advice = f"If not, ask an admin to check the key {self._where_to_change}."
            return Paused(f"{cause} Its quota may be used up. {advice}", quota_may_return)
        if fault.kind in ("setup", "refused"):
            return Paused(
                f"{cause} Ask an admin to correct the key or address {self._where_to_change}."
            )
        advice = "If this keeps happening, ask an admin to check the service and its address."
        return Paused(f"{cause} {advice}", timezone.now() + OUTAGE_RETRY)

"""Many calls to one service at once. Only the calling thread uses the database."""

from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from threading import Thread, get_ident
from time import monotonic
from typing import TYPE_CHECKING

from annotators.calling.limits import Allowance
from annotators.calling.till import Till
from annotators.calling.turnstile import Closed, Turnstile
from annotators.core.annotation import Answer, Call, Rejection, Reply
from annotators.core.annotator import TEST_TEXT, Annotator
from annotators.core.errors import Paused
from annotators.core.faults import LONGEST_WAIT, Fault, retrying
from annotators.core.parameters import Settings, defaults, request_values
from annotators.core.spending import Purse
from annotators.models import Endpoint
from annotators.network.http import CONNECT_SECONDS
from annotators.services.chat.service import ChatService
from annotators.services.service import as_fields

if TYPE_CHECKING:
    from django.contrib.auth.models import User

TICK_SECONDS = 0.2
# How long a cancel waits for replies that are on their way, and so are paid for already.
GRACE_SECONDS = 2
# A fault is shown to the user once no reply has arrived for this long.
QUIET_SECONDS = 3


class Sending:
    """Each thread retries one call at a time, so an outage uses up the retries of only a few
    calls."""

    def __init__(
        self,
        endpoint: Endpoint,
        annotator: Annotator,
        user: "User | None",
        purse: Purse,
        patient: bool,
    ) -> None:
        self.answers: deque[tuple[str, Answer]] = deque()
        self.durations: list[float] = []
        self._endpoint, self._annotator, self._patient = endpoint, annotator, patient
        self._turnstile = Turnstile()
        self._allowance = Allowance(endpoint, user, self._turnstile)
        self._till = None
        if isinstance(annotator, ChatService):
            self._till = Till(endpoint, annotator, user, purse, self._turnstile)
        self._to_come: deque[tuple[str, Call]] = deque()
        self._errors: list[Exception] = []
        self._running = 0
        # When each thread's call went out.
        self._under_way: dict[int, float] = {}
        self._last_reply, self._last_fault = monotonic(), ""

    @property
    def trouble(self) -> str:
        """The fault that is being retried, while it holds everything up."""
        return self._last_fault if monotonic() - self._last_reply > QUIET_SECONDS else ""

    def run(self, calls: Mapping[str, Call], tick: Callable[[], None]) -> None:
        """Fills `answers`, calling `tick` meanwhile. Raises the first fault that stopped a call."""
        self._to_come.extend(calls.items())
        self._running = min(self._endpoint.concurrency, len(calls))
        # Daemons, so that a call that hangs does not keep the process alive.
        threads = [Thread(target=self._work, daemon=True) for _ in range(self._running)]
        # Tickets first, so that no call waits for the last thread to start.
        self._allowance.renew(len(calls), starting=len(threads))
        try:
            for thread in threads:
                thread.start()
            self._supply(tick)
        finally:
            self._turnstile.close()
            if self._till:
                self._till.turn_away()
            deadline = monotonic() + GRACE_SECONDS
            for thread in filter(Thread.is_alive, threads):
                thread.join(max(deadline - monotonic(), 0))
            if self._till:
                self._till.settle()
            self._allowance.release()
        if self._errors:
            raise self._errors[0]

    def _supply(self, tick: Callable[[], None]) -> None:
        attention, next_tick = self._turnstile.attention, monotonic() + TICK_SECONDS
        while True:
            attention.wait(max(next_tick - monotonic(), 0))
            attention.clear()
            if not self._running:
                return
            try:
                if self._till:
                    self._till.serve()
                self._allowance.renew(0 if self._errors else len(self._to_come))
            except Paused as pause:
                self._stop(pause)
            if monotonic() >= next_tick:
                next_tick = monotonic() + TICK_SECONDS
                tick()
                self._give_up_on_hung_calls()

    def _give_up_on_hung_calls(self) -> None:
        """The client's time-out covers neither a name's look-up nor headers that trickle in."""
        longest = CONNECT_SECONDS + 2 * self._endpoint.timeout
        if any(monotonic() - began > longest for began in self._under_way.copy().values()):
            raise Fault("failed", f"{self._endpoint.host} did not finish answering a call.")

    def _stop(self, error: Exception) -> None:
        self._errors.append(error)
        self._turnstile.close()

    def _work(self) -> None:
        try:
            with suppress(Closed):
                while following := self._next():
                    key, call = following
                    answer = self._settle(call) if self._patient else self._attempt(call)
                    self.answers.append((key, answer))
        except Exception as error:
            self._stop(error)
        finally:
            with self._turnstile.lock:
                self._running -= 1
                if not self._running:
                    self._turnstile.attention.set()

    def _next(self) -> tuple[str, Call] | None:
        with self._turnstile.lock:
            return self._to_come.popleft() if self._to_come else None

    def _settle(self, call: Call) -> Answer:
        """A text is to blame only if it fails twice while a harmless one is answered."""
        for _ in range(2):
            try:
                return self._insist(call)
            except Fault as fault:
                if fault.kind == "unusable":
                    return Rejection(str(fault))
                if fault.kind not in ("busy", "failed", "refused") or fault.wait > LONGEST_WAIT:
                    raise
                last = fault
            self._ask_harmless(call.request)
        if last.kind == "busy":
            raise last
        return Rejection(str(last))

    def _ask_harmless(self, request: Settings) -> None:
        """Request values are to blame only if they fail before and after the defaults work."""
        parameters = self._annotator.parameters
        usual = request_values(parameters, defaults(parameters))
        if request == usual:
            self._insist_on_harmless(usual)
        elif self._refusal_of(request):
            self._insist_on_harmless(usual)
            unusual = {name: value for name, value in request.items() if value != usual[name]}
            alone = [{name: value} for name, value in unusual.items()] if len(unusual) > 1 else []
            for values in (*alone, unusual):
                if fault := self._refusal_of(usual | values):
                    named = ", ".join(map("=".join, as_fields(values).items()))
                    raise Fault(
                        "value",
                        f"{fault} It works with its default settings, but not with {named}.",
                    )

    def _refusal_of(self, request: Settings) -> Fault | None:
        try:
            self._insist_on_harmless(request)
        except Fault as fault:
            if fault.kind not in ("failed", "refused") or fault.wait > LONGEST_WAIT:
                raise
            return fault
        return None

    def _insist_on_harmless(self, request: Settings) -> None:
        try:
            self._insist(Call(request, TEST_TEXT))
        except Fault as fault:
            # Even an unusable answer shows that the service works.
            if fault.kind != "unusable":
                raise

    def _insist(self, call: Call) -> Reply:
        return retrying(lambda: self._attempt(call), self._turnstile.sleep)

    def _attempt(self, call: Call) -> Reply:
        if not (till := self._till):
            return self._in_turn(lambda: self._annotator.annotate(call.text, call.request))
        with till.slip_for(call) as slip:
            return self._in_turn(lambda: till.reply_to(call, slip))

    def _in_turn(self, ask: Callable[[], Reply]) -> Reply:
        with self._turnstile.turn():
            began = self._under_way[get_ident()] = monotonic()
            try:
                reply = ask()
            except Fault as fault:
                self._last_fault = str(fault)
                raise
            finally:
                del self._under_way[get_ident()]
            self._last_reply, self._last_fault = monotonic(), ""
            self.durations.append(self._last_reply - began)
            return reply

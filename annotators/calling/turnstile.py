"""Where the threads that send calls wait for their turn. It never touches the database."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Condition, Event
from time import monotonic

from annotators.core.faults import Fault


class Closed(Exception):
    """No more calls are to be sent."""


class Turnstile:
    """Lets one request through for each ticket, at its time, while a connection is free."""

    def __init__(self) -> None:
        # Held by whoever reads or changes the counts.
        self.lock = Condition()
        # Set when the thread that supplies tickets has something to look at.
        self.attention = Event()
        self.connections = 0
        self.tickets: deque[float] = deque()
        self.waiting = 0
        self.busy = 0
        # Tickets that were taken but sent nothing.
        self.unsent = 0
        # The end of the wait that the service last asked for.
        self.held_until = 0.0
        # Seconds between calls, where there is a rate.
        self.gap = 0.0
        self._closed = Event()

    def supply(self, connections: int, tickets: Iterable[float]) -> None:
        with self.lock:
            self.connections = connections
            self.tickets.extend(tickets)
            self.lock.notify_all()

    def close(self) -> None:
        with self.lock:
            self._closed.set()
            self.lock.notify_all()

    @property
    def closed(self) -> bool:
        return self._closed.is_set()

    def sleep(self, seconds: float) -> None:
        if self._closed.wait(max(seconds, 0)):
            raise Closed

    @contextmanager
    def turn(self) -> Iterator[None]:
        start, sent = self._take_ticket(), False
        try:
            self.sleep(start - monotonic())
            self._sit_out_hold(start)
            sent = True
            yield
        except Fault as fault:
            sent = fault.kind != "unreachable"
            with self.lock:
                self.held_until = max(self.held_until, monotonic() + fault.wait)
            raise
        finally:
            with self.lock:
                self.busy -= 1
                self.unsent += not sent
                self.lock.notify()

    def _sit_out_hold(self, start: float) -> None:
        """After a wait, the calls that were held back are sent at the allowed rate, not all at
        once."""
        while start < self.held_until + self.gap:
            with self.lock:
                if (left := self.held_until - monotonic()) <= 0:
                    self.held_until = monotonic() + self.gap
                    return
            self.sleep(left)

    def _take_ticket(self) -> float:
        with self.lock:
            self.waiting += 1
            while not (self._closed.is_set() or (self.tickets and self.busy < self.connections)):
                if self.busy < self.connections:
                    self.attention.set()
                self.lock.wait()
            self.waiting -= 1
            if self._closed.is_set():
                raise Closed
            self.busy += 1
            return self.tickets.popleft()

"""What calls to language models use, and the cap that a piece of work may not pass."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from threading import Lock
from uuid import uuid4

from msgspec import Struct

from annotators.core.english import counted
from annotators.core.errors import Paused, UserError

MOST_COST, MOST_TOKENS = 10**6, 10**12


class Amount(Struct, frozen=True):
    """`cost` is in US dollars. A model without prices adds only tokens."""

    cost: float = 0
    tokens: int = 0

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.cost + other.cost, self.tokens + other.tokens)

    def __sub__(self, other: "Amount") -> "Amount":
        return Amount(self.cost - other.cost, self.tokens - other.tokens)

    def __str__(self) -> str:
        tokens = counted(self.tokens, "token")
        return f"{tokens} ({dollars(self.cost)})" if self.cost > 1e-9 else tokens


class Cap(Struct, frozen=True):
    """Work stops when either of the two limits is reached."""

    cost: float | None = None
    tokens: int | None = None

    def __str__(self) -> str:
        cost = "" if self.cost is None else dollars(self.cost)
        tokens = "" if self.tokens is None else counted(self.tokens, "token")
        return " or ".join(filter(None, [cost, tokens])) or "no limit"

    def covers(self, amount: Amount) -> bool:
        return self.times(amount) >= 1

    def part(self, share: float) -> "Cap":
        return Cap(self.cost and share * self.cost, self.tokens and int(share * self.tokens))

    def times(self, amount: Amount, besides: Amount | None = None) -> float:
        """How many times the amount fits under the cap, once `besides` is taken off."""
        other = besides or Amount()
        pairs = (self.cost, other.cost, amount.cost), (self.tokens, other.tokens, amount.tokens)
        return min(
            ((most - used) / each for most, used, each in pairs if most is not None and each > 0),
            default=inf,
        )


USUAL_CAP = Cap(1.0, 1_000_000)


def dollars(cost: float) -> str:
    if 1e-9 < cost < 0.0001:
        return "under $0.0001"
    return f"${cost:.4f}".rstrip("0") if 1e-9 < cost < 0.0995 else f"${max(cost, 0):,.2f}"


def cap_of(cost: float | None, tokens: int | None) -> Cap:
    """From what a user gave. With neither, it is the usual one."""
    for value, most, unit in ((cost, MOST_COST, "dollars"), (tokens, MOST_TOKENS, "tokens")):
        if value is not None and not (isinstance(value, int | float) and 0 < value <= most):
            raise UserError(f"A cap has to be above 0, and at most {most:,} {unit}.")
    if cost is None and tokens is None:
        return USUAL_CAP
    return Cap(cost, None if tokens is None else int(tokens))


class CapReached(Paused):
    pass


class Purse:
    """One piece of work's cap, and what has been spent or reserved under it."""

    # How many parts of the work plan for an equal share of the cap.
    parts = 1
    how_to_raise = "To go on, give a higher cap as max-cost or max-tokens."

    def __init__(self, cap: Cap = USUAL_CAP, tell: Callable[[str], None] | None = None) -> None:
        """`tell` is given a sentence about the cap before anything is spent."""
        self._cap, self._spent, self._tell, self._lock = cap, Amount(), tell, Lock()
        self._name = uuid4().hex[:12]

    @property
    def name(self) -> str:
        """The same for all who pay from it."""
        return self._name

    @property
    def cap(self) -> Cap:
        return self._cap

    @property
    def spent(self) -> Amount:
        return self._spent

    def reserve(self, amount: Amount) -> bool:
        """Counts it as spent, unless that would pass the cap."""
        with self._lock:
            if self._tell:
                self._tell(f"Language models will use no more than {self._cap}.")
                self._tell = None
            if fits := self._cap.covers(self._spent + amount):
                self._spent += amount
            return fits

    def give_back(self, amount: Amount) -> None:
        with self._lock:
            self._spent -= amount

    def reached(self, why: str) -> CapReached:
        return CapReached(
            f"{why} the cap of {self.cap}. Used so far: {self.spent}. {self.how_to_raise}"
        )


_purse: ContextVar[Purse | None] = ContextVar("purse", default=None)


def current_purse() -> Purse | None:
    return _purse.get()


@contextmanager
def paying_from(purse: Purse) -> Iterator[Purse]:
    """Every annotator that this thread asks meanwhile pays from it."""
    before = _purse.set(purse)
    try:
        yield purse
    finally:
        _purse.reset(before)

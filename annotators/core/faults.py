"""The ways in which a call to another server fails, and which of them are worth another try."""

import random
import time
from collections.abc import Callable
from typing import Literal, TypeVar

from annotators.core.errors import UserError
from annotators.core.spending import Amount

Kind = Literal[
    "unreachable",  # Nothing was sent.
    "busy",  # It will pass, and no text is to blame.
    "failed",  # It may pass, or the text may be to blame.
    "refused",  # It will not pass, and the text may be to blame.
    "unusable",  # A language model gave no usable answer to this text. Asking again costs again.
    "quota",
    "value",  # A request value is to blame.
    "overrun",  # A language model used more tokens than it was allowed.
    "setup",  # The address or the key is wrong.
]
ATTEMPTS: dict[Kind, int] = {"unreachable": 3, "busy": 6, "failed": 6}
FIRST_BACK_OFF = 0.25
# A server that asks for a longer wait is not waited for in place.
LONGEST_WAIT = 60

T = TypeVar("T")


class Fault(UserError):
    """`wait` is the number of seconds that the server asked for, and `status` its HTTP status."""

    def __init__(self, kind: Kind, message: str, wait: float = 0, status: int = 0) -> None:
        super().__init__(message)
        self.kind = kind
        self.wait = wait
        self.status = status
        # What a language model's failed call has cost.
        self.billed: Amount | None = None


def retrying(attempt: Callable[[], T], sleep: Callable[[float], None] = time.sleep) -> T:
    """Tries again after passing faults, backing off and honouring Retry-After."""
    tries = 0
    while True:
        try:
            return attempt()
        except Fault as fault:
            tries += 1
            if tries >= ATTEMPTS.get(fault.kind, 1) or fault.wait > LONGEST_WAIT:
                raise
            back_off = FIRST_BACK_OFF * 2 ** (tries - 1) * random.uniform(0.5, 1)
            sleep(max(fault.wait, back_off))

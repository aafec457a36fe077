"""Replies, kept once for each endpoint, version, request values and text."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import timedelta
from typing import TYPE_CHECKING

import msgspec
from django.db import IntegrityError
from django.utils import timezone
from msgspec.structs import astuple

from annotators.core.annotation import (
    Annotation,
    Answer,
    Call,
    Receipt,
    Receipted,
    Rejection,
    text_digest,
)
from annotators.core.parameters import Value
from annotators.models import Endpoint, StoredReply

if TYPE_CHECKING:
    from django.contrib.auth.models import User

# After this a service gets another chance at a text that it rejected.
REJECTION_LASTS = timedelta(days=7)
KEYS_A_QUERY = 900
NOTHING_FOUND = msgspec.msgpack.encode([])

_decode = msgspec.msgpack.Decoder(list[Annotation] | Rejection).decode
_reply_set: ContextVar[int | None] = ContextVar("reply_set", default=None)


@contextmanager
def storing_in(reply_set: int) -> Iterator[None]:
    """Every new reply joins this set, also one that a combination gets from its sources."""
    before = _reply_set.set(reply_set)
    try:
        yield
    finally:
        _reply_set.reset(before)


def _answer(body: bytes | memoryview, receipt: list[int] | None) -> Answer:
    found = _decode(body)
    return Receipted(found, Receipt(*receipt)) if receipt and isinstance(found, list) else found


class Store:
    def __init__(self, endpoint: Endpoint, version: str, payer: "User | None") -> None:
        self._endpoint, self._version = endpoint.pk, version
        self._payer = payer.pk if payer else None
        self._requests: dict[tuple[tuple[str, Value], ...], str] = {}

    def key(self, call: Call) -> str:
        values = tuple(call.request.items())
        if values not in self._requests:
            # 0 and 0.0 make the same request, and the order of the parameters does not matter.
            plain = sorted((name, v if isinstance(v, str) else float(v)) for name, v in values)
            self._requests[values] = text_digest(repr((self._endpoint, self._version, plain)))
        request = self._requests[values]
        return (text_digest(request + call.prompt) if call.prompt else request) + text_digest(
            call.text
        )

    def read(self, keys: Sequence[str]) -> dict[str, Answer]:
        now = timezone.now()
        rows = StoredReply.objects.values_list("key", "body", "expires", "receipt")
        return {
            key: _answer(body, receipt)
            for at in range(0, len(keys), KEYS_A_QUERY)
            for key, body, expires, receipt in rows.filter(key__in=keys[at : at + KEYS_A_QUERY])
            if expires is None or expires > now
        }

    def write(self, answers: Mapping[str, Answer], calls: Mapping[str, Call] = {}) -> None:
        expires = timezone.now() + REJECTION_LASTS
        rows = [
            StoredReply(
                key=key,
                text_digest=key[len(key) // 2 :],
                endpoint_id=self._endpoint,
                payer_id=self._payer,
                reply_set_id=_reply_set.get(),
                body=msgspec.msgpack.encode(answer),
                receipt=astuple(answer.receipt) if isinstance(answer, Receipted) else None,
                made_from=calls[key].made_from if key in calls else "",
                expires=expires if isinstance(answer, Rejection) else None,
            )
            # In one order, or two workers that write the same replies could deadlock.
            for key, answer in sorted(answers.items())
        ]
        # The endpoint, the user or the set may have been deleted during the calls.
        with suppress(IntegrityError):
            StoredReply.objects.bulk_create(
                rows,
                update_conflicts=True,
                unique_fields=["key"],
                update_fields=["body", "receipt", "expires"],
            )

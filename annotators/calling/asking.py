"""Lets a page have a worker call a function, so that no model is loaded in the web process.

Questions wait in a plain Redis list. An RQ job takes far longer than most answers do, and admins
could read its arguments.
"""

import logging
from collections.abc import Callable
from functools import cache
from inspect import signature
from secrets import token_hex
from time import sleep
from typing import Any, TypeVar, TypeVarTuple

from django.conf import settings
from django.db import close_old_connections
from django.utils.module_loading import import_string
from msgspec import Raw, Struct, msgpack
from redis import Redis, RedisError
from rq.timeouts import UnixSignalDeathPenalty

from annotators.core.errors import UserError
from annotators.core.faults import Fault, Kind

QUESTIONS = "pta:questions"
PATIENCE_SECONDS = 30
# Longer than a page waits, so that a model which is slow to load is there for the next try.
LONGEST_WORK_SECONDS = 120
NO_WORKER = "No worker has answered. Try again in a moment. If this keeps happening, tell an admin."
OWN_FAULT = "Something went wrong inside PTA. An admin can find the cause in the server's log."

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")

logger = logging.getLogger(__name__)


class Question(Struct):
    function: str
    arguments: list[Raw]


class Outcome(Struct):
    value: Raw = Raw(msgpack.encode(None))
    error: str | None = None
    fault: Kind | None = None


def ask_worker(function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """The function has to be at the top of its module, with types that msgspec can carry."""
    encoded = [Raw(msgpack.encode(one)) for one in arguments]
    outcome = _send(Question(f"{function.__module__}.{function.__name__}", encoded))
    if outcome.error is not None:
        raise Fault(outcome.fault, outcome.error) if outcome.fault else UserError(outcome.error)
    value: T = msgpack.decode(outcome.value, type=signature(function).return_annotation)
    return value


def answer_for_ever() -> None:
    while True:
        try:
            if waiting := _redis().blpop([QUESTIONS], 1):
                _answer(waiting[1])
        except RedisError:
            sleep(0.1)
        close_old_connections()


def _answer(key: bytes) -> None:
    """A question is gone once its page has stopped waiting."""
    if question := _redis().get(key):
        outcome, reply = _call(msgpack.decode(question, type=Question)), key + b":reply"
        sending = _redis().pipeline(transaction=False).rpush(reply, msgpack.encode(outcome))
        sending.expire(reply, PATIENCE_SECONDS).delete(key).execute()


def _send(question: Question) -> Outcome:
    redis, key = _redis(), f"pta:question:{token_hex(16)}"
    try:
        sending = redis.pipeline(transaction=False)
        sending.set(key, msgpack.encode(question), ex=PATIENCE_SECONDS)
        sending.rpush(QUESTIONS, key).expire(QUESTIONS, PATIENCE_SECONDS).execute()
        # In short waits, since the client gives up on a silent socket after a few seconds.
        for _ in range(PATIENCE_SECONDS):
            if arrived := redis.blpop([f"{key}:reply"], 1):
                return msgpack.decode(arrived[1], type=Outcome)
    except RedisError as error:
        logger.warning("A worker could not be asked: %s", error)
    raise UserError(NO_WORKER)


def _call(question: Question) -> Outcome:
    try:
        function = import_string(question.function)
        parts = zip(question.arguments, signature(function).parameters.values(), strict=False)
        with UnixSignalDeathPenalty(LONGEST_WORK_SECONDS):  # type: ignore[no-untyped-call]
            value = function(*(msgpack.decode(part, type=one.annotation) for part, one in parts))
        return Outcome(Raw(msgpack.encode(value)))
    except UserError as error:
        return Outcome(error=str(error), fault=error.kind if isinstance(error, Fault) else None)
    except Exception:
        logger.exception("%s failed", question.function)
        return Outcome(error=OWN_FAULT)


@cache
def _redis() -> Any:
    """One client keeps its connections open between questions."""
    return Redis.from_url(settings.REDIS_URL)

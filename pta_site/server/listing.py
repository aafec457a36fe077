"""Keeps RQ's record of a worker up to date, which `SimpleWorker` does not do during a job."""

from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread
from time import monotonic

import django_rq
from redis import RedisError
from rq import SimpleWorker
from rq.exceptions import NoSuchJobError
from rq.serializers import JSONSerializer

from pta_site.web.health import WORKER_ALIVE
from tuning.queueing.turns import LONG

ALIVE_SECONDS = 15
RENEW_SECONDS = 1
FORGOTTEN_SECONDS = 3


class Listing:
    """In a thread, so that a Redis that hangs holds up no heartbeat in the database.

    `on_forgotten` is called while RQ does not know the worker, as after a restart of Redis.
    """

    def __init__(self, name: str, on_forgotten: Callable[[], None]) -> None:
        self._key = SimpleWorker.redis_worker_namespace_prefix + name
        self._on_forgotten, self._ended = on_forgotten, Event()
        self._redis = django_rq.get_connection(LONG)
        self._thread = Thread(target=self._keep, daemon=True)
        self._thread.start()

    def end(self) -> None:
        self._ended.set()
        self._thread.join(RENEW_SECONDS)

    def _keep(self) -> None:
        known_at, pause = monotonic(), 0.1
        while not self._ended.wait(pause):
            with suppress(RedisError, NoSuchJobError):
                self._redis.set(WORKER_ALIVE, 1, ex=ALIVE_SECONDS)
                if self._extend(ALIVE_SECONDS):
                    known_at, pause = monotonic(), RENEW_SECONDS
                elif monotonic() > known_at + FORGOTTEN_SECONDS:
                    self._on_forgotten()
        with suppress(RedisError, NoSuchJobError):
            if worker := self._extend(0):
                worker.register_death()  # type: ignore[no-untyped-call]

    def _extend(self, seconds: int) -> SimpleWorker | None:
        """RQ lists a job as abandoned once its time has run out."""
        worker = SimpleWorker.find_by_key(self._key, self._redis, serializer=JSONSerializer)
        if not isinstance(worker, SimpleWorker) or not worker.birth_date:
            return None
        with self._redis.pipeline() as pipeline:
            worker.heartbeat(ALIVE_SECONDS, pipeline)
            for execution in worker.get_current_executions(refresh=True):
                job = worker.job_class.fetch(execution.job_id, self._redis, JSONSerializer)
                execution.heartbeat(job.started_job_registry, seconds, pipeline)
            pipeline.execute()
        return worker

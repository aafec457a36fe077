"""The processes that do background work: RQ workers, each forking one process a job, and a sweeper.

A worker beats for its job's process, which a long call into a library could keep from beating.
"""

import logging
import os
import signal
import threading
from contextlib import suppress
from time import monotonic, sleep
from typing import Any
from uuid import uuid4

import django_rq
import rq
from django.db import Error, connection
from django.db.models.functions import Now
from django.utils.module_loading import import_string
from redis import RedisError
from rq.executions import Execution
from rq.job import Job as WakeUp
from rq.serializers import JSONSerializer

from pta_site.health import WORKER_ALIVE
from pta_site.server.supervisor import Supervisor, when_orphaned
from tuning.models.job import Job
from tuning.runs import queue, timing
from tuning.runs.sweeper import Sweeper
from tuning.runs.worker import HANDLERS

logger = logging.getLogger(__name__)


def start_workers(supervisor: Supervisor, count: int | None) -> None:
    # Imported once here, the handlers cost a job's process nothing.
    for handler in HANDLERS.values():
        with suppress(ImportError):
            import_string(handler)
    supervisor.start("sweeper", _sweep)
    for _ in range(count or min(max(os.cpu_count() or 0, 2), 4)):
        supervisor.start("worker", _work)


def _sweep() -> None:
    sweeper = Sweeper()
    while True:
        try:
            sweeper.sweep()
        except (Error, RedisError) as error:
            logger.warning("The sweeper will try again: %s", error)
            connection.close()
        sleep(timing.SWEEP)


def _work() -> None:
    # Pages come first.
    os.nice(5)
    if connection.vendor == "postgresql":
        # A host that vanishes inside a transaction would keep its job's row locked for hours.
        options = connection.settings_dict["OPTIONS"]
        limit = f"-c idle_in_transaction_session_timeout={timing.IDLE_TRANSACTION}s"
        options["options"] = f"{options.get('options', '')} {limit}"
    _wait_for_redis()
    # RQ beats whenever it has listened for 15 seconds less than `worker_ttl`.
    worker = django_rq.get_worker(
        worker_class=Worker, serializer=JSONSerializer, worker_ttl=20, job_monitoring_interval=5
    )
    worker.work(logging_level="WARNING")


def _wait_for_redis() -> None:
    while True:
        with suppress(RedisError):
            django_rq.get_connection().ping()
            return
        sleep(0.1)


class Worker(rq.Worker):
    max_connection_wait_time = 2.0

    def subscribe(self) -> None:
        """Jobs are stopped through the database, so RQ's channel for commands stays closed."""

    def heartbeat(self, timeout: int | None = None, pipeline: Any = None) -> None:
        super().heartbeat(timeout, pipeline)
        self.connection.set(WORKER_ALIVE, 1, ex=15)

    def maintain_heartbeats(self, job: WakeUp, execution: Execution) -> None:
        """A running job does not need Redis."""
        with suppress(RedisError):
            super().maintain_heartbeats(job, execution)

    def request_stop(self, signum: int, frame: object) -> None:
        """Unlike RQ, it does not wait for a job to end: the job goes on from its checkpoint."""
        self._stop_requested = True
        if not self.horse_pid:
            os._exit(0)

    def fork_work_horse(self, job: WakeUp, queue: rq.Queue) -> None:
        self._token = uuid4()
        job.kwargs["token"] = self._token
        super().fork_work_horse(job, queue)

    def setup_work_horse_signals(self) -> None:
        super().setup_work_horse_signals()  # type: ignore[no-untyped-call]
        assert self.pid
        when_orphaned(self.pid, self._end_orphaned_job)

    def _end_orphaned_job(self) -> None:
        threading.Timer(timing.GRACE_AT_SHUTDOWN, os.killpg, [0, signal.SIGKILL]).start()
        queue.recover(self._token)

    def monitor_work_horse(self, job: WakeUp, queue: rq.Queue, execution: Execution) -> None:
        self._ended = threading.Event()
        # Only this thread uses the database, so no connection is open at the next fork.
        keeper = threading.Thread(target=self._keep_claim)
        keeper.start()
        try:
            with suppress(RedisError):
                super().monitor_work_horse(job, queue, execution)
        finally:
            self._ended.set()
            keeper.join()

    def wait_for_horse(self) -> Any:
        """A process that is frozen counts as dead, and what it started ends with it."""
        pid, status, usage = os.wait4(self.horse_pid, os.WUNTRACED)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
        return os.wait4(pid, 0) if os.WIFSTOPPED(status) else (pid, status, usage)

    def _keep_claim(self) -> None:
        """Beats while the job is held, and kills a process that goes on long after that."""
        held_at = beat_at = monotonic()
        while not self._ended.wait(0.05) and not self._stop_requested:
            if monotonic() > beat_at + timing.BEAT:
                beat_at = monotonic()
                if self._beat():
                    held_at = monotonic()
                elif monotonic() > held_at + timing.GRACE:
                    self._kill_job()
        # Without a database, the sweeper will do this later.
        with suppress(Error):
            if self._stop_requested:
                self._stop_job()
            queue.recover(self._token)
        connection.close()

    def _stop_job(self) -> None:
        try:
            queue.put_back(self._token)
        finally:
            if not self._ended.wait(timing.GRACE_AT_SHUTDOWN):
                self._kill_job()
                self._ended.wait()

    def _beat(self) -> bool:
        try:
            return bool(Job.objects.held(self._token).update(heartbeat=Now()))
        except Error as error:
            logger.warning("A heartbeat was missed: %s", error)
            connection.close()
            return True

    def _kill_job(self) -> None:
        if pid := self.horse_pid:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

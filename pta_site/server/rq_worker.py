"""RQ's worker, which forks a process (RQ's "horse") for each job, and looks after its claim.

The worker beats for that process, which a long call into a library could keep from beating.
"""

import logging
import os
import signal
import threading
from contextlib import suppress
from time import monotonic
from typing import Any
from uuid import uuid4

import rq
from django.db import Error, connection
from django.db.models.functions import Now
from redis import RedisError
from rq.executions import Execution
from rq.job import Job as WakeUp

from pta_site.health import WORKER_ALIVE
from pta_site.server.supervisor import when_orphaned
from tuning.models.job import Job
from tuning.runs import queue, timing

logger = logging.getLogger(__name__)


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

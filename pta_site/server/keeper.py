"""A worker's keeper: a small parent process that sends its heartbeats, and acts when it dies or
hangs. The worker cannot send them itself, because a long call into a library can stop all its
threads."""

import logging
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from mmap import mmap
from time import monotonic, sleep
from uuid import UUID, uuid4

from django.db import Error, connection
from django.db.models.functions import Now

from pta_site.server.listing import Listing
from pta_site.server.supervisor import when_orphaned
from tuning.jobs import worker
from tuning.models.job import Job
from tuning.queueing import queue, timing

NO_TOKEN = bytes(16)

logger = logging.getLogger(__name__)


class Keeper:
    """It ends with its worker, and the supervisor then starts both again."""

    def __init__(self, work: Callable[[str], object]) -> None:
        """`work` runs an RQ worker of the given name."""
        self._work, self._name = work, uuid4().hex
        # Both processes see this memory.
        self._shared_token = mmap(-1, len(NO_TOKEN))
        self._stop_by: float | None = None

    @property
    def token(self) -> UUID | None:
        """That of the claim which the worker is working under."""
        token = self._shared_token[:]
        return None if token == NO_TOKEN else UUID(bytes=token)

    def run(self) -> None:
        supervisor, keeper = os.getppid(), os.getpid()
        # The only fork, and it comes before any thread or connection.
        self._pid = os.fork()
        if not self._pid:
            self._be_the_worker(keeper)
        signal.signal(signal.SIGTERM, self._ask_to_stop)
        when_orphaned(supervisor, lambda: os.killpg(0, signal.SIGTERM))
        listing = Listing(self._name, self._renew_if_idle)
        self._watch()
        # Without a database, the sweeper will do this later.
        with suppress(Error):
            (queue.put_back if self._stop_by else queue.recover)(self.token)
        listing.end()

    def _be_the_worker(self, keeper: int) -> None:
        try:
            worker.token_changed.connect(self._share_token)
            when_orphaned(keeper, self._end_as_an_orphan)
            self._work(self._name)
        except Exception:
            logger.exception("A worker crashed")
        finally:
            os._exit(0)

    def _share_token(self, token: UUID | None, **_: object) -> None:
        self._shared_token[:] = token.bytes if token else NO_TOKEN
        logger.info("Process %s is %s", os.getpid(), "busy" if token else "free")

    def _end_as_an_orphan(self) -> None:
        threading.Timer(timing.GRACE_AT_SHUTDOWN, os.killpg, [0, signal.SIGKILL]).start()
        queue.recover(self.token)

    def _ask_to_stop(self, *_: object) -> None:
        self._stop_by = self._stop_by or monotonic() + timing.GRACE_AT_SHUTDOWN

    def _renew_if_idle(self) -> None:
        if not self.token:
            self._signal(signal.SIGTERM)

    def _watch(self) -> None:
        """Until the worker has ended. One that goes on long after losing its job is killed."""
        held_at = beat_at = monotonic()
        while not self._has_ended():
            sleep(0.05)
            token = self.token
            if self._stop_by:
                # RQ would wait for the job to end, but it can go on from its checkpoint.
                with suppress(Error):
                    queue.put_back(token)
                if monotonic() > self._stop_by:
                    self._signal(signal.SIGKILL)
            elif not token:
                held_at = monotonic()
            elif monotonic() > beat_at + timing.BEAT:
                beat_at = monotonic()
                if _beat(token):
                    held_at = monotonic()
                elif monotonic() > held_at + timing.GRACE:
                    self._signal(signal.SIGKILL)

    def _has_ended(self) -> bool:
        """A process that is frozen counts as dead."""
        pid, status = os.waitpid(self._pid, os.WNOHANG | os.WUNTRACED)
        if pid and os.WIFSTOPPED(status):
            self._signal(signal.SIGKILL)
            return False
        return bool(pid)

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._pid, number)


def _beat(token: UUID) -> bool:
    """False once the job is no longer this worker's."""
    try:
        return bool(Job.objects.held(token).update(heartbeat=Now()))
    except Error as error:
        logger.warning("A heartbeat was missed: %s", error)
        connection.close()
        return True

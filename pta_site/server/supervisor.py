"""Keeps the app's processes running, and leaves none behind."""

import logging
import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from multiprocessing.connection import wait
from pathlib import Path
from time import monotonic, sleep
from typing import Self

from django.db import connections

from pta_site.server.scratch import empty, scratch_folder

# So that a part which cannot start does not spin.
RESTART_SECONDS = 1
STOP_SECONDS = 5
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

logger = logging.getLogger(__name__)


class Part:
    """A function that runs for ever, in a forked process that has a process group of its own.

    Forking is safe only without threads. So the supervisor has none, and a part that `forks` is
    given none: it has to call `when_orphaned` itself, afterwards.
    """

    def __init__(self, name: str, run: Callable[[], object], forks: bool, scratch: Path) -> None:
        self.name, self._run, self._forks, self._scratch = name, run, forks, scratch
        self.start()

    def start(self) -> None:
        connections.close_all()
        empty(self._scratch)
        self.process = multiprocessing.get_context("fork").Process(
            target=self._main, args=[os.getpid()]
        )
        self.process.start()
        self.started = monotonic()
        logger.info("Started the %s as process %s", self.name, self.process.pid)

    def _main(self, supervisor: int) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        # Not a session: Linux shares the cores evenly between sessions, whatever their niceness.
        os.setpgrp()
        # A background group may still log to the terminal.
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)
        tempfile.tempdir = str(self._scratch)
        if not self._forks:
            when_orphaned(supervisor, lambda: os.killpg(0, signal.SIGTERM))
        self._run()

    def signal(self, number: int) -> None:
        assert self.process.pid
        # On macOS a group of dead processes refuses signals.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, number)


class Supervisor:
    def __init__(self) -> None:
        self._parts: list[Part] = []
        self._stopping = False
        self._folders = ExitStack()

    def __enter__(self) -> Self:
        for number in STOP_SIGNALS:
            # Under nohup, closing the terminal must not stop the app.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._ask_to_stop)
        return self

    def __exit__(self, *_: object) -> None:
        # The first part, which is Redis where there is one, outlasts those that use it.
        _end(self._parts[1:])
        _end(self._parts[:1])
        self._folders.close()

    def start(self, name: str, run: Callable[[], object], forks: bool = False) -> None:
        self._parts.append(Part(name, run, forks, self._folders.enter_context(scratch_folder())))

    def watch(self, until: Callable[[], bool] = lambda: False) -> bool:
        """Restarts what dies. False if it returns because the app was told to stop."""
        while not self._stopping and not until():
            for part in self._parts:
                if not part.process.is_alive() and monotonic() > part.started + RESTART_SECONDS:
                    code = part.process.exitcode
                    logger.warning("The %s ended (code %s) and is started again", part.name, code)
                    _end([part])
                    part.start()
            sleep(0.05)
        return not self._stopping

    def _ask_to_stop(self, *_: object) -> None:
        self._stopping = True


def when_orphaned(parent: int, act: Callable[[], object]) -> None:
    """A parent that is killed cannot stop its children, so each child watches for its death."""

    def look_out() -> None:
        while os.getppid() == parent:
            sleep(0.2)
        act()

    threading.Thread(target=look_out, daemon=True).start()


def _end(parts: list[Part]) -> None:
    deadline = monotonic() + STOP_SECONDS
    for part in parts:
        part.signal(signal.SIGTERM)
    for part in parts:
        # A keeper's sentinel stays open until its worker has ended too.
        wait([part.process.sentinel], max(0, deadline - monotonic()))
        part.signal(signal.SIGKILL)
        part.process.kill()
        part.process.join()

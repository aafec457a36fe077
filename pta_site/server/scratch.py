"""Folders for temporary files. These contain users' texts, and a killed process leaves them."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp

from annotators.core.home import home, locked


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A new folder. Those that no running process holds any more are removed first."""
    parent = home() / "tmp"
    with ExitStack() as stack:
        with locked("tmp.lock"):
            parent.mkdir(exist_ok=True)
            for other in parent.iterdir():
                with suppress(OSError), _held(other):
                    rmtree(other)
            folder = Path(mkdtemp(dir=parent))
            stack.enter_context(_held(folder))
        stack.callback(rmtree, folder, ignore_errors=True)
        yield folder


def empty(folder: Path) -> None:
    """The folder itself stays, because a full disk would have no room to make it again."""
    for path in folder.glob("*"):
        with suppress(OSError):
            rmtree(path) if path.is_dir() else path.unlink()


@contextmanager
def _held(folder: Path) -> Iterator[None]:
    """Raises an OSError if another process holds it."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)

"""PTA_HOME: the folder that holds an installation's data."""

import fcntl
import os
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from secrets import token_bytes
from tempfile import NamedTemporaryFile
from time import sleep

from platformdirs import user_data_path

from annotators.core.errors import UserError

SQLITE_FILE = "pta.sqlite3"
LONGEST_SOCKET_PATH = 100


def home() -> Path:
    path = Path(os.environ.get("PTA_HOME") or user_data_path("pta")).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(path, os.W_OK):
            raise PermissionError
    except OSError:
        raise UserError(
            f"PTA cannot keep its data in {path}. Set PTA_HOME to a folder that you may write to."
        ) from None
    return path


def secret(name: str, size: int) -> str:
    """A random key, made on first use and readable only by this user."""
    path = home() / name
    with locked("keys.lock"):
        if not path.exists():
            write_private(path, urlsafe_b64encode(token_bytes(size)))
        return path.read_text().strip()


def write_private(path: Path, content: bytes) -> None:
    """Writes all of the content or nothing. Only this user can read the file."""
    with NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)


def redis_socket() -> Path:
    """In the home, unless that makes the path too long for a socket."""
    path = home() / "redis.sock"
    if len(bytes(path)) <= LONGEST_SOCKET_PATH:
        return path
    folder = Path(f"/tmp/pta-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    if found.st_uid != os.getuid() or found.st_mode & 0o077:
        raise UserError(
            f"Other users of this computer have access to {folder}. Remove it, or choose a "
            "shorter PTA_HOME."
        )
    return folder / f"{sha256(bytes(path)).hexdigest()[:16]}.sock"


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Keeps out the other processes that use this home."""
    with (home() / name).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def sole_app(advice: str) -> Iterator[Path]:
    """Refuses a home that another app is running on, after waiting a few seconds in case it is
    stopping. Yields the file to which the app writes its address."""
    path = home() / "app.lock"
    with path.open("a") as lock:
        for _ in range(30):
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                sleep(0.1)
        else:
            where = path.read_text() or "another window"
            raise UserError(f"PTA is already running on the data in {home()} ({where}). {advice}")
        lock.truncate(0)
        yield path

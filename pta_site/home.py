"""PTA_HOME: the folder that holds an installation's data."""

import fcntl
import os
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_bytes

from platformdirs import user_data_path


def home() -> Path:
    path = Path(os.environ.get("PTA_HOME") or user_data_path("pta")).expanduser().resolve()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def secret(name: str) -> str:
    """A random key, made on first use and readable only by this user."""
    path = home() / name
    with locked(f"{name}.lock"):
        if not path.exists():
            path.touch(mode=0o600)
            path.write_text(urlsafe_b64encode(token_bytes(32)).decode())
        return path.read_text().strip()


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Keeps out the other processes that use this home."""
    with (home() / name).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield

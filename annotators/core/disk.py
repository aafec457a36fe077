"""Recognising a full disk, which every library reports in its own way."""

import errno
import shutil
import sqlite3
from pathlib import Path

DISK_FULL = (
    "The disk of the computer that runs PTA is full, so nothing new can be saved. Free some "
    "space on it, or ask an admin to do so. What was saved before is safe."
)
# With less, SQLite soon fails, and often calls that an I/O error.
LEAST_FREE_BYTES = 2 * 2**20
POSTGRES_DISK_FULL = "53100"


def is_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < LEAST_FREE_BYTES


def caused(error: BaseException | None) -> bool:
    """Whether a full disk led to this error."""
    return error is not None and (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorcode", None)
        in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
        or getattr(error, "sqlstate", None) == POSTGRES_DISK_FULL
        or caused(error.__cause__ or error.__context__)
    )

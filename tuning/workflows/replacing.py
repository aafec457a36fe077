"""Writing a user's file, so that a failure leaves the earlier one as it was."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import IO

from annotators.core.errors import UserError


def check_writable(path: Path) -> None:
    """Call it before long work, whose result would be lost."""
    if path.is_dir():
        raise UserError(f"{path} is a folder. Give the name of a file.")
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent}. Create it, or choose another folder.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise UserError(f"You do not have permission to write to {path}. Choose another place.")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    check_writable(path)
    if path.exists() and not path.is_file():
        # A pipe or a device is written to, and never replaced.
        with path.open("wb") as target:
            yield target
        return
    path = path.resolve()
    partial = path.with_name(f".pta-{token_hex(4)}.part")
    try:
        with partial.open("xb") as target:
            yield target
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)

"""Checks that a vocabulary is within the size limit."""

import re

from tuning.gold import limits
from tuning.gold.files import File
from tuning.gold.unpacking import TooMuch


def check_count(concepts: int) -> None:
    if concepts > limits.MAX_CONCEPTS:
        raise TooMuch(f"a vocabulary of more than {limits.MAX_CONCEPTS:,} concepts")


def check_marks(file: File, mark: re.Pattern[bytes], spare: int = 0) -> None:
    """Counts a marker that every concept has once. This is much faster than reading the file."""
    count = -spare
    with file.open() as stream:
        while piece := stream.read(limits.MB):
            count += len(mark.findall(piece))
            check_count(count)

"""One file, as bytes and as text."""

import io
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from posixpath import basename, splitext
from typing import Any

import chardet

from annotators.core.errors import UserError

HEAD = 20_000
# So much of a file decides its encoding. Detection takes three times that in memory.
ENCODING_BYTES = 10_000_000
# Keyword zips name their language in a file, and INCEpTION describes its project in one.
_PAPERWORK = re.compile(r"readme|licen[cs]e|copying|citation|lan|language|exportedproject", re.I)
_FENCE = re.compile(rb"^```\w*(?=\s*$)", re.M)


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


class File:
    """Its content is in memory or, for a large text, left on disk."""

    def __init__(self, name: str, content: bytes | Path, workbook: bool = False) -> None:
        self.name = printable(name)
        if isinstance(content, bytes) and content.startswith(b"```"):
            # What is copied from a chat comes in a code fence.
            content = _FENCE.sub(b"", content)
        self._content = content
        self.size = len(content) if isinstance(content, bytes) else content.stat().st_size
        self.workbook = workbook
        self.base = basename(self.name)
        self.stem, suffix = splitext(self.base)
        self.suffix = suffix.lower()
        self.chosen_encoding: str | None = None
        # Why it could not be unpacked, if it could not.
        self.damage = ""
        # Told how many bytes of the file have been read.
        self.on_read: Callable[[int], None] | None = None

    @property
    def is_paperwork(self) -> bool:
        return bool(_PAPERWORK.fullmatch(self.stem)) or self.suffix == ".conf"

    def open(self) -> io.BufferedReader:
        content = self._content
        raw = io.BytesIO(content) if isinstance(content, bytes) else io.FileIO(content)
        return _Watched(raw, self.on_read)

    @cached_property
    def encoding(self) -> str | None:
        if self.chosen_encoding:
            return self.chosen_encoding
        with self.open() as stream:
            return chardet.detect(stream.read(ENCODING_BYTES + 1), max_bytes=ENCODING_BYTES)[
                "encoding"
            ]

    def stream(self, newline: str | None = None) -> io.TextIOWrapper:
        if not self.encoding:
            raise self.unreadable()
        # A byte order mark is no part of the text. Bytes that do not fit the encoding are
        # replaced, which the check for misreadings reports.
        codec = "utf-8-sig" if self.encoding in ("ascii", "utf-8") else self.encoding
        return io.TextIOWrapper(self.open(), codec, "replace", newline)

    def unreadable(self) -> UserError:
        return UserError(f"{self.name} is not readable text. Save it as UTF-8 and try again.")

    def text(self) -> str:
        """With its own line ends, which offsets may count."""
        with self.stream(newline="") as stream:
            return stream.read()

    def lines(self) -> Iterator[tuple[str, str]]:
        """Each line's place, and the line without its end."""
        with self.stream() as stream:
            for number, line in enumerate(stream, 1):
                yield self.line(number), line.rstrip("\n")

    def line(self, number: int) -> str:
        return f"{self.name}, line {number}"

    @cached_property
    def head(self) -> str:
        """The beginning, by which formats are recognised. Empty for what is not text."""
        if self.workbook or not self.encoding:
            return ""
        with self.stream() as stream:
            head = stream.read(HEAD)
        return "" if head.count("\0") * 20 > len(head) else head.lstrip()


class _Watched(io.BufferedReader):
    def __init__(self, raw: Any, on_read: Callable[[int], None] | None) -> None:
        super().__init__(raw)
        self.on_read = on_read

    def read1(self, size: int = -1) -> bytes:
        if self.on_read:
            self.on_read(self.tell())
        return super().read1(size)

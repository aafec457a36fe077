"""The files in what a user gives: files, folders and archives, as bytes and as text."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from posixpath import basename, splitext
from typing import IO, Any

from charset_normalizer import from_bytes

from annotators.errors import UserError
from tuning.gold import limits

HEAD = 20_000
_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh[1-9]1AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DAMAGED = (
    *(OSError, EOFError, ValueError, RuntimeError, OverflowError),
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
)
# What operating systems and editors leave in folders.
_LITTER = re.compile(r"(^|/)(\.[^./]|__MACOSX/|~\$|Thumbs\.db$|desktop\.ini$)")
_FENCE = re.compile(rb"^```\w*(?=\s*$)", re.M)
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


class File:
    def __init__(self, name: str, data: bytes, workbook: bool = False) -> None:
        self.name = printable(name)
        # What is copied from a chat comes in a code fence.
        self.data = _FENCE.sub(b"", data) if data.startswith(b"```") else data
        self.workbook = workbook
        self.base = basename(self.name)
        self.stem, suffix = splitext(self.base)
        self.suffix = suffix.lower()
        # Told how many bytes of the file have been read.
        self.on_read: Callable[[int], None] | None = None

    @cached_property
    def encoding(self) -> str | None:
        # Judging how plausible the text looks would take some valid UTF-8 for cp1252.
        match = from_bytes(
            self.data,
            cp_isolation=["utf_8", "utf_16", "cp1252"],
            steps=1,
            chunk_size=1,
            threshold=100,
            preemptive_behaviour=False,
        ).best()
        return None if match is None else match.encoding.replace("utf_8", "utf_8_sig")

    def stream(self, newline: str | None = None) -> io.TextIOWrapper:
        if not self.encoding:
            raise UserError(f"{self.name} is not readable text. Save it as UTF-8 and try again.")
        return io.TextIOWrapper(_Watched(self), self.encoding, "replace", newline)

    def text(self) -> str:
        """With its own line ends, which offsets may count."""
        return self.stream(newline="").read()

    def lines(self) -> Iterator[tuple[str, str]]:
        """Each line's place, and the line without its end."""
        for number, line in enumerate(self.stream(), 1):
            yield self.line(number), line.rstrip("\n")

    def line(self, number: int) -> str:
        return f"{self.name}, line {number}"

    @cached_property
    def head(self) -> str:
        """The beginning, by which formats are recognised. Empty for what is not text."""
        head = "" if self.workbook or not self.encoding else self.stream().read(HEAD)
        return "" if head.count("\0") * 20 > len(head) else head.lstrip()


class _Watched(io.BytesIO):
    def __init__(self, file: File) -> None:
        super().__init__(file.data)
        self.on_read = file.on_read

    def read1(self, size: int | None = -1) -> bytes:
        if self.on_read:
            self.on_read(self.tell())
        return super().read1(size)


class TooMuch(UserError):
    def __init__(self, what: str) -> None:
        super().__init__(f"This is {what}, which is PTA's limit. Use a part of it.")


def unpacks_within(paths: Sequence[Path], size: int) -> bool:
    """Whether archives hold at most that many bytes. Damage is left for reading to report."""
    try:
        collect(paths, size)
    except UserError as error:
        return not isinstance(error, TooMuch)
    return True


def collect(paths: Sequence[Path], most_unpacked: int | None = None) -> list[File]:
    """Every file, in the order of their names. Archives are unpacked in memory only."""
    try:
        found = [pair for path in paths for pair in _walk(path)]
        if sum(path.stat().st_size for _, path in found) > limits.MAX_BYTES:
            raise TooMuch(f"larger than {limits.MAX_BYTES // limits.MB:,} MB")
        unpacker = _Unpacker(most_unpacked or limits.MAX_UNPACKED_BYTES)
        files = [file for name, path in found for file in unpacker.open(name, path.read_bytes())]
    except OSError as error:
        raise UserError(f"{error.filename} cannot be read: {error.strerror}.") from error
    return sorted(files, key=lambda file: file.name)


def _walk(path: Path) -> Iterator[tuple[str, Path]]:
    if not path.exists():
        raise UserError(f"There is no file or folder {path}. Check the name.")
    if not path.is_dir():
        yield path.name, path
        return
    for count, inner in enumerate(path.rglob("*"), 1):
        if count > limits.MAX_FILES:
            raise TooMuch(f"more than {limits.MAX_FILES:,} files")
        name = inner.relative_to(path).as_posix()
        if not _LITTER.search(name) and inner.is_file():
            yield name, inner


class _Unpacker:
    """Holds all archives together to the limits, by the sizes they declare where they do."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.size = self.count = 0

    def open(self, name: str, data: bytes, depth: int = 0) -> list[File]:
        try:
            members = self._members(name, data)
            if members is None:
                workbook = data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))
                return [File(name, data, workbook)]
            if depth == limits.MAX_NESTING:
                raise UserError(
                    f"{name} is an archive nested more than {limits.MAX_NESTING} deep, "
                    "which is PTA's limit. Unpack it first."
                )
            return [
                file
                for inner, content in members
                if not _LITTER.search(inner)
                for file in self.open(inner, content, depth + 1)
            ]
        except _DAMAGED as error:
            raise UserError(
                f"{name} cannot be unpacked: it is damaged, incomplete or has a password. "
                "Download or save it again."
            ) from error

    def _members(self, name: str, data: bytes) -> Iterator[tuple[str, bytes]] | None:
        if data.startswith((b"PK\3\4", b"PK\5\6")):
            archive = zipfile.ZipFile(io.BytesIO(data))
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            self._charge(sum(entry.file_size for entry in entries), len(entries))
            if _WORKBOOK_PARTS.intersection(archive.namelist()):
                return None
            return ((f"{name}/{e.filename}", archive.open(e).read(e.file_size)) for e in entries)
        opener = next((way for magic, way in _COMPRESSED.items() if re.match(magic, data)), None)
        if opener and _is_tar(opener(io.BytesIO(data)).read(512)):
            return self._untar(name, data)
        if opener:
            return self._decompress(name, opener(io.BytesIO(data)))
        return self._untar(name, data) if _is_tar(data) else None

    def _untar(self, name: str, data: bytes) -> Iterator[tuple[str, bytes]]:
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            for entry in archive:
                self._charge(entry.size, 1)
                if entry.isfile() and (member := archive.extractfile(entry)):
                    yield f"{name}/{entry.name}", member.read()

    def _decompress(self, name: str, stream: IO[bytes]) -> Iterator[tuple[str, bytes]]:
        # A stream declares no size, so it is measured before any of it is kept.
        while piece := stream.read(limits.MB):
            self._charge(len(piece), 0)
        stream.seek(0)
        yield re.sub(r"\.(gz|bz2|xz)$", "", name), stream.read()

    def _charge(self, size: int, count: int) -> None:
        self.size += size
        self.count += count
        if self.size > self.most:
            raise TooMuch(f"larger than {self.most // limits.MB:,} MB unpacked")
        if self.count > limits.MAX_FILES:
            raise TooMuch(f"more than {limits.MAX_FILES:,} files")


def _is_tar(data: bytes) -> bool:
    return data[257:263] in (b"ustar\0", b"ustar ")

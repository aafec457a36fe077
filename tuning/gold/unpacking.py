"""Finds the files in what a user gives: files, folders and archives, within the limits."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from annotators.core.errors import UserError
from tuning.gold import limits
from tuning.gold.files import File

# A larger text file is left on disk.
IN_MEMORY = 8 * limits.MB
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
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
_WORKBOOK_STARTS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")


class TooMuch(UserError):
    def __init__(self, what: str) -> None:
        super().__init__(f"This is {what}, which is PTA's limit. Use only a part of it.")


def unpacks_within(paths: Sequence[Path], size: int) -> bool:
    """Whether archives hold at most that many bytes. Damage is left for reading to report."""
    try:
        collect(paths, size)
    except UserError as error:
        return not isinstance(error, TooMuch)
    return True


def collect(
    paths: Sequence[Path],
    most_unpacked: int | None = None,
    unopened: tuple[str, ...] = (),
    keep_damaged: bool = False,
) -> list[File]:
    """Every file, in the order of their names. Archives are unpacked in memory only.

    A file whose name ends in one of `unopened` is never taken for an archive, and stays on disk.
    With `keep_damaged`, what cannot be unpacked is an empty file that names its `damage`.
    """
    try:
        found = [pair for path in paths for pair in _walk(path)]
        if sum(path.stat().st_size for _, path in found) > limits.MAX_BYTES:
            raise TooMuch(f"larger than {limits.MAX_BYTES // limits.MB:,} MB")
        unpacker = _Unpacker(most_unpacked or limits.MAX_UNPACKED_BYTES, unopened, keep_damaged)
        files = [file for name, path in found for file in unpacker.open_path(name, path)]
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

    def __init__(self, most: int, unopened: tuple[str, ...], keep_damaged: bool) -> None:
        self.most, self.unopened, self.keep_damaged = most, unopened, keep_damaged
        self.size = self.count = 0

    def open_path(self, name: str, path: Path) -> list[File]:
        if name.lower().endswith(self.unopened):
            return [File(name, path)]
        if path.stat().st_size > IN_MEMORY:
            with path.open("rb") as stream:
                start = stream.read(tarfile.BLOCKSIZE)
            if not (start.startswith(_WORKBOOK_STARTS) or _opener(start) or _is_tar(start)):
                return [File(name, path)]
        return self.open(name, path.read_bytes())

    def open(self, name: str, data: bytes, depth: int = 0) -> list[File]:
        if name.lower().endswith(self.unopened):
            return [File(name, data)]
        try:
            members = self._members(name, data)
            if members is None:
                return [File(name, data, workbook=data.startswith(_WORKBOOK_STARTS))]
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
            file = File(name, b"")
            file.damage = (
                f"{file.name} cannot be unpacked: it is damaged, incomplete or has a password. "
                "Download or save it again."
            )
            if self.keep_damaged:
                return [file]
            raise UserError(file.damage) from error

    def _members(self, name: str, data: bytes) -> Iterator[tuple[str, bytes]] | None:
        if data.startswith((b"PK\3\4", b"PK\5\6")):
            archive = zipfile.ZipFile(io.BytesIO(data))
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            self._charge(sum(entry.file_size for entry in entries), len(entries))
            if _WORKBOOK_PARTS.intersection(archive.namelist()):
                return None
            return ((f"{name}/{e.filename}", archive.open(e).read(e.file_size)) for e in entries)
        if not (opener := _opener(data)):
            return self._untar(name, io.BytesIO(data)) if _is_tar(data) else None
        is_tar = _is_tar(opener(io.BytesIO(data)).read(tarfile.BLOCKSIZE))
        return (self._untar if is_tar else self._decompress)(name, opener(io.BytesIO(data)))

    def _untar(self, name: str, stream: Any) -> Iterator[tuple[str, bytes]]:
        with tarfile.TarFile(fileobj=_InPieces(stream)) as archive:
            for entry in archive:
                self._charge(entry.size + entry.offset_data - entry.offset, 1)
                if entry.isfile() and (member := archive.extractfile(entry)):
                    content = io.BytesIO()
                    shutil.copyfileobj(member, content, limits.MB // 2)
                    yield f"{name}/{entry.name}", content.getvalue()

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


class _InPieces(io.BufferedReader):
    """tarfile reads a header whole, at whatever size it declares, before anyone can count it."""

    def read(self, size: int | None = -1) -> bytes:
        if size is None or not 0 <= size <= limits.MB:
            raise tarfile.ReadError("oversized header")
        return super().read(size)


def _opener(data: bytes) -> Callable[[IO[bytes]], Any] | None:
    return next((way for magic, way in _COMPRESSED.items() if re.match(magic, data)), None)


def _is_tar(data: bytes) -> bool:
    return data[257:263] in (b"ustar\0", b"ustar ")

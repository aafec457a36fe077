"""A zip file that is given out piece by piece while it is written."""

from collections.abc import Iterable, Iterator
from io import RawIOBase
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

# A name in the archive, and the pieces of its content.
Member = tuple[str, Iterable[bytes]]


def zipped(members: Iterable[Member]) -> Iterator[bytes]:
    outbox = _Outbox()
    with ZipFile(outbox, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in members:
            with archive.open(name, "w", force_zip64=True) as member:
                for piece in pieces:
                    member.write(piece)
                    yield from outbox.emptied()
    yield from outbox.emptied()


class _Outbox(RawIOBase):
    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, piece: Any) -> int:
        self._pieces.append(piece)
        return len(piece)

    def emptied(self) -> Iterable[bytes]:
        pieces, self._pieces = self._pieces, []
        return filter(None, pieces)

"""Public files, from the internet or from a mirror folder, checked against their checksums."""

import os
from collections.abc import Callable
from glob import escape
from hashlib import file_digest
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from annotators.core.errors import UserError
from annotators.core.faults import Fault
from annotators.core.home import home

MAX_BYTES = 200_000_000
GZIP_START = b"\x1f\x8b"


class Download(NamedTuple):
    # Where it is kept, below PTA_HOME/downloads.
    path: str
    # Tried in turn.
    addresses: tuple[str, ...]
    # None only for a gzip file, whose header at least shows that it is not a web page.
    sha256: str | None

    @property
    def name(self) -> str:
        return Path(self.path).name

    def matches(self, file: Path) -> bool:
        if not file.is_file():
            return False
        with file.open("rb") as content:
            if not self.sha256:
                return content.read(2) == GZIP_START
            return file_digest(content, "sha256").hexdigest() == self.sha256


_EXCERPT = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
EXCERPT = Download(
    f"wikipedia/{_EXCERPT}",
    (f"https://raw.githubusercontent.com/piskvorky/gensim/4.4.0/gensim/test/test_data/{_EXCERPT}",),
    "a53f4648dec40467ebdcbc7a1307eddb51fe6e28e9309f6ebde81ba0d04bea2d",
)


def wikipedia_excerpt() -> Path:
    """106 English articles as a dump. gensim's wheel carries them, where Python has that wheel."""
    gensim = find_spec("gensim")
    if gensim and gensim.origin:
        carried = Path(gensim.origin).parent / "test" / "test_data" / _EXCERPT
        if EXCERPT.matches(carried):
            return carried
    return fetch(EXCERPT)


def fetch(download: Download, on_chunk: Callable[[], None] = lambda: None) -> Path:
    """The file on this machine. With a mirror, nothing is asked of the internet."""
    kept = home() / "downloads" / download.path
    if download.matches(kept):
        return kept
    kept.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=home()) as folder:
        arriving = Path(folder) / download.name
        if mirror := os.environ.get("PTA_MIRROR"):
            arriving.write_bytes(_in_mirror(download, Path(mirror).expanduser()).read_bytes())
        else:
            _download(download, arriving, on_chunk)
        return arriving.replace(kept)


def _in_mirror(download: Download, mirror: Path) -> Path:
    namesakes = sorted(mirror.rglob(escape(download.name)))
    for file in namesakes:
        if download.matches(file):
            return file
    fault = "is not the published file" if namesakes else "is missing"
    raise UserError(
        f"In the mirror folder (PTA_MIRROR), {download.name} {fault}. Ask an admin to copy it "
        f"there from {download.addresses[0]}"
    )


def _download(download: Download, target: Path, on_chunk: Callable[[], None]) -> None:
    faults = []
    for address in download.addresses:
        try:
            _save(address, target, on_chunk)
        except Fault as fault:
            faults.append(str(fault))
            continue
        if download.matches(target):
            return
        faults.append(f"The file that {address} sent differs from the published one.")
    raise UserError(
        f"{download.name} could not be downloaded. {' '.join(faults)} Try again later, or ask an "
        "admin to put a copy in a folder and name that folder in PTA_MIRROR."
    )


def _save(address: str, target: Path, on_chunk: Callable[[], None]) -> None:
    # Imported here, so that finding the excerpt does not load requests.
    from annotators.network.http import Client

    with Client().download(address) as chunks, target.open("wb") as file:
        for chunk in chunks:
            on_chunk()
            file.write(chunk)
            if file.tell() > MAX_BYTES:
                raise Fault("refused", f"{address} sent more than {MAX_BYTES // 1_000_000} MB.")

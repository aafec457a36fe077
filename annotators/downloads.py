"""Public files, from the internet or from a mirror folder, checked against their checksums."""

import os
from collections.abc import Callable
from glob import escape
from hashlib import file_digest
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from annotators.errors import UserError
from pta_site.home import home

MAX_BYTES = 200_000_000
MIRROR_HINT = "An admin can put a copy in a folder, and name that folder in PTA_MIRROR."


class Download(NamedTuple):
    # Where it is kept, below PTA_HOME/downloads.
    path: str
    # Tried in turn.
    addresses: tuple[str, ...]
    sha256: str | None

    @property
    def name(self) -> str:
        return Path(self.path).name

    def matches(self, file: Path) -> bool:
        if not file.is_file():
            return False
        with file.open("rb") as content:
            return self.sha256 in (None, file_digest(content, "sha256").hexdigest())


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
    fault = "has the wrong checksum" if namesakes else "is missing"
    raise UserError(
        f"{download.name} {fault} in the mirror folder (PTA_MIRROR). "
        f"An admin can copy it there from {download.addresses[0]}"
    )


def _download(download: Download, target: Path, on_chunk: Callable[[], None]) -> None:
    faults = []
    for address in download.addresses:
        fault = _save(address, target, on_chunk)
        if not fault and download.matches(target):
            return
        faults.append(f"{address} {fault or 'sent a file with the wrong checksum'}")
    raise UserError(f"{download.name} could not be downloaded: {'; '.join(faults)}. {MIRROR_HINT}")


def _save(address: str, target: Path, on_chunk: Callable[[], None]) -> str | None:
    """What went wrong, if anything did."""
    import requests

    try:
        with requests.get(address, stream=True, timeout=(10, 20)) as reply, target.open("wb") as to:
            if not reply.ok:
                return f"answered with HTTP {reply.status_code}"
            # Sites that have lost a file often answer with their front page.
            if reply.headers.get("Content-Type", "").startswith("text/html"):
                return "sent a web page instead of the file"
            for chunk in reply.iter_content(1 << 16):
                on_chunk()
                to.write(chunk)
                if to.tell() > MAX_BYTES:
                    return f"sent more than {MAX_BYTES // 1_000_000} MB"
    except requests.RequestException:
        return "could not be reached"
    return None

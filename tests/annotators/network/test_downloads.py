import gzip
from functools import partial
from hashlib import sha256
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from annotators.core.errors import UserError
from annotators.network import downloads
from annotators.network.downloads import Download, fetch

CONTENT = b"the published file"
CHECKSUM = sha256(CONTENT).hexdigest()


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PTA_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("PTA_MIRROR", raising=False)
    return tmp_path / "home"


@pytest.fixture
def site(tmp_path, home):
    """The address at which the files of `tmp_path` are served."""
    (tmp_path / "good").write_bytes(CONTENT)
    (tmp_path / "changed").write_bytes(b"<html>This domain is for sale")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as web:
        Thread(target=web.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{web.server_port}"
        web.shutdown()


def test_addresses_are_tried_in_turn_and_the_file_is_kept(site, tmp_path):
    download = Download("set/a.ttl", (f"{site}/gone", f"{site}/changed", f"{site}/good"), CHECKSUM)
    assert fetch(download).read_bytes() == CONTENT
    (tmp_path / "good").unlink()
    assert fetch(download).read_bytes() == CONTENT


def test_a_kept_file_that_was_damaged_is_fetched_again(site):
    download = Download("set/a.ttl", (f"{site}/good",), CHECKSUM)
    fetch(download).write_bytes(CONTENT[:5])
    assert fetch(download).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("name", "checksum", "cause"),
    [
        ("gone", CHECKSUM, "HTTP 404"),
        ("changed", CHECKSUM, "differs from the published"),
        ("changed", None, "differs from the published"),
    ],
)
def test_a_failed_download_names_its_cause_and_leaves_nothing(site, home, name, checksum, cause):
    with pytest.raises(UserError, match=f"{cause}.*PTA_MIRROR"):
        fetch(Download("set/a.gz", (f"{site}/{name}",), checksum))
    assert not [path for path in home.rglob("*") if path.is_file()]


def test_a_gzip_file_needs_no_checksum(site, tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(CONTENT))
    assert gzip.decompress(fetch(Download("a.gz", (f"{site}/a.gz",), None)).read_bytes()) == CONTENT


def test_a_download_stops_at_the_size_limit(site, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_BYTES", 5)
    with pytest.raises(UserError, match="sent more than"):
        fetch(Download("a.ttl", (f"{site}/good",), CHECKSUM))


def test_a_mirror_replaces_the_internet(site, tmp_path, monkeypatch):
    mirror = tmp_path / "mirror"
    (mirror / "anywhere").mkdir(parents=True)
    monkeypatch.setenv("PTA_MIRROR", str(mirror))
    download = Download("set/a.ttl", (f"{site}/good",), CHECKSUM)
    with pytest.raises(UserError, match=f"a.ttl is missing.*{site}/good"):
        fetch(download)
    (mirror / "a.ttl").write_bytes(b"a namesake")
    with pytest.raises(UserError, match="not the published file"):
        fetch(download)
    (mirror / "anywhere" / "a.ttl").write_bytes(CONTENT)
    assert fetch(download).read_bytes() == CONTENT


def test_without_gensim_the_excerpt_comes_from_the_mirror(home, monkeypatch):
    carried = downloads.wikipedia_excerpt() if downloads.find_spec("gensim") else pytest.skip()
    monkeypatch.setenv("PTA_MIRROR", str(carried.parent))
    monkeypatch.setattr(downloads, "find_spec", lambda name: None)
    fetched = downloads.wikipedia_excerpt()
    assert fetched.is_relative_to(home)
    assert fetched.read_bytes() == carried.read_bytes()

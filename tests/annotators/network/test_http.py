import gzip

import pytest

from annotators.core.faults import Fault
from annotators.network import http
from annotators.network.http import Client, Request, Response
from tests.services.loopback import HANG, serve


@pytest.fixture
def server():
    with serve("wat") as running:
        yield running


def ask(server):
    return Request("GET", f"{server.address}?text=hello&lang=en")


def test_a_packed_reply_is_unpacked_but_not_without_bound(server, monkeypatch):
    server.intercept = lambda asked: (200, gzip.compress(b"7" * 999), {"Content-Encoding": "gzip"})
    assert Client().send(ask(server)).body == b"7" * 999
    monkeypatch.setattr(http, "LARGEST_REPLY", 500)
    with pytest.raises(Fault, match="sent more than"):
        Client().send(ask(server))


@pytest.mark.parametrize("answer", [HANG, (200, "[1,", {"Content-Length": 10})])
def test_a_reply_that_never_comes_or_never_ends_times_out(server, answer):
    server.intercept = lambda asked: answer
    with pytest.raises(Fault, match=r"did not answer within 0\.05 seconds"):
        Client(timeout=0.05).send(ask(server))


def test_a_reply_that_is_cut_short_is_a_fault(server):
    server.intercept = lambda asked: (200, "[]", {"Content-Length": 10, "Connection": "close"})
    with pytest.raises(Fault, match="closed the connection"):
        Client().send(ask(server))


def test_a_web_page_is_quoted_by_its_title():
    page = b"<html><head><style>p {}</style><title>Proxy sign-in</title></head></html>"
    assert str(Response("host", 200, {}, page).fault("failed", "x")).endswith("“Proxy sign-in”")


@pytest.mark.parametrize("date", ["Mon, 01 Jan 99999999999 00:00:00 GMT", "soon"])
def test_a_retry_after_that_means_nothing_is_ignored(date):
    assert Response("host", 503, {"Retry-After": date}, b"").fault("busy", "x").wait == 0


def test_a_download_follows_redirects(server):
    moved = (302, "", {"Location": ask(server).url.replace("hello", "moved")})
    server.intercept = lambda asked: moved if asked.text == "hello" else (200, "the file")
    with Client().download(ask(server).url) as pieces:
        assert b"".join(pieces) == b"the file"

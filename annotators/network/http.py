"""The one HTTP client: kept-alive connections, bounded replies, and failures as `Fault`s."""

import json
import logging
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from email.utils import mktime_tz, parsedate_tz
from typing import Any, Literal
from urllib.parse import urlsplit

import requests
from msgspec import Struct
from requests.adapters import HTTPAdapter
from urllib3.exceptions import ConnectTimeoutError, HTTPError, ReadTimeoutError

from annotators.core.faults import Fault, Kind

MOST_CONNECTIONS = 64
CONNECT_SECONDS = 10
LARGEST_REPLY = 32 * 2**20
HEADERS = {"User-Agent": "PTA (tunes semantic annotators)", "Accept-Encoding": "gzip"}
STATUSES: dict[int, tuple[Kind, str]] = {
    401: ("setup", "refused the key"),
    402: ("quota", "says that its quota or credit is used up"),
    # Firewalls answer 403 to texts that they dislike.
    403: ("refused", "denied access"),
    404: ("setup", "has nothing at this address"),
    405: ("setup", "does not accept this kind of request at this address"),
    408: ("busy", "stopped waiting for the request"),
    413: ("refused", "found the request too long"),
    414: ("refused", "found the request too long"),
    429: ("busy", "is getting too many requests"),
    503: ("busy", "is unavailable"),
}
PAGE_TITLE = re.compile(r"<title>\s*([^<\s][^<]*)</title>", re.IGNORECASE)

# It logs whole URLs, and some services want their key there.
logging.getLogger("urllib3").propagate = False


class Request(Struct, frozen=True):
    method: Literal["GET", "POST"]
    url: str
    query: dict[str, str] = {}
    form: dict[str, str] = {}
    json: dict[str, Any] | None = None
    body: str | None = None
    headers: dict[str, str] = {}
    # The user and password of HTTP Basic.
    login: tuple[str, str] | None = None


class Response(Struct, frozen=True):
    host: str
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode("utf-8-sig", errors="replace")

    def json(self) -> Any:
        """None where the body is not JSON."""
        try:
            return json.loads(self.text)
        except (ValueError, RecursionError):
            return None

    def fault(self, kind: Kind, what: str) -> Fault:
        """Quotes the body, or a web page's title, uncut: a key in it must be hidden first."""
        words = self.text.strip()
        if title := PAGE_TITLE.search(words[:10_000]):
            words = title[1]
        said = f": “{words}”" if words else "."
        message = f"{self.host} {what} (HTTP {self.status}){said}"
        return Fault(kind, message, _seconds(self.headers.get("Retry-After", "")), self.status)

    def check(self) -> None:
        """Raises what the status means."""
        if self.status in STATUSES:
            raise self.fault(*STATUSES[self.status])
        if self.status >= 500:
            raise self.fault("failed", "had an internal error")
        if self.status >= 400:
            raise self.fault("refused", "refused the request")
        if self.status >= 300:
            target = self.headers.get("Location", "another address").partition("?")[0]
            raise Fault("setup", f"{self.host} redirects to {target}, which PTA does not follow.")


class Client:
    """Threads may share one. Each method makes one attempt: `faults.retrying` makes more."""

    def __init__(self, timeout: float = 30) -> None:
        self.timeout = timeout
        self._session = requests.Session()
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(pool_maxsize=MOST_CONNECTIONS))
        self._environment: dict[str, Mapping[str, Any]] = {}

    def send(self, request: Request) -> Response:
        """The reply, whatever its status. A redirect is not followed: it could leak a key."""
        host, body, deadline = _host(request.url), bytearray(), time.monotonic() + self.timeout
        with self._open(request, follow=False) as reply:
            while piece := reply.raw.read1(2**16, decode_content=True):
                body += piece
                if len(body) > LARGEST_REPLY:
                    raise Fault("refused", f"{host} sent more than {LARGEST_REPLY >> 20} MB.")
                if time.monotonic() > deadline:
                    raise requests.ReadTimeout
            return Response(host, reply.status_code, reply.headers, bytes(body))

    @contextmanager
    def download(self, url: str) -> Iterator[Iterator[bytes]]:
        """A public file in pieces. Follows redirects."""
        request = Request("GET", url, headers={"Accept-Encoding": "identity"})
        with self._open(request, follow=True) as reply:
            if not reply.ok:
                Response(_host(url), reply.status_code, reply.headers, b"").check()
            yield reply.iter_content(2**16)

    @contextmanager
    def _open(self, request: Request, follow: bool) -> Iterator[requests.Response]:
        host = _host(request.url)
        try:
            if host not in self._environment:
                # Looking up proxies costs more than the rest of a call.
                self._environment[host] = self._session.merge_environment_settings(
                    request.url, {}, True, None, None
                )
            prepared = requests.Request(
                request.method,
                request.url,
                HEADERS | request.headers,
                data=request.form if request.body is None else request.body.encode(),
                params=request.query,
                auth=request.login,
                json=request.json,
            ).prepare()
            timeout = min(CONNECT_SECONDS, self.timeout), self.timeout
            reply = self._session.send(
                prepared, timeout=timeout, allow_redirects=follow, **self._environment[host]
            )
            with closing(reply):
                yield reply
        except (requests.RequestException, HTTPError) as error:
            # The library's own messages hold the URL.
            raise self._explain(error, host) from None

    def _explain(self, error: Exception, host: str) -> Fault:
        reason = getattr(error.args[0], "reason", None) if error.args else None
        if isinstance(error, requests.exceptions.SSLError):
            return Fault(
                "unreachable", f"{host} does not offer a secure connection that PTA can trust."
            )
        if isinstance(reason, ConnectTimeoutError) or isinstance(
            error, requests.exceptions.ProxyError
        ):
            return Fault("unreachable", f"{host} cannot be reached.")
        if isinstance(error, requests.Timeout | ReadTimeoutError):
            return Fault("failed", f"{host} did not answer within {self.timeout:g} seconds.")
        if isinstance(error, ValueError):
            return Fault("setup", f"The address or a header for {host} is not valid.")
        return Fault("failed", f"{host} closed the connection before it had answered.")


def _host(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2]


def _seconds(retry_after: str) -> float:
    """Retry-After is a number of seconds or a date. No server is waited for beyond a day."""
    if re.fullmatch(r"\d+(\.\d+)?", retry_after.strip()):
        seconds = float(retry_after)
    else:
        date = parsedate_tz(retry_after)
        try:
            seconds = mktime_tz(date) - time.time() if date else 0
        except (ValueError, OverflowError):
            seconds = 0
    return min(max(seconds, 0), 86_400)

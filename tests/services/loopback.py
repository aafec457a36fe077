"""Annotation services on a loopback socket, with settable latency and failures."""

import json
import random
import re
import sys
from contextlib import contextmanager
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Lock, Thread
from time import monotonic
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit
from zlib import crc32

from annotators import registry
from tests.services.dialects import DIALECTS, RECIPES
from tests.services.dialects.dialect import Found

KEY = "planted-K3y/+7f0c9a"
# Answers that are no reply at all.
HANG, DROP = "hang", "drop"
PASSING = [
    (429, "Slow down", {"Retry-After": "0"}),
    (500, "Internal error"),
    (502, "Bad gateway"),
    (503, "Unavailable", {"Retry-After": "0"}),
    DROP,
]


class Seen(NamedTuple):
    method: str
    headers: Message
    # Of the URL, and of a form or a JSON body.
    fields: dict
    body: bytes
    at: float


def capitalised(text, fields):
    """Links each run of capitalised words to itself, with a score that is always the same."""
    return [
        (*name.span(), name[0], (crc32(name[0].encode()) % 99 + 1) / 100)
        for name in re.finditer(r"[A-Z]\w+(?: [A-Z]\w+)*", text)
    ]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fields = dict(parse_qsl(urlsplit(self.path).query, keep_blank_values=True))
        kind = self.headers.get("Content-Type", "")
        if kind == "application/json":
            fields |= json.loads(body)
        elif kind == "application/x-www-form-urlencoded":
            fields |= parse_qsl(body.decode(), keep_blank_values=True)
        answer = self.server.answer(Seen(self.command, self.headers, fields, body, monotonic()))
        if answer == HANG:
            self.server.stopped.wait()
        if answer in (HANG, DROP):
            self.close_connection = True
            return
        status, content, *headers = answer
        data = content if isinstance(content, str | bytes) else json.dumps(content)
        data = data.encode() if isinstance(data, str) else data
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **dict(*headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    """Its attributes can be changed while it runs.

    `find(text, fields)` gives (start, end, title, score) for each annotation. A share `failing` of
    the requests gets one of `failures`. `intercept(asked)` may give an answer of its own:
    (status, content), with headers as a third item, or HANG or DROP.
    """

    request_queue_size = 128

    def __init__(self, adapter, latency=0, failing=0, find=None, failures=PASSING, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/annotate"
        self.adapter, self.dialect, self.recipe = (
            adapter,
            DIALECTS[adapter],
            RECIPES.get(adapter, {}),
        )
        needs_key = registry.adapter(adapter)(recipe=self.recipe).needs_key
        self.key = KEY if needs_key or adapter == "chat" else ""
        self.latency, self.failing, self.failures = latency, failing, failures
        self.find, self.intercept = find or capitalised, lambda asked: None
        self.requests, self.asked = [], []
        self.connections = self.failed = self.most_at_once = self._at_once = 0
        self.stopped, self._lock, self._random = Event(), Lock(), random.Random(0)

    def annotator(self, **options):
        options = {"key": self.key, "recipe": self.recipe} | options
        return registry.adapter(self.adapter)(self.address, **options)

    def process_request(self, *arguments):
        self.connections += 1
        super().process_request(*arguments)

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def answer(self, seen):
        with self._lock:
            self.requests.append(seen)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
            fails = self._random.random() < self.failing and self._random.choice(self.failures)
            self.failed += bool(fails)
        self.stopped.wait(self.latency)
        with self._lock:
            self._at_once -= 1
        return fails or self._reply(self.dialect.asked(seen))

    def _reply(self, asked):
        self.asked.append(asked)
        if answer := self.intercept(asked):
            return answer
        if (asked.key or "") != self.key:
            return self.dialect.wrong_key(asked.key)
        text = asked.text

        def units(place):
            return len(text[:place].encode("utf-16-le")) // 2

        found = [
            Found(start, end, units(start), units(end), text[start:end], title, score)
            for start, end, title, score in self.find(text, asked.fields)
        ]
        return 200, self.dialect.reply(found, asked)


@contextmanager
def serve(adapter="tagme", **options):
    server = Server(adapter, **options)
    Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
    try:
        yield server
    finally:
        server.stopped.set()
        server.shutdown()
        server.server_close()


def endpoint_for(server, **fields):
    """An enabled endpoint with the server's key, and with no rate or quota unless given."""
    from annotators.endpoints.managing import new_endpoint, save_endpoint

    usual = {"address": server.address, "recipe": server.recipe, "enabled": True}
    fields = usual | {"rate": None, "daily_quota": None} | fields
    key = fields.pop("key", server.key)
    return save_endpoint(new_endpoint(server.adapter), fields, "a test", key)

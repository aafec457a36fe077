"""A model hub on loopback, which speaks enough of the protocol for the real client."""

import json
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.latest, self.commits, self.requests = {}, {}, []

    def publish(self, name, folder):
        files = {path.name: path.read_bytes() for path in sorted(folder.iterdir())}
        commit = self.latest[name] = sha1(b"".join(files.values())).hexdigest()
        self.commits[commit] = files
        return commit


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, urlsplit(self.path).path
        hub.requests.append(path)
        owner, model, *rest = path.removeprefix("/api/models").strip("/").split("/")
        if not (latest := hub.latest.get(f"{owner}/{model}")):
            return self.reply(b"{}", 404, {"X-Error-Code": "RepoNotFound"})
        commit = rest[1] if rest and rest[1] != "main" else latest
        if commit not in hub.commits:
            return self.reply(b"{}", 404, {"X-Error-Code": "RevisionNotFound"})
        files = hub.commits[commit]
        if rest[:1] == ["resolve"]:
            body = files[rest[2]]
            return self.reply(body, 200, {"X-Repo-Commit": commit, "ETag": sha1(body).hexdigest()})
        tree = [{"type": "file", "path": n, "size": len(b), "oid": n} for n, b in files.items()]
        about = tree if rest[:1] == ["tree"] else {"id": f"{owner}/{model}", "sha": commit}
        return self.reply(json.dumps(about).encode(), 200, {})

    do_HEAD = do_GET

    def reply(self, body, status, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass

"""A model hub on loopback: python -m tests.models.mock_hub FOLDER prints its port and serves FOLDER/maker/name/files.

A file named after a fault in FOLDER turns that fault on: stall, garble, busy or portal. Requests go to FOLDER/log.
"""

import hashlib
import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

REVISION = "5" * 40
STALL_AT = 1_500_000


class Hub(BaseHTTPRequestHandler):
    folder: Path

    def handle(self):
        """It also plays a SOCKS proxy, which leads nowhere but to itself."""
        if self.rfile.peek(1)[:1] == b"\5":
            self.rfile.read(self.rfile.read(2)[1])
            self.wfile.write(b"\5\0")
            self.rfile.read(10)  # The request to connect, with an IPv4 address.
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            (self.folder / "proxied").touch()
        super().handle()

    def do_GET(self):
        path = self.path.partition("?")[0].removeprefix("/api/models").strip("/")
        repository, _, name = path.partition(f"/resolve/{REVISION}/")
        with (self.folder / "log").open("a") as log:
            print(self.command, repository, name, self.headers.get("Range", ""), file=log)
        if "Authorization" in self.headers:  # The hub refuses a stale token even for a public model.
            self.answer(401)
        elif (self.folder / "busy").exists():
            self.answer(503)
        elif (self.folder / "portal").exists():
            self.answer(200, b"<html>Sign in to use this network.</html>")
        elif not (self.folder / repository).is_dir():
            self.answer(403)
        elif name:
            self.send_file((self.folder / repository / name).read_bytes())
        else:
            files = [{"rfilename": file.name} for file in (self.folder / repository).iterdir()]
            self.answer(200, json.dumps({"id": repository, "sha": REVISION, "siblings": files}).encode())

    do_HEAD = do_GET

    def send_file(self, data):
        large = len(data) > 100_000
        tag = (hashlib.sha256(data) if large else hashlib.sha1(b"blob %d\0" % len(data) + data)).hexdigest()
        if (self.folder / "garble").exists():
            data = data[:-1] + b"?"
        start = int(self.headers.get("Range", "bytes=0-")[6:].partition("-")[0])
        headers = {"ETag": f'"{tag}"', "X-Repo-Commit": REVISION}
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(data) - 1}/{len(data)}"
        self.answer(206 if start else 200, data[start:], headers)

    def answer(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:STALL_AT])
            if (self.folder / "stall").exists():
                threading.Event().wait(60)
            self.wfile.write(body[STALL_AT:])

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    Hub.folder = Path(sys.argv[1])
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        print(server.server_port, flush=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        sys.stdin.read()

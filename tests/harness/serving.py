"""A web server on loopback, which can misbehave."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Handler(BaseHTTPRequestHandler):
    """The first part of a path may be `cut`, `stalled`, `moved` or `encoded`. The last is a file."""

    def do_GET(self):
        habit, file = self.path.split("/")[1], self.server.folder / Path(self.path).name
        self.server.requests.append(self.path)
        if not file.is_file():
            return self.send_error(404)
        data = file.read_bytes()
        self.send_response(302 if habit == "moved" else 200)
        if habit == "moved":
            self.send_header("Location", f"/{file.name}")
            data = b""
        if habit == "encoded" and "gzip" in self.headers.get("Accept-Encoding", ""):
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        data = data[: len(data) // 2] if habit in ("cut", "stalled") else data
        self.server.sent += len(data)
        with contextlib.suppress(ConnectionError):
            self.wfile.write(data)
        if habit == "stalled":
            self.server.has_stalled.set()
            self.server.is_closing.wait()

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(folder, address=("127.0.0.1", 0)):
    with ThreadingHTTPServer(address, Handler) as server:
        server.folder, server.requests, server.sent = Path(folder), [], 0
        server.has_stalled, server.is_closing = threading.Event(), threading.Event()
        server.url = "http://{}:{}".format(*server.server_address)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.is_closing.set()
            server.shutdown()

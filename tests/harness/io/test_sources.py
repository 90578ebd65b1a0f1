import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from harness.errors import Unavailable
from harness.io import sources

CONTENT = b"the real file\n" * 100


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = b"<html>Sign in</html>" if self.path == "/page" else CONTENT
        self.server.asked += 1
        busy = self.path == "/busy" and self.server.asked < 3
        self.send_response(404 if self.path == "/gone" else 503 if busy else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:50] if self.path == "/cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def offer(fresh_cache, monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    server.asked = 0
    monkeypatch.delenv("HARNESS_OFFLINE")
    monkeypatch.setattr(sources, "PAUSES", (0, 0, 0))

    def offer(*paths):
        checksum = f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"
        table = {
            "set/file.txt": [
                sources.Source(checksum, f"http://127.0.0.1:{server.server_port}{path}") for path in paths
            ]
        }
        monkeypatch.setattr(sources, "catalogue", lambda: table)

    yield offer
    server.shutdown()


def test_a_later_address_is_tried_and_the_file_is_kept(offer, monkeypatch):
    offer("/gone", "/good")
    path = sources.fetch("set/file.txt")
    monkeypatch.setenv("HARNESS_OFFLINE", "1")
    assert path.read_bytes() == CONTENT and sources.fetch("set/file.txt") == path


@pytest.mark.parametrize("path", ["/gone", "/cut", "/page"])
def test_a_bad_download_leaves_nothing_and_says_how_to_place_the_file(offer, fresh_cache, path):
    offer(path)
    with pytest.raises(Unavailable, match=f"Save http://127.0.0.1:.*{path} as .*set/file.txt"):
        sources.fetch("set/file.txt")
    assert not [file for file in fresh_cache.rglob("*") if file.is_file()]


def test_offline_forbids_downloads_and_the_mirror_is_checked(offer, write, tmp_path, monkeypatch):
    offer("/good")
    monkeypatch.setenv("HARNESS_OFFLINE", "1")
    monkeypatch.setenv("HARNESS_DATA", str(tmp_path / "mirror"))
    with pytest.raises(Unavailable, match="HARNESS_OFFLINE"):
        sources.fetch("set/file.txt")
    assert write("mirror/set/file.txt", CONTENT) == sources.fetch("set/file.txt")
    write("mirror/set/file.txt", CONTENT[1:])
    with pytest.raises(Unavailable, match="fails its check"):
        sources.fetch("set/file.txt")


def test_a_busy_server_is_asked_again_and_a_damaged_download_is_replaced(offer):
    offer("/busy")
    path = sources.fetch("set/file.txt")
    path.write_bytes(CONTENT[:50])
    assert sources.fetch("set/file.txt").read_bytes() == CONTENT

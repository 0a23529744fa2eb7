"""Downloads, from a small repository of made-up jars on this machine."""

import hashlib
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from graphtrust import DatabaseError
from graphtrust.server.install import Release, class_path

JARS = {f"org/made-up/part-{number}.jar": bytes([number]) * 50_000 for number in range(3)}


class Repository(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.server.jars[self.path[1:]]
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:20_000])
        self.server.half_sent.set()
        self.server.may_finish.wait(60)
        self.wfile.write(body[20_000:])

    def log_message(self, *_):
        pass


@pytest.fixture
def repository(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Repository)
    server.jars, server.half_sent, server.may_finish = (
        dict(JARS),
        threading.Event(),
        threading.Event(),
    )
    server.may_finish.set()
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("GRAPHTRUST_MAVEN_URL", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("GRAPHTRUST_CACHE", str(tmp_path / "cache"))
    yield server
    server.may_finish.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def release(tmp_path):
    lock = tmp_path / "jars.lock"
    lock.write_text("".join(f"{hashlib.sha256(b).hexdigest()}  {p}\n" for p, b in JARS.items()))
    return Release("0", lock, "Main", ())


def installed(release):
    folder = Path(class_path(release)).parent
    return {f"org/made-up/{jar.name}": jar.read_bytes() for jar in folder.iterdir()}


def test_a_damaged_jar_is_fetched_again_and_a_stray_one_goes(repository, release):
    folder = Path(class_path(release)).parent
    (folder / "part-1.jar").write_bytes(b"damaged")
    (folder / "stray.jar").write_bytes(b"not locked")

    assert installed(release) == JARS


def test_a_download_that_fails_its_checksum_is_not_kept(repository, release, tmp_path):
    repository.jars["org/made-up/part-1.jar"] = b"something else"

    with pytest.raises(DatabaseError, match=r"part-1\.jar fails its checksum"):
        class_path(release)
    assert not list(tmp_path.rglob("part-1.jar"))


def test_no_network_is_explained_and_is_needed_only_once(
    repository, release, monkeypatch, tmp_path
):
    class_path(release)
    repository.shutdown()
    repository.server_close()
    assert installed(release) == JARS

    monkeypatch.setenv("GRAPHTRUST_CACHE", str(tmp_path / "empty"))
    with pytest.raises(DatabaseError, match="Check the network"):
        class_path(release)


def test_a_killed_download_is_mended_by_the_next(repository, release):
    repository.may_finish.clear()
    code = (
        "import sys, pathlib; from graphtrust.server.install import *; "
        "class_path(Release('0', pathlib.Path(sys.argv[1]), 'Main', ()))"
    )
    with subprocess.Popen([sys.executable, "-c", code, release.lock]) as client:
        assert repository.half_sent.wait(60)
        client.kill()
    repository.may_finish.set()

    assert installed(release) == JARS

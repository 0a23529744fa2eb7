"""Downloads, from a repository on this machine."""

import hashlib
import itertools
import math
import signal
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from graphtrust import DatabaseError
from graphtrust.server.install import NEO4J, Release, class_path
from tests.processes import finish, launch

JARS = {f"org/made-up/part-{number}.jar": bytes([number]) * 50_000 for number in range(3)}


class Repository(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.server.jars[self.path[1:]]
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:20_000])
        if next(self.server.requests) >= self.server.stalls_from:
            self.server.half_sent.set()
            self.server.may_finish.wait(60)
        with suppress(ConnectionError):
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
    server.requests, server.stalls_from = itertools.count(1), math.inf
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


def test_a_mirror_that_is_no_address_is_not_taken_for_a_bad_download(
    repository, release, monkeypatch
):
    monkeypatch.setenv("GRAPHTRUST_MAVEN_URL", "no address")

    with pytest.raises(DatabaseError, match="Could not download"):
        class_path(release)


@pytest.fixture(scope="module")
def real_jars():
    folder = Path(class_path(NEO4J)).parent
    paths = [line.split()[1] for line in NEO4J.lock.read_text().splitlines() if line[0] != "#"]
    return {path: (folder / Path(path).name).read_bytes() for path in paths}


@pytest.mark.parametrize(
    ("harm", "nth"),
    [
        (signal.SIGKILL, 100),
        (signal.SIGINT, 20),
        *(pytest.param(signal.SIGKILL, nth, marks=pytest.mark.slow) for nth in (1, 50, 150, 210)),
    ],
)
def test_a_first_download_that_is_cut_is_mended_by_the_next(
    real_jars, repository, fresh_server, harm, nth
):
    repository.jars, repository.stalls_from = real_jars, nth
    client = launch("db", "start")
    assert repository.half_sent.wait(60)
    client.send_signal(harm)
    repository.may_finish.set()
    code, _, err = finish(client)

    assert code
    assert ("Interrupted" in err) == (harm == signal.SIGINT)
    assert fresh_server.process() is None
    kept = {jar.name: jar.read_bytes() for jar in Path(class_path(NEO4J)).parent.iterdir()}
    assert kept == {Path(path).name: jar for path, jar in real_jars.items()}

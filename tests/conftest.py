import itertools
import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

import graphtrust
from graphtrust.cli.main import main
from graphtrust.server.install import Release
from graphtrust.server.local import LocalServer

_numbers = itertools.count()

CURRENT_NEO4J = Release(
    version="2026.08.1",
    lock=Path(__file__).with_name("neo4j-2026.08.1.lock"),
    main_class="org.neo4j.server.Neo4jCommunity",
    settings=(
        # Left on, these two broadcast on the local network.
        "dbms.fleet_manager.enabled=false",
        "server.fleet_discovery.enabled=false",
        "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration=0s",
    ),
)


@pytest.fixture(scope="session")
def research_data():
    """The folder of public research data sets, which the repository may not hold."""
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("GRAPHTRUST_DATA", default))
    if not folder.is_dir():
        pytest.skip("the research data sets are absent: set GRAPHTRUST_DATA to their folder")
    return folder.resolve()


@pytest.fixture(scope="session", autouse=True)
def local_server(tmp_path_factory):
    """The tests' own server, which starts on first use. No test can reach the user's."""
    with pytest.MonkeyPatch.context() as environment:
        for name in ("URI", "USERNAME", "PASSWORD", "DATABASE"):
            environment.delenv(f"NEO4J_{name}", raising=False)
        environment.setenv("GRAPHTRUST_HOME", str(tmp_path_factory.mktemp("home")))
        environment.setenv("COLUMNS", "80")
        # Short-lived servers are done before Java's optimising compiler would pay off.
        environment.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
        server = LocalServer()
        yield server
        server.stop()


@pytest.fixture(scope="session")
def graph(local_server):
    with graphtrust.connect() as graph:
        yield graph


@pytest.fixture(scope="session")
def current_graph(tmp_path_factory, local_server):
    """A current release of Neo4j, reached as users reach their own server."""
    server = LocalServer(tmp_path_factory.mktemp("current"), CURRENT_NEO4J)
    try:
        login = server.start()
        # A neo4j:// address makes the driver route, as it would in a cluster.
        uri = login.uri.replace("bolt://", "neo4j://")
        with graphtrust.connect(uri, password=login.password) as graph:
            yield graph
    finally:
        server.stop()


@pytest.fixture
def fresh_server(tmp_path, monkeypatch):
    """A server of its own, in an empty home, not yet started."""
    monkeypatch.setenv("GRAPHTRUST_HOME", str(tmp_path / "a home"))
    server = LocalServer()
    yield server
    server.stop()


@pytest.fixture
def name():
    """A data set name that no other test uses."""
    return f"set-{next(_numbers)}"


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return json.loads(self.out)


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run `graphtrust` in this process. It must succeed, unless `fails`."""

    def run(*arguments, fails=False):
        monkeypatch.setattr(sys, "argv", ["graphtrust", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ending:
            main()
        outcome = Outcome(ending.value.code, *capsys.readouterr())
        assert bool(outcome.code) == fails, outcome.err
        return outcome

    return run

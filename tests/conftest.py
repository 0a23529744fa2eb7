import itertools
import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

import graphtrust
from graphtrust.cli.main import main
from graphtrust.server.local import LocalServer

_numbers = itertools.count()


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
        server = LocalServer()
        yield server
        server.stop()


@pytest.fixture(scope="session")
def graph(local_server):
    with graphtrust.connect() as graph:
        yield graph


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

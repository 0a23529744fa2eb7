"""Kill a command, or its server, part way. Nothing half done is shown, and a rerun mends it."""

import itertools
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import polars as pl
import psutil
import pytest

import graphtrust
from graphtrust import demo
from tests.processes import finish, launch
from tests.tables import answers, census, claims, content, stored_claims

VICTIM = Path(__file__).with_name("victim.py")
COMMANDS = {
    "load": "load {name} {claims} {ratings} --replace",
    "facts": "facts find {name} --method sums --clustering bcff --clusters 2",
    "trust": "trust infer {name} --model naive",
    "drop": "drop {name} --yes",
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Evidence that lacks some of the demo's, and differs from it elsewhere."""
    folder = tmp_path_factory.mktemp("evidence")
    towns, ratings = demo.towns()[0], demo.market()[0]
    towns[100:].with_columns(pl.col("provider").reverse()).write_csv(folder / "claims.csv")
    ratings[100:].with_columns(pl.col("rating").reverse()).write_csv(folder / "ratings.csv")
    return {"claims": folder / "claims.csv", "ratings": folder / "ratings.csv"}


def prepared(name):
    with graphtrust.connect() as graph:
        known = answers("Ashby,Irt").with_columns(attribute=pl.lit("river"))
        data = graph.load(name, demo.towns()[0], *demo.market(), gold=demo.towns()[1], known=known)
        data.find_facts(method="voting")
        return content(data)


def shown(name):
    """What a data set shows as finished: its content, "half done", or None if it is gone."""
    with graphtrust.connect() as graph:
        try:
            return content(graph.dataset(name))
        except graphtrust.StateError:
            return "half done"
        except graphtrust.NotFoundError:
            assert census(graph, name) == {}
            return None


def harm_and_mend(cli, name, files, command, harm, nth):
    """Return how the harmed command ended, or None if it has fewer than `nth` transactions."""

    def words(dataset):
        return [word.format(name=dataset, **files) for word in COMMANDS[command].split()]

    before = prepared(name)
    prepared(f"{name}-unharmed")
    cli(*words(f"{name}-unharmed"))
    after = shown(f"{name}-unharmed")

    victim = [sys.executable, VICTIM, str(nth), harm, *words(name)]
    ending = subprocess.run(victim, capture_output=True, text=True, timeout=300)
    if "harmed" not in ending.stderr:
        return None
    assert "Traceback" not in ending.stderr, ending.stderr
    left = shown(name)
    assert left in (before, "half done", after)
    if left is not None:
        cli(*words(name))
    assert shown(name) == after
    return ending, left


@pytest.mark.parametrize(
    ("command", "harm", "message"),
    [
        ("load", "client", ""),
        ("facts", "client", ""),
        ("drop", "client", ""),
        ("trust", "interrupt", "Interrupted"),
        ("load", "server", "does not answer"),
    ],
)
def test_one_harm_of_each_kind(cli, name, files, command, harm, message):
    ending, left = harm_and_mend(
        cli, name, files, command, harm, nth=3 if command == "trust" else 5
    )

    assert ending.returncode
    assert message in ending.stderr
    assert left == "half done"


def test_a_writer_waits_for_another_process_and_goes_on_when_that_is_killed(graph, name, files):
    load = ["load", name, files["claims"]]
    first = [sys.executable, VICTIM, "5", "stall", *load]
    with subprocess.Popen(first, stderr=subprocess.PIPE, text=True) as stalled:
        try:
            assert "harmed" in stalled.stderr.readline()
            second = launch(*load)
            other = graph.load(f"{name}-other", files["claims"])
            assert "Waiting for another writer" in second.stderr.readline()
        finally:
            stalled.kill()

    assert finish(second)[0] == 0
    assert shown(name) == content(other)


@pytest.mark.slow
@pytest.mark.parametrize("with_java", [False, True])
@pytest.mark.parametrize(
    "made",
    [
        "admin.args",
        "console.log",
        "data/databases/system/neostore*",
        "data/transactions/system/*",
        "data/databases/neo4j/neostore*",
        "data/transactions/neo4j/*",
    ],
)
def test_a_first_start_that_is_killed_is_mended_by_the_next(fresh_server, made, with_java):
    client = launch("db", "start")
    while not any(fresh_server.home.path.glob(made)):
        assert client.poll() is None
        time.sleep(0.005)
    for process in [*psutil.Process(client.pid).children() * with_java, client]:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    finish(client)

    with graphtrust.connect() as graph:
        graph.load("first", claims("a,o,x"))
        fresh_server.stop()
        assert stored_claims(graph, "first") == "a,o,x"


@pytest.mark.slow
@pytest.mark.parametrize("harm", ["client", "server"])
@pytest.mark.parametrize("command", COMMANDS)
def test_harm_at_every_transaction(cli, name, files, command, harm):
    for nth in itertools.count(1, 1 if harm == "client" else 3):
        if harm_and_mend(cli, f"{name}-{nth}", files, command, harm, nth) is None:
            break

    assert nth > 4

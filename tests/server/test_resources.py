"""A server that is short of memory or of disk."""

import os
import shutil
import subprocess

import neo4j
import polars as pl
import pytest

import graphtrust
from graphtrust.server.local import LocalServer
from tests.processes import finish, launch
from tests.tables import ask, census, claims, stored_claims

ONE_HUGE_LIST = "CREATE (n {dataset: $d}) SET n.numbers = range(1, 100000000)"
MANY_NODES = "UNWIND range(1, 9000000) AS i CREATE ({dataset: $d})"


def many_claims(count, provider, thing):
    return pl.select(
        provider=provider, object=thing, value=pl.int_range(count).cast(pl.String) + "x"
    )


@pytest.mark.parametrize(
    ("count", "too_much"),
    [(15_000, ONE_HUGE_LIST), pytest.param(100_000, MANY_NODES, marks=pytest.mark.slow)],
)
def test_little_heap_is_enough_for_batches_and_is_explained_otherwise(
    fresh_server, monkeypatch, count, too_much
):
    monkeypatch.setenv("GRAPHTRUST_HEAP", "256m")
    monkeypatch.setenv("GRAPHTRUST_PAGE_CACHE", "64m")
    with graphtrust.connect() as graph:
        graph.load("other", claims("a,o,x"))
        ask(graph, "", "CREATE (:User {name: 'foreign'})", write=True)
        big = graph.load("big", many_claims(count, pl.lit("hub"), pl.int_range(count)))
        big.drop()

        with pytest.raises(graphtrust.DatabaseError, match="GRAPHTRUST_HEAP"):
            ask(graph, "big", too_much, write=True)

        assert census(graph, "big") == {}
        assert stored_claims(graph, "other") == "a,o,x"
        assert ask(graph, "", "MATCH (u:User) RETURN u.name") == [("foreign",)]


@pytest.fixture
def small_disk(tmp_path, monkeypatch):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("a small disk can be mounted only by root, on Linux")
    monkeypatch.setenv("GRAPHTRUST_HOME", str(disk))
    yield disk
    LocalServer().stop()
    subprocess.run(["umount", disk], check=True)


def test_a_full_disk_is_explained_and_loses_nothing(small_disk):
    more = many_claims(5_000, pl.lit("p"), pl.int_range(5_000))
    with graphtrust.connect() as graph:
        graph.load("kept", claims("a,o,x"))
        (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free - 200_000))
        with pytest.raises(graphtrust.DatabaseError, match=r"disk .* is full"):
            graph.load("more", more)
        assert LocalServer().process() is None  # A clean stop would garble its log.

    (small_disk / "filler").unlink()
    with graphtrust.connect() as graph:
        assert stored_claims(graph, "kept") == "a,o,x"
        graph.load("more", more)
        assert census(graph, "more")["CLAIMS"] == 5_000


@pytest.mark.slow
def test_a_disk_that_another_client_filled_loses_nothing(small_disk):
    with graphtrust.connect() as graph:
        graph.load("kept", claims("a,o,x"))
        login = LocalServer().start()
        (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free - 200_000))
        with (
            neo4j.GraphDatabase.driver(login.uri, auth=(login.username, login.password)) as driver,
            driver.session() as session,
            pytest.raises(neo4j.exceptions.Neo4jError),
        ):
            session.run("UNWIND range(1, 20000) AS i CREATE (:Foreign {i: i})").consume()
        (small_disk / "filler").unlink()

        assert finish(launch("db", "stop"))[0] == 0
        assert "Shutdown started" not in (small_disk / "neo4j/logs/debug.log").read_text()
        assert stored_claims(graph, "kept") == "a,o,x"


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet", "jsonl", "json", "graphml"])
def test_an_export_to_a_full_disk_is_explained_and_keeps_the_old_file(
    graph, name, small_disk, ending
):
    data = graph.load(name, claims("a,o,x"))
    data.find_facts(method="voting")
    path = small_disk / f"old.{ending}"
    path.write_text("old")
    with (small_disk / "filler").open("wb") as filler:
        os.posix_fallocate(filler.fileno(), 0, shutil.disk_usage(small_disk).free)

    with pytest.raises(OSError, match=rf"No space left.*old\.{ending}"):
        data.export(path)
    assert path.read_text() == "old"
    assert len(list(small_disk.iterdir())) == 2

"""One writer per data set, and no half results."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import graphtrust
from graphtrust.store import catalog, claim_load, fact_results
from tests.tables import census, claims, links, stored_claims


class CutShortError(Exception):
    pass


def cut_short(*_):
    raise CutShortError


def test_a_second_writer_waits_and_says_so(graph, name, caplog):
    caplog.set_level(logging.WARNING)
    with ThreadPoolExecutor() as pool:
        with catalog.writing(graph._database, name):
            second = pool.submit(graph.load, name, claims("a,o,x"))
            graph.load(f"{name}-other", claims("a,o,x"))
            deadline = time.monotonic() + 60
            while "Waiting for another writer" not in caplog.text:
                assert time.monotonic() < deadline
                time.sleep(0.05)
            assert census(graph, name) == {}
            assert name in catalog.being_written(graph._database)
        second.result()

    assert stored_claims(graph, name) == "a,o,x"


def test_writers_at_once_make_each_node_once(graph, name):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda p: graph.load(name, claims(f"{p},o,x z,o,y")), "abcd"))

    assert stored_claims(graph, name) == "a,o,x b,o,x c,o,x d,o,x z,o,y"
    assert census(graph, name)["Object"] == 1


def test_a_writer_that_has_lost_its_lock_commits_nothing(graph, name):
    find = (
        "SHOW TRANSACTIONS YIELD transactionId AS id, metaData WHERE metaData.graphtrust_lock = $d"
    )

    with pytest.raises(graphtrust.DatabaseError), catalog.writing(graph._database, name) as writer:  # noqa: PT012
        lock = graph.query(find, {"d": name})["id"].item()
        graph.query("TERMINATE TRANSACTIONS $id", {"id": lock}, write=True)
        catalog.begin_change(writer, "loading", [], [])

    assert census(graph, name) == {}


def test_a_load_that_died_is_on_record_until_it_is_repeated(graph, name, tmp_path, monkeypatch):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    claims("a,o,x").write_csv(first)
    claims("b,o,y").write_csv(second)

    def status():
        return graph.datasets().filter(dataset=name)["status"].item()

    with monkeypatch.context() as patch, pytest.raises(CutShortError):  # noqa: PT012
        patch.setattr(claim_load, "_write_objects", cut_short)
        graph.load(name, first)
    assert status() == "loading"
    with pytest.raises(graphtrust.StateError, match=r"half loaded.*first\.csv"):
        graph.dataset(name).find_facts()

    graph.load(name, second)
    graph.load(name, links("a,b,1"), replace=True)
    assert status() == "incomplete"
    monkeypatch.chdir(tmp_path)
    graph.load(name, "first.csv")
    assert status() == "ready"


def test_one_frame_does_not_mend_the_load_of_another(graph, name, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(CutShortError):  # noqa: PT012
        patch.setattr(claim_load, "_write_objects", cut_short)
        graph.load(name, claims("a,o,x"))

    for rows, status in (("b,o,y", "incomplete"), ("a,o,x", "ready")):
        graph.load(name, claims(rows))
        assert graph.datasets().filter(dataset=name)["status"].item() == status


def test_a_run_that_died_is_not_shown(graph, name, monkeypatch, caplog):
    data = graph.load(name, claims("a,o,x"))
    with monkeypatch.context() as patch, pytest.raises(CutShortError):  # noqa: PT012
        patch.setattr(fact_results, "_save_facts", cut_short)
        data.find_facts()

    with pytest.raises(graphtrust.StateError, match="half written"):
        data.facts()
    graph.query("RETURN 1")
    assert f"{name!r} is being written, or was left half written" in caplog.text
    data.find_facts()
    assert len(data.facts()) == 1


def test_a_reader_is_told_of_a_run_that_came_by(graph, name):
    data = graph.load(name, claims("a,o,x"))
    data.find_facts()

    with (
        pytest.raises(graphtrust.StateError, match="changed while"),
        catalog.reading(graph._database, name, "facts"),
    ):
        data.find_facts()

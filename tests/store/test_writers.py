"""One writer per data set, and no half results."""

import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

import graphtrust
from graphtrust.store import catalog, claim_load, fact_results, lock
from graphtrust.store.database import Database
from graphtrust.verbs import export
from tests.tables import answers, census, claims, links, stored_claims, table


class CutShortError(Exception):
    pass


def cut_short(*_):
    raise CutShortError


def test_a_second_writer_waits_and_says_so(graph, name, caplog):
    caplog.set_level(logging.WARNING)
    with ThreadPoolExecutor() as pool:
        with lock.writing(graph._database, name):
            second = pool.submit(graph.load, name, claims("a,o,x"))
            graph.load(f"{name}-other", claims("a,o,x"))
            deadline = time.monotonic() + 60
            while "Waiting for another writer" not in caplog.text:
                assert time.monotonic() < deadline
                time.sleep(0.05)
            assert census(graph, name) == {}
            assert name in lock.being_written(graph._database)
        second.result()

    assert stored_claims(graph, name) == "a,o,x"


def test_writers_at_once_make_each_node_once(graph, name):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda p: graph.load(name, claims(f"{p},o,x z,o,y")), "abcd"))

    assert stored_claims(graph, name) == "a,o,x b,o,x c,o,x d,o,x z,o,y"
    assert census(graph, name)["Object"] == 1


def take_lock_away(graph, name):
    find = "SHOW TRANSACTIONS YIELD transactionId, metaData WHERE metaData.graphtrust_lock = $d"
    holder = graph.query(find, {"d": name})["transactionId"].item()
    graph.query("TERMINATE TRANSACTIONS $id", {"id": holder}, write=True)


def test_a_writer_that_has_lost_its_lock_commits_nothing(graph, name):
    with pytest.raises(graphtrust.DatabaseError), lock.writing(graph._database, name) as writer:  # noqa: PT012
        take_lock_away(graph, name)
        catalog.begin_change(writer, "loading", [], [])

    assert census(graph, name) == {}


def test_the_next_writer_waits_for_a_commit_that_outlives_its_lock(graph, name, monkeypatch):
    graph.load(name, claims("a,o,x"))
    transact, may_commit, is_late = Database.transact, threading.Event(), threading.Event()

    def late(database, work, **metadata):
        def late_work(transaction):
            outcome = work(transaction)
            is_late.set()
            may_commit.wait(60)
            return outcome

        return transact(database, late_work, **metadata)

    def add_provider():
        with suppress(graphtrust.DatabaseError), lock.writing(graph._database, name) as writer:
            monkeypatch.setattr(Database, "transact", late)
            writer.edit(lambda edit: edit.create_nodes("Provider", table("name", "b")))

    with ThreadPoolExecutor() as pool:
        pool.submit(add_provider)
        assert is_late.wait(60)
        monkeypatch.undo()
        take_lock_away(graph, name)
        monkeypatch.setattr(lock.logger, "warning", lambda *_: may_commit.set())
        graph.load(name, claims("b,o,y"))
        may_commit.set()

    assert census(graph, name)["Provider"] == 2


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


def test_a_change_of_type_that_died_does_not_change_a_known_answer(graph, name, monkeypatch):
    graph.load(name, claims("a,o,$5.10 a,p,$7.50"), known=answers("o,$6.25 p,€7.75"))
    in_euros = claims("a,o,€5.10 a,p,€7.50")
    with monkeypatch.context() as patch, pytest.raises(CutShortError):  # noqa: PT012
        patch.setattr(claim_load, "_write_objects", cut_short)
        graph.load(name, in_euros, replace=True)

    found = graph.load(name, in_euros, replace=True).find_facts()
    assert found.facts["value"].to_list() == ["6.25 USD", "7.75"]


def test_a_run_that_died_is_not_shown(graph, name, monkeypatch, caplog):
    data, ours = graph.load(name, claims("a,o,x")), {"dataset": name}
    with monkeypatch.context() as patch, pytest.raises(CutShortError):  # noqa: PT012
        patch.setattr(fact_results, "_save_facts", cut_short)
        data.find_facts()

    for read in (data.facts, data.to_networkx, lambda: graph.query("most-disputed", ours)):
        with pytest.raises(graphtrust.StateError, match="half written"):
            read()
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


def test_a_reader_of_everything_is_told_of_a_first_run(graph, name, monkeypatch):
    data = graph.load(name, claims("a,o,x"))
    monkeypatch.setattr(export, "to_networkx", lambda _: data.find_facts(method="voting"))

    with pytest.raises(graphtrust.StateError, match="changed while"):
        data.to_networkx()


def test_a_reader_is_told_of_a_new_data_set_under_the_same_name(graph, name):
    data = graph.load(name, claims("a,o,x"))

    def replace_it():
        data.drop()
        graph.load(name, claims("b,p,y"))

    with (
        pytest.raises(graphtrust.StateError, match="changed while"),
        catalog.reading(graph._database, name),
    ):
        replace_it()

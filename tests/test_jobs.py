import os

import pytest

import graphtrust
from graphtrust import demo
from graphtrust.jobs import in_turn, run_all

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def scheduler():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, processes=True, **options) as cluster:
        yield cluster.scheduler_address


def test_jobs_run_in_the_clusters_processes(scheduler):
    with graphtrust.scheduled_on(scheduler), in_turn():
        processes = run_all(lambda _: os.getpid(), range(4))

    assert os.getpid() not in processes


def test_a_cluster_gives_the_same_results(scheduler, graph, cli, name):
    graph.load(name, demo.towns()[0], *demo.market(), gold=demo.towns()[1])

    for command in ("facts find", "facts evaluate --all", "trust infer", "trust evaluate"):
        words = [*command.split(), name, "--output", "json"]
        assert cli(*words, "--scheduler", scheduler).rows == cli(*words).rows

import pytest

from benchmarks.planted_network import World, plant
from graphtrust.jobs import scheduled_on
from graphtrust.trust.evaluation import evaluate
from graphtrust.trust.infer import infer
from graphtrust.trust.options import InferOptions


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_results():
    distributed = pytest.importorskip("distributed")
    network = plant(World(pairs=6000, users=150, camps=2.5)).network
    options = InferOptions(settings={"max_sweeps": 32})
    cluster = distributed.LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None)
    with cluster, scheduled_on(cluster.scheduler_address):
        links, scores = infer(network, options).links, evaluate(network, options).scores
    assert links.equals(infer(network, options).links)
    assert scores.equals(evaluate(network, options).scores)

import pytest

from benchmarks.planted_network import World, plant
from graphtrust.trust.infer import infer
from graphtrust.trust.options import InferOptions


@pytest.fixture(scope="session")
def small():
    """A planted network with links on rated pairs and off them, too small for the committee."""
    return plant(World(pairs=1200, unrated_links=40, reciprocity=0.3))


@pytest.fixture(scope="session")
def small_result(small):
    return infer(small.network, InferOptions())

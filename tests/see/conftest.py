import pytest

from graphtrust import demo
from tests.see.chromium import Tab, launched


@pytest.fixture(scope="module")
def chromium():
    with launched() as browser:
        yield browser


@pytest.fixture
def tab(chromium):
    opened = Tab(chromium)
    yield opened
    opened.page.close()


@pytest.fixture(scope="session")
def shown(graph):
    """The demo's evidence and results, with a cluster for each attribute."""
    claims, gold = demo.towns()
    data = graph.load("shown", claims.with_columns(group="attribute"), *demo.market(), gold=gold)
    data.find_facts(clustering="given")
    data.infer_trust()
    return data

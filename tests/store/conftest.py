import pytest

import graphtrust


@pytest.fixture(scope="module", params=["5.26", "2026.08"])
def graph(request):
    """The store's tests run on the local server's release, and on a current one."""
    if request.param == "2026.08":
        yield request.getfixturevalue("current_graph")
    else:
        with graphtrust.connect() as graph:
            yield graph

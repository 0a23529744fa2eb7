import json
from pathlib import Path

import pytest

import graphtrust
from graphtrust.store.state import FORMAT_VERSION
from tests.formats.make import seen
from tests.tables import claims


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_what_an_earlier_release_stored_opens_whole(version, fresh_server):
    stem = Path(__file__).with_name(f"version-{version}")
    with graphtrust.Graph(None) as graph:
        graph.restore(stem.with_suffix(".dump"))
        data = graph.dataset("kept")

        assert seen(data) == json.loads(stem.with_suffix(".json").read_text())

        graph.load("kept", claims("c,Ashby,5.5,toll", ",attribute"))
        assert data.find_facts().facts.filter(attribute="river")["value"][0] == "Nile"

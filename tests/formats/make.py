"""Stores a data set with one of everything, for later releases to open.

Run it once for each new format version: python -m tests.formats.make
"""

import json
import os
import tempfile
from pathlib import Path

import graphtrust
from graphtrust import demo
from graphtrust.store.state import FORMAT_VERSION
from tests.tables import claims, content, links, ratings, table


def store(graph):
    towns, gold = demo.towns()
    towns = towns.filter(
        towns["object"].str.starts_with("A") | towns["object"].str.starts_with("B")
    )
    graph.load("kept", towns.with_columns(group="attribute"), gold=gold.head(6))
    data = graph.load(
        "kept",
        claims(
            """a,Ashby,1.5.2020,visited,2020-06-01 a,Ashby,2020-05-13,visited,2020-06-02
               b,Ashby,13.5.2020,visited, a,Ashby,$5.50,toll, b,Ashby,€5.50,toll,""",
            ",attribute,time",
        ),
        ratings("a,b,5,post,2020-01-01 a,c,1,, a,c,2,, b,c,1,note, c,a,4,,", ",item,time"),
        links("a,b,2,2020-01-02 b,c,-1, a,a,1,", ",time"),
        known=table("object,attribute,value", "Ashby,river,Nile"),
    )
    data.find_facts(clustering="given")
    data.infer_trust()
    return data


def seen(data):
    """All that a user can get out of the data set without a new run, as JSON would hold it."""
    nodes, edges = content(data)
    everything = {
        "nodes": {repr(key): properties for key, properties in nodes.items()},
        "edges": edges,
        "catalogue": data.catalogue().rows(),
        "fact explained": data.explain_fact("Ashford", "charter").parts.rows(),
        "pair explained": data.explain_trust("a", "c").parts.rows(),
        "user explained": data.explain_user("c").rows(),
    }
    text = json.dumps(everything, default=str)
    return json.loads(text, parse_float=lambda number: round(float(number), 6))


if __name__ == "__main__":
    stem = Path(__file__).with_name(f"version-{FORMAT_VERSION}")
    os.environ.pop("NEO4J_URI", None)
    with tempfile.TemporaryDirectory() as os.environ["GRAPHTRUST_HOME"]:
        try:
            with graphtrust.connect() as graph:
                expected = seen(store(graph))
                graph.back_up(stem.with_suffix(".dump"))
        finally:
            graphtrust.LocalServer().stop()
    stem.with_suffix(".json").write_text(json.dumps(expected, sort_keys=True) + "\n")

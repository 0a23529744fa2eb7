"""Small frames from short texts, and the graph's content as plain values."""

import polars as pl


def table(header, text):
    """`table("a,b", "1,2 3,")` has two rows, and a null for the empty cell."""
    rows = [[cell or None for cell in row.split(",")] for row in text.split()]
    return pl.DataFrame(rows, dict.fromkeys(header.split(","), pl.String), orient="row")


def claims(text, extra=""):
    return table(f"provider,object,value{extra}", text)


def answers(text):
    return table("object,value", text)


def ratings(text, extra=""):
    return table(f"rater,contributor,rating{extra}", text)


def links(text, extra=""):
    return table(f"truster,trustee,sign{extra}", text)


def ask(graph, name, cypher, write=False):
    """The rows of a statement about the data set `$d`."""
    return graph.query(cypher, {"d": name}, write=write).rows()


def stored_claims(graph, name, edge="CLAIMS"):
    cypher = f"""MATCH (p:Provider {{dataset: $d}})-[:{edge}]->(f:Fact)-[:ABOUT]->(o:Object)
                 RETURN p.name + ',' + o.name + ',' + f.value"""
    return " ".join(sorted(claim for (claim,) in ask(graph, name, cypher)))


def census(graph, name):
    """How many nodes of each label and edges of each type a data set has."""
    nodes = "MATCH (n {dataset: $d}) UNWIND labels(n) AS label RETURN label, count(*)"
    edges = "MATCH ({dataset: $d})-[edge]->() RETURN type(edge), count(*)"
    return dict(ask(graph, name, nodes) + ask(graph, name, edges))


def content(dataset):
    """Every node and edge with its properties, comparable between data sets and servers."""
    whole = dataset.to_networkx()
    edges = [repr((a, b, sorted(data.items()))) for a, b, data in whole.edges(data=True)]
    return dict(whole.nodes(data=True)), sorted(edges)

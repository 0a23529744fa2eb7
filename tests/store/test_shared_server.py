"""A server that holds other things too."""

import polars as pl
import pytest

import graphtrust
from graphtrust.store import lock, schema
from graphtrust.store.statements import statements_in
from tests.tables import ask, census, claims, links, ratings

FOREIGN = """
CREATE (u:User {name: 'a', owner: $d}), (p:Provider {name: 'a', owner: $d}),
       (f:Fact {value: 'x', owner: $d}), (i:Item {name: 'i', owner: $d}),
       (r:Run {kind: 'facts', owner: $d}), (:Dataset {name: $d, owner: $d}),
       (c:Cluster {name: '1', owner: $d}), (o:Object {name: 'o', owner: $d})
WITH *
MATCH (user:User {dataset: $d, name: 'b'}), (item:Item {dataset: $d}), (set:Dataset {dataset: $d}),
      (fact:Fact {dataset: $d, value: 'y'})-[:ABOUT]->(object)
CREATE (u)-[:TRUSTS {weight: 'much'}]->(user), (user)-[:DISTRUSTS]->(u),
       (u)-[:RATED {rating: 'good', time: 'noon'}]->(item), (user)-[:CONTRIBUTED]->(i),
       (u)-[:INFERRED_TRUST]->(user), (p)-[:CLAIMS]->(fact), (f)-[:ABOUT]->(object),
       (object)-[:IN_CLUSTER]->(c), (r)-[:ON]->(set), (f)-[:ABOUT]->(o)
"""
THEIRS = "MATCH (n {owner: $d}) RETURN labels(n)[0] AS label, properties(n) ORDER BY label"


def test_foreign_nodes_are_no_evidence_and_never_change(graph, name):
    evidence = claims("a,o,x b,o,y c,o,x"), ratings("a,b,5,i c,b,2,i", ",item"), links("a,b,1")
    data = graph.load(name, *evidence)
    facts, trust = data.find_facts(), data.infer_trust()
    ask(graph, name, FOREIGN, write=True)
    theirs = ask(graph, name, THEIRS)

    assert not graph.load(name, *evidence).loaded.changed
    assert data.find_facts().candidates.equals(facts.candidates)
    assert data.infer_trust().links.equals(trust.links)
    graph.load(name, claims("z,p,x"), ratings("y,z,1"), links("y,z,1"), replace=True)
    data.drop()

    assert len(theirs) == 8
    assert ask(graph, name, THEIRS) == theirs
    assert ask(graph, name, "MATCH ({owner: $d})-[e]->({owner: $d}) RETURN count(e)") == [(1,)]
    assert census(graph, name) == {}


def test_an_id_that_has_passed_to_a_foreign_element_is_not_written_to(graph, name):
    make = """CREATE (n:User {owner: $d, name: 'a'})-[e:TRUSTS {weight: 1}]->(n)
              RETURN elementId(n) AS node, elementId(e) AS edge"""
    node, edge = graph.query(make, {"d": name}, write=True).get_columns()
    theirs = "MATCH (n {owner: $d})-[e]->() RETURN labels(n), properties(n), properties(e)"
    before = ask(graph, name, theirs)

    def write_everything(edit):
        edit.set_nodes(pl.DataFrame({"id": node, "name": ["b"]}))
        edit.add_label("Best", node)
        edit.remove_label("User", node)
        edit.set_edges(pl.DataFrame({"id": edge, "weight": [2]}))
        edit.delete_edges(edge)

    with lock.writing(graph._database, name) as writer:
        writer.edit(write_everything)
        writer.delete_nodes(node)
        with pytest.raises(graphtrust.StateError, match="deleted part"):
            writer.edit(
                lambda edit: edit.create_edges(
                    "COPIES", pl.DataFrame({"source": node, "target": node})
                )
            )
    assert ask(graph, name, theirs) == before


def test_a_server_is_written_to_only_if_it_is_recent_enough(graph, name, monkeypatch):
    graph.query("DROP INDEX graphtrust_cluster IF EXISTS", write=True)
    with monkeypatch.context() as patch:
        patch.setattr(schema, "OLDEST_BOLT", (99, 0))
        with pytest.raises(graphtrust.DatabaseError, match=r"is Neo4j/.*needs 5\.26 or later"):
            graph.load(name, claims("a,o,x"))

    assert census(graph, name) == {}
    assert graph.load(name, claims("a,o,x")).loaded.changed


def test_the_owners_writes_keep_working(graph, name):
    graph.load(name, links("a,b,1"))
    twins = "UNWIND [1, 2] AS i CREATE (u:User {name: 'same', dataset: $d + '!'}) RETURN count(u)"

    assert ask(graph, name, twins, write=True) == [(2,)]


def test_a_name_that_foreign_nodes_use_is_refused(graph, name):
    ask(graph, name, "CREATE (:User {dataset: $d, name: 'a'})", write=True)

    with pytest.raises(graphtrust.StateError, match="another name"):
        graph.load(name, links("a,b,1"))
    assert census(graph, name) == {"User": 1}


def test_dropping_one_data_set_leaves_another(graph, name):
    other = f"{name}-other"
    for each in (name, other):
        graph.load(each, claims("a,o,x b,o,y"), ratings("a,b,5")).find_facts()
    before = census(graph, other)

    graph.dataset(name).drop()

    assert (census(graph, name), census(graph, other)) == ({}, before)
    with pytest.raises(graphtrust.NotFoundError, match=other):
        graph.dataset(name)


def test_a_newer_format_is_refused(graph, name):
    data = graph.load(name, claims("a,o,x"))
    ask(graph, name, "MATCH (d:Dataset {dataset: $d}) SET d.format_version = 99", write=True)

    for verb in (data.find_facts, data.facts, data.drop, lambda: graph.load(name, claims("b,o,y"))):
        with pytest.raises(graphtrust.StateError, match="Upgrade graphtrust"):
            verb()
    assert graph.datasets().filter(dataset=name)["status"].item() == "newer format"


@pytest.mark.parametrize("topic", ["claims", "elements", "find", "network", "results"])
def test_every_plan_seeks_an_index_or_an_id(graph, name, topic):
    graph.load(name, claims("a,o,x"))

    def operators(plan):
        return [
            plan["operatorType"],
            *(op for each in plan.get("children", []) for op in operators(each)),
        ]

    with graph._database.session(write=True) as session:
        for statement_name, text in statements_in(f"store/{topic}.cypher").items():
            plan = session.run(f"EXPLAIN {text}").consume().plan
            assert not [op for op in operators(plan) if "Scan" in op], statement_name

import pytest

import graphtrust
from tests.tables import census, links


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (:Sneaked {dataset: $d})",
        "CYPHER runtime=slotted CREATE (:Sneaked {dataset: $d})",
        "PROFILE CREATE (:Sneaked {dataset: $d})",
        "CALL () { CREATE (:Sneaked {dataset: $d}) } IN TRANSACTIONS",
        "RETURN 1; CREATE (:Sneaked {dataset: $d})",
        "CALL db.createLabel('Sneaked')",
        "CREATE INDEX sneaked FOR (n:Sneaked) ON (n.dataset)",
        "CREATE USER sneaked SET PASSWORD 'made-up-password'",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-999999999'",
    ],
)
def test_a_query_cannot_write_unless_allowed(graph, name, cypher):
    with pytest.raises(graphtrust.GraphtrustError):
        graph.query(cypher, {"d": name})

    assert census(graph, name) == {}


def test_edges_and_paths_keep_their_properties(graph, name):
    graph.load(name, links("a,b,-2"))
    row = graph.query("MATCH p = ({dataset: $d})-[e]->() RETURN e, p", {"d": name}).row(0)

    assert row[0] == {"type": "DISTRUSTS", "weight": -2}
    assert [each["name"] or each["weight"] for each in row[1]] == ["a", -2, "b"]


def test_a_query_can_write_if_allowed(graph, name):
    graph.query("CREATE (:Note {dataset: $d})", {"d": name}, write=True)

    assert census(graph, name) == {"Note": 1}


@pytest.mark.parametrize(
    ("cypher", "values"),
    [
        ("UNWIND [1, 2.5, null] AS x RETURN x", [1.0, 2.5, None]),
        ("UNWIND [1, 'a'] AS x RETURN x", ["1", '"a"']),
        ("UNWIND [[], ['a']] AS x RETURN x", [[], ["a"]]),
        ("UNWIND [{a: 1}, {b: 'c'}] AS x RETURN x", [{"a": 1, "b": None}, {"a": None, "b": "c"}]),
        ("UNWIND [[{a: 1}], null] AS x RETURN x", [[{"a": 1}], None]),
        ("UNWIND [{a: 1}, null] AS x RETURN x", [{"a": 1}, None]),
        ("PROFILE RETURN 7", [7]),
        ("RETURN date('2020-01-02')", ["2020-01-02"]),
        ("UNWIND [] AS x RETURN x", []),
        ("CYPHER runtime=slotted RETURN 7", [7]),
        ("SHOW CONSTRAINTS YIELD name WHERE name = 'none' RETURN count(*)", [0]),
    ],
)
def test_any_result_becomes_a_frame(graph, cypher, values):
    assert graph.query(cypher).to_series().to_list() == values

import pytest

import graphtrust
from tests.tables import census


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
        ("RETURN date('2020-01-02')", ["2020-01-02"]),
        ("UNWIND [] AS x RETURN x", []),
        ("CYPHER runtime=slotted RETURN 7", [7]),
        ("SHOW CONSTRAINTS YIELD name WHERE name = 'none' RETURN count(*)", [0]),
    ],
)
def test_any_result_becomes_a_frame(graph, cypher, values):
    assert graph.query(cypher).to_series().to_list() == values

import logging

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import graphtrust
from graphtrust import demo
from graphtrust.facts.options import METHODS
from tests.tables import answers, ask, census, claims, links, ratings, table

TOWNS, GOLD = demo.towns()
RATINGS, LINKS = demo.market()


@pytest.fixture(scope="module")
def towns(graph):
    return graph.load("towns", TOWNS.sample(fraction=1, shuffle=True, seed=1), gold=GOLD)


@pytest.mark.parametrize("method", METHODS)
def test_stored_facts_are_those_found_without_a_database(towns, method):
    towns.find_facts(method=method)
    expected = graphtrust.find_facts(TOWNS, method=method)

    assert_frame_equal(towns.facts(), expected.facts)
    stored = towns.providers().select(expected.providers.columns)
    assert_frame_equal(stored, expected.providers, check_dtypes=False, check_row_order=False)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"method": "investment"},
        {"method": "sums", "clustering": "acff"},
        {"exclude": "Facts4U"},
    ],
    ids=str,
)
def test_an_explanation_adds_up_to_the_stored_scores(graph, towns, options):
    towns.find_facts(**options)
    scores = """MATCH (:Object {dataset: $d, name: 'Dunmouth', attribute: 'river'})<-[:ABOUT]-(f)
                WHERE f.score IS NOT NULL RETURN f.value, f.score"""
    parts = towns.explain_fact("Dunmouth", "river").parts

    sums = dict(parts.group_by("value").agg(pl.sum("part")).rows())
    assert sums == pytest.approx(dict(ask(graph, "towns", scores)), abs=1e-6)


def test_a_run_replaces_the_last_one_whole(graph, towns):
    towns.find_facts(method="truthfinder", clustering="bcff", clusters=4)
    assert census(graph, "towns")["IN_CLUSTER"] == 100
    towns.find_facts(method="truthfinder", clustering="bcff", clusters=2)
    assert (census(graph, "towns")["IN_CLUSTER"], len(towns.clusters())) == (100, 2)

    result = towns.find_facts(method="voting", attributes=["river"], exclude=["Facts4U"])

    counts = census(graph, "towns")
    assert not {"Cluster", "IN_CLUSTER", "TRUSTED_IN", "COPIES"} & set(counts)
    assert (counts["Run"], counts["Best"]) == (1, result.candidates["best"].sum())
    assert set(towns.facts()["attribute"]) == {"river"}
    assert "Facts4U" not in towns.providers()["provider"]
    stale = "MATCH (f {dataset: $d})-[:ABOUT]->({attribute: 'charter'}) RETURN count(f.confidence)"
    assert ask(graph, "towns", stale) == [(0,)]


def test_names_and_options_may_be_numbers(graph, name):
    frame = pl.DataFrame({"provider": [1, 2, 3], "object": 7, "value": ["x", "x", "y"]})
    data = graph.load(name, frame)
    data.find_facts(seed=np.int64(3), exclude=[3])

    assert set(data.explain_fact(7).parts["source"]) >= {"1", "2"}
    assert data.run("facts").seed == 3
    with pytest.raises(graphtrust.UsageError, match="There are: value"):
        data.facts("Value")


def test_a_tie_is_shown_as_one(graph, name):
    data = graph.load(name, claims("a,o,x b,o,y"))
    data.find_facts()

    assert data.facts().select("value", "tied").row(0) == ("x", True)
    assert census(graph, name)["Best"] == 2


def test_results_are_plain_integers_and_floats(graph, towns):
    towns.find_facts(method="sums", clustering="bcff", clusters=2)
    kinds = """MATCH (p:Provider {dataset: $d})-[t:TRUSTED_IN]->(c)
               RETURN DISTINCT valueType(p.trust), valueType(t.rank), valueType(c.size)"""

    assert ask(graph, "towns", kinds) == [("FLOAT NOT NULL", *["INTEGER NOT NULL"] * 2)]


def test_a_run_says_how_many_answers_changed(graph, name):
    graph.load(name, claims("a,o,x a,p,x a,q,x")).find_facts()
    result = graph.load(name, claims("a,o,y a,p,X a,r,x")).find_facts()

    assert "1 answer changed since the last run; new: 1." in result.notes


def test_only_its_own_evidence_outdates_a_run(graph, name, caplog):
    data = graph.load(name, claims("a,o,x"))
    data.find_facts(method="voting")

    graph.load(name, links("a,b,1"))
    graph.load(name, gold=answers("o,x"))
    assert graph.datasets().filter(dataset=name)["facts"].item() == "voting"

    graph.load(name, claims("b,o,y"))
    assert graph.datasets().filter(dataset=name)["facts"].item() == "out of date"
    with caplog.at_level(logging.WARNING):
        assert data.facts()["value"].to_list() == ["x"]
    assert "out of date" in caplog.text


def test_evaluating_and_not_writing_write_nothing(graph, name):
    data = graph.load(name, TOWNS, RATINGS, LINKS, gold=GOLD)
    before = census(graph, name)

    data.find_facts(write=False)
    data.evaluate_facts(method="sums")
    data.infer_trust(write=False, model="naive")

    assert census(graph, name) == before


def test_stored_trust_is_that_inferred_without_a_database(graph, name):
    data = graph.load(name, RATINGS.reverse(), LINKS.reverse())
    data.infer_trust(seed=3)
    expected = graphtrust.infer_trust(ratings=RATINGS, links=LINKS, seed=3)

    assert_frame_equal(data.links(), expected.links.sort("probability", "truster", "trustee"))
    assert_frame_equal(data.links(limit=7), data.links().head(7))
    assert_frame_equal(data.users(), expected.users, check_column_order=False, check_dtypes=False)
    truster, trustee, probability, _ = data.links().row(40)
    log_odds = data.explain_trust(truster, trustee).parts["log_odds"].sum()
    assert 1 / (1 + 2.718281828459045**-log_odds) == pytest.approx(probability)


def test_trust_distrust_and_no_opinion_stay_three_states(graph, name):
    data = graph.load(name, links("a,b,1 a,c,-1"), ratings("a,b,1 a,c,5 a,d,4"))
    data.infer_trust()

    edges = "MATCH ({dataset: $d, name: 'a'})-[e]->(u:User) RETURN u.name, type(e) ORDER BY u.name"
    assert ask(graph, name, edges) == [("b", "TRUSTS"), ("c", "DISTRUSTS"), ("d", "INFERRED_TRUST")]


def test_inferred_links_are_updated_in_place_and_stale_ones_go(graph, name):
    ids = "MATCH ({dataset: $d})-[e:INFERRED_TRUST]->(u) RETURN u.name, elementId(e)"
    data = graph.load(name, ratings("a,b,5 a,c,1 a,d,4 d,a,2"))
    data.infer_trust()
    before = dict(ask(graph, name, ids))

    graph.load(name, ratings("a,b,5 a,c,1 d,a,2"), replace=True).infer_trust()

    assert dict(ask(graph, name, ids)) == {user: before[user] for user in "abc"}


def test_users_from_pairs_are_scored_but_are_no_evidence(graph, name):
    data = graph.load(name, RATINGS, LINKS)
    plain = data.infer_trust(model="taf")

    data.infer_trust(model="taf", pairs=table("truster,trustee", "Ada,stranger"))
    assert 0 < data.links("stranger")["probability"].item() < 1

    assert_frame_equal(data.infer_trust(model="taf").links, plain.links)
    assert census(graph, name)["User"] == 24

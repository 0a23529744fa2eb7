"""Each query against the same answer worked out from frames, on both releases of Neo4j."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from types import SimpleNamespace

import neo4j
import networkx as nx
import polars as pl
import pytest

from graphtrust import demo
from graphtrust.cookbook import literal, recipes
from graphtrust.errors import NotFoundError
from tests import tables
from tests.store.conftest import graph  # noqa: F401

KEY = ["object", "attribute"]
EXAMPLE = {
    "dataset": "demo",
    "object": "Ashby",
    "provider": "Quick Facts",
    "user": "Ben",
    "truster": "Ada",
    "trustee": "Otto",
}
RINGS = [
    # Two of these four come before all their neighbours by name.
    ("Facts4U", "WikiTowns"),
    ("Quick Facts", "WikiTowns"),
    ("Trivia Daily", "Quick Facts"),
    ("School Atlas", "Old Gazetteer"),
]
# Someone else's nodes, with our labels and names, and tied to ours in every way.
INTRUDE = """
CREATE (x:Provider:User:Cluster:Object {name: 'Ben', intruder: true, trust: 1.0, claims: 99,
        size: 999, standing: 0.0, least_trust: 0.0, inferred_ratio_received: 0.0,
        contradiction_rank: 0})
WITH x MATCH (n {dataset: $dataset})
FOREACH (_ IN CASE WHEN n:Fact AND NOT n:Best THEN [1, 2, 3] END | CREATE (x)-[:CLAIMS]->(n))
FOREACH (_ IN CASE WHEN n:Provider THEN [1] END | CREATE (x)-[:COPIES]->(n)-[:COPIES]->(x))
FOREACH (_ IN CASE WHEN n:Cluster THEN [1] END |
  CREATE (x)-[:TRUSTED_IN {rank: 0, claims: 99, trust: 1.0}]->(n))
FOREACH (_ IN CASE WHEN n:Item THEN [1] END | CREATE (x)-[:RATED {rating: -50}]->(n))
FOREACH (_ IN CASE WHEN n:User THEN [1] END |
  CREATE (x)-[:TRUSTS {weight: 9}]->(n)-[:TRUSTS {weight: 9}]->(x),
         (x)-[:DISTRUSTS {weight: -9}]->(n)-[:DISTRUSTS {weight: -9}]->(x),
         (n)-[:INFERRED_TRUST {probability: 0.0}]->(x))
"""
PLANT_COPIES = """
UNWIND $rings AS pair
MATCH (a:Provider {dataset: $dataset, name: pair[0]}),
      (b:Provider {dataset: $dataset, name: pair[1]})
CREATE (a)-[:COPIES {probability: 0.9}]->(b)
"""


@pytest.fixture(scope="module")
def world(graph, local_server):  # noqa: F811
    (claims, gold), (ratings, links) = demo.towns(), demo.market()
    claims = claims.with_columns(group="attribute")
    extra = [("Zed", "Yul", -3), ("Yul", "Zed", -2), ("Zed", "Ada", 1)]
    links = pl.concat([links, pl.DataFrame(extra, links.schema, orient="row")])
    low = pl.DataFrame([("Zed", "Ada", "sale to Zed", 2)], ratings.schema, orient="row")
    ratings, ours = pl.concat([ratings, low]), {"dataset": "cookbook"}
    graph.load("cookbook", claims.head(1).with_columns(value=pl.lit("Styx")))
    data = graph.load("cookbook", claims, ratings, links, gold=gold, types="text")
    facts = data.find_facts(method="truthfinder", clustering="given")
    trust = data.infer_trust(model="taf")
    graph.query(PLANT_COPIES, ours | {"rings": RINGS}, write=True)
    graph.query(INTRUDE, ours, write=True)
    login = graph.own_server or local_server.start()
    with neo4j.GraphDatabase.driver(login.uri, auth=(login.username, login.password)) as driver:
        yield SimpleNamespace(
            **{"claims": claims, "gold": gold, "ratings": ratings, "links": links},
            facts=facts,
            trust=trust,
            driver=driver,
            ask=lambda name, **given: graph.query(name, ours | given),
        )
    graph.query("MATCH (x:User {intruder: true}) DETACH DELETE x", write=True)
    data.drop()


def same(found, expected):
    assert expected, "the example is too dull to prove anything"
    assert found.rows() == list(expected)


def votes(world):
    counts = defaultdict(Counter)
    for _, name, attribute, value, _ in world.claims.rows():
        counts[name, attribute][value] += 1
    return counts


def example(recipe):
    given = {key: value for key, value in EXAMPLE.items() if key in recipe.parameters}
    return recipe.complete(given)


def drawn(world, name, **given):
    query = recipes()[name].standalone({"dataset": "cookbook", **given})
    picture = world.driver.execute_query(query, result_transformer_=neo4j.Result.graph)
    assert all(node["dataset"] == "cookbook" for node in picture.nodes)
    edges = defaultdict(set)
    for edge in picture.relationships:
        edges[edge.type].add(tuple(end.get("name", end["value"]) for end in edge.nodes))
    return edges


def test_most_disputed(world):
    rows = [
        (*key, len(each), each.total(), each.total() - max(each.values()))
        for key, each in votes(world).items()
        if len(each) > 1
    ]
    found = world.ask("most-disputed", limit=1000).drop("answer", "confidence")
    same(found, sorted(rows, key=lambda row: (-row[4], -row[2], row[:2])))


def test_overturned(world):
    rows, counts = [], votes(world)
    for name, attribute, answer, confidence, tied in world.facts.facts.rows():
        each = counts[name, attribute]
        majority = min(each, key=lambda value: (-each[value], value))
        if each[majority] > each[answer] and not tied:
            rows.append(
                (name, attribute, majority, each[majority], answer, each[answer], confidence)
            )
    order = sorted(rows, key=lambda row: (-round(row[6], 1), row[5] - row[3], -row[6], row[:2]))
    same(world.ask("overturned"), order)


def test_least_confident(world):
    same(world.ask("least-confident"), world.facts.facts.sort("confidence", *KEY).head(50).rows())


def test_differs_from_gold(world):
    wrong = world.facts.facts.join(world.gold.rename({"value": "gold"}), on=KEY)
    wrong = wrong.filter(pl.col("value") != pl.col("gold")).sort(-pl.col("confidence"), *KEY)
    same(world.ask("differs-from-gold"), wrong.select(*KEY, "value", "gold", "confidence").rows())


def test_object_evidence(world):
    rows = (
        world.claims.filter(object="Ashby")
        .join(world.facts.candidates, on=[*KEY, "value"])
        .join(world.facts.providers, on="provider")
        .select("attribute", "value", "best", "confidence", "provider", "trust")
        .sort("attribute", ~pl.col("best"), -pl.col("confidence"), "value", -pl.col("trust"))
    )
    same(world.ask("object-evidence", object="Ashby"), rows.rows())


def test_best_providers(world):
    providers = world.facts.providers.select("provider", "trust", "trust_sd", "claims", "copier")
    fewest = providers["claims"].min() + 1
    same(
        world.ask("best-providers", claims=fewest),
        providers.filter(pl.col("claims") >= fewest).rows(),
    )


def test_provider_mistakes(world):
    lost = (
        world.claims.filter(provider="Old Gazetteer")
        .join(world.facts.candidates.filter("best"), on=[*KEY, "value"], how="anti")
        .join(world.facts.facts, on=KEY)
        .select(*KEY, "value", "value_right", "confidence")
        .sort(-pl.col("confidence"), *KEY)
    )
    same(world.ask("provider-mistakes", provider="Old Gazetteer", limit=99), lost.rows())


def test_changed_claims(world):
    provider, name, attribute, value, _ = world.claims.row(0)
    found = world.ask("changed-claims", provider=provider).drop("answer")
    same(found, [(name, attribute, "Styx", value)])


def test_cluster_experts(world):
    best = world.facts.cluster_trust.filter(pl.col("rank") <= 2).sort("cluster", "rank")
    found = world.ask("cluster-experts", limit=2)
    same(found.drop("size"), best.select("cluster", "rank", "provider", "trust", "claims").rows())


def test_specialists(world):
    rows = []
    for (provider,), own in world.facts.cluster_trust.sort("rank").group_by("provider"):
        best, worst = own.select("cluster", "rank", "trust").rows()
        if best[1] < worst[1]:
            rows.append((provider, *best, *worst))
    same(world.ask("specialists"), sorted(rows, key=lambda row: (row[2] - row[5], row[0])))


def test_copier_rings(world):
    same(
        world.ask("copier-rings"),
        [
            (4, ["Facts4U", "Quick Facts", "Trivia Daily", "WikiTowns"], ["WikiTowns"]),
            (2, ["Old Gazetteer", "School Atlas"], ["Old Gazetteer"]),
        ],
    )


def distrust(world):
    links = world.trust.links.filter(pl.col("probability") < 0.5)
    return links.sort("probability", "truster", "trustee")


def test_probable_distrust(world):
    found = world.ask("probable-distrust", user="Ben").drop("standing")
    same(found, distrust(world).filter(truster="Ben").drop("truster").rows())


def test_strongest_distrust(world):
    same(world.ask("strongest-distrust", limit=9), distrust(world).head(9).rows())


def test_most_distrusted(world):
    columns = ["distrusts_received", "trusts_received", "inferred_ratio_received"]
    users = world.trust.users.filter(pl.col(columns[2]) < 1).select("user", "standing", *columns)
    same(world.ask("most-distrusted", limit=6), users.head(6).rows())


def test_accusers(world):
    rows = (
        world.links.filter(pl.col("sign") < 0, trustee="Otto")
        .join(world.trust.users, left_on="truster", right_on="user")
        .sort(-pl.col("standing"), "truster")
    )
    found = world.ask("accusers", user="Otto").drop("time")
    same(found, rows.select("truster", "standing", "sign").rows())


def test_feuds(world):
    hates = {(a, b): sign for a, b, sign in world.links.rows() if sign < 0}
    rows = [(a, b, s + hates[b, a]) for (a, b), s in hates.items() if a < b and (b, a) in hates]
    same(world.ask("feuds"), sorted(rows, key=lambda row: (row[2], row[:2])))


def test_contradicted_trust(world):
    rows = (
        world.ratings.group_by(truster="rater", trustee="contributor")
        .agg(pl.len().cast(pl.Int64), pl.mean("rating"))
        .join(world.links.filter(pl.col("sign") > 0), on=["truster", "trustee"], how="semi")
        .filter(pl.col("rating") < 3)
        .sort("rating", -pl.col("len"), "truster", "trustee")
    )
    same(world.ask("contradicted-trust"), rows.rows())


def test_contradicted_trust_is_whole_up_to_any_limit_on_the_run_s_own_scale(graph, name):  # noqa: F811
    said = "a,x,1 b,x,2 a,y,1 a,y,1 b,y,4 c,w,1 c,z,2 c,z,3 d,z,5 d,w,55 x,x,1"
    trusts = tables.links(" ".join(f"{pair},1" for pair in {row[:3] for row in said.split()}))
    graph.load(name, tables.ratings(said), trusts).infer_trust(model="naive")
    rows = [
        ("a", "y", 2, 1),
        ("a", "x", 1, 1),
        ("c", "w", 1, 1),
        ("b", "x", 1, 2),
        ("c", "z", 2, 2.5),
    ]

    for limit in (1, 2, 3, 4, 50):
        same(graph.query("contradicted-trust", {"dataset": name, "limit": limit}), rows[:limit])


def test_trust_paths(world):
    trusts = nx.DiGraph(world.links.filter(pl.col("sign") > 0).drop("sign").rows())
    distances = nx.single_source_shortest_path_length(trusts, "Zed", cutoff=6)
    farthest = max(distances, key=distances.get)
    assert distances[farthest] > 2
    paths = sorted(nx.all_shortest_paths(trusts, "Zed", farthest))
    found = world.ask("trust-paths", truster="Zed", trustee=farthest, limit=99)
    same(found, [(path, len(path) - 1, 1) for path in paths])
    assert world.ask("trust-paths", truster="Zed", trustee="Yul").is_empty()
    assert world.ask("trust-paths", truster="Zed", trustee="Zed").is_empty()


def test_draw_object(world):
    claims = world.claims.filter(object="Ashby", attribute="river")
    edges = drawn(world, "draw-object", object="Ashby", attribute="river")
    assert edges["CLAIMS"] == set(claims.select("provider", "value").rows())
    assert edges["ABOUT"] == set(claims.select("value", "object").rows())
    assert edges["COPIES"] == {pair for pair in RINGS if set(pair) <= set(claims["provider"])}


def test_draw_provider(world):
    edges = drawn(world, "draw-provider", provider="Old Gazetteer", limit=2)
    claims = world.claims.filter(provider="Old Gazetteer").select("provider", "value")
    assert edges["CLAIMS"] <= set(claims.rows())
    assert len(edges["ABOUT"]) == 2 + 2 * 2  # A claim that lost comes with the winner.
    assert edges["COPIES"] == {RINGS[3]}
    assert edges["TRUSTED_IN"] == {("Old Gazetteer", "charter"), ("Old Gazetteer", "river")}


def test_draw_user(world):
    def touching(links):
        return {row[:2] for row in links.rows() if "Otto" in row[:2]}

    assert drawn(world, "draw-user", user="Otto", limit=99) == {
        "TRUSTS": touching(world.links.filter(pl.col("sign") > 0)),
        "DISTRUSTS": touching(world.links.filter(pl.col("sign") < 0)),
        "INFERRED_TRUST": touching(world.trust.links),
    }


def test_draw_clusters(world):
    best = world.facts.cluster_trust.filter(pl.col("rank") <= 3).select("provider", "cluster")
    assert drawn(world, "draw-clusters") == {"TRUSTED_IN": set(best.rows())}


def operators(plan):
    return [
        plan["operatorType"],
        *(name for each in plan.get("children", []) for name in operators(each)),
    ]


@pytest.mark.parametrize("recipe", recipes().values(), ids=recipes())
def test_a_query_runs_as_pasted_from_an_index_with_nothing_deprecated(world, recipe):
    assert f"test_{recipe.name.replace('-', '_')}" in globals()
    is_current = not world.driver.get_server_info().agent.startswith("Neo4j/5")
    query = f"CYPHER {25 if is_current else 5} PROFILE {recipe.cypher}"
    as_browser = {k: float(v) if isinstance(v, int) else v for k, v in example(recipe).items()}
    summary = world.driver.execute_query(query, as_browser | {"dataset": "cookbook"}).summary
    plan = " ".join(operators(summary.profile))
    assert "NodeIndexSeek" in plan
    assert "Scan" not in plan
    # Without pruning, every trail through a ring of copiers would be walked.
    assert plan.count("VarLengthExpand") == plan.count("VarLengthExpand(Pruning")
    assert "DEPRECATION" not in [each.raw_classification for each in summary.gql_status_objects]


def test_a_query_names_the_run_that_it_needs(graph, name):  # noqa: F811
    graph.load(name, demo.towns()[0].head(20))
    assert len(graph.query("most-disputed", {"dataset": name}))
    with pytest.raises(NotFoundError, match="graphtrust facts find"):
        graph.query("overturned", {"dataset": name})


def test_the_manual_lists_each_query_with_its_parameters():
    manual = (Path(__file__).parents[2] / "docs" / "cookbook.md").read_text(encoding="utf-8")
    rows = []
    for name, recipe in recipes().items():
        assert set(re.findall(r"\$(\w+)", recipe.cypher)) == set(recipe.parameters)
        values = ", ".join(f"{key}: {literal(value)}" for key, value in example(recipe).items())
        link = f"[{name}](../cypher/queries/{name}.cypher)"
        rows.append(f"| {link} | {recipe.answers} | `:param {{{values}}}` |")
    assert sorted(re.findall(r"^\| \[.*", manual, re.MULTILINE)) == sorted(rows)

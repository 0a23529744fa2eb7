"""The fast finders against plain twins, and the paper's clusterings."""

import math
from collections import defaultdict

import numpy as np
import polars as pl
import pytest

from benchmarks.planted_claims import Shape, plant
from graphtrust.errors import UsageError
from graphtrust.facts.find import find
from graphtrust.facts.nearness import ALL_PAIRS_UP_TO, nearness
from graphtrust.facts.options import FindOptions

ROUNDS = 7


@pytest.fixture(scope="module")
def rows():
    rng = np.random.default_rng(3)
    return [
        (f"p{p}", f"o{o}", str(rng.choice([100, 100, 100, 90, 40, 7])))
        for o in range(25)
        for p in range(8)
        if p == o % 8 or rng.random() < 0.3 + p / 20
    ]


def plain_twin(rows, method):
    """Return each fact's score and each provider's trust, with loops and dictionaries."""
    facts_of, providers_of = defaultdict(list), defaultdict(list)
    for provider, thing, value in rows:
        facts_of[provider].append((thing, value))
        providers_of[thing, value].append(provider)

    def rivals(fact):
        return [other for other in providers_of if other[0] == fact[0]]

    def support(weight):
        return {fact: sum(map(weight, givers)) for fact, givers in providers_of.items()}

    def implication(one, other):
        a, b = float(one[1]), float(other[1])
        return 1 - abs(a - b) / max(a, b) - 0.5

    def scores(trust):
        if method == "truthfinder":
            own = support(lambda p: -math.log(1 - trust[p]))
            return {
                f: own[f] + 0.5 * sum(own[g] * implication(g, f) for g in rivals(f) if g != f)
                for f in own
            }
        if method == "investment":
            return {f: s**1.2 for f, s in support(lambda p: trust[p] / len(facts_of[p])).items()}
        return support(trust.get)

    def trusts(score, trust):
        stakes = support(lambda p: trust[p] / len(facts_of[p]))
        new = {}
        for p, facts in facts_of.items():
            if method == "truthfinder":
                new[p] = sum(1 / (1 + math.exp(-0.3 * score[f])) for f in facts) / len(facts)
            elif method == "investment":
                new[p] = sum(score[f] * trust[p] / len(facts) / stakes[f] for f in facts)
            else:
                breadth = math.log(len(facts)) / len(facts) if method == "average-log" else 1
                new[p] = breadth * sum(score[f] for f in facts)
        top = 1 if method == "truthfinder" else max(new.values())
        return {p: each / top for p, each in new.items()}

    trust = dict.fromkeys(facts_of, 0.9 if method == "truthfinder" else 1)
    if method == "investment":
        votes = support(lambda _: 1)
        trust = trusts({f: votes[f] / sum(map(votes.get, rivals(f))) for f in votes}, trust)
    for _ in range(ROUNDS):
        trust = trusts(scores(trust), trust)
    return scores(trust), trust


@pytest.mark.parametrize("method", ["truthfinder", "sums", "average-log", "investment"])
def test_a_finder_agrees_with_its_plain_twin(claims_of, rows, method):
    options = FindOptions(method, settings={"rounds": ROUNDS, "tolerance": 0})
    result = find(claims_of(rows, value="number"), options)
    scores, trust = plain_twin(rows, method)
    found = result.candidates.select("object", "value", "score").rows()
    assert {(thing, value): score for thing, value, score in found} == pytest.approx(scores)
    assert dict(result.providers.select("provider", "trust").rows()) == pytest.approx(trust)
    assert result.convergence == {"rounds": ROUNDS, "converged": False}


def test_voting_counts(claims_of, rows):
    result = find(claims_of(rows), FindOptions("voting"))
    for thing, value, score in result.candidates.select("object", "value", "score").rows():
        assert score == sum(row[1:] == (thing, value) for row in rows)


def test_given_groups_have_trust_of_their_own(claims_of):
    world = plant(Shape(providers=12, claims_per_object=9, topics=3, groups=True, choices=20))
    result = find(claims_of(world.rows), FindOptions("truthfinder", "given"))
    for cluster, _, top in result.clusters.rows():
        assert {int(name[1:]) % 3 for name in top.split(", ")} == {int(cluster[-1])}
    assert result.cluster_trust.filter(rank=1).height == 3
    assert result.convergence["compactness"] > 1


def test_given_needs_groups(claims_of):
    with pytest.raises(UsageError, match="no object has one"):
        find(claims_of("a,o,x"), FindOptions("sums", "given"))


@pytest.mark.parametrize("clustering", ["bcff", "acff"])
def test_the_papers_clusterings_find_who_is_right_about_what(clustering):
    world = plant(Shape(300, 12, 12, choices=30, kind="values", topics=2))
    result = find(world.claims(), FindOptions("sums", clustering, clusters=2))
    topic = world.topic[result.objects["object"].str.slice(1).cast(pl.Int64).to_numpy()]
    agreement = ((result.objects["cluster"] == "1").to_numpy() == topic).mean()
    assert max(agreement, 1 - agreement) > 0.95
    assert 0 < result.convergence["smoothing"] < 0.7


def test_an_object_with_many_values_has_pairs_in_proportion(claims_of):
    count = 20 * ALL_PAIRS_UP_TO
    near = nearness(claims_of([(f"p{i}", "o", str(i + 1)) for i in range(count)], value="number"))
    pairs = set(zip(near.claimed, near.implied, strict=True))
    assert len(pairs) == len(near.claimed) <= ALL_PAIRS_UP_TO * count
    assert pairs == {(b, a) for a, b in pairs if a != b}

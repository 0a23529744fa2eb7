from dataclasses import replace
from datetime import datetime

import numpy as np
import polars as pl
import pytest
from scipy.special import logit

from graphtrust.errors import UsageError
from graphtrust.trust.explain import explain_pair, explain_user
from graphtrust.trust.infer import infer
from graphtrust.trust.options import InferOptions
from graphtrust.trust.paths import strongest_paths
from tests.trust.networks import friends, network

TAF = InferOptions("taf", settings={"max_sweeps": 64})


def test_the_parts_add_up_to_the_stored_probability(small, small_result):
    for truster, trustee, probability, _ in small_result.links.gather_every(100).rows():
        found = explain_pair(small.network, small_result.fitted(), truster, trustee, probability)
        assert found.parts["log_odds"].sum() == pytest.approx(logit(probability))
        assert found.stated is None
    assert found.parts["evidence"].to_list() == [
        *("base rate", "propensity", "ability", "ratings", "silence"),
        *("uncertainty", "network's shape"),
    ]


def test_stored_parameters_come_close_to_the_runs_own_probability(small):
    result = infer(small.network, TAF)
    gaps = [
        explain_pair(small.network, result.fitted(), truster, trustee, None).probability - stored
        for truster, trustee, stored, _ in result.links.gather_every(40).rows()
    ]
    assert np.abs(gaps).mean() < 0.03


def test_a_neighbourhood_explains_as_the_whole_network_does():
    own = [("a", "z", 2), ("a", "z", 3)]
    whole = network([("a", "x", 1), ("b", "z", -1)], [*own, ("a", "x", 5), ("b", "z", 1)])
    fitted = infer(whole, TAF).fitted()
    few = replace(fitted, users=fitted.users.filter(pl.col("user").is_in(["a", "z"])))
    found = explain_pair(network([], own), few, "a", "z", 0.2).parts
    assert found.equals(explain_pair(whole, fitted, "a", "z", 0.2).parts)
    assert found.row(3)[:2] == ("ratings", "a rated z 2 times, 2.5 on average")
    assert found["log_odds"][3] < 0


def test_stated_unscored_and_unknown_pairs_say_what_they_are():
    whole = network([("a", "b", -3), ("c", "b", 1)])
    fitted = infer(whole, TAF).fitted()
    stated = explain_pair(whole, fitted, "a", "b", None)
    assert stated.stated == -3
    assert "stated this link" in stated.notes[0]
    strangers = explain_pair(network(), fitted, "new", "newer", None)
    assert "did not score" in strangers.notes[0]
    assert strangers.parts["log_odds"].sum() == pytest.approx(logit(strangers.probability))
    assert strangers.paths.is_empty()
    with pytest.raises(UsageError, match="two different users"):
        explain_pair(whole, fitted, "a", "a", None)


def test_paths_come_strongest_first_and_stop_at_three_steps():
    links = [("a", "b", 4), ("a", "c", 4), ("c", "b", -4), ("d", "a", -4), ("d", "e", -2)]
    links += [("e", "b", 4), ("a", "p", 4), ("p", "q", 4), ("q", "r", 4), ("r", "b", 4)]
    assert strongest_paths(network(links), 0, 1).select("path", "suggests", "strength").rows() == [
        ("a (+4)→ c (-4)→ b", "distrust", pytest.approx(1 / 4)),
        ("a ←(-4) d (-2)→ e (+4)→ b", "trust", pytest.approx(1 / 32)),
    ]


def test_accusers_and_vouchers_come_with_their_influence():
    links = [(*link, 1) for link in friends("f", 5)]
    links += [("f0", "x", -10, 1), ("f1", "x", 1, 1), ("nobody", "x", -1)]
    whole = network(links)
    result = infer(whole, TAF)
    found = explain_user(whole, result.fitted(), "x")
    assert found.select("user", "stance", "weight", "time").rows() == [
        ("f0", "accuses", -10, datetime(1970, 1, 2)),
        ("f1", "vouches", 1, datetime(1970, 1, 2)),
        ("nobody", "accuses", -1, None),
    ]
    assert found["influence"].sign().to_list() == [-1, 1, -1]

    without = infer(network([link for link in links if link[:2] != ("f1", "x")]), TAF)
    moved = np.subtract(*(r.users.filter(user="x")["standing"][0] for r in (result, without)))
    assert found["influence"][1] == pytest.approx(moved, abs=0.03)
    assert explain_user(whole, result.fitted(), "unknown").is_empty()

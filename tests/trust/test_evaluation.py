from dataclasses import replace

import numpy as np
import pytest

from benchmarks.planted_network import World, plant
from graphtrust.errors import UsageError
from graphtrust.trust.evaluation import evaluate, predict_held_out
from graphtrust.trust.metrics import calibration_error, measure, precisions
from graphtrust.trust.options import MODELS, InferOptions
from graphtrust.trust.pairs import pairs_of
from graphtrust.trust.splits import held_out
from tests.trust.networks import camps, friends, network

QUICK = InferOptions(settings={"max_sweeps": 16, "chains": 2})


def assert_no_trace(whole, split):
    """Flip and magnify the first fold's links, and see that its predictions stay."""
    pairs, _ = pairs_of(whole)
    hidden = np.isin(np.flatnonzero(pairs.stated), held_out(pairs, split, 0)[0])
    links = replace(whole.links, weight=np.where(hidden, -7, 1) * whole.links.weight)
    if split != "time":
        links = replace(links, time=np.where(hidden, 0, links.time))
    first, flipped = (
        predict_held_out(each, QUICK, split).filter(fold=0)
        for each in (whole, replace(whole, links=links))
    )
    assert first["probability"].equals(flipped["probability"])
    assert (first["trusts"] != flipped["trusts"]).all()


@pytest.mark.parametrize("split", ["folds", "random", "time"])
def test_a_held_out_link_leaves_no_trace(small, split):
    assert_no_trace(small.network, split)


def test_a_held_out_link_leaves_no_trace_in_the_committees_features():
    assert_no_trace(plant(World(pairs=5000, users=150, camps=2.5)).network, "random")


def test_ratings_given_after_the_cut_are_hidden_too():
    links = [(*link, day) for day, link in enumerate(camps(3))]
    early = [("a0", "b0", 1, 0), ("a0", "a1", 5, 0)]
    late = [(truster, trustee, 3 + 2 * sign, 29) for truster, trustee, sign, _ in links]
    with_late, without = (
        predict_held_out(network(links, ratings), QUICK, "time")
        for ratings in (early + late, early)
    )
    assert with_late.equals(without)
    assert without.filter(observability="known").select("truster", "trustee").rows() == [
        link[:2] for link in links[-6:]
    ]


def test_folds_are_dealt_round_robin_within_each_rater():
    links = [(rater, f"c{n}", 1) for rater in "ab" for n in range(10)]
    pairs, _ = pairs_of(network([*links, ("a", "unrated", 1)], [(*x[:2], 5) for x in links]))
    folds = held_out(pairs, "folds", 0)
    assert sorted(np.concatenate(folds)) == np.flatnonzero(pairs.rated).tolist()
    assert [np.bincount(pairs.truster[rows]).tolist() for rows in folds] == [[2, 2]] * 5


def test_every_model_is_scored_side_by_side(small):
    found = evaluate(small.network, replace(QUICK, model="naive"), every=True)
    series = [(model, "folds", seen) for model in MODELS for seen in ("known", "unknown")]
    assert found.scores.select("model", "split", "observability").rows() == series
    assert found.scores["links"].unique().to_list() == [small.truth["stated"].sum()]
    assert found.scores["roc_auc"].min() > 0.7
    assert len(found.curves) == 100 * len(series)


def test_links_alone_are_split_at_random_and_undefined_scores_are_null():
    scores = evaluate(network(friends("f", 5)), QUICK).scores
    assert scores.select("model", "split", "roc_auc", "links").rows() == [
        ("auto", "random", None, 4),
        ("naive", "random", None, 4),
    ]


@pytest.mark.parametrize(
    ("links", "split", "message"),
    [
        (camps(2), "time", "no times that differ"),
        (camps(2), "folds", "Use --split random"),
        (camps(2), "halves", "folds, random, time"),
        (camps(1), None, "at least 5"),
    ],
)
def test_a_split_that_cannot_be_made_says_why(links, split, message):
    with pytest.raises(UsageError, match=message):
        evaluate(network(links), QUICK, split=split)


def test_distrust_is_the_class_that_is_measured():
    trusts, probability = np.array([False, True, False, True]), np.array([0.1, 0.3, 0.6, 0.9])
    assert measure(trusts, probability) == pytest.approx(
        {"pr_auc": (1 + 2 / 3) / 2, "f1": 0.5, "roc_auc": 0.75, "calibration_error": 1.5 / 4}
    )
    assert precisions(trusts, probability)[[0, 49, 50, 99]] == pytest.approx([1, 1, 2 / 3, 2 / 3])
    assert calibration_error(trusts, np.full(4, 0.5)) == 0

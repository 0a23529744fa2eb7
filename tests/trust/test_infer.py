import json
import subprocess
import sys
from dataclasses import replace

import joblib
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from graphtrust.errors import UsageError
from graphtrust.trust.infer import infer
from graphtrust.trust.options import MODELS, InferOptions
from tests.trust.networks import asked, camps, friends, network, probabilities

QUICK = {"max_sweeps": 64, "chains": 2}
RATINGS = [(r, c, 1 if c == "z" else 5) for r in "abcd" for c in "wxyz" for _ in range(2)]


def quick(model="auto", **more):
    return InferOptions(model, settings=QUICK, **more)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("links", "ratings", "note"),
    [
        ([("a", "b", 1)], [], "no ratings"),
        ([("a", "b", -1)], [], "No link states trust"),
        ([], RATINGS, "no stated links"),
        (friends("f", 4), [], "No link states distrust"),
        (camps(2), [("a0", "b0", 5), ("a1", "c", 5)], "Every rating is the same"),
        ([*camps(2), ("a", "z", -1)], RATINGS, ""),
    ],
)
def test_every_model_finishes_on_thin_evidence_and_says_what_it_lacked(model, links, ratings, note):
    result = infer(network(links, ratings), quick(model), asked(("new", "newer")))
    assert note in " ".join(result.notes)
    assert result.links["probability"].is_between(0, 1, closed="none").all()
    assert result.links["sd"].is_between(0, 0.5).all()
    assert result.users["standing"].is_between(0, 1).all()
    assert not result.users.select(pl.col(pl.Float64).is_nan().any()).to_numpy().any()
    assert np.isfinite(result.user_parameters["parameters"].to_list()).all()
    json.dumps([result.parameters, result.convergence, result.settings], allow_nan=False)


@pytest.mark.parametrize(
    ("ratings", "reason"),
    [([], "no ratings or links"), ([("a", "b", 5), ("c", "b", 5)], "Every rating is the same")],
)
def test_evidence_that_says_nothing_is_refused(ratings, reason):
    with pytest.raises(UsageError, match=reason):
        infer(network([("a", "a", 1)], ratings), InferOptions())


def test_ratings_alone_find_the_badly_rated():
    result = infer(network([], RATINGS), InferOptions())
    found = probabilities(result)
    assert found["a", "z"] < 0.5 < found["a", "x"]
    assert result.users["user"][0] == "z"
    assert result.users["expressiveness_trust"].is_null().all()


def test_trust_distrust_and_no_opinion_stay_three_states():
    links = [("a", "b", 1), ("a", "c", -1)]
    wanted = asked(("a", "d"), ("a", "b"), ("a", "d"), ("b", "a"), ("d", "d"))
    result = infer(network(links), quick(), wanted)
    assert result.links.select("truster", "trustee").rows() == [("a", "d"), ("b", "a"), ("c", "a")]
    assert "Requested pairs with a stated link are not inferred: 1." in result.notes
    assert "Requested pairs that name one user twice are left out: 1." in result.notes


@pytest.mark.parametrize("seed", range(1, 6))
@pytest.mark.parametrize("size", [3, 6])
def test_two_camps_give_both_hidden_signs(size, seed):
    hidden = [("a0", "a1"), ("a2", "b1")]
    links = [link for link in camps(size) if link[:2] not in hidden + [h[::-1] for h in hidden]]
    found = probabilities(infer(network(links), InferOptions(seed=seed), asked(*hidden)))
    assert found[hidden[1]] < 0.5 < found[hidden[0]]


def test_only_the_evidence_and_the_seed_decide_the_result(small, small_result):
    with joblib.parallel_config(backend="sequential"):
        again = infer(small.network, InferOptions(), asked(("new", "newer")))
    assert_frame_equal(again.links.head(-1), small_result.links, check_exact=True)
    assert_frame_equal(again.users, small_result.users, check_exact=True)


def test_the_order_of_rows_does_not_matter_and_the_seed_does():
    links = [("a", "z", -1), ("b", "x", 1), ("x", "b", 1), ("c", "w", 1)]
    first = infer(network(links, RATINGS), quick()).links
    assert first.equals(infer(network(links[::-1], RATINGS[::-1]), quick()).links)
    assert not first.equals(infer(network(links, RATINGS), quick(seed=1)).links)


def test_a_mistyped_rating_is_named_and_leaves_the_scale_alone():
    ratings = [("a", "b", grade) for grade in (1, 2, 3, 4, 5)]
    assert "far from" not in " ".join(infer(network([], ratings), quick()).notes)
    slip, meant = (infer(network([], [*ratings, ("a", "c", top)]), quick()) for top in (55, 5))
    assert slip.notes[0].startswith("The rating 55 lies far from all others")
    assert_frame_equal(slip.links, meant.links)


def test_the_units_of_a_rating_do_not_matter(small):
    ratings = small.network.ratings
    rescaled = replace(small.network, ratings=replace(ratings, rating=ratings.rating * 2.5 - 10))
    assert_frame_equal(*(infer(each, quick("taf")).links for each in (small.network, rescaled)))


def test_the_users_table_holds_the_papers_measures():
    links = [("a", "z", -1), ("a", "x", 1), ("a", "q", 1), ("b", "z", -1)]
    result = infer(network(links, RATINGS), quick("taf"))
    users, found = result.users.rows_by_key("user", named=True, unique=True), probabilities(result)
    assert users["a"]["trust_ratio_given"] == pytest.approx(2 / 3)
    assert users["a"]["expressiveness"] == 0.5
    assert (users["z"]["trust_ratio_received"], users["z"]["distrusts_received"]) == (0, 2)
    inferred = (found["c", "z"] + found["d", "z"]) / 4
    assert users["z"]["inferred_ratio_received"] == pytest.approx(inferred)
    assert users["a"]["stringency_distrust"] > users["a"]["stringency_trust"]
    assert users["z"]["propensity"] is users["a"]["ability"] is None


def test_connected_keeps_what_the_busiest_rater_reaches():
    apart = [("x", "far", 3)]  # x is reached as a contributor, not as a rater
    links = [("a", "z", -1), ("a", "b", 1), ("x", "far", 1), ("w", "a", 1), ("b", "y", 1)]
    result = infer(network(links, RATINGS + apart), quick(connected=True), asked(("w", "a")))
    assert sorted(result.users["user"]) == list("abcdwxyz")
    assert result.users["trusts_given"].sum() == result.users["distrusts_given"].sum() == 1
    assert not {link[:2] for link in links} & set(probabilities(result))
    with pytest.raises(UsageError, match="follows ratings"):
        infer(network(links), quick(connected=True))


def test_convergence_is_reported_and_so_is_its_lack(small, small_result):
    report = small_result.convergence
    assert report["converged"]
    assert report["r_hat"] < 1.05
    assert len(report["trace"]) == report["chains"] == 4
    hurried = infer(small.network, InferOptions("taf", settings={"max_sweeps": 8}))
    assert not hurried.convergence["converged"]
    assert "did not agree in 8 sweeps" in hurried.notes[0]


def test_names_stay_text_in_a_notebook():
    result = infer(network([("<script>", "b", 1)]), quick())
    assert "<script>" not in result._repr_html_()
    assert "&lt;script&gt;" in result._repr_html_()
    assert repr(result).startswith("TrustResult(auto: 1 inferred")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"model": "tafe"}, "auto, taf, taf-paper, naive"),
        ({"settings": {"tau": 1}}, "no setting 'tau'"),
        ({"settings": {"chains": "1.5"}}, "chains must be a whole number"),
        ({"seed": -1}, "seed"),
    ],
)
def test_options_check_themselves(given, message):
    with pytest.raises(UsageError, match=message):
        InferOptions(**given)


def test_options_import_nothing_heavy():
    code = "import sys, graphtrust.trust.options; print({'numpy', 'polars'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

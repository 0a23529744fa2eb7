"""What the models recover of planted and real networks."""

from dataclasses import replace

import joblib
import numpy as np
import polars as pl
import pytest

from benchmarks.planted_network import World, like_epinions, plant, write_epinions
from graphtrust import readers
from graphtrust.evidence.network import Network
from graphtrust.trust.evaluation import evaluate
from graphtrust.trust.infer import infer
from graphtrust.trust.metrics import measure
from graphtrust.trust.options import InferOptions


def scored(network, truth, model):
    result = infer(network, InferOptions(model))
    found = result.links.join(truth, on=["truster", "trustee"])
    assert len(found) == (~truth["stated"]).sum()
    return result, found, measure(found["trusts"].to_numpy(), found["probability"].to_numpy())


def test_taf_recovers_a_network_planted_in_epinions_files(tmp_path):
    truth = write_epinions(tmp_path, like_epinions(30_000))
    network = Network.from_batch(readers.read([tmp_path], format="epinions").typed())
    assert len(network.ratings.rating) == len(plant(like_epinions(30_000)).network.ratings.rating)
    result, found, scores = scored(network, truth, "taf")
    assert found["probability"].mean() == pytest.approx(found["trusts"].mean(), abs=0.02)
    assert scores["calibration_error"] < 0.02
    best = measure(found["trusts"].to_numpy(), found["oracle"].to_numpy())
    assert scores["pr_auc"] > 0.9 * best["pr_auc"]
    means = [rate["mean"] for rate in result.parameters["priors"]["rates"]]
    assert means == pytest.approx([0.6 / 4.6, 0.4 / 5.4, 25 / 27, 12 / 16], abs=0.03)


def test_the_printed_prior_counts_the_base_rate_twice():
    planted = plant(World(pairs=8000))
    result = infer(planted.network, InferOptions("taf-paper", settings={"max_sweeps": 100}))
    assert result.links["probability"].mean() > planted.truth["trusts"].mean() + 0.1


def test_auto_finds_camps_that_taf_cannot_on_any_number_of_cores():
    planted = plant(World(pairs=12_000, users=200, camps=2.5))
    result, _, auto = scored(planted.network, planted.truth, "auto")
    assert auto["pr_auc"] > scored(planted.network, planted.truth, "taf")[2]["pr_auc"] + 0.02
    with joblib.parallel_config(backend="sequential"):
        assert infer(planted.network, InferOptions()).links.equals(result.links)


@pytest.mark.slow
@pytest.mark.parametrize(
    "world", [like_epinions(60_000), World(camps=1.5), World(reciprocity=0.5), World(ring=100)]
)
def test_auto_is_calibrated_on_silent_pairs_and_no_worse_than_taf(world):
    planted = plant(world)
    auto, taf = (scored(planted.network, planted.truth, model)[2] for model in ("auto", "taf"))
    assert auto["pr_auc"] > taf["pr_auc"] - 0.002
    assert auto["calibration_error"] < 0.025


@pytest.mark.slow
def test_links_with_no_pattern_teach_auto_nothing():
    network = plant(World(pairs=20_000)).network
    signs = np.random.default_rng(0).choice([-1.0, 1.0], len(network.links.weight))
    network = replace(network, links=replace(network.links, weight=signs))
    scores = evaluate(network, InferOptions(), split="random").scores
    assert scores["roc_auc"].is_between(0.42, 0.58).all()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "published"), [("alpha", 0.937), ("otc", 0.950)])
def test_auto_passes_the_best_published_on_bitcoin(research_data, name, published):
    path = research_data / "signed" / f"soc-sign-bitcoin{name}.csv.gz"
    network = Network.from_batch(readers.read([path], format="snap").typed())
    (auto,) = evaluate(network, InferOptions()).scores.filter(pl.col("model") == "auto").to_dicts()
    assert auto["roc_auc"] > published + 0.02
    assert auto["calibration_error"] < 0.02

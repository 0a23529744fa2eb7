"""The accuracy that the manual reports, less a margin, on the public data sets."""

from itertools import combinations, product

import numpy as np
import pytest

from benchmarks.facts_data import CROWD, task
from graphtrust.facts.evaluation import evaluate
from graphtrust.facts.explain import explain
from graphtrust.facts.find import find
from graphtrust.facts.model.stored import Scorer
from graphtrust.facts.options import FindOptions

pytestmark = pytest.mark.usefixtures("research_data")


def measured(name, method="auto"):
    return evaluate(task(name).claims, task(name).gold, FindOptions(method)).row(-1, named=True)


@pytest.mark.parametrize(
    ("name", "method", "least"),
    [
        ("books", "truthfinder", 0.93),
        ("population", "investment", 0.974),
        ("books", "auto", 0.95),
        ("population", "auto", 0.965),
        ("flight", "auto", 0.96),
        ("flight without airlines", "auto", 0.96),
        ("weather", "auto", 0.58),
        ("ZenCrowd_us", "auto", 0.865),
    ],
)
def test_accuracy(name, method, least):
    assert measured(name, method)["accuracy"] >= least


def test_the_crowd_sets():
    rows = [measured(name) for name in CROWD]
    assert np.mean([row["accuracy"] for row in rows]) >= 0.84
    assert np.mean([row["calibration_error"] for row in rows]) <= 0.06


def test_the_flip_is_the_smallest_where_claims_do_not_add_up(neighbourhood):
    claims = task("dog").claims
    result = find(claims, FindOptions())
    for name in claims.objects["object"].sample(60, seed=1):
        around, fitted = neighbourhood(claims, name), result.fitted(name)
        flip, scorer = explain(around, fitted).flip, Scorer(around, fitted)
        winner, said = scorer.scores(around.claim_fact).argmax(), range(len(around.claim_fact))
        fewer = combinations(said, len(flip.providers) - 1) if flip else ()
        for moved, value in product(fewer, range(len(around.values))):
            changed = np.where(np.isin(said, moved), value, around.claim_fact)
            assert scorer.scores(changed).argmax() == winner

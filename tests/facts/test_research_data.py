"""The accuracy that the manual reports, less a margin, on the public data sets."""

import numpy as np
import pytest

from benchmarks.facts_data import CROWD, task
from graphtrust.facts.evaluation import evaluate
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
    ],
)
def test_accuracy(name, method, least):
    assert measured(name, method)["accuracy"] >= least


def test_the_crowd_sets():
    rows = [measured(name) for name in CROWD]
    assert np.mean([row["accuracy"] for row in rows]) >= 0.835
    assert np.mean([row["calibration_error"] for row in rows]) <= 0.07

import numpy as np
import pytest

from graphtrust.trust.scale import Scale, read_scale


@pytest.mark.parametrize(
    ("ratings", "parts"),
    [
        ([1, 2, 4, 5], 4),
        ([0, 3, 4, 10], 10),
        ([-1, 1], 1),
        ([0.5, 1, 3.5, 5], 9),
        ([0.1, 0.2, 0.3], 2),
        ([0, 37, 38, 100], 10),
        ([5, 5], 0),
    ],
)
def test_a_rating_has_a_part_for_each_step_of_its_scale(ratings, parts):
    assert read_scale(np.array(ratings, float), np.arange(len(ratings))).parts == parts


def test_a_fine_scale_used_coarsely_has_fewer_parts():
    ratings = np.random.default_rng(0).binomial(2, 0.7, 6000) * 5.0
    ratings[0] = 1
    assert read_scale(ratings, np.arange(0, 6000, 3)).parts == pytest.approx(2, abs=0.15)


def test_the_parts_can_be_given():
    assert read_scale(np.array([1.0, 5.0]), np.arange(2), parts=7) == Scale(1, 5, 7)

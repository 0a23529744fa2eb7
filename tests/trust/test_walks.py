"""The compiled walks against dense matrix products."""

import numpy as np
import pytest

from graphtrust.trust.pairs import pairs_of
from graphtrust.trust.shape.walks import Opinions, Places, low_rank, matrix_of


@pytest.fixture(scope="module")
def links(small):
    pairs, _ = pairs_of(small.network)
    return pairs[pairs.stated]


@pytest.fixture(scope="module")
def anyone(links):
    return links.look_up(*np.random.default_rng(0).integers(links.users, size=(2, 5000)))


def test_triads_are_products_of_signed_adjacency(links, anyone):
    trust, distrust = (matrix_of(links, sign * links.weight > 0).toarray() for sign in (1, -1))
    kinds = np.array([trust, distrust, trust.T, distrust.T])
    expected = np.einsum("kpw,lpw->pkl", kinds[:, anyone.truster], kinds[:, anyone.trustee])
    assert expected.any(axis=0).sum() > 12
    assert np.array_equal(Places.of(links, links.trustee, links.truster).shared(anyone), expected)


def test_peers_are_weighed_by_their_agreement(links, anyone):
    matrix = matrix_of(links, links.weight)
    signs = matrix.toarray()
    agreement = signs @ signs.T / (np.abs(signs) @ np.abs(signs).T + 3)
    np.fill_diagonal(agreement, 0)
    expected = (agreement @ signs)[anyone.truster, anyone.trustee]
    found = Opinions.of(matrix).of_peers(anyone.truster, anyone.trustee)[0]
    assert found == pytest.approx(expected, abs=1e-5)


def test_a_low_rank_matrix_is_recovered(links):
    matrix = matrix_of(links, links.truster == links.truster[0])
    left, right = low_rank(matrix, 4)
    assert left[:, :1] @ right[:, :1].T == pytest.approx(matrix.toarray(), abs=1e-4)

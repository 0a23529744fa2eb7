"""K-means by cosine, on sparse rows. The same on any number of cores."""

import numpy as np
from scipy import sparse

from graphtrust.evidence import Ints
from graphtrust.facts.segments import ratio

MOST_ROUNDS = 30
SAME_DIRECTION = 1e-9


def unit_rows(rows: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(rows.multiply(rows).sum(axis=1))
    return sparse.diags_array(ratio(np.ones(len(lengths)), lengths)) @ rows


def first_clusters(rows: sparse.csr_array, count: int, rng: np.random.Generator) -> Ints:
    """(N,) around rows picked far apart (k-means++); fewer than `count` if too few rows differ."""
    distance = 3.0 * (rows.multiply(rows).sum(axis=1) > 0)  # beyond any distance between rows
    cluster = np.zeros(len(distance), np.int64)
    for number in range(count):
        if not distance.any():
            break
        picked = rng.choice(len(distance), p=distance / distance.sum())
        to_picked = 1 - rows @ rows[[picked]].toarray()[0]
        cluster[to_picked < distance] = number
        distance = np.where(to_picked < SAME_DIRECTION, 0, np.minimum(distance, to_picked))
    return cluster


def centroids(rows: sparse.csr_array, cluster: Ints) -> sparse.csr_array:
    """(K, D) of unit length."""
    return unit_rows(_sums(rows, cluster))


def refined(rows: sparse.csr_array, cluster: Ints) -> Ints:
    """(N,) move rows to their nearest centroids until none moves, or a cluster would empty."""
    for _ in range(MOST_ROUNDS):
        nearest: Ints = (rows @ centroids(rows, cluster).T.toarray()).argmax(axis=1)
        emptied = not np.bincount(nearest, minlength=cluster.max() + 1).all()
        if emptied or np.array_equal(nearest, cluster):
            break
        cluster = nearest
    return cluster


def likeness(rows: sparse.csr_array, cluster: Ints) -> float:
    """The mean cosine between two centroids; 1 if there is only one."""
    centres = centroids(rows, cluster)
    count = centres.shape[0]
    if count == 1:
        return 1.0
    return float(np.clip(_across(centres) / (count * (count - 1)), 0, 1))


def compactness(rows: sparse.csr_array, cluster: Ints) -> float | None:
    """The mean cosine of two rows of one cluster, over that of two rows of different ones."""
    sums, sizes = _sums(rows, cluster), np.bincount(cluster).astype(np.float64)
    pairs_within = sizes @ (sizes - 1)
    pairs_across = sizes.sum() ** 2 - sizes @ sizes
    within, across = np.square(sums.data).sum() - np.square(rows.data).sum(), _across(sums)
    if not pairs_within or across <= SAME_DIRECTION * pairs_across or not pairs_across:
        return None
    return float(within / pairs_within / (across / pairs_across))


def _sums(rows: sparse.csr_array, cluster: Ints) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(cluster)), (cluster, np.arange(len(cluster))))) @ rows


def _across(rows: sparse.csr_array) -> float:
    """The sum of the dot products of all ordered pairs of different rows."""
    return float(np.square(rows.sum(axis=0)).sum() - np.square(rows.data).sum())

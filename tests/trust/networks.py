"""Small made-up networks for the tests."""

from itertools import permutations

import polars as pl

from graphtrust.evidence.batch import LINK_ROWS, RATING_ROWS, Batch
from graphtrust.evidence.network import Network

DAY = 86_400_000


def network(links=(), ratings=()):
    """Links are (truster, trustee, weight[, day]); ratings (rater, contributor, rating[, day])."""

    def time(row):
        return row[3] * DAY if len(row) > 3 else None

    linked = [(*row[:3], time(row)) for row in links]
    rated = [(*row[:2], None, row[2], time(row)) for row in ratings]
    return Network.from_batch(
        Batch(
            links=pl.DataFrame(linked, LINK_ROWS, orient="row"),
            ratings=pl.DataFrame(rated, RATING_ROWS, orient="row"),
        )
    )


def asked(*pairs):
    return pl.DataFrame(pairs, ["truster", "trustee"], orient="row")


def probabilities(result):
    return {(a, b): probability for a, b, probability, _ in result.links.rows()}


def camps(size):
    """Trust inside two camps, a0... and b0..., and distrust across them."""
    users = [f"{camp}{n}" for camp in "ab" for n in range(size)]
    return [(x, y, 1 if x[0] == y[0] else -1) for x, y in permutations(users, 2)]


def friends(prefix, size):
    return [(f"{prefix}{x}", f"{prefix}{y}", 1) for x, y in permutations(range(size), 2)]

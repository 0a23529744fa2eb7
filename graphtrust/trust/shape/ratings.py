"""Features from the ratings alone. They see no link, so one set serves every fold."""

import numpy as np

from graphtrust.evidence.arrays import Floats
from graphtrust.trust.layout import sum_by
from graphtrust.trust.pairs import Pairs, find, take
from graphtrust.trust.shape.features import RANK, Features, at_both_ends
from graphtrust.trust.shape.walks import low_rank, low_rank_scores, matrix_of

HALF_TRUSTED_TRIALS = 8.0  # a pair with this many trials has half the say of one with very many


def rating_features(rated: Pairs) -> list[Features]:
    """Describe each pair's ratings, and its reverse's, by how far they stray from habit.

    Habit is the rater's usual rating plus the contributor's. A low-rank approximation of what is
    left finds camps and rings among the many pairs that state nothing.
    """
    trials = rated.liked + rated.disliked
    weight = trials / (trials + HALF_TRUSTED_TRIALS)
    stray = rated.liked / trials - rated.liked.sum() / trials.sum()
    columns, damping = [], np.ones(len(rated))
    for user in (rated.truster, rated.trustee):
        total = sum_by(user, weight, rated.users)
        habit = sum_by(user, weight * stray, rated.users) / (total + 2)
        stray -= habit[user]
        damping /= np.sqrt(total + 10)[user]
        columns += [habit, np.log1p(total)]
    stray *= weight
    matrix = matrix_of(rated, stray * damping)
    fitted = [low_rank(each, RANK // 2) for each in (matrix, matrix + matrix.T)]
    keys = rated.key

    def features(pairs: Pairs) -> list[Floats]:
        own, reverse = (
            find(keys, pairs.key),
            find(keys, pairs.trustee * pairs.users + pairs.truster),
        )
        sizes = np.exp(columns[1][pairs.truster] / 2 + columns[3][pairs.trustee] / 2)
        scores = [score for factors in fitted for score in low_rank_scores(factors, pairs)]
        return [
            np.log1p(pairs.liked),
            np.log1p(pairs.disliked),
            *(take(column, rows) for column in (stray, weight) for rows in (own, reverse)),
            *(np.arcsinh(100 * score * sizes) for score in scores),
        ]

    return [at_both_ends(columns), features]

"""The stated links as a signed graph, and the few features that a small network can learn from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from graphtrust.evidence.arrays import Bools, Floats, Ints
from graphtrust.trust.layout import sum_by
from graphtrust.trust.pairs import Pairs
from graphtrust.trust.scoring import expit, logit
from graphtrust.trust.shape.walks import Opinions, Places, by_signs, matrix_of

EFFECT_VARIANCE, NEWTON_STEPS = 3.0, 6


@dataclass(frozen=True, eq=False)
class Graph:
    """L sorted links among U users. `giving` + `getting` are additive log-odds of trust."""

    links: Pairs
    trusts: Floats  # (L,) 1 or 0
    surprise: Floats  # (L,) the sign, less what the additive log-odds expect
    giving: Floats  # (U,)
    getting: Floats  # (U,)
    degree: Floats  # (U,)
    neighbours: Places
    signs: Opinions  # without direction

    @classmethod
    def of(cls, links: Pairs) -> Self:
        trusts = links.trusts
        giving, getting, surprise = _effects(links, trusts)
        neighbours = Places.of(links, links.trustee, links.truster)
        degree = np.diff(neighbours.starts).astype(np.float64)
        signs = matrix_of(links, np.sign(links.weight))
        both_ways = Opinions.of(signs + signs.T)
        return cls(links, trusts, surprise, giving, getting, degree, neighbours, both_ways)

    def balance_features(self, pairs: Pairs) -> list[Floats]:
        """Return the additive log-odds, the reverse link, and balance over two and three steps."""
        both, first, second, neither = by_signs(self.neighbours.shared(pairs))
        return [
            self.giving[pairs.truster] + self.getting[pairs.trustee],
            np.sign(self.links.look_up(pairs.trustee, pairs.truster).weight),
            np.log((both + neither + 0.5) / (first + second + 0.5)),
            self.signs.of_peers(pairs.truster, pairs.trustee)[1],
        ]

    def mean(self, user: Ints, value: Floats | Bools, weight: Floats | None = None) -> Floats:
        """Return each user's weighted mean of `value`, shrunk a little toward zero."""
        weight = np.ones(len(user)) if weight is None else weight
        users = self.links.users
        return sum_by(user, value * weight, users) / (sum_by(user, weight, users) + 0.5)


def _effects(links: Pairs, trusts: Floats) -> tuple[Floats, Floats, Floats]:
    """Fit a ridge logistic regression of the sign on its two users."""
    base = float(logit((trusts.sum() + 1) / (len(trusts) + 2)))
    giving, getting = np.zeros((2, links.users))

    def expected() -> Floats:
        return expit(base + giving[links.truster] + getting[links.trustee])

    for _ in range(NEWTON_STEPS):
        for effect, user in ((giving, links.truster), (getting, links.trustee)):
            chance = expected()
            slope = sum_by(user, trusts - chance, links.users) - effect / EFFECT_VARIANCE
            curvature = sum_by(user, chance * (1 - chance), links.users) + 1 / EFFECT_VARIANCE
            effect += np.clip(slope / curvature, -1.5, 1.5)
    return giving, getting, trusts - expected()

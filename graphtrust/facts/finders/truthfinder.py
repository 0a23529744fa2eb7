"""TruthFinder (Yin, Han and Yu 2008)."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from graphtrust.evidence import Claims, Floats, Ints
from graphtrust.facts.finders.driver import Finder
from graphtrust.facts.finders.votes import Votes
from graphtrust.facts.nearness import nearness

LEAST_DOUBT = 1e-9


class TruthFinder(Finder):
    """σ(f) = −Σ ln(1 − t(p)), and σ*(f) = σ(f) + ρ Σ σ(f′) (similarity(f′, f) − base).

    s(f) = 1 / (1 + exp(−γ σ*(f))), and t(p) is the mean s(f) of p's facts. The score is σ*,
    since s rounds to 1 for any well-supported fact.
    """

    def __init__(self, claims: Claims, constants: Mapping[str, float]) -> None:
        super().__init__(claims, constants)
        near, count = nearness(claims), len(claims.values)
        self._alike = sparse.coo_array(
            (near.similarity, (near.implied, near.claimed)), (count,) * 2
        )

    def first_trust(self, votes: Votes) -> Floats:
        return np.full(len(votes.source_claims), self.constants["initial_trust"])

    def weight(self, votes: Votes, trust: Floats) -> Floats:
        return -np.log(np.clip(1 - trust, LEAST_DOUBT, 1 - LEAST_DOUBT))

    def score(self, votes: Votes, strength: Floats) -> Floats:
        against = self.constants["base_similarity"] * (votes.object_total(strength) - strength)
        return np.asarray(strength + self.constants["rho"] * (self._alike @ strength - against))

    def influence(self, votes: Votes, facts: Ints) -> Floats:
        same = super().influence(votes, facts)
        implied = self._alike.tocsr()[facts].toarray().T - self.constants["base_similarity"] * (
            1 - same
        )
        return np.asarray(same + self.constants["rho"] * implied)

    def belief(self, votes: Votes, score: Floats) -> Floats:
        squashed = (1 + np.tanh(self.constants["gamma"] * score / 2)) / 2
        return np.where(votes.settled, votes.fact_known, squashed)

    def trust(self, votes: Votes, belief: Floats, weight: Floats) -> Floats:
        return votes.mean_earned(belief)

    def confidence(self, votes: Votes, score: Floats) -> Floats:
        """exp(γ σ*) / (1 + Σ exp(γ σ*)): s itself for a lone fact, and shared among rivals."""
        log_odds = self.constants["gamma"] * score
        top = np.maximum(votes.rivals.max(log_odds), 0)[votes.rivals.owner]
        odds = np.exp(log_odds - top)
        return np.asarray(odds / (np.exp(-top) + votes.object_total(odds)))

"""Investment (Pasternack and Roth 2010)."""

import numpy as np

from graphtrust.evidence import Floats
from graphtrust.facts.finders.driver import Finder
from graphtrust.facts.finders.votes import Votes
from graphtrust.facts.segments import ratio


class Investment(Finder):
    """p stakes t(p) / |F(p)| on each of its facts, and s(f) = (Σ stakes)^growth.

    p gets back each s(f) in proportion to its stake. s starts as the share of the votes.
    """

    def first_trust(self, votes: Votes) -> Floats:
        equal = super().first_trust(votes)
        vote_share = votes.rivals.shares(votes.support(equal))
        return self.trust(votes, self.belief(votes, vote_share), self.weight(votes, equal))

    def weight(self, votes: Votes, trust: Floats) -> Floats:
        return trust / votes.source_claims

    def strength(self, support: Floats) -> Floats:
        return np.power(support, self.constants["growth"])

    def trust(self, votes: Votes, belief: Floats, weight: Floats) -> Floats:
        return votes.scaled(weight * votes.earned(ratio(belief, votes.support(weight))))

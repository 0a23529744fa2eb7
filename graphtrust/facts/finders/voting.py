"""Voting."""

import numpy as np

from graphtrust.evidence import Floats
from graphtrust.facts.finders.driver import Finder
from graphtrust.facts.finders.votes import Votes
from graphtrust.facts.segments import ratio

TIE_BREAK = 1e-6


class Voting(Finder):
    """s(f) is the number of f's providers; t(p) is the share of p's claims that win.

    A provider's record on known answers moves its vote by a millionth: enough to break a tie.
    """

    def weight(self, votes: Votes, trust: Floats) -> Floats:
        checked = votes.earned(votes.settled.astype(float))
        right = votes.earned(votes.fact_known.astype(float))
        return 1 + TIE_BREAK * (2 * right - checked) / (checked + 1)

    def trust(self, votes: Votes, belief: Floats, weight: Floats) -> Floats:
        wins = (belief == votes.rivals.max(belief)[votes.rivals.owner]).astype(np.float64)
        return votes.mean_earned(ratio(wins, votes.object_total(wins)))

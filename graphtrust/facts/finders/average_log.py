"""Average.Log (Pasternack and Roth 2010)."""

import numpy as np

from graphtrust.evidence import Floats
from graphtrust.facts.finders.driver import Finder
from graphtrust.facts.finders.votes import Votes

# In place of ln 1, which would silence every provider who has one claim.
LEAST_LOG = 0.01


class AverageLog(Finder):
    """s(f) = Σ t(p); t(p) = ln |F(p)| × the mean s(f) of p's facts, scaled to a maximum of 1."""

    def trust(self, votes: Votes, belief: Floats, weight: Floats) -> Floats:
        breadth = np.maximum(np.log(votes.source_claims), LEAST_LOG)
        return votes.scaled(breadth * votes.mean_earned(belief))

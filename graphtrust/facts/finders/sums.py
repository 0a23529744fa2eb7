"""Sums (Pasternack and Roth 2010), after Kleinberg's hubs and authorities."""

from graphtrust.evidence import Floats
from graphtrust.facts.finders.driver import Finder
from graphtrust.facts.finders.votes import Votes


class Sums(Finder):
    """s(f) = Σ t(p) over f's providers; t(p) = Σ s(f) over p's facts, scaled to a maximum of 1."""

    def trust(self, votes: Votes, belief: Floats, weight: Floats) -> Floats:
        return votes.scaled(votes.earned(belief))

"""The loop that every published finder shares: trust scores facts, and facts earn trust."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from graphtrust.evidence import Claims, Floats, Ints
from graphtrust.facts.finders.votes import Votes


class Finder(ABC):
    """A method's steps. A source's weight backs its facts; S sources, F facts."""

    def __init__(self, claims: Claims, constants: Mapping[str, float]) -> None:
        self.constants = constants

    def first_trust(self, votes: Votes) -> Floats:
        """(S,)"""
        return np.ones(len(votes.source_claims))

    def weight(self, votes: Votes, trust: Floats) -> Floats:
        """(S,) what each of a source's claims adds to its fact's support."""
        return trust

    def strength(self, support: Floats) -> Floats:
        """(F,) what a fact's own support is worth."""
        return support

    def score(self, votes: Votes, strength: Floats) -> Floats:
        """(F,) linear in `strength`, so that a score can be split among those who gave it."""
        return strength

    def influence(self, votes: Votes, facts: Ints) -> Floats:
        """(F, len(facts)) what a unit of each fact's strength adds to the scores of `facts`."""
        return np.equal.outer(np.arange(len(votes.fact_known)), facts).astype(np.float64)

    def belief(self, votes: Votes, score: Floats) -> Floats:
        """(F,) what a fact pays its sources. A known answer takes all that its object holds."""
        if not votes.settled.any():
            return score
        return np.where(votes.settled, votes.object_total(score) * votes.fact_known, score)

    @abstractmethod
    def trust(self, votes: Votes, belief: Floats, weight: Floats) -> Floats:
        """(S,) in 0..1."""

    def confidence(self, votes: Votes, score: Floats) -> Floats:
        """(F,) rises with the score, and sums to at most 1 over an object."""
        return votes.rivals.shares(score)


@dataclass(frozen=True, eq=False)
class Iterated:
    """Where the loop stopped."""

    trust: Floats  # (S,)
    weight: Floats  # (S,)
    strength: Floats  # (F,)
    rounds: int
    converged: bool


def iterate(finder: Finder, votes: Votes) -> Iterated:
    """Run until no trust changes by more than the tolerance, or the rounds are spent."""
    trust, rounds, change = finder.first_trust(votes), 0, np.inf
    tolerance = finder.constants.get("tolerance", 1)
    while True:
        weight = finder.weight(votes, trust)
        strength = finder.strength(votes.support(weight))
        if change <= tolerance or rounds == finder.constants.get("rounds"):
            return Iterated(trust, weight, strength, rounds, bool(change <= tolerance))
        belief = finder.belief(votes, finder.score(votes, strength))
        previous, trust = trust, finder.trust(votes, belief, weight)
        rounds, change = rounds + 1, np.abs(trust - previous).max()

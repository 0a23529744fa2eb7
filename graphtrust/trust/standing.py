"""How well each account is regarded, by those who are themselves well regarded."""

from dataclasses import dataclass

import numpy as np

from graphtrust.evidence.arrays import Floats
from graphtrust.trust.layout import sum_by
from graphtrust.trust.pairs import Pairs

PRIOR_VOTES = 1.0
ROUNDS = 30


@dataclass(frozen=True)
class Ballot:
    """What turns a link into votes."""

    usual_weight: float
    usual_standing: float

    def votes(self, weight: Floats, time: Floats) -> Floats:
        return np.sqrt(np.abs(weight) / self.usual_weight)


@dataclass(frozen=True, eq=False)
class Standing:
    ballot: Ballot
    standing: Floats  # (U,)
    votes: Floats  # (U,) all that were counted for and against
    voice: Floats  # (U,) what one vote by this user counts


def standing_of(pairs: Pairs, trust: Floats) -> Standing:
    links = pairs[pairs.stated]
    ballot = Ballot(float(np.abs(links.weight).mean()) if len(links) else 1.0, float(trust.mean()))
    votes = np.where(pairs.stated, ballot.votes(pairs.weight, pairs.time), 0.2)
    voice = np.ones(pairs.users)
    for _ in range(ROUNDS):
        counted = votes * voice[pairs.truster]
        total = PRIOR_VOTES + sum_by(pairs.trustee, counted, pairs.users)
        standing = (
            PRIOR_VOTES * ballot.usual_standing
            + sum_by(pairs.trustee, counted * trust, pairs.users)
        ) / total
        voice = standing**2
    return Standing(ballot, standing, total, voice)

"""How well each account is regarded by those who are themselves well regarded.

A standing is the share of trust among the votes on an account. Each opinion, stated or inferred,
is worth some votes, times the voice of whoever holds it.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from graphtrust.evidence.arrays import Floats
from graphtrust.trust.layout import sum_by
from graphtrust.trust.pairs import Pairs

PRIOR_VOTES = 1.0  # cast at the network's usual share of trust
INFERRED_VOTES = 0.1  # a usual stated link is worth 1
MEMORY = 0.2  # of the time that the middle half of the links span
UNVOUCHED_VOICE = 0.02
VOICE_POWER = 4
ROUNDS = 30


@dataclass(frozen=True)
class Ballot:
    """What turns a link into votes. Without `memory` (seconds), nothing fades."""

    usual_weight: float = 1.0
    now: float = 0.0
    memory: float = 0.0
    usual_freshness: float = 1.0

    @classmethod
    def of(cls, links: Pairs) -> Self:
        if not len(links):
            return cls()
        ballot, times = cls(float(np.abs(links.weight).mean())), links.time[~np.isnan(links.time)]
        if not len(times):
            return ballot
        # Quantiles, so that one mistyped date does not age every other link.
        early, late, now = np.quantile(times, [0.25, 0.75, 0.99], method="nearest").tolist()
        ballot = replace(ballot, now=now, memory=MEMORY * (late - early))
        usual = ballot.freshness(links.weight, links.time).mean()
        return replace(ballot, usual_freshness=float(usual))

    def strength(self, weight: Floats) -> Floats:
        return np.where(weight == 0, INFERRED_VOTES, np.sqrt(np.abs(weight) / self.usual_weight))

    def freshness(self, weight: Floats, time: Floats) -> Floats:
        """Distrust fades as 1/age and trust as 1/age². An undated opinion is of usual freshness."""
        age = np.maximum(self.now - time, 0) / (self.memory or np.inf)
        faded = (1 + age) ** np.where(weight < 0, -1, -2)
        return np.where(np.isnan(time), 1, faded / self.usual_freshness)

    def votes(self, weight: Floats, time: Floats) -> Floats:
        return self.strength(weight) * self.freshness(weight, time)


@dataclass(frozen=True, eq=False)
class Standing:
    ballot: Ballot
    standing: Floats  # (U,)
    votes: Floats  # (U,) all that were counted, for and against
    voice: Floats  # (U,) 1 for a usual speaker


def standing_of(known: Pairs, trust: Floats, answers: Pairs, answer_trust: Floats) -> Standing:
    """Count the pairs with ratings or links, and the `answers` inferred for unanswered links."""
    ballot, usual = Ballot.of(known[known.stated]), float(trust.mean())
    voice = _voices(known, trust, ballot.strength(known.weight), usual)
    # An inferred answer is as old as the link that it answers.
    answers = replace(answers, time=known.look_up(answers.trustee, answers.truster).time)
    tally = np.zeros((2, known.users))
    for pairs, chance in ((known, trust), (answers, answer_trust)):
        tally += _tally(pairs, chance, ballot.votes(pairs.weight, pairs.time), voice)
    votes = PRIOR_VOTES + tally[1]
    return Standing(ballot, (PRIOR_VOTES * usual + tally[0]) / votes, votes, voice)


def _voices(pairs: Pairs, trust: Floats, votes: Floats, usual: float) -> Floats:
    """A voice is earned by being vouched for, and falls steeply with distrust. It never fades.

    So fresh accounts count for little, and a ring that others distrust talks itself down.
    """
    voice, speaks = np.ones(pairs.users), np.bincount(pairs.truster, minlength=pairs.users)
    for _ in range(ROUNDS):
        in_favour, counted = _tally(pairs, trust, votes, voice)
        share = (PRIOR_VOTES * max(usual, 0.01) + in_favour) / (PRIOR_VOTES + counted)
        voice = (in_favour + UNVOUCHED_VOICE) / (in_favour + 1) * share**VOICE_POWER
        voice /= np.average(voice, weights=speaks)
    return voice


def _tally(pairs: Pairs, trust: Floats, votes: Floats, voice: Floats) -> Floats:
    """Return each user's votes in favour, and all votes."""
    counted = votes * voice[pairs.truster]
    return np.array(
        [sum_by(pairs.trustee, each, pairs.users) for each in (counted * trust, counted)]
    )

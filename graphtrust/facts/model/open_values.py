"""Objects with values of their own: a claim is exact, or misses by one of a few distances."""

import numpy as np
from scipy import sparse

from graphtrust.evidence import Bools, Floats, Ints
from graphtrust.evidence.arrays import numbered, renumbering
from graphtrust.facts.model.channel import (
    NEVER,
    Belief,
    Channel,
    Lesson,
    Rates,
    Scores,
    Tally,
    softened,
    summing,
    unguessed,
    with_guesses,
)
from graphtrust.facts.model.panel import Panel
from graphtrust.facts.model.shrinkage import Strengths, normalised
from graphtrust.facts.nearness import Nearness
from graphtrust.facts.segments import Segments, ratio, total

# How a claim stands to a candidate for the truth. UNCLAIMED is for a truth that nobody gave.
EXACT, FAR, UNCLAIMED = 0, 4, 5
STANDINGS = 6
MISSES = slice(1, FAR + 1)
PRIOR_MISSES = 10
LEAST_UNCLAIMED = 0.1  # of the possible values, however many have been claimed
LEAST_EDGE = 1.05  # an exact claim always speaks for its value, at least by this factor


class OpenValues(Channel):
    """A provider is exact at its accuracy a, and its misses fall at each distance in shares r.

    Two wrong claims coincide at the rate κ, and otherwise lie at each distance in shares b. So
    beside a blind guess, an exact claim is a / κ times as likely, and a miss (1 − a) r / b times.
    A profile holds r, and `shared` holds κ and b.
    """

    def __init__(self, panel: Panel, chosen: Bools, near: Nearness, distance: Ints) -> None:
        """`distance` (E,) runs from 1 to FAR − 1."""
        super().__init__("open values", panel, chosen)
        count, local = len(self.facts), renumbering(self.facts, len(panel.claims.values))
        self._claimed, self._implied = local[near.claimed], local[near.implied]
        self._distance = distance
        itself = np.arange(count)
        cells = (
            np.concatenate([itself, self._implied]),
            np.concatenate([itself * FAR, self._claimed * FAR + distance]),
        )
        # (F, F × FAR) from a fact's claims, by standing, to the candidates that they stand so to.
        self._spread = sparse.csr_array((np.ones(len(cells[0])), cells), (count, count * FAR))
        self._claim_row, self._members = numbered(self.claim_member)
        self._member_source = self.sources.searchsorted(panel.member_source[self._members])
        self._to_facts = summing(self.claim_fact, count)
        self._to_objects = summing(self.rivals.owner, len(self.objects))
        self._to_sources = summing(self._member_source, len(self.sources))
        self._to_attributes = summing(self.source_attribute, len(self.attributes))

    def start(self, voice: Floats, condition: Floats) -> Belief:
        truth = self.vote_shares(voice)[:, None] * condition[self.rivals.owner]
        return Belief(truth, condition, np.zeros(len(condition)))

    def tally(self, belief: Belief, taught: Bools, rates: Rates | None) -> Tally:
        weights = taught[self.claim_object].astype(np.float64)
        facts, conditions = belief.truth.shape
        near = (self._spread.T @ belief.truth).reshape(facts, -1)
        near = (self._by_fact(weights).T @ near).reshape(-1, FAR, conditions)
        by_object = self.by_object(self._claim_row, weights, len(self._members)).T
        claimed, every = by_object @ (self._to_objects @ belief.truth), by_object @ belief.condition
        rest = np.stack([claimed - near.sum(axis=1), every - claimed], axis=1).clip(0)
        counts = unguessed(np.hstack([near, rest]), self._likelihoods(rates) if rates else None, 1)
        hits, trials = np.zeros((2, len(self.panel.member_source), counts.shape[2]))
        hits[self._members], trials[self._members] = counts[:, EXACT], counts.sum(axis=1)
        return Tally(hits, trials, self._to_sources @ counts[:, MISSES].sum(axis=2))

    def learn(self, lesson: Lesson, accuracy: Floats, strengths: Strengths) -> Rates:
        fact_attribute = self.object_attribute[self.rivals.owner]
        votes = total(
            self.claim_fact, lesson.voice * lesson.taught[self.claim_object], len(self.facts)
        )
        truth = np.einsum("fj->f", lesson.belief.truth)
        same, different, share = wrong_pairs(self.rivals, votes, truth)
        same, different = (
            total(fact_attribute, each, len(self.attributes)) for each in (same, different)
        )

        left, right = self._claimed, self._implied
        pairs = share[left] * votes[right] * (1 - truth[left] - truth[right]).clip(0)
        cells = fact_attribute[left] * FAR + self._distance - 1
        apart = total(cells, pairs, len(self.attributes) * FAR).reshape(-1, FAR)
        apart[:, -1] = (different - apart.sum(axis=1)).clip(0)
        # Until the data says otherwise, a miss is no nearer to the truth than to another miss.
        misses = self._to_attributes @ lesson.tally.detail
        either = PRIOR_MISSES * normalised(apart + misses + 1e-3)
        apart, usual = (normalised(each + either) for each in (apart, misses))
        profile = strengths.shrunk(self.name, lesson.tally.detail, usual[self.source_attribute])
        if lesson.coarse:
            profile = apart[self.source_attribute]
        return Rates(accuracy, profile, np.column_stack([coincidence(same, different), apart]))

    def infer(self, rates: Rates, voice: Floats, log_condition: Floats) -> Belief:
        scores, base = self._scores(rates, voice, log_condition)
        joint, unclaimed, owner = scores.joint, scores.unclaimed, self.rivals.owner
        if len(self.settled):
            joint[np.isin(owner, self.settled) & ~self.fact_known] = unclaimed[self.settled] = NEVER
        within, score = softened(joint)
        chance, none, evidence = self.chances(score, unclaimed)
        truth = within * chance[:, None]
        condition = self._to_objects @ truth + np.exp(scores.condition) * none[:, None]
        return Belief(truth, condition, base + evidence)

    def errors(self, belief: Belief, rates: Rates | None) -> tuple[Floats, Floats]:
        wrong = 1 - np.einsum("fj->f", belief.truth)[self.claim_fact]
        if rates is None:
            return wrong, wrong
        right = with_guesses(rates.accuracy, 0)[self.claim_member]
        return wrong, 1 - np.einsum("cj,cj->c", right, belief.condition[self.claim_object])

    def scores(self, rates: Rates, voice: Floats, log_condition: Floats) -> Scores:
        return self._scores(rates, voice, log_condition)[0]

    def terms(self, rates: Rates, voice: Floats, facts: Ints) -> Floats:
        standing = np.full((len(self.facts), len(facts)), FAR)
        row, column = self._spread[facts].nonzero()
        standing[column // FAR, row] = column % FAR
        logs = np.log(with_guesses(self._likelihoods(rates), 1))
        logs -= logs[:, [UNCLAIMED]]
        terms: Floats = logs[self._claim_row[:, None], standing[self.claim_fact]]
        return terms

    def _by_fact(self, weights: Floats) -> sparse.csr_array:
        """(F, members) with each claim's weight."""
        order, bounds = self._to_facts.indices, self._to_facts.indptr
        shape = len(self.facts), len(self._members)
        return sparse.csr_array((weights[order], self._claim_row[order], bounds), shape)

    def _likelihoods(self, rates: Rates) -> Floats:
        """(members, STANDINGS, K) as multiples of a blind guess's."""
        accuracy = rates.accuracy[self._members]
        shared = rates.shared[self.source_attribute[self._member_source]]
        own = np.repeat((1 - accuracy)[:, None], STANDINGS, axis=1)
        own[:, MISSES] *= (rates.profile[self._member_source] / shared[:, 1:])[:, :, None]
        own[:, EXACT] = np.maximum(accuracy / shared[:, :1], LEAST_EDGE * own[:, FAR])
        # A blind guess picks among the 1 / κ wrong values and the true one.
        return np.asarray(own * (1 + shared[:, :1, None]))

    def _scores(self, rates: Rates, voice: Floats, log_condition: Floats) -> tuple[Scores, Floats]:
        """Also (O,) the log-likelihood of the claims under one truth that nobody gave."""
        logs, owner = np.log(with_guesses(self._likelihoods(rates), 1)), self.rivals.owner
        by_object = self.by_object(self._claim_row, voice, len(self._members))
        far, none = by_object @ logs[:, FAR], by_object @ logs[:, UNCLAIMED]
        base = softened(none + log_condition)[1]
        condition = none + log_condition - base[:, None]
        conditions = condition.shape[1]
        gains = (logs[:, :FAR] - logs[:, FAR, None]).reshape(-1, FAR * conditions)
        joint = self._spread @ (self._by_fact(voice) @ gains).reshape(-1, conditions)
        joint += (far - none + condition)[owner] + self.fact_faith(voice)
        # There are about 1 / κ wrong values to give, so this many candidates are unclaimed.
        wrong_values = 1 / rates.shared[self.object_attribute, 0]
        unclaimed = np.log(
            np.maximum(wrong_values + 1 - self.rivals.sizes, LEAST_UNCLAIMED * wrong_values)
        )
        base -= np.log(wrong_values + 1)
        return Scores(joint, np.zeros(len(joint)), condition, unclaimed), base


def wrong_pairs(rivals: Segments, votes: Floats, truth: Floats) -> tuple[Floats, Floats, Floats]:
    """(F,) the expected pairs of wrong votes that begin at each fact: within it, and to its rivals.

    They are divided by the object's votes, lest large objects settle everything. The third array
    is each fact's share of those votes.
    """
    owner = rivals.owner
    cast, right = (total(owner, each, len(rivals.sizes))[owner] for each in (votes, votes * truth))
    share = ratio(votes, cast)
    same = share * (1 - truth) * (votes - 1).clip(0)
    different = share * ((1 - truth) * (cast - votes) - (right - votes * truth)).clip(0)
    return same, different, share


def coincidence(same: Floats, different: Floats) -> Floats:
    """The chance that two wrong claims are equal: a quarter, until there is evidence."""
    return (same + 0.25) / (same + different + 1)

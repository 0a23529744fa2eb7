"""What the model asks of each way in which a claim can arise from the truth."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from graphtrust.evidence import Bools, Floats, Ints
from graphtrust.evidence.arrays import numbered, renumbering
from graphtrust.facts.model.panel import Panel
from graphtrust.facts.model.shrinkage import Strengths
from graphtrust.facts.outcome import leaders
from graphtrust.facts.segments import Segments, total

# An object is plain or hard. These are the shares of its claims that are blind guesses.
GUESSED = np.array([0.0, 0.7])
# What an object's claims count for together, whoever made them. Where nobody is seen to know
# anything, this lets the votes decide, and not the noise in the rates.
GOOD_FAITH = 0.1
NEVER = -1e30  # the logarithm of what cannot be, kept finite


@dataclass(frozen=True, eq=False)
class Rates:
    """What a channel has learnt. J = 2K conditions: each of K topics, plain and then hard."""

    accuracy: Floats  # (M, K) over all the panel's members
    profile: Floats  # (S, ...) how each of the channel's sources errs
    shared: Floats  # (A, ...) for each of the channel's attributes


@dataclass(frozen=True, eq=False)
class Belief:
    """The posterior over a channel's objects, with known answers imposed."""

    truth: Floats  # (..., J) of each candidate together with each condition
    condition: Floats  # (O, J)
    evidence: Floats  # (O,) the log-likelihood of the claims


@dataclass(frozen=True, eq=False)
class Tally:
    """Expected counts under a belief."""

    hits: Floats  # (M, K)
    trials: Floats  # (M, K)
    detail: Floats  # whatever the channel learns its profiles from


@dataclass(frozen=True, eq=False)
class Lesson:
    """What a channel learns from in one round."""

    tally: Tally
    belief: Belief
    taught: Bools  # (O,)
    voice: Floats  # (C,)
    coarse: bool
    rigidity: float


@dataclass(frozen=True, eq=False)
class Scores:
    """log P(fact, condition, claims) = Σ (voice × term + good faith) + fact_prior + condition.

    That is up to a constant for each object.
    """

    joint: Floats  # (F, J)
    fact_prior: Floats  # (F,)
    condition: Floats  # (O, J)
    unclaimed: Floats  # (O,) the score of the truth's being none of the facts


class Channel(ABC):
    """Some of the objects, numbered afresh: O objects, F facts, C claims, S sources, A attributes.

    `voice` (C,) is how much each claim counts; `taught` (O,) marks the objects to learn from.
    """

    def __init__(self, name: str, panel: Panel, chosen: Bools) -> None:
        whole = panel.claims
        self.name, self.panel = name, panel
        self.objects = np.flatnonzero(chosen)
        self.facts = np.flatnonzero(chosen[whole.fact_object])
        self.claims = np.flatnonzero(chosen[whole.claim_object])
        self.rivals = Segments((np.cumsum(chosen) - 1)[whole.fact_object[self.facts]])
        self.fact_known = whole.fact_known[self.facts]
        self.claim_fact = renumbering(self.facts, len(whole.values))[whole.claim_fact[self.claims]]
        self.claim_object = self.rivals.owner[self.claim_fact]
        self.claim_member = panel.claim_member[self.claims]
        self.claim_source, self.sources = numbered(panel.member_source[self.claim_member])
        self.object_attribute, self.attributes = numbered(whole.object_attribute[self.objects])
        self.source_attribute = self.attributes.searchsorted(panel.source_attribute[self.sources])

    @cached_property
    def settled(self) -> Ints:
        """The objects that have a known answer."""
        return self.rivals.owner[self.fact_known]

    @cached_property
    def good_faith(self) -> Floats:
        """(C,) what each claim adds to the score of its fact, beside its term."""
        return GOOD_FAITH / np.bincount(self.claim_object)[self.claim_object]

    def fact_faith(self, voice: Floats) -> Floats:
        """(F, 1) the good faith of the claims that have a voice."""
        return total(self.claim_fact, self.good_faith * (voice > 0), len(self.facts))[:, None]

    def vote_shares(self, voice: Floats) -> Floats:
        """(F,) a first guess at the truth."""
        shares = self.rivals.shares(total(self.claim_fact, voice, len(self.facts)))
        return np.where(np.isin(self.rivals.owner, self.settled), self.fact_known, shares)

    def by_object(self, column: Ints, weights: Floats, columns: int) -> sparse.csr_array:
        """(O, columns) with each claim's weight in its column."""
        return sparse.csr_array((weights, column, self._claim_bounds), (len(self.objects), columns))

    @cached_property
    def _claim_bounds(self) -> Ints:
        return self.claim_object.searchsorted(np.arange(len(self.objects) + 1))

    @abstractmethod
    def start(self, voice: Floats, condition: Floats) -> Belief:
        """Believe the votes, and `condition` (O, J)."""

    @abstractmethod
    def tally(self, belief: Belief, taught: Bools, rates: Rates | None) -> Tally:
        """Count who was right, under a belief that came from `rates`, or else from `start`."""

    @abstractmethod
    def learn(self, lesson: Lesson, accuracy: Floats, strengths: Strengths) -> Rates:
        """Fit what the channel has beside the accuracies."""

    @abstractmethod
    def infer(self, rates: Rates, voice: Floats, log_condition: Floats) -> Belief:
        """Weigh the claims, given each object's prior (O, J) over conditions."""

    @abstractmethod
    def errors(self, belief: Belief, rates: Rates | None) -> tuple[Floats, Floats]:
        """(C,) the chance that each claim is wrong, and what was expected of its provider there."""

    @abstractmethod
    def scores(self, rates: Rates, voice: Floats, log_condition: Floats) -> Scores:
        """Score the facts as `infer` does, but without known answers."""

    @abstractmethod
    def terms(self, rates: Rates, voice: Floats, facts: Ints) -> Floats:
        """(C, len(facts), J) each claim's term in `Scores.joint`, where there is one object."""

    def foresight(self, rates: Rates, voice: Floats, log_condition: Floats) -> Floats:
        """(C,) how well the winner matches each claim: a fair test of those with no voice."""
        score = softened(self.scores(rates, voice, log_condition).joint)[1]
        return self.rivals.shares(leaders(self.rivals, score).astype(np.float64))[self.claim_fact]

    def confidence(
        self, chance: Floats, rates: Rates, belief: Belief, voice: Floats, blind_spot: float
    ) -> Floats:
        """(F,) what to report for the `chance` that the model gives each fact."""
        return chance

    def chances(self, score: Floats, unclaimed: Floats) -> tuple[Floats, Floats, Floats]:
        """Each fact's chance (F,), that of none of them (O,), and the log of their sum (O,)."""
        owner, top = self.rivals.owner, np.maximum(self.rivals.max(score), unclaimed)
        weight, none = np.exp(score - top[owner]), np.exp(unclaimed - top)
        summed = total(owner, weight, len(top)) + none
        return weight / summed[owner], none / summed, top + np.log(summed)


def softened(log_weights: Floats) -> tuple[Floats, Floats]:
    """(N, W) -> the softmax of each row, and the logarithm of its sum (N,)."""
    # numpy reduces a short last axis slowly, so work across the rows.
    across = log_weights.T.copy()
    top = across.max(axis=0)
    np.exp(np.subtract(across, top, out=across), out=across)
    summed = across.sum(axis=0)
    return np.ascontiguousarray((across / summed).T), top + np.log(summed)


def with_guesses(own: Floats, guess: Floats | float) -> Floats:
    """(..., K) likelihoods -> (..., J), mixed with that of a blind guess (..., 1)."""
    mixed = np.stack([(1 - share) * own + share * guess for share in GUESSED], axis=-1)
    return mixed.reshape(*own.shape[:-1], own.shape[-1] * len(GUESSED))


def unguessed(counts: Floats, own: Floats | None, guess: Floats | float) -> Floats:
    """(..., J) -> (..., K) the counts that were no blind guesses."""
    if own is not None:
        counts = counts * with_guesses(own, 0) / with_guesses(own, guess)
    return by_topic(counts)


def by_topic(by_condition: Floats) -> Floats:
    """(..., J) -> (..., K)"""
    return by_condition[..., ::2] + by_condition[..., 1::2]


def summing(index: Ints, size: int) -> sparse.csr_array:
    """(size, N) the matrix that adds up the rows that share an index."""
    count = len(index)
    return sparse.csr_array((np.ones(count), (index, np.arange(count))), (size, count))

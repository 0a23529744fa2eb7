"""Numbers, dates and times that scatter around the truth, and agree only by chance."""

import numpy as np
from scipy.special import ndtri

from graphtrust.evidence import Bools, Floats, Ints
from graphtrust.facts.model.channel import (
    GUESSED,
    NEVER,
    Belief,
    Channel,
    Lesson,
    Rates,
    Scores,
    Tally,
    by_topic,
    softened,
    summing,
)
from graphtrust.facts.model.panel import Panel
from graphtrust.facts.model.shrinkage import Strengths
from graphtrust.facts.segments import Segments, ratio, total

OUTLIER = 8.0  # a claim this many standard deviations out has half its weight
TAILS = 9  # the degrees of freedom of the Student t by which topics are compared
PRIOR_CLAIMS = 4
REWEIGHTINGS = 3
FARTHEST = 1e12


class Measurements(Channel):
    """A claim is the truth plus noise of variance v, in units of its object's spread.

    A claim that is d off counts as exp(−d² / 2) of a hit, so an accuracy a means v = 1 / a² − 1.
    The truth is near the mean weighted by 1 / v, less outliers; the nearest claimed value wins.
    """

    def __init__(self, panel: Panel, chosen: Bools, positions: Floats, scales: Floats) -> None:
        """`scales` (attributes, 3): the usual spread is scale × max(|median|, least)^power."""
        super().__init__("measurements", panel, chosen)
        positions = positions[self.facts]
        count = len(self.objects)
        centre, spread, core = median_and_spreads(
            self.claim_object, positions[self.claim_fact], count
        )
        scale, power, least = scales[self.attributes[self.object_attribute]].T
        usual = scale * np.maximum(np.abs(centre), least) ** power
        # A spread wider than both the core's and the usual one is the work of outliers.
        spread = np.minimum(spread, np.maximum(core, usual))
        freedom = (np.bincount(self.claim_object, minlength=count) - 1).clip(0)
        own = freedom / (freedom + PRIOR_CLAIMS)
        spread = np.hypot(np.sqrt(own) * spread, np.sqrt(1 - own) * usual)
        owner = self.rivals.owner
        self._fact_place = ((positions - centre[owner]) / spread[owner]).clip(-FARTHEST, FARTHEST)
        self._place = self._fact_place[self.claim_fact, None]
        self._to_objects = summing(self.claim_object, count)
        self._to_members = summing(self.claim_member, len(panel.member_source))

    def start(self, voice: Floats, condition: Floats) -> Belief:
        """`truth` (2, O, K) holds the mean and the variance."""
        truth = np.zeros((2, *by_topic(condition).shape))
        truth[1] = 1 / (1 + total(self.claim_object, voice, len(condition)))[:, None]
        return Belief(self._imposed(truth), condition, np.zeros(len(condition)))

    def tally(self, belief: Belief, taught: Bools, rates: Rates | None) -> Tally:
        weights = (by_topic(belief.condition) * taught[:, None])[self.claim_object]
        hits = self._to_members @ (weights * self._hits(belief))
        return Tally(hits, self._to_members @ weights, np.empty(0))

    def learn(self, lesson: Lesson, accuracy: Floats, strengths: Strengths) -> Rates:
        return Rates(
            accuracy, np.empty((len(self.sources), 0)), np.empty((len(self.attributes), 0))
        )

    def infer(self, rates: Rates, voice: Floats, log_condition: Floats) -> Belief:
        truth, _ = self._located(rates, voice)
        truth = self._imposed(truth)
        condition, evidence = softened(self._fit(rates, voice, truth) + log_condition)
        return Belief(truth, condition, evidence)

    def errors(self, belief: Belief, rates: Rates | None) -> tuple[Floats, Floats]:
        topic = by_topic(belief.condition)[self.claim_object]
        wrong = 1 - np.einsum("ck,ck->c", topic, self._hits(belief))
        if rates is None:
            return wrong, wrong
        return wrong, 1 - np.einsum("ck,ck->c", topic, rates.accuracy[self.claim_member])

    def scores(self, rates: Rates, voice: Floats, log_condition: Floats) -> Scores:
        truth, precision = self._located(rates, voice)
        condition = self._fit(rates, voice, truth) + log_condition
        condition -= softened(condition)[1][:, None]
        mean, variance = truth[:, self.rivals.owner]
        joint = _in_conditions(-((self._fact_place[:, None] - mean) ** 2) / (2 * variance))
        joint += condition[self.rivals.owner] + self.fact_faith(voice)
        # The claims' terms add up to the same, and to this much more for every fact.
        at_mean = _closeness(precision, self._place - truth[0, self.claim_object])
        condition -= _in_conditions(self._to_objects @ (voice[:, None] * at_mean))
        return Scores(joint, np.zeros(len(joint)), condition, np.full(len(condition), NEVER))

    def terms(self, rates: Rates, voice: Floats, facts: Ints) -> Floats:
        precision = self._located(rates, voice)[1][:, None]
        return _in_conditions(
            _closeness(precision, (self._place - self._fact_place[facts])[:, :, None])
        )

    def foresight(self, rates: Rates, voice: Floats, log_condition: Floats) -> Floats:
        """Minus the squared error, which the best estimate of the truth makes least."""
        belief = self.infer(rates, voice, log_condition)
        mean = np.einsum("ok,ok->o", belief.truth[0], by_topic(belief.condition))
        return np.asarray(
            -np.minimum((self._place[:, 0] - mean[self.claim_object]) ** 2, OUTLIER**2)
        )

    def _variances(self, rates: Rates) -> Floats:
        """(C, K)"""
        return (1 / rates.accuracy**2 - 1)[self.claim_member]

    def _located(self, rates: Rates, voice: Floats) -> tuple[Floats, Floats]:
        """The truth's mean and variance (2, O, K), and each claim's precision (C, K)."""
        variance = self._variances(rates)
        mean = np.zeros((len(self.objects), variance.shape[1]))
        for _ in range(REWEIGHTINGS):
            off = (self._place - mean[self.claim_object]) ** 2 / (
                OUTLIER**2 * np.maximum(variance, 1)
            )
            precision = 1 / (variance * (1 + off**2))
            weight = voice[:, None] * precision
            summed = self._to_objects @ weight
            mean = ratio(self._to_objects @ (weight * self._place), summed)
        return np.stack([mean, ratio(np.ones_like(summed), summed, 1)]), precision

    def _imposed(self, truth: Floats) -> Floats:
        truth[0, self.settled] = self._fact_place[self.fact_known, None]
        truth[1, self.settled] = 1e-12
        return truth

    def _hits(self, belief: Belief) -> Floats:
        """(C, K) the expected exp(−d² / 2)."""
        mean, variance = belief.truth[:, self.claim_object]
        off = (self._place - mean) ** 2 / (1 + variance)
        return np.asarray(np.exp(-off / 2) / np.sqrt(1 + variance))

    def _fit(self, rates: Rates, voice: Floats, truth: Floats) -> Floats:
        """(O, J) the log-likelihood of the claims, with heavy tails and the truth summed out."""
        variance = self._variances(rates)
        off = (self._place - truth[0, self.claim_object]) ** 2 / variance
        terms = np.log(variance) + (TAILS + 1) * np.log1p(off / TAILS)
        return _in_conditions((np.log(truth[1]) - self._to_objects @ (voice[:, None] * terms)) / 2)


def _closeness(precision: Floats, gap: Floats) -> Floats:
    """Positive within a standard deviation, and negative beyond."""
    return (1 - precision * gap**2) / 2


def _in_conditions(by_topic: Floats) -> Floats:
    """(..., K) -> (..., J). An object's own spread already says how hard it is."""
    return np.repeat(by_topic, len(GUESSED), axis=-1)


def median_and_spreads(owner: Ints, positions: Floats, count: int) -> Floats:
    """(3, count) each owner's median, and its standard deviation twice over: as the nearest three
    quarters of its positions show it, and as the nearest half do."""
    present = np.bincount(owner, minlength=count) > 0
    segments = Segments((np.cumsum(present) - 1)[owner])
    found = np.zeros((3, count))
    found[:1, present] = _quantiles(segments, positions, [0.5])
    deviations = _quantiles(segments, np.abs(positions - found[0, owner]), [0.75, 0.5])
    found[1:, present] = deviations / ndtri([[0.875], [0.75]])
    return found


def _quantiles(segments: Segments, rows: Floats, shares: list[float]) -> Floats:
    """(len(shares), S)"""
    ordered = rows[np.lexsort((rows, segments.owner))]
    place = np.outer(shares, segments.sizes - 1)
    low, high = (ordered[segments.starts + f(place).astype(np.int64)] for f in (np.floor, np.ceil))
    return np.asarray(low / 2 + high / 2)

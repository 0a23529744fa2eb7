"""Expectation and maximisation, over all channels at once."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import expit, logit

from graphtrust.evidence import Bools, Floats, Ints
from graphtrust.facts.model.channel import (
    GUESSED,
    Belief,
    Channel,
    Lesson,
    Rates,
    by_topic,
    summing,
)
from graphtrust.facts.model.copiers import Suspects, voices
from graphtrust.facts.model.panel import Panel
from graphtrust.facts.model.shrinkage import EDGE, Hierarchy, Strengths, normalised
from graphtrust.facts.outcome import Copies
from graphtrust.facts.segments import total

# The rounds in which priors are weighed and copiers sought again.
REVIEWS = (0, 2, 5, 10, 20, 40)
# Hardness trades against accuracy and so moves slowly. Lengthening every step would make it swing.
HASTE = (1, 5)
MOST_HARD = 0.5  # if most objects could be hard, hardness would stand in for low accuracy


@dataclass(frozen=True, eq=False)
class Problem:
    """What stays fixed during a fit."""

    panel: Panel
    channels: list[Channel]
    taught: Bools  # (O,) the objects to learn from
    suspects: Suspects | None = None  # without them, the copiers stay as they are
    hints: Ints | None = None  # (O,) objects with the same hint tend to share a topic
    coarse: bool = False  # one accuracy for a provider, and no credit for near misses

    def per_object(self, parts: list[Floats]) -> Floats:
        return _joined([channel.objects for channel in self.channels], parts)

    def per_claim(self, parts: list[Floats]) -> Floats:
        return _joined([channel.claims for channel in self.channels], parts)

    def beliefs(self, rates: list[Rates], voice: Floats, prior: Floats) -> list[Belief]:
        """Weigh the claims, given each object's log prior (O, J) over conditions."""
        return [
            channel.infer(each, voice[channel.claims], prior[channel.objects])
            for channel, each in zip(self.channels, rates, strict=True)
        ]


@dataclass(frozen=True, eq=False)
class Fit:
    """Rates and beliefs for each channel. Before the first round there are only beliefs."""

    beliefs: list[Belief]
    voice: Floats  # (C,)
    copies: Copies = field(default_factory=Copies)
    rates: list[Rates] = field(default_factory=list)
    topic_prior: Floats = field(default_factory=lambda: np.ones((1, 1)))  # (O or 1, K)
    hardness: Floats = field(default_factory=lambda: np.empty(0))  # (A,) the share of hard objects
    rounds: int = 0
    converged: bool = False

    def rates_or_none(self) -> list[Rates] | list[None]:
        return self.rates or [None] * len(self.beliefs)

    def prior(self, problem: Problem) -> Floats:
        """(O, J) each object's log prior over conditions."""
        hardness = self.hardness[problem.panel.claims.object_attribute]
        return log_conditions(self.topic_prior, hardness)


def from_votes(problem: Problem, copies: Copies, topic: Floats | None = None) -> Fit:
    """Start from the votes, with the copiers and each object's topic (O, K), if any, as given."""
    topic = np.ones((len(problem.taught), 1)) if topic is None else topic
    condition = np.repeat(topic, len(GUESSED), axis=1) / len(GUESSED)
    voice = voices(problem.panel.claims, copies)
    beliefs = [each.start(voice[each.claims], condition[each.objects]) for each in problem.channels]
    return Fit(beliefs, voice, copies)


def improve(problem: Problem, fit: Fit, constants: Mapping[str, float]) -> Fit:
    """Alternate between rates and beliefs until the accuracies settle."""
    hierarchy, strengths = Hierarchy.of(problem.panel, coarse=problem.coarse), Strengths()
    fit = replace(fit, rounds=0, converged=False)
    for done in range(int(constants["rounds"])):
        if done in REVIEWS:
            strengths.forget()
            if fit.rates and problem.suspects is not None:
                copies = copiers(problem, fit)
                fit = replace(fit, copies=copies, voice=voices(problem.panel.claims, copies))
        before, fit = fit, _round(problem, fit, hierarchy, strengths, constants["rigidity"])
        if done >= REVIEWS[2] and _change(problem, before, fit) <= constants["tolerance"]:
            return replace(fit, converged=True)
    return fit


def copiers(problem: Problem, fit: Fit) -> Copies:
    """Seek the copiers again, under the fit's beliefs."""
    if problem.suspects is None or not len(problem.suspects.first):
        return fit.copies
    wrong, expected = errors(problem, fit)
    if fit.rates:
        wrong = _decided(wrong)
    else:  # nothing is known yet but each provider's own mean
        member = problem.panel.claim_member
        expected = (np.bincount(member, wrong) / problem.panel.member_claims)[member]
    return problem.suspects.copies(wrong, expected, fit.voice, fit.copies)


def errors(problem: Problem, fit: Fit) -> tuple[Floats, Floats]:
    """(C,) the chance that each claim is wrong, and what was expected of its provider there."""
    each = zip(problem.channels, fit.beliefs, fit.rates_or_none(), strict=True)
    found = [channel.errors(belief, rates) for channel, belief, rates in each]
    wrong, expected = zip(*found, strict=True)
    return problem.per_claim(list(wrong)), problem.per_claim(list(expected))


def log_conditions(topic_prior: Floats, hardness: Floats) -> Floats:
    """(O, J) from the topics' chances (O or 1, K) and the chance (O,) of being hard."""
    levels = np.log(np.column_stack([1 - hardness, hardness]))
    both: Floats = np.log(topic_prior)[:, :, None] + levels[:, None]
    return both.reshape(len(hardness), -1)


def _change(problem: Problem, before: Fit, after: Fit) -> float:
    """How far a round moved the chance that a claim is right, on average."""
    panel = problem.panel
    accuracy = np.abs(after.rates[0].accuracy - before.rates[0].accuracy).mean(axis=1)
    hardness = np.abs(after.hardness - before.hardness)[panel.member_attribute] * GUESSED[1]
    return float(np.average(accuracy + hardness, weights=panel.member_claims))


def _round(
    problem: Problem, fit: Fit, hierarchy: Hierarchy, strengths: Strengths, rigidity: float
) -> Fit:
    claims, channels, taught = problem.panel.claims, problem.channels, problem.taught
    tallies = [
        channel.tally(belief, taught[channel.objects], rates)
        for channel, belief, rates in zip(channels, fit.beliefs, fit.rates_or_none(), strict=True)
    ]
    hits, trials = np.sum([(tally.hits, tally.trials) for tally in tallies], axis=0)
    accuracy = hierarchy.accuracy(hits, trials, strengths)
    rates = []
    for each, tally, belief in zip(channels, tallies, fit.beliefs, strict=True):
        seen = Lesson(
            tally, belief, taught[each.objects], fit.voice[each.claims], problem.coarse, rigidity
        )
        rates.append(each.learn(seen, accuracy, strengths))

    condition = problem.per_object([belief.condition for belief in fit.beliefs]) * taught[:, None]
    hardness = _hardness(problem, condition, fit)
    topic_prior = _topic_prior(problem, by_topic(condition), strengths)
    prior = log_conditions(topic_prior, hardness[claims.object_attribute])
    beliefs = problem.beliefs(rates, fit.voice, prior)
    return Fit(beliefs, fit.voice, fit.copies, rates, topic_prior, hardness, fit.rounds + 1)


def _hardness(problem: Problem, condition: Floats, fit: Fit) -> Floats:
    """(A,) the share of hard objects in each attribute."""
    attribute, count = problem.panel.claims.object_attribute, len(problem.panel.claims.attributes)
    hard = total(attribute, np.einsum("ok->o", condition[:, 1::2]), count)
    share = (hard + 1) / (np.bincount(attribute[problem.taught], minlength=count) + 2)
    if fit.rates:
        share = expit(
            logit(fit.hardness) + HASTE[fit.rounds % 2] * (logit(share) - logit(fit.hardness))
        )
    return share.clip(EDGE, MOST_HARD)


def _topic_prior(problem: Problem, topic: Floats, strengths: Strengths) -> Floats:
    """(O or 1, K) the topics' shares; with hints, among the other objects with the same one."""
    shares = normalised(topic.sum(axis=0, keepdims=True) + 1)
    if problem.hints is None or topic.shape[1] == 1:
        return shares
    counts = summing(problem.hints, int(problem.hints.max()) + 1) @ topic
    strengths.shrunk("hints", counts, shares)
    return strengths.shrunk("hints", (counts[problem.hints] - topic).clip(0), shares)


def _decided(wrong: Floats) -> Floats:
    """Push chances toward 0 or 1.

    Those who count as one voice are never sure to be right. If that doubt counted as an error
    that they share, the suspicion would prove itself.
    """
    power = wrong**8
    return power / (power + (1 - wrong) ** 8)


def _joined(places: list[Ints], parts: list[Floats]) -> Floats:
    if len(parts) == 1:
        return parts[0]
    whole = np.empty((sum(map(len, places)), *parts[0].shape[1:]))
    for place, part in zip(places, parts, strict=True):
        whole[place] = part
    return whole

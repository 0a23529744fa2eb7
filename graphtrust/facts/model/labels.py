"""Objects that share a few labels: each provider has a confusion matrix (Dawid and Skene 1979)."""

from functools import cached_property

import numpy as np

from graphtrust.evidence import Bools, Floats, Ints
from graphtrust.evidence.arrays import distinct_pairs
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
    unguessed,
    with_guesses,
)
from graphtrust.facts.model.panel import Panel
from graphtrust.facts.model.shrinkage import EDGE, Strengths, normalised, strength
from graphtrust.facts.segments import ratio, total

LEAST_KNOWLEDGE = 1e-3
TOGETHER = (0.01, 0.02)  # independent providers seldom show more correlation than the first
CLAIMS_AT_ONCE = 8192


class Labels(Channel):
    """L labels. A row is a member giving one label, and there are R of them.

    A source's confusion matrix leans on a plainer one: it knows the answer at some rate, and
    otherwise gives labels as it usually does. A topic or cluster moves the odds of the diagonal.
    A profile holds the matrix (L, L), then the source's guesses (L), then its accuracy.
    `shared` holds the classes' shares.
    """

    def __init__(self, panel: Panel, chosen: Bools, fact_label: Ints, count: int) -> None:
        super().__init__(f"{count} labels", panel, chosen)
        self.count, self.fact_label = count, fact_label[self.facts]
        claim_label = self.fact_label[self.claim_fact]
        self.claim_row, self.row_member, self.row_label = distinct_pairs(
            self.claim_member, claim_label
        )
        self.row_source = self.sources.searchsorted(panel.member_source[self.row_member])
        self._rows = np.arange(len(self.row_member))
        self._to_members = summing(self.row_member, len(panel.member_source))
        self._to_cells = summing(
            self.row_source * count + self.row_label, len(self.sources) * count
        )
        self._to_attributes = summing(self.object_attribute, len(self.attributes))

    def start(self, voice: Floats, condition: Floats) -> Belief:
        shares = np.zeros((len(self.objects), self.count))
        shares[self.rivals.owner, self.fact_label] = self.vote_shares(voice)
        return Belief(shares[:, :, None] * condition[:, None], condition, np.zeros(len(shares)))

    def tally(self, belief: Belief, taught: Bools, rates: Rates | None) -> Tally:
        given = self.by_object(
            self.claim_row, taught[self.claim_object].astype(np.float64), len(self._rows)
        )
        counts = given.T @ belief.truth.reshape(len(self.objects), -1)
        counts = counts.reshape(len(self._rows), *belief.truth.shape[1:])
        counts = unguessed(counts, *(self._likelihoods(rates) if rates else (None, 0)))
        confusions = (self._to_cells @ counts.sum(axis=2)).reshape(-1, self.count, self.count)
        return Tally(
            hits=self._to_members @ counts[self._rows, self.row_label],
            trials=self._to_members @ np.einsum("rlk->rk", counts),
            detail=np.ascontiguousarray(confusions.transpose(0, 2, 1)),
        )

    def learn(self, lesson: Lesson, accuracy: Floats, strengths: Strengths) -> Rates:
        tally = lesson.tally
        truths = np.einsum("olj->ol", lesson.belief.truth) * lesson.taught[:, None]
        classes = normalised(self._to_attributes @ truths + 1)
        weights, panel = tally.trials + EDGE, self.panel
        right, tried = (
            total(panel.member_source, each.sum(axis=1), len(panel.source_provider))[self.sources]
            for each in (accuracy * weights, weights)
        )
        overall, (habit, guess) = right / tried, self._habits
        chance = np.einsum("sl,sl->s", habit, classes[self.source_attribute])
        knows = ratio(overall - chance, 1 - chance).clip(LEAST_KNOWLEDGE, 1)[:, None, None]
        plain = knows * np.eye(self.count) + (1 - knows) * habit[:, None]
        confusion = strengths.shrunk(self.name, tally.detail, plain)
        confusion += lesson.rigidity * (plain - confusion)
        profile = np.column_stack([confusion.reshape(-1, self.count**2), guess, overall])
        return Rates(accuracy, profile, classes)

    def infer(self, rates: Rates, voice: Floats, log_condition: Floats) -> Belief:
        joint = self._joint(rates, voice, log_condition)
        others = np.arange(self.count) != self.fact_label[self.fact_known, None]
        joint[self.settled] += NEVER * others[:, :, None]
        truth, evidence = softened(joint.reshape(len(joint), -1))
        truth = truth.reshape(joint.shape)
        return Belief(truth, np.einsum("olj->oj", truth), evidence)

    def errors(self, belief: Belief, rates: Rates | None) -> tuple[Floats, Floats]:
        wrong = 1 - self._truths(belief)[self.claim_fact]
        if rates is None:
            return wrong, wrong
        diagonal, _, guesses = self._diagonal(rates)
        truth = belief.truth.reshape(len(self.objects), -1)
        right = with_guesses(diagonal, guesses[:, :, None]).reshape(-1, truth.shape[1])
        expected = np.ones(len(wrong))
        for start in range(0, len(wrong), CLAIMS_AT_ONCE):
            part = slice(start, start + CLAIMS_AT_ONCE)
            rows = truth.take(self.claim_object[part], 0), right.take(self.claim_row[part], 0)
            expected[part] -= np.einsum("cs,cs->c", *rows)
        return wrong, expected

    def scores(self, rates: Rates, voice: Floats, log_condition: Floats) -> Scores:
        joint, facts = (
            self._joint(rates, voice, log_condition),
            (self.rivals.owner, self.fact_label),
        )
        claimed, joint[facts] = joint[facts], NEVER
        prior = np.log(rates.shared)[self.object_attribute][facts]
        return Scores(claimed, prior, log_condition, softened(joint.reshape(len(joint), -1))[1])

    def terms(self, rates: Rates, voice: Floats, facts: Ints) -> Floats:
        return self._terms(rates)[self.claim_row][:, self.fact_label[facts]]

    def confidence(
        self, chance: Floats, rates: Rates, belief: Belief, voice: Floats, blind_spot: float
    ) -> Floats:
        """Allow for what claims cannot show: a crowd that errs together is at times all misled.

        Its winners are taken to be wrong at least `blind_spot` times as often as a single claim.
        """
        if not len(voice):
            return chance
        together = np.interp(self._correlation(rates, belief, voice), TOGETHER, (0, 1))
        claim_error = 1 - self._truths(belief)[self.claim_fact].mean()
        winner_error = 1 - self.rivals.max(chance)[self.claim_object].mean()
        misled = together * max(blind_spot * claim_error - winner_error, 0)
        return np.asarray((1 - misled) * chance + misled * (1 - chance) / (self.count - 1))

    def _correlation(self, rates: Rates, belief: Belief, voice: Floats) -> float:
        """That of two claims on one object being right, given its class and topic."""
        diagonal, _, guesses = self._diagonal(rates)
        guessed = belief.condition[:, 1::2].sum(axis=1).mean() * GUESSED[1]
        right = np.equal.outer(self.row_label, np.arange(self.count))[:, :, None]
        luck = right - (1 - guessed) * diagonal - guessed * guesses[:, :, None]
        truth = by_topic(belief.truth).reshape(len(self.objects), -1)
        luck = luck.reshape(len(luck), truth.shape[1])
        given = self.by_object(self.claim_row, voice, len(luck))
        alone = np.einsum("os,os->o", given.power(2) @ luck**2, truth)
        together = np.einsum("os,os->o", (given @ luck) ** 2, truth) - alone
        voices = np.maximum(given.sum(axis=1), 1)
        return float((together / voices).sum() / ((alone * (1 - 1 / voices)).sum() + 1))

    def _truths(self, belief: Belief) -> Floats:
        """(F,)"""
        return np.asarray(np.einsum("olj->ol", belief.truth)[self.rivals.owner, self.fact_label])

    @cached_property
    def _habits(self) -> tuple[Floats, Floats]:
        """(S, L) how often each source gives each label, and what it gives as a blind guess.

        Guesses keep a source's own leanings, but only part of the crowd's: if they looked like the
        commonest class, hard objects would take that class's place.
        """
        cells = self.claim_source * self.count + self.fact_label[self.claim_fact]
        given = total(cells, np.ones(len(cells)), len(self.sources) * self.count).reshape(
            -1, self.count
        )
        crowd = normalised(summing(self.source_attribute, len(self.attributes)) @ given + 1)
        crowd = crowd[self.source_attribute]
        habit = normalised(given + strength(given, crowd) * crowd)
        return habit, normalised(habit / np.sqrt(crowd))

    def _diagonal(self, rates: Rates) -> tuple[Floats, Floats, Floats]:
        """How often each row's member gives each class its own label.

        That is in each topic (R, L, K), in its profile (R, L, 1), and as a blind guess (R, L).
        """
        cells = self.count**2
        usual = rates.profile[:, : cells : self.count + 1][self.row_source, :, None]
        overall, accuracy = rates.profile[self.row_source, -1:], rates.accuracy[self.row_member]
        odds = (accuracy / (1 - accuracy) * (1 - overall) / overall)[:, None]
        moved = usual * odds / (1 + usual * (odds - 1))
        return moved, usual, rates.profile[self.row_source, cells:-1]

    def _likelihoods(self, rates: Rates) -> tuple[Floats, Floats]:
        """The chance of each row's label for each class and topic (R, L, K), and as a guess."""
        moved, usual, guesses = self._diagonal(rates)
        confusion = rates.profile[:, : self.count**2].reshape(-1, self.count, self.count)
        own = confusion[self.row_source, :, self.row_label][:, :, None] * (1 - moved) / (1 - usual)
        own[self._rows, self.row_label] = moved[self._rows, self.row_label]
        return own, guesses[self._rows, self.row_label][:, None, None]

    def _terms(self, rates: Rates) -> Floats:
        """(R, L, J) how much likelier than a blind guess each row is, as a logarithm."""
        own, guess = self._likelihoods(rates)
        return np.log(with_guesses(own / guess, 1))

    def _joint(self, rates: Rates, voice: Floats, log_condition: Floats) -> Floats:
        """(O, L, J)"""
        shape = self.count, log_condition.shape[1]
        terms = self._terms(rates).reshape(len(self._rows), shape[0] * shape[1])
        joint: Floats = (self.by_object(self.claim_row, voice, len(terms)) @ terms).reshape(
            -1, *shape
        )
        joint += np.log(rates.shared)[self.object_attribute, :, None] + log_condition[:, None]
        joint[self.rivals.owner, self.fact_label] += self.fact_faith(voice)
        return joint

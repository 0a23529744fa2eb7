"""Learners on the full set of features, each given the say that it earns on links it never saw."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from threadpoolctl import threadpool_limits

from graphtrust.evidence.arrays import Bools, Floats
from graphtrust.jobs import run_all
from graphtrust.trust.kernels import Singles
from graphtrust.trust.scoring import expit
from graphtrust.trust.shape.learners import Examples, Perceptron, fit_linear, fit_perceptron, losses

MEMBERS = 5
RIDGE = 30.0
MOST_FOR_TREES = 100_000  # examples; with more, trees add nothing to the perceptrons but time
SAY_PRECISION = 30.0
CONVINCING = 2.0  # standard errors of gain, without which the committee is dismissed


@dataclass(frozen=True, eq=False)
class Member:
    linear: Singles
    perceptron: Perceptron
    trees: Any  # a HistGradientBoostingClassifier, or None

    def corrections(self, features: Floats, offset: Floats) -> Floats:
        """Return what each learner would add to the offset, (N, learners)."""
        found = [features @ self.linear + self.perceptron(features)]
        if self.trees is not None:
            with threadpool_limits(1, "openmp"):
                thinned = self.trees.decision_function(np.c_[features, offset])
            found.append(thinned - np.log(_kept(1, offset) / _kept(0, offset)) - offset)
        return np.column_stack(found)


@dataclass(frozen=True, eq=False)
class Committee:
    centre: Floats  # (F,)
    spread: Floats  # (F,)
    members: list[Member]

    def corrections(self, features: Floats, offset: Floats) -> Floats:
        """Return what each learner would add, (N, learners). The features are used up."""
        _standardise(features, self.centre, self.spread)
        found = [member.corrections(features, offset) for member in self.members]
        return np.asarray(np.mean(found, axis=0))


def fit_committee(examples: Examples, rng: Generator) -> tuple[Committee, Floats]:
    """Return a committee, and each example's corrections by the member that never saw it.

    The first feature must be the constant 1. The features are used up.
    """
    features, count = examples.features, len(examples.trusts)
    centre, spread = features.mean(axis=0), features.std(axis=0) + np.float32(1e-4)
    centre[0], spread[0] = 0, 1
    _standardise(features, centre, spread)

    seat = rng.permutation(count) % MEMBERS
    jobs = [(seat == number, own) for number, own in enumerate(rng.spawn(MEMBERS))]
    members, unseen = zip(*run_all(partial(_fit_member, examples), jobs), strict=True)
    corrections = np.empty((count, unseen[0].shape[1]))
    for (held, _), found in zip(jobs, unseen, strict=True):
        corrections[held] = found
    return Committee(centre, spread, list(members)), corrections


def earned_say(examples: Examples, blur: Floats) -> Floats | None:
    """Weigh the learners, whose corrections are the features; None unless they clearly help.

    Learners can win back the offset's `blur` (N,), which teaches nothing, so they must gain more.
    """
    count, learners = examples.features.shape
    if not count:
        return None
    say = fit_linear(examples, np.full(learners, 1 / learners), SAY_PRECISION)
    corrected = examples.offset + examples.features @ say
    gain = losses(examples.trusts, examples.offset) - losses(examples.trusts, corrected)
    luck = CONVINCING * gain.std() / np.sqrt(count) + 1 / count
    return say if gain.mean() > max(luck, blur.mean()) else None


def _standardise(features: Floats, centre: Floats, spread: Floats) -> None:
    features -= centre
    features /= spread
    features.clip(-5, 5, out=features)


def _fit_member(examples: Examples, job: tuple[Bools, Generator]) -> tuple[Member, Floats]:
    """Return a member that has not seen the held examples, and its corrections for them."""
    held, rng = job
    chance = _kept(examples.trusts, examples.offset)
    kept = ~held & (rng.random(len(chance)) < chance)
    seen = replace(examples, weight=1 / chance)[kept]
    linear = fit_linear(seen, np.zeros(seen.features.shape[1]), RIDGE).astype(np.float32)
    perceptron = fit_perceptron(replace(seen, offset=seen.offset + seen.features @ linear), rng)
    trees = _fit_trees(seen, rng) if len(held) <= MOST_FOR_TREES else None
    member = Member(linear, perceptron, trees)
    return member, member.corrections(examples.features[held], examples.offset[held])


def _kept(trusts: Floats | int, offset: Floats) -> Floats:
    """Return the chance of training on an example: small if the offset already gets it right.

    This is local case-control sampling (Fithian and Hastie 2014). Weights undo it for the
    perceptron, and a known shift of the log-odds for the trees, which are slow with weights.
    """
    return np.asarray(np.minimum(1, 0.05 + 20 * np.abs(trusts - expit(offset))))


def _fit_trees(examples: Examples, rng: Generator) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier

    trees = HistGradientBoostingClassifier(
        learning_rate=0.08,
        max_iter=100,
        max_leaf_nodes=20,
        max_features=0.2,
        max_bins=63,
        l2_regularization=5,
        early_stopping=False,
        random_state=int(rng.integers(2**31)),
    )
    with threadpool_limits(1, "openmp"):
        return trees.fit(np.c_[examples.features, examples.offset], examples.trusts)

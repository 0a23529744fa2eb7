"""Learners that add to log-odds already known. scikit-learn's classifiers take no such offset."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from graphtrust.evidence.arrays import Floats
from graphtrust.trust.kernels import Singles
from graphtrust.trust.scoring import expit

NEWTON_STEPS = 12
HIDDEN_UNITS, BATCH, EPOCHS, LEARNING_RATE, DECAY = 96, 256, 10, 3e-3, 0.1


@dataclass(frozen=True, eq=False)
class Examples:
    features: Floats  # (N, F)
    trusts: Floats  # (N,) 1 or 0
    offset: Floats  # (N,) log-odds
    weight: Floats  # (N,)

    def __getitem__(self, rows: np.ndarray) -> "Examples":
        return Examples(*(column[rows] for column in vars(self).values()))


def losses(trusts: Floats, log_odds: Floats) -> Floats:
    return np.asarray(np.logaddexp(0, log_odds) - trusts * log_odds)


def fit_linear(examples: Examples, prior: Floats, precision: Floats | float) -> Floats:
    """Return the coefficients (F,) of a logistic regression under independent normal priors."""
    features, trusts, weight = examples.features, examples.trusts, examples.weight
    precision = np.broadcast_to(precision, prior.shape)

    def log_odds(coefficients: Floats) -> Floats:
        return examples.offset + features @ coefficients.astype(features.dtype)

    def cost(coefficients: Floats) -> float:
        strain = precision @ (coefficients - prior) ** 2 / 2
        return float(weight @ losses(trusts, log_odds(coefficients)) + strain)

    found = prior
    for _ in range(NEWTON_STEPS):
        chance = expit(log_odds(found))
        slope = (weight * (trusts - chance)).astype(features.dtype) @ features
        scaled = features * np.sqrt(weight * chance * (1 - chance)).astype(features.dtype)[:, None]
        move = np.linalg.solve(
            scaled.T @ scaled + np.diag(precision), slope - precision * (found - prior)
        )
        before = cost(found)
        while (gain := before - cost(found + move)) < 0:
            move /= 2
        found = found + move
        if gain < 0.01:
            break
    return found


def fit_doubtfully(examples: Examples, prior: Floats, precision: Floats) -> Floats:
    """Return `fit_linear`'s coefficients, times the chance that they are needed at all.

    That chance starts even, and moves by Laplace's approximation to the Bayes factor.
    """
    found = fit_linear(examples, prior, precision)
    features, trusts = examples.features, examples.trusts
    log_odds = examples.offset + features @ found
    chance = expit(log_odds)
    curvature = features.T * (chance * (1 - chance)) @ features
    gain = (losses(trusts, examples.offset) - losses(trusts, log_odds)).sum()
    strain = precision @ (found - prior) ** 2
    narrowing = np.linalg.slogdet(np.eye(len(prior)) + curvature / precision)[1]
    needed = float(expit(gain - (strain + narrowing) / 2))
    return found * (needed if needed > 0.01 else 0.0)


@dataclass(frozen=True, eq=False)
class Perceptron:
    """One hidden layer of rectified units. The features must include a constant."""

    inner: Singles  # (F, HIDDEN_UNITS)
    outer: Singles  # (HIDDEN_UNITS,)

    def __call__(self, features: Floats) -> Floats:
        return np.asarray(np.maximum(features @ self.inner, 0) @ self.outer)


def fit_perceptron(examples: Examples, rng: Generator) -> Perceptron:
    """Train by AdamW (Loshchilov and Hutter 2019), with a rate that falls to zero."""
    count, width = examples.features.shape
    inner = rng.normal(0, width**-0.5, (width, HIDDEN_UNITS)).astype(np.float32)
    outer = np.zeros(HIDDEN_UNITS, np.float32)
    moments = [np.zeros((2, *each.shape), np.float32) for each in (inner, outer)]
    steps = EPOCHS * count // BATCH
    for step in range(1, steps + 1):
        batch = examples[rng.integers(count, size=BATCH)]
        hidden = np.maximum(batch.features @ inner, 0)
        error = (expit(batch.offset + hidden @ outer) - batch.trusts) * batch.weight / BATCH
        error = error.astype(np.float32)
        gradients = (batch.features.T @ (np.outer(error, outer) * (hidden > 0)), error @ hidden)
        rate = LEARNING_RATE * (1 - step / steps)
        for values, (mean, square), gradient in zip(
            (inner, outer), moments, gradients, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            values -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + DECAY * values)
    return Perceptron(inner, outer)

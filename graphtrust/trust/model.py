"""Fitting any of the models to pairs, and predicting with it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from graphtrust.errors import UsageError
from graphtrust.evidence.arrays import Floats
from graphtrust.jobs import in_turn
from graphtrust.trust.layout import lay_out
from graphtrust.trust.pairs import Pairs
from graphtrust.trust.sampler import Posterior, sample_as_printed, sample_taf
from graphtrust.trust.scoring import SUREST, Observability, expit, logit
from graphtrust.trust.shape.correction import Shape, learn_shape

FEW_PAIRS = 12_000  # threads pay from about here


@dataclass(frozen=True, eq=False)
class Model:
    posterior: Posterior
    shape: Shape | None = None

    def predict(self, pairs: Pairs, observability: Observability) -> tuple[Floats, Floats]:
        """Return each pair's probability of trust, and its standard deviation.

        The shape moves the probability, and leaves the variance the same share of p(1 − p).
        """
        probability, sd = self.posterior.score(pairs, observability)
        if self.shape is None:
            return probability, sd
        moved = expit(logit(probability) + self.shape.correction(pairs)).clip(SUREST, 1 - SUREST)
        return moved, sd * np.sqrt(moved * (1 - moved) / (probability * (1 - probability)))


@contextmanager
def computing(pairs: Pairs) -> Iterator[None]:
    """Keep BLAS to one thread, since the order of its sums depends on how many it has."""
    with threadpool_limits(1, "blas"), in_turn() if len(pairs) < FEW_PAIRS else nullcontext():
        yield


def fit(name: str, pairs: Pairs, constants: Mapping[str, float], seed: int) -> Model:
    """Fit the model called `name` to sorted pairs."""
    _require_evidence(pairs)
    rng = np.random.default_rng(seed)
    sample = sample_taf if name in ("auto", "taf") else sample_as_printed
    posterior = sample(lay_out(pairs), constants, rng)
    return Model(posterior, learn_shape(pairs, posterior, rng) if name == "auto" else None)


def _require_evidence(pairs: Pairs) -> None:
    if not len(pairs):
        raise UsageError("There are no ratings or links between two different users. Load some.")
    if not pairs.stated.any() and not pairs.liked.any():
        raise UsageError(
            "Every rating is the same and there are no links, so nothing tells trust from "
            "distrust. Load links, or ratings that differ."
        )

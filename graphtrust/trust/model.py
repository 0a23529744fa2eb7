"""Fitting any of the models to pairs, and predicting with it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from graphtrust.errors import UsageError
from graphtrust.evidence.arrays import Floats
from graphtrust.trust.layout import lay_out
from graphtrust.trust.pairs import Pairs
from graphtrust.trust.sampler import Posterior, sample_as_printed, sample_taf
from graphtrust.trust.scoring import Observability, score, terms_of


@dataclass(frozen=True, eq=False)
class Model:
    posterior: Posterior

    def predict(self, pairs: Pairs, observability: Observability) -> tuple[Floats, Floats]:
        """Return each pair's probability of trust, and its standard deviation."""
        terms = terms_of(self.posterior.draws)
        return score(terms, pairs, observability, self.posterior.priors.unrated_shift)


def fit(name: str, pairs: Pairs, constants: Mapping[str, float], seed: int) -> Model:
    """Fit the model called `name` to sorted pairs."""
    _require_evidence(pairs)
    sample = sample_taf if name in ("auto", "taf") else sample_as_printed
    return Model(sample(lay_out(pairs), constants, np.random.default_rng(seed)))


def _require_evidence(pairs: Pairs) -> None:
    if not len(pairs):
        raise UsageError("There are no ratings or links between two different users. Load some.")
    if not pairs.stated.any() and not pairs.liked.any():
        raise UsageError(
            "Every rating is the same and there are no links, so nothing tells trust from "
            "distrust. Load links, or ratings that differ."
        )

"""Learn, from stated links, what the network's shape adds to TAF's log-odds.

Stated links are a biased sample of all pairs, and TAF's expressiveness accounts for that bias. So
the learners are given TAF's log-odds for a *stated* link as an offset, and learn only the rest,
which carries over to silent pairs. Each link is described by the network without its fold.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.random import Generator

from graphtrust.evidence.arrays import Floats, Ints
from graphtrust.jobs import run_all
from graphtrust.progress import step
from graphtrust.trust.layout import lay_out
from graphtrust.trust.pairs import Pairs
from graphtrust.trust.sampler import Posterior, resample
from graphtrust.trust.scoring import logit
from graphtrust.trust.shape.committee import Committee, fit_committee
from graphtrust.trust.shape.features import Features, link_features
from graphtrust.trust.shape.graph import Graph
from graphtrust.trust.shape.learners import Examples, fit_linear
from graphtrust.trust.shape.ratings import rating_features
from graphtrust.trust.shape.timing import time_features

FOLDS = 10
FOLD_PAIRS = 9_000_000  # folds × pairs; a larger network learns from only some of its folds
FEWEST_LINKS = 4
FEWEST_FOR_COMMITTEE = 50  # links of the rarer sign
PAIRS_TO_A_JOB = 200_000

# The first features: a constant, TAF's log-odds, and the four of `Graph.balance_features`. Until
# the links say otherwise, people answer in kind, and a friend's enemy is an enemy.
BALANCE_PRIOR = np.array([0.0, 0.0, 0.0, 0.5, 0.3, 0.3])
BALANCE_PRECISION = np.array([1.0, 10.0, 10.0, 2.0, 4.0, 4.0])


@dataclass(frozen=True, eq=False)
class Describer:
    """Features of any pairs, from one network. Without `groups`, only the first few."""

    graph: Graph
    groups: list[Features]

    def __call__(self, pairs: Pairs, opinion: Floats) -> Floats:
        """Return (P, F) features. `opinion` is TAF's log-odds with observability unknown."""
        first = [np.ones(len(pairs)), opinion, *self.graph.balance_features(pairs)]
        blocks = [np.array(first, np.float32)]
        blocks += [np.array(group(pairs), np.float32) for group in self.groups]
        return np.concatenate([block.T for block in blocks], axis=1)


@dataclass(frozen=True, eq=False)
class Shape:
    posterior: Posterior
    describe: Describer
    balance: Floats
    committee: Committee | None

    def correction(self, pairs: Pairs) -> Floats:
        """Return what to add to TAF's log-odds for each pair."""
        starts = range(0, len(pairs), PAIRS_TO_A_JOB)
        jobs = [pairs[start : start + PAIRS_TO_A_JOB] for start in starts]
        return np.concatenate([np.empty(0), *run_all(self._correct, jobs)])

    def _correct(self, pairs: Pairs) -> Floats:
        features, offset = _describe(self.describe, self.posterior, pairs)
        found = features[:, : len(self.balance)] @ self.balance
        if self.committee:
            found += self.committee.correction(features, offset + found)
        return found


def learn_shape(pairs: Pairs, posterior: Posterior, rng: Generator) -> Shape | None:
    """Return what the shape adds, or None without a few links and both signs to learn from."""
    links = np.flatnonzero(pairs.stated)
    if len(links) < FEWEST_LINKS or not _rarer_sign(pairs[links]):
        return None
    dealt = rng.permutation(links)
    used = min(max(FOLD_PAIRS // len(pairs), 2), FOLDS, len(links))
    folds = [np.sort(dealt[number::FOLDS]) for number in range(used)]

    with step("Learning the network's shape"):
        in_full = _rarer_sign(pairs[np.concatenate(folds)]) >= FEWEST_FOR_COMMITTEE
        describer = partial(
            _describer,
            timed=np.isfinite(pairs.time).sum() > len(links) / 2,
            ratings=rating_features(pairs[pairs.rated]) if in_full and pairs.liked.any() else [],
        )
        jobs = zip(folds, rng.spawn(used), strict=True)
        found = run_all(partial(_examples, pairs, posterior, partial(describer, in_full)), jobs)
        features, offset = (np.concatenate(column) for column in zip(*found, strict=True))
        del found
        trusts = (pairs.weight[np.concatenate(folds)] > 0).astype(np.float64)
        examples = Examples(features, trusts, offset, np.ones(len(trusts)))

        first = features[:, : len(BALANCE_PRIOR)].astype(np.float64)
        balance = fit_linear(replace(examples, features=first), BALANCE_PRIOR, BALANCE_PRECISION)
        examples = replace(examples, offset=offset + first @ balance)
        committee = fit_committee(examples, rng) if in_full else None
        return Shape(posterior, describer(committee is not None, pairs), balance, committee)


def _rarer_sign(links: Pairs) -> int:
    return int(min((links.weight > 0).sum(), (links.weight < 0).sum()))


def _describer(in_full: bool, pairs: Pairs, *, timed: bool, ratings: list[Features]) -> Describer:
    graph = Graph.of(pairs[pairs.stated])
    if not in_full:
        return Describer(graph, [])
    return Describer(
        graph, link_features(graph) + (time_features(graph) if timed else []) + ratings
    )


def _examples(
    pairs: Pairs, posterior: Posterior, describer: partial[Describer], fold: tuple[Ints, Generator]
) -> tuple[Floats, Floats]:
    """Return features and offsets for a fold's links, as if they had never been stated."""
    rows, rng = fold
    rest = pairs.without_links(rows)
    hidden = rest.look_up(pairs.truster[rows], pairs.trustee[rows])
    return _describe(describer(rest), resample(lay_out(rest), posterior, rng), hidden)


def _describe(describe: Describer, posterior: Posterior, pairs: Pairs) -> tuple[Floats, Floats]:
    opinion, offset = (logit(posterior.score(pairs, seen)[0]) for seen in ("unknown", "known"))
    return describe(pairs, opinion), offset

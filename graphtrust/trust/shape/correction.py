"""Learn, from stated links, what the network's shape adds to TAF's log-odds.

Stated links are a biased sample of all pairs, and TAF's expressiveness accounts for that bias. So
the learners are given TAF's log-odds for a *stated* link as an offset, and learn only the rest,
which carries over to silent pairs. Each link is described by the network without its fold.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from graphtrust.evidence.arrays import Bools, Floats, Ints
from graphtrust.jobs import run_all
from graphtrust.progress import step
from graphtrust.trust.layout import lay_out
from graphtrust.trust.pairs import Pairs
from graphtrust.trust.sampler import Posterior, resample
from graphtrust.trust.scoring import logit
from graphtrust.trust.shape.committee import Committee, earned_say, fit_committee
from graphtrust.trust.shape.features import Features, link_features
from graphtrust.trust.shape.graph import Graph
from graphtrust.trust.shape.learners import Examples, fit_doubtfully
from graphtrust.trust.shape.ratings import rating_features
from graphtrust.trust.shape.timing import time_features

Learnt = TypeVar("Learnt")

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
    """Features of any pairs, from one network."""

    graph: Graph
    groups: list[Features]
    posterior: Posterior

    def __call__(self, pairs: Pairs) -> tuple[Floats, Floats, Floats]:
        """Return features (P, F), TAF's log-odds (P,) if each link were stated, and their blur.

        The blur (P,) is the log loss to expect from averaging only so many correlated draws.
        """
        opinion = logit(self.posterior.score(pairs, "unknown")[0])
        chance, sd = self.posterior.score(pairs, "known")
        blur = sd**2 / (chance * (1 - chance) * self.posterior.draws.shape[-1])
        first = [np.ones(len(pairs)), opinion, *self.graph.balance_features(pairs)]
        blocks = [np.array(first, np.float32)]
        blocks += [np.array(group(pairs), np.float32) for group in self.groups]
        return np.concatenate([block.T for block in blocks], axis=1), logit(chance), blur


@dataclass(frozen=True, eq=False)
class Shape:
    """TAF errs differently without ratings and with them, so each kind has its own weights."""

    describe: Describer
    balance: list[Floats]
    committee: Committee | None
    say: list[Floats | None]

    def correction(self, pairs: Pairs) -> Floats:
        """Return what to add to TAF's log-odds for each pair."""
        found = np.zeros(len(pairs))
        for kind, chosen in enumerate(_kinds(pairs)):
            rows = np.flatnonzero(chosen)
            jobs = [rows[at : at + PAIRS_TO_A_JOB] for at in range(0, len(rows), PAIRS_TO_A_JOB)]
            if jobs and (self.balance[kind].any() or self.say[kind] is not None):
                parts = run_all(partial(self._correct, kind), (pairs[job] for job in jobs))
                found[rows] = np.concatenate(parts)
        return found

    def _correct(self, kind: int, pairs: Pairs) -> Floats:
        say = self.say[kind]
        describe = replace(self.describe, groups=[]) if say is None else self.describe
        features, offset, _ = describe(pairs)
        found = features[:, : len(BALANCE_PRIOR)] @ self.balance[kind]
        if self.committee and say is not None:
            found += self.committee.corrections(features, offset + found) @ say
        return found


def learn_shape(pairs: Pairs, posterior: Posterior, rng: Generator) -> Shape | None:
    """Return what the shape adds, or None without a few links and both signs to learn from."""
    links = np.flatnonzero(pairs.stated)
    if len(links) < FEWEST_LINKS or not _rarer_sign(pairs[links]):
        return None
    dealt = rng.permutation(links)
    used = min(max(FOLD_PAIRS // len(pairs), 2), FOLDS, len(links))
    folds = [np.sort(dealt[number::FOLDS]) for number in range(used)]
    taught = pairs[np.concatenate(folds)]
    kinds, in_full = _kinds(taught), _rarer_sign(taught) >= FEWEST_FOR_COMMITTEE

    with step("Learning the network's shape"):
        ratings = rating_features(pairs[pairs.rated]) if in_full and pairs.liked.any() else []
        timed = bool(np.isfinite(pairs.time).sum() > len(links) / 2)
        describer = partial(_describer, in_full, timed, ratings)
        jobs = zip(folds, rng.spawn(used), strict=True)
        found = run_all(partial(_describe_fold, pairs, posterior, describer), jobs)
        features, offset, blur = (np.concatenate(each) for each in zip(*found, strict=True))
        del found
        examples = Examples(features, taught.trusts, offset, np.ones(len(taught)))

        first = replace(examples, features=features[:, : len(BALANCE_PRIOR)].astype(np.float64))
        balance = [fit_doubtfully(first[kind], BALANCE_PRIOR, BALANCE_PRECISION) for kind in kinds]
        if not in_full:
            return Shape(describer(pairs, posterior), _shared(balance, kinds), None, [None, None])
        offset = offset + np.choose(taught.rated, [first.features @ each for each in balance])
        examples = replace(examples, offset=offset)
        committee, unseen = fit_committee(examples, rng)
        say = [earned_say(replace(examples, features=unseen)[kind], blur[kind]) for kind in kinds]
        describe = describer(pairs, posterior)
        return Shape(describe, _shared(balance, kinds), committee, _shared(say, kinds))


def _kinds(pairs: Pairs) -> list[Bools]:
    return [~pairs.rated, pairs.rated]


def _shared(learnt: list[Learnt], kinds: list[Bools]) -> list[Learnt]:
    """Give a kind that had no examples what the other learnt."""
    return [learnt[own if kind.any() else 1 - own] for own, kind in enumerate(kinds)]


def _rarer_sign(links: Pairs) -> int:
    return int(min((links.weight > 0).sum(), (links.weight < 0).sum()))


def _describer(
    in_full: bool, timed: bool, ratings: list[Features], pairs: Pairs, posterior: Posterior
) -> Describer:
    graph = Graph.of(pairs[pairs.stated])
    groups = link_features(graph) + (time_features(graph) if timed else []) if in_full else []
    return Describer(graph, groups + ratings, posterior)


def _describe_fold(
    pairs: Pairs, posterior: Posterior, describer: partial[Describer], fold: tuple[Ints, Generator]
) -> tuple[Floats, Floats, Floats]:
    """Describe a fold's links as if they had never been stated."""
    rows, rng = fold
    rest = pairs.without_links(rows)
    hidden, layout = rest.look_up(pairs.truster[rows], pairs.trustee[rows]), lay_out(rest)
    rest = rest[rest.stated]  # frees the rated pairs
    return describer(rest, resample(layout, posterior, rng))(hidden)

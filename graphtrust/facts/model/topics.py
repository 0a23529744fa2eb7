"""Clusters of objects with trust of their own, kept only if they foretell unseen claims better."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import sparse

from graphtrust.evidence import Bools, Claims, Floats, Ints
from graphtrust.facts import kmeans
from graphtrust.facts.clusters import Clusters, require_distinct_objects
from graphtrust.facts.model.fitting import Fit, Problem, errors, from_votes, improve
from graphtrust.facts.model.panel import Panel
from graphtrust.facts.model.plan import Plan
from graphtrust.facts.segments import ratio, standard_errors, total
from graphtrust.jobs import run_all

MOST_DIRECTIONS = 10
POWER_STEPS = 12
HELD_OUT = 0.3
LEAST_OBJECTS = 50
TRIAL = {"rounds": 12, "tolerance": 1e-3}
FOLDS = 4
LEAST_GAIN = 0.006  # in log-likelihood for each claim: less changes no winner to speak of
SIGNIFICANT = 3.0  # standard errors
FIRST_CERTAINTY = 0.8
SURE_COPIER = 0.5  # pairs of a lower degree may only share a topic


@dataclass(frozen=True, eq=False)
class Candidate:
    """One way to cluster: fixed clusters, or a first guess (O, K) at topics to be learnt."""

    topic: Floats | None = None
    fixed: Clusters | None = None


@dataclass(frozen=True, eq=False)
class Trial:
    """How a candidate did."""

    evidence: Floats  # the log-likelihood of the claims, for each object left out of the fit
    claims: int  # how many those are
    foresight: float  # how well the winners match claims that had no say in them


@dataclass(frozen=True, eq=False)
class Search:
    """The choice of clusters, from a fit with one topic."""

    problem: Problem
    plan: Plan
    fit: Fit
    constants: Mapping[str, float]

    def with_count(self, count: int, rng: np.random.Generator) -> Candidate:
        require_distinct_objects(self.problem.panel.claims, count, rng)
        surprises = self._surprises()
        places = surprises @ _directions(surprises, max(count - 1, 1), rng)
        return Candidate(_first_topics(places, count, rng))

    def best(self, rng: np.random.Generator) -> Candidate | None:
        """Return the clustering to use in place of one topic, if any is better.

        Each candidate is fitted without some objects, and must make their claims likelier. But
        providers who merely err together would pass that test, so its winners must also match
        hidden claims better.
        """
        problem, claims = self.problem, self.problem.panel.claims
        if problem.taught.sum() < LEAST_OBJECTS:
            return None
        unseen = problem.taught & (rng.random(len(claims.objects)) < HELD_OUT)
        surprises = self._surprises()
        directions = _directions(surprises[~unseen], MOST_DIRECTIONS, rng)
        places = surprises @ directions[:, _recur(surprises[unseen], directions)]
        contrasts = places.shape[1]

        def learnt(counts: Iterable[int]) -> list[Candidate]:
            return [Candidate(_first_topics(places, n, rng)) for n in counts if contrasts and n > 1]

        candidates = learnt([contrasts + 1])
        if claims.objects["group"].n_unique() > 1:
            candidates.insert(0, Candidate(fixed=Clusters.given(claims)))
        if not candidates:
            return None
        tried = partial(self._tried, unseen, rng.integers(FOLDS, size=len(self.fit.voice)))
        plain, *trials = run_all(tried, [Candidate(), *candidates])
        if candidates[-1].fixed is None and _beats(trials[-1], plain, plain):
            fewer, more = learnt([contrasts]), learnt([contrasts + 2])
            others = run_all(tried, fewer + more)
            candidates[-1:] = [*fewer, candidates[-1], *more]
            trials[-1:] = [*others[:-1], trials[-1], others[-1]]
        winner, record = None, plain
        for candidate, trial in zip(candidates, trials, strict=True):
            if _beats(trial, record, plain):
                winner, record = candidate, trial
        return winner

    def refit(self, candidate: Candidate) -> tuple[Problem, Fit]:
        """Fit the candidate's clusters, starting with the copiers already found."""
        problem = self.problem
        if candidate.fixed is not None:
            panel = Panel.of(problem.panel.claims, candidate.fixed.of_object)
            problem = replace(problem, panel=panel, channels=self.plan.channels(panel))
        start = from_votes(problem, self.fit.copies.at_least(SURE_COPIER), candidate.topic)
        return problem, improve(problem, start, self.constants)

    def _surprises(self) -> sparse.csr_array:
        """From a young fit: given time, its classes and copiers would stand in for the topics."""
        young = replace(self, constants={**self.constants, "rounds": 3})
        return _surprises(*young.refit(Candidate()))

    def _tried(self, unseen: Bools, claim_fold: Ints, candidate: Candidate) -> Trial:
        blind = replace(self.problem, taught=self.problem.taught & ~unseen, suspects=None)
        search = replace(self, problem=blind, constants={**self.constants, **TRIAL})
        problem, fit = search.refit(candidate)
        claims = problem.panel.claims
        prior = fit.prior(problem)
        foresight = 0.0
        for channel, rates in zip(problem.channels, fit.rates, strict=True):
            for fold in range(FOLDS):
                hidden, voice = claim_fold[channel.claims] == fold, fit.voice[channel.claims]
                matches = channel.foresight(rates, voice * ~hidden, prior[channel.objects])
                foresight += (voice * matches)[hidden].sum()
        evidence = problem.per_object([belief.evidence for belief in fit.beliefs])
        return Trial(evidence[unseen], int(unseen[claims.claim_object].sum()), foresight)


def hints(claims: Claims) -> Ints | None:
    """(O,) the user's groups; failing those, the things that have several attributes."""
    if claims.objects["group"].n_unique() > 1:
        return Clusters.given(claims).of_object
    names = claims.objects["object"]
    return names.rle_id().to_numpy().astype(np.int64) if len(claims.attributes) > 1 else None


def _beats(trial: Trial, record: Trial, plain: Trial) -> bool:
    likelier = standard_errors(trial.evidence - record.evidence) > SIGNIFICANT
    worthwhile = (trial.evidence - plain.evidence).sum() > LEAST_GAIN * trial.claims
    return bool(likelier and worthwhile and trial.foresight > plain.foresight)


def _surprises(problem: Problem, fit: Fit) -> sparse.csr_array:
    """(O, P) how much better than expected each provider did, beside the others on the object."""
    claims = problem.panel.claims
    wrong, expected = errors(problem, fit)
    owner, count = claims.claim_object, len(claims.objects)
    surprise = expected - wrong
    mean = ratio(total(owner, surprise * fit.voice, count), total(owner, fit.voice, count))
    surprise = (surprise - mean[owner]) * fit.voice
    spread = np.sqrt(np.bincount(claims.claim_provider, surprise**2) + 1)
    cells = owner, claims.claim_provider
    shape = count, len(claims.providers)
    return sparse.csr_array((surprise / spread[claims.claim_provider], cells), shape)


def _directions(surprises: sparse.csr_array, count: int, rng: np.random.Generator) -> Floats:
    """(P, at most count) the contrasts between providers along which objects differ most."""
    own = surprises.power(2).sum(axis=0)[:, None]
    basis = rng.normal(size=(len(own), min(count, len(own))))
    for _ in range(POWER_STEPS):
        # Each provider's covariance with itself is replaced by the same constant.
        basis = np.linalg.qr(surprises.T @ (surprises @ basis) + (0.5 - own) * basis)[0]
    return basis


def _recur(surprises: sparse.csr_array, directions: Floats) -> Bools:
    """Mark the directions along which providers do well together in these objects too.

    None is marked if, were surprises normal, all of them would gain too little to be worth a fit.
    """
    seen, alone = (surprises @ directions) ** 2, surprises.power(2) @ directions**2
    recur = standard_errors(seen - alone) > SIGNIFICANT
    seen, alone = seen[:, recur], alone[:, recur]
    gains = [
        (size * seen / (1 + size * alone) - np.log1p(size * alone)).sum(axis=0) / 2
        for size in 4.0 ** np.arange(-2, 2)[:, None] * len(alone) / alone.sum(axis=0)
    ]
    return recur & bool(np.max(gains, axis=0).sum() > LEAST_GAIN * surprises.nnz)


def _first_topics(places: Floats, count: int, rng: np.random.Generator) -> Floats:
    """(O, count) from k-means on each object's place along the directions."""
    rows = kmeans.unit_rows(sparse.csr_array(places))
    cluster = kmeans.refined(rows, kmeans.first_clusters(rows, count, rng))
    return FIRST_CERTAINTY * np.eye(count)[cluster] + (1 - FIRST_CERTAINTY) / count

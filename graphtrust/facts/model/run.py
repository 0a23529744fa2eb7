"""Fit the default model, and turn the fit into scores, confidences and trust."""

import numpy as np

from graphtrust import progress
from graphtrust.evidence import Claims, Floats, Ints
from graphtrust.facts.clusters import Clusters
from graphtrust.facts.model import stored, topics
from graphtrust.facts.model.channel import by_topic, softened
from graphtrust.facts.model.copiers import Suspects
from graphtrust.facts.model.fitting import Fit, Problem, errors
from graphtrust.facts.model.panel import Panel
from graphtrust.facts.model.plan import plan
from graphtrust.facts.model.shrinkage import Strengths
from graphtrust.facts.model.starts import best_fit
from graphtrust.facts.options import FindOptions
from graphtrust.facts.outcome import Outcome
from graphtrust.facts.segments import total


def run(claims: Claims, options: FindOptions, fixed: Clusters | None) -> Outcome:
    """Fit with the `fixed` clusters, if any; for the clustering auto, with those that help."""
    rng, constants = np.random.default_rng(options.seed), options.constants
    layout, panel = plan(claims), Panel.of(claims, None if fixed is None else fixed.of_object)
    suspects, hints = Suspects.among(claims, rng), topics.hints(claims)
    problem = Problem(panel, layout.channels(panel), panel.instructive, suspects, hints)
    fit, clusters = best_fit(problem, constants), fixed
    if options.chosen_clustering == "auto":
        with progress.step("Looking for topics"):
            search = topics.Search(problem, layout, fit, constants)
            found = (
                search.with_count(options.clusters, rng) if options.clusters else search.best(rng)
            )
            if found is not None:
                (problem, fit), fixed = search.refit(found), found.fixed
        topic = by_topic(problem.per_object([belief.condition for belief in fit.beliefs]))
        clusters = fixed or Clusters.numbered(topic.argmax(axis=1))

    score, confidence = _verdicts(problem, fit, constants["blind_spot"])
    checked = problem.taught[claims.claim_object].astype(np.float64)
    right = (1 - errors(problem, fit)[0]).clip(0, 1) * checked
    overall = np.full(len(claims.providers), (right.sum() + 2) / (checked.sum() + 3))
    trust = cluster_trust = _share_right(claims.claim_provider, right, checked, overall)
    if clusters is not None and len(clusters.names) > 1:
        member, provider, _ = clusters.members(claims)
        cluster_trust = _share_right(member, right, checked, trust[provider])
    return Outcome(
        score=score,
        confidence=confidence,
        trust=trust,
        trials=total(claims.claim_provider, checked, len(trust)),
        provider_parameters=stored.of_providers(problem, fit, fixed),
        parameters=stored.shared(problem, layout, fit, fixed),
        object_parameters=stored.of_objects(fit),
        convergence={"rounds": fit.rounds, "converged": fit.converged},
        clusters=clusters,
        cluster_trust=cluster_trust,
        copies=fit.copies,
    )


def _verdicts(problem: Problem, fit: Fit, blind_spot: float) -> tuple[Floats, Floats]:
    """(F,) scores and confidences. An object that nobody claims has nothing to score."""
    claims = problem.panel.claims
    prior = fit.prior(problem)
    score, confidence = np.empty((2, len(claims.values)))
    for channel, rates, belief in zip(problem.channels, fit.rates, fit.beliefs, strict=True):
        voice = fit.voice[channel.claims]
        scores = channel.scores(rates, voice, prior[channel.objects])
        score[channel.facts] = softened(scores.joint)[1]
        chance = channel.chances(score[channel.facts], scores.unclaimed)[0]
        confidence[channel.facts] = channel.confidence(chance, rates, belief, voice, blind_spot)
    claimed = np.bincount(claims.claim_object, minlength=len(claims.objects)) > 0
    return np.where(claimed[claims.fact_object], score, 0), confidence


def _share_right(group: Ints, right: Floats, checked: Floats, prior: Floats) -> Floats:
    """Each group's share of right claims among those that could be checked, shrunk to `prior`."""
    counts = np.column_stack([total(group, each, len(prior)) for each in (right, checked - right)])
    return Strengths().shrunk("trust", counts, np.column_stack([prior, 1 - prior]))[:, 0]

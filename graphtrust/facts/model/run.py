"""Fit the default model, and turn the fit into scores, confidences and trust."""

from collections.abc import Mapping

import numpy as np

from graphtrust.evidence import Claims, Floats
from graphtrust.facts.clusters import Clusters
from graphtrust.facts.model import stored, topics
from graphtrust.facts.model.channel import by_topic, softened
from graphtrust.facts.model.copiers import Suspects
from graphtrust.facts.model.fitting import Fit, Problem, errors, log_conditions
from graphtrust.facts.model.panel import Panel
from graphtrust.facts.model.plan import plan
from graphtrust.facts.model.shrinkage import Strengths
from graphtrust.facts.model.starts import best_fit
from graphtrust.facts.options import FindOptions
from graphtrust.facts.outcome import Outcome


def run(
    claims: Claims, options: FindOptions, fixed: Clusters | None, *, learn_topics: bool
) -> Outcome:
    """Fit with the `fixed` clusters, if any; or with `learn_topics`, with those that help."""
    rng = np.random.default_rng(options.seed)
    layout, panel = plan(claims), Panel.of(claims, fixed and fixed.of_object)
    suspects = Suspects.among(claims, rng)
    problem = Problem(
        panel, layout.channels(panel), panel.instructive, suspects, topics.hints(claims)
    )
    fit, clusters = best_fit(problem, options.constants), fixed
    if learn_topics:
        search = topics.Search(problem, layout, fit, options.constants)
        better = search.with_count(options.clusters, rng) if options.clusters else search.best(rng)
        if better is not None:
            (problem, fit), fixed = search.refit(better), better.fixed
        topic = by_topic(problem.per_object([belief.condition for belief in fit.beliefs]))
        clusters = fixed or Clusters.numbered(topic.argmax(axis=1))

    wrong = errors(problem, fit)[0].clip(0, 1)
    score, confidence = _verdicts(problem, fit, options.constants)
    checked = problem.taught[claims.claim_object] * 1.0
    right = (1 - wrong) * checked
    hits, trials = (np.bincount(claims.claim_provider, each) for each in (right, checked))
    trust = _shrunk(hits, trials, np.full(len(hits), (hits.sum() + 2) / (trials.sum() + 3)))
    cluster_trust = None
    if clusters is not None:
        member, provider, _ = clusters.members(claims)
        counts = np.bincount(member, right), np.bincount(member, checked)
        cluster_trust = _shrunk(*counts, trust[provider]) if len(clusters.names) > 1 else trust
    return Outcome(
        score=score,
        confidence=confidence,
        trust=trust,
        trials=trials,
        provider_parameters=stored.of_providers(problem, fit, fixed),
        parameters=stored.shared(problem, layout, fit, fixed),
        object_parameters=stored.of_objects(fit),
        convergence={"rounds": fit.rounds, "converged": fit.converged},
        clusters=clusters,
        cluster_trust=cluster_trust,
        copies=fit.copies,
    )


def _verdicts(problem: Problem, fit: Fit, constants: Mapping[str, float]) -> tuple[Floats, Floats]:
    """(F,) scores and confidences."""
    prior = log_conditions(fit.topic_prior, fit.hardness[problem.panel.claims.object_attribute])
    score, confidence = np.empty((2, len(problem.panel.claims.values)))
    for channel, rates, belief in zip(problem.channels, fit.rates, fit.beliefs, strict=True):
        voice = fit.voice[channel.claims]
        scores = channel.scores(rates, voice, prior[channel.objects])
        score[channel.facts] = softened(scores.joint)[1]
        confidence[channel.facts] = channel.confidence(scores, rates, belief, voice, constants)
    return score, confidence


def _shrunk(hits: Floats, trials: Floats, prior: Floats) -> Floats:
    counts = np.column_stack([hits, (trials - hits).clip(0)])
    return Strengths().shrunk("trust", counts, np.column_stack([prior, 1 - prior]))[:, 0]

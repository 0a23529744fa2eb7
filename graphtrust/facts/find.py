"""Find the facts: choose the method and the clusters, run, and name the result."""

from collections.abc import Iterator

import numpy as np

from graphtrust import progress
from graphtrust.errors import UsageError
from graphtrust.evidence import Claims
from graphtrust.facts import published
from graphtrust.facts.clusters import Clusters, by_trust
from graphtrust.facts.finders import FINDERS
from graphtrust.facts.finders.driver import Finder
from graphtrust.facts.model import run as model
from graphtrust.facts.options import FindOptions
from graphtrust.facts.outcome import Outcome
from graphtrust.facts.result import FactResult


def find(claims: Claims, options: FindOptions) -> FactResult:
    """Decide every object of `claims`, less the attributes and providers that `options` omit."""
    claims = claims.restrict(options.attributes, options.exclude)
    if not len(claims.claim_fact):
        raise UsageError("There are no claims to weigh. Load some, or exclude fewer providers.")
    with progress.step("Finding facts"):
        outcome = _run(claims, options)
    return FactResult(
        claims,
        outcome,
        method=options.method,
        clustering=options.chosen_clustering,
        settings=options.constants,
        seed=options.seed,
        notes=tuple(_notes(claims, outcome, options)),
    )


def _run(claims: Claims, options: FindOptions) -> Outcome:
    if options.method == "auto":
        return model.run(claims, options, _fixed_clusters(claims, options, None))
    finder = FINDERS[options.method](claims, options.constants)
    if options.chosen_clustering == "auto":
        default = FindOptions(clusters=options.clusters, seed=options.seed)
        return published.run(claims, finder, model.run(claims, default, None).clusters)
    return published.run(claims, finder, _fixed_clusters(claims, options, finder))


def _fixed_clusters(claims: Claims, options: FindOptions, finder: Finder | None) -> Clusters | None:
    """Those settled before the method runs. Without a finder, TruthFinder's, as in the paper."""
    if options.chosen_clustering in ("auto", "none"):
        return None
    if options.chosen_clustering == "given":
        return Clusters.given(claims)
    finder = finder or FINDERS["truthfinder"](claims, FindOptions("truthfinder").constants)
    return by_trust(claims, finder, options)


def _notes(claims: Claims, outcome: Outcome, options: FindOptions) -> Iterator[str]:
    if np.bincount(claims.claim_object).max() == 1 and not claims.fact_known.any():
        yield "No object has two providers, so nothing could be learnt about whom to trust."
    if options.clusters and outcome.clusters and len(outcome.clusters.names) < options.clusters:
        filled = len(outcome.clusters.names)
        yield f"Of the {options.clusters} clusters asked for, the objects fell into {filled}."

"""Find the facts: choose the method and the clusters, run, and name the result."""

from collections.abc import Callable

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
from graphtrust.facts.tables import tabulate


def find(claims: Claims, options: FindOptions) -> FactResult:
    """Decide every object of `claims`, less the attributes and providers that `options` omit."""
    claims = claims.restrict(options.attributes, options.exclude)
    if not len(claims.claim_fact):
        raise UsageError("There are no claims to weigh. Load some, or exclude fewer providers.")
    with progress.step("Finding facts"):
        return tabulate(claims, _run(claims, options), options)


def _run(claims: Claims, options: FindOptions) -> Outcome:
    clustering = options.chosen_clustering
    if options.method == "auto":
        fixed = None
        if clustering != "auto":
            truthfinder = FindOptions("truthfinder")
            fixed = _fixed(claims, options, lambda: _finder(claims, truthfinder))
        return model.run(claims, options, fixed, learn_topics=clustering == "auto")
    finder = _finder(claims, options)
    if clustering == "auto":
        default = FindOptions(clusters=options.clusters, seed=options.seed)
        return published.run(claims, finder, _run(claims, default).clusters)
    return published.run(claims, finder, _fixed(claims, options, lambda: finder))


def _finder(claims: Claims, options: FindOptions) -> Finder:
    return FINDERS[options.method](claims, options.constants)


def _fixed(claims: Claims, options: FindOptions, finder: Callable[[], Finder]) -> Clusters | None:
    """The clusters that are settled before the method runs."""
    if options.chosen_clustering == "none":
        return None
    if options.chosen_clustering == "given":
        return Clusters.given(claims)
    return by_trust(claims, finder(), options)

"""Find the facts: choose the method and the clusters, run, and name the result."""

from graphtrust import progress
from graphtrust.errors import UsageError
from graphtrust.evidence import Claims
from graphtrust.facts import published
from graphtrust.facts.clusters import Clusters, by_trust
from graphtrust.facts.finders import FINDERS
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
    named = options if options.method != "auto" else FindOptions("truthfinder")
    finder = FINDERS[named.method](claims, named.constants)
    clusters = None
    if options.chosen_clustering == "given":
        clusters = Clusters.given(claims)
    elif options.chosen_clustering in ("bcff", "acff") or options.clusters:
        clusters = by_trust(claims, finder, options)
    return published.run(claims, finder, clusters)

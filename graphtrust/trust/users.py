"""The table of users: standing, the six factors, and the measures of the paper's section 5.3."""

from typing import NamedTuple

import numpy as np
import polars as pl

from graphtrust.evidence.arrays import Floats
from graphtrust.trust.layout import sum_by
from graphtrust.trust.pairs import Pairs
from graphtrust.trust.priors import PaperPriors
from graphtrust.trust.sampler import Posterior
from graphtrust.trust.scoring import expit
from graphtrust.trust.standing import Standing


class UserParameters(NamedTuple):
    """What explanations need of a user, in the order stored. The first six are mean `Terms`."""

    propensity: float
    ability: float = 0.0
    per_liked: float = 0.0
    per_disliked: float = 0.0
    silence: float = 0.0
    statement: float = 0.0
    propensity_variance: float = 0.0
    ability_variance: float = 0.0
    voice: float = 0.0
    votes: float = 0.0


def user_table(
    names: pl.Series, pairs: Pairs, trust: Floats, posterior: Posterior, standing: Standing
) -> pl.DataFrame:
    """Return a row per user, worst standing first. `trust` (P,) is stated, or else inferred."""
    columns = {"standing": standing.standing} | _factors(pairs, posterior) | _measures(pairs, trust)
    table = pl.DataFrame({name: column[: len(names)] for name, column in columns.items()})
    return table.fill_nan(None).insert_column(0, names.alias("user")).sort("standing", "user")


def user_parameters(posterior: Posterior, standing: Standing) -> Floats:
    """Return every user's `UserParameters`, (U, 10)."""
    terms = posterior.terms
    means = [term.mean(axis=1) for term in terms]
    variances = [terms.propensity.var(axis=1), terms.ability.var(axis=1)]
    return np.column_stack([*means, *variances, standing.voice, standing.votes])


def contradiction_ranks(pairs: Pairs) -> pl.Series:
    """Rank the stated trust whose ratings are mostly dislike: lowest mean first, then most ratings.

    Returns the first place at which each user is the trustee, (U,), or null.
    """
    found = pairs[(pairs.weight > 0) & (pairs.liked < pairs.disliked)]
    trials = found.liked + found.disliked
    order = np.lexsort((-trials.round(6), (found.liked / trials).round(9)))
    trustees, first = np.unique(found.trustee[order], return_index=True)
    return pl.repeat(None, pairs.users, dtype=pl.Int64, eager=True).scatter(trustees, first + 1)


def _factors(pairs: Pairs, posterior: Posterior) -> dict[str, Floats]:
    """A factor is NaN where the model lacks it, or where none of the user's pairs bears on it."""
    priors, draws = posterior.priors, posterior.draws
    naive = isinstance(priors, PaperPriors) and priors.ability is None
    gives, receives, rates = (
        np.bincount(user, minlength=pairs.users) > 0
        for user in (pairs.truster, pairs.trustee, pairs.truster[pairs.rated])
    )
    states = rates & (pairs.stated[pairs.rated].any() and not naive)
    grades = rates & pairs.liked.any()
    factors = {
        "propensity": (expit(draws[0]), gives),
        "ability": (expit(priors.base + draws[1]), receives & (not naive)),
        "expressiveness_trust": (draws[2], states),
        "expressiveness_distrust": (draws[3], states),
        "stringency_trust": (1 - draws[4], grades),
        "stringency_distrust": (1 - draws[5], grades),
    }
    columns = {}
    for name, (drawn, defined) in factors.items():
        columns[name] = np.where(defined, drawn.mean(axis=1, dtype=np.float64), np.nan)
        columns[f"{name}_sd"] = np.where(defined, drawn.std(axis=1, dtype=np.float64), np.nan)
    return columns


def _measures(pairs: Pairs, trust: Floats) -> dict[str, np.ndarray]:
    """Trust ratios over stated links and, after inference, over rated pairs as well."""
    stated = pairs.stated
    columns: dict[str, np.ndarray] = {}
    with np.errstate(invalid="ignore"):
        for way, user in (("given", pairs.truster), ("received", pairs.trustee)):
            links, trusts, expected = (
                sum_by(user, column, pairs.users) for column in (stated, pairs.weight > 0, trust)
            )
            columns[f"trusts_{way}"] = trusts.astype(np.int64)
            columns[f"distrusts_{way}"] = (links - trusts).astype(np.int64)
            columns[f"trust_ratio_{way}"] = trusts / links
            columns[f"inferred_ratio_{way}"] = expected / np.bincount(user, minlength=pairs.users)
        expressed = sum_by(pairs.truster, stated & pairs.rated, pairs.users)
        columns["expressiveness"] = expressed / sum_by(pairs.truster, pairs.rated, pairs.users)
    return columns

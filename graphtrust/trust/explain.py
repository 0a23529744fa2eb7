"""The evidence behind one probability, and behind one standing."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from graphtrust.errors import UsageError
from graphtrust.evidence.arrays import Floats, positions
from graphtrust.evidence.batch import TIME
from graphtrust.evidence.network import Network
from graphtrust.trust.pairs import Pairs, pairs_of
from graphtrust.trust.paths import strongest_paths
from graphtrust.trust.result import Fitted
from graphtrust.trust.scale import Scale
from graphtrust.trust.scoring import Terms, expit, log_odds_parts, logit
from graphtrust.trust.standing import PRIOR_VOTES, Ballot
from graphtrust.trust.users import UserParameters

Part = tuple[str, str, float]


@dataclass(frozen=True, eq=False)
class PairExplanation:
    """Why one user is thought to trust or distrust another.

    stated: the weight of the pair's stated link, if it has one.
    parts: evidence, detail and log_odds, which add up to the log-odds of `probability`.
    paths: the strongest chains of stated links between the two.
    """

    truster: str
    trustee: str
    probability: float
    stated: float | None
    parts: pl.DataFrame
    paths: pl.DataFrame
    notes: tuple[str, ...]


def explain_pair(
    neighbourhood: Network, fitted: Fitted, truster: str, trustee: str, probability: float | None
) -> PairExplanation:
    """Split a pair's log-odds into its evidence.

    `neighbourhood` holds at least the truster's ratings of the trustee and the links on short
    paths between them. `probability` is the run's, or None if the run did not score this pair.
    """
    if truster == trustee:
        raise UsageError("Trust is inferred between two different users. Name another trustee.")
    pairs, _ = pairs_of(neighbourhood, Scale(**fitted.parameters["scale"]))
    source, target = positions(pl.Series([truster, trustee]), neighbourhood.users) % pairs.users
    pair = pairs.look_up(np.array([source]), np.array([target]))
    stated = float(pair.weight[0]) or None
    rated = neighbourhood.ratings
    ratings = rated.rating[(rated.rater == source) & (rated.contributor == target)]

    parts = _parts(fitted, pair, ratings, truster, trustee)
    notes = []
    if probability is None:
        probability = float(expit(np.array(sum(part[2] for part in parts))))
        notes.append(
            f"{truster} stated this link, so it was not inferred. The probability is what the "
            "two users' factors would lead one to expect."
            if stated
            else "The run did not score this pair, so this is an estimate from the two users' "
            "factors alone. Name the pair in --pairs to have it scored in full."
        )
    else:
        if fitted.parameters.get("shape"):
            parts.append(("network's shape", "what the links around the two users add", 0.0))
        *others, (evidence, detail, _) = parts
        parts[-1] = (evidence, detail, float(logit(probability)) - sum(p[2] for p in others))
    table = pl.DataFrame(parts, ["evidence", "detail", "log_odds"], orient="row")
    paths = strongest_paths(neighbourhood, int(source), int(target))
    return PairExplanation(truster, trustee, probability, stated, table, paths, tuple(notes))


def explain_user(neighbourhood: Network, fitted: Fitted, user: str) -> pl.DataFrame:
    """Return who accuses and who vouches for `user`, strongest first.

    `influence` is how far the user's standing would be from where it is without that one link.
    """
    links = neighbourhood.links
    incoming = links.trustee == positions(pl.Series([user]), neighbourhood.users)[0]
    weight, time = links.weight[incoming], links.time[incoming]
    names = neighbourhood.users.gather(links.truster[incoming]).alias("user")
    standings = fitted.users.select("user", "standing")

    ballot = Ballot(**fitted.parameters["ballot"])
    (own,) = _parameters(fitted, [user])
    voices = np.array([other.voice for other in _parameters(fitted, names.to_list())])
    votes = voices * ballot.votes(weight, time)
    standing = standings.filter(user=user)["standing"].drop_nulls().first()
    rest = np.maximum(own.votes - votes, PRIOR_VOTES)
    influence = votes * ((weight > 0) - standing) / rest if isinstance(standing, float) else None

    table = names.to_frame().with_columns(
        stance=pl.Series(np.where(weight > 0, "vouches", "accuses"), dtype=pl.String),
        weight=weight,
        time=pl.Series(time * 1000).fill_nan(None).round().cast(pl.Int64).cast(TIME),
    )
    table = table.join(standings, on="user", how="left", maintain_order="left")
    table = table.with_columns(influence=pl.lit(influence, pl.Float64))
    return table.sort(-pl.col("influence").abs(), "user")


def _parameters(fitted: Fitted, users: list[str]) -> list[UserParameters]:
    """Return each user's parameters, or a stranger's for one whom the run did not see."""
    stored = dict(fitted.users.filter(pl.col("user").is_in(users))["user", "parameters"].rows())
    return [UserParameters(*(stored.get(user) or fitted.parameters["stranger"])) for user in users]


def _parts(fitted: Fitted, pair: Pairs, ratings: Floats, truster: str, trustee: str) -> list[Part]:
    """Score the pair with the two users' mean terms, and then allow for their spread."""
    priors = fitted.parameters["priors"]
    giver, receiver = _parameters(fitted, [truster, trustee])
    terms = Terms(*np.array([giver, receiver]).T[: len(Terms._fields), :, None])
    alone = replace(pair, truster=np.array([0]), trustee=np.array([1]))
    stated, base = bool(pair.stated[0]), priors["base"]
    found = log_odds_parts(terms, alone, "known" if stated else "silent", priors["unrated_shift"])
    propensity, ability, rated, observed = (float(part[0, 0]) for part in found)

    total = propensity + ability + rated + observed
    # MacKay's approximation to the mean of a logistic function of a normal variable.
    spread = np.sqrt(1 + np.pi / 8 * (giver.propensity_variance + receiver.ability_variance))
    return [
        ("base rate", f"a typical user trusts a typical other {_percent(base)} of the time", base),
        (
            "propensity",
            f"{truster} trusts a typical user {_percent(propensity)} of the time",
            propensity - base,
        ),
        (
            "ability",
            f"a typical user trusts {trustee} {_percent(base + ability)} of the time",
            ability,
        ),
        ("ratings", _ratings_detail(ratings, truster, trustee), rated),
        (
            "statement" if stated else "silence",
            _silence_detail(truster, observed, stated, len(ratings) > 0),
            observed,
        ),
        ("uncertainty", "the users' factors are estimates", float(total / spread - total)),
    ]


def _ratings_detail(ratings: Floats, truster: str, trustee: str) -> str:
    if not len(ratings):
        return f"{truster} has not rated {trustee}"
    if len(ratings) == 1:
        return f"{truster} rated {trustee} once: {ratings[0]:g}"
    return f"{truster} rated {trustee} {len(ratings):,} times, {ratings.mean():.3g} on average"


def _silence_detail(truster: str, log_odds: float, stated: bool, rated: bool) -> str:
    if abs(log_odds) < 0.005:
        reason = "" if rated else ", having rated nothing of theirs"
        return f"that {truster} {'spoke' if stated else 'is silent'} says nothing{reason}"
    more, less = ("trust", "distrust") if (log_odds > 0) == stated else ("distrust", "trust")
    return f"{truster} states {more} more readily than {less}"


def _percent(log_odds: float) -> str:
    chance = float(expit(np.array(log_odds)))
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{chance:.0%}"

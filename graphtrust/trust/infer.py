"""Infer the opinions that nobody stated."""

from dataclasses import asdict

import polars as pl

from graphtrust.evidence.arrays import Ints, positions
from graphtrust.evidence.network import Network
from graphtrust.progress import step
from graphtrust.trust.connected import connected_part
from graphtrust.trust.model import Model, computing, fit
from graphtrust.trust.options import InferOptions
from graphtrust.trust.pairs import Pairs, order_by, pairs_of
from graphtrust.trust.result import TrustResult
from graphtrust.trust.scale import Scale
from graphtrust.trust.standing import standing_of
from graphtrust.trust.users import contradiction_ranks, user_parameters, user_table

ENDS = ("truster", "trustee")


def infer(
    network: Network, options: InferOptions, pairs: pl.DataFrame | None = None
) -> TrustResult:
    """Fit a model, and score the pairs that have no stated link.

    Those are the pairs with ratings, the unanswered reverse of each link, and the rows of `pairs`
    (truster, trustee), which may name anyone.
    """
    constants = options.constants()
    stated = _named(network.users, network.links.truster, network.links.trustee)
    if options.connected:
        network = connected_part(network)
    names, (known, scale) = network.users, pairs_of(network, constants["parts"])
    del network  # Unless the caller keeps them, this frees the single ratings for the fit.
    with computing(known):
        model = fit(options.model, known, constants, options.seed)

    with step("Scoring pairs"), computing(known):
        trust, silent, answers = known.trusts, ~known.stated, _unanswered(known)
        rated, answered = (_score(model, each, names) for each in (known[silent], answers))
        trust[silent] = rated["probability"].to_numpy()
        asked, left_out = _askable(pairs, stated)
        others = pl.concat([answered, _score_asked(model, known, names, asked)])
        others = others.join(stated, on=ENDS, how="anti").unique(ENDS, keep="first")

    with step("Ranking users"):
        standing = standing_of(known, trust, answers, answered["probability"].to_numpy())
        users = user_table(names, known, trust, model.posterior, standing)
        per_user = user_parameters(model.posterior, standing)
    return TrustResult(
        links=rated.merge_sorted(others.sort(ENDS), key=list(ENDS)),
        users=users,
        user_parameters=names.to_frame("user").with_columns(
            parameters=pl.Series(per_user[:-1]).arr.to_list(),
            contradiction_rank=contradiction_ranks(known)[:-1],
        ),
        parameters={
            "priors": asdict(model.posterior.priors),
            "scale": asdict(scale),
            "ballot": asdict(standing.ballot),
            "shape": model.shape is not None,
            "stranger": per_user[-1].tolist(),
        },
        model=options.model,
        settings=constants,
        seed=options.seed,
        convergence=model.posterior.convergence,
        notes=(*_limits(known, scale, model), *left_out),
    )


def _named(users: pl.Series, truster: Ints, trustee: Ints) -> pl.DataFrame:
    return pl.DataFrame({"truster": users.gather(truster), "trustee": users.gather(trustee)})


def _unanswered(known: Pairs) -> Pairs:
    """Return, sorted, the reverse of each link, where it has neither ratings nor a link."""
    links = known[known.stated]
    order = order_by(links.trustee)
    reverses = known.look_up(links.trustee[order], links.truster[order])
    return reverses[~(reverses.rated | reverses.stated)]


def _score(model: Model, pairs: Pairs, users: pl.Series) -> pl.DataFrame:
    probability, sd = model.predict(pairs, "silent")
    return _named(users, pairs.truster, pairs.trustee).with_columns(probability=probability, sd=sd)


def _askable(pairs: pl.DataFrame | None, stated: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """Return the requested pairs that can be inferred, and notes on the others."""
    if pairs is None:
        return pl.DataFrame(schema=dict.fromkeys(ENDS, pl.String)), []
    asked = pairs.select(pl.col(ENDS).cast(pl.String)).drop_nulls().unique()
    distinct = asked.filter(pl.col("truster") != pl.col("trustee"))
    unstated = distinct.join(stated, on=ENDS, how="anti")
    counts = {
        "Requested pairs that name one user twice are left out": len(asked) - len(distinct),
        "Requested pairs with a stated link are not inferred": len(distinct) - len(unstated),
    }
    return unstated, [f"{what}: {count:,}." for what, count in counts.items() if count]


def _score_asked(model: Model, known: Pairs, users: pl.Series, asked: pl.DataFrame) -> pl.DataFrame:
    """Score those of the requested pairs that have neither ratings nor a link."""
    asked = asked.sort(ENDS)
    # Position -1 wraps round to the stranger.
    pairs = known.look_up(*(positions(asked[end], users) % known.users for end in ENDS))
    new = ~(pairs.rated | pairs.stated)
    probability, sd = model.predict(pairs[new], "silent")
    return asked.filter(new).with_columns(probability=probability, sd=sd)


def _limits(pairs: Pairs, scale: Scale, model: Model) -> list[str]:
    """Say what this evidence could not teach."""
    notes = []
    if not pairs.rated.any():
        notes.append(
            "There are no ratings, so expressiveness and stringency are unknown, and a probability "
            "is the chance that the link, if it were stated, would be one of trust."
        )
    elif not pairs.liked.any():
        notes.append("Every rating is the same, so ratings say nothing and stringency is unknown.")
    if scale.stray is not None:
        notes.append(
            f"The rating {scale.stray:g} lies far from all others, and counts as the nearer end of "
            f"{scale.low:g} to {scale.high:g}. If it means no rating, load again with --missing."
        )
    if not pairs.stated.any():
        notes.append(
            "There are no stated links, so expressiveness is unknown, and distrust here means "
            "only the lower of two ways of rating."
        )
    else:
        for kind, found in (("distrust", pairs.weight < 0), ("trust", pairs.weight > 0)):
            if not found.any():
                notes.append(f"No link states {kind}, so there is no example of it to learn from.")
    convergence = model.posterior.convergence
    if not convergence["converged"]:
        notes.append(
            f"The chains did not agree in {convergence['sweeps']:,} sweeps (R-hat "
            f"{convergence['r_hat']:.2f}, {convergence['effective_samples']:,} effective samples, "
            f"shares of trust {convergence['trust_share_gap']:.3f} apart). "
            "Raise the setting max_sweeps."
        )
    return notes

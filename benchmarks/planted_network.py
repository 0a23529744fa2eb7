"""Made-up networks of ratings and links, whose every opinion is known.

    python -m benchmarks.planted_network FOLDER --pairs 4200000

writes one of Extended Epinions' size, as its three files.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit, logit

from graphtrust.evidence.network import Links, Network, Ratings

PARTS = 4
FIRST_DAY, DAYS = 11_330, 900  # days since 1970
FIRST_USER, FIRST_REVIEW = 5_000_000_000, 9_000_000_000  # real ids exceed 32 bits


@dataclass(frozen=True)
class World:
    """By default, TAF's own story. The fields from `camps` on each break it in one way."""

    pairs: int = 60_000  # with ratings; about 3.3 ratings each
    users: int | None = None  # by default one to 32 pairs, as in Extended Epinions
    unrated_links: int = 0  # about this many links between users who never rated each other
    camps: float = 0.0  # log-odds added inside each of two camps, and taken away across them
    reciprocity: float = 0.0  # the share of pairs that are answered, mostly in kind
    ring: int = 0  # accounts that praise each other, and that all others distrust
    quality: float = 0.0  # spread, in log-odds, of contributors' ratings apart from trust
    seed: int = 0


@dataclass(frozen=True)
class Planted:
    """`truth` has a row per rated pair: truster, trustee, trusts, stated and `oracle`.

    The oracle is the probability of trust that the true parameters give if the pair is silent.
    """

    network: Network
    truth: pl.DataFrame
    ring: list[str]


def plant(world: World) -> Planted:
    rng = np.random.default_rng(world.seed)
    users = world.users or max(world.pairs // 32, int(3 * world.pairs**0.5))
    names = pl.Series("user", FIRST_USER + np.arange(users)).cast(pl.String)
    expressive = np.array([rng.beta(0.4, 5, users), rng.beta(0.6, 4, users)]).clip(1e-9, 0.999)
    liking = np.array([rng.beta(12, 4, users), rng.beta(25, 2, users)]).clip(0.001, 0.999)

    truster, trustee, rated = _meet(world, users, rng)
    log_odds, trusts = _opinions(world, users, truster, trustee, rng)
    stated = rng.random(len(trusts)) < expressive[trusts.astype(int), truster]
    stated |= (truster < world.ring) & (trustee < world.ring) & (rng.random(len(trusts)) < 0.5)
    surplus = np.flatnonzero(stated & ~rated)
    stated[rng.permutation(surplus)[world.unrated_links :]] = False

    chance = expit(logit(liking)[:, truster] + rng.normal(0, world.quality, users)[trustee])
    count = rng.geometric(0.3, len(trusts)) * rated
    pair = np.repeat(np.arange(len(trusts)), count)
    stars = rng.binomial(PARTS, np.where(trusts, chance[1], chance[0])[pair])
    liked = np.bincount(pair, stars, len(trusts))
    log_odds += liked * np.log(chance[1] / chance[0])
    log_odds += (PARTS * count - liked) * np.log((1 - chance[1]) / (1 - chance[0]))
    log_odds += np.log((1 - expressive[1]) / (1 - expressive[0]))[truster]

    time = (FIRST_DAY + rng.integers(DAYS, size=stated.sum())) * 86_400.0
    links = Links(truster[stated], trustee[stated], np.where(trusts[stated], 1.0, -1.0), time)
    truth = pl.DataFrame(
        {
            "truster": names.gather(truster),
            "trustee": names.gather(trustee),
            "trusts": trusts,
            "stated": stated,
            "oracle": expit(log_odds),
        }
    )
    network = Network.assemble(names, Ratings(truster[pair], trustee[pair], stars + 1.0), links)
    return Planted(network, truth.filter(rated), names[: world.ring].to_list())


def write_epinions(folder: Path, world: World) -> pl.DataFrame:
    """Write a planted network as Extended Epinions' three files, and return its truth."""
    planted = plant(world)
    users, ratings, links = planted.network.users, planted.network.ratings, planted.network.links
    rng = np.random.default_rng(world.seed)
    folder.mkdir(parents=True, exist_ok=True)

    def day(days: np.ndarray) -> pl.Series:
        return pl.Series(days.astype(np.int32)).cast(pl.Date)

    def write(name: str, separator: str, *columns: object) -> None:
        frame = pl.select(**{f"column {n}": column for n, column in enumerate(columns)})
        frame.write_csv(
            folder / name, separator=separator, include_header=False, date_format="%Y/%m/%d"
        )

    review, author = _reviews(ratings, len(users), rng)
    subject = pl.Series(rng.integers(100_000, 200_000, len(author)))
    write("mc.txt", "|", pl.Series(FIRST_REVIEW + np.arange(len(author))), users[author], subject)
    order = rng.permutation(len(review))
    write(
        "rating.txt",
        "\t",
        pl.Series(FIRST_REVIEW + review[order]),
        users[ratings.rater[order]],
        pl.Series(ratings.rating[order].astype(np.int8)),
        pl.lit(0),
        day(FIRST_DAY + rng.integers(DAYS, size=len(review))),
        pl.lit(None, pl.Date),
        pl.lit(1),
        pl.lit(2_518_365),
    )
    sign = pl.Series(links.weight.astype(np.int8))
    ends = users[links.truster], users[links.trustee]
    write("user_rating.txt", "\t", *ends, sign, day(links.time // 86_400))
    return planted.truth


def _meet(world: World, users: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Return the trusters and trustees of sorted pairs, and which pairs have ratings."""
    activity, fame = rng.lognormal(0, 2, users), rng.lognormal(0, 1.8, users)
    wanted = world.pairs + 10 * world.unrated_links  # about one pair in eight is stated
    if wanted > users * (users - 1) // 2:
        raise ValueError(f"{users} users are too few for {wanted} pairs")
    key = np.empty(0, np.int64)
    while len(key) < wanted:
        truster = rng.choice(users, wanted, p=activity / activity.sum())
        trustee = rng.choice(users, wanted, p=fame / fame.sum())
        met = np.concatenate([key, (truster * users + trustee)[truster != trustee]])
        key = pl.Series(met).unique(maintain_order=True).to_numpy()[:wanted]
    rated = key[: world.pairs]
    answered = rated[rng.random(len(rated)) < world.reciprocity]
    ring = np.argwhere(~np.eye(world.ring, dtype=bool)) @ [users, 1]
    rated = np.concatenate([rated, answered % users * users + answered // users, ring])
    key = np.unique(np.concatenate([key, rated]))
    return key // users, key % users, np.isin(key, rated)


def _opinions(
    world: World, users: int, truster: np.ndarray, trustee: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return each pair's log-odds of trust, and whether it trusts."""
    propensity, ability = logit(rng.beta(3, 1.5, users)), logit(rng.beta(3, 1.2, users))
    camp = rng.choice([-1, 1], users)
    log_odds = propensity[truster] + ability[trustee] + world.camps * camp[truster] * camp[trustee]
    log_odds = np.where(trustee < world.ring, np.where(truster < world.ring, 6, -3), log_odds)
    noise = rng.logistic(size=len(truster))
    if world.reciprocity:
        key, reverse_key = truster * users + trustee, trustee * users + truster
        reverse = np.searchsorted(key, reverse_key).clip(max=len(key) - 1)
        answers = (key[reverse] == reverse_key) & (truster > trustee)
        log_odds += answers * np.where((log_odds > noise)[reverse], 2.0, -4.0)
    return log_odds, log_odds > noise


def _reviews(ratings: Ratings, users: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Return each rating's review and each review's author; nobody rates a review twice."""
    starts = np.flatnonzero(np.diff(ratings.rater * users + ratings.contributor, prepend=-1))
    count = np.diff(starts, append=len(ratings.rater))
    written = np.bincount(ratings.contributor, minlength=users) // 12
    np.maximum.at(written, ratings.contributor[starts], count)
    nth = np.arange(len(ratings.rater)) + np.repeat(rng.integers(2**30, size=len(starts)), count)
    first = np.cumsum(written) - written
    review = first[ratings.contributor] + nth % written[ratings.contributor]
    return review, np.repeat(np.arange(users), written)


def main() -> None:
    parser = argparse.ArgumentParser(description="Write a planted network as Extended Epinions.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pairs", type=int, default=World.pairs, help="4200000 is the real size")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    truth = write_epinions(given.folder, like_epinions(given.pairs, given.seed))
    print(f"{len(truth):,} rated pairs, of which {truth['trusts'].mean():.3f} trust")


def like_epinions(pairs: int, seed: int = 0) -> World:
    """Extended Epinions' proportions: 4.2 million pairs have 14 million ratings, 840,000 links."""
    return World(pairs=pairs, unrated_links=pairs * 2 // 25, seed=seed)


if __name__ == "__main__":
    main()

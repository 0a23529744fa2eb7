"""Made-up worlds whose truth, providers' accuracies, topics and copiers are known."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import expit, logit

from graphtrust.evidence import DEFAULT_ATTRIBUTE, Attribute, Batch, Claims
from graphtrust.evidence.batch import ANSWER_ROWS, CLAIM_ROWS
from graphtrust.facts.evaluation import winners
from graphtrust.facts.outcome import leaders
from graphtrust.facts.segments import Segments

EXPERTISE = 2  # the log-odds that a provider gains in its own topic, and loses in the others


@dataclass(frozen=True)
class Shape:
    """How a world is made."""

    objects: int = 600
    providers: int = 20
    claims_per_object: int = 5
    choices: int = 4
    kind: str = "labels"  # labels (shared by all objects), values (each its own) or measurements
    skill: float = 0.6  # the chance of knowing the answer; a guess may be right too
    inequality: float = 0.0  # the spread of skill, in log-odds
    activity: float = 0.0  # the spread of the logarithm of a provider's share of the claims
    difficulty: float = 0.0  # the spread of objects' difficulty, in log-odds
    lure: float = 0.0  # the chance that a guess is the object's one tempting wrong answer
    bias: float = 0.0  # the chance that a guess is the provider's favourite label
    rarity: float = 1.0  # each class is this many times as common as the one before
    spammers: float = 0.0  # the share of providers who know nothing
    copiers: int = 0  # how many repeat the first provider, who is poor
    fidelity: float = 0.9  # the chance that a copier copies
    topics: int = 1  # each provider is expert in one, and poor in the rest
    groups: bool = False  # whether objects name their topic


TOPICS = {
    "2 topics, 2 labels": Shape(1000, 16, 12, choices=2, skill=0.5, topics=2),
    "3 topics, 5 labels": Shape(2000, 30, 15, choices=5, skill=0.5, topics=3),
    "5 topics, open values": Shape(2000, 40, 20, choices=20, kind="values", skill=0.5, topics=5),
    "3 topics, 6 claims an object": Shape(3000, 30, 6, choices=5, skill=0.5, topics=3),
    "the same, named as groups": Shape(3000, 30, 6, choices=5, skill=0.5, topics=3, groups=True),
}
RINGS = {
    "8 of 18 in a ring, open values": Shape(500, 18, 18, choices=20, kind="values", copiers=7),
    "5 of 8 in a ring, 5 labels": Shape(500, 8, 8, choices=5, skill=0.7, copiers=4),
    "12 of 30 in a ring, 2 labels": Shape(500, 30, 30, choices=2, skill=0.5, copiers=11),
}


@dataclass(frozen=True)
class World:
    rows: pl.DataFrame  # provider, object, value, group
    gold: pl.DataFrame  # object, attribute, value
    type: str
    topic: np.ndarray  # (objects,)

    def claims(self, known: pl.DataFrame | None = None) -> Claims:
        rows = self.rows.with_columns(attribute=pl.lit(DEFAULT_ATTRIBUTE), text="value", time=None)
        return Claims.from_batch(
            Batch(
                claims=rows.select(CLAIM_ROWS.names()).cast(CLAIM_ROWS),
                known=known,
                attributes=(Attribute(DEFAULT_ATTRIBUTE, self.type),),
            )
        )


def plant(shape: Shape, seed: int = 0) -> World:
    rng = np.random.default_rng(seed)
    thing, provider = _who_claims_what(shape, rng)
    shares = shape.rarity ** np.arange(shape.choices)
    truth = rng.choice(shape.choices, shape.objects, p=shares / shares.sum())
    topic = rng.integers(shape.topics, size=shape.objects)

    skill = logit(shape.skill) + rng.normal(0, shape.inequality, shape.providers)
    skill[rng.random(shape.providers) < shape.spammers] = -6
    if shape.copiers:
        skill[: shape.copiers + 1] = -0.5
    log_odds = skill[provider] + rng.normal(0, shape.difficulty, shape.objects)[thing]
    if shape.topics > 1:
        log_odds += np.where(provider % shape.topics == topic[thing], EXPERTISE, -EXPERTISE)

    if shape.kind == "measurements":
        truth = rng.normal(500, 100, shape.objects).round(2)
        answer = (truth[thing] + rng.normal(0, 5 * np.exp(-log_odds / 2))).round(2)
    else:
        guess = rng.integers(shape.choices, size=len(thing))
        favourite = rng.integers(shape.choices, size=shape.providers)
        guess = np.where(rng.random(len(thing)) < shape.bias, favourite[provider], guess)
        lure = (truth + rng.integers(1, shape.choices, shape.objects)) % shape.choices
        guess = np.where(rng.random(len(thing)) < shape.lure, lure[thing], guess)
        answer = np.where(rng.logistic(size=len(thing)) < log_odds, truth[thing], guess)

    original = np.full(shape.objects, np.nan)
    original[thing[provider == 0]] = answer[provider == 0]
    copies = (provider <= shape.copiers) & (rng.random(len(thing)) < shape.fidelity)
    answer = np.where(copies & ~np.isnan(original[thing]), original[thing], answer)

    everything = np.arange(shape.objects)
    rows = pl.DataFrame(
        {
            "provider": _names("p", provider),
            "object": _names("o", thing),
            "value": _values(shape, thing, answer),
            "group": _names("topic ", topic[thing]) if shape.groups else None,
        }
    )
    gold = {"object": _names("o", everything), "attribute": DEFAULT_ATTRIBUTE}
    gold["value"] = _values(shape, everything, truth)
    kind = "number" if shape.kind == "measurements" else "text"
    return World(rows, pl.DataFrame(gold, ANSWER_ROWS), kind, topic)


def least_error(shape: Shape, world: World) -> float:
    """The error rate of the best rule for a world with topics and nothing else, knowing its skills.

    It knows an object's topic only if groups name it.
    """
    claims, topics = world.claims(), np.arange(shape.topics)[:, None]
    provider, thing = (
        names.str.slice(1).cast(int).to_numpy()
        for names in (claims.providers, claims.objects["object"])
    )
    expert = provider[claims.claim_provider] % shape.topics == topics
    knows = expit(logit(shape.skill) + np.where(expert, EXPERTISE, -EXPERTISE))
    miss = np.log((1 - knows) / shape.choices)
    by_topic = [
        np.bincount(claims.claim_fact, np.logaddexp(np.log(hit), wrong) - wrong)
        + np.bincount(claims.claim_object, wrong)[claims.fact_object]
        for hit, wrong in zip(knows, miss, strict=True)
    ]
    possible = (world.topic[thing][claims.fact_object] == topics) | (not shape.groups)
    score = np.logaddexp.reduce(np.where(possible, by_topic, -np.inf))
    best = leaders(Segments(claims.fact_object), score)
    candidates = claims.facts.with_columns(best=best, confidence=1)
    return 1 - winners(candidates, world.gold, claims.attributes)["accuracy"].mean()


def varied_shape(seed: int) -> Shape:
    """Draw a shape: few or many providers, sparse or dense, equal or not, with or without pests."""
    rng = np.random.default_rng([1, seed])

    def pick(*options):
        return options[rng.integers(len(options))]

    providers = pick(3, 5, 10, 30, 100, 1000)
    return Shape(
        objects=pick(60, 300, 1000, 2000),
        providers=providers,
        claims_per_object=min(pick(2, 3, 5, 10, 20), providers),
        choices=pick(2, 2, 3, 5, 10, 50),
        kind=pick("labels", "labels", "values"),
        skill=pick(0.3, 0.5, 0.7, 0.85),
        inequality=pick(0, 0, 0.7, 1.5),
        activity=pick(0, 1, 2),
        difficulty=pick(0, 0, 1, 2),
        lure=pick(0, 0, 0.15),
        bias=pick(0, 0, 0.5),
        rarity=pick(1, 1, 0.5, 0.1),
        spammers=pick(0, 0, 0.3),
        copiers=pick(0, 0, 0, min(providers // 4, 8)),
        topics=pick(1, 1, 1, 1, 3),
    )


def _who_claims_what(shape: Shape, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    count = shape.claims_per_object
    popularity = rng.normal(0, shape.activity, shape.providers)
    if shape.objects * shape.providers <= 5_000_000:
        keys = popularity + rng.gumbel(size=(shape.objects, shape.providers))
        chosen = np.argpartition(-keys, count - 1, axis=1)[:, :count]
    else:  # with so many providers, the few repeats can simply be dropped
        shares = np.exp(popularity) / np.exp(popularity).sum()
        chosen = rng.choice(shape.providers, (shape.objects, count), p=shares)
    cells = np.unique(np.arange(shape.objects)[:, None] * shape.providers + chosen)
    return cells // shape.providers, cells % shape.providers


def _names(prefix: str, numbers: np.ndarray) -> pl.Series:
    return prefix + pl.Series(numbers.astype(np.int64)).cast(pl.String)


def _values(shape: Shape, thing: np.ndarray, answer: np.ndarray) -> pl.Series:
    """Spell answers as ideographs, which no two share a letter of and whose order tells nothing."""
    if shape.kind == "measurements":
        return pl.Series(answer).cast(pl.String).str.strip_suffix(".0")
    code = answer.astype(np.int64) + (thing * 131 if shape.kind == "values" else 0)
    return pl.Series((0x4E00 + code * 7919 % 20_011).astype(np.uint32).view("U1"))

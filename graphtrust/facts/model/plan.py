"""Read from the claims how each attribute behaves, and send each object to its channel."""

from dataclasses import dataclass, field, replace
from math import isqrt

import numpy as np
import polars as pl

from graphtrust.evidence import Bools, Claims, Floats, Ints
from graphtrust.evidence.arrays import numbered
from graphtrust.evidence.latest import fact_key
from graphtrust.facts.model.channel import Channel
from graphtrust.facts.model.labels import Labels
from graphtrust.facts.model.measurements import Measurements, median_and_spreads
from graphtrust.facts.model.open_values import FAR, OpenValues
from graphtrust.facts.model.panel import Panel
from graphtrust.facts.nearness import Nearness, facts_by_type, nearness
from graphtrust.facts.segments import total
from graphtrust.values import value_type

MOST_LABELS = 100
MOST_GRADES = 12  # numbers with no more values than this are labels, even if they scatter
OBJECTS_PER_LABEL = 5
LABELLED_SHARE = 0.98
# Confusion matrices, and beliefs over labels, may have this many cells for each claim, and some
# more in any case.
CELLS_PER_CLAIM, FREE_CELLS = 8, 200_000
LEAST_AGREEMENT = 0.02


@dataclass(frozen=True)
class Habit:
    """How one attribute's claims behave. An object that fits neither of the first two is open."""

    labels: list[str] = field(default_factory=list)
    scale: list[float] = field(default_factory=list)  # of measurements: see `Measurements`
    cuts: list[float] = field(default_factory=list)  # similarities that part the distances


@dataclass(frozen=True, eq=False)
class Plan:
    """Which channel each object goes to, and what that channel needs to know of its values."""

    habits: list[Habit]  # (A,)
    label_count: Ints  # (O,) 0 for an object that is not labelled
    measured: Bools  # (O,)
    fact_label: Ints  # (F,)
    positions: Floats  # (F,)
    near: Nearness
    distance: Ints  # (E,)

    def channels(self, panel: Panel) -> list[Channel]:
        found: list[Channel] = [
            Labels(panel, self.label_count == count, self.fact_label, int(count))
            for count in np.unique(self.label_count[self.label_count > 0])
        ]
        if self.measured.any():
            scales = np.array([habit.scale or [1, 0, 1] for habit in self.habits])
            found.append(Measurements(panel, self.measured, self.positions, scales))
        rest = (self.label_count == 0) & ~self.measured
        if rest.any():
            found.append(OpenValues(panel, rest, self.near, self.distance))
        return found


def plan(claims: Claims, stored: list[Habit] | None = None) -> Plan:
    """Follow the habits that a run `stored`, or else find them."""
    keys = claims.facts.select(key=fact_key(claims.attributes)).to_series()
    positions = _positions(claims)
    habits = stored or _habits(claims, keys, positions)
    fact_attribute = claims.object_attribute[claims.fact_object]
    fact_label = _fact_labels(habits, fact_attribute, keys)
    label_count = np.array([len(habit.labels) for habit in habits])[claims.object_attribute]
    label_count[claims.fact_object[fact_label < 0]] = 0
    measured = np.array([bool(habit.scale) for habit in habits])[claims.object_attribute]
    measured[claims.fact_object[np.isnan(positions)]] = False

    near = nearness(claims, (label_count == 0) & ~measured)
    pair_attribute = fact_attribute[near.claimed]
    if not stored:
        pairs = zip(habits, _rows_of_each(pair_attribute, len(habits)), strict=True)
        habits = [replace(habit, cuts=_cuts(near.similarity[rows])) for habit, rows in pairs]
    cuts = np.array([habit.cuts for habit in habits])
    distance = 1 + (near.similarity[:, None] < cuts[pair_attribute]).sum(axis=1)
    return Plan(habits, label_count, measured, fact_label, positions, near, distance)


def _rows_of_each(attribute: Ints, count: int) -> list[Ints]:
    order = np.argsort(attribute, kind="stable")
    return np.split(order, attribute[order].searchsorted(np.arange(1, count)))


def _fact_labels(habits: list[Habit], fact_attribute: Ints, keys: pl.Series) -> Ints:
    """(F,) each value's place among its attribute's labels; -1 if it is none of them."""
    rows = [(a, key, i) for a, habit in enumerate(habits) for i, key in enumerate(habit.labels)]
    schema = {"attribute": pl.Int64, "key": pl.String, "label": pl.Int64}
    labels = pl.DataFrame(rows, schema, orient="row")
    facts = pl.DataFrame({"attribute": fact_attribute, "key": keys})
    found = facts.join(labels, on=["attribute", "key"], how="left", maintain_order="left")
    return found["label"].fill_null(-1).to_numpy()


def _cuts(similarity: Floats) -> list[float]:
    """Part the similarities into equally common distances."""
    shares = np.arange(1, FAR - 1) / (FAR - 1)
    return list(map(float, np.quantile(similarity if len(similarity) else 0.0, shares)))


def _positions(claims: Claims) -> Floats:
    """(F,) NaN where there is no line, or the object's values have different units."""
    places = np.full(len(claims.values), np.nan)
    for name, facts in facts_by_type(claims, np.ones(len(claims.objects), bool)):
        kind, values = value_type(name), claims.values.gather(facts)
        found = kind.positions(values)
        if found is not None:
            units, owner = kind.units(values), claims.fact_object[facts]
            mixed = (units[1:] != units[:-1]).to_numpy() & (owner[1:] == owner[:-1])
            places[facts] = np.where(np.isin(owner, owner[1:][mixed]), np.nan, found)
    return places


def _habits(claims: Claims, keys: pl.Series, positions: Floats) -> list[Habit]:
    count = len(claims.attributes)
    votes = np.bincount(claims.claim_fact, minlength=len(keys))
    fact_attribute = claims.object_attribute[claims.fact_object]
    uses = (
        pl.DataFrame({"attribute": fact_attribute, "key": keys, "votes": votes})
        .group_by("attribute", "key")
        .agg(pl.sum("votes"), objects=pl.len())
        .filter(pl.col("objects") > 1)
        .sort(-pl.col("votes"), "key")
        .group_by("attribute")
        .head(MOST_LABELS)
        .partition_by("attribute", as_dict=True)
    )
    objects = np.bincount(claims.object_attribute, minlength=count)
    habits = []
    for attribute, mine in enumerate(_rows_of_each(fact_attribute[claims.claim_fact], count)):
        labels = []
        if (attribute,) in uses:
            labels = _labels(uses[attribute,], claims.claim_provider[mine], objects[attribute])
        scale = [] if 0 < len(labels) <= MOST_GRADES else _scale(claims, mine, positions, votes)
        habits.append(Habit([] if scale else labels, scale))
    return habits


def _labels(common: pl.DataFrame, claim_provider: Ints, objects: int) -> list[str]:
    """The values that recur, if a few make up nearly all the claims and their matrices fit."""
    claims, providers = len(claim_provider), np.count_nonzero(np.bincount(claim_provider))
    cells = CELLS_PER_CLAIM * claims + FREE_CELLS
    fitting = min(isqrt(cells // providers), cells // objects)
    common = common.head(min(fitting, objects // OBJECTS_PER_LABEL))
    covered = common["votes"].sum() >= LABELLED_SHARE * claims
    return sorted(common["key"]) if len(common) > 1 and covered else []


def _scale(claims: Claims, mine: Ints, positions: Floats, votes: Ints) -> list[float]:
    """An attribute's usual spread, if its claims are measurements; else nothing.

    They are when most providers agree exactly little more often than a common value, or the
    rounding of close ones, would make them.
    """
    mine = mine[np.isfinite(positions[claims.claim_fact[mine]])]
    owner = numbered(claims.claim_object[mine])[0]
    others = np.bincount(owner)[owner] - 1
    if np.count_nonzero(others) < 1 / LEAST_AGREEMENT:
        return []
    mine, owner, others = mine[others > 0], owner[others > 0], others[others > 0]
    place, agree = positions[claims.claim_fact[mine]], votes[claims.claim_fact[mine]] - 1
    distinct, rank, counts = np.unique(place, return_inverse=True, return_counts=True)
    if len(distinct) < 2:
        return []
    gaps = np.diff(distinct)
    adjacent = np.append(gaps <= 1.5 * np.quantile(gaps, 0.1), False)
    cells = np.sort(owner * (len(distinct) + 1) + rank)
    above = owner * (len(distinct) + 1) + rank + 1
    one_step = adjacent[rank] * (cells.searchsorted(above, "right") - cells.searchsorted(above))
    chance = max(np.mean(one_step / others), np.mean((counts[rank] - 1 - agree) / len(place)))

    provider = claims.claim_provider[mine]
    made = np.bincount(provider)
    agreement = total(provider, agree / others, len(made))[provider] / made[provider]
    if np.median(agreement) > 2 * chance + LEAST_AGREEMENT:
        return []
    centre, spread, _ = median_and_spreads(owner, place, int(owner.max()) + 1)
    usable = (spread > 0) & (centre != 0)
    if not usable.any():
        return []
    size, width = np.log(np.abs(centre[usable])), np.log(spread[usable])
    offset = size - size.mean()
    power = float(np.clip((offset * width).sum() / (np.square(offset).sum() + 1), 0, 1))
    scale, least = np.exp([np.median(width - power * size), np.quantile(size, 0.25)]).tolist()
    return [scale, power, least]

"""The default model recovers what was planted."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.planted_claims import RINGS, TOPICS, Shape, least_error, plant, varied_shape
from graphtrust.facts.evaluation import calibration_error, provider_accuracy, winners
from graphtrust.facts.explain import explain
from graphtrust.facts.find import find
from graphtrust.facts.model.plan import plan
from graphtrust.facts.model.shrinkage import strength
from graphtrust.facts.options import METHODS, FindOptions

AUTO, UNCLUSTERED, VOTING = FindOptions(), FindOptions(clustering="none"), FindOptions("voting")


def scored(world, options=AUTO, claims=None):
    claims = claims or world.claims()
    return winners(find(claims, options).candidates, world.gold, claims.attributes)


def error_rate(world, options=AUTO, claims=None):
    return 1 - scored(world, options, claims)["accuracy"].mean()


@pytest.mark.parametrize("kind", ["labels", "values"])
def test_trust_is_the_planted_accuracy(kind):
    world = plant(Shape(1500, 15, 7, choices=5, kind=kind, inequality=1.2))
    providers = find(world.claims(), AUTO).providers
    both = providers.join(provider_accuracy(world.claims(), world.gold), on="provider")
    assert (both["trust"] - both["accuracy"]).abs().max() < 0.04
    assert error_rate(world) < 0.7 * error_rate(world, VOTING)


@pytest.mark.parametrize("kind", ["labels", "values"])
@pytest.mark.parametrize("choices", [2, 6])
def test_confidence_is_the_chance_of_being_right(kind, choices):
    world = plant(Shape(4000, 20, 5, choices=choices, kind=kind, skill=0.45, inequality=0.8))
    assert calibration_error(scored(world)) < 0.06


def test_equally_good_providers_are_not_taken_for_liars():
    world = plant(Shape(1000, 10, 7, choices=3, kind="values", skill=0.6, lure=0.2))
    assert error_rate(world) < error_rate(world, VOTING) + 0.01


def test_hard_objects_are_not_taken_for_a_rare_class():
    world = plant(Shape(1000, 10, 10, choices=5, skill=0.5, difficulty=2, rarity=0.1))
    assert error_rate(world) < error_rate(world, VOTING)


def test_a_provider_who_swaps_two_labels_still_informs(claims_of):
    world = plant(Shape(600, 4, 4, choices=3, skill=0.6))
    first, second, _ = world.gold["value"].unique().sort()
    swapped = pl.col("value").replace({first: second, second: first})
    liar = world.gold.select("object", provider=pl.lit("liar"), value=swapped)
    claims = claims_of(pl.concat([world.rows, liar], how="diagonal_relaxed"))
    assert error_rate(world, claims=claims) < error_rate(world) / 2


@pytest.mark.parametrize("name", RINGS)
def test_a_ring_of_copiers_is_found_and_outvoted(name):
    shape = RINGS[name]
    world = plant(shape, seed=5)
    result = find(world.claims(), AUTO)
    ring = {f"p{number}" for number in range(shape.copiers + 1)}
    assert {*result.copies["provider"], *result.copies["original"]} == ring
    assert result.providers["copier"].sum() == shape.copiers
    assert error_rate(world) < error_rate(world, VOTING) / 4


@pytest.mark.parametrize("seed", range(3))
def test_one_copier_among_five_does_not_pass_for_an_expert(seed):
    world = plant(Shape(2000, 5, 3, choices=2, skill=0.7, difficulty=1, copiers=1), seed)
    (pair,) = find(world.claims(), AUTO).copies.select("provider", "original").rows()
    assert set(pair) == {"p0", "p1"}
    assert error_rate(world) < error_rate(world, VOTING) - 0.02


def test_the_votes_decide_where_nobody_is_seen_to_know_anything():
    shape = Shape(300, 30, choices=2, skill=0.3, activity=2, lure=0.15, rarity=0.5, spammers=0.3)
    world = plant(shape, seed=236)
    assert error_rate(world) < error_rate(world, VOTING) + 0.02


def test_topics_are_not_taken_for_classes():
    shape = Shape(2000, 10, 10, 2, skill=0.5, inequality=0.7, lure=0.15, rarity=0.1, topics=3)
    world = plant(shape, seed=389)
    assert error_rate(world) < error_rate(world, VOTING)


def test_a_common_class_among_fifty_is_learnt():
    world = plant(Shape(2000, 5, 3, choices=50, skill=0.4, rarity=0.1))
    assert error_rate(world) < error_rate(world, VOTING) / 2


def test_good_providers_among_spammers_are_no_ring():
    world = plant(Shape(300, 15, 15, choices=10, skill=0.95, spammers=0.5))
    assert find(world.claims(), AUTO).copies.is_empty()
    assert error_rate(world) == 0


def test_topics_do_not_undo_the_discount_of_copiers():
    world = plant(Shape(1500, 24, 24, choices=10, kind="values", skill=0.5, topics=3, copiers=7))
    result = find(world.claims(), AUTO)
    assert (len(result.clusters), result.providers["copier"].sum()) == (3, 7)
    assert error_rate(world) < error_rate(world, VOTING) / 5


@pytest.mark.parametrize("name", ["3 topics, 5 labels", "5 topics, open values"])
def test_topics_are_counted_and_halve_the_errors(name):
    world = plant(TOPICS[name], seed=5)
    result = find(world.claims(), AUTO)
    assert len(result.clusters) == TOPICS[name].topics
    for top in result.clusters["top_providers"]:
        assert len({int(each[1:]) % TOPICS[name].topics for each in top.split(", ")}) == 1
    assert error_rate(world) < error_rate(world, UNCLUSTERED) / 2


def test_topics_are_found_in_sparse_claims_as_well_as_the_true_skills_would():
    shape = TOPICS["3 topics, 6 claims an object"]
    world = plant(shape)
    assert error_rate(world) < least_error(shape, world) + 0.01 < error_rate(world, UNCLUSTERED)


def test_groups_are_used_when_they_matter_and_only_then(claims_of):
    world = plant(TOPICS["the same, named as groups"], seed=5)
    assert error_rate(world) < error_rate(world, UNCLUSTERED) / 2
    plain = plant(Shape(1500, inequality=1, difficulty=1)).rows
    unrelated = plain.with_columns(group=pl.col("object").str.tail(1))
    assert len(find(claims_of(unrelated), AUTO).clusters) == 1


def test_a_number_of_topics_can_be_asked_for():
    claims = plant(TOPICS["3 topics, 5 labels"]).claims()
    assert len(find(claims, FindOptions(clusters=2)).clusters) == 2


def test_what_one_attribute_teaches_settles_another(claims_of):
    rows = [(p, f"o{i}", f"v{i}", "size") for p in "abc" for i in range(30)]
    rows += [("d", f"o{i}", f"v{i}" if i % 3 == 0 else f"w{i}", "size") for i in range(30)]
    rows += [("a", "o1", "red", "colour"), ("d", "o1", "blue", "colour")]
    colour = find(claims_of(rows), AUTO).facts.filter(attribute="colour")
    assert colour.select("value", "tied").rows() == [("red", False)]


def test_near_misses_speak_for_the_value_between_them(claims_of):
    rng, rows = np.random.default_rng(0), []
    for thing in range(300):
        truth = int(rng.integers(1000, 9000))
        for provider in range(7):
            near, far = truth + rng.integers(-20, 21), rng.integers(100, 90_000)
            value = rng.choice([truth, near, far], p=[0.5, 0.35, 0.15])
            rows.append((f"p{provider}", f"o{thing}", str(value)))
    last = [5001, 4990, 5010, 5004, 4996, 80_000, 200]
    rows += [(f"p{provider}", "last", str(value)) for provider, value in enumerate(last)]
    found = find(claims_of(rows, value="number"), AUTO).candidates.filter(object="last")
    scores = {int(value): score for value, score in found.select("value", "score").rows()}
    assert min(scores[value] for value in last[:5]) > max(scores[value] for value in last[5:])


def test_measurements_beat_the_median_despite_wild_values():
    world = plant(Shape(600, 10, 7, kind="measurements", inequality=2.5))
    wild = np.random.default_rng(0).random(len(world.rows)) < 0.05
    value = pl.when(wild).then(pl.lit("9") + pl.col("value")).otherwise("value")
    world = replace(world, rows=world.rows.with_columns(value=value))

    def mean_error(answers):
        both = answers.join(world.gold, on="object")
        return (both["value"].cast(float) - both["value_right"].cast(float)).abs().mean()

    medians = world.rows.group_by("object").agg(pl.col("value").cast(float).median())
    assert mean_error(find(world.claims(), AUTO).facts) < 0.9 * mean_error(medians)


@pytest.mark.parametrize(
    ("kind", "expected"), [("labels", (4, 0)), ("values", (0, 0)), ("measurements", (0, 3))]
)
def test_an_attributes_habit_is_read_from_its_claims(kind, expected):
    (habit,) = plan(plant(Shape(kind=kind)).claims()).habits
    assert (len(habit.labels), len(habit.scale)) == expected


def test_the_strength_of_a_prior_is_recovered():
    rng, prior = np.random.default_rng(0), np.array([0.6, 0.3, 0.1])
    for planted in (4, 64):
        counts = rng.multinomial(50, rng.dirichlet(planted * prior, 500)).astype(float)
        assert strength(counts, prior) == pytest.approx(planted, rel=0.3)


def test_checking_by_priority_mends_more_than_checking_at_random():
    world = plant(Shape(1000, 30, 4, inequality=1))
    queue = find(world.claims(), AUTO).objects.sort("priority", descending=True)

    def errors_after(objects):
        known = world.gold.join(objects, on="object", how="semi")
        return error_rate(world, claims=world.claims(known))

    before, by_chance = error_rate(world), errors_after(queue.sample(100, seed=0))
    assert before - errors_after(queue.head(100)) > 2 * (before - by_chance)


VALUES = {
    "text": ["x", "y", "z", "colour", "color"],
    "number": ["0", "1", "2", "-3", "2.5", "1" + "0" * 200, "5 kg", "none"],
    "time": ["10:00", "10:05", "23:59"],
}


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from(["auto"] * 4 + list(METHODS)))
def test_any_small_input_is_decided_and_explained(claims_of, neighbourhood, seed, method):
    rng = np.random.default_rng(seed)
    objects, providers = rng.choice([1, 3, 20, 80]), rng.choice([1, 2, 5, 30])
    pools = {name: pool[: rng.integers(1, len(pool) + 1)] for name, pool in VALUES.items()}
    pools["spread"] = [str(number) for number in range(200)]
    names = rng.choice(list(pools), rng.integers(1, 4)).tolist()

    def answer():
        name = str(rng.choice(names))
        return f"o{rng.integers(objects)}", str(rng.choice(pools[name])), name

    rows = [
        (f"p{rng.integers(providers)}", *answer(), f"g{rng.integers(3)}")
        for _ in range(rng.choice([1, 8, 600]))
    ]
    known = {
        (thing, name): (thing, value, name)
        for thing, value, name in (answer() for _ in range(rng.integers(4)))
    }
    claims = claims_of(
        rows, list(known.values()) or None, number="number", spread="number", time="time"
    )
    result = find(claims, FindOptions(method, str(rng.choice(["auto", "none", "given", "acff"]))))
    sums = result.candidates.group_by("object", "attribute").agg(pl.sum("confidence"))
    assert sums["confidence"].is_between(0, 1 + 1e-9).all()
    settled = list(known)
    for name, attribute in settled + claims.objects.select("object", "attribute").head(3).rows():
        told = explain(neighbourhood(claims, name, attribute), result.fitted(name, attribute))
        for value, score in (
            result.candidates.filter(object=name, attribute=attribute)
            .head(5)
            .select("value", "score")
            .rows()
        ):
            assert told.parts.filter(value=value)["part"].sum() == pytest.approx(score, abs=1e-7)


@pytest.mark.slow
def test_varied_worlds_gain_over_voting():
    worlds = (plant(varied_shape(seed), seed) for seed in range(100))
    gains = [scored(each)["accuracy"] - scored(each, VOTING)["accuracy"] for each in worlds]
    assert np.mean([gain.mean() for gain in gains]) > 0.03
    assert min(gain.mean() + 2 * gain.std() / len(gain) ** 0.5 for gain in gains) > -0.02


@pytest.mark.parametrize("difficulty", [0, 2])
def test_the_fit_settles(difficulty):
    world = plant(Shape(800, 30, 10, inequality=1, difficulty=difficulty))
    assert find(world.claims(), AUTO).convergence["converged"]

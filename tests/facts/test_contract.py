"""What holds under every method."""

import json

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import graphtrust
from benchmarks.planted_claims import Shape, plant
from graphtrust.errors import UsageError
from graphtrust.facts.find import find
from graphtrust.facts.options import CLUSTERINGS, METHODS, FindOptions

FRAMES = "facts candidates objects providers provider_parameters clusters cluster_trust copies"

every_method = pytest.mark.parametrize("method", METHODS)
every_clustering = pytest.mark.parametrize("clustering", CLUSTERINGS)


def winners(result):
    return dict(result.facts.filter(~pl.col("tied")).select("object", "value").rows())


def assert_sound(result):
    for name in FRAMES.split():
        for column in getattr(result, name):
            flat = column.explode(empty_as_null=True) if column.dtype == pl.List else column
            assert not flat.dtype.is_float() or flat.is_finite().all(), (name, column.name)
    sums = result.candidates.group_by("object", "attribute").agg(pl.sum("confidence"))
    assert result.candidates["confidence"].min() >= 0
    assert sums["confidence"].max() <= 1 + 1e-9
    assert result.providers["trust"].is_between(0, 1).all()
    assert result.providers["trust"].is_sorted(descending=True)
    json.dumps([result.parameters, result.convergence, result.settings], allow_nan=False)


@every_method
def test_an_even_dispute_is_a_tie_in_a_stable_order(claims_of, method):
    for rows in ("a,o,x b,o,y", "b,o,y a,o,x"):
        result = find(claims_of(rows), FindOptions(method))
        assert result.facts.select("value", "tied").rows() == [("x", True)]
        assert result.candidates["best"].all()


@every_method
def test_two_beat_one(claims_of, method):
    result = find(claims_of("a,o,y b,o,y c,o,x"), FindOptions(method))
    assert winners(result) == {"o": "y"}
    assert_sound(result)


@every_method
def test_a_large_majority_stays_strictly_first(claims_of, method):
    rows = [(f"p{i}", "o", "y" if i < 200 else "x") for i in range(300)]
    settings = {} if method == "voting" else {"rounds": 1000, "tolerance": 0}
    result = find(claims_of(rows), FindOptions(method, settings=settings))
    assert winners(result) == {"o": "y"}
    assert result.candidates["confidence"][1] > result.candidates["confidence"][0]
    assert_sound(result)


@every_method
@pytest.mark.parametrize(
    "bridge", [[], [("a", "o0", "other"), ("b", "o0", "other"), ("c", "o0", "other")]]
)
def test_a_dispute_beside_a_strong_consensus_is_decided(claims_of, method, bridge):
    rows = [(f"p{i}", f"o{j}", "v") for i in range(10) for j in range(10)]
    rows += [("a", "d", "y"), ("b", "d", "y"), ("c", "d", "x"), *bridge]
    settings = {} if method == "voting" else {"rounds": 1000, "tolerance": 0}
    assert winners(find(claims_of(rows), FindOptions(method, settings=settings)))["d"] == "y"


@every_method
def test_a_ring_of_disagreement_scores_evenly(claims_of, method):
    result = find(claims_of("a,o1,x a,o2,y b,o2,x b,o3,y c,o3,x c,o1,y"), FindOptions(method))
    scores = result.candidates["score"].to_numpy()
    assert scores == pytest.approx(scores[0])
    assert scores[0] >= 0
    assert result.facts["tied"].all()


@every_method
def test_known_answers_hold_and_teach_trust(claims_of, method):
    rows = [(p, f"o{i}", v) for p, v in (("a", "y"), ("b", "x")) for i in range(1, 5)]
    result = find(claims_of(rows, known="o1,y o2,y o3,y"), FindOptions(method))
    assert winners(result) == dict.fromkeys(["o1", "o2", "o3", "o4"], "y")
    assert result.facts["confidence"].to_list()[:3] == [1, 1, 1]
    assert result.objects["priority"].to_list()[:3] == [0, 0, 0]
    assert result.providers["provider"].to_list() == ["a", "b"]
    assert result.providers["trust"][0] > result.providers["trust"][1]


@every_method
@pytest.mark.parametrize("clustering", ["auto", "none", "bcff"])
def test_a_known_answer_needs_no_claim(claims_of, method, clustering):
    claims = claims_of("a,o1,x b,o1,x a,o2,x", known="o1,z o3,w")
    result = find(claims, FindOptions(method, clustering))
    assert winners(result) == {"o1": "z", "o2": "x", "o3": "w"}
    assert_sound(result)


@every_method
@every_clustering
def test_the_order_of_rows_changes_nothing(claims_of, method, clustering):
    world = plant(Shape(objects=120, providers=9, claims_per_object=6, topics=3, groups=True))
    options = FindOptions(method, clustering)
    result = find(claims_of(world.rows), options)
    shuffled = find(claims_of(world.rows.sample(fraction=1, shuffle=True, seed=1)), options)
    for name in FRAMES.split():
        assert_frame_equal(getattr(result, name), getattr(shuffled, name), check_exact=True)
    assert_sound(result)
    if clustering not in ("none", "auto"):
        assert result.clusters["size"].sum() == 120


@every_method
@pytest.mark.parametrize("clustering", ["auto", "bcff", "acff"])
def test_more_clusters_than_distinct_objects_are_refused(claims_of, method, clustering):
    claims = claims_of("a,o1,x b,o1,x a,o2,y b,o2,y c,o3,z")
    with pytest.raises(UsageError, match="Ask for 2 or fewer"):
        find(claims, FindOptions(method, clustering, clusters=3))


@every_method
def test_one_object_may_have_very_many_numbers(claims_of, method):
    numbers = np.random.default_rng(0).permutation(100_000)[:20_000]
    rows = [(f"p{i}", "o", str(number)) for i, number in enumerate(numbers)]
    rows += [(f"q{i}", "o", "50000.5") for i in range(500)]
    result = find(claims_of(rows, value="number"), FindOptions(method))
    assert float(result.facts["value"].item()) == pytest.approx(50_000, abs=1000)
    assert_sound(result)


@every_method
def test_sparse_claims_with_many_values(method):
    shape = Shape(10_000, 2000, 3, choices=50, kind="values", skill=0.6)
    result = find(plant(shape).claims(), FindOptions(method))
    assert len(result.facts) == 10_000
    assert_sound(result)


@every_method
def test_excluded_providers_and_other_attributes_take_no_part(claims_of, method):
    claims = claims_of("a,o,x,colour b,o,x,colour c,o,y,colour c,o,z,size")
    result = find(claims, FindOptions(method, attributes=("colour",), exclude=("a", "b")))
    assert result.facts.select("attribute", "value").rows() == [("colour", "y")]
    assert result.providers["provider"].to_list() == ["c"]
    with pytest.raises(UsageError, match="no claims"):
        find(claims, FindOptions(method, exclude=("a", "b", "c")))


@every_method
def test_few_claims_leave_trust_in_doubt(claims_of, method):
    world = plant(Shape(objects=300, providers=5))
    novice = world.rows.filter(provider="p0").head(3).with_columns(provider=pl.lit("novice"))
    providers = find(claims_of(pl.concat([world.rows, novice])), FindOptions(method)).providers
    doubt = dict(providers.select("provider", "trust_sd").rows())
    assert doubt["novice"] > 0.1 > 0.04 > doubt["p1"]


def test_a_provider_who_always_gives_one_answer_is_flagged(claims_of):
    rows = plant(Shape(objects=40, providers=5, choices=3)).rows
    lazy = rows.filter(provider="p0").with_columns(provider=pl.lit("lazy"), value=pl.first("value"))
    brief = lazy.head(2).with_columns(provider=pl.lit("brief"))
    providers = find(claims_of(pl.concat([rows, lazy, brief])), FindOptions()).providers
    assert providers.filter("constant")["provider"].to_list() == ["lazy"]


def test_a_result_shows_users_text_as_text(claims_of):
    result = find(claims_of("a,<b>o</b>,<script>"), FindOptions())
    assert "&lt;script&gt;" in result._repr_html_()
    assert "<script>" not in result._repr_html_()
    assert "1 objects" in repr(result)
    assert "nothing could be learnt" in result.notes[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "magic"}, "no method 'magic'"),
        ({"clustering": "magic"}, "no clustering 'magic'"),
        ({"clusters": 0}, "number of clusters must be"),
        ({"method": "sums", "clusters": 3}, "takes no number of clusters"),
        ({"method": "sums", "settings": {"rho": 1}}, "no setting 'rho'"),
        ({"method": "truthfinder", "settings": {"rho": "2"}}, "rho must be"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(UsageError, match=message):
        FindOptions(**options)


def test_a_result_from_a_frame_names_the_placeholders_among_its_values():
    claims = pl.DataFrame({"provider": ["a", "b"], "object": "sky", "value": ["N/A", "blue"]})
    assert any("N/A" in note for note in graphtrust.find_facts(claims).notes)

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from benchmarks.planted_claims import Shape, plant
from graphtrust.errors import UsageError
from graphtrust.facts.evaluation import calibration, evaluate, provider_accuracy
from graphtrust.facts.find import find
from graphtrust.facts.options import FindOptions

VOTING = FindOptions("voting")


def test_ties_are_averaged_and_near_misses_earn_part(claims_of, answers):
    claims = claims_of("a,o1,100 b,o1,50 a,o2,90 a,o3,7", value="number")
    row = evaluate(claims, answers("o1,100 o2,100 unclaimed,1"), VOTING).row(0, named=True)
    assert (row["accuracy"], row["objects"]) == (pytest.approx((0.75 + 0.9) / 2), 2)


def test_known_objects_are_never_scored(claims_of, answers):
    claims = claims_of("a,o1,x a,o2,x", known="o1,y")
    scores = evaluate(claims, answers("o1,y o2,y"), VOTING)
    assert scores.select("accuracy", "objects").rows() == [(0, 1)]
    with pytest.raises(UsageError, match="gold"):
        evaluate(claims, answers("o1,y"), VOTING)


def test_voting_is_always_there_and_every_gives_the_papers_table(monkeypatch):
    world = plant(Shape(objects=80))
    own = evaluate(world.claims(), world.gold, FindOptions("sums", "bcff", clusters=2))
    assert own.select("method", "clustering").rows() == [("voting", "none"), ("sums", "bcff")]
    table = evaluate(world.claims(), world.gold, FindOptions(), every=True)
    assert table.n_unique(["method", "clustering"]) == len(table) == 1 + 4 * 3 + 1
    assert table["accuracy"].is_between(0.6, 1).all()
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    on_one_core = evaluate(world.claims(), world.gold, FindOptions(), every=True)
    assert_frame_equal(table, on_one_core, check_exact=True)


def test_providers_get_their_accuracy_and_recall(claims_of, answers):
    claims = claims_of("a,1,cat a,2,cat a,3,Cat a,4,dog b,3,dog b,5,dog")
    rows = provider_accuracy(claims, answers("1,cat 2,cat 3,dog 4,dog")).rows()
    assert rows == [("a", 4, 0.75, "cat: 100%, dog: 50%"), ("b", 1, 1.0, "dog: 100%")]
    no_classes = provider_accuracy(claims, answers("1,cat 3,dog"))
    assert no_classes["recall"].is_null().all()


def test_calibration_is_by_bins_of_confidence(claims_of, answers):
    claims = claims_of("a,1,x a,2,x a,3,x b,3,y")
    candidates = find(claims, VOTING).candidates
    bins = calibration(candidates, answers("1,x 2,z 3,x"), claims.attributes)
    assert bins.rows() == [(0.5, 0.5, 1), (1.0, 0.5, 2)]
    assert bins.schema["objects"] == pl.Int64

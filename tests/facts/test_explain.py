from itertools import combinations

import polars as pl
import pytest

from benchmarks.planted_claims import Shape, plant
from graphtrust.errors import NotFoundError, StateError
from graphtrust.facts.explain import explain
from graphtrust.facts.find import find
from graphtrust.facts.options import CLUSTERINGS, METHODS, FindOptions


@pytest.fixture(scope="module")
def mixed(claims_of):
    """Labels, values of their own, numbers and measurements, with topics and copiers."""
    common = {"objects": 150, "providers": 10, "claims_per_object": 8, "groups": True}
    common |= {"topics": 2, "copiers": 2}
    kinds = ("labels", "values", "measurements")
    parts = {kind: plant(Shape(kind=kind, **common)).rows for kind in kinds}
    code = pl.col("value").rank("dense").over("object")
    parts["counts"] = parts["values"].with_columns(
        value=(code**4 + pl.col("object").str.slice(1).cast(int) * 50).cast(str)
    )
    rows = pl.concat(part.with_columns(attribute=pl.lit(name)) for name, part in parts.items())
    return claims_of(rows, known="o1,unclaimed,values", measurements="number", counts="number")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("clustering", CLUSTERINGS)
def test_parts_add_up_to_the_stored_score(mixed, neighbourhood, method, clustering):
    result = find(mixed, FindOptions(method, clustering))
    for name, attribute in mixed.objects.select("object", "attribute").head(12).rows():
        told = explain(neighbourhood(mixed, name, attribute), result.fitted(name, attribute))
        stored = result.candidates.filter(object=name, attribute=attribute)
        sums = told.parts.group_by("value").agg(pl.sum("part"))
        assert dict(sums.rows()) == pytest.approx(dict(stored.select("value", "score").rows()))
        assert told.parts["value"][0] in stored.filter("best")["value"]
        assert told.known == ((name, attribute) == ("o1", "values"))


def test_the_flip_under_voting(claims_of):
    claims = claims_of("a,o,x b,o,x c,o,x d,o,x e,o,y")
    flip = explain(claims, find(claims, FindOptions("voting")).fitted("o")).flip
    assert (flip.providers, flip.value) == (("a", "b"), "y")


def test_no_smaller_set_of_providers_would_flip(neighbourhood):
    claims = plant(Shape(objects=30, providers=7, claims_per_object=7, inequality=1.5)).claims()
    result = find(claims, FindOptions("sums"))
    trust = dict(result.providers.select("provider", "trust").rows())

    def winner(said):
        return max(set(said.values()), key=lambda v: sum(trust[p] for p in said if said[p] == v))

    for name in claims.objects["object"]:
        told = explain(neighbourhood(claims, name), result.fitted(name))
        said = dict(told.parts.select("source", "claimed").rows())
        if len(set(said.values())) == 1:
            assert told.flip is None
            continue
        assert winner(said | dict.fromkeys(told.flip.providers, told.flip.value)) == told.flip.value
        for fewer in combinations(said, len(told.flip.providers) - 1):
            for value in set(said.values()):
                assert winner(said | dict.fromkeys(fewer, value)) == winner(said)


def test_what_the_run_never_saw_is_not_explained(claims_of):
    result = find(claims_of("a,o,x b,o,y"), FindOptions())
    with pytest.raises(NotFoundError, match="no object 'other'"):
        result.fitted("other")
    with pytest.raises(StateError, match="did not see"):
        explain(claims_of("a,o,x c,o,y"), result.fitted("o"))


def test_close_measurements_speak_for_a_value_and_one_far_claim_can_flip_it(claims_of):
    numbers = [*range(100, 200), 150.5]
    claims = claims_of([(f"p{n}", "o", str(n)) for n in numbers], value="number")
    told = explain(claims, find(claims, FindOptions()).fitted("o"))
    winner = told.parts.filter(value=pl.first("value")).drop_nulls()
    gaps = (winner["claimed"].cast(float) - winner["value"].cast(float)).abs()
    assert gaps[0] < 2 < 45 < gaps[-1]
    assert winner["part"][0] > 0 > winner["part"][-1]
    assert len(told.flip.providers) == 1

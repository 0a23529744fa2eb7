from random import Random

import polars as pl
import pytest

import graphtrust
from graphtrust.store import writer
from graphtrust.store.difference import AnswerTally, Tally
from tests.tables import answers, ask, census, claims, content, stored_claims, table


def test_a_load_makes_the_documented_graph(graph, name):
    rows = claims("a,o,x,g,2020-05-01 b,o,X,g, c,o,x,g, d,o,y,g,", ",group,time")
    graph.load(name, rows, gold=answers("o,y"))

    assert census(graph, name) == {
        **{"Dataset": 1, "Attribute": 1, "Provider": 4, "Object": 1, "Fact": 2},
        **{"CLAIMS": 4, "ABOUT": 2},
    }
    assert ask(graph, name, "MATCH (o:Object {dataset: $d}) RETURN o.group, o.gold") == [("g", "y")]
    written = """MATCH (p {dataset: $d})-[c:CLAIMS]->({value: 'x'})
                 RETURN p.name, c.text, c.time.year ORDER BY p.name"""
    assert ask(graph, name, written) == [("a", None, 2020), ("b", "X", None), ("c", None, None)]


def test_the_summary_accounts_for_every_row(graph, name):
    rows = claims("a,o,x a,o,x b,o,y b,o,z c,o,n/a d,o,")
    summary = graph.load(name, rows, missing=["n/a"]).loaded

    assert summary.tallies["claims"] == Tally(loaded=2, repeated=1, superseded=1)
    assert sum(each.count for each in summary.skipped) == 2
    assert stored_claims(graph, name, "SUPERSEDED") == "b,o,y"


def test_the_same_load_twice_changes_nothing(graph, name):
    rows = claims("a,o,x a,o,y b,o,Y b,p,z")
    first = graph.load(name, rows, known=answers("p,w"))
    first.find_facts(method="voting")
    before = content(first)

    again = graph.load(name, rows, known=answers("p,w"))

    assert not again.loaded.changed
    assert content(again) == before
    assert graph.datasets().filter(dataset=name)["facts"].item() == "voting"


def test_the_latest_load_counts(graph, name):
    for text in ("a,o,x", "a,o,y", "a,o,x"):
        data = graph.load(name, claims(text))

    assert stored_claims(graph, name) == "a,o,x"
    assert stored_claims(graph, name, "SUPERSEDED") == "a,o,y"
    assert data.find_facts().candidates["value"].to_list() == ["x"]


def test_an_older_claim_does_not_supersede(graph, name):
    graph.load(name, claims("a,o,new,2021-01-01", ",time"))
    summary = graph.load(name, claims("a,o,old,2020-01-01", ",time")).loaded

    assert stored_claims(graph, name) == "a,o,new"
    assert summary.tallies["claims"] == Tally(superseded=1)


def test_a_fact_takes_its_commonest_spelling_and_keeps_the_others(graph, name):
    graph.load(name, claims("a,o,PARIS"))
    graph.load(name, claims("b,o,Paris c,o,Paris"))

    texts = "MATCH (p {dataset: $d})-[c:CLAIMS]->(f) RETURN f.value, c.text ORDER BY p.name"
    assert ask(graph, name, texts) == [("Paris", "PARIS"), ("Paris", None), ("Paris", None)]


def test_long_values_that_differ_in_the_last_letter_are_two_facts(graph, name):
    graph.load(name, claims(f"a,o,{'x' * 19_999}a b,o,{'x' * 19_999}b"))

    assert census(graph, name)["Fact"] == 2


def test_replace_removes_what_the_input_lacks_but_no_answer(graph, name):
    graph.load(
        name, claims("a,o,x b,o,y b,p,z b,q,z c,r,z"), gold=answers("p,z"), known=answers("q,k")
    )
    summary = graph.load(name, claims("a,o,w"), replace=True).loaded

    assert stored_claims(graph, name) == "a,o,w"
    assert summary.tallies["claims"] == Tally(loaded=1, replaced=1, removed=4)
    kept = "MATCH (o:Object {dataset: $d}) RETURN o.name, o.gold, o.known ORDER BY o.name"
    assert ask(graph, name, kept) == [("o", None, None), ("p", "z", None), ("q", None, "k")]
    assert census(graph, name)["Provider"] == 1


def test_replace_providers_leaves_other_providers_alone(graph, name):
    graph.load(name, claims("a,o,x a,p,x b,o,y b,p,y"))
    graph.load(name, claims("a,o,z"), replace_providers=True)

    assert stored_claims(graph, name) == "a,o,z b,o,y b,p,y"


def test_a_replace_with_a_bad_file_changes_nothing(graph, name):
    data = graph.load(name, claims("a,o,x b,o,y"))
    before = content(data)

    for bad in (claims(""), claims(f"a,{'n' * 9000},x"), pl.DataFrame({"what": ["ever"]})):
        with pytest.raises(graphtrust.InputError):
            graph.load(name, bad, replace=True)

    assert content(data) == before


def test_the_first_load_settles_the_type_until_a_replace(graph, name):
    graph.load(name, claims("a,o,1.50"), types="number", known=answers("p,2.0"))
    graph.load(name, claims("b,o,1.5"))
    assert stored_claims(graph, name) == "a,o,1.5 b,o,1.5"

    graph.load(name, claims("a,o,1.50 b,o,1.5"), types="text", replace=True)
    assert stored_claims(graph, name) == "a,o,1.50 b,o,1.5"
    assert graph.dataset(name).find_facts().facts.filter(object="p")["value"].item() == "2"


def test_a_known_price_keeps_its_currency_when_the_claims_change_theirs(graph, name):
    graph.load(name, claims("a,o,$5.10 a,p,$7.50"), known=answers("o,$6.25"))
    data = graph.load(name, claims("a,o,€5.10 a,p,€7.50"), replace=True)
    data.find_facts()

    assert "type number in EUR: value" in str(data.loaded)
    assert data.catalogue()["value", "value_unit"].rows() == [("6.25 USD", None), ("7.5", "EUR")]


def test_a_known_answer_holds_unclaimed_until_a_blank_removes_it(graph, name):
    data = graph.load(name, claims("a,o,x b,o,x"), known=answers("o,z"))
    data.find_facts()
    assert ask(graph, name, "MATCH (f:Best {dataset: $d}) RETURN f.value") == [("z",)]

    graph.load(name, known=answers("o,")).find_facts()
    assert data.facts()["value"].to_list() == ["x"]
    assert census(graph, name)["Fact"] == 1


def test_the_summary_tells_of_answers_removed_and_of_those_that_meet_no_claim(graph, name):
    graph.load(name, claims("a,o,x a,p,x"), known=answers("o,y"))
    summary = graph.load(name, known=answers("o, p,y P,y q,")).loaded

    assert summary.answers == {"known": AnswerTally(2, 1, [("P", "value")])}


def test_unfilled_rows_of_a_review_remove_nothing(graph, name):
    graph.load(name, claims("a,o,x a,p,x"))
    for filled in ("o,y,x p,,x", "o,,x p,z,x"):
        graph.load(name, known=table("object,value,suggestion", filled))

    assert graph.dataset(name).find_facts().facts["value"].to_list() == ["y", "z"]


def test_an_exported_catalogue_loads_as_known_answers(graph, name, tmp_path):
    data = graph.load(name, claims("a,o,$5.50,price a,o,red,colour b,o,blue,colour", ",attribute"))
    data.find_facts()
    data.export(tmp_path / "merged.xlsx")

    summary = graph.load(name, known=tmp_path / "merged.xlsx").loaded

    assert summary.answers == {"known": AnswerTally(2, 0, [])}
    assert census(graph, name)["Fact"] == 3


def test_a_feed_can_be_given_its_provider(graph, name):
    for provider, value in (("acme", "x"), ("bolt", "y")):
        graph.load(name, table("sku,colour", f"o,{value} p,n/a"), provider=provider, missing="n/a")

    assert stored_claims(graph, name) == "acme,o,x bolt,o,y"


def test_known_answers_teach_trust_even_after_a_replace(graph, name):
    rows = claims(" ".join(f"a,o{i},x b,o{i},y" for i in range(1, 5)))
    graph.load(name, rows, known=answers("o1,x o2,x o3,x"))
    data = graph.load(name, rows, replace=True)
    data.find_facts()

    assert data.facts()["value"].to_list() == ["x"] * 4
    assert data.providers()["provider"].to_list() == ["a", "b"]


@pytest.mark.parametrize("seed", range(3))
def test_any_series_of_loads_agrees_with_a_plain_twin(graph, name, seed, monkeypatch):
    monkeypatch.setattr(writer, "BATCH", 12)
    random, current, history = Random(seed), {}, set()
    for _ in range(6):
        days = [None, "2020-01-01", "2020-01-02", "2020-01-03"]
        rows = [tuple(map(random.choice, ("abcd", "opqrs", "xyz", days))) for _ in range(9)]
        mode = random.choice([None, None, "replace", "replace_providers"])
        gone = {"replace": "abcd", "replace_providers": [row[0] for row in rows]}.get(mode, "")
        current = {key: held for key, held in current.items() if key[0] not in gone}
        history = {claim for claim in history if claim[0] not in gone}
        for provider, thing, value, day in rows:
            history.add((provider, thing, value))
            _, held = current.get((provider, thing), (None, None))
            if not (day and held and day < held):
                current[provider, thing] = (value, day)

        frame = pl.DataFrame(rows, ["provider", "object", "value", "time"], orient="row")
        graph.load(name, frame, **({mode: True} if mode else {}))

        counting = {(*key, value) for key, (value, _) in current.items()}
        for edge, expected in (("CLAIMS", counting), ("SUPERSEDED", history - counting)):
            assert stored_claims(graph, name, edge) == " ".join(sorted(map(",".join, expected)))
        assert census(graph, name)["Fact"] == len({claim[1:] for claim in history})

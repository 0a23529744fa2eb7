"""Gold and known answers."""

import polars as pl
import pytest

from graphtrust.errors import InputError
from graphtrust.evidence import Attribute
from graphtrust.readers import read

PRICES = "supplier,sku,price\na,k,5.50\nb,k,6\n"
BOTH = [Attribute("price", "number"), Attribute("colour")]


@pytest.mark.parametrize(
    "gold",
    [
        "object,value\nk,5.50\n",
        "item,truth\nk,$5.50\n",
        "Question,Answer,Correct answer\nk,9,5.5\n",
        "sku,Price\nk,5.5\n",
        "sku,actual\nk,5.5\n",
        "object,attribute,value\nk,PRICE,5.5\n",
    ],
)
def test_answers_meet_the_only_attribute(load, gold):
    assert load(PRICES, gold=gold).gold.rows() == [("k", "price", "5.5")]


def test_an_answer_for_another_attribute_is_not_taken_for_the_only_one(load):
    assert load(PRICES, gold="sku,weight\nk,2\n").gold.rows() == [("k", "weight", "2")]


def test_answers_alone_use_the_stored_attribute(file):
    reading = read([], known=file("object,value\nk,5.50\nl,free\n"))
    batch = reading.typed({}, BOTH[:1])
    assert not reading.has_claims
    assert (batch.claims, batch.gold, batch.attributes) == (None, None, (BOTH[0],))
    assert batch.known.rows() == [("k", "price", "5.5"), ("l", "price", "free")]
    with pytest.raises(InputError, match=r"no attribute column.*'colour', 'price'"):
        reading.typed({}, BOTH)


def test_a_filled_in_review_file(load):
    review = (
        "object,attribute,value,suggestion,confidence,alternatives,priority\n"
        "'=k,colour,'-ish,red,0.5,tan,0.9\n"
        "'tis,price,-5,4,0.5,6,0.8\n"
        "l,price,,4,0.5,6,0.7\n"
    )
    assert load(known=review, settled=BOTH).known.rows() == [
        ("=k", "colour", "-ish"),
        ("'tis", "price", "-5"),
    ]


def test_a_gap_in_a_catalogue_of_answers_removes_nothing(load):
    batch = load(known="sku,price,colour\nk,,red\n", settled=BOTH)
    assert batch.known.rows() == [("k", "colour", "red")]


def test_the_last_of_two_answers_counts(load):
    batch = load(PRICES, gold="object,value\nk,1\nk,2\n")
    assert (batch.gold["value"].to_list(), batch.skipped[0].lines) == (["2"], (2,))


def test_gold_has_no_say_in_how_claims_are_read(load):
    claims = "source,item,authors\na,o,Cole Ann\nb,o,Roe Dirk\n"
    gold = "item,authors\n" + "".join(f'{at},"Cole, Ann {at}."\n' for at in "ABCDEFGH")
    plain, scored = load(claims), load(claims, gold=gold)
    assert scored.attributes == plain.attributes
    assert scored.claims.equals(plain.claims)


def test_under_a_stated_type_a_misfit_is_no_gold_but_is_a_known_answer():
    answers = pl.DataFrame({"object": ["k", "l"], "value": ["5", "soon"]})
    claims = pl.DataFrame({"provider": "a", "object": ["k", "l"], "value": ["5", "6"]})
    batch = read([claims], gold=answers, known=answers).typed({None: "number"})

    assert (batch.gold["value"].to_list(), batch.known["value"].to_list()) == (["5"], ["5", "soon"])
    assert [each.count for each in batch.skipped] == [1]

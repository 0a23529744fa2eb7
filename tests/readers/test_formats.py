import gzip
from datetime import datetime

import numpy as np
import polars as pl
import pytest

from graphtrust.errors import InputError, UsageError
from graphtrust.evidence import Claims
from graphtrust.readers.formats import LAYOUTS, find_format, format_names
from graphtrust.values import value_type


def test_every_built_in_format_is_valid_and_described():
    names = [name for name in format_names() if name not in LAYOUTS]
    assert names == ["books", "epinions", "flight", "infobox", "population", "snap"]
    assert all(find_format(name)[1].description for name in names)


def test_books(load):
    text = (
        'One\t0306406152\t"Big" Ideas\tCole, Ann B.\r\n'
        "Two\t978-0-306-40615-7\tBig Ideas\tAnn B. Cole\r\n"
        "Three\t0306406152\tBig Ideas\tNot Available\r\n"
    )
    answer = ("9780306406157", "authors", "Ann B. Cole")
    batch = load(
        text,
        format="books",
        gold="9780306406157\tcole, ann b.;  \n\n",
        known="object,value\n0306406152,Ann B. Cole\n",
    )
    assert batch.claims[:, 1:4].rows() == [answer] * 2
    assert batch.gold.rows() == batch.known.rows() == [answer]
    assert batch.skipped[0].lines == (3,)


@pytest.mark.parametrize(
    "gold",
    [
        "elm, north, 2000, 1200\r\n",
        '"ObjectID","PropertyID","PropertyValue"\n"elm, north","Population2000","1200"\n',
    ],
)
def test_population(load, gold):
    text = (
        "ObjectID,PropertyID,PropertyValue,SourceID,TimeStamp\n"
        '"elm, north",Population2000,1200,1: ann,null\n'
    )
    batch = load(text, format="population", gold=gold)
    answer = ("elm, north", "Population2000", "1200")
    assert batch.claims[:, 1:4].rows() == batch.gold.rows() == [answer]


def test_infobox(load):
    text = "0,objectId,propertyName,Value,sourceId,timeStamp\n1,Jo Elm,Born,3/4/1950,ann,null\n"
    gold = "Jo Elm born [3/4/1950 12:00:00 AM to 3/4/1950 11:59:59 PM]\n"
    batch = load(text, format="infobox", gold=gold)
    assert batch.claims[:, 1:4].rows() == batch.gold.rows() == [("Jo Elm", "Born", "1950-03-04")]


def test_flight(load):
    text = "a\tXX-1\t3/8/15 1:55 PM\t\tTerm B - C-14\nb\tXX-1\t1:55pMar 8\t\tTerminal 3\n"
    batch = load(text, format="flight", gold="XX-1\tMarch 8, 2015   01:55 PM\t\t C14\n")
    assert batch.claims["value"].to_list() == ["13:55", "C14", "13:55"]
    assert batch.claims["text"][1] == "Term B - C-14"
    assert batch.gold["value"].to_list() == ["13:55", "C14"]


def test_epinions(load, file):
    file("5000000001|7|\n5000000002|8|3\n", "ep/mc.txt")
    file("7\t8\t-1\t2001/01/10\n", "ep/user_rating.txt")
    ratings = "5000000001\t8\t6\t0\t2001/02/03\t\t1\t2\n404\t8\t3\t0\t2001/02/03\t\t1\t2\n"
    path = file(gzip.compress(ratings.encode()), "ep/rating.txt.gz")
    batch = load(path.parent, format="epinions")
    assert batch.ratings.rows() == [("8", "7", "5000000001", 5, datetime(2001, 2, 3))]
    assert batch.links.rows() == [("7", "8", -1, datetime(2001, 1, 10))]
    assert [(each.count, each.lines) for each in batch.skipped] == [(1, (2,))]
    with pytest.raises(InputError, match=r"needs mc\.txt"):
        load(path, format="epinions")
    with pytest.raises(UsageError, match="or their folder"):
        load("a\n", format="epinions")


@pytest.mark.parametrize(
    "text",
    ["# From To Sign\n1\t2\t-3\n", "1  2 -3\n", "1,2,-3,\n", "SOURCE,TARGET,RATING\n1,2,-3\n"],
)
def test_snap(load, text):
    assert load(text, format="snap").links.rows() == [("1", "2", -3, None)]


def test_a_file_of_another_format_is_refused(load):
    with pytest.raises(InputError, match="line 2: 'a b' is not laid out"):
        load("1 2 1\na b\n", format="snap")
    with pytest.raises(InputError, match="no column 'SourceID'"):
        load("provider,object,value\na,o,1\n", format="population")


def test_a_users_own_description(claims, file):
    description = """
        missing = ["?"]
        types = { "*" = "number" }
        [claims]
        separator = ":"
        comment = "%"
        header = ["station", "", "kind", "reading", "agency"]
        columns = { provider = "agency", object = "station", value = "reading" }
        attribute = "daily {kind}"
    """
    found = claims("% made up\ns:x:rain:2.0:a\ns:x:wind:?:a\n", format=file(description, "f.toml"))
    assert found == [("a", "s", "daily rain", "2")]


@pytest.mark.parametrize(
    ("description", "message"),
    [
        ("missing = [", "not valid TOML"),
        ("mising = []", "unknown key 'mising'"),
        ("missing = [1]", r"missing must be a list\[str\]"),
        ("claims = 1", "claims must be a table"),
        ("clean = { object = 'ean' }", "no cleaner 'ean'"),
        ("[claims]\nseparator = '::'", "cannot be a separator"),
        ("[claims]\nencoding = 'klingon'", "cannot be read as text"),
        ("[claims]\npattern = '('", "pattern"),
        ("[claims]\nattributes = ['size']", "no column 'size'"),
        ("[ignore]\nvalue = '('", "not valid"),
    ],
)
def test_a_bad_description(load, file, description, message):
    with pytest.raises(InputError, match=message):
        load("provider,object,value\na,o,x\n", format=file(description, "f.toml"))


def test_voting_on_the_real_books(load, research_data):
    folder = research_data / "books"
    batch = load(folder / "book.txt", format="books", gold=folder / "book_golden.txt")
    assert len(batch.claims) + sum(each.count for each in batch.skipped) == 33_971
    claims = Claims.from_batch(batch)
    votes = pl.col("votes")
    winners = (
        claims.facts.with_columns(votes=np.bincount(claims.claim_fact))
        .filter(votes == votes.max().over("object"))
        .join(batch.gold, on="object")
    )
    credit = value_type("names").accuracy(winners["value"], winners["value_right"])
    books = winners.with_columns(credit=credit).group_by("object").agg(pl.mean("credit"))
    assert len(books) == 100
    assert books["credit"].mean() > 0.87


@pytest.mark.parametrize(
    ("name", "claims", "gold", "cells", "met"),
    [
        ("population", "population/population_claims.csv", "popAnswersOut.txt", 49_955, 301),
        ("population", "population/population_claims.csv", "population_truth.csv", 49_955, 301),
        ("infobox", "biography/claim9.txt", "perAnswersOut.txt", 26_899, 11),
        ("flight", "flight/20111208.txt", "2011-12-08-truth.txt", 27_884 * 6, 544),
    ],
)
def test_real_claims_are_accounted_for(load, research_data, name, claims, gold, cells, met):
    path = research_data / claims
    batch = load(path, format=name, gold=path.with_name(gold))
    left_out = sum(each.count for each in batch.skipped if each.source == str(path))
    assert len(batch.claims) + left_out == cells
    assert len(batch.gold.join(batch.claims, on=["object", "attribute"], how="semi")) == met


def test_real_crowd_sets_need_no_option(load, research_data):
    types = {
        folder.name: load(folder / "label.csv", gold=folder / "truth.csv").attributes[0].type
        for folder in (research_data / "crowd").iterdir()
    }
    assert types.pop("emotion") == "number"
    assert list(types.values()) == ["text"] * 11


def test_all_real_epinions_links_load(load, research_data):
    links = load(research_data / "signed/soc-sign-epinions.txt.gz", format="snap").links
    assert (len(links), (links["weight"] < 0).sum()) == (841_372, 123_705)

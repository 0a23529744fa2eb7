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
    [
        "# From To Sign\n1\t2\t-3\n",
        " 1  2 -3\n",
        "1,2,-3,\n,,,\n",
        "1;2;-3,0\n5;;1\n",
        "SOURCE,TARGET,RATING\n1,2,-3\n",
        "Our ratings,,\nSOURCE,TARGET,RATING\nfrom,to,sign\n1,2,-3\n",
        "source,target,rating\n-,-,-\n1,2,-3\n",
        "source target rating\n(id) (id) [+/-]\n1 2 -3\n",
        "Sign\tToNodeId\tFromNodeId\n-3\t2\t1\n",
        "1,2,-3\n7,,4,1400000000\n",
    ],
)
def test_snap(load, text):
    assert load(text, format="snap").links.rows() == [("1", "2", -3, None)]


def test_snap_with_spaces_and_a_written_time(load):
    links = load("1 2 1 2020-03-04 05:06\n", format="snap").links
    assert links.rows() == [("1", "2", 1, datetime(2020, 3, 4, 5, 6))]


BOOKS = [
    (f"Shop {at}", f"030640615{at}", f"The Art of {word}", f"{word}, Ann")
    for at, word in enumerate(["Elm", "Oak", "Ash", "Fir", "Yew"])
]
FLIGHTS = [("a", "XX-1-AAA-BBB", "1:55 PM", "2:00 PM", "C14", "4:00 PM", "4:05 PM", "B2")]
LINKS = [("11", "12", "-1", "1400000000"), ("12", "13", "1", "1400000001")]


@pytest.mark.parametrize(
    ("name", "rows", "swapped", "message"),
    [
        ("books", BOOKS, (0, 1), "look like the isbn, but stand where the seller belongs"),
        ("books", BOOKS, (2, 3), "look like the title, but stand where the authors"),
        ("books", BOOKS, (0, 3), "look like the authors"),
        ("flight", FLIGHTS, (0, 1), "look like the flight"),
        ("flight", FLIGHTS, (3, 4), "look like the actual departure"),
        ("snap", LINKS, (0, 2), "look like the sign"),
        ("snap", LINKS, (2, 3), "columns are truster, trustee, sign, time"),
    ],
)
def test_columns_in_another_order_are_refused(load, name, rows, swapped, message):
    def text(order):
        return "".join("\t".join(row[at] for at in order) + "\n" for row in rows)

    order = list(range(len(rows[0])))
    assert not load(text(order), format=name).skipped
    order[swapped[0]], order[swapped[1]] = swapped[::-1]
    with pytest.raises(InputError, match=message):
        load(text(order), format=name)


def test_epinions_ratings_in_another_order_are_refused(load, file):
    file("5000000001|7|\n", "ep/mc.txt")
    path = file("5\t800\t5000000001\t0\t2001/02/03\t\t1\t2\n", "ep/rating.txt")
    with pytest.raises(InputError, match="look like the rating"):
        load(path.parent, format="epinions")
    file("rater\titem\trating\tflag\ttime\n8\t5000000001\t5\t0\t2001/02/03\n", "ep/rating.txt")
    with pytest.raises(InputError, match="has the header 'rater', 'item'"):
        load(path.parent, format="epinions")


def test_a_file_of_another_format_is_refused(load):
    with pytest.raises(InputError, match="line 2: 'a b' is not laid out"):
        load(gold="Jo Elm born [1950]\na b\n", format="infobox")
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
        ("[claims]\nheader = ['a', 'b', 'c']\nshapes = { a = '(' }", "not a valid pattern"),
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

from datetime import datetime

import polars as pl
import pytest

from graphtrust.errors import InputError
from graphtrust.readers import read, read_pairs


@pytest.mark.parametrize(
    "header",
    ["worker,task,label", "Annotator ID,Question,Answer", "judge,entity,value", "model,id,label"],
)
def test_usual_headers(claims, header):
    assert claims(f"{header}\na,o,x\n") == [("a", "o", "value", "x")]


def test_optional_roles_and_unread_columns(file):
    text = "id,Source,Item,Property,Value,Topic,Timestamp,truth\n1,a,o,colour,red,g,2020-01-02,x\n"
    reading = read([file(text)])
    row = ("a", "o", "colour", "red", "red", "g", datetime(2020, 1, 2))
    assert reading.typed().claims.rows() == [row]
    assert reading.notes[0].endswith("not read: 'id', 'truth'")


def test_chosen_columns(claims):
    columns = {"provider": "WHO", "object": "what", "value": "says", "time": ""}
    found = claims("who,what,says,value,time\na,o,x,y,fast\n", columns=columns)
    assert found == [("a", "o", "value", "x")]


def test_a_catalogue(load):
    batch = load("Supplier,SKU,Label,Price\na,k,Kettle,9.50\nb,k,,9.5\n")
    assert batch.claims[:, :4].rows() == [
        ("a", "k", "Label", "Kettle"),
        ("a", "k", "Price", "9.5"),
        ("b", "k", "Price", "9.5"),
    ]
    assert [(each.count, each.lines) for each in batch.skipped] == [(1, (3,))]


def test_odd_headers_are_plain_names(claims):
    frame = pl.DataFrame({"source": "a", "item": "o", "*": "x", "^.*$": "y", " size\n": "z"})
    for source in (frame, frame.write_csv()):
        assert [row[2:] for row in claims(source)] == [("*", "x"), ("^.*$", "y"), ("size", "z")]


def test_a_weak_header_is_the_provider_only_where_objects_recur(claims, file):
    assert claims("site,city,population\na,o,50\nb,o,60\n")[1] == ("b", "o", "population", "60")
    assert claims(file("sku,model,price\nk,X1,5\n", "acme.csv"))[0] == ("acme", "k", "model", "X1")


def test_a_catalogue_keyed_by_two_columns_asks_for_both(load):
    text = "source,city,year,population\na,o,2000,50\na,o,2010,60\nb,o,2000,51\nb,o,2010,61\n"
    with pytest.raises(InputError, match=r"--column object=city\+year"):
        load(text)
    batch = load(text, columns={"object": "city+year"}, gold="city,year,population\no,2000,50\n")
    assert batch.claims["object"].to_list() == ["o | 2000", "o | 2010"] * 2
    assert batch.gold.rows() == [("o | 2000", "population", "50")]
    assert load(text, columns={"object": "city"}).claims["object"].n_unique() == 1


def test_an_attribute_column_of_an_unknown_name_is_asked_for(load):
    with pytest.raises(InputError, match="--column attribute=kind"):
        load("source,item,kind,value\na,o,size,5\na,o,colour,red\nb,o,size,6\nb,o,colour,tan\n")


@pytest.mark.parametrize(
    "text",
    [
        "sku,supplier,price,currency\nk,a,5,USD\nk,b,5,eur\n",
        "sku,supplier,Currency Code,price,stock\nk,a,$,5,7\nk,b,€,5,7\n",
        "item,source,attribute,value,unit\nk,a,price,5,USD\nk,b,price,5,EUR\n",
    ],
)
def test_a_column_of_currencies_keeps_amounts_apart(claims, text):
    found = claims(text)
    assert [row[3] for row in found if row[2] == "price"] == ["5 USD", "5 EUR"]
    assert {row[3] for row in found if row[2] == "stock"} <= {"7"}


@pytest.mark.parametrize(
    "text",
    [
        "item,ann,bob\n1,cat,cat\n2,dog,cat\n3,dog,dog\n",
        "photo,text,ann,bob,gold\n1,Hi,cat,cat,cat\n2,Ho,dog,cat,dog\n3,Hu,dog,dog,dog\n",
    ],
)
def test_a_labelling_sheet(claims, text):
    found = claims(text)
    assert found[2:4] == [("ann", "2", "value", "dog"), ("bob", "2", "value", "cat")]
    assert len(found) == 6


def test_numbered_annotators_need_not_agree(claims):
    found = claims("id,Rater 1,Rater 2\nq,1.5,2.5\n")
    assert found == [("Rater 1", "q", "value", "1.5"), ("Rater 2", "q", "value", "2.5")]


def test_a_table_that_may_be_a_sheet_or_a_feed_asks_which(claims):
    text = "question,ann,bob\nq1,1.5,2.5\n"
    with pytest.raises(InputError, match=r"--format feed.*--format sheet"):
        claims(text)
    assert claims(text, format="sheet")[0] == ("ann", "q1", "value", "1.5")
    assert claims(text, format="feed")[0] == ("claims", "q1", "ann", "1.5")
    with pytest.raises(InputError, match="may be providers or attributes"):
        claims("sku,Acme price,Bolt price\nk,5,5\n")
    with pytest.raises(InputError, match="look like providers, but not 'price'"):
        claims("sku,price,wifi,gps\nk,5,yes,no\nl,6,no,yes\n")


def test_a_file_per_provider(claims, file):
    acme = file("sku,price\nk,5\n", "feeds/acme.csv")
    file("SKU;price\nk;5,5\n", "feeds/bolt.v2.CSV")
    file("lock", "feeds/~$acme.xlsx")
    assert claims(acme.parent) == [("acme", "k", "price", "5"), ("bolt.v2", "k", "price", "5.5")]
    assert claims(acme) == [("acme", "k", "price", "5")]
    assert claims(file("item,label\n1,cat\n", "ann.csv")) == [("ann", "1", "value", "cat")]


def test_files_of_one_form_are_providers_but_batches_are_sheets(claims, file):
    form = "id,x,y\n{},yes,no\n{},no,yes\n"
    first = file(form.format(1, 2), "a.csv")
    assert {row[0] for row in claims(first, file(form.format(1, 2), "b.csv"))} == {"a", "b"}
    assert {row[0] for row in claims(first, file(form.format(3, 4), "b.csv"))} == {"x", "y"}


def test_two_files_never_become_one_provider(claims, file):
    with pytest.raises(InputError, match="would both be the provider 'feed'"):
        claims(file("sku,price\nk,5\n", "a/feed.csv"), file("sku,price\nk,6\n", "b/feed.csv"))


def test_a_file_of_many_providers_is_never_taken_for_one(claims):
    with pytest.raises(InputError, match="--column provider="):
        claims("task,label\n1,a\n1,a\n2,b\n")


def test_a_provider_whose_rows_are_all_skipped_is_still_named(load):
    assert load("provider,object,value\na,o,x\nb,o,\n").providers == ("a", "b")


def test_ratings_and_links_together(load):
    ratings = "Buyer;Seller;Order;Stars;Date\na;b;r1;4,5;25.03.2021\na;a;;5;\nc;b;r2;n/a;\n"
    links = "source,target,sign\na,b,+\na,c,distrust\na,a,-2.5\nb,c,0\n"
    batch = load(ratings, links)
    assert batch.claims is None
    assert batch.ratings.rows() == [
        ("a", "b", "r1", 4.5, datetime(2021, 3, 25)),
        ("a", "a", None, 5, None),
    ]
    assert batch.links[:, :3].rows() == [("a", "b", 1), ("a", "c", -1), ("a", "a", -2.5)]
    assert [(each.count, each.lines) for each in batch.skipped] == [(1, (4,)), (1, (5,))]


def test_translation_scores_are_no_links(claims):
    found = claims("annotator,task,source,target,label\na,t,hund,dog,good\n")
    assert found[0][1:] == ("t", "value", "good")


def test_pairs(file):
    pairs = read_pairs(file("From,To\na,b\na,b\n007,7\n"))
    assert pairs.to_dict(as_series=False) == {"truster": ["a", "007"], "trustee": ["b", "7"]}
    with pytest.raises(InputError, match="line 1: empty trustee"):
        read_pairs(pl.DataFrame({"truster": ["a"], "trustee": [None]}))

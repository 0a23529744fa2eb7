import csv
import datetime
import zipfile

import networkx as nx
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from graphtrust import demo
from tests.tables import table

OFFERS = table(
    "provider,object,attribute,value",
    """a,lamp,offset,-1.5 b,lamp,offset,-1.50 c,lamp,offset,7.25 a,=desk,offset,2.75
       a,lamp,note,=1+1 a,=desk,note,http://example.invalid a,lamp,code,007 a,=desk,code,0120
       a,lamp,made,2020-02-29 a,=desk,@object,{=A1}""",
)
READERS = {
    "csv": lambda path: pl.read_csv(path, infer_schema=False),
    "xlsx": lambda path: pl.read_excel(path, infer_schema_length=0),
    "parquet": pl.read_parquet,
    "jsonl": pl.read_ndjson,
}


@pytest.fixture(scope="module")
def offers(graph):
    data = graph.load("offers", OFFERS)
    data.find_facts(method="voting")
    return data


def test_the_catalogue_has_a_row_per_thing_and_typed_columns(offers):
    lamp = offers.catalogue().row(1, named=True)

    assert (lamp["object"], lamp["offset"], lamp["code"]) == ("lamp", -1.5, "007")
    assert lamp["made"] == datetime.date(2020, 2, 29)
    assert lamp["offset_sources"] == "a; b"
    assert lamp["offset_confidence"] == pytest.approx(2 / 3)


def test_a_label_is_spelt_alike_in_all_answers_and_a_rare_code_is_not(graph, name):
    usual = " ".join(f"a,mail{number},spam" for number in range(5))
    rows = f"{usual} a,loud,SPAM b,loud,SPAM c,loud,ham a,one,aB3 a,two,Ab3"
    data = graph.load(name, table("provider,object,value", rows))
    data.find_facts()

    catalogue = data.catalogue()
    assert set(catalogue["value"]) == {"spam", "aB3", "Ab3"}
    assert catalogue.filter(object="loud")["value_sources"].item() == "a; b"
    assert data.review().filter(object="loud")["alternatives"].item() == "ham"


def test_csv_disarms_formulas_and_leaves_negative_numbers(offers, cli, tmp_path):
    offers.export(tmp_path / "out.csv")
    desk, lamp = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())

    assert (desk["object"], lamp["note"], lamp["offset"]) == ("'=desk", "'=1+1", "-1.5")
    assert "'@object" in desk
    printed = cli("facts", "list", "offers", "--output", "csv").out
    assert "lamp,note,'=1+1," in printed
    assert "lamp,offset,-1.5," in printed


def test_excel_holds_text_and_numbers_but_no_formula_or_link(offers, tmp_path):
    offers.export(tmp_path / "out.xlsx")
    sheet = zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml").decode()

    assert "<f" not in sheet
    assert "hyperlink" not in sheet
    back = pl.read_excel(tmp_path / "out.xlsx").select("object", "note", "offset", "code")
    assert back.row(1) == ("lamp", "=1+1", -1.5, "007")


@pytest.mark.parametrize("ending", READERS)
def test_every_table_goes_to_every_format(graph, cli, name, tmp_path, ending):
    data = graph.load("everything", demo.towns()[0], *demo.market())
    if graph.datasets().filter(dataset="everything")["trust"].item() is None:
        data.find_facts(method="sums", clustering="bcff", clusters=2)
        data.infer_trust(model="naive")

    for kind in ("catalogue", "facts", "providers", "clusters", "users", "links"):
        path = tmp_path / f"{kind}.{ending}"
        cli("export", "everything", "--to", path, "--table", kind)
        expected, back = getattr(data, kind)(), READERS[ending](path)
        assert back.to_series().cast(pl.String).to_list() == expected.to_series().to_list()


def test_graphml_holds_the_whole_graph(graph, name, tmp_path):
    data = graph.load(name, table("truster,trustee,sign,time", "a<&,b\x01,-2,2020-01-01"))
    data.infer_trust()
    data.export(tmp_path / "out.graphml")

    back = nx.read_graphml(tmp_path / "out.graphml")
    edges = {
        edge["type"]: (back.nodes[a]["name"], back.nodes[b]["name"])
        for a, b, edge in back.edges(data=True)
    }
    assert edges == {"DISTRUSTS": ("a<&", r"b\x01"), "INFERRED_TRUST": (r"b\x01", "a<&")}
    assert data.to_networkx()["User", "a<&"]["User", "b\x01"][0]["weight"] == -2


words = st.text("ab7é名\"',;\t\n\\`$ {}", max_size=6).map(lambda text: f"x{text}z")


@settings(max_examples=12, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    things=st.dictionaries(words, words.map(lambda w: " ".join(w.split())), min_size=1, max_size=5),
    source=st.sampled_from(["csv", "parquet", "ndjson", "excel"]),
    ending=st.sampled_from(list(READERS)),
)
def test_text_survives_table_file_graph_and_export(graph, name, tmp_path, things, source, ending):
    rows = pl.DataFrame({"provider": "p", "object": list(things), "value": list(things.values())})
    path = tmp_path / f"in.{ {'excel': 'xlsx', 'ndjson': 'jsonl'}.get(source, source) }"
    getattr(rows, f"write_{source}")(path)

    data = graph.load(name, path, replace=True)
    data.find_facts(method="voting")
    data.export(tmp_path / f"out.{ending}")

    assert dict(READERS[ending](tmp_path / f"out.{ending}")["object", "value"].rows()) == things

"""Files as they are really saved, and frames, give what the clean file gives."""

import gzip
import io
import json
import struct
import subprocess
import sys
import zipfile
from datetime import date, datetime, time

import networkx as nx
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from graphtrust.errors import InputError, UsageError
from graphtrust.readers import read

CLEAN = "provider,object,value\nann,Café Müller,Zürich\nbob,Café Müller,São Paulo\n"
CLAIMS = [("ann", "Café Müller", "value", "Zürich"), ("bob", "Café Müller", "value", "São Paulo")]
FRAME = pl.read_csv(CLEAN.encode())


def workbook(**sheets):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return saved.getvalue()


def parquet(frame):
    saved = io.BytesIO()
    frame.write_parquet(saved)
    return saved.getvalue()


SAVED = {
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "semicolons after a sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "bars": CLEAN.replace(",", "|"),
    "all quoted": FRAME.write_csv(quote_style="always"),
    "a space before each quote": FRAME.write_csv(quote_style="always").replace(",", ", "),
    "a title and details": "Offers, spring\nSource,ERP\nBy,me\n\n" + CLEAN,
    "empty rows and columns": ",,\n" + CLEAN.replace(",", ",,").replace("\n", ",,\n  \n,,,\n"),
    "other headers": CLEAN.replace("provider,object,value", " SOURCE ,Item_ID,Answer"),
    "pandas' row numbers": FRAME.to_pandas().to_csv(),
    "a code fence": f"```csv\n{CLEAN}```\n",
    "padding": CLEAN.replace("ann,", "\xa0ann\0\0,"),
    "decomposed accents": CLEAN.replace("é", "e\u0301", 1).replace("ü", "u\u0308"),
    "a no-break space": CLEAN.replace(" ", "\xa0", 1),
    "JSON Lines": FRAME.write_ndjson(),
    "JSON": json.dumps(FRAME.to_dicts(), indent=2),
    "Parquet": parquet(FRAME),
    "Excel": workbook(Notes=[["Read me"]], Data=[["Title"], [], FRAME.columns, *FRAME.rows()]),
    "polars": FRAME,
    "lazy polars": FRAME.lazy(),
    "categorical polars": FRAME.cast(pl.Categorical),
    "pandas": FRAME.to_pandas(),
    "pandas objects": FRAME.to_pandas().astype(object),
    "pandas with an index": FRAME.to_pandas().set_index(["provider", "object"]),
}


@pytest.mark.parametrize("source", SAVED.values(), ids=SAVED)
def test_every_way_of_saving_gives_the_same_claims(claims, source):
    assert claims(source) == CLAIMS


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CLEAN.encode()))))
    batch = read(["-"]).typed()
    assert batch.claims[:, :4].rows() == CLAIMS
    assert batch.notes[0].startswith("standard input")


def test_loose_quotes_and_cells_of_several_lines_keep_their_line_numbers(load):
    batch = load('provider,object,value\na,o,5" disk\nb,o,"two\nlines"\nc,o,\nd,o,6" disk\n')
    assert batch.claims["value"].to_list() == ['5" disk', "two lines", '6" disk']
    assert [(each.reason, each.lines) for each in batch.skipped] == [("empty value", (5,))]


def test_rows_are_numbered_across_blocks(load, monkeypatch):
    monkeypatch.setattr("graphtrust.readers.delimited.LINES_AT_ONCE", 2)
    monkeypatch.setattr("graphtrust.readers.limits.LINE_BYTES", 25)
    batch = load("provider,object,value\n" + "a,o,x\n\n\n\n" * 9 + "b,o,\n")
    assert (len(batch.claims), batch.skipped[0].lines) == (9, (38,))


def test_a_repeated_header_and_a_total_are_no_claims(load):
    header = "supplier,sku,price\n"
    batch = load(f"{header}Acme,k,1.5\n{header}Total,k,2\nTotal,,3.5\n")
    assert batch.claims["provider"].to_list() == ["Acme", "Total"]
    assert [(each.reason, each.lines) for each in batch.skipped] == [
        ("the header again", (3,)),
        ("a row of totals", (5,)),
    ]


def test_a_workbooks_cells_keep_their_meaning(claims):
    rows = [
        ["supplier", "sku", "price", "released", "opens", "seen"],
        ["a", 4006381333931, 1.234, date(2021, 3, 4), time(9, 30), datetime(2021, 3, 4)],
        ["b", "007", "1.235", "25.03.2021", "2 pm", datetime(2021, 3, 4, 8)],
        ["b", "008", "9,99"],
        ["c", "008", 1e-12],
    ]
    found = claims(workbook(Offers=rows))
    assert [row[1] for row in found[::4]] == ["4006381333931", "007", "008"]
    assert [row[3] for row in found] == [
        *["1.234", "2021-03-04", "09:30", "2021-03-04T00:00"],
        *["1235", "2021-03-25", "14:00", "2021-03-04T08:00"],
        *["9.99", "0.000000000001"],
    ]


def test_a_workbook_with_a_sheet_per_provider(claims):
    book = workbook(Acme=[["sku", "price"], ["k", 5]], Bolt=[["SKU", "Price"], ["k", 6]])
    assert claims(book) == [("Acme", "k", "Price", "5"), ("Bolt", "k", "Price", "6")]


def test_a_stray_cell_far_out_in_a_workbook_is_refused_before_it_fills_memory(load):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, FRAME.columns)
        sheet.write("XFD1048576", "x")
    with pytest.raises(InputError, match="reaches to cell XFD1048576"):
        load(saved.getvalue())


def zipped(members):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def open_document(gap_rows, gap_columns):
    """Return an .ods of one claim, and a note that lies so far beyond it."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    gap = f'<table:table-cell table:number-columns-repeated="{gap_columns}"/>'
    rows = [
        (1, "".join(map(cell.format, ["provider", "object", "value"]))),
        (1, "".join(map(cell.format, "aox"))),
        (gap_rows, gap),
        (1, gap + cell.format("note")),
        (1_000_000, '<table:table-cell table:number-columns-repeated="1024"/>'),
    ]
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
    table = (
        f'<table:table table:name="s">{"".join(row.format(*each) for each in rows)}</table:table>'
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:spreadsheet>{table}</office:spreadsheet>",
        }
    )


def test_a_stray_cell_far_out_in_other_kinds_of_workbook(claims):
    assert claims(open_document(100, 30)) == [("a", "o", "value", "x")]
    with pytest.raises(InputError, match="reaches to cell CM1000003"):
        claims(open_document(1_000_000, 90))
    bounds = b"\x81\x01\x00\x94\x01\x10" + struct.pack("<4I", 0, 1_048_575, 0, 16_383)
    with pytest.raises(InputError, match="reaches to cell XFD1048576"):
        claims(zipped({"xl/worksheets/sheet1.bin": bounds}))


@pytest.mark.parametrize("units", ["-,-,kg", "(name),(code),[kg]", ",,kg"])
def test_a_row_of_units_is_no_claim(load, units):
    batch = load(f"supplier,sku,weight\n{units}\nAcme,k,1.5\n")
    assert batch.claims[:, :4].rows() == [("Acme", "k", "weight", "1.5")]
    assert [(each.reason, each.lines) for each in batch.skipped] == [("a row of units", (2,))]


def test_crowd_kits_frames(load):
    labels = pd.DataFrame({"task": [1, 1, 2], "worker": [7, 8, 7], "label": [0, 1, None]})
    truth = pd.Series([1], index=pd.Index([1], name="task"), name="true_label")
    batch = load(labels, gold=truth)
    assert batch.claims[:, :4].rows() == [("7", "1", "value", "0"), ("8", "1", "value", "1")]
    assert batch.gold.rows() == [("1", "value", "1")]
    assert (batch.attributes[0].type, batch.skipped[0].lines) == ("text", (3,))


def test_lists_of_authors_and_zoned_times_in_a_frame(load):
    at = pd.Timestamp("2020-01-01 01:00", tz="Europe/Paris")
    row = {"source": "a", "isbn": "x", "authors": ["Roe, Dirk", "Ann Cole"], "time": at}
    for frame in (pd.DataFrame([row]), pl.from_pandas(pd.DataFrame([row]))):
        found = load(frame).claims.select("value", "time").row(0)
        assert found == ("Ann Cole; Dirk Roe", datetime(2020, 1, 1))


@pytest.mark.parametrize(
    ("cells", "dtype", "texts"),
    [
        (["x", None, "y"], "category", ["x", "y"]),
        (["x", None, "x"], "string[python]", ["x", "x"]),
        ([7, None, 8], "Int64", ["7", "8"]),
        ([True, None, False], "boolean", ["true", "false"]),
        ([True, None, 1], object, ["true", "1"]),
        (["2020-01-02", None, "2020-01-03"], "datetime64[ns]", ["2020-01-02", "2020-01-03"]),
    ],
)
def test_pandas_columns_of_each_kind(load, cells, dtype, texts):
    values = pd.Series(cells, dtype=dtype)
    frame = pd.DataFrame({"provider": list("abc"), "object": "o", "value": values})
    assert load(frame).claims["text"].to_list() == texts


def test_graphs(load):
    signed = nx.DiGraph([(1, "b", {"weight": -2.5}), ("b", 1, {"weight": 1})])
    assert load(signed).links[:, :3].rows() == [("1", "b", -2.5), ("b", "1", 1)]
    assert load(nx.Graph([("a", "b")])).links[:, :3].rows() == [("a", "b", 1), ("b", "a", 1)]


def test_what_is_no_source_is_refused():
    with pytest.raises(UsageError, match="Cannot read a dict"):
        read([{"provider": ["a"]}])


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: No such file"):
        read([tmp_path / "absent.csv"])


def test_optional_libraries_are_not_imported(file):
    script = (
        "import sys; from graphtrust.readers.formats import format_names\n"
        "assert 'books' in format_names() and 'polars' not in sys.modules\n"
        "from graphtrust.readers import read; read(sys.argv[1:]).typed()\n"
        "assert not {'pandas', 'pyarrow', 'networkx'} & set(sys.modules)"
    )
    paths = file(CLEAN), file(SAVED["Excel"], "a.xlsx"), file(SAVED["Parquet"], "a.parquet")
    subprocess.run([sys.executable, "-c", script, *paths], check=True)

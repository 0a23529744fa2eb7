import csv
import io
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from graphtrust.demo import free_name, market, towns
from tests.cli.reference import commands
from tests.processes import finish, launch
from tests.tables import claims, stored_claims


@pytest.fixture(scope="module")
def demo():
    code, out, err = finish(launch("demo"))
    assert code == 0, err
    return out, err


def test_the_demo_overturns_a_majority_that_is_wrong(demo, cli):
    overturned = cli("query", "overturned", "--param", "dataset=demo", "--output", "json").rows[0]
    gold = "MATCH (o:Object {dataset: 'demo', name: $o, attribute: $a}) RETURN o.gold AS gold"
    parameters = [f"--param=o={overturned['object']}", f"--param=a={overturned['attribute']}"]

    assert overturned["object"] in demo[0]
    assert cli("query", gold, *parameters, "--output=json").rows == [{"gold": overturned["answer"]}]


def test_the_demo_finds_unstated_distrust_of_a_cheat(demo, cli):
    [link] = cli("trust", "list", "demo", "--limit", 1, "--output", "json").rows

    assert link["trustee"] in ("Gus", "Otto", "Vik")
    assert link["trustee"] in demo[0]
    assert link["probability"] < 0.1


def test_what_the_demo_says_to_type_works(demo, cli):
    suggested = [line for line in demo[1].splitlines() if line.startswith("Next: graphtrust ")]

    assert len(suggested) >= 3
    for line in suggested:
        if "browse" not in line:
            assert cli(*shlex.split(line)[2:]).out


def test_the_demo_keeps_out_of_a_users_own_data_set(demo, graph):
    assert free_name(graph) == "demo"
    graph.query("CREATE (:Provider {dataset: 'demo', name: 'mine'})", write=True)
    try:
        assert free_name(graph) == "demo-2"
    finally:
        graph.query("MATCH (p:Provider {dataset: 'demo', name: 'mine'}) DELETE p", write=True)


@pytest.mark.parametrize(
    "command",
    [
        "datasets",
        "query --list",
        "facts list demo",
        "facts providers demo",
        "facts review demo",
        "facts evaluate demo --method sums",
        "facts find demo --no-write --method investment --set growth=1.1 --attribute river",
        "facts explain demo Ashby --attribute river",
        "trust list demo --user Gus --below 0.5",
        "trust users demo --sort ability_sd --descending",
        "trust explain demo Otto",
        "trust explain demo Ada Otto",
        "trust evaluate demo --model taf --split random",
        "trust infer demo --no-write --model naive",
    ],
)
def test_rows_come_as_a_table_that_fits_or_whole_as_csv_and_json(demo, cli, command):
    table, as_csv, as_json = (
        cli(*command.split(), "--output", output) for output in ("table", "csv", "json")
    )

    assert max(map(len, table.out.splitlines())) <= 80
    assert table.err.splitlines()[-1].startswith("Next: graphtrust ")
    records = list(csv.DictReader(io.StringIO(as_csv.out)))
    assert [list(record) for record in records] == [list(row) for row in as_json.rows] != []


def test_a_table_says_how_many_rows_it_left_out(demo, cli):
    assert "80 more rows" in cli("facts", "list", "demo").err
    assert len(cli("facts", "list", "demo", "--output", "json").rows) == 100


@pytest.mark.parametrize(
    ("command", "mend"),
    [
        ("facts list nowhere", "There are: "),
        ("facts find demo --method guess", "truthfinder"),
        ("facts find demo --set rho", "KEY=VALUE"),
        ("facts find demo --method voting --set rho=1", "no setting"),
        ("facts find demo --method truthfinder --set rho=nan", "from 0 to 1"),
        ("facts find demo --exclude nobody", "no provider"),
        ("facts explain demo Ashby", "--attribute"),
        ("facts explain demo Nowhere", "no answer"),
        ("trust users demo --sort height", "standing"),
        ("trust list demo --user nobody", "no user"),
        ("trust list demo --below 2", "from 0 to 1"),
        ("load demo", "Nothing to load"),
        ("load demo absent.csv", "absent.csv"),
        ("query no-such-query", "--list"),
        ("query overturned", "--param dataset="),
        ("query overturned --param dataset=demo --param limit=99999999999999999999", "limit"),
        ("query overturned --param dataset=demo --param limit=-1", "limit"),
        ("query 'RETURN 1 +'", "Invalid input"),
        ("facts list caf\udce9", "UTF-8"),
        ("query 'CREATE ()'", "--write"),
        ("export demo --to out.docx", ".csv"),
        ("export demo --to no/such/folder.csv", "folder"),
        ("db restore absent.dump --overwrite", "absent.dump"),
    ],
)
def test_a_mistake_gets_its_cause_and_mend(demo, cli, command, mend):
    outcome = cli(*shlex.split(command), fails=True)

    assert mend in outcome.err
    assert not outcome.out


def test_drop_asks_first(cli, graph, name, monkeypatch):
    graph.load(name, claims("a,o,x"))

    monkeypatch.setattr(sys, "stdin", io.StringIO("n\n"))
    cli("drop", name, fails=True)
    assert stored_claims(graph, name) == "a,o,x"
    cli("drop", name, "--yes")
    assert stored_claims(graph, name) == ""


def test_users_text_is_neither_markup_nor_a_control_code(cli, graph, name):
    graph.load(name, claims("[red]a,:smile:,\x1b[2J[/b]x")).find_facts()

    assert "[red]a" in cli("facts", "providers", name).out
    shown = cli("facts", "explain", name, ":smile:")
    assert r"\x1b[2J[/b]x" in shown.out
    assert "\x1b" not in shown.out + shown.err
    assert ":smile:" in cli("facts", "list", name).out


def test_a_table_survives_an_output_that_is_not_unicode(graph):
    code, out, _ = finish(launch("query", "RETURN '東京' AS city", PYTHONIOENCODING="cp1252"))

    assert (code, out.split()) == (0, ["city", r"\u6771\u4eac"])


def test_a_file_loads_from_a_folder_whose_name_is_not_unicode(graph, name, tmp_path, monkeypatch):
    (tmp_path / "caf\udce9").mkdir()
    monkeypatch.chdir(tmp_path / "caf\udce9")
    Path("claims.csv").write_text("provider,object,value\na,o,x\n")
    graph.load(name, "claims.csv")

    assert stored_claims(graph, name) == "a,o,x"


def test_a_review_file_is_filled_in_and_loaded_back(cli, graph, name, tmp_path):
    graph.load(name, claims("a,=o,x b,=o,y a,p,z b,p,z")).find_facts()
    cli("facts", "review", name, "--to", tmp_path / "check.csv")
    cli("facts", "review", name, "--to", tmp_path / "check.csv", fails=True)
    text = (tmp_path / "check.csv").read_text()
    (tmp_path / "check.csv").write_text(text.replace("'=o,value,,", "'=o,value,y,"))

    cli("load", name, "--known", tmp_path / "check.csv")

    answer = cli("facts", "find", name, "--output", "json").rows[0]
    assert (answer["object"], answer["value"], answer["confidence"]) == ("=o", "y", 1)


@pytest.mark.parametrize("command", [each.command_path for each in commands()])
def test_every_help_has_an_example(cli, command):
    assert "Example:\n    graphtrust " in cli(*command.split()[1:], "--help").out


def test_help_imports_nothing_heavy():
    code = "import sys, graphtrust.cli.main; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert not {"numpy", "polars", "neo4j", "numba", "scipy"} & set(imported)


def test_the_shell_completes_commands():
    typed = {"COMP_WORDS": "graphtrust facts pro", "COMP_CWORD": 2}

    assert finish(launch(_GRAPHTRUST_COMPLETE="complete_bash", **typed))[1].split() == ["providers"]


def test_runs_take_the_limit_that_their_tables_offer(graph, cli, name):
    graph.load(name, towns()[0], *market())

    for run in (["facts", "find"], ["trust", "infer", "--model", "naive"]):
        assert len(cli(*run, name, "--no-write", "--limit", "3", "--output", "json").rows) == 3


def test_the_providers_table_leads_to_the_copiers(graph, cli, name):
    graph.load(name, towns()[0]).find_facts()

    assert "query copier-rings" in cli("facts", "providers", name).err

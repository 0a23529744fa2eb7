import json
import webbrowser
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import neo4j
import polars as pl
import pytest

from graphtrust.cookbook import recipes
from graphtrust.errors import NotFoundError, UsageError

ODD_NAMES = [
    'O\'Brien "the" \\',
    '"}) DETACH DELETE p //',
    "$dataset; \\u0022 `x`",
    "a&b=c#d+e%20 ?",
    "thin\u2009space\n\x1b[31m 東京 🦊",
]


def claims(rows):
    return pl.DataFrame(rows, ["provider", "object", "value"], orient="row")


@pytest.fixture(scope="module")
def draw(local_server):
    login = local_server.start()
    with neo4j.GraphDatabase.driver(login.uri, auth=(login.username, login.password)) as driver:
        yield lambda view: driver.execute_query(view.query, result_transformer_=neo4j.Result.graph)


@pytest.fixture
def opened_pages(monkeypatch):
    pages = []
    monkeypatch.setattr(webbrowser, "open", lambda url: pages.append(url) or True)
    monkeypatch.setattr("sys.platform", "linux")
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.delenv(variable, raising=False)
    return pages


def test_browser_logs_in_and_draws_styled_graphs(graph, shown, tab, local_server, name):
    view = graph.browse(shown.name)
    style = json.loads(Path(view.style).read_text())
    tab.log_in(view.url, local_server.home.password)

    nodes, _ = tab.picture()
    first = graph.query("overturned", {"dataset": shown.name}).row(0, named=True)
    assert nodes[first["answer"]] == style["node.Best"]["color"]
    assert nodes[first["majority"]] == style["node.Fact"]["color"]
    assert nodes[f"{first['object']} {first['attribute']}"] == style["node.Object"]["color"]
    assert style["node.Provider"]["color"] in nodes.values()

    tab.run(f':param {{dataset: "{shown.name}", user: "Otto", limit: 6}}')
    nodes, edges = tab.picture(recipes()["draw-user"].cypher)
    kinds = ("TRUSTS", "DISTRUSTS", "INFERRED_TRUST")
    assert "Otto" in nodes
    assert {colour for _, colour in edges} == {style[f"relationship.{k}"]["color"] for k in kinds}
    assert len(edges) <= 3 * 6

    table = tab.run(recipes()["overturned"].cypher)
    table.get_by_text(first["object"]).first.wait_for()

    odd = " ".join(ODD_NAMES)
    graph.load(name, claims([("atlas", odd, "found")]))
    tab.page.goto(graph.browse(name, object=odd).url)  # The login is remembered.
    tab.page.get_by_text(":config autoComplete").wait_for()
    assert "found" in tab.picture()[0]

    # As on a user's own server.
    tab.run(
        ":style " + Path(view.style).read_text().replace(style["node.Best"]["color"], "#123456")
    )
    assert "#123456" in tab.picture(view.query)[0].values()

    assert tab.outside == []
    assert all("Content Security Policy" in error for error in tab.errors)


def test_the_style_gives_each_label_its_own_colour_and_a_caption(graph, shown):
    style = json.loads(Path(graph.browse(shown.name).style).read_text())
    query = "MATCH (n {dataset: $name}) UNWIND labels(n) AS label RETURN DISTINCT label"
    rules = [style[f"node.{label}"] for label in graph.query(query, {"name": shown.name})["label"]]
    assert len({rule["color"] for rule in rules}) == len(rules) >= 12
    assert all(rule["caption"] for rule in rules)


@pytest.mark.parametrize("odd", ODD_NAMES)
def test_a_name_stays_text_in_the_query_and_the_address(graph, name, draw, odd):
    dataset = f'{name} "$user\\'
    graph.load(dataset, claims([(odd, odd, "x"), ("other", "thing", "y")]))
    for role in ("object", "provider"):
        view = graph.browse(dataset, **{role: odd})
        assert parse_qs(urlsplit(view.url).query)["arg"] == [view.query]
        assert {node.get("name") for node in draw(view).nodes} <= {odd, None}
        assert odd in {node["name"] for node in draw(view).nodes if role.title() in node.labels}


def test_a_hub_is_capped(graph, name, draw):
    many = [str(number) for number in range(500)]
    rows = [("hub", each, "x") for each in many] + [(each, "hub", each[:1]) for each in many]
    links = pl.DataFrame({"truster": many, "trustee": "hub", "sign": [1, -1] * 250})
    ratings = pl.DataFrame({"rater": many, "contributor": "hub", "rating": 3})
    graph.load(name, claims(rows), links, ratings)
    for role in ("object", "provider", "user"):
        assert 5 < len(draw(graph.browse(name, **{role: "hub"})).nodes) <= 40


@pytest.mark.parametrize(
    ("columns", "row", "edge"),
    [
        (["provider", "object", "value"], ("a", "b", "x"), "CLAIMS"),
        (["truster", "trustee", "sign"], ("a", "b", -1), "DISTRUSTS"),
        (["rater", "contributor", "rating"], ("a", "b", 5), "RATED"),
    ],
)
def test_evidence_alone_is_drawn(graph, name, draw, columns, row, edge):
    graph.load(name, pl.DataFrame([row], columns, orient="row"))
    assert edge in {each.type for each in draw(graph.browse(name)).relationships}


def test_a_wrong_request_says_why(graph, shown):
    with pytest.raises(NotFoundError, match="has no provider 'Otto'"):
        graph.browse(shown.name, provider="Otto")
    with pytest.raises(UsageError, match="only one"):
        graph.browse(shown.name, object="Ashby", user="Otto")


def test_the_command_opens_the_address_only_on_a_display(
    cli, shown, local_server, opened_pages, monkeypatch
):
    printed = cli("browse", shown.name, "--user", "Otto")
    assert printed.out.startswith(f"http://127.0.0.1:{local_server.home.ports.http}/browser/?")
    assert "graphtrust db credentials" in printed.err
    assert local_server.home.password not in printed.out + printed.err
    assert opened_pages == []
    monkeypatch.setenv("DISPLAY", ":0")
    cli("browse", shown.name, "--user", "Otto")
    assert opened_pages == [printed.out.strip()]


def test_a_query_too_long_for_an_address_is_printed(cli, graph, name, opened_pages):
    long = "東" * 1200
    graph.load(name, claims([("a", long, "x")]))
    address, query = cli("browse", name, "--object", long).out.split("\n", 1)
    assert len(address) < 100
    assert long in query


def test_a_users_own_server_gets_the_style_file_and_the_query(
    cli, graph, shown, local_server, opened_pages, monkeypatch
):
    login, view = local_server.start(), graph.browse(shown.name)
    monkeypatch.setenv("NEO4J_URI", login.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", login.password)
    monkeypatch.setenv("DISPLAY", ":0")
    printed = cli("browse", shown.name)
    assert printed.out.strip() == view.query
    assert view.style in printed.err
    assert opened_pages == []

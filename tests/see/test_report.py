import html
import re

import polars as pl
import pytest

from graphtrust import __version__, demo
from graphtrust.verbs import report

ODD = "<img src=x onerror=alert(1)>"
ODD_USER = "$x^$ 東京\x1b</text>"


def words(path, section=None):
    page = path.read_text(encoding="utf-8").partition("<body>")[2]
    if section:
        page = page.partition(f'<section id="{section}">')[2].partition("</section>")[0]
    page = re.sub(r"</?(bdi|a|b|span)\b[^>]*>", "", page)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def claims(*rows):
    return pl.DataFrame(rows, ["provider", "object", "value"], orient="row")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "report.html"


@pytest.fixture(scope="module")
def written(shown, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "shown.html"
    shown.report(path)
    return path


def test_it_opens_with_no_error_and_no_request(written, tab, local_server):
    tab.page.goto(written.as_uri())
    assert (tab.errors, tab.requests) == ([], [written.as_uri()])
    assert tab.page.locator("script").count() == 0
    assert local_server.home.password not in written.read_text(encoding="utf-8")
    sections = tab.page.locator("section").evaluate_all("all => all.map(each => each.id)")
    assert [each for each in sections if each != "copiers"] == [
        *("findings", "providers", "clusters", "overturned", "doubtful", "gold", "suspects"),
        *("neighbourhood", "distrust", "trial", "ratios", "making"),
    ]
    text = tab.page.inner_text("body")
    for title in ("Calibration", "Convergence", *(f"Figure {number}" for number in range(6, 10))):
        assert title in text
    for link in tab.page.locator("a").all():
        assert tab.page.locator(link.get_attribute("href")).count() == 1
    tab.page.set_viewport_size({"width": 420, "height": 800})
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 420


def test_its_numbers_are_those_of_the_results(graph, shown, written):
    findings = words(written, "findings")
    accuracy = dict(shown.evaluate_facts(clustering="given").select("method", "accuracy").rows())
    shown_accuracy = re.search(r"([\d.]+)% accurate on the 100 objects.*?([\d.]+)%", findings)
    assert [float(each) / 100 for each in shown_accuracy.groups()] == pytest.approx(
        [accuracy["auto"], accuracy["voting"]], abs=0.001
    )
    overturned = graph.query("overturned", {"dataset": shown.name})
    assert f"overturned on {len(overturned)} objects. For {overturned['object'][0]}" in findings
    assert f"{(shown.facts()['confidence'] >= 0.9).sum()} of 100 answers" in findings
    assert f"{shown.providers()['provider'][0]} is the most trusted" in findings
    links = shown.links()
    assert f"{(links['probability'] < 0.5).sum()} of {len(links)} unstated" in findings
    suspects = shown.users().filter(pl.col("standing") < 0.5)["user"]
    assert re.findall(r"(\w+) 0\.\d\d ", words(written, "suspects")) == list(suspects)
    assert "Seed 0" in words(written, "making")
    assert __version__ in words(written, "making")
    assert "out of date" not in findings


def test_copiers_are_named(graph, name, path):
    data = graph.load(name, claims(*((each, "o", "x") for each in "abc")))
    data.find_facts(method="voting")
    graph.query(
        "MATCH (a:Provider {dataset: $name, name: 'a'}), (c:Provider {dataset: $name, name: 'c'}) "
        "CREATE (c)-[:COPIES {probability: 0.75}]->(a)",
        {"name": name},
        write=True,
    )
    data.report(path)
    assert "2 providers are linked by copying: a and c." in words(path, "findings")
    assert "c a 75%" in words(path, "copiers")


def test_users_text_stays_text(graph, name, path, tab):
    long = "w" * 3000
    rows = claims((ODD, ODD, ODD), (long, ODD, long), (ODD, long, "{{ 7 * 7 }}"), ("b", long, "y"))
    links = pl.DataFrame({"truster": [ODD, "b"], "trustee": ODD_USER, "sign": -1})
    data = graph.load(f"{name} <i>", rows.with_columns(group="object"), links)
    data.find_facts(method="voting", clustering="given")
    data.infer_trust(model="taf")
    data.report(path)
    tab.page.goto(path.as_uri())
    assert tab.errors == []
    assert tab.page.locator("img, i").count() == 0
    assert tab.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    text = tab.page.inner_text("body")
    assert all(each in text for each in (ODD, "{{ 7 * 7 }}", "$x^$ 東京\\x1b</text>"))
    assert "w" * 101 not in text
    assert "$x^$ 東京" in tab.page.locator("svg.ego").text_content()
    assert "This could not be tested" in text


def test_large_evidence_is_sampled_and_the_page_stays_small(graph, name, path, monkeypatch):
    monkeypatch.setattr(report, "MOST_CLAIMS", 1500)
    monkeypatch.setattr(report, "MOST_OPINIONS", 1500)
    rows = claims(*((f"p{n % 599}", f"o{n // 3}", f"v{n % 4 // 2}") for n in range(6000)))
    pairs = pl.DataFrame(
        [(f"u{n % 199}", f"u{n // 15}", 1 if n // 15 % 5 else -1) for n in range(3000)],
        ["truster", "trustee", "sign"],
        orient="row",
    )
    ratings = pairs.select(rater="truster", contributor="trustee", rating=pl.col("sign") + 3)
    gold = rows.select("object", value=pl.lit("v0")).unique()
    data = graph.load(name, rows.with_columns(group="object"), pairs, ratings, gold=gold)
    data.find_facts(method="sums", clustering="given")
    data.infer_trust(model="taf")
    data.report(path)
    assert path.stat().st_size < 300_000
    assert "on the 2,000 objects with a gold answer" in words(path, "findings")
    assert "a sample of 25% of the objects" in words(path, "gold")
    assert re.search(r"voting [\d.]+% 500\b", words(path, "gold"))
    assert "sample of 50% of the users" in words(path, "trial")
    assert 500 < int(re.search(r"signs of (\d+)", words(path, "trial"))[1]) < 1000


def test_known_answers_and_excluded_providers_are_not_scored(graph, name, path):
    rows = claims(*((p, o, "x" if p == "a" else "y") for p in "abc" for o in ("o1", "o2")))
    gold = pl.DataFrame({"object": ["o1", "o2"], "value": "x"})
    data = graph.load(name, rows, gold=gold, known=pl.DataFrame({"object": "o2", "value": "z"}))
    data.find_facts(method="sums", exclude=["b", "c"])
    data.report(path)
    expected = "100.0% accurate on the 1 object with a gold answer. A plain vote scores 100.0%."
    assert expected in words(path, "findings")


def test_results_that_are_out_of_date_say_so(graph, name, path):
    (towns, gold), (_, links) = demo.towns(), demo.market()
    data = graph.load(name, towns, links, gold=gold)
    data.find_facts(method="voting")
    data.infer_trust(model="taf")
    graph.load(name, towns.head(300).with_columns(value=pl.lit("1")), replace=True)
    data.report(path)
    assert "The facts results are out of date" in words(path, "findings")
    assert "The trust results are out of date" not in words(path, "findings")


def test_ratings_alone_make_a_report(graph, name, path):
    data = graph.load(name, demo.market()[0])
    data.infer_trust(model="taf")
    data.report(path)
    assert "Load links" in words(path, "trial")
    assert "Otto" in words(path, "suspects")


def test_the_command_refuses_what_it_cannot_write(cli, graph, name, path):
    data = graph.load(name, claims(("a", "o", "x")))
    assert "graphtrust facts find" in cli("report", name, "--to", path, fails=True).err
    data.find_facts()
    precious = path.with_name("claims.csv")
    assert ".html" in cli("report", name, "--to", precious, fails=True).err
    assert list(path.parent.iterdir()) == []
    assert "Next:" in cli("report", name, "--to", path).err
    assert "1 provider 1 object 1 claim" in words(path)

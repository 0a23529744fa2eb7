from graphtrust.store.difference import Tally
from tests.tables import ask, census, content, links, ratings

STATED = """MATCH (a {dataset: $d})-[link:TRUSTS|DISTRUSTS]->(b)
            RETURN a.name, type(link), b.name, link.weight ORDER BY a.name, b.name"""
RATED = """MATCH (a:Rater {dataset: $d})-[r:RATED]->(i:Item)<-[:CONTRIBUTED]-(b:Contributor)
           RETURN a.name, b.name, i.name, r.rating ORDER BY a.name, b.name, i.name, r.rating"""


def test_a_link_supersedes_the_stored_one_unless_it_is_older(graph, name):
    graph.load(name, links("a,b,1,2021-01-01 a,c,-2,2021-01-01", ",time"))
    summary = graph.load(name, links("a,b,-3,2022-01-01 a,c,5,2020-01-01", ",time")).loaded

    assert ask(graph, name, STATED) == [("a", "DISTRUSTS", "b", -3), ("a", "DISTRUSTS", "c", -2)]
    assert summary.tallies["links"] == Tally(loaded=1, superseded=1, replaced=1)


def test_an_item_is_its_contributor_and_name(graph, name):
    graph.load(name, ratings("a,b,5,post a,c,4,post d,b,1,post", ",item"))
    graph.load(name, ratings("a,b,2,post", ",item"))

    assert ask(graph, name, RATED) == [
        ("a", "b", "post", 2),
        ("a", "c", "post", 4),
        ("d", "b", "post", 1),
    ]
    assert census(graph, name)["Item"] == 2


def test_without_items_every_row_counts_but_only_once(graph, name):
    rows = ratings("a,b,5 a,b,5 a,b,1")
    before = content(graph.load(name, rows))
    again = graph.load(name, rows)

    assert [row[-1] for row in ask(graph, name, RATED)] == [1, 5, 5]
    assert content(again) == before
    assert again.loaded.tallies["ratings"] == Tally(repeated=3)


def test_replace_touches_only_the_kind_that_the_input_holds(graph, name):
    graph.load(name, ratings("a,b,5,i c,b,3,i b,d,1,j", ",item"), links("a,c,1"))
    graph.load(name, ratings("a,b,5,i", ",item"), replace=True)

    assert census(graph, name) == {
        **{"Dataset": 1, "User": 3, "Rater": 1, "Contributor": 1, "Item": 1},
        **{"RATED": 1, "CONTRIBUTED": 1, "TRUSTS": 1},
    }


def test_replace_providers_takes_raters_and_trusters_for_providers(graph, name):
    graph.load(name, ratings("a,b,5 a,c,4 d,c,3"), links("a,b,1 a,c,1 d,c,-1"))
    graph.load(name, ratings("a,b,2"), links("a,b,1"), replace_providers=True)

    assert ask(graph, name, RATED) == [("a", "b", None, 2), ("d", "c", None, 3)]
    assert ask(graph, name, STATED) == [("a", "TRUSTS", "b", 1), ("d", "DISTRUSTS", "c", -1)]


def test_what_users_say_of_themselves_is_kept(graph, name):
    graph.load(name, links("a,a,1 a,b,-1"))

    assert ask(graph, name, STATED) == [("a", "TRUSTS", "a", 1), ("a", "DISTRUSTS", "b", -1)]

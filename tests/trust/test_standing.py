import pytest

from benchmarks.planted_network import World, plant
from graphtrust.trust.infer import infer
from graphtrust.trust.options import InferOptions
from tests.trust.networks import friends, network

TAF = InferOptions("taf", settings={"max_sweeps": 32})
HONEST = friends("h", 8)


def standings(links):
    return dict(infer(network(links), TAF).users.select("user", "standing").rows())


@pytest.mark.parametrize("mob", ["fresh", "distrusted", "ring"])
def test_a_pile_on_by_bad_accounts_does_not_sink_a_good_one(mob):
    links = [*HONEST, ("h1", "cheat", -1), ("h2", "cheat", -1)]
    links += [(f"m{n}", "h0", -1) for n in range(12)]
    if mob != "fresh":
        links += [(f"h{(n + k) % 7 + 1}", f"m{n}", -1) for n in range(12) for k in range(3)]
    if mob == "ring":
        links += friends("m", 12)
    found = standings(links)
    assert found["h0"] > 0.85
    assert found["cheat"] < 0.4


def test_stronger_and_later_distrust_weighs_more():
    links = [(*link, day) for day, link in enumerate(HONEST)]
    links += [("h0", "usual", -1, 30), ("h0", "strong", -10, 30), ("h0", "late", -1, 55)]
    found = standings(links)
    assert max(found["strong"], found["late"]) < found["usual"] < found["h1"]


def test_inferred_distrust_counts_without_any_link_to_the_account():
    ratings = [(f"h{n}", c, 1 if c == "poor" else 5) for n in range(8) for c in ("poor", "fine")]
    users = infer(network(HONEST, ratings * 3), TAF).users
    assert users["user"][0] == "poor"


def test_a_ring_that_praises_itself_ranks_low():
    planted = plant(World(pairs=10_000, ring=10))
    worst = infer(planted.network, TAF).users["user"].head(30)
    assert worst.is_in(planted.ring).sum() >= 5

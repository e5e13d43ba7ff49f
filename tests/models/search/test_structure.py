import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from partwise.models.search.structure import Structure, amount, line_table
from partwise.schemas.bom import BomLine


def structure(edges):
    return Structure(
        line_table([BomLine(parent, item, item, None, count) for parent, item, count in edges])
    )


def uses_of(edges, *items):
    return list(structure(edges).uses(np.flatnonzero([edge[1] in items for edge in edges])))


@pytest.mark.parametrize(
    ("text", "number"),
    {"4": 4, "2 EA": 2, "0.5 m": 0.5, "1.2E+03": 1200, "1/2": 0.5, ".5": 0.5}.items(),
)
def test_amounts(text, number):
    assert amount(text) == number


@pytest.mark.parametrize("text", ["AR", "A/R", "REF", "?", "-1", "nan", "inf", "1/0", "2-4"])
def test_what_is_no_amount(text):
    assert amount(text) is None


def test_a_thousand_vehicles_agree_with_walking_every_route():
    chance = random.Random(0)
    levels = [
        [f"{name}{n}" for n in range(size)]
        for name, size in zip("VABP", (1000, 60, 40, 90), strict=True)
    ]
    edges = [
        (parent, item, chance.choice(["1", "1", "2", "4", "0.5", "AR", "0"]))
        for depth, parents in enumerate(levels[:-1])
        for parent in parents
        for item in chance.sample(levels[depth + 1], 3) + chance.sample(levels[-1], 1)
    ]
    # Cycles of two and of one, which vehicles reach from either side.
    edges += [("B0", "B1", "2"), ("B1", "B0", "3"), ("B2", "B2", "5")]
    below, wanted = defaultdict(list), set(levels[-1][:12])
    for parent, item, quantity in edges:
        below[parent].append((item, quantity))

    def walk(path, total):
        for item, quantity in below[path[-1]]:
            if quantity != "0" and item not in path:
                each = None if total is None or quantity == "AR" else total * float(quantity)
                yield (*path, item), each
                yield from walk((*path, item), each)

    routes = [
        route for vehicle in levels[0] for route in walk((vehicle,), 1) if route[0][-1] in wanted
    ]
    totals, counts = Counter(), Counter((path[0], path[-1]) for path, _ in routes)
    for path, each in routes:
        totals[path[0], path[-1]] += each or 0
    uncounted = {(path[0], path[-1]) for path, each in routes if each is None}

    found = [use for use in uses_of(edges, *wanted) if use.product.startswith("V")]
    assert {(use.product, use.part) for use in found} == set(counts)
    assert len({use.product for use in found}) > 900
    assert sorted(map(sorted, structure(edges).cycles)) == [["B0", "B1"], ["B2"]]
    through_cycle = {path[0] for path, _ in routes if {"B0", "B1"} <= set(path)}
    all_routes = set(routes)
    for use in found:
        key = use.product, use.part
        assert all(
            ((use.product, *route.path), route.quantity) in all_routes for route in use.routes
        )
        if use.product not in through_cycle:
            assert (use.quantity, use.uncounted, use.route_count) == (
                totals[key],
                key in uncounted,
                counts[key],
            )


def test_a_cycle_is_entered_from_either_side_and_never_gone_round():
    edges = [("V1", "A", "1"), ("V2", "B", "1"), ("A", "B", "2"), ("B", "A", "3"), ("A", "P", "5")]
    assert [(use.product, use.quantity) for use in uses_of(edges, "P")] == [("V1", 5), ("V2", 15)]
    assert [use.product for use in uses_of(edges[2:], "P")] == ["A"]


def test_depth_and_the_number_of_routes_cost_little():
    edges = [(f"N{n}", f"N{n + 1}", "1") for n in range(3000)] + [
        (f"N{n}", f"N{n + 1}", "1") for n in range(60)
    ]
    [use] = uses_of(edges, "N3000")
    assert (use.route_count, use.quantity, len(use.routes)) == (2**60, 2**60, 5)

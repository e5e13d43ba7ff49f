"""Which products hold some lines of a bill of materials, by which routes, and how many."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from partwise.schemas.bom import BomLine, Route, Use
from partwise.schemas.taxonomy import SEPARATOR

_ROUTES_SHOWN = 5
_AMOUNT = re.compile(r"(\d{0,15}\.?\d{1,15}(?:[eE][-+]?\d\d?)?)(?:/([1-9]\d{0,3}))?\s*[^\W\d]*\.?")


def amount(quantity: str) -> float | None:
    """The number in `4`, `0.5 m` or `1/2`; None for `AR` and the like."""
    found = _AMOUNT.fullmatch(quantity)
    return float(found[1]) / int(found[2] or 1) if found else None


class Structure:
    """A line whose quantity is zero is not fitted, and leads nowhere."""

    def __init__(self, lines: Sequence[BomLine]) -> None:
        self.lines = lines
        amounts = {text: amount(text) for text in {line.quantity for line in lines}}
        self._amounts = [amounts[line.quantity] for line in lines]
        self._descriptions = {
            line.item: line.description for line in reversed(lines) if line.description
        }
        self._uses: dict[str, list[tuple[str, int]]] = defaultdict(list)
        edges = [(line.parent, line.item) for line in lines if line.parent is not None]
        for at, line in enumerate(lines):
            if line.parent is not None and self._amounts[at] != 0:
                self._uses[line.item].append((line.parent, at))
        self.products, self.cycles = _tops_and_cycles(edges)
        """Products are what nothing else holds. Each cycle is some items that hold one another."""

    def description(self, line: BomLine) -> str | None:
        """A line's own, or else the first that its item has."""
        return line.description or self._descriptions.get(line.item)

    def uses(self, matching: Iterable[int]) -> Iterator[Use]:
        """By product, each item of the `matching` lines. No route goes round a cycle."""
        wanted = {at for at in matching if self._amounts[at] != 0}
        leading: dict[str, list[int]] = defaultdict(list)
        needed, seen = set(wanted), set[str | None]([None])
        waiting = [self.lines[at].parent for at in wanted]
        while waiting:
            if (item := waiting.pop()) not in seen:
                seen.add(item)
                for parent, at in self._uses.get(item or "", ()):
                    needed.add(at)
                    waiting.append(parent)
        for at in sorted(needed):
            leading[self.lines[at].parent or ""].append(at)
        for product in self.products:
            if product in leading:
                yield from self._within(product, leading, wanted)

    def _within(
        self, product: str, leading: dict[str, list[int]], wanted: set[int]
    ) -> Iterator[Use]:
        order = self._top_down(product, leading)
        place = {item: at for at, item in enumerate(order)}
        # Per item: the counted quantity, whether there is more, and the number of routes.
        totals = {product: (1.0, False, 1)}
        found: dict[str, tuple[float, bool, int]] = {}
        into: dict[str, list[int]] = defaultdict(list)
        for parent in order:
            counted, uncounted, routes = totals[parent]
            for at in leading.get(parent, ()):
                item, each = self.lines[at].item, self._amounts[at]
                if place[item] > place[parent]:
                    into[item].append(at)
                    for sums in (totals, found) if at in wanted else (totals,):
                        before = sums.get(item, (0.0, False, 0))
                        more = before[1] or uncounted or each is None
                        sums[item] = (before[0] + counted * (each or 0), more, before[2] + routes)
        for item in sorted(found):
            last = [at for at in into[item] if at in wanted]
            line = self.lines[last[0]]
            yield Use(
                product,
                self._descriptions.get(product),
                _label(line),
                self.description(line),
                *found[item],
                tuple(islice(self._routes(last, into), _ROUTES_SHOWN)),
            )

    def _top_down(self, product: str, leading: dict[str, list[int]]) -> list[str]:
        """Each item after those that hold it, but for the lines that close a cycle."""
        finished, seen = [], {product}
        stack = [(product, iter(leading[product]))]
        while stack:
            items = (self.lines[at].item for at in stack[-1][1])
            item = next((item for item in items if item not in seen), None)
            if item is None:
                finished.append(stack.pop()[0])
            else:
                seen.add(item)
                stack.append((item, iter(leading.get(item, ()))))
        return finished[::-1]

    def _routes(self, last: Sequence[int], into: dict[str, list[int]]) -> Iterator[Route]:
        stack: list[tuple[int, ...]] = [(at,) for at in reversed(last)]
        while stack:
            route = stack.pop()
            if above := into.get(self.lines[route[0]].parent or ""):
                stack += [(at, *route) for at in reversed(above)]
                continue
            amounts = [self._amounts[at] for at in route]
            yield Route(
                tuple(_label(self.lines[at]) for at in route),
                tuple(self.lines[at].quantity for at in route),
                None if None in amounts else math.prod(filter(None, amounts)),
            )


def _label(line: BomLine) -> str:
    return line.number or line.item.removeprefix(f"{line.parent}{SEPARATOR}")


def _tops_and_cycles(edges: Sequence[tuple[str, str]]) -> tuple[list[str], list[list[str]]]:
    """A cycle that nothing holds has its first-listed item as a product."""
    if not edges:
        return [], []
    number: dict[str, int] = {}
    pairs = np.array([[number.setdefault(name, len(number)) for name in edge] for edge in edges])
    names, (parents, items) = list(number), pairs.T
    graph = sparse.csr_array((np.ones(len(pairs)), (parents, items)), shape=(len(names),) * 2)
    group = connected_components(graph, connection="strong")[1]
    within = group[parents] == group[items]
    groups, firsts = np.unique(group, return_index=True)
    cycles = defaultdict(list)
    for member in np.flatnonzero(np.isin(group, group[items[within]])):
        cycles[group[member]].append(names[member])
    tops = firsts[~np.isin(groups, group[items[~within]])]
    return sorted(names[top] for top in tops), list(cycles.values())

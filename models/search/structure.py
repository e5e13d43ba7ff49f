"""Which products hold some lines of a bill of materials, by which routes, and how many."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra

from partwise.models.text.codes import text_codes
from partwise.schemas.bom import BomLine, Route, Use
from partwise.schemas.taxonomy import SEPARATOR

Places = NDArray[np.int64]

LINE_SCHEMA = pa.schema(dict.fromkeys(BomLine.__struct_fields__, pa.string()))
_ROUTES_SHOWN = 5
_AMOUNT = re.compile(r"(\d{0,15}\.?\d{1,15}(?:[eE][-+]?\d\d?)?)(?:/([1-9]\d{0,3}))?\s*[^\W\d]*\.?")


def amount(quantity: str) -> float | None:
    """The number in `4`, `0.5 m` or `1/2`; None for `AR` and the like."""
    found = _AMOUNT.fullmatch(quantity)
    return float(found[1]) / int(found[2] or 1) if found else None


def line_table(lines: Sequence[BomLine]) -> pa.Table:
    return pa.table([list(map(attrgetter(name), lines)) for name in LINE_SCHEMA.names], LINE_SCHEMA)


class Structure:
    """A line whose quantity is zero is not fitted, and leads nowhere."""

    def __init__(self, lines: pa.Table) -> None:
        lines = lines.combine_chunks()
        both = pa.chunked_array([*lines["parent"].chunks, *lines["item"].chunks], pa.string())
        self._parents, self._items = parents, items = text_codes(both).reshape(2, -1)
        named, firsts = np.unique(np.concatenate([parents, items]), return_index=True)
        self._names = both.take(firsts[named >= 0]).combine_chunks()

        described = np.flatnonzero(lines["description"].is_valid().to_numpy())
        first = np.full(len(self._names), len(lines))
        np.minimum.at(first, items[described], described)
        self._descriptions = lines["description"].take(pa.array(first, mask=first == len(lines)))
        filled = pc.coalesce(lines["description"], self._descriptions.take(items))
        self.lines = lines.set_column(LINE_SCHEMA.names.index("description"), "description", filled)
        """One with no description has the first that its item has."""

        zeros = [text for text in lines["quantity"].unique().to_pylist() if amount(text) == 0]
        is_held, is_zero = parents >= 0, pc.is_in(lines["quantity"], pa.array(zeros, pa.string()))
        self._is_fitted = is_held & ~is_zero.to_numpy()
        self._upward = self._graph(items[self._is_fitted], parents[self._is_fitted])
        self._tops, cycles = self._tops_and_cycles(parents[is_held], items[is_held])
        self.products: list[str] = self._names.take(self._tops).to_pylist()
        """What nothing else holds."""
        self.cycles: list[list[str]] = [self._names.take(cycle).to_pylist() for cycle in cycles]
        """Each is some items that hold one another."""

    def uses(self, matching: Places) -> Iterator[Use]:
        """By product, each item of the `matching` lines. No route goes round a cycle."""
        wanted = matching[self._is_fitted[matching]]
        if not len(wanted):
            return
        starts = np.unique(self._parents[wanted])
        is_above = np.isfinite(dijkstra(self._upward, indices=starts, min_only=True))
        needed = np.union1d(wanted, np.flatnonzero(self._is_fitted & is_above[self._items]))
        columns = (column.to_pylist() for column in self.lines.take(needed).columns)
        routes = _Routes(list(map(BomLine, *columns)), set(needed.searchsorted(wanted).tolist()))
        tops = self._tops[is_above[self._tops]]
        names, descriptions = (
            each.take(tops).to_pylist() for each in (self._names, self._descriptions)
        )
        for product, description in zip(names, descriptions, strict=True):
            yield from routes.within(product, description)

    def _graph(self, starts: Places, ends: Places) -> sparse.csr_array:
        edges = (starts.astype(np.int32), ends.astype(np.int32))
        return sparse.csr_array((np.ones(len(starts)), edges), shape=(len(self._names),) * 2)

    def _tops_and_cycles(self, parents: Places, items: Places) -> tuple[Places, list[list[int]]]:
        """The tops, by name. A cycle that nothing holds has its first-listed item as one."""
        group = connected_components(self._graph(parents, items), connection="strong")[1]
        within = group[parents] == group[items]
        cycles = defaultdict(list)
        for member in np.flatnonzero(np.isin(group, group[items[within]])).tolist():
            cycles[group[member]].append(member)
        holders = np.flatnonzero(np.bincount(parents))
        groups, firsts = np.unique(group[holders], return_index=True)
        tops = holders[firsts[~np.isin(groups, group[items[~within]])]]
        return tops[pc.sort_indices(self._names.take(tops)).to_numpy()], list(cycles.values())


class _Routes:
    """The lines that lead from products down to the `wanted` ones among them."""

    def __init__(self, lines: Sequence[BomLine], wanted: set[int]) -> None:
        self._lines, self._wanted = lines, wanted
        amounts = {text: amount(text) for text in {line.quantity for line in lines}}
        self._amounts = [amounts[line.quantity] for line in lines]
        self._leading: dict[str, list[int]] = defaultdict(list)
        for at, line in enumerate(lines):
            self._leading[line.parent or ""].append(at)

    def within(self, product: str, description: str | None) -> Iterator[Use]:
        leading, wanted = self._leading, self._wanted
        order = self._top_down(product)
        place = {item: at for at, item in enumerate(order)}
        # Per item: the counted quantity, whether there is more, and the number of routes.
        totals = {product: (1.0, False, 1)}
        found: dict[str, tuple[float, bool, int]] = {}
        into: dict[str, list[int]] = defaultdict(list)
        for parent in order:
            counted, uncounted, routes = totals[parent]
            for at in leading.get(parent, ()):
                item, each = self._lines[at].item, self._amounts[at]
                if place[item] > place[parent]:
                    into[item].append(at)
                    for sums in (totals, found) if at in wanted else (totals,):
                        before = sums.get(item, (0.0, False, 0))
                        more = before[1] or uncounted or each is None
                        sums[item] = (before[0] + counted * (each or 0), more, before[2] + routes)
        for item in sorted(found):
            last = [at for at in into[item] if at in wanted]
            line = self._lines[last[0]]
            yield Use(
                product,
                description,
                _label(line),
                line.description,
                *found[item],
                tuple(islice(self._routes(last, into), _ROUTES_SHOWN)),
            )

    def _top_down(self, product: str) -> list[str]:
        """Each item after those that hold it, but for the lines that close a cycle."""
        finished, seen = [], {product}
        stack = [(product, iter(self._leading[product]))]
        while stack:
            items = (self._lines[at].item for at in stack[-1][1])
            item = next((item for item in items if item not in seen), None)
            if item is None:
                finished.append(stack.pop()[0])
            else:
                seen.add(item)
                stack.append((item, iter(self._leading.get(item, ()))))
        return finished[::-1]

    def _routes(self, last: Sequence[int], into: dict[str, list[int]]) -> Iterator[Route]:
        stack: list[tuple[int, ...]] = [(at,) for at in reversed(last)]
        while stack:
            route = stack.pop()
            if above := into.get(self._lines[route[0]].parent or ""):
                stack += [(at, *route) for at in reversed(above)]
                continue
            amounts = [self._amounts[at] for at in route]
            yield Route(
                tuple(_label(self._lines[at]) for at in route),
                tuple(self._lines[at].quantity for at in route),
                None if None in amounts else math.prod(filter(None, amounts)),
            )


def _label(line: BomLine) -> str:
    return line.number or line.item.removeprefix(f"{line.parent}{SEPARATOR}")

"""Reads a bill of materials: parent and child columns, indented levels, or a column per level."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from partwise.files.cells import PADDING, as_text, meaningful
from partwise.files.table_file import TableFile
from partwise.schemas.bom import BomChoice, BomLine
from partwise.schemas.column_names import Kind, kind_of, listed, plain_name, resolve
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError
from partwise.schemas.taxonomy import SEPARATOR

_NUMBER = r"(?:_?(?:part|item|assembly|material))?(?:_?(?:number|num|no|nr|id|pn|code))?"
_PARENT = rf"(?:parent|next_higher|nha|used_on){_NUMBER}|assembly_(?:part_)?(?:number|no|id|pn)"
_CHILD = rf"(?:child|component){_NUMBER}"
_QUANTITY = r"(?:.*_)?(?:qty|qnty|quantity|quantite|menge|anzahl)(?:_.*)?"
_LEVEL = r"(?:(?:bom|indent|explosion)_)?(?:level|lvl|depth|indent|stufe)"
_PRODUCT = rf"(?:vehicle|vin|truck|product|model|machine|end_item|top_level){_NUMBER}"
_DECIMAL_COMMA = re.compile(r"^0,\d|\d,(?:\d{1,2}|\d{4,})(?!\d)")
_OUTLINE = re.compile(r"\d+(?:\.\d+)*")

_NO_LEVELS = (Kind.POSITION, Kind.REFERENCE, Kind.NOTE, Kind.BOOKKEEPING, Kind.MANUFACTURER)

Cells = list[str | None]
_Item = tuple[str | None, str | None, str]
"""A part number, a description and a quantity."""


class BomFile:
    """`name` stands for the product where the file itself names none."""

    def __init__(self, path: Path | str, choice: BomChoice, name: str) -> None:
        given = (choice.parent, choice.part, choice.description, choice.quantity, choice.level)
        named = tuple(each for each in (*given, *choice.path) if each)
        file = TableFile(
            path,
            ColumnChoice(
                text=named, header=choice.columns, sheet=choice.sheet, encoding=choice.encoding
            ),
        )
        chunks = list(file.chunks())
        self._name, self._roles = name, dict[str, str]()
        with file.naming_errors():
            if not chunks:
                raise InputError("It has no lines.")
            self._rows = pa.concat_tables(chunk.rows for chunk in chunks)
            self._row_numbers = np.concatenate([chunk.numbers for chunk in chunks])
            self.lines = list(self._read(choice))
            if not self.lines:
                raise InputError("It has no lines.")

    def describe(self) -> str:
        return "; ".join(f"{role}: {column}" for role, column in self._roles.items())

    def _read(self, choice: BomChoice) -> Iterator[BomLine]:
        is_shaped = choice.parent or choice.level or choice.path
        parent = self._find("parent", choice.parent, *() if is_shaped else [_PARENT])
        level = self._find("level", choice.level, *() if is_shaped or parent else [_LEVEL])
        quantity = self._find("quantity", choice.quantity, _QUANTITY)
        part = self._find(
            "part", choice.part, _CHILD, Kind.PART_NUMBER, Kind.MPN, Kind.ID, "part|item"
        )
        text = self._find(
            "description", choice.description, Kind.DESCRIPTION, Kind.DETAIL, Kind.PART
        )
        if not (part or text):
            raise InputError(
                f"Found no part numbers or descriptions among: {listed(self._rows.column_names)}. "
                "Name them with --part and --description."
            )
        if not (is_shaped or parent or level) and part and re.fullmatch(_CHILD, plain_name(part)):
            parent = self._find("parent", None, "assembly")
        quantities = _plain_numbers(self._cells(quantity)) if quantity else ["1"] * len(self._rows)
        items = list(zip(self._cells(part), self._cells(text), quantities, strict=True))
        # A sheet repeats its header on each printed page.
        items = [(None, None, "") if item[:2] == (part, text) else item for item in items]

        if parent:
            described = self._find("its description", None, r"parent_(?:.*_)?(?:desc.*|name)")
            return _by_parent(self._cells(parent), self._cells(described), items)
        depths = None if choice.path else self._depths(level, items, [part, text])
        if depths:
            return _by_depth(depths, items, self._name)
        return self._by_path(choice.path, items, [part, text])

    def _find(self, role: str, wanted: str | None, *clues: str | Kind) -> str | None:
        names = self._rows.column_names
        free = [name for name in names if name not in self._roles.values()]
        # What is said of the product comes last, where a part has nothing of that kind.
        free.sort(key=lambda name: bool(re.fullmatch(_PRODUCT, plain_name(name))))
        fitting = (
            name
            for clue in clues
            for name in free
            if (
                re.fullmatch(clue, plain_name(name))
                if isinstance(clue, str)
                else kind_of(name) is clue and "parent" not in plain_name(name)
            )
        )
        found = resolve(wanted, names, f"--{role}") if wanted else next(fitting, None)
        if found:
            self._roles[role] = found
        return found

    def _cells(self, name: str | None) -> Cells:
        if name is None:
            return [None] * len(self._rows)
        cells = meaningful(self._rows[name]).to_pylist()
        return [cell and " ".join(cell.replace("\0", " ").split()) for cell in cells]

    def _depths(
        self, level: str | None, items: Sequence[_Item], indented: Sequence[str | None]
    ) -> list[int] | None:
        """By a column of levels or of outline numbers, or else by leading spaces or dots."""
        for name in [level] if level else self._rows.column_names:
            cells = [cell for cell in self._cells(name) if cell and cell != name]
            is_numbering = level or kind_of(name) is Kind.POSITION
            if is_numbering and all(map(_OUTLINE.fullmatch, cells)) and _is_outline(cells):
                self._roles["level"] = name
                return [(cell or "").count(".") + 1 for cell in self._cells(name)]
        if level:
            depths = []
            for cell, item, row in zip(self._cells(level), items, self._row_numbers, strict=True):
                found = re.fullmatch(r"[.\-*> ]*L?(\d{1,3})(?:\.0)?", cell or "")
                if not found and (item[0] or item[1]):
                    raise InputError(f"Row {row:,} has {cell!r} for a level, not 2 or ..2.")
                depths.append(int(found[1]) if found else 0)
            return depths
        for name in filter(None, indented):
            cells = [cell or "" for cell in as_text(self._rows[name]).to_pylist()]
            depths = [len(cell) - len(cell.lstrip(PADDING)) for cell in cells]
            # One stray space is no indentation.
            if not depths[0] and sum(map(bool, depths)) * 4 >= len(depths):
                self._roles["level"] = f"the indentation of {name}"
                return depths
        return None

    def _by_path(
        self, wanted: Sequence[str], items: Sequence[_Item], own: Sequence[str | None]
    ) -> Iterator[BomLine]:
        """Levels are by default the text columns to the left. A blank repeats the cell above."""
        names = self._rows.column_names
        left = names[: min(names.index(name) for name in own if name)]
        levels = [resolve(name, names, "--path") for name in wanted] or list(
            filter(self._is_level, left)
        )
        self._roles["path"] = ", ".join(levels) or "none, so a flat list"
        names_product = levels and re.fullmatch(_PRODUCT, plain_name(levels[0]))
        columns = [] if names_product else [[self._name] * len(items)]
        seen: set[str] = set()
        above: Cells = []
        for item, *cells in zip(items, *columns, *map(self._cells, levels), strict=True):
            given = [at for at, cell in enumerate(cells) if cell and at >= len(columns)]
            first = min(given, default=len(cells))
            above = [*(above or cells)[:first], *cells[first:]]
            parent, *steps = [cell for cell in above if cell] or [self._name]
            if not (item[0] or item[1]):
                continue
            for step in steps:
                if (node := f"{parent}{SEPARATOR}{step}") not in seen:
                    seen.add(node)
                    yield BomLine(parent, node, None, None, "1")
                parent = node
            yield _line(parent, item)

    def _is_level(self, name: str) -> bool:
        if re.fullmatch(_PRODUCT, plain_name(name)):
            return True
        is_text = not all(cell.isdigit() for cell in self._cells(name) if cell)
        return is_text and name not in self._roles.values() and kind_of(name) not in _NO_LEVELS


def _plain_numbers(cells: Cells) -> list[str]:
    """With decimal points and no grouping. One `0,5` shows that the column's commas are decimal."""
    distinct = set(cells)
    has_decimal_commas = any(_DECIMAL_COMMA.search(cell or "") for cell in distinct)
    grouping = re.compile(rf"(?<=\d)[ '{'.' if has_decimal_commas else ','}](?=\d{{3}}(?!\d))")
    plain = {cell: grouping.sub("", cell or "?").replace(",", ".") for cell in distinct}
    return [plain[cell] for cell in cells]


def _is_outline(cells: Sequence[str]) -> bool:
    """Whether there is a 1.2, and for each such number a 1."""
    parents = {cell.rpartition(".")[0] for cell in cells if "." in cell and not cell.endswith(".0")}
    return bool(parents) and parents <= set(cells)


def _line(parent: str | None, item: _Item) -> BomLine:
    number, description, quantity = item
    name = number or SEPARATOR.join(filter(None, (parent, description)))
    return BomLine(parent, name, number, description, quantity)


def _by_parent(parents: Cells, descriptions: Cells, items: Sequence[_Item]) -> Iterator[BomLine]:
    for parent, description in dict(zip(parents, descriptions, strict=True)).items():
        if parent and description:
            yield BomLine(None, parent, parent, description, "1")
    for parent, item in zip(parents, items, strict=True):
        if item[0] or item[1]:
            # With no part numbers, parents are named by their descriptions.
            yield _line(parent, (item[0] or item[1], *item[1:]))


def _by_depth(depths: Sequence[int], items: Sequence[_Item], name: str) -> Iterator[BomLine]:
    """A subassembly is listed in full wherever it is used, but its contents count only once."""
    rows = [(depth, item) for depth, item in zip(depths, items, strict=True) if item[0] or item[1]]
    top = min((depth for depth, _ in rows), default=0)
    names_products = top == 0 or sum(depth == top for depth, _ in rows) == 1
    stack: list[tuple[int, int, str | None]] = [(-1, -1, None if names_products else name)]
    listings: dict[tuple[str | None, int], list[BomLine]] = {}
    for row, (depth, item) in enumerate(rows):
        while stack[-1][0] >= depth:
            stack.pop()
        _, listing, parent = stack[-1]
        line = _line(parent, item)
        listings.setdefault((parent, listing), []).append(line)
        stack.append((depth, row, line.item))
    contents: dict[str | None, list[tuple[str, str]]] = {}
    for (parent, _), lines in listings.items():
        content = sorted((line.item, line.quantity) for line in lines)
        if parent not in contents:
            contents[parent] = content
            yield from lines
        elif contents[parent] != content:
            raise InputError(f"{parent!r} is listed twice, with different contents.")

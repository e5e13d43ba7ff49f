"""Renames producers' fields to partwise's, as `--field-map id=sku,description=item.title` says."""

from collections.abc import Mapping, Sequence
from typing import Any

from partwise.schemas.errors import InputError
from partwise.schemas.parts import ID

Row = dict[str, Any]
Choice = tuple[str, ...]
"""A producer's name for a field, or the several names that together make an id."""

_ABSENT: Any = object()


class FieldMap:
    """A field that is mapped more than once takes the first choice that a row has."""

    def __init__(self, text: str = "") -> None:
        self._choices: dict[str, list[Choice]] = {}
        for entry in filter(None, map(str.strip, text.split(","))):
            ours, equals, theirs = map(str.strip, entry.partition("="))
            names = tuple(map(str.strip, theirs.split("+"))) if theirs else ()
            if not (ours and equals and all(names)) or (ours == ID and not names):
                raise InputError(f"The field map's {entry!r} is not of the form id=their_name.")
            if len(names) > 1 and ours != ID:
                raise InputError(f"The field map's {entry!r} joins fields, which only id may do.")
            self._choices.setdefault(ours, []).append(names)

    def __bool__(self) -> bool:
        return bool(self._choices)

    def maps(self, field: str) -> bool:
        """Whether `field` is given a producer's name."""
        return any(self._choices.get(field, ()))

    def renamed(self, row: Row) -> Row:
        """`row` under our names. A field that this displaces is kept as `input_<name>`."""
        if not self._choices:
            return row
        found = {
            field: chosen
            for field, choices in self._choices.items()
            if (chosen := _first(row, choices)) is not None
        }
        # Nested values stay where they were too, since their parents are kept whole.
        used = {name for names, _ in found.values() for name in names}
        renamed = {name: value for name, value in row.items() if name not in used}
        for field, (names, value) in found.items():
            if field in renamed:
                renamed[f"input_{field}"] = renamed.pop(field)
            if names:
                renamed[field] = value
        return renamed

    def find(self, field: str, columns: Row) -> tuple[Choice, Any] | None:
        """Which of a key's `columns` give `field`, and its value.

        Unlike `renamed`, this never falls back on our own name for a mapped field: beside
        `id=sku`, a key's `id` is some other number, and would delete the wrong part.
        """
        choices = self._choices.get(field, [(field,)])
        leaves = [tuple(name.rpartition(".")[2] for name in names) for names in choices]
        return _first(columns, [*choices, *leaves])


def _first(row: Row, choices: Sequence[Choice]) -> tuple[Choice, Any] | None:
    for names in choices:
        values = [_lookup(row, name) for name in names]
        if _ABSENT not in values:
            return names, values[0] if len(values) == 1 else _joined(values)
    return None


def _lookup(row: Mapping[str, Any], name: str) -> Any:
    if name in row:
        return row[name]
    parent, dot, rest = name.partition(".")
    return _lookup(row[parent], rest) if dot and type(row.get(parent)) is dict else _ABSENT


def _joined(values: list[Any]) -> str | None:
    """Escaped, so that ("a:b", "c") and ("a", "b:c") stay two parts."""
    if not values or any(type(value) not in (str, int) for value in values):
        return None
    return ":".join(str(value).replace("\\", "\\\\").replace(":", "\\:") for value in values)

"""Which further columns or event keys describe a part, and so are read with its description."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from partwise.schemas.column_names import Kind, kind_of, plain_name

DESCRIBED_BY = "described_by"
"""An event's own list of its descriptive keys, which replaces what their names suggest."""

_MOST_KEYS = 32
_LEADING = ("description", "name", "title", "comment", "value")


def reading_order(column: str) -> tuple[bool, str, str]:
    """What a part is comes before its details, wherever the columns are in the file."""
    name = plain_name(column)
    return not name.endswith(_LEADING), name, column


def descriptive_keys(fields: Mapping[str, Any]) -> tuple[str, ...]:
    """The keys of an event's further fields that describe the part, in reading order."""
    listed = fields.get(DESCRIBED_BY)
    if type(listed) is list:
        return tuple(key for key in listed[:_MOST_KEYS] if type(key) is str and key in fields)
    return descriptive_by_name(tuple(fields))


def descriptive_by_name(keys: tuple[str, ...]) -> tuple[str, ...]:
    # Events repeat the same few sets of keys. A huge set is not worth holding on to.
    usual = sum(map(len, keys)) < 4_000
    return _by_name(keys) if usual else _by_name.__wrapped__(keys)


@lru_cache(maxsize=512)
def _by_name(keys: tuple[str, ...]) -> tuple[str, ...]:
    kinds = {key: kind_of(key) for key in keys}
    details = {Kind.DETAIL, Kind.PART}
    if Kind.LABEL not in kinds.values():
        details.add(Kind.TYPE)
    descriptions = [key for key in keys if kinds[key] is Kind.DESCRIPTION]
    others = [key for key in keys if kinds[key] in details]
    ordered = (*sorted(descriptions, key=reading_order), *sorted(others, key=reading_order))
    return ordered[:_MOST_KEYS]

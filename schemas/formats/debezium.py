"""What Debezium's change events look like, whole or flattened by `ExtractNewRecordState`."""

import base64
import hashlib
from typing import Any
from uuid import UUID

from partwise.schemas.events import Part
from partwise.schemas.formats.field_map import Row

WRITES = ("c", "r", "u")
DELETE = "d"
TRUNCATE = "t"
MESSAGE = "m"
DELETED_FIELD = "__deleted"

_TEXT = "__debezium_unavailable_value"
_BASE64 = base64.b64encode(_TEXT.encode()).decode()
_UUID = str(UUID(bytes=hashlib.md5(_TEXT.encode(), usedforsecurity=False).digest(), version=3))
# For columns of text, bytes, and hstore as JSON.
_TEXTS = frozenset((_TEXT, _BASE64, f'{{"{_TEXT}":"{_TEXT}"}}'))
# For hstore as a map, then arrays of text, bytes, UUIDs and numbers.
_COLLECTIONS = ({_TEXT: _TEXT}, [_TEXT], [_BASE64], [_UUID], list(_TEXT.encode()))


def needs_care(part: Part) -> bool:
    """Whether what was read as a plain event is a flattened delete, or has a placeholder."""
    if _TEXT in (part.description, part.mpn, part.manufacturer):
        return True
    for value in part.fields.values():
        if is_unavailable(value):
            return True
    return DELETED_FIELD in part.fields


def is_change_event(document: Row) -> bool:
    return type(document.get("op")) is str and any(
        type(document.get(name)) is dict for name in ("source", "after", "before")
    )


def is_unavailable(value: Any) -> bool:
    """Whether `value` stands for a large column that the update left as it was."""
    return value in _TEXTS if type(value) is str else value in _COLLECTIONS

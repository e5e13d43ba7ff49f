"""Turns the bytes of a `parts.new` event into a part that Postgres is sure to accept."""

from collections.abc import Container
from functools import lru_cache
from typing import Any

import msgspec

from partwise.schemas.descriptive import descriptive_keys
from partwise.schemas.errors import InputError
from partwise.schemas.events import MAX_EVENT_BYTES, MAX_ID_LENGTH, MAX_NESTING, Cause, Part
from partwise.schemas.parts import DESCRIPTION, ID, MANUFACTURER, MPN, SOURCE, field_name

_decode = msgspec.json.Decoder().decode
# Events repeat the same few keys.
_field_name = lru_cache(maxsize=256)(field_name)


class BadEvent(InputError):
    """An event that no retry can make readable."""

    def __init__(self, cause: Cause, detail: str) -> None:
        super().__init__(detail)
        self.cause = cause


def read_part(value: bytes, source_header: bytes | None, text_fields: Container[str]) -> Part:
    """Read an event's value, or raise `BadEvent`.

    A further field counts as the part's text if it is descriptive, or `text_fields` names it.
    """
    if len(value) > MAX_EVENT_BYTES:
        raise BadEvent("too_large", f"{len(value):,} bytes; the limit is {MAX_EVENT_BYTES:,}.")
    try:
        event = _decode(value)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        if not value:
            raise BadEvent("empty", "The value is empty. A delete has a null value.") from None
        raise BadEvent("not_json", str(error)) from None
    if type(event) is not dict:
        raise BadEvent("not_an_object", "The value is JSON, but not an object.")

    source = event.pop(SOURCE, None)
    source = _header_source(source_header) if source is None else _identifier(source, SOURCE)
    part_id = _part_id(event.pop(ID, None))
    if event and (b"\\u0000" in value or value.count(b"[") + value.count(b"{") > MAX_NESTING):
        event = _storable(event, 1)
    description = event.pop(DESCRIPTION, None)
    if type(description) is list and all(type(line) is str for line in description):
        description = "\n".join(description)
    mpn = event.pop(MPN, None)
    if type(mpn) is int:
        mpn = str(mpn)
    manufacturer = event.pop(MANUFACTURER, None)

    has_text = False
    for name, text in ((DESCRIPTION, description), (MPN, mpn), (MANUFACTURER, manufacturer)):
        if type(text) is str:
            has_text = has_text or bool(text.strip())
        elif text is not None:
            raise BadEvent("bad_field", f"`{name}` must be text.")
    if not has_text and not any(text.strip() for text in further_texts(event, text_fields)):
        raise BadEvent(
            "no_text", "No description, mpn, manufacturer, or other field that the model reads."
        )
    return Part(source, part_id, description, mpn, manufacturer, event)


def read_tombstone(key: bytes | None, source_header: bytes | None) -> Part:
    """The textless part that a tombstone names, or raise `BadEvent`."""
    if key is None:
        raise BadEvent("bad_id", "A tombstone needs the part's id as its key.")
    return Part(_header_source(source_header), _part_id(_utf8(key, "key")))


def field_texts(fields: dict[str, Any], names: Container[str]) -> dict[str, str]:
    """The text of the fields in `names`, however their keys are spelled."""
    if not names:
        return {}
    return {
        name: _as_text(value)
        for key, value in fields.items()
        if (name := _field_name(key)) in names and value is not None
    }


def detail_texts(fields: dict[str, Any], known: Container[str]) -> list[str]:
    """The text of the descriptive fields in reading order, less those that are `known` by name."""
    return [
        _as_text(value)
        for key in descriptive_keys(fields)
        if (value := fields[key]) is not None and _field_name(key) not in known
    ]


def further_texts(fields: dict[str, Any], known: Container[str]) -> list[str]:
    """All that a model trained on the `known` fields reads of these."""
    return [*field_texts(fields, known).values(), *detail_texts(fields, known)]


def _as_text(value: Any) -> str:
    if type(value) is list:
        return "\n".join(_as_text(item) for item in value if item is not None)
    return value if type(value) is str else msgspec.json.encode(value).decode()


def _part_id(value: Any) -> str:
    part_id = _identifier(value, ID)
    if not part_id.strip():
        raise BadEvent("bad_id", "`id` is blank.")
    return part_id


def _identifier(value: Any, name: str) -> str:
    if type(value) is int:
        value = str(value)
    elif type(value) is not str:
        problem = "is missing" if value is None else "must be text or a whole number"
        raise BadEvent("bad_id", f"`{name}` {problem}.")
    if len(value) > MAX_ID_LENGTH or "\0" in value:
        raise BadEvent("bad_id", f"`{name}` is over {MAX_ID_LENGTH} characters or holds a NUL.")
    return value


def _header_source(header: bytes | None) -> str:
    return _identifier(_utf8(header, "source header"), SOURCE) if header else ""


def _utf8(raw: bytes, name: str) -> str:
    try:
        return raw.decode()
    except UnicodeDecodeError:
        raise BadEvent("bad_id", f"The {name} is not UTF-8.") from None


def _storable(value: Any, depth: int) -> Any:
    """`value` within the nesting limit, with a space for each NUL, which Postgres refuses."""
    if type(value) is str:
        return value.replace("\0", " ")
    if type(value) not in (dict, list):
        return value
    if depth > MAX_NESTING:
        raise _too_deep()
    if type(value) is list:
        return [_storable(item, depth + 1) for item in value]
    return {_storable(key, depth): _storable(item, depth + 1) for key, item in value.items()}


def _too_deep() -> BadEvent:
    return BadEvent("too_deep", f"Nested more than {MAX_NESTING} levels deep.")

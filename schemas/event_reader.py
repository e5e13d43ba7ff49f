"""Turns the bytes of a `parts.new` event into a part that Postgres is sure to accept."""

from collections.abc import Container
from functools import lru_cache
from typing import Any

import msgspec

from partwise.schemas.descriptive import descriptive_keys
from partwise.schemas.errors import InputError
from partwise.schemas.events import MAX_EVENT_BYTES, MAX_ID_LENGTH, MAX_NESTING, Cause, Part
from partwise.schemas.parts import DESCRIPTION, ID, MANUFACTURER, MPN, SOURCE, field_name

_MOST_DETAIL = 500
_BACKSLASH, _BRACKET, _BRACE = b"\\[{"
_decode = msgspec.json.Decoder().decode
# Events repeat the same few keys.
_field_name = lru_cache(maxsize=256)(field_name)


class BadEvent(InputError):
    """An event that no retry can make readable."""

    def __init__(self, cause: Cause, detail: str) -> None:
        # A detail may quote the event.
        super().__init__(detail[:_MOST_DETAIL].encode(errors="replace").decode())
        self.cause = cause


def read_part(
    value: bytes,
    source_header: bytes | None,
    text_fields: Container[str],
    default_id: int | None = None,
) -> Part:
    """Read an event's value, or raise `BadEvent`.

    A further field counts as the part's text if it is descriptive, or `text_fields` names it.
    """
    if len(value) > MAX_EVENT_BYTES:
        raise too_large(value, MAX_EVENT_BYTES)
    event = read_json(value)
    if type(event) is not dict:
        raise not_an_object()

    source = event.pop(SOURCE, None)
    source = "" if source is None and not source_header else _source(source, source_header)
    part_id = _part_id(event.pop(ID, default_id))
    # Looking for one byte is many times quicker than looking for several, or counting.
    if (_BACKSLASH in value and b"\\u0000" in value) or (
        (_BRACKET in value or value.rfind(_BRACE) > 0)
        and value.count(_BRACKET) + value.count(_BRACE) > MAX_NESTING
    ):
        event = _storable(event, 1)
    description = event.pop(DESCRIPTION, None)
    if type(description) is list and all(type(line) is str for line in description):
        description = "\n".join(description)
    mpn = event.pop(MPN, None)
    if type(mpn) is int:
        mpn = str(mpn)
    manufacturer = event.pop(MANUFACTURER, None)

    has_text = False
    for text in (description, mpn, manufacturer):
        if type(text) is str:
            has_text = has_text or text.strip() != ""
        elif text is not None:
            name = DESCRIPTION if text is description else MPN if text is mpn else MANUFACTURER
            raise BadEvent("bad_field", f"`{name}` must be text.")
    if not has_text and not any(text.strip() for text in further_texts(event, text_fields)):
        raise BadEvent(
            "no_text", "No description, mpn, manufacturer, or other field that the model reads."
        )
    return Part(source, part_id, description, mpn, manufacturer, event)


def read_json(value: bytes) -> Any:
    try:
        return _decode(value)
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        if not value:
            raise BadEvent("empty", "The value is empty. A delete has a null value.") from None
        raise BadEvent("not_json", str(error)) from None


def named_part(part_id: Any, source: Any, source_header: bytes | None) -> Part:
    """The textless part with this identity, or raise `BadEvent`."""
    return Part(_source(source, source_header), _part_id(part_id))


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
        if value is None:
            raise BadEvent("bad_id", f"`{name}` is missing. --field-map can give its other name.")
        raise BadEvent("bad_id", f"`{name}` must be text or a whole number.")
    if len(value) > MAX_ID_LENGTH or "\0" in value:
        raise BadEvent("bad_id", f"`{name}` is over {MAX_ID_LENGTH} characters or holds a NUL.")
    return value


def _source(value: Any, header: bytes | None) -> str:
    return _identifier(utf8(header or b"", "source header") if value is None else value, SOURCE)


def utf8(raw: bytes, name: str) -> str:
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
        raise too_deep()
    if type(value) is list:
        return [_storable(item, depth + 1) for item in value]
    return {_storable(key, depth): _storable(item, depth + 1) for key, item in value.items()}


def too_deep() -> BadEvent:
    return BadEvent("too_deep", f"Nested more than {MAX_NESTING} levels deep.")


def too_large(value: bytes, limit: int) -> BadEvent:
    return BadEvent("too_large", f"{len(value):,} bytes; the limit is {limit:,}.")


def not_an_object() -> BadEvent:
    return BadEvent("not_an_object", "The value is not an object.")

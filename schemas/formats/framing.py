"""Schema Registry's framing: a schema's id, ahead of the data or in a header."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any
from uuid import UUID

from partwise.schemas.event_reader import BadEvent, read_json

SchemaId = int | UUID
ToJson = Callable[[bytes], bytes]
FindSchema = Callable[[SchemaId], ToJson]
"""Gives what turns that schema's data into JSON. It raises `BadEvent` if there is no such thing."""

# By first byte, which no JSON and no usable id starts with.
_PREFIX_LENGTHS = {b"\0": 5, b"\1": 17}


def is_framed(raw: bytes, header: bytes | None) -> bool:
    return bool(header) or len(raw) > _PREFIX_LENGTHS.get(raw[:1], len(raw))


def read_framed(raw: bytes, header: bytes | None, find_schema: FindSchema) -> Any:
    """The document in a key or value that `is_framed`."""
    if header:
        prefix, data = header, raw
        if len(prefix) != _PREFIX_LENGTHS.get(prefix[:1]):
            raise BadEvent("unknown_schema", "The schema id in the header is malformed.")
    else:
        length = _PREFIX_LENGTHS[raw[:1]]
        prefix, data = raw[:length], raw[length:]
    # A JSON object needs no schema. A bare JSON string or number could just as well be Avro.
    if data.startswith(b"{"):
        with suppress(BadEvent):
            return read_json(data)
    schema_id = UUID(bytes=prefix[1:]) if prefix[0] else int.from_bytes(prefix[1:])
    return read_json(find_schema(schema_id)(data))


def no_registry(schema_id: SchemaId) -> ToJson:
    raise BadEvent("unknown_schema", f"It is framed with schema {schema_id}: give --registry-url.")

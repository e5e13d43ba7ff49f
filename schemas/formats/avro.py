"""Turns Avro into the JSON that Connect's converter would have written for the same record.

A few bytes of Avro can stand for gigabytes, since nulls, field names and symbols take no room.
So every record and symbol is charged for as it is read, and reading ends when the room runs out.
"""

import io
from collections.abc import Sequence
from typing import Any

import fastavro
import msgspec
from fastavro.read import LOGICAL_READERS

from partwise.schemas.event_reader import BadEvent, too_deep
from partwise.schemas.events import MAX_MESSAGE_BYTES
from partwise.schemas.formats.connect import VARIABLE_DECIMAL, Reader, decimal_value

# A wide table of null columns grows about 40 times.
_MOST_GROWTH = 200
_LEAST_ROOM = 20_000
_OURS = "partwise"
_KEPT = ("type", "name", "namespace", "symbols", "size")


class AvroReader:
    """Reads one schema's data. For one thread at a time."""

    def __init__(self, texts: Sequence[str]) -> None:
        """`texts` is the schema, after those that it refers to."""
        self._room = 0
        try:
            # Each schema referred to becomes a null field ahead of the value, defining its names.
            *referred, own = (self._guarded(msgspec.json.decode(text)) for text in texts)
            earlier = [{"name": f"_{n}", "type": ["null", each]} for n, each in enumerate(referred)]
            fields = [*earlier, {"name": "value", "type": own}]
            self._schema = fastavro.parse_schema(
                {"type": "record", "name": _OURS, "fields": fields}
            )
        except Exception as error:  # fastavro has no base class for what a bad schema raises.
            raise BadEvent("unknown_schema", f"The Avro schema is unusable: {error}") from None
        self._nulls = bytes(len(referred))

    def to_json(self, payload: bytes) -> bytes:
        self._room = min(MAX_MESSAGE_BYTES, _LEAST_ROOM + _MOST_GROWTH * len(payload))
        stream = io.BytesIO(self._nulls + payload)
        try:
            datum: Any = fastavro.schemaless_reader(stream, self._schema)
            encoded = msgspec.json.encode(datum["value"])
        except BadEvent:
            raise
        except RecursionError:
            raise too_deep() from None
        except Exception as error:  # Nor for what bad data raises.
            raise BadEvent("not_avro", f"The bytes do not fit their schema: {error!r}") from None
        if stream.read(1):
            raise BadEvent("not_avro", "Bytes are left over after the schema's last field.")
        return encoded

    def _guarded(self, schema: Any) -> Any:
        """`schema` with our hooks in place of its logical types, so dates stay numbers."""
        if type(schema) is list:
            return [self._guarded(branch) for branch in schema]
        if type(schema) is not dict:
            return schema
        kind = schema["type"]
        guarded = {key: schema[key] for key in _KEPT if key in schema}
        if kind == "record":
            # A default matters only to a reader with another schema, and many are invalid.
            guarded["fields"] = [
                {"name": field["name"], "type": self._guarded(field["type"])}
                for field in schema["fields"]
            ]
        elif kind in ("array", "map"):
            content = "items" if kind == "array" else "values"
            guarded[content] = self._guarded(schema[content])
        elif type(kind) is not str:
            return self._guarded(kind)
        if guarded.get("items") in ("null", {"type": "null"}) or guarded.get("size", 1) < 1:
            raise ValueError("it has an array of nulls, or a fixed type of no size.")
        hook = self._hook(schema)
        return guarded | {"logicalType": _OURS, _OURS: hook} if hook else guarded

    def _hook(self, schema: dict[str, Any]) -> Reader | None:
        kind = schema["type"]
        if kind == "enum":
            return lambda symbol: self._charge(len(symbol), symbol)
        if kind in ("bytes", "fixed") and schema.get("logicalType") == "decimal":
            return lambda unscaled: self._decimal(unscaled, schema.get("scale", 0))
        if kind != "record":
            return None
        if f"{schema.get('namespace')}.{schema['name']}".endswith(VARIABLE_DECIMAL):
            return lambda record: self._decimal(record["value"], record["scale"])
        size = len("{},") + sum(len(field["name"]) + len('"":,') for field in schema["fields"])
        return lambda record: self._charge(size, record)

    def _decimal(self, unscaled: bytes, scale: int) -> Any:
        return self._charge(abs(scale), decimal_value(unscaled, scale))

    def _charge(self, size: int, value: Any) -> Any:
        self._room -= size
        if self._room < 0:
            raise BadEvent("too_large", "The Avro value stands for too much data.")
        return value


_hooks: Any = LOGICAL_READERS
for _kind in ("record", "enum", "bytes", "fixed"):
    _hooks[f"{_kind}-{_OURS}"] = lambda value, schema, _: schema[_OURS](value)

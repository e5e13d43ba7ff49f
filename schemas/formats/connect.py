"""What Kafka Connect's converters write: the JSON envelope, decimals, and structs as text."""

import base64
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from partwise.schemas.event_reader import BadEvent, too_deep
from partwise.schemas.events import MAX_NESTING

Reader = Callable[[Any], Any]

DECIMAL = "org.apache.kafka.connect.data.Decimal"
VARIABLE_DECIMAL = "io.debezium.data.VariableScaleDecimal"

# Oracle's numbers have up to 127 places. Converting costs the square of the length.
_MOST_DIGITS = 150
_MOST_BYTES = 64
_MAY_HOLD_DECIMALS = ("bytes", "struct", "array")
_STRUCT_FIELD = re.compile(r"(?:^|,)(\w{1,128})=")


def payload_of(document: Any) -> Any:
    """What `JsonConverter` wrapped in `schema` and `payload`, or else `document` itself."""
    if type(document) is not dict or document.keys() != {"schema", "payload"}:
        return document
    schema, payload = document["schema"], document["payload"]
    try:
        reader = schema and _decimal_reader(schema, 0)
        return reader(payload) if reader else payload
    except BadEvent:
        raise
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise BadEvent("bad_field", "The envelope's payload does not fit its schema.") from None


def struct_columns(text: str) -> dict[str, str] | None:
    """The columns of a key such as `Struct{id=7}`, which is how `StringConverter` writes one."""
    if not (text.startswith("Struct{") and text.endswith("}")):
        return None
    _, *pieces = _STRUCT_FIELD.split(text.removeprefix("Struct{").removesuffix("}"))
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def decimal_value(unscaled: bytes, scale: int) -> int | str:
    """A whole number where there are no decimal places, so that it can be an id; else text."""
    if len(unscaled) > _MOST_BYTES or abs(scale) > _MOST_DIGITS:
        raise BadEvent("bad_field", f"A decimal has over {_MOST_DIGITS:,} digits.")
    digits = int.from_bytes(unscaled, signed=True)
    return digits * 10**-scale if scale <= 0 else f"{Decimal(f'{digits}e{-scale}'):f}"


def _decimal_reader(schema: Any, depth: int) -> Reader | None:
    """What converts a value's decimals, if `schema` has any.

    The converter writes a decimal in base64, and its scale only in the schema.
    """
    if depth > MAX_NESTING + 1:
        raise too_deep()
    if schema.get("name") == DECIMAL:
        scale = int(schema["parameters"]["scale"])
        return lambda value: _from_base64(value, scale) if type(value) is str else value
    if schema.get("name") == VARIABLE_DECIMAL:
        return lambda value: value and _from_base64(value["value"], int(value["scale"]))
    if "items" in schema and (item := _decimal_reader(schema["items"], depth + 1)):
        return lambda value: value and [item(each) for each in value]
    readers = {
        field["field"]: reader
        for field in schema.get("fields", ())
        if field.get("type") in _MAY_HOLD_DECIMALS and (reader := _decimal_reader(field, depth + 1))
    }

    def read_struct(value: Any) -> Any:
        return value and {
            name: readers[name](each) if name in readers else each for name, each in value.items()
        }

    return read_struct if readers else None


def _from_base64(text: str, scale: int) -> int | str:
    return decimal_value(base64.b64decode(text), scale)

"""Works out what a message on `parts.new` says, in whichever format its producer writes."""

from collections.abc import Container, Mapping
from contextlib import suppress
from typing import Any

import msgspec

from partwise.schemas.event_reader import (
    BadEvent,
    named_part,
    not_an_object,
    read_json,
    read_part,
    too_deep,
    too_large,
    utf8,
)
from partwise.schemas.events import (
    KEY_SCHEMA_HEADER,
    MAX_MESSAGE_BYTES,
    SOURCE_HEADER,
    VALUE_SCHEMA_HEADER,
    Part,
)
from partwise.schemas.formats import debezium
from partwise.schemas.formats.connect import payload_of, struct_columns
from partwise.schemas.formats.field_map import FieldMap, Row
from partwise.schemas.formats.framing import FindSchema, is_framed, no_registry, read_framed
from partwise.schemas.parts import DESCRIPTION, ID, MANUFACTURER, MPN, SOURCE
from partwise.schemas.settings import FormatSettings

Headers = Mapping[str, bytes | None]


class Incomplete(msgspec.Struct, frozen=True):
    """A row that leaves some values as they were, so it is no part until those are filled in."""

    row: Row
    missing: tuple[str, ...]


class Reading(msgspec.Struct, frozen=True):
    part: Part
    """Only an identity, if it is deleted or incomplete."""
    deleted: bool = False
    incomplete: Incomplete | None = None


class MessageReader:
    """Raises `BadEvent` for any message that it cannot read, and whatever `find_schema` raises."""

    def __init__(self, settings: FormatSettings, find_schema: FindSchema = no_registry) -> None:
        self._map = FieldMap(settings.field_map)
        self._default_source = settings.default_source.encode()
        self._find_schema = find_schema

    def read(
        self, key: bytes | None, value: bytes | None, headers: Headers, text_fields: Container[str]
    ) -> list[Reading]:
        """Usually one reading. An update that changes a part's identity also deletes the old."""
        if value is None:
            return [self._tombstone(key, headers)]
        document = self._document(value, headers.get(VALUE_SCHEMA_HEADER))
        row = payload_of(document)
        if row is None and document is not None:  # The envelope of a null value.
            return [self._tombstone(key, headers)]
        if type(row) is not dict:
            raise not_an_object()
        if debezium.is_change_event(row):
            return self._change(row, self._columns(key, headers), headers, text_fields)
        if row.pop(debezium.DELETED_FIELD, None) in ("true", True):
            return [self._delete(row, self._columns(key, headers), headers)]
        return [self._write(row, headers, text_fields)]

    def source_header(self, headers: Headers) -> bytes:
        return headers.get(SOURCE_HEADER) or self._default_source

    def _change(
        self, event: Row, key: Row, headers: Headers, text_fields: Container[str]
    ) -> list[Reading]:
        operation, before, after = event["op"], event.get("before"), event.get("after")
        before = before if type(before) is dict else {}
        if operation == debezium.MESSAGE:
            return []
        if operation == debezium.TRUNCATE:
            raise BadEvent(
                "truncate",
                "The producer's table was emptied. To delete its parts here too, run `partwise "
                "dead replay --cause truncate --truncate-source NAME`.",
            )
        if operation == debezium.DELETE:
            return [self._delete(before, key, headers)]
        if operation not in debezium.WRITES or type(after) is not dict:
            raise BadEvent("bad_field", "The change event has an unknown `op`, or no row `after`.")
        self._check_identifies(key)
        if not self._is_whole(before, key):
            return [self._write(after, headers, text_fields)]
        after |= {
            name: before[name]
            for name, value in after.items()
            if debezium.is_unavailable(value) and before.get(name) is not None
        }
        new = self._write(after, headers, text_fields)
        with suppress(BadEvent):  # A row that had no usable id was never stored.
            old = self._identity(self._map.renamed(before), headers)
            if (old.source, old.id) != (new.part.source, new.part.id):
                return [Reading(old, deleted=True), new]
        return [new]

    def _is_whole(self, before: Row, key: Row) -> bool:
        """Postgres usually logs only the old key. Debezium pads it with blanks and defaults."""
        rest = self._map.renamed({name: before[name] for name in before.keys() - key.keys()})
        return any(rest.get(name) for name in (DESCRIPTION, MPN, MANUFACTURER))

    def _write(self, row: Row, headers: Headers, text_fields: Container[str]) -> Reading:
        row = self._map.renamed(row)
        missing = tuple(name for name, value in row.items() if debezium.is_unavailable(value))
        if not missing:
            return Reading(read_row(row, self.source_header(headers), text_fields))
        if ID in missing or SOURCE in missing:
            raise BadEvent("unavailable_value", "The id or source is a placeholder.")
        present = {name: value for name, value in row.items() if name not in missing}
        return Reading(self._identity(row, headers), incomplete=Incomplete(present, missing))

    def _delete(self, before: Row, key: Row, headers: Headers) -> Reading:
        self._check_identifies(key)
        if self._is_whole(before, key):
            return Reading(self._identity(self._map.renamed(before | key), headers), deleted=True)
        # Padding would name another part.
        key = key or {name: value for name, value in before.items() if value}
        source = self._map.find(SOURCE, before)
        return self._keyed_delete(key, headers, has_source=bool(source and source[0]))

    def _tombstone(self, raw: bytes | None, headers: Headers) -> Reading:
        if raw is None:
            raise BadEvent("bad_id", "A tombstone needs the part's id as its key.")
        key = self._key(raw, headers)
        if type(key) is dict:
            self._check_identifies(key)
        return self._keyed_delete(key, headers, has_source=False)

    def _keyed_delete(self, key: Any, headers: Headers, has_source: bool) -> Reading:
        part_id, source = key, None
        if type(key) is dict:
            found = self._map.find(ID, key)
            if found is None:
                raise BadEvent("bad_id", f"The delete names only {_listed(key)}, not the id.")
            part_id, source = found[1], (self._map.find(SOURCE, key) or ((), None))[1]
        needs_source = has_source or (self._map.maps(SOURCE) and not headers.get(SOURCE_HEADER))
        if source is None and needs_source:
            raise BadEvent(
                "bad_id",
                "The delete does not say which source its part is from. Put the source in the "
                "key or a header, or have the whole old row sent.",
            )
        return Reading(named_part(part_id, source, self.source_header(headers)), deleted=True)

    def _check_identifies(self, key: Row) -> None:
        """Rows that differ only in a key column that is not read would overwrite each other."""
        if self._map.maps(ID):
            return
        source_columns, _ = self._map.find(SOURCE, key) or ((), None)
        columns = [name for name in key if name not in source_columns]
        if columns and columns != [ID]:
            raise BadEvent(
                "bad_id",
                f"The key is {_listed(key)}. Say which is the id, as in --field-map "
                f"id={'+'.join(columns)}.",
            )

    def _identity(self, row: Row, headers: Headers) -> Part:
        return named_part(row.get(ID), row.get(SOURCE), self.source_header(headers))

    def _columns(self, raw: bytes | None, headers: Headers) -> Row:
        """A change event's key, if it has named columns."""
        key = self._key(raw, headers) if raw else None
        return key if type(key) is dict else {}

    def _key(self, raw: bytes, headers: Headers) -> Any:
        header = headers.get(KEY_SCHEMA_HEADER)
        if is_framed(raw, header):
            return payload_of(self._document(raw, header))
        text = utf8(raw, "key")
        if text.startswith(("{", '"')):
            try:
                document = self._document(raw, None)
            except BadEvent:
                return text  # An id such as {6F96-19FF}.
            return payload_of(document)
        return struct_columns(text) or text

    def _document(self, raw: bytes, header: bytes | None) -> Any:
        if len(raw) > MAX_MESSAGE_BYTES:
            raise too_large(raw, MAX_MESSAGE_BYTES)
        if is_framed(raw, header):
            return read_framed(raw, header, self._find_schema)
        return read_json(raw)


def read_row(row: Row, source_header: bytes | None, text_fields: Container[str]) -> Part:
    """The part that `row` would be as a plain event, under the same limits."""
    try:
        value = msgspec.json.encode(row)
    except RecursionError:
        raise too_deep() from None
    return read_part(value, source_header, text_fields)


def _listed(key: Row) -> str:
    return ", ".join(f"`{name}`" for name in key) or "nothing"

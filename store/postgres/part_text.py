"""Which of a stored part's fields are its text, so that SQL can tell when that has changed."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from psycopg2.extensions import cursor as Cursor

from partwise.schemas.descriptive import DESCRIBED_BY, descriptive_by_name
from partwise.schemas.events import Part
from partwise.schemas.parts import field_name

# `field_name` of `f.key`: worked out if the key is ASCII, and otherwise as it was noted.
_FIELD_NAME = """CASE WHEN octet_length(f.key) = length(f.key)
    THEN btrim(regexp_replace(lower(f.key COLLATE "C"), '[^a-z0-9]+', '_', 'g'), '_')
    ELSE (SELECT field FROM field_spellings WHERE key = f.key) END"""


class TextKeys(NamedTuple):
    """What `same_text` must be told about the keys of some parts' further fields."""

    descriptive: set[str]
    spellings: Mapping[str, str]

    @classmethod
    def of(cls, parts: Iterable[Part], model_fields: Collection[str]) -> "TextKeys":
        key_sets = {tuple(part.fields) for part in parts if part.fields}
        unusual = {key for keys in key_sets for key in keys if not key.isascii()}
        return cls(
            {key for keys in key_sets for key in descriptive_by_name(keys)},
            {key: name for key in sorted(unusual) if (name := field_name(key)) in model_fields},
        )

    def store(self, cursor: Cursor) -> None:
        if self.descriptive:
            cursor.execute(
                "INSERT INTO descriptive_keys SELECT unnest(%s::text[]) ON CONFLICT DO NOTHING",
                [sorted(self.descriptive)],
            )
        if self.spellings:
            cursor.execute(
                """INSERT INTO field_spellings SELECT * FROM unnest(%s::text[], %s::text[])
                   ON CONFLICT DO NOTHING""",
                [list(self.spellings), list(self.spellings.values())],
            )


def same_text(one: str, other: str, fields_sql: str = "$1") -> str:
    """SQL for whether two rows of parts or requests read the same, given the model's fields.

    Further fields are text only where a model reads them: a new price changes nothing.
    """

    def read_fields(row: str) -> str:
        listed = f"{row}.fields -> '{DESCRIBED_BY}'"
        return f"""(SELECT jsonb_object_agg(f.key, f.value) FROM jsonb_each({row}.fields) f
            WHERE f.value <> 'null' AND (
                {_FIELD_NAME} = ANY({fields_sql})
                OR CASE WHEN jsonb_typeof({listed}) = 'array' THEN {listed} ? f.key
                        ELSE f.key IN (SELECT key FROM descriptive_keys) END))"""

    return f"""(
        ({one}.description, {one}.mpn, {one}.manufacturer)
            IS NOT DISTINCT FROM ({other}.description, {other}.mpn, {other}.manufacturer)
        AND ({one}.fields IS NOT DISTINCT FROM {other}.fields
             OR {read_fields(one)} IS NOT DISTINCT FROM {read_fields(other)}))"""

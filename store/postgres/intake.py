"""Hourly totals of new and changed parts by source, which pace audits and show drift."""

from collections.abc import Sequence
from typing import NamedTuple

from psycopg2.extensions import cursor as Cursor

OTHER_SOURCES = "(other)"
"""Stands for every source beyond those that are counted by name."""

_LAST_DAY = "hour > now() - interval '24 hours'"


class Totals(NamedTuple):
    parts: float
    accepted: float
    partial: float
    unfamiliar: float
    confidence: float
    familiarity: float
    audit_weight: float


_COLUMNS = ", ".join(Totals._fields)
_SUMS = ", ".join(f"sum({name})::float8 AS {name}" for name in Totals._fields)
_ADD = f"""
    INSERT INTO intake AS i (hour, writer, source, {_COLUMNS})
    SELECT date_trunc('hour', now()), pg_backend_pid(), *
    FROM unnest(%s::text[]{", %s::float8[]" * len(Totals._fields)})
    ON CONFLICT (hour, source, writer) DO UPDATE
    SET {", ".join(f"{name} = i.{name} + excluded.{name}" for name in Totals._fields)}
"""


def add_intake(cursor: Cursor, sources: Sequence[str], columns: Sequence[list[float]]) -> None:
    """`columns` are in the order of `Totals`, each with one value for each distinct source."""
    cursor.execute(_ADD, [list(sources), *columns])


def forget_old_intake(cursor: Cursor) -> None:
    cursor.execute(
        """DELETE FROM intake WHERE ctid = ANY(ARRAY(
               SELECT ctid FROM intake WHERE hour < now() - interval '48 hours'
               FOR UPDATE SKIP LOCKED))"""
    )


def last_day(cursor: Cursor) -> dict[str, Totals]:
    cursor.execute(f"SELECT source, {_SUMS} FROM intake WHERE {_LAST_DAY} GROUP BY source")
    return {source: Totals(*sums) for source, *sums in cursor.fetchall()}


def latest(cursor: Cursor, parts: int) -> dict[str, Totals]:
    """Each source's newest hours of the last day: as few as hold this many parts."""
    cursor.execute(
        f"""WITH hourly AS (
                SELECT source, hour, {_SUMS} FROM intake WHERE {_LAST_DAY} AND parts > 0
                GROUP BY source, hour
            ), running AS (
                SELECT *, sum(parts) OVER (PARTITION BY source ORDER BY hour DESC) - parts AS newer
                FROM hourly
            )
            SELECT source, {_SUMS} FROM running WHERE newer < %s GROUP BY source""",
        [parts],
    )
    return {source: Totals(*sums) for source, *sums in cursor.fetchall()}

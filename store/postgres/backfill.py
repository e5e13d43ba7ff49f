"""Finds the parts that an earlier model decided, and replaces only that model's answer."""

from typing import Any, NamedTuple

from psycopg2.extensions import cursor as Cursor

from partwise.schemas.events import Key
from partwise.store.postgres.parts import DELETED

_STALE = f"status <> {DELETED} AND model_version IS DISTINCT FROM %(version)s"
_POSITION = ("event_topic", "event_partition", "event_offset", "event_time_ms")
_DECISION = ("confidence", "predicted_id", "accepted_id", "model_version")
_ANSWER = ("status", *_DECISION, "vector")


def _of(alias: str, columns: tuple[str, ...]) -> str:
    return ", ".join(f"{alias}.{column}" for column in columns)


# A row from the same event has the same text. It always conflicts, since it has been found and
# locked; unlike a join, that costs one index probe whatever the statistics say. The subquery in
# RETURNING sees the row as it was.
_REPLACE = f"""
    INSERT INTO parts AS p (source, id, {", ".join(_POSITION + _ANSWER)})
    SELECT s.source, s.id, {_of("s", _POSITION + _ANSWER)} FROM staged s, LATERAL (
        SELECT FROM parts o WHERE (o.source, o.id) = (s.source, s.id)
        AND ({_of("o", _POSITION)}) = ({_of("s", _POSITION)})
        AND o.model_version IS DISTINCT FROM s.model_version FOR NO KEY UPDATE) unchanged
    ON CONFLICT (source, id) DO UPDATE SET ({", ".join(_ANSWER)}) = ({_of("excluded", _ANSWER)})
    RETURNING source, id, verdict IS NULL AND accepted_id IS DISTINCT FROM (
        SELECT accepted_id FROM parts o WHERE (o.source, o.id) = (p.source, p.id))
"""

_SUGGEST = f"""
    UPDATE requests r SET unsent = true, ({", ".join(_DECISION)}, message) = (
        SELECT {_of("s", _DECISION)}, s.message::json FROM suggestions s
        WHERE s.review_id = r.review_id)
    WHERE r.state NOT IN ('answered', 'withdrawn')
      AND r.review_id = ANY(ARRAY(SELECT review_id FROM suggestions))
"""

_SUGGESTIONS = f"""
    SELECT s.review_id, {_of("s", _DECISION)}, s.message FROM staged s,
    LATERAL (SELECT * FROM requests WHERE review_id = s.review_id OFFSET 0) r
    WHERE r.state = 'open' AND r.model_version <> s.model_version AND (
        (r.predicted_id, r.accepted_id, r.message #>> '{{candidates,0,category}}')
        IS DISTINCT FROM
        (s.predicted_id, s.accepted_id, s.message::json #>> '{{candidates,0,category}}'))
"""


class StaleRow(NamedTuple):
    event_topic: str
    event_partition: int
    event_offset: int
    event_time_ms: int
    source: str
    id: str
    description: str | None
    mpn: str | None
    manufacturer: str | None
    fields: dict[str, Any] | None


def any_stale(cursor: Cursor, version: str) -> bool:
    cursor.execute(f"SELECT FROM parts WHERE {_STALE} LIMIT 1", {"version": version})
    return bool(cursor.rowcount)


def count_stale(cursor: Cursor, version: str) -> int:
    cursor.execute(f"SELECT count(*) FROM parts WHERE {_STALE}", {"version": version})
    return cursor.fetchall()[0][0]


def read_stale(cursor: Cursor, version: str, after: Key, limit: int) -> list[StaleRow]:
    """The next parts in order of key that `version` has not decided."""
    # Statistics from before a switch of model could have every page scan and sort the whole table.
    cursor.execute(
        f"""SET LOCAL enable_sort = off;
            SELECT {", ".join(StaleRow._fields)} FROM parts
            WHERE (source, id) > %(after)s AND {_STALE} ORDER BY source, id LIMIT %(limit)s""",
        {"version": version, "after": after, "limit": limit},
    )
    return list(map(StaleRow._make, cursor.fetchall()))


def replace_answers(cursor: Cursor) -> dict[Key, bool]:
    """Store the staged answer of each part that is unchanged, and say if it is news to a reader.

    The part's text and its verdict are not touched.
    """
    cursor.execute(_REPLACE)
    return {(source, part_id): is_news for source, part_id, is_news in cursor.fetchall()}


def update_suggestions(cursor: Cursor) -> None:
    """Send an open request again if its first suggestion or accepted parent is now another."""
    cursor.execute(f"WITH suggestions AS MATERIALIZED ({_SUGGESTIONS}) {_SUGGEST}")

"""What the catalogue held before an event, for events that do not say everything themselves."""

from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from psycopg2.extensions import cursor as Cursor

from partwise.schemas.events import Key, Origin, Part
from partwise.store.postgres.event_order import Position, follows
from partwise.store.postgres.parts import DELETED, KEYS, as_json


class Stored(NamedTuple):
    part: Part
    deleted: bool
    position: Position


def read_stored(cursor: Cursor, keys: Collection[Key]) -> dict[Key, Stored]:
    """The rows and delete markers of these (source, id)."""
    cursor.execute(
        f"""SELECT p.* FROM {KEYS}, LATERAL (
                SELECT source, id, description, mpn, manufacturer, coalesce(fields, '{{}}'),
                       status = {DELETED}, event_topic::text, event_partition, event_offset,
                       event_time_ms
                FROM parts WHERE (source, id) = (k.source, k.id) OFFSET 0) p""",
        [as_json(keys)],
    )
    return {
        row[:2]: Stored(Part(*row[:6]), row[6], Position(UUID(row[7]), *row[8:]))
        for row in cursor.fetchall()
    }


def ids_before(cursor: Cursor, source: str, event: Origin, after_id: str, limit: int) -> list[str]:
    """A page of the source's parts that are surely older than `event`; a tie in time is not."""
    position = (event.topic_id, event.partition, event.offset, event.timestamp_ms)
    cursor.execute(
        f"""SELECT id FROM parts p, (VALUES (%s::uuid, %s, %s::bigint, %s::bigint))
                           AS e (event_topic, event_partition, event_offset, event_time_ms)
            WHERE source = %s AND id > %s AND status <> {DELETED} AND {follows("e", "p")}
              AND (e.event_time_ms <> p.event_time_ms
                   OR (e.event_topic, e.event_partition) = (p.event_topic, p.event_partition))
            ORDER BY id LIMIT %s""",
        [*position, source, after_id, limit],
    )
    return [part_id for (part_id,) in cursor.fetchall()]

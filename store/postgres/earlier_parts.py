"""What the catalogue held before an event, for events that do not say everything themselves."""

from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from psycopg2.extensions import cursor as Cursor

from partwise.schemas.events import Key, Origin, Part
from partwise.store.postgres.parts import DELETED, key_arrays


class Stored(NamedTuple):
    part: Part
    deleted: bool
    topic: UUID
    partition: int
    offset: int
    time_ms: int


def read_stored(cursor: Cursor, keys: Collection[Key]) -> dict[Key, Stored]:
    """The rows and delete markers of these (source, id)."""
    cursor.execute(
        f"""SELECT p.* FROM unnest(%s::text[], %s::text[]) AS k (source, id), LATERAL (
                SELECT source, id, description, mpn, manufacturer, coalesce(fields, '{{}}'),
                       status = {DELETED}, event_topic::text, event_partition, event_offset,
                       event_time_ms
                FROM parts WHERE (source, id) = (k.source, k.id) OFFSET 0) p""",
        key_arrays(keys),
    )
    return {
        row[:2]: Stored(Part(*row[:6]), row[6], UUID(row[7]), *row[8:]) for row in cursor.fetchall()
    }


def ids_before(cursor: Cursor, source: str, event: Origin, after_id: str, limit: int) -> list[str]:
    """A page of the source's parts that are surely older than `event`; a tie in time is not."""
    cursor.execute(
        f"""SELECT id FROM parts WHERE source = %s AND id > %s AND status <> {DELETED}
            AND CASE WHEN (event_topic, event_partition) = (%s::uuid, %s)
                     THEN event_offset < %s ELSE event_time_ms < %s END
            ORDER BY id LIMIT %s""",
        [
            source,
            after_id,
            event.topic_id,
            event.partition,
            event.offset,
            event.timestamp_ms,
            limit,
        ],
    )
    return [part_id for (part_id,) in cursor.fetchall()]

"""How far into each partition this database has got."""

from collections.abc import Mapping
from uuid import UUID

from psycopg2.extensions import cursor as Cursor


def read_offsets(cursor: Cursor, topic: UUID) -> dict[int, int]:
    """The next offset to apply, by partition. One that was never read is absent."""
    cursor.execute("SELECT partition, next_offset FROM offsets WHERE topic = %s", [str(topic)])
    return dict(cursor.fetchall())


def advance_offsets(cursor: Cursor, topic: UUID, offsets: Mapping[int, int]) -> None:
    """Record progress. A replay never moves it back."""
    cursor.execute(
        """INSERT INTO offsets AS o
           SELECT %s, * FROM unnest(%s::integer[], %s::bigint[]) ORDER BY 2
           ON CONFLICT (topic, partition) DO UPDATE SET next_offset = excluded.next_offset
           WHERE excluded.next_offset > o.next_offset""",
        [str(topic), list(offsets), list(offsets.values())],
    )

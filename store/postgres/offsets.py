"""How far into each partition this database has got."""

from collections.abc import Mapping
from uuid import UUID

from psycopg2.extensions import cursor as Cursor


def read_offsets(cursor: Cursor, topic: UUID) -> dict[int, int]:
    """The next offset to apply, by partition. One that was never read is absent."""
    cursor.execute("SELECT partition, next_offset FROM offsets WHERE topic = %s", [str(topic)])
    return dict(cursor.fetchall())


def is_behind(stored: Mapping[int, int], reached: Mapping[int, int]) -> bool:
    """Whether the database is short of where it is known to have been, as after a restore."""
    return any(stored.get(partition, 0) < offset for partition, offset in reached.items())


def advance_offsets(cursor: Cursor, topic: UUID, offsets: Mapping[int, int]) -> None:
    """Record progress. A replay never moves it back."""
    cursor.execute(
        """INSERT INTO offsets AS o
           SELECT %s, * FROM unnest(%s::integer[], %s::bigint[]) ORDER BY 2
           ON CONFLICT (topic, partition) DO UPDATE SET next_offset = excluded.next_offset
           WHERE excluded.next_offset > o.next_offset""",
        [str(topic), list(offsets), list(offsets.values())],
    )


def read_unreadable(cursor: Cursor, topic: UUID) -> int:
    """How many events in a row a worker had found unreadable, when that last changed."""
    cursor.execute("SELECT coalesce(max(events), 0) FROM unreadable WHERE topic = %s", [str(topic)])
    return cursor.fetchall()[0][0]


def write_unreadable(cursor: Cursor, topic: UUID, events: int) -> None:
    cursor.execute(
        """INSERT INTO unreadable VALUES (%s, %s)
           ON CONFLICT (topic) DO UPDATE SET events = excluded.events""",
        [str(topic), events],
    )

"""Messages from the verdicts topic that could not be applied."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from psycopg2.extensions import cursor as Cursor
from psycopg2.extras import execute_values


class Refusal(NamedTuple):
    message_id: str
    outcome: str
    detail: str
    value: bytes
    decided_at: datetime


def replace_refusals(cursor: Cursor, tried: Collection[str], refused: Iterable[Refusal]) -> None:
    """Of the messages that were just tried, keep only those refused."""
    cursor.execute("DELETE FROM refused_verdicts WHERE message_id = ANY(%s)", [list(tried)])
    execute_values(
        cursor, "INSERT INTO refused_verdicts VALUES %s ON CONFLICT DO NOTHING", list(refused)
    )


def read_refusals(cursor: Cursor) -> list[Refusal]:
    """Oldest first."""
    cursor.execute("SELECT * FROM refused_verdicts ORDER BY decided_at")
    return [Refusal(a, b, c, bytes(value), time) for a, b, c, value, time in cursor.fetchall()]

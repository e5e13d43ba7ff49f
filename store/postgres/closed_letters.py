"""Which dead letters have been replayed or discarded."""

from collections.abc import Collection
from typing import Literal

from psycopg2.extensions import cursor as Cursor


def close_letters(
    cursor: Cursor, dead_ids: Collection[str], outcome: Literal["replayed", "discarded"]
) -> None:
    cursor.execute(
        "INSERT INTO closed_letters SELECT unnest(%s::text[]), %s ON CONFLICT DO NOTHING",
        [sorted(dead_ids), outcome],
    )


def closed_among(cursor: Cursor, dead_ids: Collection[str]) -> set[str]:
    cursor.execute("SELECT dead_id FROM closed_letters WHERE dead_id = ANY(%s)", [list(dead_ids)])
    return {dead_id for (dead_id,) in cursor.fetchall()}

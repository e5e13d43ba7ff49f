"""What retraining reads from a catalogue, and the locks that keep its jobs single."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, NamedTuple

from psycopg2.extensions import cursor as Cursor

from partwise.schemas.errors import ServiceError
from partwise.schemas.events import Part
from partwise.schemas.settings import DatabaseSettings
from partwise.store.postgres.database import Database
from partwise.store.postgres.parts import DELETED

_PAGE = 20_000
_WAIT_SECONDS = 0.2


class Busy(ServiceError):
    """Another process is doing the same job on this catalogue."""


class LabelRow(NamedTuple):
    number: int
    category_id: str
    judgement: str
    trusted: bool
    source: str
    id: str
    description: str | None
    mpn: str | None
    manufacturer: str | None
    fields: dict[str, Any] | None


@contextmanager
def only_one(settings: DatabaseSettings, job: str, *, wait: bool = False) -> Iterator[None]:
    """Hold the catalogue's lock for `job`, or raise `Busy`. A process that dies lets go of it."""
    with closing(Database(settings)) as database:
        # Asking again, rather than blocking in the server, leaves the process able to stop.
        while not _try_lock(database, f"partwise {job} {settings.schema}"):
            if not wait:
                raise Busy(f"Another {job} is running on schema {settings.schema}.")
            time.sleep(_WAIT_SECONDS)
        try:
            yield
        finally:
            # The server would release it too, but only some time after the connection closes.
            with suppress(ServiceError), database.transaction() as cursor:
                cursor.execute("SELECT pg_advisory_unlock_all()")


def _try_lock(database: Database, name: str) -> bool:
    with database.transaction() as cursor:
        cursor.execute("SET idle_session_timeout = 0")
        cursor.execute("SELECT pg_try_advisory_lock(hashtextextended(%s, 0))", [name])
        return cursor.fetchall()[0][0]


def read_labels(cursor: Cursor) -> Iterator[list[LabelRow]]:
    """Pages of the categories that people gave, oldest first, with the text that they saw.

    Where a part was judged more than once on the same text, the last word counts.
    """
    with cursor.connection.cursor("labels") as rows:
        rows.execute(
            f"""SELECT {", ".join(LabelRow._fields)} FROM (
                    SELECT DISTINCT ON (source, id, description, mpn, manufacturer) *
                    FROM verdicts_in_force
                    ORDER BY source, id, description, mpn, manufacturer,
                             decided_at DESC, number DESC) latest
                WHERE answer = 'category' ORDER BY number"""
        )
        while page := rows.fetchmany(_PAGE):
            yield [LabelRow(*row) for row in page]


def sample_parts(cursor: Cursor, most: int) -> Iterator[list[Part]]:
    """Pages of all stored parts, or of about `most` drawn at random where there are more."""
    cursor.execute(f"SELECT count(*) FROM parts WHERE status <> {DELETED}")
    percent = min(100, 100 * most / max(cursor.fetchall()[0][0], 1))
    with cursor.connection.cursor("sample") as rows:
        rows.execute(
            f"""SELECT source, id, description, mpn, manufacturer, coalesce(fields, '{{}}')
                FROM parts TABLESAMPLE BERNOULLI (%s) REPEATABLE (0) WHERE status <> {DELETED}""",
            [percent],
        )
        while page := rows.fetchmany(_PAGE):
            yield [Part(*row) for row in page]

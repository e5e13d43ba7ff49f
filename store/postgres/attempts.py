"""Runs of `retrain` and `backfill` that failed or never came, for the monitor to report.

A run adds a row when it starts, holds a lock on it while it lives, and removes it when it is done.
So one that is killed counts as failed, though it had no chance to say so.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from psycopg2.extensions import cursor as Cursor

from partwise.schemas.settings import DatabaseSettings
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.store.postgres.retraining import Busy

_LOCK = "tableoid::integer, number"
_HAS_ENDED = f"pg_try_advisory_xact_lock_shared({_LOCK})"
_FORGET = "DELETE FROM attempts WHERE number = %s"


@contextmanager
def attempt(settings: DatabaseSettings, command: str) -> Iterator[None]:
    """Being interrupted, or giving way to another run, is no failure."""
    with closing(Database(settings)) as holder:
        migrate(holder)
        with holder.transaction() as cursor:
            cursor.execute(
                f"""SET idle_session_timeout = 0;
                    INSERT INTO attempts (command) VALUES (%s)
                    RETURNING number, pg_advisory_lock({_LOCK})""",
                [command],
            )
            number = cursor.fetchall()[0][0]
        try:
            yield
        except (Busy, KeyboardInterrupt):
            _execute(settings, _FORGET, number)
            raise
        _execute(settings, _FORGET, number)


def note_success(settings: DatabaseSettings, command: str) -> None:
    """Call when the command has done its job."""
    _execute(settings, f"DELETE FROM attempts WHERE command = %s AND {_HAS_ENDED}", command)
    if command == "retrain":
        _execute(settings, "UPDATE retraining SET ended_at = now()")


def _execute(settings: DatabaseSettings, statement: str, *values: int | str) -> None:
    # A connection from the start of a long run may be gone by now.
    with closing(Database(settings)) as database, database.transaction() as cursor:
        cursor.execute(statement, values)


def count_failures(cursor: Cursor) -> dict[str, int]:
    """By command, since it last did its job."""
    cursor.execute(f"SELECT command, count(*) FROM attempts WHERE {_HAS_ENDED} GROUP BY command")
    return {"retrain": 0, "backfill": 0} | dict(cursor.fetchall())


def seconds_since_retraining(cursor: Cursor) -> float:
    cursor.execute("SELECT date_part('epoch', now() - ended_at) FROM retraining")
    return cursor.fetchall()[0][0]

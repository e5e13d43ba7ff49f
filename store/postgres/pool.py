"""Connections shared by the threads of a server."""

import queue
from collections.abc import Iterator
from contextlib import contextmanager

from psycopg2.extensions import cursor as Cursor

from partwise.schemas.errors import Unavailable
from partwise.schemas.settings import DatabaseSettings
from partwise.store.postgres.database import Database

_SIZE = 8
_WAIT_SECONDS = 10


class Pool:
    """Connects only as needed, since the last connection returned is the first taken."""

    def __init__(self, settings: DatabaseSettings) -> None:
        self._all = [Database(settings) for _ in range(_SIZE)]
        self._idle: queue.LifoQueue[Database] = queue.LifoQueue()
        for database in self._all:
            self._idle.put(database)

    @contextmanager
    def transaction(self) -> Iterator[Cursor]:
        try:
            database = self._idle.get(timeout=_WAIT_SECONDS)
        except queue.Empty:
            raise Unavailable("Postgres: every connection is busy.") from None
        try:
            with database.transaction() as cursor:
                yield cursor
        finally:
            self._idle.put(database)

    def close(self) -> None:
        for database in self._all:
            database.close()

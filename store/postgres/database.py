"""A connection that reopens itself, and that tells an outage from a fault."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import psycopg2
from psycopg2 import sql
from psycopg2.extensions import connection as Connection
from psycopg2.extensions import cursor as Cursor
from psycopg2.extensions import parse_dsn

from partwise.schemas.errors import InputError, ServiceError, Unavailable
from partwise.schemas.settings import DatabaseSettings

# Lost connections, rollbacks the server asks for, exhausted resources (a full disk), shutdowns,
# lock timeouts, a standby that is not yet promoted, and a transaction that was left idle.
_TRANSIENT_SQLSTATES = ("08", "40", "53", "57", "55P03", "25006", "25P03")
# Longer than a delivery to Kafka can take, since the outbox waits for one in a transaction.
_FROZEN_SECONDS = 30

# Without these, a server that vanishes can block a worker for hours.
_CONNECTION_DEFAULTS = {
    "application_name": "partwise",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
}


class Database:
    """For one thread at a time. `prepare` runs first in each new connection."""

    def __init__(
        self, settings: DatabaseSettings, prepare: Callable[[Cursor], None] | None = None
    ) -> None:
        try:
            self._parameters: dict[str, Any] = _CONNECTION_DEFAULTS | parse_dsn(settings.url)
        except psycopg2.ProgrammingError:
            # The driver's message quotes the URL, password and all.
            raise InputError(
                "The database URL is not of the form postgresql://user:password@host:port/name."
            ) from None
        self._parameters["client_encoding"] = "UTF8"
        self.settings, self.schema = settings, settings.schema
        self._prepare = prepare
        self._connection: Connection | None = None

    @contextmanager
    def transaction(self) -> Iterator[Cursor]:
        """Commit on success, else roll back. Raises `Unavailable` where a retry may succeed."""
        try:
            connection = self._connection or self._connect()
            with connection, connection.cursor() as cursor:
                yield cursor
        except psycopg2.Error as error:
            self.close()
            # The first line only: the rest can quote rows.
            message = "Postgres: " + (str(error).strip() or "connection lost").splitlines()[0]
            if error.pgcode is None:
                transient = isinstance(error, psycopg2.DatabaseError | psycopg2.InterfaceError)
            else:
                transient = error.pgcode.startswith(_TRANSIENT_SQLSTATES)
            raise (Unavailable if transient else ServiceError)(message) from None

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _connect(self) -> Connection:
        connection = psycopg2.connect(**self._parameters)
        self._connection = connection
        with connection, connection.cursor() as cursor:
            # Small tables are never analysed, so even one verdict's queries look costly enough to
            # compile, which takes a second each time.
            cursor.execute("SET lock_timeout = '5s'; SET jit = off")
            use_schema(cursor, self.schema)
            if self._prepare:
                self._prepare(cursor)
        return connection


def release_if_frozen(cursor: Cursor) -> None:
    """Have Postgres end this session if its process freezes, so that its locks stop no other."""
    cursor.execute("SET idle_in_transaction_session_timeout = %s", [1000 * _FROZEN_SECONDS])


def use_schema(cursor: Cursor, schema: str) -> None:
    """Resolve names in `schema`, then wherever pgvector is installed."""
    cursor.execute(
        "SELECT nspname FROM pg_extension JOIN pg_namespace n ON n.oid = extnamespace "
        "WHERE extname = 'vector'"
    )
    names = [schema, *(name for (name,) in cursor.fetchall())]
    path = sql.SQL(", ").join(map(sql.Identifier, names))
    cursor.execute(sql.SQL("SET search_path = {}").format(path))

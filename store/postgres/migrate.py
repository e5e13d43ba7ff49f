"""Brings a schema up to date from the numbered files in `migrations/`."""

from importlib.resources import files

from psycopg2 import sql
from psycopg2.extensions import cursor as Cursor

from partwise.schemas.errors import ServiceError
from partwise.store.postgres.database import Database, use_schema

# One lock for all schemas, since they share the pgvector extension. It spells "partwise".
_LOCK = 0x7061727477697365


def migrate(database: Database) -> None:
    """Apply what is missing, in order, all or nothing. Safe when several processes do so at once.

    Numbers may have gaps. A schema that is up to date needs no right to create anything.
    """
    folder = files("partwise.store.postgres") / "migrations"
    scripts = {
        int(file.name.partition("_")[0]): file
        for file in folder.iterdir()
        if file.name.endswith(".sql")
    }
    with database.transaction() as cursor:
        # A process that froze while it held the lock must not keep others from starting.
        if applied_migrations(cursor, database.schema) == scripts.keys():
            use_schema(cursor, database.schema)
            return
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
        applied = applied_migrations(cursor, database.schema)
        if unknown := applied - scripts.keys():
            raise ServiceError(
                f"Schema {database.schema} has migration {max(unknown)}, which this partwise does "
                "not know. Upgrade partwise."
            )
        if not applied:
            _create_schema(cursor, database.schema)
        use_schema(cursor, database.schema)
        for version in sorted(scripts.keys() - applied):
            cursor.execute(scripts[version].read_text(encoding="utf-8"))
            cursor.execute("INSERT INTO migrations (version) VALUES (%s)", [version])


def schema_version(cursor: Cursor, schema: str) -> int:
    """The last migration applied, or 0 where partwise has not run yet."""
    return max(applied_migrations(cursor, schema), default=0)


def applied_migrations(cursor: Cursor, schema: str) -> set[int]:
    cursor.execute(
        "SELECT FROM pg_tables WHERE schemaname = %s AND tablename = 'migrations'", [schema]
    )
    if not cursor.rowcount:
        return set()
    cursor.execute(sql.SQL("SELECT version FROM {}").format(sql.Identifier(schema, "migrations")))
    return {version for (version,) in cursor.fetchall()}


def _create_schema(cursor: Cursor, schema: str) -> None:
    cursor.execute("SHOW server_encoding")
    if (encoding := cursor.fetchall()[0][0]) != "UTF8":
        raise ServiceError(f"The database's encoding is {encoding}; partwise needs UTF8.")
    cursor.execute("CREATE EXTENSION IF NOT EXISTS vector SCHEMA public")
    # IF NOT EXISTS would demand the right to create a schema even where one was provided.
    cursor.execute("SELECT FROM pg_namespace WHERE nspname = %s", [schema])
    if not cursor.rowcount:
        cursor.execute(sql.SQL("CREATE SCHEMA {}").format(sql.Identifier(schema)))
    cursor.execute(
        sql.SQL(
            "CREATE TABLE {} (version integer PRIMARY KEY, applied_at timestamptz DEFAULT now())"
        ).format(sql.Identifier(schema, "migrations"))
    )

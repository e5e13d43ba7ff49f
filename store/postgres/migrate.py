"""Brings a schema up to date from the numbered files in `migrations/`."""

from importlib.resources import files

from psycopg2 import sql
from psycopg2.extensions import cursor as Cursor

from partwise.schemas.errors import ServiceError
from partwise.store.postgres.database import Database, use_schema

# One lock for all schemas, since they share the pgvector extension. It spells "partwise".
_LOCK = 0x7061727477697365


def migrate(database: Database) -> None:
    """Apply what is missing, all or nothing. Safe when several processes do so at once.

    A schema that is up to date needs no right to create anything.
    """
    folder = files("partwise.store.postgres") / "migrations"
    scripts = {int(file.name[:3]): file for file in folder.iterdir() if file.name.endswith(".sql")}
    with database.transaction() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
        applied = schema_version(cursor, database.schema)
        if applied > max(scripts):
            raise ServiceError(
                f"Schema {database.schema} is at version {applied}, and this partwise knows only "
                f"{max(scripts)}. Upgrade partwise."
            )
        if not applied:
            _create_schema(cursor, database.schema)
        use_schema(cursor, database.schema)
        for version in sorted(scripts):
            if version > applied:
                cursor.execute(scripts[version].read_text(encoding="utf-8"))
                cursor.execute("INSERT INTO migrations (version) VALUES (%s)", [version])


def schema_version(cursor: Cursor, schema: str) -> int:
    """The last migration applied, or 0 where partwise has not run yet."""
    cursor.execute(
        "SELECT FROM pg_tables WHERE schemaname = %s AND tablename = 'migrations'", [schema]
    )
    if not cursor.rowcount:
        return 0
    table = sql.Identifier(schema, "migrations")
    cursor.execute(sql.SQL("SELECT max(version) FROM {}").format(table))
    return cursor.fetchall()[0][0]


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

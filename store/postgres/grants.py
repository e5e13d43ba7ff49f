"""What the database role lacks for running partwise."""

from psycopg2.extensions import cursor as Cursor

# Each line is what an administrator would run. Only system catalogues are read, which any role may.
_MISSING = """
    WITH space AS (SELECT oid FROM pg_namespace WHERE nspname = %(schema)s),
    own AS (SELECT oid, relname, relkind FROM pg_class
            WHERE relnamespace = (TABLE space) AND relkind IN ('r', 'p', 'v')),
    lacking AS (
        SELECT 1 AS step, 'CREATE' AS rights, format('DATABASE %%I', current_database()) AS target
        WHERE NOT EXISTS (TABLE space) AND NOT has_database_privilege(current_database(), 'CREATE')
        UNION ALL
        SELECT 2, 'TEMPORARY', format('DATABASE %%I', current_database())
        WHERE NOT has_database_privilege(current_database(), 'TEMPORARY')
        UNION ALL
        SELECT 3, needed, format('SCHEMA %%I', nspname)
        FROM pg_namespace n, unnest(ARRAY['USAGE', 'CREATE']) needed
        WHERE NOT has_schema_privilege(n.oid, needed) AND CASE needed
            WHEN 'CREATE' THEN nspname = %(schema)s AND NOT EXISTS (TABLE own)
            ELSE nspname = %(schema)s
              OR n.oid IN (SELECT extnamespace FROM pg_extension WHERE extname = 'vector') END
        UNION ALL
        SELECT 4, string_agg(DISTINCT needed, ', '),
               CASE WHEN count(DISTINCT relname) > 3
                    THEN format('ALL TABLES IN SCHEMA %%I', %(schema)s::text)
                    ELSE string_agg(DISTINCT format('%%I.%%I', %(schema)s::text, relname), ', ') END
        FROM own, unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) needed
        WHERE (relkind <> 'v' OR needed = 'SELECT') AND NOT has_table_privilege(own.oid, needed)
        HAVING count(*) > 0
    )
    SELECT 0, 'CREATE EXTENSION vector'
    WHERE NOT EXISTS (SELECT FROM pg_extension WHERE extname = 'vector')
      AND current_setting('is_superuser') = 'off'
    UNION ALL
    SELECT step, format('GRANT %%s ON %%s TO %%I', rights, target, current_user) FROM lacking
    ORDER BY 1, 2
"""


def missing_grants(cursor: Cursor, schema: str) -> list[str]:
    """The statements that would give the role what it lacks; none if it lacks nothing."""
    cursor.execute(_MISSING, {"schema": schema})
    return [statement for _, statement in cursor.fetchall()]

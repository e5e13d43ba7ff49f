"""Debezium's Postgres connector itself, through Connect's converters and through Avro."""

import base64
import json
import subprocess
from contextlib import closing

import psycopg2
import pytest
from faults.brokers import free_ports

from partwise.schemas.settings import FormatSettings, RegistrySettings
from partwise.workers.local.home import temporary_home
from partwise.workers.local.postgres import LocalPostgres

WHOLE = ("envelope", "bare", "text-key", "avro")
FORMATS = (*WHOLE, "flat", "flat-envelope", "flat-avro")
FIELD_MAP = "id=part_no,description=title,manufacturer=maker"
LONG = "hex nut M6 " * 300

# EXTERNAL moves long values out of the row, where an update that leaves them alone omits them.
TABLES = f"""
    CREATE TABLE items (
        part_no bigint PRIMARY KEY, title text NOT NULL, maker text, state text DEFAULT 'active',
        price numeric(8, 2), mass numeric, drawing bytea, holes integer[], tags text[]);
    ALTER TABLE items ALTER title SET STORAGE EXTERNAL, ALTER drawing SET STORAGE EXTERNAL,
        ALTER holes SET STORAGE EXTERNAL, ALTER tags SET STORAGE EXTERNAL;
    CREATE TABLE spares (row_id serial PRIMARY KEY, part_no text, title text);
    ALTER TABLE spares REPLICA IDENTITY FULL;
    INSERT INTO items (part_no, title, maker) VALUES (1, 'from the snapshot', 'Oxenfold');
    INSERT INTO items VALUES (2, '{LONG}', NULL, 'active', 1, 0.125, repeat('x', 3000)::bytea,
        array_fill(7, ARRAY[900]), array_fill('zinc'::text, ARRAY[900]));
"""
CHANGES = [
    "INSERT INTO items (part_no, title) VALUES (3, 'created'), (4, 'deleted'), (5, 'renumbered')",
    "UPDATE items SET title = 'updated' WHERE part_no = 3",
    "UPDATE items SET price = 12.5 WHERE part_no = 2",
    "DELETE FROM items WHERE part_no = 4",
    "UPDATE items SET part_no = 6 WHERE part_no = 5",
    "INSERT INTO spares (part_no, title) VALUES ('S1', 'renamed'), ('S2', 'deleted')",
    "UPDATE spares SET part_no = 'S3' WHERE part_no = 'S1'",
    "DELETE FROM spares WHERE part_no = 'S2'",
    "TRUNCATE items",
    "SELECT pg_logical_emit_message(true, 'test', 'end')",
]


@pytest.fixture
def erp():
    """A producer's own database, and the connector's settings for it."""
    (port,) = free_ports(1)
    settings = {"listen_addresses": "127.0.0.1", "port": str(port), "wal_level": "logical"}
    with temporary_home() as home:
        server = LocalPostgres(home.postgres, settings)
        server.url = server.url.replace(":5432", f":{port}")
        connector = {
            "name": "erp",
            "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
            "offset.storage": "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
            "database.hostname": "127.0.0.1",
            "database.port": port,
            "database.user": "partwise",
            "database.dbname": "postgres",
            "plugin.name": "pgoutput",
            "topic.prefix": "erp",
            "skipped.operations": "none",
            "poll.interval.ms": 50,
        }
        with server.running(), closing(psycopg2.connect(server.url)) as connection:
            connection.autocommit = True
            yield connection.cursor().execute, connector


def test_a_table_is_mirrored_in_every_format(stream, java, erp, registry, command, tmp_path):
    execute, connector = erp
    execute(TABLES)
    settings = tmp_path / "connector.properties"
    settings.write_text("".join(f"{name}={value}\n" for name, value in connector.items()))
    capture = java("Capture.java", stream.kafka.servers, stream.kafka.parts_topic, settings)
    with subprocess.Popen(capture, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "snapshot\n"
            for statement in CHANGES:
                execute(statement)
            for schema in process.stdout:
                registry.register(schema)
            assert process.wait() == 0
        finally:
            process.kill()
    stream.start(formats=FormatSettings(FIELD_MAP, registry=RegistrySettings(registry.url)))
    stream.settle()

    def mirror(source):
        return dict(stream.query("SELECT id, description FROM catalogue WHERE source = %s", source))

    items = {"1": "from the snapshot", "2": LONG, "3": "updated", "6": "renumbered"}
    for source in FORMATS:
        # Flattening drops the old row, and with it any number that is not the key.
        spares = {"S3": "renamed"} if source in WHOLE else {"S1": "renamed", "S3": "renamed"}
        spares |= {"S2": "deleted"} if source.startswith("flat-") else {}
        assert mirror(source) == items | spares, source
    for source, fields in stream.query("SELECT source, fields FROM catalogue WHERE id = '2'"):
        assert base64.b64decode(fields["drawing"]) == b"x" * 3000
        assert (fields["holes"], fields["tags"]) == ([7] * 900, ["zinc"] * 900)
        if source.endswith(("envelope", "avro")):
            assert (fields["price"], fields["mass"]) == ("12.50", "0.125")
    assert stream.ids("manufacturer = 'Oxenfold'") == {"1"}
    # The two are the deletes of S2 that were flattened to a key.
    status = json.loads(command(stream, "status", "--json").stdout)
    assert status["dead_letters"] == {"truncate": len(WHOLE), "bad_id": 2}

    stream.send({"id": "after", "source": "avro", "description": "newer than the truncate"})
    stream.settle()
    replay = ["dead", "replay", "--cause", "truncate", "--model", stream.model_store]
    replay += ["--registry-url", registry.url]
    assert "--truncate-source" in command(stream, *replay).stderr
    assert len(mirror("avro")) == 6
    assert command(stream, *replay, "--truncate-source", "avro").exit_code == 0
    assert (list(mirror("avro")), len(mirror("bare"))) == (["after"], 5)

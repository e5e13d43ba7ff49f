from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from importlib.resources import files

import pytest

from partwise.schemas.errors import ServiceError
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate

SCRIPTS = files("partwise.store.postgres") / "migrations"


def migrated(settings):
    with closing(Database(settings)) as database:
        migrate(database)


def test_several_workers_can_start_at_once(database, query):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(migrated, [database] * 6))
    assert query("SELECT count(*) FROM migrations") == [(len(list(SCRIPTS.iterdir())),)]
    assert query("SELECT count(*) FROM catalogue") == [(0,)]


def test_a_newer_schema_is_refused(database, query):
    migrated(database)
    query("INSERT INTO migrations VALUES (999)")
    with pytest.raises(ServiceError, match="Upgrade partwise"):
        migrated(database)


def test_owning_the_schema_is_enough(database, query):
    name = database.schema
    query(f"""CREATE EXTENSION IF NOT EXISTS vector SCHEMA public;
              CREATE ROLE {name} LOGIN; CREATE SCHEMA {name} AUTHORIZATION {name}""")
    migrated(replace(database, url=database.url.replace("partwise@", f"{name}@")))
    assert query("SELECT count(*) FROM catalogue") == [(0,)]

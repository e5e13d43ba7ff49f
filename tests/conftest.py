"""Fixtures that are costly to make, so every test shares them."""

import os
import uuid
from contextlib import closing

import pytest
from hypothesis import settings

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.schemas.settings import DatabaseSettings, KafkaSettings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "stream: uses a broker, so `make test-kafka` repeats it")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "broker" in item.fixturenames:
            item.add_marker(pytest.mark.stream)


@pytest.fixture(scope="session", autouse=True)
def _no_settings_from_the_environment():
    """A developer's own PARTWISE_* variables must not point a test at their services."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("PARTWISE_") and not name.startswith("PARTWISE_TEST_"):
                patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def trained():
    from partwise.models.training.trainer import train

    return train(synthetic_catalogue(6_000, seed=0))


@pytest.fixture(scope="session")
def model_store(trained, tmp_path_factory):
    """The folder of a store that holds `trained`. Tests that publish make their own."""
    from partwise.store.models import ModelStore

    folder = tmp_path_factory.mktemp("model")
    ModelStore(str(folder)).publish(trained)
    return folder


@pytest.fixture(scope="session")
def model(model_store):
    from partwise.store.models import ModelStore

    return ModelStore(str(model_store)).load()


@pytest.fixture(scope="session")
def postgres():
    from partwise.workers.local.home import temporary_home
    from partwise.workers.local.postgres import LocalPostgres

    with temporary_home() as home, LocalPostgres(home.postgres).running() as server:
        yield server


@pytest.fixture
def database(postgres):
    """The settings of a schema that does not exist yet."""
    return DatabaseSettings(postgres.url, f"test_{uuid.uuid4().hex}")


@pytest.fixture
def query(database):
    """Runs SQL in the test's schema, and returns any rows."""
    from partwise.store.postgres.database import Database

    def run(statement, *parameters):
        with closing(Database(database)) as connection, connection.transaction() as cursor:
            cursor.execute(statement, parameters or None)
            return cursor.fetchall() if cursor.description else None

    return run


@pytest.fixture(scope="session")
def broker():
    """The address of Apache Kafka under `.ci/with-kafka`, and otherwise of the local broker."""
    from partwise.workers.local.broker import local_broker

    if address := os.environ.get("PARTWISE_TEST_KAFKA"):
        yield address
    else:
        with local_broker() as address:
            yield address


@pytest.fixture
def kafka(broker):
    """The settings of topics and a group that no other test uses."""
    name = uuid.uuid4().hex[:12]
    return KafkaSettings(broker, f"{name}.new", f"{name}.review", f"{name}.dead", name)

"""Fixtures that are costly to make, so every test shares them."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
import uuid
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner
from hypothesis import settings

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.schemas.settings import DatabaseSettings, KafkaSettings

# Tests share the benchmarks' Kafka cluster and fault harness.
sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "stream: uses a broker, so `make test-kafka` repeats it")
    config.addinivalue_line("markers", "faults: takes both cores, so it runs only by `-m faults`")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.get_closest_marker("faults") and config.option.markexpr != "faults":
            item.add_marker(pytest.mark.skip("Needs Java and both cores: run `make test-faults`."))
        if {"broker", "kafka_cluster"} & set(item.fixturenames):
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
            return None if cursor.description is None else cursor.fetchall()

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


@pytest.fixture(scope="session")
def kafka_cluster():
    """Starts Apache Kafka with settings of a test's own: `with kafka_cluster(...) as cluster`."""
    from faults.brokers import kafka_cluster

    if "PARTWISE_TEST_KAFKA" not in os.environ:
        pytest.skip("Needs Apache Kafka: run `make test-kafka`.")
    return kafka_cluster


@pytest.fixture
def kafka(broker):
    """The settings of topics and a group that no other test uses."""
    name = uuid.uuid4().hex[:12]
    topics = (f"{name}.new", f"{name}.review", f"{name}.dead")
    return KafkaSettings(broker, *topics, name, f"{name}.verdicts", f"{name}.monitor")


class Desk:
    """A catalogue to review: real ingest and real verdicts, without a broker."""

    VAGUE = "asdf"
    FLAT = "Fasteners > Washers > Flat"

    def __init__(self, settings, model, query):
        from partwise.store.postgres.database import Database
        from partwise.store.postgres.migrate import migrate

        self.settings, self.model, self.query = settings, model, query
        self.database = Database(settings)
        migrate(self.database)
        self._offset = 0

    def put(self, *parts, audited=False):
        """Each part is (id, description, mpn, maker) or the start of that. No text is a delete."""
        from partwise.catalogue.ingest import Change, Ingest, classify_changes
        from partwise.schemas.events import Part

        topic, changes = uuid.UUID(int=1), []
        for part in parts:
            self._offset += 1
            changes.append(Change(Part("", *part), len(part) == 1, 0, self._offset, 0))
        ingest = Ingest(self.settings, topic, audits_per_day=1_000_000 * audited)
        with closing(ingest.database):
            ingest.store(classify_changes(self.model, topic, changes), {}, {})

    def certain(self, count):
        """Parts that the model accepts."""
        rows = synthetic_catalogue(10 * count + 50, seed=2)
        rows = rows.filter(self.model.decide(rows).status == 0).to_pylist()[:count]
        return [(row["id"], row["description"], row["mpn"], row["manufacturer"]) for row in rows]

    def run(self, function, *arguments, **options):
        with self.database.transaction() as cursor:
            return function(cursor, *arguments, **options)

    def say(self, review_id, category=None, reviewer="ann", **more):
        from partwise.catalogue.review.verdicts import apply_verdicts
        from partwise.schemas.events import Verdict

        verdict = Verdict(review_id=review_id, category=category, reviewer=reviewer, **more)
        return self.run(apply_verdicts, [verdict])[0].outcome

    def open(self, kind="uncertain"):
        """The review id of each open request, by part id."""
        statement = "SELECT id, review_id FROM requests WHERE state = 'open' AND kind = %s"
        return dict(self.query(statement, kind))

    def shown(self, part_id):
        statement = "SELECT category, status, decided_by FROM catalogue WHERE id = %s"
        return self.query(statement, part_id)[0]


@pytest.fixture
def desk(database, model, query):
    made = Desk(database, model, query)
    with closing(made.database):
        yield made


class LocalStack:
    """`partwise up` and its companion commands, run as a user runs them."""

    def __init__(self, home, model_store):
        self.home = home
        self.command = [sys.executable, "-m", "partwise.cli", "up", "--home", str(home.folder)]
        self.command += ["--model", str(model_store)]
        self.command += ["--port", "0", "--metrics-port", "0", "--monitor-port", "0"]

    @contextmanager
    def up(self, *options, ending=signal.SIGTERM):
        """Yields the process, and afterwards checks that it has left no other behind."""
        command = [*self.command, *map(str, options)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                last_line = next(line for line in process.stdout if "Ctrl-C" in line)
                self.page = re.search(r"http://\S+", last_line)[0]
                self.addresses = self.home.running_stack()
                stack = psutil.Process(process.pid)
                yield stack
                family = [stack, *stack.children(recursive=True)]
            finally:
                process.send_signal(ending)
            assert process.wait() == (-ending if ending == signal.SIGKILL else 0)
        _, alive = psutil.wait_procs(family, timeout=0 if ending != signal.SIGKILL else 5)
        assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []

    def run(self, *arguments):
        from partwise.cli.main import main

        return CliRunner().invoke(main, [*map(str, arguments), "--home", str(self.home.folder)])


@pytest.fixture
def local(tmp_path, model_store):
    """In pytest's private folder, which Postgres's user cannot enter when tests run as root."""
    from partwise.workers.local.home import Home

    home = Home(tmp_path / "a home")
    yield LocalStack(home, shutil.copytree(model_store, tmp_path / "store"))
    shutil.rmtree(home.postgres.resolve())


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None and not os.environ.get("CI"):
        pytest.skip("Needs chromium on PATH.")
    with sync_playwright() as driver, driver.chromium.launch(executable_path=program) as launched:
        yield launched


@pytest.fixture
def open_report(browser):
    """Shows a report's file, and then checks that it logged nothing and fetched nothing."""

    @contextmanager
    def opened(report):
        problems, requests = [], []
        with browser.new_page() as page:
            page.on("pageerror", lambda error: problems.append(error))
            page.on("console", lambda message: problems.append(message.text))
            page.on("request", lambda request: requests.append(request.url))
            page.goto(report.as_uri())
            yield page
        assert (problems, requests) == ([], [report.as_uri()])

    return opened


@pytest.fixture(scope="session")
def wait_for():
    def until(condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "The condition never came true."
            time.sleep(0.05)

    return until

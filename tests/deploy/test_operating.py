"""The life of a deployment, by the manual's own commands. Each test goes on from the last."""

import json
import time
from contextlib import closing
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import psycopg2
import pytest

from partwise.schemas.settings import KafkaSettings
from partwise.workers.publisher import Outgoing, Publisher

pytestmark = pytest.mark.timeout(600)

DEMO_PARTS = 2_400
FLAT = "Fasteners > Washers > Flat"


class Deployment:
    """What a user on the host reaches, through the published ports."""

    def __init__(self, operator):
        self.operator = operator
        self.kafka = KafkaSettings(operator.address("kafka", 9092))
        self.postgres = f"postgresql://partwise@{operator.address('postgres', 5432)}/partwise"
        self.web = f"http://{operator.address('web', 8080)}"
        self.prometheus = f"http://{operator.address('prometheus', 9090)}"
        self._password = operator.setting("DATABASE_PASSWORD")

    def query(self, statement):
        connection = psycopg2.connect(self.postgres, password=self._password)
        with closing(connection), connection, connection.cursor() as cursor:
            cursor.execute(f"SET search_path = partwise; {statement}")
            return cursor.fetchall()

    def catalogue(self):
        return self.query("SELECT source, id, category, decided_by FROM catalogue ORDER BY 1, 2")

    def api(self, path, body=None):
        headers = {"Authorization": f"Bearer {self.operator.setting('WEB_PASSWORD')}"}
        headers["Content-Type"] = "application/json"
        data = body and json.dumps(body).encode()
        with urlopen(Request(f"{self.web}/api/{path}", data, headers)) as answer:
            return json.load(answer)

    def metric(self, query):
        with urlopen(f"{self.prometheus}/api/v1/query?{urlencode({'query': query})}") as answer:
            return [float(each["value"][1]) for each in json.load(answer)["data"]["result"]]

    def send(self, topic, key, value):
        Publisher(self.kafka).deliver(topic, [Outgoing(key, value and json.dumps(value))])

    def add_reviewed_part(self, part_id):
        """A part and its verdict, both through Kafka."""
        self.send("parts.new", part_id, {"id": part_id, "description": f"asdf {part_id}"})
        waiting = f"SELECT review_id FROM requests WHERE id = '{part_id}' AND kind = 'uncertain'"
        [(review_id,)] = eventually(lambda: self.query(waiting))
        verdict = {"review_id": review_id, "category": FLAT, "reviewer": "ann"}
        self.send("parts.verdicts", review_id, verdict)
        assert eventually(lambda: ("", part_id, FLAT, "person") in self.catalogue())

    def models(self):
        store = self.operator.folder / "volumes/models/model"
        return {str(file): file.read_bytes() for file in store.rglob("*") if file.is_file()}


def eventually(find):
    deadline = time.monotonic() + 90
    while not (found := find()) and time.monotonic() < deadline:
        time.sleep(0.3)
    return found


@pytest.fixture(scope="module")
def deployment(operator):
    (operator.clone / "partwise.env").write_text("PARTWISE_AUDITS_PER_DAY=0\n")
    operator.follow("deployment.md", "Docker Compose")
    made = Deployment(operator)
    assert eventually(lambda: len(made.catalogue()) == DEMO_PARTS)
    return made


def test_the_first_start_gives_a_demo_to_search_review_and_watch(deployment):
    assert {source for source, *_ in deployment.catalogue()} == {"demo"}
    assert deployment.api("search?q=capacitor")["total"] > 0
    assert deployment.api("review/next", {"reviewer": "ann"})["item"]
    for query, expected in {
        'sum(up{job="partwise-worker"})': [2],
        "count(partwise_lag_events)": [12],
        'partwise_queue_requests{kind="audit"}': [0],  # As partwise.env asks.
        "sum(partwise_recent_parts)": [DEMO_PARTS],
        "count(partwise:precision_floor)": [1],
    }.items():
        assert eventually(lambda: deployment.metric(query) == expected), query  # noqa: B023


def test_passwords_are_needed_and_the_role_is_ordinary(deployment):
    with pytest.raises(HTTPError, match="401"):
        urlopen(f"{deployment.web}/api/taxonomy")
    with pytest.raises(psycopg2.OperationalError, match="password"):
        psycopg2.connect(deployment.postgres, password="partwise")
    assert deployment.query("SELECT rolsuper FROM pg_roles WHERE rolname = user") == [(False,)]


def test_a_lost_model_store_is_not_filled_with_the_demo(deployment, operator):
    done = operator.attempt("docker compose run --rm partwise seed --model lost")
    assert done.returncode == 1
    assert "the model store is empty" in done.stderr
    assert not (operator.folder / "volumes/models/lost").exists()


def test_a_restore_brings_back_the_backup_and_all_that_came_through_kafka(deployment, operator):
    models = deployment.models()
    operator.follow("runbook.md", "Backup")
    operator.run("mkdir data && printf 'id,description\\nshort-lived,hex nut M6\\n' >data/new.csv")
    produce = operator.commands("deployment.md", "With your own parts").splitlines()[-1]
    assert "1 added" in operator.run(produce)
    deployment.add_reviewed_part("later")
    deployment.send("parts.new", "short-lived", None)
    assert eventually(lambda: len(deployment.catalogue()) == DEMO_PARTS + 1)
    catalogue = deployment.catalogue()

    operator.run("cp -r backups/* cut-short && truncate --size 5000 cut-short/database.dump")
    assert "pg_restore" in operator.attempt("deploy/compose/restore cut-short").stderr
    assert deployment.catalogue() == catalogue
    assert deployment.api("taxonomy")

    assert deployment.query("DELETE FROM parts WHERE status = 0 RETURNING id")
    operator.run("rm -r ../volumes/models/model")
    operator.follow("runbook.md", "Restore")
    assert eventually(lambda: deployment.catalogue() == catalogue)
    assert deployment.models().items() >= models.items()
    assert deployment.api("search?q=capacitor")["total"] > 0


def test_an_upgrade_migrates_and_can_be_undone(deployment, operator):
    def is_migrated():
        return deployment.query("SELECT to_regclass('novelty') IS NOT NULL") == [(True,)]

    migration = operator.origin / "store/postgres/migrations/999_novelty.sql"
    migration.write_text("CREATE TABLE novelty ();")
    operator.release()
    catalogue = deployment.catalogue()
    operator.follow("runbook.md", "Upgrade")
    assert is_migrated()
    assert deployment.catalogue() == catalogue

    deployment.add_reviewed_part("newest")
    catalogue = deployment.catalogue()
    operator.follow("runbook.md", "Undo an upgrade")
    assert not is_migrated()
    assert eventually(lambda: deployment.catalogue() == catalogue)

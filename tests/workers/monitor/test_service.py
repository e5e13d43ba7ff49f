"""The Faust app, on a real broker and real Postgres."""

import json
import re
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import httpx
import pytest

from partwise.catalogue.review.verdict_messages import retry_refused
from partwise.schemas.errors import InputError, ServiceError
from partwise.schemas.settings import KafkaSettings
from partwise.store.models import ModelStore
from partwise.store.postgres.database import Database
from partwise.workers.monitor.app import credentials
from partwise.workers.monitor.service import running_monitor
from partwise.workers.publisher import Outgoing

FLAT = "Fasteners > Washers > Flat"


@contextmanager
def monitor(stream, **names):
    kafka, store = replace(stream.kafka, **names), ModelStore(stream.model_store)
    with running_monitor(kafka, stream.database, store, "127.0.0.1", 0) as started:
        yield started


def send(stream, *verdicts):
    values = [json.dumps(each) if isinstance(each, dict) else each for each in verdicts]
    stream.publisher.deliver(stream.kafka.verdicts_topic, (Outgoing("k", v) for v in values))


def counted(started, name="verdicts_total", **labels):
    """Asks only this counter, since the registry would also query Postgres for quality."""
    only = started.monitor.registry.restricted_registry([f"partwise_{name}"])
    samples = [each for family in only.collect() for each in family.samples]
    return sum(each.value for each in samples if labels.items() <= each.labels.items())


def quality(started):
    """The live precision and its counts, once the database has been read."""
    while 'quality_up{reading="database"} 1' not in (
        page := httpx.get(f"{started.url}/metrics", trust_env=False).text
    ):
        time.sleep(0.1)
    samples = re.findall(r"^(partwise_(?!\w*held_out)\w*(?:precision|audits).*) (\S+)$", page, re.M)
    # Sums depend, in their last digit, on the order in which Postgres gives the rows.
    return {series: round(float(value), 9) for series, value in samples}


def test_replaying_parts_and_verdicts_from_the_start_changes_nothing(stream, desk):
    vague = [{"id": f"v{n}", "description": desk.VAGUE} for n in range(3)]
    stream.send(*stream.parts(20), *vague)
    worker = stream.start(audits_per_day=1_000_000)
    stream.settle()
    asked, audits = desk.open(), desk.open("audit")
    assert audits
    answers = [{"review_id": each, "category": FLAT} for each in [*audits.values(), asked["v0"]]]
    answers += [
        {"review_id": asked["v1"], "category": FLAT},
        {"review_id": asked["v1"], "answer": "undo"},
        {"review_id": asked["v2"], "category": "Not > Yet"},
    ]
    junk = [b"", b"{", b"null", b'{"a":' + b"[" * 100_000, b'{"review_id": "\\ud800"}']
    send(stream, None, *junk, *(each | {"reviewer": "ann"} for each in answers))

    def snapshot(started):
        stream.wait_for(lambda: counted(started) == len(answers) + len(junk))
        tables = ["catalogue", "verdicts", "refused_verdicts"]
        rows = [stream.query(f"SELECT t::text FROM {name} t ORDER BY 1") for name in tables]
        return rows, desk.open(), desk.open("audit"), quality(started)

    with monitor(stream) as first:
        before = snapshot(first)
        assert counted(first, outcome="invalid") == len(junk)
    assert any("precision" in line for line in before[3])
    assert desk.shown("v0") == (FLAT, "accepted", "person")
    assert {"v1", "v2"} <= desk.open().keys() and not desk.open("audit")
    stream.wait_for(lambda: "v0" not in {each["part"]["id"] for each in stream.open_requests()})

    stream.stop(worker)
    stream.kafka = replace(stream.kafka, group=f"{stream.kafka.group}.again")
    stream.start(audits_per_day=1_000_000)
    stream.settle()
    with monitor(stream, monitor_group=f"{stream.kafka.monitor_group}.again") as second:
        assert snapshot(second) == before
        assert counted(second, outcome="repeated") == len(answers) - 1

    desk.query("""INSERT INTO categories (id, levels, retired) VALUES ('new', '{Not,Yet}', false);
                  UPDATE taxonomy SET revision = gen_random_uuid()""")
    assert retry_refused(desk.database) == {"applied": 1, "invalid": len(junk)}
    assert desk.shown("v2")[0] == "Not > Yet"


def test_no_verdict_is_lost_to_an_outage_a_stop_during_it_or_a_fault(stream, desk, postgres):
    desk.put(*((f"k{n}", desk.VAGUE) for n in range(30)))
    verdicts = [{"review_id": r, "category": FLAT, "reviewer": "ann"} for r in desk.open().values()]
    desk.database.close()

    with monitor(stream) as started:
        send(stream, *verdicts[:10])
        stream.wait_for(lambda: counted(started) == 10)
        postgres.stop()
        try:
            send(stream, *verdicts[10:20], None)
            stream.wait_for(lambda: counted(started, "monitor_retries_total") >= 5)
            assert not started.monitor.ready()
            started.monitor.stop()
            started.outcome.result()
        finally:
            postgres.start()

    desk.query("ALTER TABLE refused_verdicts RENAME TO hidden")
    with pytest.raises(ServiceError, match="refused_verdicts"), monitor(stream) as started:
        started.outcome.result(timeout=60)
    desk.query("ALTER TABLE hidden RENAME TO refused_verdicts")

    with monitor(stream) as started:
        stream.wait_for(lambda: len(desk.open()) == 10)
        with closing(Database(stream.database)) as other, other.transaction() as cursor:
            cursor.execute("""SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                              WHERE application_name = 'partwise' AND pid <> pg_backend_pid()""")
        send(stream, *verdicts[20:])
        stream.wait_for(lambda: not desk.open())
        assert counted(started, "monitor_retries_total") >= 1
    assert desk.query("SELECT count(*) FROM verdicts") == [(30,)]


def test_the_documented_client_answers_open_requests_and_honours_withdrawals(stream, desk):
    stream.start()
    stream.send({"id": "kept", "description": desk.VAGUE}, {"id": "gone", "description": "qwerty"})
    stream.settle()
    stream.send(("gone", None))
    stream.settle()
    page = (Path(__file__).parents[3] / "docs/events.md").read_text()
    client = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    client = client.replace("parts.review", stream.kafka.review_topic)
    client = client.replace("parts.verdicts", stream.kafka.verdicts_topic)
    arguments = [sys.executable, "-c", client, stream.kafka.servers, "ann"]
    done = subprocess.run(arguments, input=f"{FLAT}\n", capture_output=True, text=True, check=True)
    assert desk.VAGUE in done.stdout and "qwerty" not in done.stdout
    with monitor(stream):
        stream.wait_for(lambda: desk.shown("kept") == (FLAT, "accepted", "person"))


def test_faust_gets_the_same_security_settings_as_the_other_clients():
    assert credentials(KafkaSettings("b:1")) is None
    scram = KafkaSettings(
        "b:1", sasl_mechanism="SCRAM-SHA-512", sasl_username="u", sasl_password="p"
    )
    made = credentials(scram)
    assert (made.protocol.value, made.mechanism.value) == ("SASL_SSL", "SCRAM-SHA-512")
    assert made.ssl_context.check_hostname
    with pytest.raises(InputError, match="TLS"):
        credentials(KafkaSettings("b:1", tls_ca="/no/such/file"))

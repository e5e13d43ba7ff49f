"""`up` and `demo`, run as a user runs them."""

import json
import os
import pty
import re
import signal
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from urllib.request import urlopen

import psutil
import psycopg2
import pyarrow.csv
from confluent_kafka import Consumer, TopicPartition

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.store.models import ModelStore
from partwise.workers.publisher import Outgoing, Publisher

PARTWISE = [sys.executable, "-m", "partwise.cli"]


def is_retraining(stack):
    try:
        return any("retrain" in child.cmdline() for child in stack.children())
    except psutil.NoSuchProcess:
        return False


def test_up_runs_everything_keeps_its_data_and_leaves_no_process(
    local, trained, tmp_path, wait_for
):
    file = tmp_path / "parts.csv"
    with local.up("--retrain-every", "1s", ending=signal.SIGKILL) as stack:
        listening = [each for each in stack.net_connections() if each.status == "LISTEN"]
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
        file.write_text("id,description\nA7,hex nut M4\nA7,hex nut M5\nB2,asdf\n")
        assert "2 added, 1 replaced" in local.run("produce", file).stdout
        second = subprocess.run(local.command, capture_output=True, text=True)
        assert "already running" in second.stderr
        wait_for(lambda: is_retraining(stack))
        assert not [child for child in stack.children() if child.net_connections("inet")]
    assert "No local stack is running" in local.run("status").stderr

    with local.up(), closing(psycopg2.connect(local.addresses.database.url)) as connection:
        connection.autocommit = True

        def rows(columns):
            cursor = connection.cursor()
            cursor.execute(f"SELECT {columns} FROM catalogue ORDER BY id")
            return cursor.fetchall()

        # The new broker's offsets start again, so this event has a lower one than the old row.
        file.write_text("id,description\nA7,hex nut M6\n")
        assert "0 added, 1 replaced" in local.run("produce", file).stdout
        assert json.loads(local.run("status", "--json").stdout)["parts"] == 2
        assert rows("id, description") == [("A7", "hex nut M6"), ("B2", "asdf")]
        servers = local.addresses.kafka.servers
        with Consumer({"bootstrap.servers": servers, "group.id": "t"}) as consumer:
            consumer.assign([TopicPartition("parts.review", each, 0) for each in range(4)])
            while b'"id":"B2"' not in (consumer.poll(20).value() or b""):
                pass
        assert b"hex nut M6" in urlopen(f"{local.page}/api/part?id=A7").read()
        assert b"partwise_held_out_coverage 0." in urlopen(local.addresses.quality_url).read()

        newer = replace(trained, model=replace(trained.model, version="newer"))
        ModelStore(tmp_path / "store").publish(newer)
        wait_for(lambda: rows("model_version") == [("newer",)] * 2)


def test_demo_on_a_labelled_file_ends_on_a_page(tmp_path):
    file = tmp_path / "mine.csv"
    pyarrow.csv.write_csv(synthetic_catalogue(1_500, seed=3), file)
    screen, terminal = pty.openpty()
    streams = {"stdin": terminal, "stdout": terminal}
    with subprocess.Popen([*PARTWISE, "demo", file], **streams) as demo, os.fdopen(screen) as lines:
        os.close(terminal)
        try:
            printed = ""
            while "Ctrl-C" not in printed:
                printed += lines.readline()
            page = re.search(r"at (http://127\.0\.0\.1:\d+) until", printed)[1]
            assert b"<html" in urlopen(page).read()
        finally:
            demo.send_signal(signal.SIGINT)
        assert demo.wait() == 0
    assert "300 parts in the catalogue" in printed
    assert "synthetic" not in printed
    assert not Path(re.search(r"Data +(\S+)", printed)[1]).exists()


def test_up_reads_a_producers_own_field_names(local, tmp_path, wait_for):
    def stored():
        return json.loads(local.run("status", "--json").stdout)["parts"]

    with local.up("--field-map", "id=sku,description=title"):
        kafka, event = local.addresses.kafka, json.dumps({"sku": "A7", "title": "hex nut M4"})
        Publisher(kafka).deliver(kafka.parts_topic, [Outgoing("A7", event)])
        wait_for(lambda: stored() == 1)
        (tmp_path / "parts.csv").write_text("id,description\nB2,hex nut M5\n")
        assert local.run("produce", tmp_path / "parts.csv").exit_code == 0
        assert stored() == 2

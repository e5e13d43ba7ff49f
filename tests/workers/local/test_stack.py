"""`up` and `demo`, run as a user runs them."""

import json
import shutil
import signal
import subprocess
import sys
from contextlib import closing, contextmanager

import psutil
import psycopg2
import pyarrow.csv
import pytest
from click.testing import CliRunner
from confluent_kafka import Consumer, TopicPartition

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.cli.main import main
from partwise.workers.local.home import Home

PARTWISE = [sys.executable, "-m", "partwise.cli"]


@pytest.fixture
def home(tmp_path):
    """Under pytest's private folder, which Postgres's user cannot enter when tests run as root."""
    home = Home(tmp_path / "a home")
    yield home
    shutil.rmtree(home.postgres.resolve())


@contextmanager
def up(home, model_store, ending):
    command = [*PARTWISE, "up", "--model", model_store, "--home", home.folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert any(line.startswith("Ready") for line in process.stdout)
            stack = psutil.Process(process.pid)
            family = [stack, *stack.children(recursive=True)]
            yield stack
        finally:
            process.send_signal(ending)
        assert process.wait() == (-ending if ending == signal.SIGKILL else 0)
    _, alive = psutil.wait_procs(family, timeout=0 if ending != signal.SIGKILL else 5)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


def run(home, *arguments):
    return CliRunner().invoke(main, [*map(str, arguments), "--home", str(home.folder)])


def test_up_keeps_its_data_and_leaves_no_process(home, model_store, tmp_path):
    file = tmp_path / "parts.csv"
    with up(home, model_store, ending=signal.SIGKILL) as stack:
        listening = [each for each in stack.net_connections() if each.status == "LISTEN"]
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
        assert not [child for child in stack.children() if child.net_connections("inet")]
        file.write_text("id,description\nA7,hex nut M4\nA7,hex nut M5\nB2,asdf\n")
        assert "2 added, 1 replaced" in run(home, "produce", file).stdout
        second = [*PARTWISE, "up", "--model", model_store, "--home", home.folder]
        assert "already running" in subprocess.run(second, capture_output=True, text=True).stderr
    assert "No local stack is running" in run(home, "status").stderr

    with up(home, model_store, ending=signal.SIGTERM):
        # The new broker's offsets start again, so this event has a lower one than the old row.
        file.write_text("id,description\nA7,hex nut M6\n")
        assert "0 added, 1 replaced" in run(home, "produce", file).stdout
        assert json.loads(run(home, "status", "--json").stdout)["parts"] == 2
        addresses = home.running_stack()
        with closing(psycopg2.connect(addresses.database.url)) as connection:
            cursor = connection.cursor()
            cursor.execute("SELECT id, description FROM catalogue ORDER BY id")
            assert cursor.fetchall() == [("A7", "hex nut M6"), ("B2", "asdf")]
        with Consumer({"bootstrap.servers": addresses.kafka.servers, "group.id": "t"}) as consumer:
            consumer.assign([TopicPartition("parts.review", each, 0) for each in range(4)])
            while b'"id":"B2"' not in (consumer.poll(20).value() or b""):
                pass


def test_demo_on_a_labelled_file(tmp_path):
    file = tmp_path / "mine.csv"
    pyarrow.csv.write_csv(synthetic_catalogue(1_500, seed=3), file)
    done = subprocess.run([*PARTWISE, "demo", file], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "300 parts in the catalogue" in done.stdout
    assert "synthetic" not in done.stdout

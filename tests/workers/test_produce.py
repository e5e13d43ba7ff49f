import json
import os
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from partwise.cli.main import main
from partwise.files.parts_file import PartsFile
from partwise.schemas.errors import ServiceError
from partwise.workers.produce import produce


@pytest.fixture
def file_of(tmp_path):
    def write(rows):
        pq.write_table(pa.Table.from_pylist(rows), tmp_path / "parts.parquet")
        return PartsFile(tmp_path / "parts.parquet", labelled=False)

    return write


def run(stream, *arguments):
    options = ["--kafka", stream.kafka.servers, "--parts-topic", stream.kafka.parts_topic]
    options += ["--database-url", stream.database.url, "--schema", stream.database.schema]
    return CliRunner().invoke(main, [*map(str, arguments), "--json", *options])


def test_row_numbers_and_designators_are_not_ids(stream, tmp_path):
    stream.start()
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    header = "Item,Designator,Description,Finish\n"
    first.write_text(header + "1,C1,hex nut M6,zinc\n2,C2,hex nut M6,brass\n3,R1,RES 10k,tin\n")
    second.write_text(header + "1,C1,flat washer M8,zinc\n2,C2,fuse 2A,none\n3,R1,LED red,tin\n")
    counts = []
    for file in (first, second, first):
        summary = json.loads(run(stream, "produce", file, "--source", "acme").stdout)
        counts.append((summary["added"], summary["replaced"]))
        stream.settle()
    assert counts == [(3, 0), (3, 0), (0, 3)]
    finishes = "SELECT source, fields->>'finish' FROM catalogue WHERE description LIKE 'hex%'"
    assert sorted(stream.query(finishes)) == [("acme", "brass"), ("acme", "zinc")]
    status = json.loads(run(stream, "status").stdout)
    assert (status["parts"], status["lag"]) == (6, 0)


def test_more_than_the_local_broker_holds_is_all_stored(stream, file_of):
    stream.start()
    events = [part | {"padding": "x" * 20_000} for part in stream.parts(1_500)]
    events += [events[0], {"id": "x" * 300, "description": "hex nut"}]
    produced = produce(file_of(events), None, stream.kafka, stream.database)
    assert (produced.added, produced.replaced, produced.refused) == (1_500, 1, 1)
    if not produced.stored:
        stream.settle()
    assert len(stream.ids()) == 1_500


def test_on_the_local_broker_an_unstored_part_is_a_failure(stream, file_of):
    if not stream.cluster.is_local:
        pytest.skip("Apache Kafka keeps what it confirms, so produce does not wait.")
    stream.start()
    events = [
        {"id": "A-17", "description": "hex nut", "coating": "blue"},
        {"id": "Z-4", "description": None, "coating": "red"},
    ]
    with pytest.raises(ServiceError, match="1 parts were sent but not stored"):
        produce(file_of(events), None, stream.kafka, stream.database)


def test_keys_go_to_the_partitions_that_java_chooses(stream, apache_kafka, file_of):
    keys = [f"C{number}" for number in range(300)] + ["00123", "Ω-1"]
    topic = stream.kafka.parts_topic
    command = ["java", "-Dfile.encoding=UTF-8", "-cp", os.environ["PARTWISE_TEST_KAFKA_CLASSPATH"]]
    command += ["org.apache.kafka.tools.ConsoleProducer", "--topic", topic]
    command += ["--bootstrap-server", stream.kafka.servers, "--property", "parse.key=true"]
    lines = "".join(f'{key}\t{{"id": "{key}", "source": "java", "mpn": "X"}}\n' for key in keys)
    subprocess.run(command, input=lines.encode(), check=True, capture_output=True)
    produce(file_of([{"id": key, "mpn": "X"} for key in keys]), None, stream.kafka, None)
    stream.start()
    stream.settle()
    placed = "SELECT id, event_partition FROM parts WHERE source = %s"
    by_java = dict(stream.query(placed, "java"))
    assert set(by_java) == set(keys)
    assert dict(stream.query(placed, "")) == by_java

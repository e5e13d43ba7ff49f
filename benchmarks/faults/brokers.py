"""Throwaway Apache Kafka brokers, in KRaft mode and on loopback only.

Needs Java 17 or later, Maven the first time, and nothing beyond Python's standard library.
"""

import fcntl
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[2]
_START_SECONDS = 150
# Without the optimising compiler a broker starts in half the time, and serves more slowly.
QUICK_START = ("-XX:TieredStopAtLevel=1",)
_END_WITH_PARENT = ("setpriv", "--pdeathsig", "KILL") if shutil.which("setpriv") else ()

Settings = Mapping[str, object]


def classpath() -> str:
    """Kafka's jars, fetched on first use."""
    pom = _ROOT / ".ci" / "kafka-pom.xml"
    jars = _ROOT / ".tools" / f"kafka-{zlib.crc32(pom.read_bytes())}"
    jars.parent.mkdir(exist_ok=True)
    with (jars.parent / "kafka.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not jars.exists():
            command = ["mvn", "--quiet", "--batch-mode", "--file", str(pom)]
            command += ["dependency:copy-dependencies", f"-DoutputDirectory={jars}.draft"]
            subprocess.run(command, stdout=sys.stderr, check=True)
            Path(f"{jars}.draft").rename(jars)
    return f"{jars}/*"


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


class Broker:
    """One node, which is also a controller. It keeps its data when it is killed."""

    def __init__(self, folder: Path, port: int, java: Sequence[str]) -> None:
        self.folder, self.port, self._java = folder, port, java
        self.properties = folder / "server.properties"
        self.process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        with (self.folder / "log").open("ab") as log:
            command = [*_END_WITH_PARENT, *self._java, "kafka.Kafka", str(self.properties)]
            self.process = subprocess.Popen(command, stdout=log, stderr=log)

    def wait_until_listening(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while self.process and self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 1):
                return
            time.sleep(0.1)
        raise RuntimeError(f"Kafka did not start:\n{(self.folder / 'log').read_text()[-4000:]}")

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()


class KafkaCluster:
    def __init__(self, brokers: list[Broker]) -> None:
        self.brokers = brokers
        self.address = ",".join(f"127.0.0.1:{broker.port}" for broker in brokers)
        """The PLAINTEXT listeners."""


@contextmanager
def kafka_cluster(
    size: int = 1,
    settings: Settings | Callable[[int], Settings] | None = None,
    format_options: Sequence[str] = (),
    java_options: Sequence[str] = QUICK_START,
) -> Iterator[KafkaCluster]:
    """Run `size` brokers during the block. Topics are not created automatically.

    `settings` are broker properties, or give them for each broker's index. Listeners among them
    are added to the PLAINTEXT and CONTROLLER ones. `format_options` go to Kafka's storage tool.
    """
    java = ["java", "-Xmx512m", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp", classpath()]
    ports = free_ports(2 * size)
    with tempfile.TemporaryDirectory(prefix="partwise-kafka-") as name, ExitStack() as stack:
        brokers = []
        for index in range(size):
            broker = Broker(Path(name, str(index)), ports[index], [*java, *java_options])
            extra = settings(index) if callable(settings) else settings or {}
            _configure(broker, index, ports[size:], extra)
            brokers.append(broker)
        _format(brokers, java, format_options)
        for broker in brokers:
            stack.callback(broker.kill)
            broker.start()
        for broker in brokers:
            broker.wait_until_listening()
        yield KafkaCluster(brokers)


def _configure(broker: Broker, index: int, controllers: list[int], extra: Settings) -> None:
    copies, own = len(controllers), f"PLAINTEXT://127.0.0.1:{broker.port}"
    voters = (f"{node}@127.0.0.1:{port}" for node, port in enumerate(controllers))
    lists = {
        "listeners": f"{own},CONTROLLER://127.0.0.1:{controllers[index]}",
        "advertised.listeners": own,
        "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT",
    }
    properties = {
        "process.roles": "broker,controller",
        "node.id": index,
        "controller.quorum.voters": ",".join(voters),
        "controller.listener.names": "CONTROLLER",
        "log.dirs": broker.folder / "data",
        "log.cleaner.dedupe.buffer.size": 2**23,
        "auto.create.topics.enable": "false",
        "default.replication.factor": copies,
        "min.insync.replicas": copies // 2 + 1,
        "offsets.topic.replication.factor": copies,
        "offsets.topic.num.partitions": 1,
        "transaction.state.log.replication.factor": copies,
        "transaction.state.log.min.isr": 1,
        "transaction.state.log.num.partitions": 1,
        "group.initial.rebalance.delay.ms": 0,
        "group.min.session.timeout.ms": 1000,
        "group.consumer.min.heartbeat.interval.ms": 500,
        "group.consumer.heartbeat.interval.ms": 500,
        **extra,
    }
    for name, value in lists.items():
        properties[name] = f"{value},{extra[name]}" if name in extra else value
    broker.folder.mkdir()
    broker.properties.write_text("".join(f"{key}={value}\n" for key, value in properties.items()))


def _format(brokers: list[Broker], java: list[str], options: Sequence[str]) -> None:
    """The tool takes seconds, so the first broker's empty folder is copied for the others."""
    first = brokers[0]
    command = [*java, *QUICK_START, "kafka.tools.StorageTool", "format", *options]
    command += ["--cluster-id", "partwise-test-clusterA", "--config", str(first.properties)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"Kafka's storage was not formatted:\n{done.stdout}{done.stderr}")
    for index, broker in enumerate(brokers[1:], 1):
        identity = shutil.copytree(first.folder / "data", broker.folder / "data")
        identity /= "meta.properties"
        text = re.sub(r"directory\.id=.*\n", "", identity.read_text())
        identity.write_text(text.replace("node.id=0", f"node.id={index}"))

"""Stands in for `docker compose`, and runs each service as a plain process.

Commands, environments, dependencies and health checks are those that `docker-compose config`
resolves. Each replica gets a loopback address of its own, and each volume a folder. Of the images,
only what their start-up scripts do is repeated here. Grafana is left out.

PLAIN_COMPOSE names the folder for all state, and PLAIN_COMPOSE_NETWORK the addresses' first bytes.
"""

import argparse
import json
import os
import pwd
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import psutil

STATE = Path(os.environ["PLAIN_COMPOSE"])
IMAGE = STATE / "image"
LOGS = STATE / "logs"
JAVA = ["java", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]


def compose_config(*options):
    command = ["docker-compose", *options, "config", "--format", "json"]
    services = json.loads(subprocess.check_output(command, stdin=subprocess.DEVNULL))["services"]
    return {name: service for name, service in services.items() if name != "grafana"}


SERVICES = compose_config("--profile", "*")


def addresses(name):
    first = 10 * (sorted(SERVICES).index(name) + 1)
    replicas = SERVICES[name].get("deploy", {}).get("replicas", 1)
    return [f"{os.environ['PLAIN_COMPOSE_NETWORK']}.{first + n}" for n in range(replicas)]


class Container:
    """One replica of partwise's own image. Subclasses are the other makers' images."""

    stop_signal = signal.SIGTERM

    def __init__(self, name, address):
        self.name, self.address, self.service = name, address, SERVICES[name]
        self.folder = STATE / "containers" / f"{name}-{address}"
        (self.folder / "tmp").mkdir(parents=True, exist_ok=True)
        self.mounts = {}
        for mount in self.service.get("volumes", []):
            source = Path(mount["source"])
            if mount["type"] == "volume":
                source = STATE / "volumes" / source
                source.mkdir(parents=True, exist_ok=True)
            self.mounts[mount["target"]] = str(source)

    def here(self, text):
        """Turns a container's paths and host names into this machine's."""
        text = re.sub(r"\b(0\.0\.0\.0|127\.0\.0\.1)\b", self.address, text)
        text = re.sub(rf"\b({'|'.join(SERVICES)})(?=:\d)", lambda m: addresses(m[0])[0], text)
        return re.sub(rf"(?<![\w/])({'|'.join(self.mounts)})\b", lambda m: self.mounts[m[0]], text)

    def image_options(self):
        scratch = str(self.folder / "tmp")
        environment = {"HOME": scratch, "TMPDIR": scratch, "PYTHONPATH": str(IMAGE)}
        return {"cwd": self.here("/var/lib/partwise"), "env": environment}

    def options(self):
        options = self.image_options()
        given = {name: self.here(value) for name, value in self.service["environment"].items()}
        return options | {"env": {"PATH": os.environ["PATH"]} | options["env"] | given}

    def command(self):
        return ["partwise", *map(self.here, self.service["command"])]

    def execute(self, command, **more):
        return subprocess.run([*map(self.here, command)], **self.options(), **more).returncode

    def spawn(self, command):
        with (LOGS / self.folder.name).open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            return subprocess.Popen(command, **self.options(), **streams)

    def finish(self, command):
        if self.spawn(command).wait():
            self.fail(f"{command[0]} failed")

    def fail(self, problem):
        sys.exit(f"{self.name}: {problem}:\n{(LOGS / self.folder.name).read_text()[-4000:]}")

    def definition(self):
        built = (IMAGE / "built").read_text() if type(self) is Container else ""
        return json.dumps([self.service, built])

    def process(self):
        with suppress(FileNotFoundError, psutil.NoSuchProcess):
            pid, born = json.loads((self.folder / "process").read_text())
            found = psutil.Process(pid)
            if abs(found.create_time() - born) < 2 and found.status() != psutil.STATUS_ZOMBIE:
                return found
        return None

    def is_outdated(self):
        return self.process() and (self.folder / "definition").read_text() != self.definition()

    def start(self):
        if self.service["restart"] == "no":
            self.finish(self.command())
        elif not self.process():
            started = psutil.Process(self.spawn(self.command()).pid)
            (self.folder / "definition").write_text(self.definition())
            (self.folder / "process").write_text(json.dumps([started.pid, started.create_time()]))

    def wait_until_healthy(self):
        if self.service["restart"] == "no":
            return
        check, deadline = self.service["healthcheck"]["test"][1:], time.monotonic() + 180
        while self.execute(check, capture_output=True, stdin=subprocess.DEVNULL):
            if not self.process() or time.monotonic() > deadline:
                self.fail("it never became healthy")
            time.sleep(0.4)
        if not self.process():
            self.fail("it has ended")


class Kafka(Container):
    def image_options(self):
        return {"cwd": self.folder, "env": {}}

    def command(self):
        """The image's own class turns the environment into settings, and formats the storage."""
        java = [*JAVA, "-cp", os.environ["PARTWISE_TEST_KAFKA_CLASSPATH"]]
        defaults, final = self.folder / "defaults", self.folder / "config"
        for folder in (defaults, final):
            folder.mkdir()
        folders = ["-D", defaults, "-M", defaults, "-F", final]
        self.finish([*java, "kafka.docker.KafkaDockerWrapper", "setup", *folders])
        return [*java, "kafka.Kafka", final / "server.properties"]


class Postgres(Container):
    stop_signal = signal.SIGINT

    def image_options(self):
        volume = Path(self.here("/var/lib/postgresql"))
        environment = {"PGDATA": str(volume / "18/docker"), "PGHOST": str(volume)}
        options = {"cwd": volume, "env": environment}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(volume, nobody.pw_uid, nobody.pw_gid)
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        volume.chmod(0o700)
        return options

    def command(self):
        environment = self.options()["env"]
        sockets = environment["PGHOST"]
        password = Path(sockets, "password")
        password.write_text(environment["POSTGRES_PASSWORD"])
        arguments = shlex.split(environment["POSTGRES_INITDB_ARGS"])
        self.finish(["initdb", "--username=postgres", f"--pwfile={password}", *arguments])
        self.finish(["pg_ctl", "start", "-o", f"-c listen_addresses= -k {sockets}"])
        try:
            for target, script in self.mounts.items():
                if target.startswith("/docker-entrypoint-initdb.d/"):
                    self.finish(["psql", "-U", "postgres", "-v", "ON_ERROR_STOP=1", "-f", script])
        finally:
            self.finish(["pg_ctl", "stop"])
        return [*map(self.here, self.service["command"]), "-k", sockets]


class Prometheus(Container):
    def options(self):
        return {"cwd": self.folder, "env": {"PATH": os.environ["PATH"]}}

    def command(self):
        """No name server knows the services here, so their addresses are written in."""

        def targets(found):
            listed = [f"{address}:{found[2]}" for address in addresses(found[1])]
            return f"static_configs: [{{targets: {listed}}}]"

        copy = shutil.copytree(self.mounts["/etc/prometheus"], self.folder / "etc")
        self.mounts["/etc/prometheus"] = str(copy)
        lookup = r"dns_sd_configs:\s+- \{names: \[(\w+)\], type: A, port: (\d+)\}"
        for file in copy.iterdir():
            file.write_text(re.sub(lookup, targets, file.read_text()).replace("15s", "2s"))
        return ["prometheus", *map(self.here, self.service["command"])]


MAKERS = {"apache/kafka": Kafka, "pgvector/pgvector": Postgres, "prom/prometheus": Prometheus}


def containers(names):
    return [
        MAKERS.get(SERVICES[name]["image"].partition(":")[0], Container)(name, address)
        for name in names
        for address in addresses(name)
    ]


def build():
    """The project's source as it is now, with the kernels that the tests have compiled."""
    shutil.rmtree(IMAGE, ignore_errors=True)
    installed = Path(find_spec("partwise.models").origin).parents[1]
    for marker in Path().glob("*/py.typed"):
        shutil.copytree(marker.parent, IMAGE / "partwise" / marker.parent)
    for file in (installed / "models").rglob("*.nb[ic]"):
        copy = IMAGE / "partwise" / file.relative_to(installed)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    (IMAGE / "built").write_text(str(time.time()))


def needs(name):
    return set(SERVICES[name].get("depends_on", ()))


def with_needs(names):
    return {*names, *(each for name in names for each in with_needs(needs(name)))}


def up(names):
    waiting = with_needs(names)
    stop([each for each in containers(waiting) if each.is_outdated()])
    while waiting:
        free = {name for name in waiting if not needs(name) & waiting}
        for each in containers(free):
            each.start()
        for each in containers(free):
            each.wait_until_healthy()
        waiting -= free


def stop(chosen):
    """Fails where Docker would have had to kill."""
    for each in chosen:
        if process := each.process():
            process.send_signal(each.stop_signal)
    deadline = time.monotonic() + 30
    while left := [each for each in chosen if each.process()]:
        if time.monotonic() > deadline:
            left[0].fail("it ignored the signal to stop")
        time.sleep(0.1)


def kill():
    for each in containers(SERVICES):
        if process := each.process():
            # Postgres must be left to free its shared memory.
            process.send_signal(signal.SIGQUIT if type(each) is Postgres else signal.SIGKILL)
    stop(containers(SERVICES))


def parse():
    """Knows only the options that the docs and scripts use, so that no other passes unnoticed."""
    parser = argparse.ArgumentParser(prog="docker")
    parser.add_argument("plugin", choices=["compose"])
    verbs = parser.add_subparsers(dest="verb", required=True)
    for verb, flags in {
        "build": [],
        "up": ["--build", "--detach", "--wait"],
        "stop": [],
        "kill": [],
        "port": [],
        "exec": ["-T"],
        "run": ["-T", "--rm", "--no-deps"],
    }.items():
        options = verbs.add_parser(verb)
        for flag in flags:
            options.add_argument(flag, action="store_true")
        if verb == "run":
            options.add_argument("--entrypoint", default="partwise")
            options.add_argument("--volume", action="append", default=[])
        options.add_argument("words", nargs=argparse.REMAINDER)
    return parser.parse_args()


def main(given):
    LOGS.mkdir(exist_ok=True)
    if given.verb == "build" or getattr(given, "build", False):
        build()
    match given.verb, given.words:
        case "up", names:
            up(names or compose_config())
        case "stop", names:
            stop(containers(names))
        case "kill", []:
            kill()
        case "port", [name, port]:
            assert int(port) in [published["target"] for published in SERVICES[name]["ports"]]
            print(f"{addresses(name)[0]}:{port}")
        case "exec", [name, *command]:
            container = containers([name])[0]
            return container.execute(command) if container.process() else f"{name} is not running"
        case "run", [name, *command]:
            up([] if given.no_deps else needs(name))
            container = containers([name])[0]
            container.mounts |= {each.split(":")[1]: each.split(":")[0] for each in given.volume}
            return container.execute([given.entrypoint, *command])
    return 0


if __name__ == "__main__":
    sys.exit(main(parse()))

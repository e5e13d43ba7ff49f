"""Runs the commands that the manual shows, in a clone of the working tree."""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]


class Operator:
    """A shell in a clone of `origin`, in which `docker` is plain_compose.py."""

    def __init__(self, folder):
        from faults.brokers import classpath

        from partwise.workers.local.binaries import postgres_programs

        self.folder, self.origin, self.clone = folder, folder / "origin", folder / "clone"
        programs = folder / "bin"
        programs.mkdir()
        for name, arguments in {
            "docker": f'"{Path(__file__).with_name("plain_compose.py")}"',
            "partwise": "-P -m partwise.cli",
            "probe": f'"{REPOSITORY / "deploy/image/probe"}"',
        }.items():
            (programs / name).write_text(f'#!/bin/sh\nexec "{sys.executable}" {arguments} "$@"\n')
            (programs / name).chmod(0o755)
        self.environment = {
            "PATH": f"{programs}:{postgres_programs()}:{os.environ['PATH']}",
            "HOME": str(folder),
            "PLAIN_COMPOSE": str(folder),
            "PLAIN_COMPOSE_NETWORK": f"127.{random.randint(1, 254)}.{random.randint(1, 254)}",
            "PARTWISE_TEST_KAFKA_CLASSPATH": classpath(),
        }
        unwanted = shutil.ignore_patterns("__pycache__")
        for marker in [*REPOSITORY.glob("*/py.typed"), REPOSITORY / "deploy/compose"]:
            shutil.copytree(marker.parent, self.origin / marker.parent.name, ignore=unwanted)
        for name in ("docker-compose.yml", ".gitignore"):
            shutil.copy(REPOSITORY / name, self.origin)
        self.run("git init --quiet", within=self.origin)
        self.release()
        self.run(f"git clone --quiet . '{self.clone}'", within=self.origin)

    def attempt(self, script, within=None):
        return subprocess.run(
            ["bash", "-e", "-c", script],
            cwd=within or self.clone,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )

    def run(self, script, within=None):
        done = self.attempt(script, within)
        assert done.returncode == 0, f"{script}\n{done.stdout}{done.stderr}"
        return done.stdout.strip()

    def commands(self, page, heading):
        """The first block of commands under a heading."""
        section = (REPOSITORY / "docs" / page).read_text().partition(f"# {heading}\n")[2]
        return re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1]

    def follow(self, page, heading):
        return self.run(self.commands(page, heading))

    def release(self):
        author = "-c user.name=test -c user.email=test@example.com"
        self.run(f"git add . && git {author} commit --quiet -m release", within=self.origin)

    def setting(self, name):
        return self.run(f'. ./.env && echo "${name}"')

    def address(self, service, port):
        return self.run(f"docker compose port {service} {port}")


@pytest.fixture(scope="module")
def operator():
    if "PARTWISE_TEST_COMPOSE" not in os.environ:
        pytest.skip("Run `make test-deploy`.")
    with tempfile.TemporaryDirectory(prefix="partwise-") as name:
        # As root, Postgres runs as another user, who must be able to pass through.
        Path(name).chmod(0o711)
        made = Operator(Path(name))
        try:
            yield made
        finally:
            if (made.folder / "containers").exists():
                made.run("docker compose kill")

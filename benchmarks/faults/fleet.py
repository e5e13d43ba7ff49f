"""The processes under test, started as a user would, and restarted as a supervisor would."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from partwise.workers.children import ending_with_parent


class Process:
    def __init__(self, command: list[str], environment: Mapping[str, str], log: Path) -> None:
        self.log = log
        with log.open("wb") as output:
            self.popen = subprocess.Popen(
                command,
                env=environment,
                stdout=output,
                stderr=output,
                preexec_fn=ending_with_parent(signal.SIGKILL),
            )

    def has_worked(self) -> bool:
        text = self.log.read_text()
        return '"partitions_assigned"' in text or '"event": "verdicts"' in text

    def gave_up_starting(self) -> bool:
        """Whether it ended on the very outage that it had been waiting out since it began."""
        before, _, cause = self.log.read_text().rstrip().rpartition("\nError: ")
        return not self.has_worked() and f'"cause": {json.dumps(cause)}, "event": "retry' in before

    def kill(self) -> None:
        self.popen.kill()
        self.popen.wait()


class Fleet:
    def __init__(self, settings: Mapping[str, object], logs: Path, broken: bool) -> None:
        self.settings = dict(settings)
        self._logs, self._numbers = logs, count(1)
        self._worker = "faults.broken_worker" if broken else "partwise.cli"
        self.workers: list[Process] = []
        self.monitor = self._start("partwise.cli", "monitor")
        self._leaving: list[Process] = []
        self.crashes: list[str] = []
        """Exits that nobody asked for, other than giving up on an outage at start-up."""

    def add_worker(self) -> None:
        self.workers.append(self._start(self._worker, "worker"))

    def kill_worker(self, worker: Process) -> None:
        self.workers.remove(worker)
        worker.kill()

    def stop_worker(self, worker: Process) -> None:
        self.workers.remove(worker)
        self._leaving.append(worker)
        worker.popen.send_signal(signal.SIGCONT)
        worker.popen.terminate()

    def replace_monitor(self) -> None:
        self.monitor.kill()
        self.monitor = self._start("partwise.cli", "monitor")

    def all_left(self) -> bool:
        return not self._leaving

    def supervise(self) -> None:
        for process in [*self.workers, self.monitor, *self._leaving]:
            if (code := process.popen.poll()) is None:
                continue
            leaving = process in self._leaving
            # SIGTERM ends a process outright until it has set its handler.
            if not (leaving and code in (0, -signal.SIGTERM)) and not process.gave_up_starting():
                ending = process.log.read_text()[-300:]
                self.crashes.append(f"{process.log.name} exited with {code}: {ending}")
            if leaving:
                self._leaving.remove(process)
            elif process is self.monitor:
                self.replace_monitor()
            else:
                self.workers.remove(process)
                self.add_worker()

    def close(self) -> None:
        for process in [*self.workers, self.monitor, *self._leaving]:
            process.kill()

    def _start(self, module: str, role: str) -> Process:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PARTWISE_")}
        environment |= {f"PARTWISE_{k.upper()}": str(v) for k, v in self.settings.items()}
        paths = [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        command = [sys.executable, "-m", module, role, "--metrics-port", "0"]
        return Process(command, environment, self._logs / f"{next(self._numbers):03}-{role}.log")

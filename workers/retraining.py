"""Retrains on a schedule, and backfills after any switch of model.

Each job is a child process. It gives back its memory when it ends, does not compete for a
worker's interpreter, and cannot take the schedule down with it.
"""

import json
import math
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import closing, suppress

import structlog

from partwise.schemas.errors import ServiceError
from partwise.schemas.settings import DatabaseSettings, WorkerSettings
from partwise.store.models import ModelStore
from partwise.store.postgres.backfill import any_stale
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate
from partwise.workers.children import ending_with_parent

log = structlog.get_logger(__name__)

DAY = 24 * 3600.0
_TICK_SECONDS = 0.5
# Workers take a moment to switch, so stale rows are looked for again, less and less often.
_FIRST_LOOK, _RAREST_LOOK = 1.0, 600.0
_RETRY_SECONDS = 3600.0


class Schedule:
    """Call `tick` often. It runs what is due, and returns once that has ended or been stopped."""

    def __init__(
        self,
        database: DatabaseSettings,
        store: ModelStore,
        stop: threading.Event,
        every: float,
        retrain_options: Sequence[str],
        audits_per_day: int,
    ) -> None:
        self._database, self._store, self._stop, self._every = database, store, stop, every
        self._retrain_options, self._audits_per_day = retrain_options, audits_per_day
        self._version: str | None = None
        self._look_at, self._gap = 0.0, _FIRST_LOOK
        self.retrain_at: float | None = None
        """By the wall clock. Unless set, one period after the newest version was made."""

    def tick(self) -> None:
        version = self._store.current_version()
        if self.retrain_at is None:
            self.retrain_at = self._store.records()[-1].made_at.timestamp() + self._every
        if time.time() >= self.retrain_at:
            started = time.time()
            self.retrain_at = started + min(self._every, _RETRY_SECONDS)
            self._run("retrain", *self._retrain_options)
            self.retrain_at = started + self._every
            return
        if version != self._version:
            self._version, self._look_at, self._gap = version, 0.0, _FIRST_LOOK
        if time.monotonic() >= self._look_at:
            try:
                if self._any_stale(version):
                    self._run("backfill")
            finally:
                self._look_at = time.monotonic() + self._gap
                self._gap = min(2 * self._gap, _RAREST_LOOK)

    def _any_stale(self, version: str) -> bool:
        with closing(Database(self._database)) as database:
            migrate(database)
            with database.transaction() as cursor:
                return any_stale(cursor, version)

    def _run(self, job: str, *options: str) -> None:
        # Addresses can hold passwords, and any user of a machine can read a command line.
        settings = {
            "PARTWISE_MODEL": self._store.address,
            "PARTWISE_DATABASE_URL": self._database.url,
            "PARTWISE_SCHEMA": self._database.schema,
            "PARTWISE_AUDITS_PER_DAY": str(self._audits_per_day),
        }
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "partwise.cli", job, "--json", *options],
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=ending_with_parent(signal.SIGKILL),
        ) as child:
            try:
                while not self._stop.is_set():
                    with suppress(subprocess.TimeoutExpired):
                        summary, errors = child.communicate(timeout=_TICK_SECONDS)
                        break
                else:
                    return
            finally:
                # Neither job leaves anything half done, wherever it is cut short.
                child.kill()
        if child.returncode:
            cause = errors.strip().rpartition("\n")[2] or f"exit status {child.returncode}"
            raise ServiceError(f"`partwise {job}` failed: {cause}")
        log.info(job, **json.loads(summary))


def keep_improving(
    database: DatabaseSettings,
    store: ModelStore,
    stop: threading.Event,
    every: float | None = DAY,
    *,
    at_once: bool = False,
    retrain_options: Sequence[str] = (),
    audits_per_day: int = WorkerSettings.audits_per_day,
) -> None:
    """Run the schedule until `stop` is set. Failures are logged and outlived.

    `every` is in seconds; None only backfills. Join the thread, so that no child is left behind.
    """
    schedule = Schedule(database, store, stop, every or math.inf, retrain_options, audits_per_day)
    if at_once:
        schedule.retrain_at = 0
    problem = ""
    while not stop.wait(_TICK_SECONDS):
        try:
            schedule.tick()
        # Object stores raise errors of their own, and none is a reason to give up the schedule.
        except Exception as error:
            if str(error) != problem or isinstance(error, ServiceError):
                log.error("improvement_failed", cause=str(error))
            problem = str(error)

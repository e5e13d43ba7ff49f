"""A private Postgres server, reached only through a socket that only its owner can open."""

import os
import pwd
import shutil
import signal
import stat
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psutil

from partwise.schemas.errors import ServiceError, Unavailable
from partwise.schemas.settings import DatabaseSettings
from partwise.store.postgres.database import Database
from partwise.workers.children import ending_with_parent
from partwise.workers.local.binaries import postgres_programs

_START_SECONDS = 120
_LONGEST_SOCKET_FOLDER = 85
_SERVER_SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    "shared_buffers": "256MB",
    "max_wal_size": "2GB",
}


class LocalPostgres:
    """Keeps its data in `folder` between runs. As root, the server runs as `nobody`."""

    def __init__(self, folder: Path, settings: Mapping[str, str] = {}) -> None:
        self._settings = {**_SERVER_SETTINGS, **settings}
        self._programs = postgres_programs()
        self._user = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
        self.folder = self._own_folder(folder.absolute())
        self._data = self.folder / "data"
        self._log = self.folder / "postgres.log"
        # A socket's path is limited to about 100 bytes, and Postgres splits a list at commas.
        usable = len(bytes(self.folder)) <= _LONGEST_SOCKET_FOLDER and "," not in str(self.folder)
        self._sockets = self.folder if usable else self._private_folder("/tmp")
        self._process: subprocess.Popen[bytes] | None = None
        self.url = f"postgresql://partwise@:5432/postgres?host={quote(str(self._sockets))}"

    def start(self) -> None:
        """Return once the server takes connections. Call from a thread that outlives it."""
        if not self._data.exists():
            self._initialise()
        self._stop_orphan()
        options = [f"--{name}={value}" for name, value in self._settings.items()]
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [self._programs / "postgres", "-D", self._data, "-k", self._sockets, *options],
                stdout=log,
                stderr=log,
                # Ctrl-C must reach the worker first, so that it can finish its batch.
                start_new_session=True,
                preexec_fn=ending_with_parent(signal.SIGINT),
                **self._as_owner(),
            )
        deadline = time.monotonic() + _START_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            database = Database(DatabaseSettings(self.url))
            with suppress(Unavailable), closing(database), database.transaction():
                return
            time.sleep(0.05)
        raise ServiceError(f"Postgres did not start:\n{self._log.read_text(errors='replace')}")

    def stop(self) -> None:
        """Shut down cleanly, ending any sessions."""
        if self._process is not None:
            self._process.send_signal(signal.SIGINT)
            self._process.wait()
            self._process = None

    @contextmanager
    def running(self) -> Iterator["LocalPostgres"]:
        try:
            self.start()
            yield self
        finally:
            self.stop()
            if self._sockets != self.folder:
                shutil.rmtree(self._sockets)

    def _initialise(self) -> None:
        # Made aside and then renamed, so that an interruption leaves no half-made database.
        draft = self.folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        options = ["--username=partwise", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        options += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        command: list[str | Path] = [self._programs / "initdb", "-D", draft, *options]
        done = subprocess.run(command, capture_output=True, text=True, **self._as_owner())
        if done.returncode:
            raise ServiceError(f"Postgres could not set up {self.folder}:\n{done.stderr.strip()}")
        draft.rename(self._data)

    def _stop_orphan(self) -> None:
        """End a server whose `up` was killed. After a crash its pid may be another program's."""
        pid_file = self._data / "postmaster.pid"
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            orphan = psutil.Process(int(pid_file.read_bytes().partition(b"\n")[0]))
            if str(self._data) in orphan.cmdline():
                orphan.send_signal(signal.SIGINT)
                while pid_file.exists() and orphan.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(0.05)

    def _as_owner(self) -> dict[str, Any]:
        options = {"cwd": self.folder, "env": {"LC_ALL": "C"}, "stdin": subprocess.DEVNULL}
        if self._user is None:
            return options
        return options | {"user": self._user.pw_uid, "group": self._user.pw_gid, "extra_groups": []}

    def _own_folder(self, folder: Path) -> Path:
        """`folder`, made a link to one elsewhere if the server's user could not reach it."""
        if not folder.exists():
            folder.unlink(missing_ok=True)  # A link to data that has been removed.
            folder.parent.mkdir(parents=True, exist_ok=True)
            above = folder.resolve().parents
            if self._user and not all(each.stat().st_mode & stat.S_IXOTH for each in above):
                folder.symlink_to(self._private_folder("/var/lib"))
            else:
                folder.mkdir(mode=0o700)
                self._hand_over(folder)
        return folder.resolve()

    def _private_folder(self, parent: str) -> Path:
        folder = Path(tempfile.mkdtemp(prefix="partwise-", dir=parent))
        self._hand_over(folder)
        return folder

    def _hand_over(self, folder: Path) -> None:
        if self._user:
            os.chown(folder, self._user.pw_uid, self._user.pw_gid)

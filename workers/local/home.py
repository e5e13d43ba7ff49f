"""The folder of local state, and how other commands find the stack that is running from it."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from partwise.schemas.errors import ServiceError
from partwise.schemas.settings import DatabaseSettings, KafkaSettings


class Addresses(msgspec.Struct, frozen=True):
    kafka: KafkaSettings
    database: DatabaseSettings
    metrics_url: str
    quality_url: str


class Home:
    """A stack holds a lock on its folder, so a killed one is never taken for a running one."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder or _default_folder()
        self.postgres = self.folder / "postgres"
        self._addresses = self.folder / "stack.json"
        self._lock = self.folder / "stack.lock"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        with self._lock.open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise ServiceError(
                    f"A local stack is already running from {self.folder}. Stop it, or give "
                    "this one another PARTWISE_HOME."
                ) from None
            self._addresses.unlink(missing_ok=True)
            try:
                yield
            finally:
                self._addresses.unlink(missing_ok=True)

    def announce(self, addresses: Addresses) -> None:
        draft = self._addresses.with_suffix(".draft")
        draft.write_bytes(msgspec.json.encode(addresses))
        draft.replace(self._addresses)

    def running_stack(self) -> Addresses | None:
        try:
            addresses = msgspec.json.decode(self._addresses.read_bytes(), type=Addresses)
        except FileNotFoundError:
            return None
        with self._lock.open() as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return addresses
        return None


@contextmanager
def temporary_home() -> Iterator[Home]:
    """A home that is removed afterwards, with its database."""
    home = Home(Path(tempfile.mkdtemp(prefix="partwise-")))
    if os.geteuid() == 0:
        # Postgres runs as another user, who must pass through but need not look.
        home.folder.chmod(0o711)
    try:
        yield home
    finally:
        shutil.rmtree(home.postgres.resolve(), ignore_errors=True)
        shutil.rmtree(home.folder)


def _default_folder() -> Path:
    if os.geteuid() == 0:
        return Path("/var/lib/partwise")
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "partwise"

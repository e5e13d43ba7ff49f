"""The files under a model store's root, in a folder or an object store."""

import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from partwise.schemas.errors import ModelError

_LOCK_SECONDS = 30


class ModelFiles:
    """Paths are relative to the root. Whatever fails raises `ModelError`."""

    def __init__(self, address: str) -> None:
        import fsspec

        # An object store's address may hold a key, and this is shown in messages.
        self.location = re.sub(r"(?<=://)[^/]*@", "", address)
        with self._errors("open the model store"):
            self._system, root = fsspec.url_to_fs(address, use_listings_cache=False)
        self._root = root.rstrip("/")

    def create(self) -> None:
        with self._errors("make the model store"):
            self._system.makedirs(self._root, exist_ok=True)

    def exists(self, path: str) -> bool:
        """False only on the store's own word: fsspec's `exists` also says so after any failure."""
        with self._errors(f"look for {path} in"), suppress(FileNotFoundError, NotADirectoryError):
            self._system.info(f"{self._root}/{path}")
            return True
        return False

    def names_in(self, folder: str) -> list[str]:
        with self._errors(f"list {folder} in"), suppress(FileNotFoundError):
            paths = self._system.ls(f"{self._root}/{folder}", detail=False)
            return [path.rstrip("/").rpartition("/")[2] for path in paths]
        return []

    def read(self, path: str) -> bytes:
        with self._errors(f"read {path} in"):
            return self._system.cat_file(f"{self._root}/{path}")

    def write(self, path: str, content: bytes) -> None:
        """Readers see the old file or the new one, never part of either."""
        target = f"{self._root}/{path}"
        partial = f"{target}.{secrets.token_hex(4)}.partial"
        with self._errors(f"write {path} in"):
            self._system.makedirs(target.rpartition("/")[0], exist_ok=True)
            with self._system.open(partial, "wb") as file:
                file.write(content)
                if getattr(self._system, "local_file", False):
                    file.flush()
                    os.fsync(file.fileno())
            self._system.mv(partial, target)

    def delete(self, path: str) -> None:
        with self._errors(f"delete {path} in"), suppress(FileNotFoundError):
            self._system.rm(f"{self._root}/{path}", recursive=True)

    @contextmanager
    def locked(self, path: str) -> Iterator[None]:
        """One process at a time, by creating a file that must not exist: object stores can too."""
        since = time.monotonic()
        while not self._created(path):
            time.sleep(0.05)
            if time.monotonic() - since > _LOCK_SECONDS:  # Its holder was killed.
                since = time.monotonic()
                self.delete(path)
        try:
            yield
        finally:
            self.delete(path)

    def _created(self, path: str) -> bool:
        with self._errors("lock"), suppress(FileExistsError):
            self._system.open(f"{self._root}/{path}", "xb").close()
            return True
        return False

    @contextmanager
    def _errors(self, doing: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Each object store raises errors of its own.
            raise ModelError(f"Cannot {doing} {self.location}: {error}") from error

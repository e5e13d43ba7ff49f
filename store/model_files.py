"""The files under a model store's root, in a folder or an object store."""

import io
import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import cast

import numpy as np
from numpy.typing import NDArray

from partwise.schemas.errors import ModelError

_LOCK_SECONDS = 30
_HUGE_PAGE = 2 << 20
_ABSENT = (FileNotFoundError, NotADirectoryError)


def _path(address: str) -> Path:
    if "://" not in address:
        return Path(address).expanduser().absolute()
    from upath import UPath  # With fsspec, it takes longer to import than a model takes to load.

    return cast(Path, UPath(address, use_listings_cache=False))


class ModelFiles:
    """Paths are relative to the root. Whatever fails raises `ModelError`."""

    def __init__(self, address: str) -> None:
        # An object store's address may hold a key, and this is shown in messages.
        self.location = re.sub(r"(?<=://)[^/]*@", "", address)
        with self._errors("open the model store"):
            self._root = _path(address)

    def create(self) -> None:
        with self._errors("make the model store"):
            self._root.mkdir(parents=True, exist_ok=True)

    def exists(self, path: str) -> bool:
        """False only on the store's own word: a path's `exists` also says so after a failure."""
        with self._errors(f"look for {path} in"), suppress(*_ABSENT):
            (self._root / path).stat()
            return True
        return False

    def names_in(self, folder: str) -> list[str]:
        with self._errors(f"list {folder} in"), suppress(*_ABSENT):
            return [path.name for path in (self._root / folder).iterdir()]
        return []

    def read(self, path: str) -> bytes:
        with self._errors(f"read {path} in"):
            return (self._root / path).read_bytes()

    def read_large(self, path: str) -> NDArray[np.uint8]:
        """Into huge pages, which numpy asks for. They are quicker to fill and to read at random."""
        with self._errors(f"read {path} in"), (self._root / path).open("rb") as file:
            size = file.seek(0, io.SEEK_END)
            room = np.empty(size + _HUGE_PAGE, np.uint8)
            content = room[-room.ctypes.data % _HUGE_PAGE :][:size]
            file.seek(0)
            return content[: file.readinto(content.data)]

    def write(self, path: str, content: bytes) -> None:
        """Readers see the old file or the new one, never part of either."""
        partial = self._root / f"{path}.{secrets.token_hex(4)}.partial"
        with self._errors(f"write {path} in"):
            partial.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("wb") as file:
                file.write(content)
                if isinstance(file, io.BufferedWriter):  # On a disk.
                    file.flush()
                    os.fsync(file.fileno())
            partial.rename(self._root / path)

    def delete(self, path: str) -> None:
        target = self._root / path
        with self._errors(f"delete {path} in"), suppress(*_ABSENT):
            if target.is_dir():
                for name in self.names_in(path):
                    self.delete(f"{path}/{name}")
                target.rmdir()
            else:
                target.unlink()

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
            (self._root / path).open("xb").close()
            return True
        return False

    @contextmanager
    def _errors(self, doing: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Each object store raises errors of its own.
            raise ModelError(f"Cannot {doing} {self.location}: {error}") from error

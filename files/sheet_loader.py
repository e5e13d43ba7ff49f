"""Loads a workbook in a process of its own, under caps on memory and processor time.

A workbook of a few kilobytes can ask for terabytes, through a far cell, a shared text or a
repeat count. The library then aborts the process, which no caller could catch.

Run as a script, this file is that process. It imports little, so that it starts quickly.
"""

import os
import pickle
import resource
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

BASE_MEMORY_BYTES = 1_000_000_000
MEMORY_PER_BYTE = 400
BASE_SECONDS = 10
SECONDS_PER_MEGABYTE = 10

_ROWS_PER_MESSAGE = 1_000


class LoadError(Exception):
    """The library refused the workbook."""


class CapReached(Exception):
    """Its text is the cap, such as `10 seconds`."""


class SheetLoader:
    def __init__(self, process: "subprocess.Popen[bytes]", memory: int, seconds: int) -> None:
        assert process.stdin is not None and process.stdout is not None
        self._process, self._requests, self._answers = process, process.stdin, process.stdout
        self._memory, self._seconds = memory, seconds
        self.names, self.visible = self._receive()
        """The names of all sheets, and of the visible worksheets."""

    def rows(self, name: str, most: int | None = None) -> tuple[int | None, Iterator[list[Any]]]:
        """The index of the sheet's first row (None if it is empty), and the rows from there.

        The empty columns on the left are left out. Read all the rows before asking again.
        """
        self._requests.write(pickle.dumps((name, most)))
        self._requests.flush()
        first = self._receive()
        return first, (row for rows in iter(self._receive, None) for row in rows)

    def _receive(self) -> Any:
        try:
            answer = pickle.load(self._answers)
        except (EOFError, pickle.UnpicklingError):
            if self._process.wait() in (-signal.SIGXCPU, -signal.SIGKILL):
                raise CapReached(f"{self._seconds:,} seconds") from None
            answer = MemoryError()
        if isinstance(answer, MemoryError):
            raise CapReached(f"{self._memory // 1_000_000:,} MB of memory")
        if isinstance(answer, ValueError):
            raise LoadError(str(answer))
        return answer


@contextmanager
def sheet_loader(path: Path) -> Iterator[SheetLoader]:
    size = path.stat().st_size
    memory = BASE_MEMORY_BYTES + MEMORY_PER_BYTE * size
    seconds = BASE_SECONDS + SECONDS_PER_MEGABYTE * size // 1_000_000
    command = [sys.executable, "-P", __file__, os.fspath(path), str(memory), str(seconds)]
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere) as process:
        try:
            yield SheetLoader(process, memory, seconds)
        finally:
            process.kill()


def _send(answer: Any) -> None:
    pickler = pickle.Pickler(sys.stdout.buffer)
    pickler.fast = True  # Nothing here refers to itself, so no record of each cell is needed.
    pickler.dump(answer)
    sys.stdout.buffer.flush()


def _serve(path: str, memory: int, seconds: int) -> None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    caps = {resource.RLIMIT_DATA: memory, resource.RLIMIT_CPU: seconds, resource.RLIMIT_CORE: 0}
    for kind, cap in caps.items():
        soft, hard = resource.getrlimit(kind)
        resource.setrlimit(kind, (cap if soft == resource.RLIM_INFINITY else min(cap, soft), hard))
    # By name, the library would go by the file's extension.
    with Path(path).open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)
    shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    visible = [each.name for each in workbook.sheets_metadata if (each.typ, each.visible) == shown]
    _send((workbook.sheet_names, visible))
    sheets = {}
    while True:
        name, most = pickle.load(sys.stdin.buffer)
        if name not in sheets:
            sheets[name] = workbook.get_sheet_by_name(name, load_merged_cells=False)
        sheet = sheets[name]
        rows = sheet.to_python(nrows=most) if sheet.start else []
        _send(sheet.start and sheet.start[0])
        for start in range(0, len(rows), _ROWS_PER_MESSAGE):
            _send(rows[start : start + _ROWS_PER_MESSAGE])
        _send(None)


if __name__ == "__main__":
    try:
        _serve(sys.argv[1], *map(int, sys.argv[2:]))
    except MemoryError as error:
        _send(error)
    except BaseException as error:  # A panic in the library is no `Exception`.
        _send(ValueError(str(error)))

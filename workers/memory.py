"""Keeps a worker's memory small, and flat however often it switches models."""

import ctypes
import sys
from importlib.abc import MetaPathFinder

_M_ARENA_MAX = -8


class _Unneeded(MetaPathFinder):
    """Classifying needs neither pandas nor SciPy, but pyarrow and numba load them if they can."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in ("pandas", "scipy"):
            raise ModuleNotFoundError(f"A worker does without {name}.", name=name)


def start_small() -> None:
    """Call before any numerical import or thread, in a process that is only a worker."""
    sys.meta_path.insert(0, _Unneeded())
    # With an arena for each thread, what one thread frees is of no use to the others.
    _glibc("mallopt", _M_ARENA_MAX, 2)


def release_free_memory() -> None:
    """Hand back what is free in the middle of the heap, such as the last model's arrays."""
    _glibc("malloc_trim", 0)


def _glibc(name: str, *arguments: int) -> None:
    if function := getattr(ctypes.CDLL(None), name, None):
        function(*arguments)

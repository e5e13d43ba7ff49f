"""Keeps a worker's memory small, and flat however often it switches models."""

import ctypes

_M_ARENA_MAX = -8


def start_small() -> None:
    """Call before any thread starts, in a process that is only a worker."""
    # With an arena for each thread, what one thread frees is of no use to the others.
    _glibc("mallopt", _M_ARENA_MAX, 2)


def release_free_memory() -> None:
    """Hand back what is free in the middle of the heap, such as the last model's arrays."""
    _glibc("malloc_trim", 0)


def _glibc(name: str, *arguments: int) -> None:
    if function := getattr(ctypes.CDLL(None), name, None):
        function(*arguments)

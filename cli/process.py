"""Settings for a process that is nothing but the `partwise` command, so that it runs quickly."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class _Refusal:
    def __init__(self, package: str) -> None:
        self._package = package

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == self._package:
            raise ModuleNotFoundError(f"This command does without {name}.", name=name)


def do_without(package: str) -> None:
    """Keep libraries from loading a package that they use only if it is installed."""
    sys.meta_path.insert(0, _Refusal(package))


@contextmanager
def quick_process() -> Iterator[None]:
    """Put this around the whole program. The process ends once the block has succeeded."""
    do_without("pandas")  # pyarrow would load it, which takes as long as numba.
    # OpenBLAS's idle threads would spin for 2**26 cycles, on the core that reads the model.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    # Imports and batches make many objects and few cycles. A short command never collects.
    gc.set_threshold(200_000)
    atexit.register(_end)  # Registered first, it runs after the others, and once threads end.
    try:
        yield
    except BaseException as error:
        if not isinstance(error, SystemExit) or error.code:
            atexit.unregister(_end)
        raise


def _end() -> None:
    """Leave memory to the system, which frees it much faster than Python and LLVM would."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)

"""Settings for a process that is nothing but the `partwise` command, so that it starts quickly."""

import atexit
import gc
import sys


class _Refusal:
    def __init__(self, package: str) -> None:
        self._package = package

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == self._package:
            raise ModuleNotFoundError(f"This command does without {name}.", name=name)


def do_without(package: str) -> None:
    """Keep libraries from loading a package that they use only if it is installed."""
    sys.meta_path.insert(0, _Refusal(package))


def start_quickly() -> None:
    """Call first."""
    do_without("pandas")  # pyarrow would load it, which takes as long as numba.
    # Imports make many objects and little garbage, and what is left at exit needs no collecting.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)

"""Child processes that do not outlive their parent."""

import ctypes
import signal
import sys
from collections.abc import Callable

_PR_SET_PDEATHSIG = 1


def ending_with_parent(ending: signal.Signals) -> Callable[[], None] | None:
    """A `preexec_fn`. On Linux the child gets `ending` when the thread that started it ends.

    That holds even if this process is killed outright.
    """
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(_PR_SET_PDEATHSIG, int(ending))

"""Where compiled kernels are kept between runs, and a quick way to load them."""

import contextlib
from collections.abc import Callable
from typing import Any

from numba.core import caching


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import all that its compiler knows, SciPy included, which takes longer
        # than importing numba. Only code that allocates needs any of that to run.
        return self._load_overload(signature, context)


class _Unchecked:
    """numba overlooks a folder that it cannot write to, even if the kernels are there."""

    def ensure_cache_path(self) -> None:
        pass


class _ReadOnlyFiles(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = tuple(
        type(locator.__name__, (_Unchecked, locator), {})
        for locator in (caching.UserProvidedCacheLocator, caching.InTreeCacheLocator)
    )


class _ReadOnlyCache(_Cache):
    _impl_class = _ReadOnlyFiles


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """For a kernel that allocates nothing.

    It reads `NUMBA_CACHE_DIR`, or else the installation, whether or not that can be written to.
    What is missing there goes to numba's first writable folder, if there is one.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._installed = self._writable = caching.NullCache()
        # numba raises this where it has no folder to offer.
        with contextlib.suppress(RuntimeError):
            self._installed = _ReadOnlyCache(function)
        with contextlib.suppress(RuntimeError):
            self._writable = _Cache(function)

    def load_overload(self, signature: Any, context: Any) -> Any:
        for cache in (self._writable, self._installed):
            with contextlib.suppress(OSError):
                if compiled := cache.load_overload(signature, context):
                    return compiled
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # A full disk is no reason to stop.
            self._writable.save_overload(signature, compiled)

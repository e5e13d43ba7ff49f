"""How numba kernels are compiled, and the machine-level helpers that they share."""

import contextlib
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

# Reordering sums lets loops use vector instructions; infinities and NaN keep their meaning.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}

# numba's cache watches only a kernel's own file, so helpers from other files go in its name.
_SOURCES = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
_HELPERS = zlib.crc32(b"".join(source for source in _SOURCES if b"@inlined" in source))


def kernel(function: Function) -> Function:
    """Compile on first call, keep the result on disk, and run without the GIL.

    A kernel allocates nothing, which spares it numba's reference counting of arrays.
    """
    function.__qualname__ += f"_{_HELPERS:08x}"
    compiled = numba.njit(_nrt=False, nogil=True, **_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # No folder is writable: compile on every start.
        compiled.enable_caching()
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """An allocation-free helper that is compiled into the kernels that call it."""
    return cast(Function, numba.njit(_nrt=False, forceinline=True, **_OPTIONS)(function))


@inlined
def mix(state: Any, value: Any) -> np.uint64:
    """Fold one integer into a 64-bit hash. Every stored model depends on this function."""
    product = (np.uint64(state) ^ np.uint64(value)) * np.uint64(0x9E3779B97F4A7C15)
    return (product ^ (product >> np.uint64(29))) + np.uint64(0x632BE59BD9B4E019)


@intrinsic
def prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Start loading `array[index]` into the cache. Any index is safe: nothing is read."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        offset = context.cast(builder, arguments[1], index, numba.intp)
        address = builder.bitcast(builder.gep(data, [offset]), cgutils.voidptr_t)
        word = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        call = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(call, [address, word(0), word(3), word(1)])

    return numba.void(array, index), generate

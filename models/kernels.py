"""How numba kernels are compiled, and the machine-level helpers that they share."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from partwise.models.kernel_cache import KernelCache

Index = int | np.integer[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# Reordering sums lets loops use vector instructions; infinities and NaN keep their meaning.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}
_OPTIONS |= {"_nrt": False, "no_cfunc_wrapper": True}

# numba's cache watches only a kernel's own file, so helpers from other files go in its name.
_SOURCES = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
_HELPERS = zlib.crc32(b"".join(source for source in _SOURCES if b"@inlined" in source))


def kernel(function: Function) -> Function:
    """Compile on first call, keep the result on disk, and run without the GIL.

    A kernel allocates nothing, which spares it numba's reference counting of arrays.
    """
    function.__qualname__ += f"_{_HELPERS:08x}"
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = KernelCache(function)
    # numba would search every installed package for extensions, even to load a compiled kernel.
    compiled._compilation_chain_init_hook = lambda: None
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """An allocation-free helper that is compiled into the kernels that call it."""
    return cast(Function, numba.njit(forceinline=True, **_OPTIONS)(function))


@inlined
def mix(state: Any, value: Any) -> np.uint64:
    """Fold one integer into a 64-bit hash. Every stored model depends on this function."""
    product = (np.uint64(state) ^ np.uint64(value)) * np.uint64(0x9E3779B97F4A7C15)
    return (product ^ (product >> np.uint64(29))) + np.uint64(0x632BE59BD9B4E019)


@inlined
def hash_bytes(text: Any, start: Index, end: Index, seed: Any) -> np.uint64:
    """Hash a run of bytes, eight at a time. `text` must go on for eight bytes after it."""
    state = np.uint64(seed)
    while end - start > 8:
        state = mix(state, load_word(text, start))
        start += 8
    unused = np.uint64(64 - 8 * max(end - start, 1))
    return mix(state, load_word(text, start) << unused >> unused)


def address_in(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """For an intrinsic that takes an array and a flat index first: where that element is."""
    data = arguments[0]
    if isinstance(signature.args[0], numba.types.Array):
        data = context.make_array(signature.args[0])(context, builder, data).data
    offset = context.cast(builder, arguments[1], signature.args[1], numba.intp)
    return builder.bitcast(builder.gep(data, [offset]), ir.IntType(64).as_pointer())


@intrinsic
def forward_only(typing_context: Any, array: Any) -> Any:
    """The array as a bare pointer, whose indexing spares the test for a negative index."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return numba.types.CPointer(array.dtype)(array), generate


@intrinsic
def load_word(typing_context: Any, text: Any, at: Any) -> Any:
    """Eight bytes as one integer, the first lowest. Short loops over bytes are mispredicted."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(address_in(context, builder, signature, arguments), align=1)

    return numba.uint64(text, at), generate


@intrinsic
def store_word(typing_context: Any, text: Any, at: Any, word: Any) -> Any:
    """The reverse of `load_word`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], address_in(context, builder, signature, arguments), align=1)

    return numba.void(text, at, numba.uint64), generate


@intrinsic
def prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Start loading `array[index]` into the cache. Any index is safe: nothing is read."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(
            address_in(context, builder, signature, arguments), cgutils.voidptr_t
        )
        word = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        call = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(call, [address, word(0), word(3), word(1)])

    return numba.void(array, index), generate

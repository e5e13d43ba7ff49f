"""32 wrapping 16-bit integers as one value, which a kernel can keep in vector registers.

numba vectorises only the innermost loop, through memory. Summing many short rows is about twice
as fast with the sums held in registers. LLVM picks the instructions, so this suits any processor.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

from partwise.models.kernels import address_in, inlined, prefetch

LANES = 32
ROWS_AHEAD = 16
_VECTOR = ir.VectorType(ir.IntType(16), LANES)


class _LanesType(numba.types.Type):  # type: ignore[misc]
    pass


_lanes = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.bitcast(address_in(context, builder, signature, arguments), _VECTOR.as_pointer())


@intrinsic
def _load(typing_context: Any, array: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, arguments), align=2)

    return _lanes(array, at), generate


@intrinsic
def _store(typing_context: Any, array: Any, at: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _pointer(context, builder, signature, arguments), align=2)

    return numba.void(array, at, _lanes), generate


@intrinsic
def _zero(typing_context: Any) -> Any:
    return _lanes(), lambda *_: _VECTOR([0] * LANES)


@intrinsic
def _add(typing_context: Any, one: Any, other: Any) -> Any:
    return _lanes(_lanes, _lanes), lambda context, builder, _, pair: builder.add(*pair)


@intrinsic
def _bytes(typing_context: Any, value: Any) -> Any:
    """The low byte and the high byte of each lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        low = builder.and_(arguments[0], _VECTOR([0xFF] * LANES))
        high = builder.lshr(arguments[0], _VECTOR([8] * LANES))
        return context.make_tuple(builder, signature.return_type, [low, high])

    return numba.types.UniTuple(_lanes, 2)(_lanes), generate


@intrinsic
def above(typing_context: Any, array: Any, at: Any, floor: Any) -> Any:
    """One bit for each of `LANES` 32-bit integers, set where it exceeds `floor`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = ir.VectorType(ir.IntType(32), LANES)
        address = address_in(context, builder, signature, arguments)
        values = builder.load(builder.bitcast(address, wide.as_pointer()), align=4)
        zeros = wide([0] * LANES)
        first = builder.insert_element(zeros, arguments[2], ir.IntType(32)(0))
        exceeds = builder.icmp_signed(">", values, builder.shuffle_vector(first, zeros, zeros))
        return builder.zext(builder.bitcast(exceeds, ir.IntType(LANES)), ir.IntType(64))

    return numba.int64(array, at, numba.int32), generate


@inlined
def sum_byte_rows(table: NDArray[np.uint16], starts: Any, count: Any, sums: Any) -> None:
    """Sum the rows at `count` flat `starts`: low bytes into the first half of `sums`, then high.

    Rows are taken in fours, whose sum must fit in a byte. Their length is a multiple of `LANES`.
    `starts` goes on for `ROWS_AHEAD` more, which are asked for meanwhile.
    """
    width = len(sums) // 2
    for lane in range(0, width, LANES):
        lows = highs = _zero()
        for at in range(0, count, 4):
            four = _zero()
            for row in range(4):
                prefetch(table, lane + starts[np.uint64(at + row + ROWS_AHEAD)])
                four = _add(four, _load(table, lane + starts[np.uint64(at + row)]))
            low, high = _bytes(four)
            lows, highs = _add(lows, low), _add(highs, high)
        _store(sums, lane, lows)
        _store(sums, width + lane, highs)

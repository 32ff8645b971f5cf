"""Several float32 lanes as one numba value: sixteen with AVX-512, and otherwise eight.

LLVM maps them to the registers that the processor has: one with AVX, two with NEON or SSE.
Loads and stores index flat arrays and are not bounds-checked.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from simcomp.core.arrays import Singles

_FEATURES = config.CPU_FEATURES  # those that numba was told to compile for, if any
if _FEATURES is None:
    _FEATURES = binding.get_host_cpu_features().flatten()
LANES = 16 if "+avx512f" in _FEATURES else 8
QUARTET = 4  # lanes that a processor shuffles most cheaply among themselves
CACHE_LINE = 64  # bytes
MANTISSA = 23  # bits of a float32, below its exponent
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)


class Lanes(types.Type):  # type: ignore[misc]
    """numba's type for `LANES` float32 values in registers."""

    def __init__(self) -> None:
        super().__init__("Lanes")


lanes = Lanes()
register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def aligned(*shape: int) -> Singles:
    """An array of zeros in that shape, which starts on a cache line."""
    size = int(np.prod(shape))
    room = np.zeros(size + CACHE_LINE, np.float32)
    start = -room.ctypes.data % CACHE_LINE // room.itemsize
    return room[start : start + size].reshape(shape)


def padded(size: int, multiple: int) -> int:
    """The least multiple of `multiple` that is `size` or more."""
    return (size + multiple - 1) // multiple * multiple


def _address(context: Any, builder: Any, signature: Any, values: Any, kind: Any = _VECTOR) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.bitcast(builder.gep(data, [values[1]]), kind.as_pointer())


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The `LANES` values of `array` from `index` on."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return lanes(array, types.int64), emit


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Writes the lanes of `value` into `array` from `index` on."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.void(array, types.int64, lanes), emit


def _emitting(signature: Any, body: Callable[..., Any]) -> Any:
    return signature, lambda _, builder, __, values: body(builder, *values)


def _shuffle(builder: Any, a: Any, b: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(
        a, b, ir.Constant(ir.VectorType(ir.IntType(32), len(order)), order)
    )


@intrinsic
def splat(_: Any, value: Any) -> Any:
    """The same number in every lane."""

    def body(builder: Any, x: Any) -> Any:
        first = builder.insert_element(ir.Constant(_VECTOR, None), x, ir.IntType(32)(0))
        return _shuffle(builder, first, first, [0] * LANES)

    return _emitting(lanes(types.float32), body)


def _fold(builder: Any, a: Any, b: Any) -> Any:
    """Within each quartet, the sums of neighbouring lanes: those of a, then those of b."""
    even = [q + k for q in range(0, LANES, QUARTET) for k in (0, 2, LANES, LANES + 2)]
    odd = [lane + 1 for lane in even]
    return builder.fadd(_shuffle(builder, a, b, even), _shuffle(builder, a, b, odd))


@intrinsic
def add_totals(_: Any, array: Any, index: Any, four: Any) -> Any:
    """Adds the sum of the lanes of each of `four` values to `array`, from `index` on."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        a, b, c, d = cgutils.unpack_tuple(builder, values[2])
        folded = _fold(builder, _fold(builder, a, b), _fold(builder, c, d))
        place = _address(
            context, builder, signature, values, ir.VectorType(ir.FloatType(), QUARTET)
        )
        totals = builder.load(place, align=4)
        for q in range(0, LANES, QUARTET):
            totals = builder.fadd(
                totals, _shuffle(builder, folded, folded, [*range(q, q + QUARTET)])
            )
        builder.store(totals, place, align=4)

    return types.void(array, types.int64, four), emit


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a·b + c in each lane."""

    def body(builder: Any, *values: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        name = f"llvm.fmuladd.v{LANES}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    return _emitting(lanes(lanes, lanes, lanes), body)


@intrinsic
def clip(_: Any, value: Any, low: Any, high: Any) -> Any:
    """Each lane of `value`, but no less than `low` and no more than `high`."""

    def body(builder: Any, x: Any, lowest: Any, highest: Any) -> Any:
        x = builder.select(builder.fcmp_ordered("<", x, lowest), lowest, x)
        return builder.select(builder.fcmp_ordered(">", x, highest), highest, x)

    return _emitting(lanes(lanes, lanes, lanes), body)


@intrinsic
def as_exponent(_: Any, value: Any) -> Any:
    """The float whose exponent field is the lowest bits of `value`."""

    def body(builder: Any, x: Any) -> Any:
        bits = builder.bitcast(x, _INTEGERS)
        shifted = builder.shl(bits, ir.Constant(_INTEGERS, [MANTISSA] * LANES))
        return builder.bitcast(shifted, _VECTOR)

    return _emitting(lanes(lanes), body)


def _define(symbol: Callable[[Any, Any], Any], instruction: str) -> None:
    @intrinsic
    def lanewise(_: Any, a: Any, b: Any) -> Any:
        return _emitting(lanes(lanes, lanes), getattr(ir.IRBuilder, instruction))

    @overload(symbol)
    def _(a, b):  # type: ignore[no-untyped-def]  # numba compares the two signatures
        return (lambda a, b: lanewise(a, b)) if a == b == lanes else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")

"""Vectors of 64 unsigned integers, for compiled code.

Numba vectorises only simple loops, and keeps no vector in a register from one loop to the next.
These are LLVM's generic vectors, which it maps to whatever the processor has.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.compiled import compiled

# As many as an integer has bits, so that one integer can name any set of lanes.
LANES = 64
_CACHE_LINE = 64


@compiled
def aligned_zeros(count: int, like: Integers) -> Integers:
    """An array that starts on a cache line, so that no vector straddles two."""
    spare = np.zeros(count + _CACHE_LINE, like.dtype)
    return spare[-np.int64(spare.ctypes.data) % _CACHE_LINE // spare.itemsize :][:count]


class _Lanes(types.Type):
    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(f"Lanes{bits}")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(ir.IntType(lanes.bits), LANES))  # type: ignore[no-untyped-call]


def _operation(define: Callable[..., Any]) -> Callable[..., Any]:
    """`define` takes the arguments' types, and returns a signature and a way to emit the code."""
    return cast(Callable[..., Any], intrinsic(define))


@_operation
def load(_: Any, array: Any, start: Any) -> Any:
    """`array[start : start + LANES]`, unchecked."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = context.get_value_type(signature.return_type)
        return builder.load(_address(context, builder, array, values, kind), align=1)

    return _Lanes(array.dtype.bitwidth)(array, types.int64), emit


@_operation
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    """`array[start : start + LANES] = lanes`, unchecked."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        address = _address(context, builder, array, values, values[2].type)
        builder.store(values[2], address, align=1)

    return types.void(array, types.int64, _Lanes(array.dtype.bitwidth)), emit


@_operation
def filled(_: Any, array: Any, value: Any) -> Any:
    """A value in every lane, as wide as the items of `array`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _repeated(builder, values[1], context.get_value_type(signature.return_type))

    return _Lanes(array.dtype.bitwidth)(array, types.int64), emit


@_operation
def plus(_: Any, one: Any, other: Any) -> Any:
    """The sum, or the most that a lane holds if that is less."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        return _call(builder, "uadd.sat", *values)

    return one(one, other), emit


def _bitwise(name: str) -> Callable[..., Any]:
    def define(_: Any, one: Any, other: Any) -> Any:
        def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
            return getattr(builder, name)(*values)

        return one(one, other), emit

    return _operation(define)


both, either, differing = map(_bitwise, ("and_", "or_", "xor"))


@_operation
def unless_equal(_: Any, flags: Any, one: Any, other: Any) -> Any:
    """`flags`, which are 0 or 1, with a 0 wherever the other two are equal."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        difference = builder.xor(values[1], values[2])
        is_less = builder.icmp_unsigned("<", difference, values[0])
        return builder.select(is_less, difference, values[0])

    return flags(flags, one, other), emit


@_operation
def unless_set(_: Any, lanes: Any, flags: Any) -> Any:
    """`lanes`, with a 0 wherever `flags`, which are 0 or 1, have a 1."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.and_(values[0], builder.sub(values[1], values[1].type([1] * LANES)))

    return lanes(lanes, flags), emit


@_operation
def is_above(_: Any, lanes: Any, value: Any) -> Any:
    """1 where a lane holds more than `value`, and 0 elsewhere."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind = values[0].type
        above = builder.icmp_unsigned(">", values[0], _repeated(builder, values[1], kind))
        return builder.zext(above, kind)

    return lanes(lanes, types.int64), emit


@_operation
def marked(_: Any, marks: Any, labels: Any, first: Any) -> Any:
    """`marks` with bit `label - first` set, if a lane has such a bit.

    `first` must be a multiple of the bits in a lane.
    """

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind = values[0].type
        place = builder.and_(values[1], kind([marks.bits - 1] * LANES))
        bit = builder.shl(kind([1] * LANES), place)
        base = builder.xor(values[1], place)
        is_here = builder.icmp_unsigned("==", base, _repeated(builder, values[2], kind))
        return builder.or_(values[0], builder.select(is_here, bit, kind(None)))

    return marks(marks, labels, types.int64), emit


@_operation
def mark_count(_: Any, marks: Any) -> Any:
    """How many bits are set in each lane."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        return _call(builder, "ctpop", *values)

    return marks(marks), emit


@_operation
def reaching(_: Any, lanes: Any, least: Any) -> Any:
    """A bit for each lane that holds `least` or more. `least` must fit a lane."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        reached = builder.icmp_unsigned(
            ">=", values[0], _repeated(builder, values[1], values[0].type)
        )
        return builder.bitcast(reached, ir.IntType(LANES))

    return types.int64(lanes, types.int64), emit


@_operation
def lowest_bit(_: Any, bits: Any) -> Any:
    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(0))

    return types.int64(types.int64), emit


@_operation
def bit_count(_: Any, bits: Any) -> Any:
    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.ctpop(values[0])

    return types.int64(types.int64), emit


def _address(context: Any, builder: Any, array: Any, values: Any, kind: Any) -> Any:
    first = context.make_array(array)(context, builder, values[0]).data
    return builder.bitcast(builder.gep(first, [values[1]]), kind.as_pointer())


def _call(builder: Any, name: str, *vectors: Any) -> Any:
    kind = vectors[0].type
    signature = ir.FunctionType(kind, [kind] * len(vectors))
    full_name = f"llvm.{name}.v{LANES}i{kind.element.width}"
    return builder.call(
        cgutils.get_or_insert_function(builder.module, signature, full_name), vectors
    )


def _repeated(builder: Any, value: Any, kind: Any) -> Any:
    index = ir.IntType(32)
    first = builder.insert_element(kind(None), builder.trunc(value, kind.element), index(0))
    return builder.shuffle_vector(first, first, ir.VectorType(index, LANES)(None))

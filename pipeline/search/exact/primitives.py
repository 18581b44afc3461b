"""What compiled code needs and Numba lacks: vectors of 64 unsigned integers, and a radix sort.

Numba vectorises only simple loops, and keeps no vector in a register from one loop to the next.
These are LLVM's generic vectors, which it maps to whatever the processor has. Each operation's
docstring says what it does to every item of a vector, and its body emits the code for that.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.game import IMPOSSIBLE, Indices

# A vector has as many items as an integer has bits, so one integer can name any set of them.
WIDTH = 64
_CACHE_LINE = 64


@compiled
def sorted_pairs(pairs: Indices) -> Indices:
    """Pairs of (item, key), least key first: a stable radix sort, a byte at a time.

    NumPy's sorts are slower on small keys, and slow to compile.
    """
    lowest, highest = IMPOSSIBLE, 0
    for number in range(len(pairs)):
        lowest = min(lowest, pairs[number, 1])
        highest = max(highest, pairs[number, 1])
    spread = max(highest - lowest, 0)
    # There is always one pass, so that the result is a copy.
    shift = 0
    while not shift or spread >> shift:
        places = np.zeros(min(spread >> shift, 255) + 2, np.int64)
        for number in range(len(pairs)):
            places[((pairs[number, 1] - lowest) >> shift & 255) + 1] += 1
        for byte in range(1, len(places)):
            places[byte] += places[byte - 1]
        ordered = np.empty((len(pairs), 2), np.int64)
        for number in range(len(pairs)):
            byte = (pairs[number, 1] - lowest) >> shift & 255
            ordered[places[byte], 0], ordered[places[byte], 1] = pairs[number, 0], pairs[number, 1]
            places[byte] += 1
        pairs = ordered
        shift += 8
    return pairs


@compiled
def aligned_zeros(count: int, like: Integers) -> Integers:
    """An array that starts on a cache line, so that no vector straddles two."""
    spare = np.zeros(count + _CACHE_LINE, like.dtype)
    return spare[-np.int64(spare.ctypes.data) % _CACHE_LINE // spare.itemsize :][:count]


class _Vector(types.Type):
    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(f"Vector{bits}")


@register_model(_Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(ir.IntType(vector.bits), WIDTH))  # type: ignore[no-untyped-call]


def _operation(define: Callable[..., Any]) -> Callable[..., Any]:
    """`define` takes the arguments' types, and returns a signature and a way to emit the code."""
    return cast(Callable[..., Any], intrinsic(define))


@_operation
def load(_: Any, array: Any, start: Any) -> Any:
    """`array[start : start + WIDTH]`, unchecked."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = context.get_value_type(signature.return_type)
        return builder.load(_address(context, builder, array, values, kind), align=1)

    return _Vector(array.dtype.bitwidth)(array, types.int64), emit


@_operation
def store(_: Any, array: Any, start: Any, vector: Any) -> Any:
    """`array[start : start + WIDTH] = vector`, unchecked."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        address = _address(context, builder, array, values, values[2].type)
        builder.store(values[2], address, align=1)

    return types.void(array, types.int64, _Vector(array.dtype.bitwidth)), emit


@_operation
def prefetch(_: Any, array: Any, start: Any) -> Any:
    """Start to bring `array[start]` into the cache. It does no harm if that is past the end."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        address = _address(context, builder, array, values, ir.IntType(8))
        # For reading, into the second level of the cache, and as data.
        how = [ir.IntType(32)(choice) for choice in (0, 2, 1)]
        signature = ir.FunctionType(ir.VoidType(), [value.type for value in (address, *how)])
        function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        builder.call(function, [address, *how])

    return types.void(array, types.int64), emit


@_operation
def filled(_: Any, array: Any, value: Any) -> Any:
    """A value in every item, as wide as the items of `array`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _repeated(builder, values[1], context.get_value_type(signature.return_type))

    return _Vector(array.dtype.bitwidth)(array, types.int64), emit


@_operation
def plus(_: Any, one: Any, other: Any) -> Any:
    """The sum, or the most that an item holds if that is less."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        return _call(builder, "uadd.sat", *values)

    return one(one, other), emit


def _bitwise(name: str) -> Callable[..., Any]:
    def define(_: Any, one: Any, other: Any) -> Any:
        def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
            return getattr(builder, name)(*values)

        return one(one, other), emit

    return _operation(define)


# Bitwise and, or and exclusive or.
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
def unless_set(_: Any, vector: Any, flags: Any) -> Any:
    """`vector`, with a 0 wherever `flags`, which are 0 or 1, have a 1."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.and_(values[0], builder.sub(values[1], values[1].type([1] * WIDTH)))

    return vector(vector, flags), emit


@_operation
def is_above(_: Any, vector: Any, value: Any) -> Any:
    """1 where an item holds more than `value`, and 0 elsewhere."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind = values[0].type
        above = builder.icmp_unsigned(">", values[0], _repeated(builder, values[1], kind))
        return builder.zext(above, kind)

    return vector(vector, types.int64), emit


@_operation
def marked(_: Any, marks: Any, labels: Any, first: Any) -> Any:
    """`marks` with bit `label - first` set, if an item has such a bit.

    `first` must be a multiple of the bits in an item.
    """

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind = values[0].type
        place = builder.and_(values[1], kind([marks.bits - 1] * WIDTH))
        bit = builder.shl(kind([1] * WIDTH), place)
        base = builder.xor(values[1], place)
        is_here = builder.icmp_unsigned("==", base, _repeated(builder, values[2], kind))
        return builder.or_(values[0], builder.select(is_here, bit, kind(None)))

    return marks(marks, labels, types.int64), emit


@_operation
def mark_count(_: Any, marks: Any) -> Any:
    """How many bits are set in each item."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        return _call(builder, "ctpop", *values)

    return marks(marks), emit


@_operation
def reaching(_: Any, vector: Any, least: Any) -> Any:
    """A bit for each item that holds `least` or more. `least` must fit an item."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        reached = builder.icmp_unsigned(
            ">=", values[0], _repeated(builder, values[1], values[0].type)
        )
        return builder.bitcast(reached, ir.IntType(WIDTH))

    return types.int64(vector, types.int64), emit


@_operation
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set in one integer."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(0))

    return types.int64(types.int64), emit


@_operation
def bit_count(_: Any, bits: Any) -> Any:
    """How many bits are set in one integer."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.ctpop(values[0])

    return types.int64(types.int64), emit


def _address(context: Any, builder: Any, array: Any, values: Any, kind: Any) -> Any:
    first = context.make_array(array)(context, builder, values[0]).data
    return builder.bitcast(builder.gep(first, [values[1]]), kind.as_pointer())


def _call(builder: Any, name: str, *vectors: Any) -> Any:
    kind = vectors[0].type
    signature = ir.FunctionType(kind, [kind] * len(vectors))
    full_name = f"llvm.{name}.v{WIDTH}i{kind.element.width}"
    return builder.call(
        cgutils.get_or_insert_function(builder.module, signature, full_name), vectors
    )


def _repeated(builder: Any, value: Any, kind: Any) -> Any:
    index = ir.IntType(32)
    first = builder.insert_element(kind(None), builder.trunc(value, kind.element), index(0))
    return builder.shuffle_vector(first, first, ir.VectorType(index, WIDTH)(None))

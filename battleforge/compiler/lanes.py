"""Arithmetic on a block of 64 tiles at once, which reads like arithmetic on one.

`row[at]` is a number if `at` is a tile, and `Lanes` of numbers if it is a `Block`. Operators,
`min`, `max` and `where` take either, so one formula serves a tile and a block. Lanes are 32-bit
floats, which hold every stat exactly. A row must be `padded` to a whole number of blocks.
"""

import math
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, lower_cast
from numpy.typing import NDArray

from battleforge.compiler import vectors
from battleforge.compiler.vectors import WORD, Value, built_in, declare, implement, repeated

WIDTH = 64
CACHE_LINE = 64  # bytes

Block = Any  # the tiles from a multiple of WIDTH up to the next
Place = Any  # a tile or a Block
Lanes = Any  # a number or a truth for each tile of a Place

BLOCK = Value("Block", WORD)
NUMBERS = Value("Numbers", ir.VectorType(ir.FloatType(), WIDTH))
TRUTHS = Value("Truths", ir.VectorType(ir.IntType(1), WIDTH))


def aligned_zeros(shape: int | tuple[int, ...], kind: Any) -> NDArray[Any]:
    """With cache lines of its own: straddling two is slow, and so is sharing one with a thread."""
    size = (shape if isinstance(shape, int) else math.prod(shape)) * np.dtype(kind).itemsize
    memory = np.zeros(size + 2 * CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return np.ndarray(shape, kind, memory, start)


def padded(table: NDArray[Any]) -> NDArray[Any]:
    """A copy with zeros after the end of each row."""
    *rows, length = table.shape
    wider = aligned_zeros((*rows, length + -length % WIDTH), table.dtype)
    wider[..., :length] = table
    return wider


@intrinsic  # type: ignore[untyped-decorator]
def block(_: Any, number: Any) -> Any:
    return BLOCK(types.int64), lambda _, __, ___, values: values[0]


@intrinsic  # type: ignore[untyped-decorator]
def number_of(_: Any, at: Any) -> Any:
    return types.int64(BLOCK), lambda _, __, ___, values: values[0]


@intrinsic  # type: ignore[untyped-decorator]
def where(context: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    """A choice with no branch, which the processor might guess wrong."""
    if {condition, chosen, otherwise} & {TRUTHS, NUMBERS}:
        signature = NUMBERS(TRUTHS, NUMBERS, NUMBERS)
    else:
        kind = context.unify_types(types.unliteral(chosen), types.unliteral(otherwise))
        signature = kind(types.boolean, kind, kind)
    return signature, lambda _, builder, __, values: builder.select(*values)


@intrinsic  # type: ignore[untyped-decorator]
def filled(_: Any, at: Any, number: Any) -> Any:
    """The same number for every tile of a place."""
    kind = NUMBERS if at == BLOCK else types.unliteral(number)
    return kind(at, kind), lambda _, __, ___, values: values[1]


@intrinsic  # type: ignore[untyped-decorator]
def greatest(_: Any, numbers: Any) -> Any:
    def write(_: Any, builder: Any, __: Any, values: Any) -> Any:
        name, options = f"vector.reduce.fmax.v{WIDTH}f32", ("nnan", "nsz")
        most = built_in(builder, name, ir.FloatType(), *values, fastmath=options)
        return builder.fpext(most, ir.DoubleType())

    return types.float64(NUMBERS), write


@intrinsic  # type: ignore[untyped-decorator]
def scattered(_: Any, seed: Any) -> Any:
    """A random number from 0 up to 1 in each lane, hashed from the seed's low 32 bits."""

    def write(_: Any, builder: Any, __: Any, values: Any) -> Any:
        whole = ir.VectorType(ir.IntType(32), WIDTH)
        bits = repeated(builder, builder.trunc(values[0], whole.element), WIDTH)
        bits = builder.add(bits, whole([lane * 0x9E3779B9 % 2**32 for lane in range(WIDTH)]))
        for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):  # MurmurHash3's constants
            bits = builder.xor(bits, builder.lshr(bits, whole([shift] * WIDTH)))
            bits = builder.mul(bits, whole([factor] * WIDTH))
        top = builder.sitofp(builder.lshr(bits, whole([8] * WIDTH)), NUMBERS.held_as)
        return builder.fmul(top, NUMBERS.held_as([2.0**-24] * WIDTH))

    return NUMBERS(types.uint64), write


@lower_cast(types.Number, NUMBERS)  # type: ignore[untyped-decorator]
@lower_cast(types.Boolean, NUMBERS)  # type: ignore[untyped-decorator]
def _number_to_lanes(context: Any, builder: Any, kind: Any, _: Any, value: Any) -> Any:
    return repeated(builder, context.cast(builder, value, kind, types.float32), WIDTH)


@lower_cast(types.Boolean, TRUTHS)  # type: ignore[untyped-decorator]
def _truth_to_lanes(_: Any, builder: Any, __: Any, ___: Any, value: Any) -> Any:
    return repeated(builder, value, WIDTH)


@lower_cast(TRUTHS, NUMBERS)  # type: ignore[untyped-decorator]
def _truths_to_numbers(_: Any, builder: Any, __: Any, ___: Any, value: Any) -> Any:
    return builder.uitofp(value, NUMBERS.held_as)


def _binary(functions: list[Any], result: Value, operand: Value, write: Any) -> None:
    def typer(*given: Any) -> Any:
        is_ours = len(given) == 2 and not {NUMBERS, TRUTHS}.isdisjoint(given)
        return result(operand, operand) if is_ours else None

    for function in functions:
        declare(function, typer)
        implement(function, (operand, operand), write)


def _comparison(sign: str) -> Any:
    return lambda builder, a, b: builder.fcmp_ordered(sign, a, b)


def _extreme(sign: str) -> Any:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(sign, a, b), a, b)


_binary([operator.add, operator.iadd], NUMBERS, NUMBERS, ir.IRBuilder.fadd)
_binary([operator.sub, operator.isub], NUMBERS, NUMBERS, ir.IRBuilder.fsub)
_binary([operator.mul, operator.imul], NUMBERS, NUMBERS, ir.IRBuilder.fmul)
_binary([operator.truediv, operator.itruediv], NUMBERS, NUMBERS, ir.IRBuilder.fdiv)
_binary([max], NUMBERS, NUMBERS, _extreme(">"))
_binary([min], NUMBERS, NUMBERS, _extreme("<"))
_binary([operator.eq], TRUTHS, NUMBERS, _comparison("=="))
_binary([operator.ne], TRUTHS, NUMBERS, _comparison("!="))
_binary([operator.lt], TRUTHS, NUMBERS, _comparison("<"))
_binary([operator.le], TRUTHS, NUMBERS, _comparison("<="))
_binary([operator.gt], TRUTHS, NUMBERS, _comparison(">"))
_binary([operator.ge], TRUTHS, NUMBERS, _comparison(">="))
_binary([operator.and_, operator.iand], TRUTHS, TRUTHS, ir.IRBuilder.and_)
_binary([operator.or_, operator.ior], TRUTHS, TRUTHS, ir.IRBuilder.or_)


def _address(context: Any, builder: Any, kind: Any, row: Any, number: Any) -> Any:
    array = context.make_array(kind)(context, builder, row)
    vectors.check_index(builder, number, builder.udiv(array.nitems, WORD(WIDTH)))
    first = builder.gep(array.data, [builder.mul(number, WORD(WIDTH))])
    return builder.bitcast(first, ir.VectorType(first.type.pointee, WIDTH).as_pointer())


def _is_row(kind: Any) -> bool:
    return bool(isinstance(kind, types.Array) and kind.ndim == 1 and kind.layout == "C")


declare(
    operator.getitem, lambda row, at: NUMBERS(row, at) if _is_row(row) and at == BLOCK else None
)
declare(
    operator.setitem,
    lambda row, at, _: (
        types.none(row, at, NUMBERS)
        if _is_row(row) and at == BLOCK and row.dtype == types.float32
        else None
    ),
)


@lower_builtin(operator.getitem, types.Array, BLOCK)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    lanes = builder.load(_address(context, builder, kind, *values), align=1)
    return lanes if kind.dtype == types.float32 else builder.sitofp(lanes, NUMBERS.held_as)


@lower_builtin(operator.setitem, types.Array, BLOCK, NUMBERS)  # type: ignore[untyped-decorator]
def _write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    row, number, lanes = values
    builder.store(lanes, _address(context, builder, signature.args[0], row, number), align=1)
    return context.get_dummy_value()

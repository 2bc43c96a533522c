"""The code for `compiler.lanes`."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, lower_cast

from battleforge.compiler import lanes
from battleforge.compiler.building.arrays import Array, parts_of, stored_type
from battleforge.compiler.building.values import (
    WORD,
    Value,
    check_index,
    declare,
    implement,
    llvm_call,
    repeated,
    replaces,
    store,
)
from battleforge.compiler.lanes import WIDTH

BLOCK = Value("Block", WORD)
NUMBERS = Value("Numbers", ir.VectorType(ir.FloatType(), WIDTH))
TRUTHS = Value("Truths", ir.VectorType(ir.IntType(1), WIDTH))


def common_type(*kinds: Any) -> Any:
    has_lanes = not {NUMBERS, TRUTHS}.isdisjoint(kinds)
    return NUMBERS if has_lanes else cpu_target.typing_context.unify_types(*kinds)


replaces(lanes.block)(lambda _: (BLOCK(types.int64), lambda _, number: number))
replaces(lanes.number_of)(lambda _: (types.int64(BLOCK), lambda _, at: at))


@replaces(lanes.where)
def _where(condition: Any, chosen: Any, otherwise: Any) -> Any:
    kind = NUMBERS if condition in (TRUTHS, NUMBERS) else common_type(chosen, otherwise)
    return kind(TRUTHS if kind == NUMBERS else types.boolean, kind, kind), ir.IRBuilder.select


@replaces(lanes.filled)
def _filled(at: Any, number: Any) -> Any:
    kind = NUMBERS if at == BLOCK else number
    return kind(at, kind), lambda _, __, value: value


@replaces(lanes.greatest)
def _greatest(_: Any) -> Any:
    def write(builder: Any, numbers: Any) -> Any:
        name, options = f"vector.reduce.fmax.v{WIDTH}f32", ("nnan", "nsz")
        most = llvm_call(builder, name, ir.FloatType(), numbers, fastmath=options)
        return builder.fpext(most, ir.DoubleType())

    return types.float64(NUMBERS), write


@replaces(lanes.scattered)
def _scattered(_: Any) -> Any:
    def write(builder: Any, seed: Any) -> Any:
        whole = ir.VectorType(ir.IntType(32), WIDTH)
        bits = repeated(builder, builder.trunc(seed, whole.element), WIDTH)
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


_binary([operator.add, operator.iadd], NUMBERS, NUMBERS, ir.IRBuilder.fadd)
_binary([operator.sub, operator.isub], NUMBERS, NUMBERS, ir.IRBuilder.fsub)
_binary([operator.mul, operator.imul], NUMBERS, NUMBERS, ir.IRBuilder.fmul)
_binary([operator.truediv, operator.itruediv], NUMBERS, NUMBERS, ir.IRBuilder.fdiv)
_binary([operator.eq], TRUTHS, NUMBERS, _comparison("=="))
_binary([operator.ne], TRUTHS, NUMBERS, _comparison("!="))
_binary([operator.lt], TRUTHS, NUMBERS, _comparison("<"))
_binary([operator.le], TRUTHS, NUMBERS, _comparison("<="))
_binary([operator.gt], TRUTHS, NUMBERS, _comparison(">"))
_binary([operator.ge], TRUTHS, NUMBERS, _comparison(">="))
_binary([operator.and_, operator.iand], TRUTHS, TRUTHS, ir.IRBuilder.and_)
_binary([operator.or_, operator.ior], TRUTHS, TRUTHS, ir.IRBuilder.or_)


def _vector_address(builder: Any, kind: Array, row: Any, number: Any) -> Any:
    check_index(builder, number, builder.udiv(parts_of(builder, row)[1], WORD(WIDTH)))
    return kind.address(builder, row, builder.mul(number, WORD(WIDTH)))


def _is_row(kind: Any) -> bool:
    return isinstance(kind, Array) and kind.axes == 1


declare(
    operator.getitem, lambda row, at: NUMBERS(row, at) if _is_row(row) and at == BLOCK else None
)
declare(
    operator.setitem,
    lambda row, at, _: (
        types.none(row, at, NUMBERS)
        if _is_row(row) and at == BLOCK and row.items == "float32"
        else None
    ),
)


@lower_builtin(operator.getitem, Array, BLOCK)  # type: ignore[untyped-decorator]
def _read(_: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    stored = ir.VectorType(stored_type(kind.items), WIDTH)
    numbers = builder.load(_vector_address(builder, kind, *values), align=1, typ=stored)
    return numbers if kind.items == "float32" else builder.sitofp(numbers, NUMBERS.held_as)


@lower_builtin(operator.setitem, Array, BLOCK, NUMBERS)  # type: ignore[untyped-decorator]
def _write(_: Any, builder: Any, signature: Any, values: Any) -> None:
    row, number, numbers = values
    store(builder, numbers, _vector_address(builder, signature.args[0], row, number), align=1)

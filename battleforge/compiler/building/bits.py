"""The code for `compiler.bits`."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.registry import cpu_target
from numba.extending import lower_builtin

from battleforge.compiler import bits
from battleforge.compiler.building.values import WORD, Cursor, llvm_call, replaces

_CURSOR = Cursor("BitCursor", WORD)
_OF_A_WORD = types.int64(types.int64)
_SLOW_TO_DEPOSIT = ("bdver4", "znver1", "znver2")  # these processors take hundreds of cycles


def _lowest(builder: Any, word: Any) -> Any:
    return builder.cttz(word, cgutils.false_bit)


def _highest(builder: Any, word: Any) -> Any:
    return builder.sub(WORD(63), builder.ctlz(word, cgutils.false_bit))


def _nth(builder: Any, word: Any, number: Any) -> Any:
    codegen = cpu_target.target_context.codegen()
    if "+bmi2" in codegen._tm_features and codegen._get_host_cpu_name() not in _SLOW_TO_DEPOSIT:
        bit = llvm_call(builder, "x86.bmi.pdep.64", WORD, builder.shl(WORD(1), number), word)
        return _lowest(builder, bit)
    position = WORD(0)
    for span in (32, 16, 8, 4, 2, 1):
        further = builder.add(position, WORD(span))
        below = builder.and_(word, builder.sub(builder.shl(WORD(1), further), WORD(1)))
        is_further = builder.icmp_signed("<=", builder.ctpop(below), number)
        position = builder.select(is_further, further, position)
    return position


def take_lowest(builder: Any, pointer: Any) -> Any:
    """Write the code that clears a stored word's lowest bit, and gives its position."""
    word = builder.load(pointer)
    builder.store(builder.and_(word, builder.sub(word, WORD(1))), pointer)
    return _lowest(builder, word)


replaces(bits.lowest_bit)(lambda _: (_OF_A_WORD, _lowest))
replaces(bits.highest_bit)(lambda _: (_OF_A_WORD, _highest))
replaces(bits.nth_bit)(lambda *_: (types.int64(types.int64, types.int64), _nth))
replaces(bits.bit_count)(lambda _: (_OF_A_WORD, lambda builder, word: builder.ctpop(word)))
replaces(bits.each_bit)(lambda _: (_CURSOR(types.int64), cgutils.alloca_once_value))


@lower_builtin("iternext", _CURSOR)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next(_: Any, builder: Any, __: Any, values: Any, result: Any) -> None:
    result.set_valid(cgutils.is_true(builder, builder.load(values[0])))
    result.yield_(take_lowest(builder, values[0]))

"""A whole number as a set of small numbers, such as units: it has a bit for each."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin

from battleforge.compiler.vectors import WORD, Cursor

_CURSOR = Cursor("BitCursor", WORD)


def _lowest(builder: Any, word: Any) -> Any:
    return builder.cttz(word, cgutils.false_bit)


def take_lowest(builder: Any, pointer: Any) -> Any:
    """Write the code that clears a stored word's lowest bit, and gives its position."""
    word = builder.load(pointer)
    builder.store(builder.and_(word, builder.sub(word, WORD(1))), pointer)
    return _lowest(builder, word)


@intrinsic  # type: ignore[untyped-decorator]
def lowest_bit(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: _lowest(builder, values[0])


@intrinsic  # type: ignore[untyped-decorator]
def highest_bit(_: Any, word: Any) -> Any:
    def write(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.sub(WORD(63), builder.ctlz(values[0], cgutils.false_bit))

    return types.int64(types.int64), write


@intrinsic  # type: ignore[untyped-decorator]
def bit_count(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])


@intrinsic  # type: ignore[untyped-decorator]
def each_bit(_: Any, word: Any) -> Any:
    """Their positions, lowest first. A loop over them has no `if` to guess wrong."""

    def write(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return cgutils.alloca_once_value(builder, values[0])

    return _CURSOR(types.int64), write


@lower_builtin("iternext", _CURSOR)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next(_: Any, builder: Any, __: Any, values: Any, result: Any) -> None:
    result.set_valid(cgutils.is_true(builder, builder.load(values[0])))
    result.yield_(take_lowest(builder, values[0]))

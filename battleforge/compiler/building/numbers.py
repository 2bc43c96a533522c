"""Python's commonest functions of numbers. numba would compile each of them for each use."""

from functools import reduce
from typing import Any

from numba import types
from numba.core import cgutils

from battleforge.compiler.building.lanes import NUMBERS, common_type
from battleforge.compiler.building.values import Write, replaces


def _compared(builder: Any, sign: str, kind: Any, one: Any, other: Any) -> Any:
    if kind == NUMBERS or isinstance(kind, types.Float):
        return builder.fcmp_ordered(sign, one, other)
    is_signed = isinstance(kind, types.Integer) and kind.signed
    return (builder.icmp_signed if is_signed else builder.icmp_unsigned)(sign, one, other)


def _extreme(sign: str, *kinds: Any) -> tuple[Any, Write]:
    if len(kinds) == 1:  # a tuple
        signature, of_items = _extreme(sign, *kinds[0])
        whole = types.UniTuple(signature.return_type, len(kinds[0]))
        return signature.return_type(whole), lambda builder, items: of_items(
            builder, *cgutils.unpack_tuple(builder, items)
        )
    kind = common_type(*kinds)

    def write(builder: Any, *values: Any) -> Any:
        def better(best: Any, value: Any) -> Any:
            return builder.select(_compared(builder, sign, kind, value, best), value, best)

        return reduce(better, values)

    return kind(*[kind] * len(kinds)), write


@replaces(max)
def _max(*kinds: Any) -> Any:
    return _extreme(">", *kinds)


@replaces(min)
def _min(*kinds: Any) -> Any:
    return _extreme("<", *kinds)


@replaces(int)
def _int(given: Any) -> Any:
    kind = given if isinstance(given, types.Integer) else types.int64
    return kind(kind), lambda _, value: value


def is_among(*kinds: Any) -> Any:
    """`value in (a, b, ...)`, with the value first."""
    kind = common_type(*kinds)

    def write(builder: Any, value: Any, *options: Any) -> Any:
        matches = (_compared(builder, "==", kind, value, each) for each in options)
        return reduce(builder.or_, matches, cgutils.false_bit)

    return types.boolean(*[kind] * len(kinds)), write


def squared(kind: Any) -> Any:
    """numba's `**` is a loop."""
    if isinstance(kind, types.Float):
        return kind(kind), lambda builder, value: builder.fmul(value, value)
    return types.int64(types.int64), lambda builder, value: builder.mul(value, value)

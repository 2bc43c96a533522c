"""Arrays and records, with only what a kernel needs: numba's own take long to compile.

An array is its address and its shape. An index never counts back from the end, so NONE is not one.
A record, or a row of an array, is a view that writes through to the array.
"""

import operator
from functools import cache, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin

from battleforge.compiler import memory
from battleforge.compiler.building.values import (
    BYTE,
    POINTER,
    WORD,
    Cursor,
    Value,
    check_index,
    declare,
    llvm_call,
    replaces,
    store,
)


class WithFields(Value):
    """A type with attributes."""

    def field_type(self, name: str) -> Any:
        """None if it has no such field."""
        raise NotImplementedError

    def read(self, builder: Any, value: Any, name: str) -> Any:
        raise NotImplementedError


class Record(WithFields):
    def __init__(self, dtype: np.dtype[Any]) -> None:
        self.fields: Any = dtype.fields
        super().__init__(f"Record({dtype})", POINTER)

    def field_type(self, name: str) -> Any:
        return type_of(self.fields[name][0]) if name in self.fields else None

    def read(self, builder: Any, value: Any, name: str) -> Any:
        dtype, offset = self.fields[name]
        return read_item(builder, dtype, moved(builder, value, WORD(offset)))

    def write(self, builder: Any, value: Any, name: str, item: Any) -> None:
        dtype, offset = self.fields[name]
        write_item(builder, dtype, moved(builder, value, WORD(offset)), item)


class Array(WithFields, types.IterableType):  # type: ignore[misc]
    def __init__(self, items: np.dtype[Any], axes: int) -> None:
        self.items, self.axes = items, axes
        held_as = ir.LiteralStructType([POINTER, *[WORD] * axes])
        super().__init__(f"Array({items}, {axes})", held_as)

    @property
    def row_type(self) -> Any:
        return type_of(self.items) if self.axes == 1 else array_of(self.items, self.axes - 1)

    @property
    def iterator_type(self) -> Any:
        return _cursor_of(self)

    def field_type(self, name: str) -> Any:
        return {"size": types.int64, "shape": types.UniTuple(types.int64, self.axes)}.get(name)

    def read(self, builder: Any, value: Any, name: str) -> Any:
        _, *shape = parts_of(builder, value)
        return reduce(builder.mul, shape) if name == "size" else cgutils.pack_array(builder, shape)

    def made_of(self, builder: Any, *parts: Any) -> Any:
        value = self.held_as(ir.Undefined)
        for position, part in enumerate(parts):
            value = builder.insert_value(value, part, position)
        value.parts = parts
        return value

    def address(self, builder: Any, value: Any, index: Any) -> Any:
        data, _, *inner = parts_of(builder, value)
        stride = ir.ArrayType(BYTE, self.items.itemsize)
        return builder.gep(data, [reduce(builder.mul, inner, index)], True, source_etype=stride)

    def row(self, builder: Any, value: Any, index: Any) -> Any:
        _, length, *inner = parts_of(builder, value)
        check_index(builder, index, length)
        address = self.address(builder, value, index)
        if inner:
            return self.row_type.made_of(builder, address, *inner)
        return read_item(builder, self.items, address)


array_of = cache(Array)


@cache
def type_of(dtype: np.dtype[Any]) -> Any:
    """Of an array's item, or of a record's field."""
    if dtype.shape:
        return array_of(dtype.base, len(dtype.shape))
    return Record(dtype) if dtype.fields else from_dtype(dtype)


def parts_of(builder: Any, array: Any) -> Any:
    """Its address, and the length of each axis."""
    known = getattr(array, "parts", None)
    return known or [builder.extract_value(array, each) for each in range(len(array.type))]


def moved(builder: Any, pointer: Any, offset: Any) -> Any:
    return builder.gep(pointer, [offset], True, source_etype=BYTE)


def stored_type(dtype: np.dtype[Any]) -> Any:
    if dtype.kind == "f":
        return ir.FloatType() if dtype.itemsize == 4 else ir.DoubleType()
    return ir.IntType(8 * dtype.itemsize)


def read_item(builder: Any, dtype: np.dtype[Any], address: Any) -> Any:
    if dtype.shape:
        return type_of(dtype).made_of(builder, address, *map(WORD, dtype.shape))
    if dtype.fields:
        return address
    item = builder.load(address, typ=stored_type(dtype))
    return builder.icmp_unsigned("!=", item, BYTE(0)) if dtype.kind == "b" else item


def write_item(builder: Any, dtype: np.dtype[Any], address: Any, item: Any) -> None:
    if dtype.fields:
        _copy(builder, address, item, WORD(dtype.itemsize))
    else:
        store(builder, builder.zext(item, BYTE) if dtype.kind == "b" else item, address)


def _copy(builder: Any, target: Any, source: Any, size: Any) -> None:
    llvm_call(builder, "memcpy.p0.p0.i64", ir.VoidType(), target, source, size, cgutils.false_bit)


def _is_look_up(array: Any, index: Any) -> bool:
    return isinstance(array, Array) and isinstance(index, types.Integer | types.Boolean)


def _assignment(array: Any, index: Any, _: Any) -> Any:
    if isinstance(array, Array) and index == types.ellipsis:
        return types.none(array, index, type_of(array.items))
    is_item = _is_look_up(array, index) and array.axes == 1
    return types.none(array, types.int64, array.row_type) if is_item else None


declare(len, lambda array: types.int64(array) if isinstance(array, Array) else None)
declare(
    operator.getitem,
    lambda array, index: array.row_type(array, types.int64) if _is_look_up(array, index) else None,
)
declare(operator.setitem, _assignment)


@lower_builtin(len, Array)  # type: ignore[untyped-decorator]
def _length(_: Any, builder: Any, __: Any, values: Any) -> Any:
    return parts_of(builder, values[0])[1]


@lower_builtin(operator.getitem, Array, types.int64)  # type: ignore[untyped-decorator]
def _get(_: Any, builder: Any, signature: Any, values: Any) -> Any:
    return signature.args[0].row(builder, *values)


@lower_builtin(operator.setitem, Array, types.int64, types.Any)  # type: ignore[untyped-decorator]
def _set(_: Any, builder: Any, signature: Any, values: Any) -> None:
    kind, (array, index, item) = signature.args[0], values
    check_index(builder, index, parts_of(builder, array)[1])
    write_item(builder, kind.items, kind.address(builder, array, index), item)


def part_of(kind: Array, *_: Any) -> Any:
    """`array[start:stop]`, where neither counts back from the end."""

    def write(builder: Any, array: Any, start: Any, stop: Any) -> Any:
        _, length, *inner = parts_of(builder, array)
        stop = llvm_call(builder, "umin.i64", WORD, stop, length)
        start = llvm_call(builder, "umin.i64", WORD, start, stop)
        address = kind.address(builder, array, start)
        return kind.made_of(builder, address, builder.sub(stop, start), *inner)

    return kind(kind, types.int64, types.int64), write


@lower_builtin(operator.setitem, Array, types.ellipsis, types.Any)  # type: ignore[untyped-decorator]
def _fill(_: Any, builder: Any, signature: Any, values: Any) -> None:
    kind, (array, _, item) = signature.args[0], values
    data, *shape = parts_of(builder, array)
    with cgutils.for_range(builder, reduce(builder.mul, shape)) as loop:
        address = builder.gep(data, [loop.index], True, source_etype=stored_type(kind.items))
        write_item(builder, kind.items, address, item)


@replaces(memory.copy_items)
def _copy_items(kind: Array, *_: Any) -> Any:
    def write(builder: Any, target: Any, source: Any, count: Any) -> None:
        size = builder.mul(count, WORD(kind.items.itemsize))
        _copy(builder, parts_of(builder, target)[0], parts_of(builder, source)[0], size)

    return types.none(kind, kind, types.int64), write


class _RowCursor(Cursor):
    def __init__(self, array: Array) -> None:
        self.array = array
        super().__init__(
            f"Rows({array})", ir.LiteralStructType([array.held_as, WORD]), array.row_type
        )


_cursor_of = cache(_RowCursor)


@lower_builtin("getiter", Array)  # type: ignore[untyped-decorator]
def _begin(_: Any, builder: Any, __: Any, values: Any) -> Any:
    place = cgutils.make_anonymous_struct(builder, [values[0], WORD(0)])
    return cgutils.alloca_once_value(builder, place)


@lower_builtin("iternext", _RowCursor)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next(_: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    array, position = (cgutils.gep_inbounds(builder, values[0], 0, each) for each in range(2))
    array, index = builder.load(array), builder.load(position)
    has_more = builder.icmp_signed("<", index, parts_of(builder, array)[1])
    result.set_valid(has_more)
    with builder.if_then(has_more):
        result.yield_(signature.args[0].array.row(builder, array, index))
        builder.store(builder.add(index, WORD(1), flags=["nsw"]), position)

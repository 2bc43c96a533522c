"""Reading the arguments that `arguments.Packed` lays out. A named tuple stays one pointer.

numba would pass it as every field of every array, which can be hundreds of arguments a call.
"""

from functools import cache
from itertools import accumulate
from typing import Any

from numba import types
from numba.core import cgutils

from battleforge.compiler.arguments import WORD_BYTES, ArrayOf, Layout, TupleOf
from battleforge.compiler.building.arrays import WithFields, array_of, moved, stored_type, type_of
from battleforge.compiler.building.values import POINTER, WORD


class Reference(WithFields):
    """It reads like the tuple. The tuple must not change, though its arrays' contents may."""

    def __init__(self, layout: TupleOf) -> None:
        self._fields = dict(zip(layout.fields, _placed(layout), strict=True))
        super().__init__(f"{layout.name}#{hash(layout):x}", POINTER)

    def field_type(self, name: str) -> Any:
        return argument_type(self._fields[name][0]) if name in self._fields else None

    def read(self, builder: Any, value: Any, name: str) -> Any:
        layout, offset = self._fields[name]
        return read_argument(builder, layout, value, offset)


def _size(layout: Layout) -> int:
    if isinstance(layout, TupleOf):
        return sum(map(_size, layout.items))
    return WORD_BYTES * (1 + layout.axes if isinstance(layout, ArrayOf) else 1)


def _placed(layout: TupleOf, start: int = 0) -> list[tuple[Layout, int]]:
    return [*zip(layout.items, accumulate(map(_size, layout.items), initial=start), strict=False)]


@cache
def argument_type(layout: Layout) -> Any:
    if isinstance(layout, ArrayOf):
        return array_of(*layout)
    if not isinstance(layout, TupleOf):
        return type_of(layout)
    if layout.fields:
        return Reference(layout)
    (item,) = set(layout.items)
    return types.UniTuple(argument_type(item), len(layout.items))


def read_argument(builder: Any, layout: Layout, pointer: Any, offset: int = 0) -> Any:
    def word(kind: Any, position: int = 0) -> Any:
        """Marked as never changing, so that it can stay in a register."""
        address = moved(builder, pointer, WORD(offset + WORD_BYTES * position))
        value = builder.load(address, typ=kind)
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value

    if isinstance(layout, ArrayOf):
        shape = (word(WORD, 1 + axis) for axis in range(layout.axes))
        return array_of(*layout).made_of(builder, word(POINTER), *shape)
    if isinstance(layout, TupleOf):
        if layout.fields:
            return moved(builder, pointer, WORD(offset))
        items = [read_argument(builder, each, pointer, at) for each, at in _placed(layout, offset)]
        return cgutils.pack_array(builder, items)
    if layout.kind == "b":
        return cgutils.is_true(builder, word(WORD))
    return word(POINTER if layout.fields else stored_type(layout))

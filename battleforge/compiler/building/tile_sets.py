"""The code for `compiler.tile_sets`: a set is a vector of as many words as its board needs."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin

from battleforge.compiler import tile_sets
from battleforge.compiler.building.arrays import parts_of
from battleforge.compiler.building.bits import take_lowest
from battleforge.compiler.building.lanes import BLOCK, TRUTHS
from battleforge.compiler.building.values import (
    WORD,
    Cursor,
    Value,
    check_index,
    define,
    llvm_call,
    repeated,
    shuffled,
    store,
)
from battleforge.compiler.lanes import WIDTH


class _Walk(Cursor):
    """It holds the set, the words not yet begun, and the word in hand and its number."""


class _Set(Value, types.IterableType):  # type: ignore[misc]
    def __init__(self, words: int) -> None:
        super().__init__(f"Tiles({words})", ir.VectorType(WORD, words))

    @property
    def iterator_type(self) -> Any:
        return _Walk(f"Walk({self})", ir.LiteralStructType([self.held_as, WORD, WORD, WORD]))


def replacements(most_tiles: int) -> dict[object, Any]:
    """It also teaches numba the operators. A process calls it once."""
    kind = _Set(most_tiles // WIDTH)
    words = kind.held_as
    for functions, write in (
        ((operator.or_, operator.ior), ir.IRBuilder.or_),
        ((operator.and_, operator.iand), ir.IRBuilder.and_),
        ((operator.sub, operator.isub), _without),
    ):
        for function in functions:
            define(function, kind(kind, kind), write)
    define(operator.lshift, kind(kind, types.int64), _later)
    define(operator.rshift, kind(kind, types.int64), _earlier)
    define(operator.getitem, types.boolean(kind, types.int64), _has)
    define(operator.getitem, TRUTHS(kind, BLOCK), _in_block)
    define(bool, types.boolean(kind), _any)
    define(len, types.int64(kind), _count)

    def load(builder: Any, row: Any) -> Any:
        return builder.load(parts_of(builder, row)[0], align=8, typ=words)

    def keep(builder: Any, row: Any, tiles: Any) -> None:
        store(builder, tiles, parts_of(builder, row)[0], align=8)

    def one(builder: Any, tile: Any) -> Any:
        number, bit = _position(builder, words, tile)
        numbers = words(list(range(words.count)))
        is_its = builder.icmp_unsigned("==", numbers, repeated(builder, number, words.count))
        word = repeated(builder, builder.shl(WORD(1), bit), words.count)
        return builder.select(is_its, word, words(None))

    return {
        tile_sets.load_set: lambda row: (kind(row), load),
        tile_sets.store_set: lambda row, _: (types.none(row, kind), keep),
        tile_sets.no_tiles: lambda: (kind(), lambda _: words(None)),
        tile_sets.one_tile: lambda _: (kind(types.int64), one),
        tile_sets.bits: lambda _: (types.int64(TRUTHS), _as_word),
    }


def _as_word(builder: Any, truths: Any) -> Any:
    return builder.bitcast(truths, WORD)


def _position(builder: Any, words: Any, tile: Any) -> tuple[Any, Any]:
    check_index(builder, tile, WORD(words.count * WIDTH))
    return builder.udiv(tile, WORD(WIDTH)), builder.urem(tile, WORD(WIDTH))


def _used_words(builder: Any, tiles: Any) -> Any:
    is_used = builder.icmp_unsigned("!=", tiles, tiles.type(None))
    return builder.zext(builder.bitcast(is_used, ir.IntType(tiles.type.count)), WORD)


def _any(builder: Any, tiles: Any) -> Any:
    return builder.icmp_unsigned("!=", _used_words(builder, tiles), WORD(0))


def _count(builder: Any, tiles: Any) -> Any:
    counts = llvm_call(builder, f"ctpop.v{tiles.type.count}i64", tiles.type, tiles)
    return llvm_call(builder, f"vector.reduce.add.v{tiles.type.count}i64", WORD, counts)


def _word(builder: Any, tiles: Any, number: Any) -> Any:
    """Once it knows that the number is in range, LLVM loads this word alone."""
    return builder.extract_element(tiles, builder.and_(number, WORD(tiles.type.count - 1)))


def _has(builder: Any, tiles: Any, tile: Any) -> Any:
    number, bit = _position(builder, tiles.type, tile)
    return builder.trunc(builder.lshr(_word(builder, tiles, number), bit), ir.IntType(1))


def _in_block(builder: Any, tiles: Any, number: Any) -> Any:
    return builder.bitcast(_word(builder, tiles, number), TRUTHS.held_as)


def _without(builder: Any, tiles: Any, others: Any) -> Any:
    return builder.and_(tiles, builder.xor(others, tiles.type([-1] * tiles.type.count)))


def _later(builder: Any, tiles: Any, steps: Any) -> Any:
    count = tiles.type.count
    before = shuffled(builder, tiles.type(None), tiles, range(count - 1, 2 * count - 1))
    amount = repeated(builder, steps, count)
    return llvm_call(builder, f"fshl.v{count}i64", tiles.type, tiles, before, amount)


def _earlier(builder: Any, tiles: Any, steps: Any) -> Any:
    count = tiles.type.count
    after = shuffled(builder, tiles, tiles.type(None), range(1, count + 1))
    amount = repeated(builder, steps, count)
    return llvm_call(builder, f"fshr.v{count}i64", tiles.type, after, tiles, amount)


def _fields(builder: Any, walk: Any) -> list[Any]:
    return [cgutils.gep_inbounds(builder, walk, 0, each) for each in range(len(walk.type.pointee))]


@lower_builtin("getiter", _Set)  # type: ignore[untyped-decorator]
def _begin(_: Any, builder: Any, __: Any, values: Any) -> Any:
    start = values[0], _used_words(builder, values[0]), WORD(0), WORD(0)
    return cgutils.alloca_once_value(builder, cgutils.make_anonymous_struct(builder, start))


@lower_builtin("iternext", _Walk)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next(_: Any, builder: Any, __: Any, values: Any, result: Any) -> None:
    tiles, waiting, word, number = _fields(builder, values[0])

    has_more = cgutils.is_true(builder, builder.or_(builder.load(word), builder.load(waiting)))
    result.set_valid(has_more)
    with builder.if_then(has_more):
        with builder.if_then(cgutils.is_false(builder, builder.load(word))):
            builder.store(take_lowest(builder, waiting), number)
            builder.store(builder.extract_element(builder.load(tiles), builder.load(number)), word)
        result.yield_(
            builder.add(builder.mul(builder.load(number), WORD(WIDTH)), take_lowest(builder, word))
        )

"""A set of tiles as one value, with a bit for each of up to 1,024 tiles.

It has `|`, `&`, `-`, `len` and truth like Python's sets, and iterates in reading order. `tiles[at]`
says whether it has a tile, or which tiles of a `Block` it has. `<<` and `>>` add to and take from
every tile's number, by 1 to 63. In an array it is a row of words: see `load_set` and `store_set`.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, register_model
from numpy.typing import NDArray

from battleforge.compiler import vectors
from battleforge.compiler.bits import take_lowest
from battleforge.compiler.lanes import BLOCK, TRUTHS, WIDTH, aligned_zeros
from battleforge.compiler.vectors import WORD, built_in, check_index, define, repeated, shuffled

MOST_TILES = 1_024
WORDS = MOST_TILES // WIDTH

Tiles = Any

_WORDS = ir.VectorType(WORD, WORDS)
_EMPTY = _WORDS(None)


def as_words(members: NDArray[Any]) -> NDArray[Any]:
    """From a truth for each tile, in the last axis, to the rows that `load_set` reads."""
    packed = np.packbits(members, axis=-1, bitorder="little")
    rows = empty_sets(*members.shape[:-1])
    rows.view(np.uint8)[..., : packed.shape[-1]] = packed
    return rows


def empty_sets(*shape: int) -> NDArray[Any]:
    return aligned_zeros((*shape, WORDS), np.int64)


# A walk through a set holds the set, the words not yet begun, and the word in hand and its number.
_WALK = ir.LiteralStructType([_WORDS, WORD, WORD, WORD])


class _Set(vectors.Value, types.IterableType):  # type: ignore[misc]
    iterator_type = vectors.Cursor("TileCursor", _WALK)


register_model(_Set)(vectors.Model)
TILES = _Set("Tiles", _WORDS)


def _address(context: Any, builder: Any, kind: Any, row: Any) -> Any:
    data = context.make_array(kind)(context, builder, row).data
    return builder.bitcast(data, _WORDS.as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def load_set(_: Any, row: Any) -> Any:
    def write(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, row, values[0]), align=8)

    return TILES(row), write


@intrinsic  # type: ignore[untyped-decorator]
def store_set(_: Any, row: Any, tiles: Any) -> Any:
    def write(context: Any, builder: Any, _: Any, values: Any) -> Any:
        builder.store(values[1], _address(context, builder, row, values[0]), align=8)
        return context.get_dummy_value()

    return types.none(row, TILES), write


@intrinsic  # type: ignore[untyped-decorator]
def no_tiles(_: Any) -> Any:
    return TILES(), lambda *_: _EMPTY


@intrinsic  # type: ignore[untyped-decorator]
def one_tile(_: Any, tile: Any) -> Any:
    def write(_: Any, builder: Any, __: Any, values: Any) -> Any:
        number, bit = _position(builder, values[0])
        numbers = _WORDS(list(range(WORDS)))
        is_its = builder.icmp_unsigned("==", numbers, repeated(builder, number, WORDS))
        return builder.select(is_its, repeated(builder, builder.shl(WORD(1), bit), WORDS), _EMPTY)

    return TILES(types.int64), write


@intrinsic  # type: ignore[untyped-decorator]
def bits(_: Any, truths: Any) -> Any:
    """A block's truths as one word."""
    return types.int64(TRUTHS), lambda _, builder, __, values: builder.bitcast(values[0], WORD)


def _position(builder: Any, tile: Any) -> tuple[Any, Any]:
    check_index(builder, tile, WORD(MOST_TILES))
    return builder.udiv(tile, WORD(WIDTH)), builder.urem(tile, WORD(WIDTH))


def _used_words(builder: Any, tiles: Any) -> Any:
    is_used = builder.icmp_unsigned("!=", tiles, _EMPTY)
    return builder.zext(builder.bitcast(is_used, ir.IntType(WORDS)), WORD)


def _any(builder: Any, tiles: Any) -> Any:
    return builder.icmp_unsigned("!=", _used_words(builder, tiles), WORD(0))


def _count(builder: Any, tiles: Any) -> Any:
    counts = built_in(builder, f"ctpop.v{WORDS}i64", _WORDS, tiles)
    return built_in(builder, f"vector.reduce.add.v{WORDS}i64", WORD, counts)


def _word(builder: Any, tiles: Any, number: Any) -> Any:
    """Once it knows that the number is in range, LLVM loads this word alone."""
    return builder.extract_element(tiles, builder.and_(number, WORD(WORDS - 1)))


def _has(builder: Any, tiles: Any, tile: Any) -> Any:
    number, bit = _position(builder, tile)
    return builder.trunc(builder.lshr(_word(builder, tiles, number), bit), ir.IntType(1))


def _in_block(builder: Any, tiles: Any, number: Any) -> Any:
    return builder.bitcast(_word(builder, tiles, number), TRUTHS.held_as)


def _without(builder: Any, tiles: Any, others: Any) -> Any:
    return builder.and_(tiles, builder.xor(others, _WORDS([-1] * WORDS)))


def _later(builder: Any, tiles: Any, steps: Any) -> Any:
    before = shuffled(builder, _EMPTY, tiles, range(WORDS - 1, 2 * WORDS - 1))
    amount = repeated(builder, steps, WORDS)
    return built_in(builder, f"fshl.v{WORDS}i64", _WORDS, tiles, before, amount)


def _earlier(builder: Any, tiles: Any, steps: Any) -> Any:
    after = shuffled(builder, tiles, _EMPTY, range(1, WORDS + 1))
    amount = repeated(builder, steps, WORDS)
    return built_in(builder, f"fshr.v{WORDS}i64", _WORDS, after, tiles, amount)


for _functions, _write in (
    ((operator.or_, operator.ior), ir.IRBuilder.or_),
    ((operator.and_, operator.iand), ir.IRBuilder.and_),
    ((operator.sub, operator.isub), _without),
):
    for _function in _functions:
        define(_function, TILES(TILES, TILES), _write)
define(operator.lshift, TILES(TILES, types.int64), _later)
define(operator.rshift, TILES(TILES, types.int64), _earlier)
define(operator.getitem, types.boolean(TILES, types.int64), _has)
define(operator.getitem, TRUTHS(TILES, BLOCK), _in_block)
define(bool, types.boolean(TILES), _any)
define(len, types.int64(TILES), _count)


def _fields(builder: Any, walk: Any) -> list[Any]:
    return [cgutils.gep_inbounds(builder, walk, 0, field) for field in range(len(_WALK))]


@lower_builtin("getiter", TILES)  # type: ignore[untyped-decorator]
def _begin(_: Any, builder: Any, __: Any, values: Any) -> Any:
    walk = cgutils.alloca_once(builder, _WALK)
    start = values[0], _used_words(builder, values[0]), WORD(0), WORD(0)
    for value, field in zip(start, _fields(builder, walk), strict=True):
        builder.store(value, field)
    return walk


@lower_builtin("iternext", TILES.iterator_type)  # type: ignore[untyped-decorator]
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

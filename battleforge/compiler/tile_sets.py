"""A set of tiles as one value, with a bit for each of up to 1,024 tiles.

It has `|`, `&`, `-`, `len` and truth like Python's sets, and iterates in reading order. `tiles[at]`
says whether it has a tile, or which tiles of a `Block` it has. `<<` and `>>` add to and take from
every tile's number, by 1 to 63. In an array it is a row of words: see `load_set` and `store_set`.
A kernel for smaller boards works on the start of each row alone.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from battleforge.compiler.jit import built_in
from battleforge.compiler.lanes import WIDTH, Lanes, aligned_zeros

MOST_TILES = 1_024
WORDS = MOST_TILES // WIDTH

Tiles = Any


def as_words(members: NDArray[Any]) -> NDArray[Any]:
    """From a truth for each tile, in the last axis, to the rows that `load_set` reads."""
    packed = np.packbits(members, axis=-1, bitorder="little")
    rows = empty_sets(*members.shape[:-1])
    rows.view(np.uint8)[..., : packed.shape[-1]] = packed
    return rows


def empty_sets(*shape: int) -> NDArray[Any]:
    return aligned_zeros((*shape, WORDS), np.int64)


@built_in
def load_set(row: NDArray[Any]) -> Tiles:
    """The set that a row of words holds."""


@built_in
def store_set(row: NDArray[Any], tiles: Tiles) -> None:
    """The reverse of `load_set`."""


@built_in
def no_tiles() -> Tiles:
    """The empty set."""


@built_in
def one_tile(tile: int) -> Tiles:
    """The set of this tile alone."""


@built_in
def bits(truths: Lanes) -> Any:
    """A block's truths as one word."""

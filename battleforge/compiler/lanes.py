"""Arithmetic on a block of 64 tiles at once, which reads like arithmetic on one.

`row[at]` is a number if `at` is a tile, and `Lanes` of numbers if it is a `Block`. Operators,
`min`, `max` and `where` take either, so one formula serves a tile and a block. Lanes are 32-bit
floats, which hold every stat exactly. A row must be `padded` to a whole number of blocks.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from battleforge.compiler.jit import built_in

WIDTH = 64
CACHE_LINE = 64  # bytes

Block = Any  # the tiles from a multiple of WIDTH up to the next
Place = Any  # a tile or a Block
Lanes = Any  # a number or a truth for each tile of a Place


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


@built_in
def block(number: int) -> Block:
    """The first is number 0."""


@built_in
def number_of(at: Block) -> Any:
    """The reverse of `block`."""


@built_in
def where(condition: Lanes, chosen: Lanes, otherwise: Lanes) -> Lanes:
    """A choice with no branch, which the processor might guess wrong."""


@built_in
def filled(at: Place, number: float) -> Lanes:
    """The same number for every tile of a place."""


@built_in
def greatest(numbers: Lanes) -> Any:
    """Of a block."""


@built_in
def scattered(seed: np.uint64) -> Lanes:
    """A random number from 0 up to 1 in each lane, hashed from the seed's low 32 bits."""

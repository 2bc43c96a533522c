"""The compiler's own types, against Python's sets and NumPy's arrays."""

from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import inlined
from battleforge.compiler.kernels import Kernel, entry_point
from battleforge.compiler.lanes import WIDTH, block, greatest, scattered, where
from battleforge.compiler.recipes import GENERAL, Variant
from battleforge.compiler.tile_sets import as_words, load_set, one_tile, store_set
from battleforge.tactics.rules import arithmetic
from battleforge.tactics.simulator.rules.queries import nth_tile

TILES = st.sampled_from([0, 63, 64, 255, 1023]) | st.integers(0, 1023)
ROW = np.dtype([("flag", "?"), ("small", "i4"), ("pair", "f4", (2,))], align=True)
damage = inlined(arithmetic.damage)


def words(tiles):
    return as_words(np.isin(np.arange(1024), list(tiles)))


@entry_point
def combined(first, second, tile, steps, found):
    tiles = (load_set(first) << steps | load_set(second) >> steps | one_tile(tile)) - (
        load_set(first) & load_set(second)
    )
    store_set(first, tiles)
    for position, each in enumerate(tiles):
        found[0, position], found[1, position] = each, nth_tile(first, position)
    return 2 * len(tiles) + tiles[tile]


@pytest.mark.parametrize(
    ("variant", "processor"),
    [(GENERAL, {}), (Variant("small", most_tiles=256), {"NAME": "generic", "FEATURES": ""})],
)
def test_a_set_of_tiles_behaves_like_a_set(monkeypatch, variant, processor):
    board = set(range(variant.most_tiles))
    for name, value in processor.items():
        monkeypatch.setenv(f"NUMBA_CPU_{name}", value)

    @given(st.sets(TILES), st.sets(TILES), TILES, st.integers(1, 63))
    def check(first, second, tile, steps):
        first, second, tile = first & board, second & board, tile % len(board)
        moved = {each + steps for each in first} | {each - steps for each in second} | {tile}
        expected, found = sorted(moved & board - (first & second)), np.zeros((2, 1024), int)
        answer = combined(words(first), words(second), tile, steps, found, variant=variant)
        assert divmod(answer, 2) == (len(expected), tile in expected)
        assert found[:, : len(expected)].tolist() == [expected, expected]

    check()


def compared(a, b):
    either = 64.0 * ((a < b) | (a == 0)) + 128.0 * ((a > b) & (b > 0))
    by_order = 1.0 * (a < b) + 2.0 * (a <= b) + 4.0 * (a > b) + 8.0 * (a >= b)
    is_odd = a == 1
    is_odd |= b == 1
    is_odd &= a != b
    either *= 1.0 + is_odd
    either /= 2.0
    return either + by_order + 16.0 * (a == b) + 32.0 * (a != b)


formula = inlined(compared)


@entry_point
def wounds(shelter, chosen, out, noise, sides):
    at = block(1)
    out[at] = where(load_set(chosen)[at] & (shelter[at] <= 7), damage(9, 3, shelter[at]) / 2, -1)
    for number in range(len(noise) // 64):
        noise[block(number)] = scattered(np.uint64(number) * np.uint64(0x2545F491))
    sides[2][block(0)] = formula(sides[0][block(0)], sides[1][block(0)])
    total = 0
    for position in each_bit(1 << 31 | 0b101):
        total += position
    return 100 * int(greatest(out[at])) + total


def test_a_block_gives_what_each_tile_would_and_its_noise_is_even():
    shelter, chosen = np.arange(128, dtype=np.int32) % 10, range(64, 128, 3)
    out, noise = np.zeros(128, np.float32), np.zeros(64 * 4_000, np.float32)
    sides = np.random.default_rng(1).integers(0, 3, (3, WIDTH)).astype(np.float32)
    assert wounds(shelter, words(chosen), out, noise, sides) == 333
    expected = [max(1, 6 - t % 10) / 2 if t in chosen and t % 10 <= 7 else -1 for t in range(128)]
    assert list(out) == [0] * 64 + expected[64:]
    assert sides[2].tolist() == compared(sides[0], sides[1]).tolist()
    assert 0 <= noise.min() < noise.max() < 1
    firsts = np.bincount(noise.reshape(-1, 64).argmax(axis=1), minlength=64)
    assert firsts == pytest.approx([4_000 / 64] * 64, abs=32)  # four standard errors


class Inner(NamedTuple):
    rows: np.ndarray
    row: np.void
    is_on: bool


class Outer(NamedTuple):
    inner: Inner
    cube: np.ndarray
    either: tuple
    share: float
    start: int


def rearranged(given):
    inner, cube, total = given.inner, given.cube, 0
    cube[1, 2, given.start :], cube[0, :1] = 7, -3
    for row in cube[1, given.start : 99]:
        total += row[0] + len(row[5:]) + cube.shape[1] * cube.size
    for each in given.either[int(inner.is_on)][:2]:
        total += max(each, 1, given.start) + (each in (2, 9)) + int(min(given.share, each) * 4)
    inner.rows[1] = inner.rows[0]
    return total


@entry_point
def with_records(given):
    row = given.inner.row
    row.flag, row.small, row.pair[1] = not row.flag, row.small - 5, given.share
    return in_compiled_code(given)


in_compiled_code = inlined(rearranged)


def test_arrays_records_and_tuples_read_and_write_as_numpys_do():
    def arguments():
        rows, cube = np.zeros(2, ROW), np.arange(24, dtype=np.int16).reshape(2, 3, 4)
        return Outer(Inner(rows, rows[0], True), cube, (np.arange(3), np.arange(2, 6)), 2.5, 1)

    found, expected = arguments(), arguments()
    expected.inner.rows[0] = (True, -5, (0, 2.5))
    assert with_records(found) == rearranged(expected)
    assert found.cube.tolist() == expected.cube.tolist()
    assert (found.inner.rows == expected.inner.rows).all()
    with pytest.raises(TypeError, match="contiguous"):
        with_records(found._replace(cube=found.cube.T))


@entry_point
def looked_up(rows, row, number, tile):
    if row == 9:
        raise NotImplementedError("Not nine.")
    return int(greatest(rows[row][block(number)])) + len(one_tile(tile))


def test_exceptions_reach_python_and_bounds_checks_reach_arrays_blocks_and_sets(monkeypatch):
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    checked, rows = Kernel(looked_up.routine.function), np.ones((2, 128), np.float32)
    assert checked(rows, 1, 1, 1023) == 2
    for wrong in [(2, 0, 0), (-1, 0, 0), (0, 2, 0), (0, -1, 0), (0, 0, 1024), (0, 0, -1)]:
        with pytest.raises(IndexError):
            checked(rows, *wrong)
    with pytest.raises(NotImplementedError, match="Not nine"):
        checked(rows, 9, 0, 0)

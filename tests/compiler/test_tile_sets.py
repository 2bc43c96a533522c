"""The compiler's own types, against Python's sets and NumPy's arrays."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import inlined
from battleforge.compiler.lanes import block, greatest, scattered, where
from battleforge.compiler.pipeline import Pipeline
from battleforge.compiler.tile_sets import as_words, load_set, one_tile
from battleforge.tactics.rules import arithmetic
from battleforge.tactics.simulator.rules.queries import nth_tile

BOARD = set(range(1024))
TILES = st.sampled_from([0, 63, 64, 1023]) | st.integers(0, 1023)
damage = inlined(arithmetic.damage)
entry = numba.njit(pipeline_class=Pipeline)


def words(tiles):
    return as_words(np.isin(np.arange(1024), list(tiles)))


@entry
def combined(first, second, tile, steps, found):
    tiles = (load_set(first) << steps | load_set(second) >> steps | one_tile(tile)) - (
        load_set(first) & load_set(second)
    )
    for position, each in enumerate(tiles):
        found[position] = each
    return len(tiles), tiles[tile], nth_tile(tiles, len(tiles) // 2) if tiles else -1


@given(st.sets(TILES), st.sets(TILES), TILES, st.integers(1, 63))
def test_a_set_of_tiles_behaves_like_a_set(first, second, tile, steps):
    moved = {each + steps for each in first} | {each - steps for each in second} | {tile}
    expected, found = sorted(moved & BOARD - (first & second)), np.zeros(1024, int)
    middle = expected[len(expected) // 2] if expected else -1
    answer = combined(words(first), words(second), tile, steps, found)
    assert answer == (len(expected), tile in expected, middle)
    assert list(found[: len(expected)]) == expected


@entry
def wounds(shelter, chosen, out, noise):
    at = block(1)
    out[at] = where(load_set(chosen)[at] & (shelter[at] <= 7), damage(9, 3, shelter[at]) / 2, -1)
    for number in range(len(noise) // 64):
        noise[block(number)] = scattered(np.uint64(number) * np.uint64(0x2545F491))
    total = 0
    for position in each_bit(1 << 31 | 0b101):
        total += position
    return greatest(out[at]), total


def test_a_block_gives_what_each_tile_would_and_its_noise_is_even():
    shelter, chosen = np.arange(128, dtype=np.int32) % 10, range(64, 128, 3)
    out, noise = np.zeros(128, np.float32), np.zeros(64 * 4_000, np.float32)
    assert wounds(shelter, words(chosen), out, noise) == (3, 33)
    expected = [max(1, 6 - t % 10) / 2 if t in chosen and t % 10 <= 7 else -1 for t in range(128)]
    assert list(out) == [0] * 64 + expected[64:]
    assert 0 <= noise.min() < noise.max() < 1
    firsts = np.bincount(noise.reshape(-1, 64).argmax(axis=1), minlength=64)
    assert firsts == pytest.approx([4_000 / 64] * 64, abs=32)  # four standard errors


@pytest.mark.parametrize(("number", "tile"), [(2, 0), (-1, 0), (0, 1024), (0, -1)])
def test_bounds_checks_reach_blocks_and_sets(monkeypatch, number, tile):
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    read = entry(lambda row, number, tile: greatest(row[block(number)]) + len(one_tile(tile)))
    try:
        assert read(np.ones(128, np.float32), 1, 1023) == 2
        with pytest.raises(IndexError):
            read(np.ones(128, np.float32), number, tile)
    finally:
        monkeypatch.undo()
        numba.config.reload_config()

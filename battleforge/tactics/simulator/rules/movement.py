"""Distances, neighbours, and where the units stand."""

from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.tile_sets import Tiles, load_set, one_tile, store_set
from battleforge.tactics.simulator.encoding.layout import NONE, Design, State


@inlined
def distance(design: Design, a: int, b: int) -> int:
    return int(design.distances[a, b])


@inlined
def across_sides(design: Design, tiles: Tiles) -> Tiles:
    """These tiles, and those beside them on a square grid. Some may lie below the board."""
    sideways = (tiles & load_set(design.has_right)) << 1 | (tiles & load_set(design.has_left)) >> 1
    return tiles | sideways | tiles << design.width | tiles >> design.width


@inlined
def across_corners(design: Design, tiles: Tiles, left: Tiles, right: Tiles) -> Tiles:
    """Those a slanting step away, where `left` and `right` are as in `Design.slants`."""
    short, long = design.width - 1, design.width + 1
    return (
        (tiles & left) << short
        | tiles >> short & left
        | (tiles & right) << long
        | tiles >> long & right
    )


@inlined
def around(design: Design, tiles: Tiles) -> Tiles:
    """These tiles and those beside them. Some may lie below the board."""
    if not design.has_slants:
        return across_sides(design, tiles)
    return _slantwise(design, tiles, 1)


@inlined
def within(design: Design, tiles: Tiles, radius: int) -> Tiles:
    """The tiles at most `radius` from any of these."""
    steps = min(radius, design.width + design.height)
    if design.has_slants:
        return _slantwise(design, tiles, steps)
    for _ in range(steps):
        tiles = across_sides(design, tiles)
    return tiles & load_set(design.all_tiles)


@compiled
def _slantwise(design: Design, tiles: Tiles, steps: int) -> Tiles:
    """Compiled apart, to keep the square grid's code short."""
    left, right = load_set(design.slants[0]), load_set(design.slants[1])
    for _ in range(steps):
        tiles = across_sides(design, tiles) | across_corners(design, tiles, left, right)
    return tiles & load_set(design.all_tiles)


@inlined
def tiles_of(state: State, team: int) -> Tiles:
    return load_set(state.occupied[team])


@inlined
def all_occupied(state: State) -> Tiles:
    return tiles_of(state, 0) | tiles_of(state, 1)


@inlined
def take_off_board(state: State, index: int) -> None:
    unit = state.units[index]
    state.occupant[unit.tile] = NONE
    state.living[unit.team] &= ~(1 << index)
    store_set(state.occupied[unit.team], tiles_of(state, unit.team) - one_tile(unit.tile))


@inlined
def relocate(state: State, index: int, tile: int) -> None:
    unit = state.units[index]
    store_set(
        state.occupied[unit.team], tiles_of(state, unit.team) - one_tile(unit.tile) | one_tile(tile)
    )
    state.occupant[unit.tile], state.occupant[tile] = NONE, index
    unit.tile = tile

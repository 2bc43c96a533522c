"""Distances and reach."""

from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.tile_sets import Tiles, empty_sets, load_set, one_tile, store_set
from battleforge.tactics.simulator.encoding.layout import NONE, Array, Design, State


def new_frontiers(design: Design) -> Array:
    """Room for `reachable` to look back by the costliest step. Its length is a power of two."""
    return empty_sets(2 ** int(design.move_costs.max()).bit_length())


@inlined
def distance(design: Design, a: int, b: int) -> int:
    return int(design.distances[a, b])


@inlined
def around(design: Design, tiles: Tiles) -> Tiles:
    """These tiles and those beside them. Some may lie below the board."""
    sideways = (tiles & load_set(design.has_right)) << 1 | (tiles & load_set(design.has_left)) >> 1
    return tiles | sideways | tiles << design.width | tiles >> design.width


@inlined
def within(design: Design, tiles: Tiles, radius: int) -> Tiles:
    """The tiles at most `radius` from any of these."""
    for _ in range(min(radius, design.width + design.height)):
        tiles = around(design, tiles)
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


@compiled
def reachable(design: Design, state: State, frontiers: Array, reached: Tiles, speed: int) -> Tiles:
    """These tiles, and all that are one move from any of them.

    It spends the speed a point at a time. Ground that costs 2 is entered from the edge of what had
    been reached two points earlier.
    """
    occupied, wrap, idle = all_occupied(state), len(frontiers) - 1, 0
    for spent in range(1, (speed // design.cost_unit if design.cost_unit > 1 else speed) + 1):
        frontier, before = around(design, reached) - occupied, reached
        store_set(frontiers[spent & wrap], frontier)
        for kind in range(len(design.move_costs)):
            if design.move_costs[kind] <= spent:
                origin = frontiers[(spent + 1 - design.move_costs[kind]) & wrap]
                reached |= load_set(origin) & load_set(design.tiles_by_cost[kind])
        if spent > wrap:  # a great speed runs out of board long before it is spent
            idle = 0 if reached - before else idle + 1
            if idle > wrap:
                break
    return reached


@inlined
def move_origins(design: Design, state: State, frontiers: Array, goal: int, speed: int) -> Tiles:
    """Where a move to a tile could begin. The tiles between cost the same in either direction."""
    spare = speed - design.tiles[goal].cost
    return around(design, reachable(design, state, frontiers, one_tile(goal), spare))

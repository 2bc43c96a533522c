"""Distances and reach."""

from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.tile_sets import Tiles, empty_sets, fetch, keep, only
from battleforge.tactics.simulator.encoding.layout import NONE, Arena, Array, State


def new_rims(arena: Arena) -> Array:
    """Room for `spread` to look back as far as the dearest step. Its length is a power of two."""
    return empty_sets(2 ** int(arena.prices.max()).bit_length())


@inlined
def distance(arena: Arena, a: int, b: int) -> int:
    return int(arena.distances[a, b])


@inlined
def around(arena: Arena, tiles: Tiles) -> Tiles:
    """These tiles and those beside them. Some may lie below the board."""
    sideways = (tiles & fetch(arena.has_right)) << 1 | (tiles & fetch(arena.has_left)) >> 1
    return tiles | sideways | tiles << arena.width | tiles >> arena.width


@inlined
def within(arena: Arena, tiles: Tiles, radius: int) -> Tiles:
    """The tiles at most `radius` from any of these."""
    for _ in range(min(radius, arena.width + arena.height)):
        tiles = around(arena, tiles)
    return tiles & fetch(arena.everywhere)


@inlined
def crowd(state: State, team: int) -> Tiles:
    return fetch(state.crowds[team])


@inlined
def lift(state: State, index: int) -> None:
    unit = state.units[index]
    state.occupant[unit.tile] = NONE
    state.living[unit.team] &= ~(1 << index)
    keep(state.crowds[unit.team], crowd(state, unit.team) - only(unit.tile))


@inlined
def relocate(state: State, index: int, tile: int) -> None:
    unit = state.units[index]
    keep(state.crowds[unit.team], crowd(state, unit.team) - only(unit.tile) | only(tile))
    state.occupant[unit.tile], state.occupant[tile] = NONE, index
    unit.tile = tile


@compiled
def spread(arena: Arena, state: State, rims: Array, reached: Tiles, speed: int) -> Tiles:
    """These tiles, and all that are one move from any of them.

    It spends the speed a point at a time. Ground that costs 2 is entered from the rim of what had
    been reached two points earlier.
    """
    occupied, wrap, idle = crowd(state, 0) | crowd(state, 1), len(rims) - 1, 0
    for spent in range(1, (speed // arena.price_unit if arena.price_unit > 1 else speed) + 1):
        rim, before = around(arena, reached) - occupied, reached
        keep(rims[spent & wrap], rim)
        for kind in range(len(arena.prices)):
            if arena.prices[kind] <= spent:
                origin = rims[(spent + 1 - arena.prices[kind]) & wrap]
                reached |= fetch(origin) & fetch(arena.grounds[kind])
        if spent > wrap:  # a great speed runs out of board long before it is spent
            idle = 0 if reached - before else idle + 1
            if idle > wrap:
                break
    return reached


@inlined
def origins(arena: Arena, state: State, rims: Array, goal: int, speed: int) -> Tiles:
    """Where a move to a tile could begin. The tiles between cost the same in either direction."""
    spare = speed - arena.tiles[goal].cost
    return around(arena, spread(arena, state, rims, only(goal), spare))

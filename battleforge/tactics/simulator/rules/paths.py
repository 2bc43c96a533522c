"""Where a move can lead. `state.costs` has what each unit pays, and is brought up to date here."""

from battleforge.compiler.bits import each_bit, highest_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.tile_sets import (
    Tiles,
    empty_sets,
    load_set,
    no_tiles,
    one_tile,
    store_set,
)
from battleforge.formulas.machine.memo import mixed
from battleforge.tactics.model.limits import MAX_NUMBER
from battleforge.tactics.rules.arithmetic import DASH
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import IMPASSABLE, Array, Design, State
from battleforge.tactics.simulator.rules import scripts
from battleforge.tactics.simulator.rules.movement import (
    across_corners,
    across_sides,
    all_occupied,
    around,
    tiles_of,
)
from battleforge.tactics.simulator.rules.queries import everyone


def new_frontiers(design: Design, state: State) -> Array:
    """Room for `reachable` to look back by the costliest step. Its length is a power of two."""
    longest = DASH * MAX_NUMBER
    dearest = state.costs.max(where=state.costs <= longest, initial=1)
    return empty_sets(2 ** int(longest if design.costs_change else dearest).bit_length())


@inlined
def note_costs(design: Design, state: State, index: int) -> None:
    if design.costs_change:
        _work_out_costs(design, state, index)


@compiled
def _work_out_costs(design: Design, state: State, index: int) -> None:
    scripts.load_units(design, state, everyone(state) if design.reach_changes else 1 << index)
    key = int(design.own.cost_rounds[state.status[0].round])
    for column in design.own.cost_columns:
        key = mixed(key, state.machine.cells[index, column])
    if key | 1 << 62 == state.cost_keys[index] and not design.reach_changes:
        return
    state.cost_keys[index] = key | 1 << 62
    scripts.set_roles(state, index, index)
    for kind in range(len(design.ground_rows)):
        state.machine.registers[codes.ENTERED] = design.ground_rows[kind]
        cost = scripts.value_of(design, state, codes.COST)
        state.costs[index, kind] = cost if cost > 0 else IMPASSABLE


@inlined
def moves_change_more(design: Design) -> bool:
    """Whether a move can run a script, or alter what the next one costs."""
    return design.own.has_scripts and bool(
        design.own.moments >> codes.ON_MOVE & 1
        or design.own.has_free_strikes
        or design.reach_changes
    )


@inlined
def can_enter(design: Design, state: State, index: int, tile: int) -> bool:
    """By the costs that were last noted."""
    return bool(state.costs[index, design.tiles[tile].ground] != IMPASSABLE)


@inlined
def step_cost(design: Design, state: State, index: int, start: int, goal: int) -> int:
    """Between neighbours, by the costs that were last noted and with other units aside."""
    across, down = (design.tiles[goal].x - design.tiles[start].x), goal - start
    is_open = design.is_hex or across in (0, down)
    if (
        is_open
        or can_enter(design, state, index, start + across)
        or can_enter(design, state, index, goal - across)
    ):
        return int(state.costs[index, design.tiles[goal].ground] * design.cost_unit)
    return IMPASSABLE


@inlined
def _controlled(design: Design, state: State, index: int) -> Tiles:
    """The tiles on which a move of this unit ends."""
    enemies, holders = state.living[1 - state.units[index].team], no_tiles()
    if not design.has_zone_of_control:
        return holders
    if len(design.controllers):
        enemies &= design.controllers[index]
    else:
        scripts.load_units(design, state, everyone(state))
        for other in each_bit(enemies):
            scripts.set_roles(state, index, other)
            enemies ^= (scripts.value_of(design, state, codes.ZONE_OF_CONTROL) == 0) << other
    for other in each_bit(enemies):
        holders |= one_tile(state.units[other].tile)
    return around(design, holders)


@inlined
def _blocked(design: Design, state: State, index: int) -> Tiles:
    if design.through_friends:
        return tiles_of(state, 1 - state.units[index].team)
    return all_occupied(state)


@inlined
def _open_slants(design: Design, state: State, index: int) -> tuple[Tiles, Tiles]:
    """`Design.slants`, but for the steps that would squeeze between two tiles closed to a unit."""
    left, right = load_set(design.slants[0]), load_set(design.slants[1])
    if design.is_hex or not design.has_slants:
        return left, right
    ground = no_tiles()
    for kind in range(len(design.ground_tiles)):
        if state.costs[index, kind] != IMPASSABLE:
            ground |= load_set(design.ground_tiles[kind])
    below = ground >> design.width
    return left & (below | ground << 1), right & (below | ground >> 1)


@inlined
def reachable(
    design: Design, state: State, frontiers: Array, index: int, starts: Tiles, speed: int
) -> Tiles:
    """These tiles, and all on which a unit could stop after one move from any of them."""
    if design.has_plain_moves:
        return _plainly_reachable(design, state, frontiers, index, starts, speed)
    return _reachable(design, state, frontiers, index, starts, speed)


@inlined
def can_move_to(design: Design, state: State, frontiers: Array, index: int, tile: int) -> bool:
    unit = state.units[index]
    return bool(reachable(design, state, frontiers, index, one_tile(unit.tile), unit.speed)[tile])


@compiled
def _plainly_reachable(
    design: Design, state: State, frontiers: Array, index: int, starts: Tiles, speed: int
) -> Tiles:
    """Compiled apart, with the rules that it has no use for left out."""
    ways = all_occupied(state), no_tiles(), no_tiles(), no_tiles()
    return _spread(design, frontiers, len(frontiers) - 1, state.costs[index], ways, starts, speed)


@compiled
def _reachable(
    design: Design, state: State, frontiers: Array, index: int, starts: Tiles, speed: int
) -> Tiles:
    note_costs(design, state, index)
    stops, blocked = _controlled(design, state, index) - starts, _blocked(design, state, index)
    reached = _passed(design, state, frontiers, index, starts, speed, blocked, stops)
    return reached - all_occupied(state) | starts


@compiled
def _passed(
    design: Design,
    state: State,
    frontiers: Array,
    index: int,
    starts: Tiles,
    speed: int,
    blocked: Tiles,
    stops: Tiles,
) -> Tiles:
    costs, dearest = state.costs[index], 1
    for cost in costs:
        dearest = max(dearest, cost if cost <= speed else 1)
    left, right = _open_slants(design, state, index)
    wrap = min(len(frontiers), 2 << highest_bit(dearest)) - 1
    return _spread(design, frontiers, wrap, costs, (blocked, stops, left, right), starts, speed)


@inlined
def _spread(
    design: Design,
    frontiers: Array,
    wrap: int,
    costs: Array,
    ways: tuple[Tiles, Tiles, Tiles, Tiles],
    reached: Tiles,
    speed: int,
) -> Tiles:
    """It spends the speed a point at a time.

    Ground that costs 2 is entered from the edge of what had been reached two points earlier.
    """
    (blocked, stops, left, right), idle = ways, 0
    easy, dearer = no_tiles(), 0  # what costs 1 need not wait for a frontier to be stored
    for kind in range(len(design.ground_tiles)):
        easy |= load_set(design.ground_tiles[kind]) if costs[kind] == 1 else no_tiles()
        dearer = kind + 1 if 1 < costs[kind] <= speed else dearer
    for spent in range(1, (speed // design.cost_unit if design.cost_unit > 1 else speed) + 1):
        moving, before = reached - stops, reached
        frontier = across_sides(design, moving) | across_corners(design, moving, left, right)
        frontier -= blocked
        store_set(frontiers[spent & wrap], frontier)
        reached |= frontier & easy
        for kind in range(dearer if spent > 1 else 0):
            if 1 < costs[kind] <= spent:
                origin = frontiers[(spent + 1 - costs[kind]) & wrap]
                reached |= load_set(origin) & load_set(design.ground_tiles[kind])
        if spent > wrap:  # a great speed runs out of board long before it is spent
            idle = 0 if reached - before else idle + 1
            if idle > wrap:
                break
    return reached


@inlined
def move_origins(design: Design, state: State, frontiers: Array, index: int, goal: int) -> Tiles:
    """Where a move to a tile could begin. The tiles between cost the same in either direction."""
    if not design.has_plain_moves:
        return _move_origins(design, state, frontiers, index, goal)
    spare = _left_over(design, state, index, goal)
    return around(
        design, _plainly_reachable(design, state, frontiers, index, one_tile(goal), spare)
    )


@inlined
def _left_over(design: Design, state: State, index: int, goal: int) -> int:
    cost = state.costs[index, design.tiles[goal].ground] * design.cost_unit
    return int(state.units[index].speed - cost)


@compiled
def _move_origins(design: Design, state: State, frontiers: Array, index: int, goal: int) -> Tiles:
    note_costs(design, state, index)
    blocked = _blocked(design, state, index) | _controlled(design, state, index)
    spare = _left_over(design, state, index, goal)
    between = _passed(design, state, frontiers, index, one_tile(goal), spare, blocked, no_tiles())
    left, right = _open_slants(design, state, index)
    return across_sides(design, between) | across_corners(design, between, left, right)

"""Where `greedy` finds that its units can go, and how they would get there."""

from battleforge.tactics.formulas import DASH
from battleforge.tactics.kernel.desk import Desk
from battleforge.tactics.kernel.jit import compiled, inlined
from battleforge.tactics.kernel.layout import CHARGE, MOVE, NONE, RUN, Arena, State, Walk
from battleforge.tactics.kernel.mind import Mind
from battleforge.tactics.kernel.movement import distance, explore, forget, spread
from battleforge.tactics.kernel.packing import pack
from battleforge.tactics.kernel.queries import is_rushed, members
from battleforge.tactics.kernel.skirmish import enemy_beside, is_free


@inlined
def notice_changes(state: State, mind: Mind) -> None:
    """What a unit can reach stays the same until some unit moves or falls."""
    has_changed = False
    for index in range(len(state.units)):
        tile = state.units[index].tile if state.units[index].health > 0 else NONE
        has_changed |= tile != mind.views[index].seen_at
        mind.views[index].seen_at = tile
    if has_changed:
        for index in range(len(state.units)):
            mind.views[index].surveyed = 0


@inlined
def survey(arena: Arena, state: State, mind: Mind, desk: Desk, walk: Walk, index: int) -> None:
    """Find where a unit can go, and how near to each enemy it can get and still act."""
    unit, view, reach = state.units[index], mind.views[index], desk.reach[index]
    if view.surveyed == unit.actions_left:
        return
    if view.surveyed > unit.actions_left and not arena.is_skirmish:
        view.far = view.near  # it has spent an action where it stands
    else:
        _find_reach(arena, state, mind, desk, walk, index)
    view.surveyed = unit.actions_left
    view.stands = 1 if unit.actions_left == 1 else view.far if view.can_dash else view.near
    for enemy in members(arena, 1 - unit.team):
        if state.units[enemy].health > 0:
            gap = arena.width + arena.height
            for position in range(view.stands):
                gap = min(gap, distance(arena, state.units[enemy].tile, reach[position]))
            mind.gap[index, enemy] = gap


@inlined
def _find_reach(arena: Arena, state: State, mind: Mind, desk: Desk, walk: Walk, index: int) -> None:
    unit, view, reach = state.units[index], mind.views[index], desk.reach[index]
    speed = 0 if is_rushed(unit) else unit.speed
    view.far = view.near = explore(arena, state.occupant, walk, reach, unit.tile, speed)
    view.can_dash = (
        arena.is_skirmish and not unit.has_moved and is_free(arena, state, unit, unit.tile)
    )
    # A dash goes wherever two moves do, and leaves an action over.
    if view.can_dash:
        view.far = spread(arena, state.occupant, walk, reach, 1, view.near, DASH * speed)
    elif unit.actions_left > 1:
        view.far = spread(arena, state.occupant, walk, reach, view.near, view.near, speed)
        for position in range(view.near, view.far):
            desk.via[index, position] = walk.marks[reach[position]].via
    forget(walk, reach, view.far)


@inlined
def approach(arena: Arena, state: State, mind: Mind, index: int, position: int, tile: int) -> int:
    """The one action that takes a unit to a tile of its reach, or NONE."""
    if position < mind.views[index].near:
        return pack(MOVE, index, 0, tile)
    return _dash(arena, state, index, tile)


@compiled
def _dash(arena: Arena, state: State, index: int, tile: int) -> int:
    is_contested, target = False, NONE
    for side in range(4):
        other = enemy_beside(arena, state, state.units[index], tile, side)
        is_contested |= other != NONE
        if other != NONE and not state.units[other].is_hidden:
            target = other
    if target != NONE:
        return pack(CHARGE, index, target, tile)
    return NONE if is_contested else pack(RUN, index, 0, tile)

"""Where `greedy` finds that its units can go, and how they would get there."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import where
from battleforge.compiler.tile_sets import fetch, keep, only
from battleforge.tactics.rules.arithmetic import DASH
from battleforge.tactics.simulator.bots.buffers import Desk
from battleforge.tactics.simulator.bots.values.threats import blast_damage, is_archer, shot_threat
from battleforge.tactics.simulator.bots.weights import Mind
from battleforge.tactics.simulator.encoding.layout import CHARGE, MOVE, NONE, RUN, Arena, State
from battleforge.tactics.simulator.encoding.packing import pack
from battleforge.tactics.simulator.rules.dice import uniform
from battleforge.tactics.simulator.rules.movement import (
    around,
    crowd,
    distance,
    origins,
    spread,
    within,
)
from battleforge.tactics.simulator.rules.queries import (
    can_attack,
    damage_to,
    is_rushed,
    melee_power,
    nth_tile,
    visible,
)
from battleforge.tactics.simulator.rules.skirmish import enemy_beside, is_free


@inlined
def notice_changes(arena: Arena, state: State, mind: Mind, desk: Desk) -> None:
    """What a unit can reach stays the same until some unit moves or falls."""
    before, now = fetch(desk.occupied), crowd(state, 0) | crowd(state, 1)
    if before - now | now - before:
        keep(desk.occupied, now)
        for index in each_bit(state.living[state.status[0].active]):
            mind.views[index].surveyed = 0


@compiled
def survey(arena: Arena, state: State, mind: Mind, desk: Desk, index: int) -> None:
    """Find where a unit can go, and which enemies it can then strike or blast."""
    unit, view = state.units[index], mind.views[index]
    here, speed = only(unit.tile), 0 if is_rushed(unit) else unit.speed
    if view.surveyed and speed:  # it has spent an action, and nobody has moved
        near = far = fetch(desk.near[index])
    else:
        near = far = spread(arena, state, desk.rims, here, speed)
    view.can_dash = arena.is_skirmish and not unit.has_moved and is_free(arena, state, unit)
    if view.can_dash:  # a dash goes wherever two moves do, and leaves an action over
        lurking = around(arena, crowd(state, 1 - unit.team))
        lurking -= around(arena, visible(arena, state, 1 - unit.team))
        far |= spread(arena, state, desk.rims, here, DASH * speed) - lurking
    elif unit.actions_left > 1:
        far = spread(arena, state, desk.rims, near, speed)
    stands = here if unit.actions_left == 1 else far if view.can_dash else near
    keep(desk.near[index], near)
    keep(desk.far[index], far)
    keep(desk.stands[index], stands)
    view.surveyed = unit.actions_left
    beside = around(arena, stands)
    for other in each_bit(state.living[1 - unit.team]):
        pair = mind.pairs[index, other]
        pair.can_strike, pair.blast = beside[state.units[other].tile], 0
    for position in range(0 if unit.has_used_ability else view.blasts):
        blast = mind.blasts[index, position]
        hit = within(arena, stands, blast.carry)
        for other in each_bit(state.living[1 - unit.team]):
            enemy, pair = state.units[other], mind.pairs[index, other]
            wound = blast_damage(blast, enemy.defense, arena.shelter[enemy.tile])
            pair.blast = max(pair.blast, hit[enemy.tile] * wound)


@inlined
def note_damage(arena: Arena, state: State, mind: Mind, index: int) -> None:
    """The most that a unit could do to each enemy in what is left of the turn."""
    unit = state.units[index]
    can_shoot = is_archer(unit) and not (unit.has_attacked or is_rushed(unit))
    for other in each_bit(state.living[1 - unit.team]):
        enemy, pair = state.units[other], mind.pairs[index, other]
        hit = damage_to(arena, enemy, melee_power(unit) + unit.bonus)
        hit *= can_attack(unit) & pair.can_strike
        if can_shoot and not enemy.is_hidden:
            hit = max(hit, int(shot_threat(arena, unit, unit.tile, enemy, enemy.tile)))
        has_time_for_both = (unit.actions_left > 1) & (distance(arena, unit.tile, enemy.tile) == 1)
        pair.damage = where(has_time_for_both, hit + pair.blast, max(hit, pair.blast))


@inlined
def approach(arena: Arena, state: State, desk: Desk, index: int, tile: int) -> int:
    """The one action that takes a unit to a tile."""
    if fetch(desk.near[index])[tile]:
        return pack(MOVE, index, 0, tile)
    return _dash(arena, state, index, tile)


@compiled
def _dash(arena: Arena, state: State, index: int, tile: int) -> int:
    for side in range(4):
        other = enemy_beside(arena, state, state.units[index], tile, side)
        if other != NONE and not state.units[other].is_hidden:
            return pack(CHARGE, index, other, tile)
    return pack(RUN, index, 0, tile)


@inlined
def halfway(arena: Arena, state: State, mind: Mind, desk: Desk, index: int, goal: int) -> int:
    """The first of two moves to a tile."""
    stops = origins(arena, state, desk.rims, goal, state.units[index].speed)
    stops &= fetch(desk.near[index])
    return pack(MOVE, index, 0, nth_tile(stops, int(uniform(mind.stream) * len(stops))))

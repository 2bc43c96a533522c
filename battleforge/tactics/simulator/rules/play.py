"""The rules over arrays. Property tests hold them equal to `tactics.rules`."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.tile_sets import keep
from battleforge.tactics.rules.arithmetic import ACTIONS_PER_TURN
from battleforge.tactics.simulator.encoding.layout import (
    ATTACK,
    CHARGE,
    ELIMINATED,
    END,
    FACE,
    HIDE,
    MOVE,
    MUTUAL_DEFEAT,
    NONE,
    OBJECTIVE,
    ROUND_LIMIT,
    RUN,
    SHOOT,
    USE,
    Arena,
    State,
)
from battleforge.tactics.simulator.encoding.packing import unpack
from battleforge.tactics.simulator.rules.dice import roll
from battleforge.tactics.simulator.rules.effects import cast, hurt, tick
from battleforge.tactics.simulator.rules.movement import crowd, distance, relocate
from battleforge.tactics.simulator.rules.queries import damage_to, everyone, has_cover, melee_power
from battleforge.tactics.simulator.rules.skirmish import enemy_beside, facing_towards, roll_needed


@compiled
def copy_state(state: State, original: State) -> None:
    state.status[0] = original.status[0]
    for index in range(len(state.units)):
        state.units[index] = original.units[index]
        for position in range(original.units[index].lasting):
            state.lasting[index, position] = original.lasting[index, position]
    for tile in range(len(state.occupant)):
        state.occupant[tile] = original.occupant[tile]
    for team in range(2):
        state.living[team] = original.living[team]
        keep(state.crowds[team], crowd(original, team))
    for slot in range(len(state.readiness)):
        state.readiness[slot] = original.readiness[slot]


@compiled
def apply(arena: Arena, state: State, action: int) -> None:
    """Carry out a legal action, in place."""
    state.status[0].actions += 1
    kind, index, detail, tile = unpack(action)
    if kind == END:
        _end_turn(arena, state)
        return
    unit = state.units[index]
    unit.actions_left -= 1
    if kind == FACE:
        unit.facing = detail
        return
    unit.is_hidden = kind == HIDE
    if kind in (MOVE, RUN, CHARGE):
        _travel(arena, state, kind, index, detail, tile)
    elif kind in (ATTACK, SHOOT):
        _hit(arena, state, index, detail if kind == SHOOT else NONE, state.occupant[tile])
    elif kind == USE:
        _use(arena, state, index, detail, tile)


@inlined
def _travel(arena: Arena, state: State, kind: int, index: int, charged: int, tile: int) -> None:
    unit = state.units[index]
    if arena.is_skirmish:
        start, goal = (tile, state.units[charged].tile) if kind == CHARGE else (unit.tile, tile)
        unit.facing = facing_towards(arena, start, goal)
        unit.has_moved, unit.has_run, unit.has_charged = kind == MOVE, kind == RUN, kind == CHARGE
        for side in range(4):
            other = enemy_beside(arena, state, unit, tile, side)
            if other != NONE:
                state.units[other].is_hidden = 0
    relocate(state, index, tile)


@inlined
def _hit(arena: Arena, state: State, index: int, missile: int, other: int) -> None:
    unit, target = state.units[index], state.units[other]
    unit.has_attacked = 1
    slot, power = unit.melee, melee_power(unit)
    if missile != NONE:
        weapon, gap = arena.weapons[missile], distance(arena, unit.tile, target.tile)
        slot, power = missile, weapon.strength + unit.attack_change
        in_cover = has_cover(arena, target.tile)
        needed = roll_needed(weapon.to_hit, unit.has_moved != 0, gap, weapon.range, in_cover)
        if roll(state.status[0]) < needed:
            return
    elif arena.is_skirmish:
        unit.facing = facing_towards(arena, unit.tile, target.tile)
    hurt(state, unit, other, damage_to(arena, target, power + unit.bonus))
    if slot != NONE:
        weapon, both = arena.weapons[slot], 1 << index | 1 << other
        cast(
            arena,
            state,
            index,
            weapon.first_effect,
            weapon.end_effect,
            both,
            target.tile,
            unit.tile,
        )
    _judge(state)


@inlined
def _use(arena: Arena, state: State, index: int, slot: int, tile: int) -> None:
    unit, ability, readiness = state.units[index], arena.abilities[slot], state.readiness[slot]
    unit.has_used_ability = 1
    readiness.wait = ability.cooldown + (ability.cooldown > 0)
    readiness.charges -= readiness.charges > 0
    area = 0
    for other in each_bit(everyone(state)):
        area |= int(distance(arena, state.units[other].tile, tile) <= ability.radius) << other
    origin = tile if ability.shoves_from_centre else unit.tile
    cast(arena, state, index, ability.first_effect, ability.end_effect, area, tile, origin)
    _judge(state)


@inlined
def _judge(state: State) -> None:
    status = state.status[0]
    if not everyone(state):
        status.reason = MUTUAL_DEFEAT
    elif not (state.living[0] and state.living[1]):
        status.winner, status.reason = int(state.living[1] != 0), ELIMINATED


@inlined
def _end_turn(arena: Arena, state: State) -> None:
    status = state.status[0]
    completes_round, next_team = status.active != status.first, 1 - status.active
    if completes_round:
        _complete_round(arena, state)
    if status.reason != NONE:
        return
    for index in each_bit(everyone(state)):
        if state.units[index].lasting > 0:
            tick(state, index, next_team)
    _judge(state)
    if status.reason != NONE:
        return
    status.round += completes_round
    status.active = next_team
    for index in each_bit(state.living[next_team]):
        unit = state.units[index]
        unit.actions_left = ACTIONS_PER_TURN
        unit.bonus = unit.has_attacked = unit.has_used_ability = 0
        unit.has_moved = unit.has_run = unit.has_charged = 0
        for slot in range(unit.first_ability, unit.end_ability):
            state.readiness[slot].wait -= state.readiness[slot].wait > 0


@inlined
def _complete_round(arena: Arena, state: State) -> None:
    status = state.status[0]
    if arena.objective != NONE and state.occupant[arena.objective] != NONE:
        holder = state.units[state.occupant[arena.objective]].team
        status.tally[holder] += 1
        if status.tally[holder] == arena.hold_rounds:
            status.winner, status.reason = holder, OBJECTIVE
            return
    if status.round == arena.max_rounds:
        status.reason = ROUND_LIMIT

"""The rules over arrays. Property tests hold them equal to `tactics.rules`."""

from battleforge.tactics.formulas import ACTIONS_PER_TURN
from battleforge.tactics.kernel.chance import roll
from battleforge.tactics.kernel.effects import cast, hurt, tick
from battleforge.tactics.kernel.jit import compiled, inlined
from battleforge.tactics.kernel.layout import (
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
    Array,
    State,
    Walk,
)
from battleforge.tactics.kernel.movement import diamond_row, diamond_rows, distance, explore, forget
from battleforge.tactics.kernel.packing import pack, unpack
from battleforge.tactics.kernel.queries import (
    can_act,
    can_aim,
    can_attack,
    damage_to,
    is_ready,
    is_rushed,
    melee_power,
    members,
    suits_target,
)
from battleforge.tactics.kernel.skirmish import (
    add_skirmish_actions,
    enemy_beside,
    facing_towards,
    roll_needed,
)


@compiled
def legal_actions(arena: Arena, state: State, walk: Walk, found: Array, actions: Array) -> int:
    """Fill `actions` in the order that the Python rules give; return how many there are."""
    status, count = state.status[0], 0
    if status.reason != NONE:
        return 0
    for index in members(arena, status.active):
        unit = state.units[index]
        if not can_act(unit):
            continue
        if not is_rushed(unit):
            reached = explore(arena, state.occupant, walk, found, unit.tile, unit.speed)
            for y in diamond_rows(arena, unit.tile, unit.speed):
                for tile in diamond_row(arena, unit.tile, unit.speed, y):
                    actions[count] = pack(MOVE, index, 0, tile)
                    count += (walk.marks[tile].speed_left != NONE) & (tile != unit.tile)
            forget(walk, found, reached)
        if can_attack(unit):
            for other in members(arena, 1 - unit.team):
                enemy = state.units[other]
                if enemy.health > 0 and distance(arena, unit.tile, enemy.tile) == 1:
                    actions[count] = pack(ATTACK, index, 0, enemy.tile)
                    count += 1
        for slot in range(unit.first_ability, unit.end_ability):
            if not unit.has_used_ability and is_ready(state, slot):
                count = _add_uses(arena, state, actions, count, index, slot)
        if arena.is_skirmish:
            count = add_skirmish_actions(arena, state, walk, found, actions, count, index)
    actions[count] = END
    return count + 1


@inlined
def _add_uses(arena: Arena, state: State, actions: Array, count: int, index: int, slot: int) -> int:
    unit, ability = state.units[index], arena.abilities[slot]
    for y in diamond_rows(arena, unit.tile, ability.range):
        for tile in diamond_row(arena, unit.tile, ability.range, y):
            if suits_target(state, unit, ability, tile) and can_aim(
                arena, ability, unit.tile, tile
            ):
                actions[count] = pack(USE, index, slot, tile)
                count += 1
    return count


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
    state.occupant[unit.tile], state.occupant[tile] = NONE, index
    unit.tile = tile


@inlined
def _hit(arena: Arena, state: State, index: int, missile: int, other: int) -> None:
    unit, target = state.units[index], state.units[other]
    unit.has_attacked = 1
    slot, power = unit.melee, melee_power(unit)
    if missile != NONE:
        slot, power = missile, arena.weapons[missile].strength + unit.attack_change
        has_moved = unit.has_moved != 0
        needed = roll_needed(arena, arena.weapons[missile], unit.tile, target.tile, has_moved)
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
    for other in range(len(state.units)):
        area |= int(distance(arena, state.units[other].tile, tile) <= ability.radius) << other
    origin = tile if ability.shoves_from_centre else unit.tile
    cast(arena, state, index, ability.first_effect, ability.end_effect, area, tile, origin)
    _judge(state)


@inlined
def _judge(state: State) -> None:
    status, standing = state.status[0], 0
    for index in range(len(state.units)):
        standing |= int(state.units[index].health > 0) << state.units[index].team
    if standing == 0:
        status.reason = MUTUAL_DEFEAT
    elif standing != 0b11:
        status.winner, status.reason = standing >> 1, ELIMINATED


@inlined
def _end_turn(arena: Arena, state: State) -> None:
    status = state.status[0]
    completes_round, next_team = status.active != status.first, 1 - status.active
    if completes_round:
        _complete_round(arena, state)
    if status.reason != NONE:
        return
    for index in range(len(state.units)):
        if state.units[index].lasting > 0:
            tick(state, index, next_team)
    _judge(state)
    if status.reason != NONE:
        return
    status.round += completes_round
    status.active = next_team
    for index in members(arena, next_team):
        unit = state.units[index]
        if unit.health > 0:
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

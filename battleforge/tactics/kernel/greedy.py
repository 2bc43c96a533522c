"""The `greedy` bot: it plans both actions of every unit, plays the best plan, and looks again."""

from typing import NamedTuple

import numpy as np

from battleforge.tactics.kernel.chance import uniform
from battleforge.tactics.kernel.jit import compiled, inlined
from battleforge.tactics.kernel.judgement import (
    WHIM,
    Mind,
    benefit,
    blast_power,
    damage_rate,
    footing,
    harm,
)
from battleforge.tactics.kernel.layout import (
    ALLY,
    APPLY_BUFF,
    ATTACK,
    END,
    ENEMY,
    MOVE,
    NONE,
    SELF,
    USE,
    Arena,
    Array,
    Record,
    State,
    Walk,
    record,
)
from battleforge.tactics.kernel.movement import diamond_row, diamond_rows, distance, forget, spread
from battleforge.tactics.kernel.rules import damage_to, members, pack, reached_team, suits_target

TIE_BREAK = 1e-7  # a random share of this is added to a value, so that equals are equally likely
RALLY_FIRST = 1e6  # a bonus is of use only before the attack that it helps

_PLAN = record(gain=np.float64, first=np.int64, second=np.int64, is_rally=np.bool_)


class Desk(NamedTuple):
    """Room for planning."""

    plan: Array  # one row: the best so far for the unit in hand
    reach: Array  # [unit, :]: its own tile, then those one move away, then two
    via: Array  # like `reach`: where the first of two moves ends
    area: Array  # by tile: what the ability in hand does to others if centred there
    marked: Array  # by tile: whether it is among `centres`
    centres: Array


def new_desk(units: int, tiles: int) -> Desk:
    return Desk(
        plan=np.zeros(1, _PLAN),
        reach=np.zeros((units, tiles), np.int32),
        via=np.zeros((units, tiles), np.int32),
        area=np.zeros(tiles, np.float64),
        marked=np.zeros(tiles, np.bool_),
        centres=np.zeros(tiles, np.int32),
    )


@compiled
def choose(
    arena: Arena, state: State, mind: Mind, desk: Desk, walk: Walk, weights: Record
) -> tuple[int, int]:
    """The next action, and the one that follows it or NONE."""
    team, plan = state.status[0].active, desk.plan[0]
    for index in members(arena, team):
        if _can_act(state.units[index]):
            _survey(arena, state, mind, desk, walk, index)
    for enemy in members(arena, 1 - team):
        if state.units[enemy].health > 0:
            team_damage = _team_damage(arena, state, mind, enemy)
            mind.views[enemy].rate = damage_rate(mind, weights, state.units[enemy], team_damage)
    best, first, second = 0.0, END, NONE
    for index in members(arena, team):
        if _can_act(state.units[index]):
            _plan_unit(arena, state, mind, desk, weights, index)
            urgency = plan.gain + (RALLY_FIRST if plan.is_rally else 0.0)
            if urgency > best:
                best, first, second = urgency, plan.first, plan.second
    return first, second


@inlined
def _can_act(unit: Record) -> bool:
    return bool(unit.health > 0 and unit.actions_left > 0)


@inlined
def _survey(arena: Arena, state: State, mind: Mind, desk: Desk, walk: Walk, index: int) -> None:
    """Find where a unit can go, and how near to each enemy it can get and still act."""
    unit, view, reach = state.units[index], mind.views[index], desk.reach[index]
    reach[0] = unit.tile
    view.far = 1
    for move in range(unit.actions_left):
        view.far = spread(arena, state.occupant, walk, reach, view.far, unit.speed)
        if move == 0:
            view.near = view.far
    for position in range(view.near, view.far):
        desk.via[index, position] = walk.via[reach[position]]
    forget(walk, reach, view.far)
    for enemy in members(arena, 1 - unit.team):
        if state.units[enemy].health > 0:
            gap = arena.width + arena.height
            for position in range(view.near if unit.actions_left > 1 else 1):
                gap = min(gap, distance(arena, reach[position], state.units[enemy].tile))
            mind.gap[index, enemy] = gap


@inlined
def _team_damage(arena: Arena, state: State, mind: Mind, enemy: int) -> int:
    """The most that the team, all together, could do to this enemy in what is left of the turn."""
    target, total = state.units[enemy], 0
    for index in members(arena, 1 - target.team):
        unit = state.units[index]
        if not _can_act(unit):
            continue
        hit = blast = 0
        if not unit.has_attacked and mind.gap[index, enemy] == 1:
            hit = damage_to(arena, target, unit.attack + unit.bonus)
        power = blast_power(arena, unit, mind.gap[index, enemy])
        if not unit.has_used_ability and power != NONE:
            blast = damage_to(arena, target, power)
        has_time_for_both = unit.actions_left > 1 and distance(arena, unit.tile, target.tile) == 1
        total += hit + blast if has_time_for_both else max(hit, blast)
    return total


@inlined
def _offer(plan: Record, gain: float, first: int, second: int, is_rally: bool) -> None:
    if gain > plan.gain:
        plan.gain, plan.first, plan.second, plan.is_rally = gain, first, second, is_rally


@compiled
def _plan_unit(
    arena: Arena, state: State, mind: Mind, desk: Desk, weights: Record, index: int
) -> None:
    """Leave in `desk.plan` the unit's best use of its actions; a gain of 0 means to stay put."""
    unit, view, plan = state.units[index], mind.views[index], desk.plan[0]
    plan.gain, plan.is_rally = 0.0, False
    has_two = unit.actions_left > 1
    here = (
        footing(arena, state, mind, weights, index, unit.tile) + WHIM
    )  # a whim alone moves nobody
    best_step = 0.0
    for position in range(1, view.far):
        tile = desk.reach[index, position]
        gain = footing(arena, state, mind, weights, index, tile) - here
        move = pack(MOVE, index, 0, tile)
        if position >= view.near:
            _offer(plan, gain - WHIM, pack(MOVE, index, 0, desk.via[index, position]), move, False)
            continue
        _offer(plan, gain, move, NONE, False)
        if has_two:
            best_step = max(best_step, gain)
            hit, attack = _best_attack(arena, state, mind, weights, index, tile)
            if hit > 0:
                _offer(plan, gain + hit, move, attack, False)
    hit, attack = _best_attack(arena, state, mind, weights, index, unit.tile)
    if hit > 0:
        _offer(plan, hit + best_step, attack, NONE, False)
    if unit.has_used_ability:
        return
    for slot in range(unit.first_ability, unit.end_ability):
        is_rally = arena.abilities[slot].effect == APPLY_BUFF
        count, most, own = _aim(arena, state, mind, desk, weights, index, slot)
        for position in range(view.near if has_two else 1):
            tile = desk.reach[index, position]
            if position == 0:
                rest = max(best_step, hit) if has_two else 0.0
            else:
                rest = footing(arena, state, mind, weights, index, tile) - here
            # To gain from its own bonus, a unit needs its other action for the attack.
            for_self = 0.0 if is_rally and not (position == 0 and has_two and hit > 0) else own
            if most + for_self <= 0 or most + max(for_self, 0.0) + rest + TIE_BREAK <= plan.gain:
                continue
            value, centre = _best_centre(arena, desk, arena.abilities[slot], count, tile, for_self)
            if value <= TIE_BREAK:
                continue
            use = pack(USE, index, slot, centre)
            gain = value + rest + TIE_BREAK * uniform(mind.stream)
            if position > 0:
                _offer(plan, gain, pack(MOVE, index, 0, tile), use, is_rally)
            elif has_two and hit > best_step and not is_rally:
                _offer(plan, gain, attack, NONE, False)  # the ability is aimed after the attack
            else:
                _offer(plan, gain, use, NONE, is_rally)
        for position in range(count):
            desk.area[desk.centres[position]], desk.marked[desk.centres[position]] = 0.0, False


@inlined
def _best_attack(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tile: int
) -> tuple[float, int]:
    unit, best, action = state.units[index], 0.0, NONE
    if unit.has_attacked:
        return best, action
    for side in range(4):
        beside = arena.neighbours[tile, side]
        other = NONE if beside == NONE else state.occupant[beside]
        if other != NONE and state.units[other].team != unit.team:
            value = harm(arena, state, mind, weights, other, unit.attack + unit.bonus)
            value += TIE_BREAK * uniform(mind.stream)
            if value > best:
                best, action = value, pack(ATTACK, index, 0, beside)
    return best, action


@inlined
def _aim(
    arena: Arena, state: State, mind: Mind, desk: Desk, weights: Record, index: int, slot: int
) -> tuple[int, float, float]:
    """Map what an ability would do to other units for each centre.

    Returns the number of centres, the best value among them, and the worth to the caster itself.
    The centres that may be named from elsewhere are the `marked` ones.
    """
    caster, ability = state.units[index], arena.abilities[slot]
    carry = caster.speed + ability.range + ability.radius
    count, most, own = 0, 0.0, 0.0
    for other in members(arena, reached_team(ability, caster)):
        unit = state.units[other]
        if unit.health == 0 or distance(arena, caster.tile, unit.tile) > carry:
            continue
        value = benefit(arena, state, mind, weights, ability, other)
        if other == index:
            own = value
            value = 0.0  # the caster may move first, so `_best_centre` adds its share
        if value == 0 and (other != index or own == 0):
            continue
        for y in diamond_rows(arena, unit.tile, ability.radius):
            for tile in diamond_row(arena, unit.tile, ability.radius, y):
                if not desk.marked[tile]:
                    desk.marked[tile], desk.centres[count] = True, tile
                    desk.area[tile] = TIE_BREAK * uniform(mind.stream)
                    count += 1
                desk.area[tile] += value
    for position in range(count):
        tile = desk.centres[position]
        most = max(most, desk.area[tile])
        is_own_tile = tile == caster.tile and ability.target in (SELF, ALLY)
        desk.marked[tile] = suits_target(state, caster, ability, tile) and not is_own_tile
    return count, most, own


@inlined
def _best_centre(
    arena: Arena, desk: Desk, ability: Record, count: int, tile: int, for_self: float
) -> tuple[float, int]:
    """The best tile to name, for a caster that stands on `tile`."""
    best, centre = 0.0, NONE
    if ability.target != ENEMY:
        best, centre = desk.area[tile] + for_self, tile
    for position in range(count):
        candidate = desk.centres[position]
        gap = distance(arena, tile, candidate)
        if desk.marked[candidate] and gap <= ability.range:
            value = desk.area[candidate] + (for_self if gap <= ability.radius else 0.0)
            if value > best:
                best, centre = value, candidate
    return best, centre

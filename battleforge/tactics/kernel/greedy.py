"""The `greedy` bot: it plans both actions of every unit, plays the best plan, and looks again."""

from typing import NamedTuple

import numpy as np

from battleforge.tactics.kernel.chance import uniform
from battleforge.tactics.kernel.footing import footing, note_commitments, weigh_enemies
from battleforge.tactics.kernel.jit import compiled, inlined
from battleforge.tactics.kernel.judgement import benefit, damage_rate, harm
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
from battleforge.tactics.kernel.mind import WHIM, Mind
from battleforge.tactics.kernel.movement import diamond_row, diamond_rows, distance, forget, spread
from battleforge.tactics.kernel.rules import (
    damage_to,
    members,
    pack,
    reached_team,
    suits_target,
    unpack,
)

TIE_BREAK = 1e-7  # a random share of this is added to a value, so that equals are equally likely
RALLY_FIRST = 1e6  # a bonus is of use only before the attack that it helps

_PLAN = record(
    gain=np.float64,  # over doing nothing
    first=np.int64,
    second=np.int64,
    is_rally=np.bool_,
    here=np.float64,  # the footing where the unit stands
    best_step=np.float64,  # the gain from a move that follows another action
    hit=np.float64,  # the worth of `attack`
    attack=np.int64,  # the best from where it stands
)


class Desk(NamedTuple):
    """Room for planning."""

    plans: Array  # by unit
    reach: Array  # [unit, :]: its own tile, then those one move away, then two
    via: Array  # like `reach`: where the first of two moves ends
    area: Array  # by tile: what the ability in hand does to others if centred there
    marked: Array  # by tile: whether it is among `centres`
    centres: Array


def new_desk(units: int, tiles: int) -> Desk:
    return Desk(
        plans=np.zeros(units, _PLAN),
        reach=np.zeros((units, tiles + 1), np.int32),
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
    team = state.status[0].active
    _notice_changes(state, mind)
    for index in members(arena, team):
        if _can_act(state.units[index]):
            _survey(arena, state, mind, desk, walk, index)
    for enemy in members(arena, 1 - team):
        if state.units[enemy].health > 0:
            team_damage = _team_damage(arena, state, mind, enemy)
            mind.views[enemy].rate = damage_rate(mind, weights, state.units[enemy], team_damage)
    note_commitments(arena, state, mind)
    # Bonuses come second, since they are only for those who mean to attack.
    for is_rally in (False, True):
        for index in members(arena, team):
            unit, plan = state.units[index], desk.plans[index]
            if not _can_act(unit):
                continue
            if not is_rally:
                _plan_moves(arena, state, mind, desk, weights, index)
            for slot in range(unit.first_ability, unit.end_ability):
                is_turn = (arena.abilities[slot].effect == APPLY_BUFF) == is_rally
                if is_turn and not unit.has_used_ability:
                    _plan_ability(arena, state, mind, desk, weights, index, slot)
            if not is_rally:
                kinds = unpack(plan.first)[0], unpack(plan.second)[0]
                mind.views[index].will_attack = ATTACK in kinds
    best, first, second = 0.0, END, NONE
    for index in members(arena, team):
        plan = desk.plans[index]
        urgency = plan.gain + (RALLY_FIRST if plan.is_rally else 0.0)
        if _can_act(state.units[index]) and urgency > best:
            best, first, second = urgency, plan.first, plan.second
    return first, second


@inlined
def _can_act(unit: Record) -> bool:
    return bool(unit.health > 0 and unit.actions_left > 0)


@inlined
def _notice_changes(state: State, mind: Mind) -> None:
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
def _survey(arena: Arena, state: State, mind: Mind, desk: Desk, walk: Walk, index: int) -> None:
    """Find where a unit can go, and how near to each enemy it can get and still act."""
    unit, view, reach = state.units[index], mind.views[index], desk.reach[index]
    if view.surveyed == unit.actions_left:
        return
    if view.surveyed > unit.actions_left:
        view.far = view.near  # it has spent an action where it stands
    else:
        _find_reach(arena, state, mind, desk, walk, index)
    view.surveyed = unit.actions_left
    for enemy in members(arena, 1 - unit.team):
        if state.units[enemy].health > 0:
            gap = arena.width + arena.height
            for position in range(view.near if unit.actions_left > 1 else 1):
                gap = min(gap, distance(arena, state.units[enemy].tile, reach[position]))
            mind.gap[index, enemy] = gap


@inlined
def _find_reach(arena: Arena, state: State, mind: Mind, desk: Desk, walk: Walk, index: int) -> None:
    unit, view, reach = state.units[index], mind.views[index], desk.reach[index]
    reach[0] = unit.tile
    view.far = 1
    for move in range(unit.actions_left):
        view.far = spread(arena, state.occupant, walk, reach, view.far, unit.speed)
        if move == 0:
            view.near = view.far
    for position in range(view.near, view.far):
        desk.via[index, position] = walk.marks[reach[position]].via
    forget(walk, reach, view.far)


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
        power = arena.blasts[index, mind.gap[index, enemy]]
        if not unit.has_used_ability and power != NONE:
            blast = damage_to(arena, target, power)
        has_time_for_both = unit.actions_left > 1 and distance(arena, unit.tile, target.tile) == 1
        total += hit + blast if has_time_for_both else max(hit, blast)
    return total


@inlined
def _offer(plan: Record, gain: float, first: int, second: int, is_rally: bool) -> None:
    if gain > plan.gain:
        plan.gain, plan.first, plan.second, plan.is_rally = gain, first, second, is_rally


@inlined
def _plan_moves(
    arena: Arena, state: State, mind: Mind, desk: Desk, weights: Record, index: int
) -> None:
    """Begin a unit's plan with the best that it can do by moving and attacking."""
    unit, view, plan = state.units[index], mind.views[index], desk.plans[index]
    plan.gain, plan.first, plan.second, plan.is_rally, plan.best_step = 0.0, NONE, NONE, False, 0.0
    weigh_enemies(arena, state, mind, weights, index, desk.reach[index, : view.far])
    # Staying put gets the greatest whim, so that a whim alone moves nobody.
    plan.here = footing(arena, state, mind, weights, index, unit.tile) + WHIM
    for position in range(1, view.far):
        tile = desk.reach[index, position]
        gain = footing(arena, state, mind, weights, index, tile) - plan.here
        move = pack(MOVE, index, 0, tile)
        if position >= view.near:
            _offer(plan, gain - WHIM, pack(MOVE, index, 0, desk.via[index, position]), move, False)
            continue
        _offer(plan, gain, move, NONE, False)
        if unit.actions_left > 1:
            plan.best_step = max(plan.best_step, gain)
            hit, attack = _best_attack(arena, state, mind, weights, index, tile)
            if hit > 0:
                _offer(plan, gain + hit, move, attack, False)
    plan.hit, plan.attack = _best_attack(arena, state, mind, weights, index, unit.tile)
    if plan.hit > 0:
        _offer(plan, plan.hit + plan.best_step, plan.attack, NONE, False)


@inlined
def _plan_ability(
    arena: Arena, state: State, mind: Mind, desk: Desk, weights: Record, index: int, slot: int
) -> None:
    """Improve a unit's plan, if it can, by using this ability here or after a move."""
    ability, plan = arena.abilities[slot], desk.plans[index]
    has_two, is_rally = state.units[index].actions_left > 1, ability.effect == APPLY_BUFF
    count, most, own = _aim(arena, state, mind, desk, weights, index, slot)
    for position in range(mind.views[index].near if has_two else 1):
        tile = desk.reach[index, position]
        if position == 0:
            rest = max(plan.best_step, plan.hit) if has_two else 0.0
        else:
            rest = footing(arena, state, mind, weights, index, tile) - plan.here
        # To gain from its own bonus, a unit needs its other action for the attack.
        for_self = 0.0 if is_rally and not (position == 0 and has_two and plan.hit > 0) else own
        at_best = most + max(for_self, 0.0)
        if at_best <= TIE_BREAK or at_best + rest + TIE_BREAK <= plan.gain:
            continue
        value, centre = _best_centre(arena, desk, ability, count, tile, for_self)
        if value <= TIE_BREAK:
            continue
        use, gain = pack(USE, index, slot, centre), value + rest + TIE_BREAK * uniform(mind.stream)
        if position > 0:
            _offer(plan, gain, pack(MOVE, index, 0, tile), use, is_rally)
        elif has_two and plan.hit > plan.best_step and not is_rally:
            _offer(plan, gain, plan.attack, NONE, False)  # the ability is aimed after the attack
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
        other = state.occupant[beside]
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

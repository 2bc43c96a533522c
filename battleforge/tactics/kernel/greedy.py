"""The `greedy` bot: it plans both actions of every unit, plays the best plan, and looks again."""

from battleforge.tactics.kernel.aiming import plan_ability
from battleforge.tactics.kernel.appraisal import hit_worth
from battleforge.tactics.kernel.chance import uniform
from battleforge.tactics.kernel.desk import TIE_BREAK, Desk, offer
from battleforge.tactics.kernel.fieldcraft import plan_fieldcraft
from battleforge.tactics.kernel.footing import (
    footing,
    hiding_worth,
    note_commitments,
    weigh_enemies,
)
from battleforge.tactics.kernel.jit import compiled, inlined
from battleforge.tactics.kernel.judgement import damage_rate
from battleforge.tactics.kernel.layout import (
    ANY_TIME,
    ATTACK,
    CHARGE,
    EARLY,
    END,
    LATE,
    MOVE,
    NONE,
    RUN,
    SHOOT,
    Arena,
    Record,
    State,
    Walk,
)
from battleforge.tactics.kernel.mind import WHIM, Mind
from battleforge.tactics.kernel.movement import distance
from battleforge.tactics.kernel.packing import pack, unpack
from battleforge.tactics.kernel.queries import (
    can_act,
    can_attack,
    damage_to,
    is_ready,
    is_rushed,
    melee_power,
    members,
)
from battleforge.tactics.kernel.skirmish import enemy_beside
from battleforge.tactics.kernel.survey import approach, notice_changes, survey
from battleforge.tactics.kernel.threats import blast_damage, is_archer, shot_threat

PRECEDENCE = 1e6


@compiled
def choose(
    arena: Arena, state: State, mind: Mind, desk: Desk, walk: Walk, weights: Record
) -> tuple[int, int]:
    """The next action, and the one that follows it or NONE."""
    team = state.status[0].active
    notice_changes(state, mind)
    for index in members(arena, team):
        if can_act(state.units[index]):
            survey(arena, state, mind, desk, walk, index)
    for enemy in members(arena, 1 - team):
        if state.units[enemy].health > 0:
            team_damage = _team_damage(arena, state, mind, enemy)
            mind.views[enemy].rate = damage_rate(mind, weights, state.units[enemy], team_damage)
    note_commitments(arena, state, mind)
    # What helps an attack comes second, since it is only for those who mean to attack.
    for sets_up in (False, True):
        for index in members(arena, team):
            unit, plan = state.units[index], desk.plans[index]
            if not can_act(unit):
                continue
            if not sets_up:
                _plan_moves(arena, state, mind, desk, weights, index)
                if arena.is_skirmish:
                    plan_fieldcraft(arena, state, mind, desk, weights, index)
            for slot in range(unit.first_ability, unit.end_ability):
                is_turn = (arena.abilities[slot].timing == EARLY) == sets_up
                if is_turn and not unit.has_used_ability and is_ready(state, slot):
                    plan_ability(arena, state, mind, desk, weights, index, slot)
            if not sets_up:
                kinds = unpack(plan.first)[0], unpack(plan.second)[0]
                mind.views[index].will_attack = ATTACK in kinds or SHOOT in kinds
                mind.views[index].will_move = kinds[0] in (MOVE, RUN, CHARGE)
    best, first, second = 0.0, END, NONE
    for index in members(arena, team):
        plan = desk.plans[index]
        urgency = plan.gain + (PRECEDENCE if plan.timing == EARLY else 0.0)
        if plan.timing == LATE and plan.gain < weights.hold:  # more may be clearing the objective
            urgency /= PRECEDENCE
        if can_act(state.units[index]) and urgency > best:
            best, first, second = urgency, plan.first, plan.second
    return first, second


@inlined
def _team_damage(arena: Arena, state: State, mind: Mind, enemy: int) -> int:
    """The most that the team, all together, could do to this enemy in what is left of the turn."""
    target, total = state.units[enemy], 0
    for index in members(arena, 1 - target.team):
        unit = state.units[index]
        if not can_act(unit):
            continue
        hit = blast = 0
        if can_attack(unit) and mind.gap[index, enemy] == 1:
            hit = damage_to(arena, target, melee_power(unit) + unit.bonus)
        if is_archer(unit) and not (unit.has_attacked or is_rushed(unit) or target.is_hidden):
            hit = max(hit, int(shot_threat(arena, unit, unit.tile, target, target.tile)))
        if not unit.has_used_ability:
            strongest = mind.blasts[index, mind.gap[index, enemy]]
            blast = blast_damage(strongest, target.defense, arena.tiles[target.tile].defense)
        has_time_for_both = unit.actions_left > 1 and distance(arena, unit.tile, target.tile) == 1
        total += hit + blast if has_time_for_both else max(hit, blast)
    return total


@inlined
def _plan_moves(
    arena: Arena, state: State, mind: Mind, desk: Desk, weights: Record, index: int
) -> None:
    """Begin a unit's plan with the best that it can do by moving and attacking."""
    unit, view, plan = state.units[index], mind.views[index], desk.plans[index]
    plan.gain, plan.first, plan.second, plan.timing = 0.0, NONE, NONE, ANY_TIME
    plan.best_step = plan.cover = 0.0
    weigh_enemies(arena, state, mind, weights, index, desk.reach[index, : view.far])
    # Staying put gets the greatest whim, so that a whim alone moves nobody.
    plan.here = footing(arena, state, mind, weights, index, unit.tile) + WHIM
    if unit.is_hidden:
        plan.cover = max(0.0, hiding_worth(arena, state, mind, weights, index, unit.tile))
        plan.here += plan.cover
    for position in range(1, view.far):
        tile = desk.reach[index, position]
        gain = footing(arena, state, mind, weights, index, tile) - plan.here
        if position >= view.near and not view.can_dash:
            halfway = pack(MOVE, index, 0, desk.via[index, position])
            offer(plan, gain - WHIM, halfway, pack(MOVE, index, 0, tile), ANY_TIME)
            continue
        move = approach(arena, state, mind, index, position, tile)
        if move == NONE:
            continue
        offer(plan, gain - WHIM * (position >= view.near), move, NONE, ANY_TIME)
        if unit.actions_left > 1:
            if position < view.near:
                plan.best_step = max(plan.best_step, gain)
            hit, attack = _best_attack(arena, state, mind, weights, index, tile)
            if hit > 0:
                offer(plan, gain + hit, move, attack, ANY_TIME)
    plan.hit, plan.attack = _best_attack(arena, state, mind, weights, index, unit.tile)
    if plan.hit > 0:
        offer(plan, plan.hit + plan.best_step, plan.attack, NONE, ANY_TIME)


@inlined
def _best_attack(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tile: int
) -> tuple[float, int]:
    unit, best, action = state.units[index], 0.0, NONE
    if not can_attack(unit):
        return best, action
    for side in range(4):
        other = enemy_beside(arena, state, unit, tile, side)
        if other != NONE:
            power = melee_power(unit)
            value = hit_worth(arena, state, mind, weights, index, tile, unit.melee, power, other)
            value += TIE_BREAK * uniform(mind.stream)
            if value > best:
                best, action = value, pack(ATTACK, index, 0, state.units[other].tile)
    return best, action

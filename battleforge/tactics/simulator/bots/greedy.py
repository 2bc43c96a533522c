"""The `greedy` bot: it plans both actions of every unit, plays the best plan, and looks again."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import where
from battleforge.tactics.simulator.bots.buffers import HALFWAY, TIE_BREAK, Desk
from battleforge.tactics.simulator.bots.planning.plan_ability import plan_ability
from battleforge.tactics.simulator.bots.planning.plan_moves import plan_moves
from battleforge.tactics.simulator.bots.planning.plan_skirmish import plan_fieldcraft
from battleforge.tactics.simulator.bots.planning.reach import (
    halfway,
    note_damage,
    notice_changes,
    survey,
)
from battleforge.tactics.simulator.bots.values.tile_value import note_commitments
from battleforge.tactics.simulator.bots.values.unit_value import damage_rate, size_up
from battleforge.tactics.simulator.bots.weights import Mind
from battleforge.tactics.simulator.encoding.layout import (
    ATTACK,
    CHARGE,
    EARLY,
    END,
    LATE,
    MOVE,
    NONE,
    RUN,
    SHOOT,
    USE,
    Arena,
    Record,
    State,
)
from battleforge.tactics.simulator.encoding.packing import unpack
from battleforge.tactics.simulator.rules.dice import uniform
from battleforge.tactics.simulator.rules.queries import can_act, everyone, is_ready

PRECEDENCE = 1e6


@inlined
def look_afresh(mind: Mind) -> None:
    """Call this as a turn begins, and whenever the bot has not made the last move itself."""
    mind.turn[0].judged_with = NONE


@compiled
def choose(arena: Arena, state: State, mind: Mind, desk: Desk, weights: Record) -> tuple[int, int]:
    """The next action, and the one that follows it or NONE."""
    team, turn, able = state.status[0].active, mind.turn[0], 0
    for index in each_bit(state.living[team]):
        able |= can_act(state.units[index]) << index
    if not able:
        return END, NONE
    if turn.judged_with != everyone(state):
        size_up(arena, state, mind, weights)
    notice_changes(arena, state, mind, desk)
    note_commitments(arena, state, mind)
    # Once all have a plan, only the most urgent is made again, until a fresh one is in the lead.
    stale, chosen = able, NONE
    wanted = 1 << _most_urgent(desk, weights, able, stale) if turn.has_plans else able
    turn.has_plans = True
    while wanted & stale:
        for index in each_bit(wanted):
            if mind.views[index].surveyed != state.units[index].actions_left:
                survey(arena, state, mind, desk, index)
            note_damage(arena, state, mind, index)
        if stale == able:
            _rate_enemies(state, mind, weights, able)
        _plan(arena, state, mind, desk, weights, wanted)
        stale ^= wanted
        chosen = _most_urgent(desk, weights, able, stale)
        if chosen == NONE:
            return END, NONE
        wanted = 1 << chosen
    plan = desk.plans[chosen]
    if _upsets(arena, state, plan.first) or _upsets(arena, state, plan.second):
        look_afresh(mind)
    if plan.first == HALFWAY:
        return halfway(arena, state, mind, desk, chosen, unpack(plan.second)[3]), plan.second
    return plan.first, plan.second


@inlined
def _upsets(arena: Arena, state: State, action: int) -> bool:
    """Whether an action may change a stat, move another unit or use up an ability."""
    kind, index, slot, _ = unpack(action)
    if kind == USE:
        return bool(arena.abilities[slot].upsets or arena.abilities[slot].is_limited)
    weapon = slot if kind == SHOOT else state.units[index].melee if kind == ATTACK else NONE
    return bool(weapon != NONE and arena.weapons[weapon].upsets)


@inlined
def _most_urgent(desk: Desk, weights: Record, able: int, stale: int) -> int:
    """NONE if no unit has anything to do, by a fresh plan."""
    best, chosen = 0.0, NONE
    for index in each_bit(able):
        plan = desk.plans[index]
        # Even an empty plan gets another look, once it is stale.
        urgency = (plan.gain + TIE_BREAK * (stale >> index & 1)) * plan.haste
        urgency += where(plan.timing == EARLY, PRECEDENCE, 0.0)
        if plan.timing == LATE and plan.gain < weights.hold:  # more may be clearing the objective
            urgency /= PRECEDENCE
        best, chosen = max(best, urgency), where(urgency > best, index, chosen)
    return chosen


@inlined
def _rate_enemies(state: State, mind: Mind, weights: Record, able: int) -> None:
    for other in each_bit(state.living[1 - state.status[0].active]):
        team_damage = 0
        for index in each_bit(able):
            team_damage += mind.pairs[index, other].damage
        mind.views[other].rate = damage_rate(mind, weights, state.units[other], team_damage)


@inlined
def _plan(arena: Arena, state: State, mind: Mind, desk: Desk, weights: Record, units: int) -> None:
    # What helps an attack comes second, since it is only for those who mean to attack.
    for sets_up in (False, True):
        for index in each_bit(units):
            unit, plan, view = state.units[index], desk.plans[index], mind.views[index]
            mind.turn[0].plan += 1
            if not sets_up:
                plan_moves(arena, state, mind, desk, weights, index)
                if arena.is_skirmish:
                    plan_fieldcraft(arena, state, mind, desk, weights, index)
            for slot in range(unit.first_ability, unit.end_ability):
                is_turn = (arena.abilities[slot].timing == EARLY) == sets_up
                if is_turn and not unit.has_used_ability and is_ready(state, slot):
                    plan_ability(arena, state, mind, desk, weights, index, slot)
            if not sets_up:
                kinds = unpack(plan.first)[0], unpack(plan.second)[0]
                plan.haste = 1 + (TIE_BREAK + weights.disorder) * uniform(mind.stream) ** 2
                view.will_attack = ATTACK in kinds or SHOOT in kinds
                view.will_move = plan.first == HALFWAY or kinds[0] in (MOVE, RUN, CHARGE)

"""What `greedy` thinks that a unit, a hit, a heal or a bonus is worth.

Everything is judged from the catalog's numbers, never from an id. Values are in units of a
typical hit, so that the same weights suit a catalog with 10 health and one with 1,000.
"""

import numpy as np

from battleforge.tactics.kernel.chance import uniform
from battleforge.tactics.kernel.jit import compiled, inlined
from battleforge.tactics.kernel.layout import (
    APPLY_BUFF,
    DEAL_DAMAGE,
    NONE,
    RESTORE_HEALTH,
    Arena,
    Record,
    State,
)
from battleforge.tactics.kernel.mind import LONGEST_LULL, MATCH_POINT, PATIENCE, Mind
from battleforge.tactics.kernel.rules import damage, damage_to, members, restored


@compiled
def size_up(arena: Arena, state: State, mind: Mind, weights: Record) -> None:
    """Judge every living unit afresh: at the start of a turn, and after a kill."""
    status, turn = state.status[0], mind.turn[0]
    turn.thought += 1
    turn.enemy_heal = _strongest(arena, state, 1 - status.active, RESTORE_HEALTH)
    turn.enemy_bonus = _strongest(arena, state, 1 - status.active, APPLY_BUFF)
    total, living, bloodshed = 0.0, 0, 0.0
    for index in range(len(state.units)):
        bloodshed += state.units[index].damage_taken / state.units[index].max_health
        if state.units[index].health > 0:
            mind.views[index].worth = _output(arena, state, weights, state.units[index])
            mind.views[index].rate = weights.chip
            total += mind.views[index].worth
            living += 1
    turn.typical_hit = total / living
    lateness = min(1.0, status.round / PATIENCE)
    lull = max(0.0, status.round - bloodshed / turn.typical_hit) / LONGEST_LULL
    turn.wariness = max(0.0, 1 - max(lateness, lull**2))
    for index in range(len(state.units)):
        unit, view = state.units[index], mind.views[index]
        if unit.health > 0:
            view.worth = 1 + view.worth / turn.typical_hit
            wander = weights.restless * lateness**2
            view.worth *= np.exp(wander * (2 * uniform(mind.stream) - 1))
            view.own_worth = view.worth
    if arena.objective != NONE:
        _weigh_objective(arena, state, mind, weights)
    for index in members(arena, status.active):
        for other in members(arena, 1 - status.active):
            if state.units[other].health > 0:
                attack = state.units[index].attack
                mind.appeal[index, other] = harm(arena, state, mind, weights, other, attack)


@inlined
def _weigh_objective(arena: Arena, state: State, mind: Mind, weights: Record) -> None:
    status, turn, holder = state.status[0], mind.turn[0], state.occupant[arena.objective]
    is_match_point = max(status.tally[0], status.tally[1]) + 1 == arena.hold_rounds
    turn.hold = weights.hold * (MATCH_POINT if is_match_point else 1.0)
    if holder == NONE:
        return
    team = state.units[holder].team
    rounds_to_go = arena.hold_rounds - status.tally[team]
    stake = weights.holder_worth * (MATCH_POINT if rounds_to_go == 1 else 0.5 + 1 / rounds_to_go)
    mind.views[holder].worth += stake
    if team != status.active:
        turn.wariness /= 1 + weights.desperation / rounds_to_go


@inlined
def _strongest(arena: Arena, state: State, team: int, effect: int) -> int:
    value = 0
    for index in members(arena, team):
        unit = state.units[index]
        for slot in range(unit.first_ability, unit.end_ability):
            if unit.health > 0 and arena.abilities[slot].effect == effect:
                value = max(value, arena.abilities[slot].value)
    return value


@inlined
def damage_rate(mind: Mind, weights: Record, target: Record, team_damage: int) -> float:
    """What damage to an enemy counts for, given all that the team can still do to it this turn."""
    if team_damage >= target.health:
        return float(weights.finish)
    wounds = target.max_health - target.health + team_damage
    undone = min(1.0, mind.turn[0].enemy_heal / max(1, wounds))
    return float(weights.chip * (1 - undone + undone * weights.wasted))


@inlined
def _output(arena: Arena, state: State, weights: Record, unit: Record) -> float:
    """The share of a unit's health that this one can take away, or give back, in a turn."""
    hit = _mean_share(arena, state, 1 - unit.team, True, unit.attack)
    best = 0.0
    for slot in range(unit.first_ability, unit.end_ability):
        ability = arena.abilities[slot]
        breadth = 1 + 0.25 * min(ability.radius, 4)
        if ability.effect == DEAL_DAMAGE:
            share = _mean_share(arena, state, 1 - unit.team, True, ability.value)
            share *= weights.blaster_worth
        elif ability.effect == RESTORE_HEALTH:
            share = _mean_share(arena, state, unit.team, False, ability.value)
            share *= weights.healer_worth
        else:
            boosted = unit.attack + ability.value
            share = (_mean_share(arena, state, 1 - unit.team, True, boosted) - hit) / 2
        best = max(best, share * breadth)
    return hit + best


@compiled
def _mean_share(arena: Arena, state: State, team: int, is_damage: bool, value: int) -> float:
    total, count = 0.0, 0
    for index in members(arena, team):
        unit = state.units[index]
        if unit.health > 0:
            amount = damage(value, unit.defense, 0) if is_damage else value
            total += min(1.0, amount / unit.max_health)
            count += 1
    return total / count


@inlined
def harm(arena: Arena, state: State, mind: Mind, weights: Record, enemy: int, power: int) -> float:
    """The worth of a hit. It counts as a share of the health left, so the wounded come first."""
    target, view = state.units[enemy], mind.views[enemy]
    share = min(1.0, damage_to(arena, target, power) / target.health)
    rate = weights.finish if share == 1 else view.rate
    kill = weights.kill if share == 1 else 0.0
    return float(view.worth * (rate * share / mind.turn[0].typical_hit + kill))


@compiled
def benefit(
    arena: Arena, state: State, mind: Mind, weights: Record, ability: Record, index: int
) -> float:
    """The worth of an ability's effect on one unit."""
    unit = state.units[index]
    if ability.effect == DEAL_DAMAGE:
        return harm(arena, state, mind, weights, index, ability.value)
    if ability.effect == RESTORE_HEALTH:
        amount = restored(ability.value, unit.health, unit.max_health)
        share = amount / (unit.health + amount)
        return float(weights.heal * mind.views[index].worth * share / mind.turn[0].typical_hit)
    # A bonus is gone by the next turn, so it is worth what it adds to an attack still to come.
    if unit.actions_left == 0 or not mind.views[index].will_attack:
        return 0.0
    before = after = 0.0
    for enemy in members(arena, 1 - unit.team):
        if state.units[enemy].health > 0 and mind.gap[index, enemy] == 1:
            before = max(before, harm(arena, state, mind, weights, enemy, unit.attack + unit.bonus))
            after = max(
                after, harm(arena, state, mind, weights, enemy, unit.attack + ability.value)
            )
    return after - before

"""What `greedy` thinks that a unit, a hit, a heal or a bonus is worth.

Everything is judged from the catalog's numbers, never from an id. Values are in units of a
typical hit, so that the same weights suit a catalog with 10 health and one with 1,000.
"""

import numpy as np

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots.values.output import ability_output, note_outputs
from battleforge.tactics.simulator.bots.values.threats import chance_to_hit, is_archer, note_blasts
from battleforge.tactics.simulator.bots.weights import (
    DOOMED,
    LONGEST_LULL,
    MATCH_POINT,
    PATIENCE,
    Mind,
)
from battleforge.tactics.simulator.encoding.layout import (
    NONE,
    POISON,
    REGENERATE,
    Arena,
    Record,
    State,
)
from battleforge.tactics.simulator.rules.dice import uniform
from battleforge.tactics.simulator.rules.movement import distance
from battleforge.tactics.simulator.rules.queries import damage_to, everyone, is_clear, melee_power


@compiled
def size_up(arena: Arena, state: State, mind: Mind, weights: Record) -> None:
    """Judge every living unit afresh: at the start of a turn, and when any has changed much."""
    status, turn = state.status[0], mind.turn[0]
    turn.thought, turn.has_plans, turn.judged_with = turn.thought + 1, False, everyone(state)
    _note_abilities(arena, state, mind)
    note_outputs(arena, state, mind, weights)
    bloodshed = 0.0
    for index in range(len(state.units)):
        unit, view = state.units[index], mind.views[index]
        bloodshed += unit.damage_taken / unit.max_health
        view.surveyed = view.busy_with = 0
        view.will_attack = view.will_move = view.is_committed = False
        view.rate, view.is_loose = weights.chip, arena.is_skirmish
    lateness = min(1.0, status.round / PATIENCE)
    lull = max(0.0, status.round - bloodshed / turn.typical_hit) / LONGEST_LULL
    turn.wariness = max(0.0, 1 - max(lateness, lull**2))
    for index in each_bit(everyone(state)):
        unit, view = state.units[index], mind.views[index]
        view.worth = 1 + view.output / turn.typical_hit
        wander = weights.fancy + weights.restless * lateness**2
        view.worth *= np.exp(wander * (2 * uniform(mind.stream) - 1))
        view.own_worth = view.worth
        decline = per_turn(state, index, POISON) - per_turn(state, index, REGENERATE)
        if decline >= unit.health and unit.team != status.active:
            view.worth *= DOOMED
    turn.approach, turn.vigilance = weights.approach, 1.0
    if arena.is_skirmish:
        _weigh_skirmish(arena, state, mind, weights)
    if arena.objective != NONE:
        _weigh_objective(arena, state, mind, weights)
    for index in each_bit(state.living[status.active]):
        for other in each_bit(state.living[1 - status.active]):
            attack = melee_power(state.units[index])
            mind.pairs[index, other].appeal = _harm(arena, state, mind, weights, other, attack)


@inlined
def _weigh_skirmish(arena: Arena, state: State, mind: Mind, weights: Record) -> None:
    turn, more_archers = mind.turn[0], 0
    for index in each_bit(everyone(state)):
        unit = state.units[index]
        if is_archer(unit):
            more_archers += 1 if unit.team == state.status[0].active else -1
    turn.charge = weights.charge
    turn.vigilance = weights.vigilance * np.exp(weights.mood * (2 * uniform(mind.stream) - 1))
    turn.approach /= 1 + weights.holding_back * turn.wariness * max(0, more_archers) / turn.friends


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
def _note_abilities(arena: Arena, state: State, mind: Mind) -> None:
    turn, team = mind.turn[0], state.status[0].active
    turn.enemy_heal = turn.enemy_bonus = 0
    turn.friends = bit_count(state.living[team])
    for index in each_bit(everyone(state)):
        note_blasts(arena, state, mind, index)
    for index in each_bit(state.living[1 - team]):
        for slot in range(state.units[index].first_ability, state.units[index].end_ability):
            if state.readiness[slot].charges != 0:
                turn.enemy_heal = max(turn.enemy_heal, arena.abilities[slot].heal)
                turn.enemy_bonus = max(turn.enemy_bonus, arena.abilities[slot].bonus)


@inlined
def damage_rate(mind: Mind, weights: Record, target: Record, team_damage: int) -> float:
    """What damage to an enemy counts for, given all that the team can still do to it this turn."""
    if team_damage >= target.health + target.shield:
        return float(weights.finish)
    wounds = target.max_health - target.health + team_damage
    undone = min(1.0, mind.turn[0].enemy_heal / max(1, wounds))
    return float(weights.chip * (1 - undone + undone * weights.wasted))


@inlined
def per_turn(state: State, index: int, kind: int) -> int:
    """All of a unit's poison, or all of its regeneration."""
    total = 0
    for position in range(state.units[index].lasting):
        total += state.lasting[index, position].value * (
            state.lasting[index, position].type == kind
        )
    return total


@inlined
def loss(state: State, mind: Mind, weights: Record, index: int, wound: float) -> float:
    """The worth of damage. It counts as a share of the health left, so the wounded come first."""
    target, view = state.units[index], mind.views[index]
    share = min(1.0, wound / (target.health + target.shield))
    rate = weights.finish if share == 1 else view.rate
    kill = weights.kill if share == 1 else 0.0
    return float(view.worth * (rate * share / mind.turn[0].typical_hit + kill))


@inlined
def relief(mind: Mind, weights: Record, index: int, amount: float, health: int) -> float:
    share = amount / (health + amount)
    return float(weights.heal * mind.views[index].worth * share / mind.turn[0].typical_hit)


@inlined
def _harm(arena: Arena, state: State, mind: Mind, weights: Record, enemy: int, power: int) -> float:
    return loss(state, mind, weights, enemy, damage_to(arena, state.units[enemy], power))


@compiled
def attack_worth(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, bonus: int
) -> float:
    """The best attack or shot that a friend has in reach, with this bonus."""
    unit, best = state.units[index], 0.0
    for other in each_bit(state.living[1 - unit.team]):
        enemy = state.units[other]
        if mind.pairs[index, other].can_strike:
            best = max(best, _harm(arena, state, mind, weights, other, melee_power(unit) + bonus))
        for slot in range(unit.first_missile, unit.end_missile):
            weapon, is_seen = arena.weapons[slot], is_clear(arena, unit.tile, enemy.tile)
            gap = distance(arena, unit.tile, enemy.tile)
            chance = is_seen * chance_to_hit(arena, weapon, gap, enemy.tile, False)
            power = weapon.strength + unit.attack_change + bonus
            best = max(best, chance * _harm(arena, state, mind, weights, other, power))
    return best


@compiled
def reserve_price(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, slot: int
) -> float:
    """What a use must be worth, if it spends a charge or starts a cooldown."""
    turn, charges = mind.turn[0], state.readiness[slot].charges
    scarcity = min(arena.abilities[slot].cooldown, 4) / 10
    if charges != NONE:
        scarcity = max(scarcity, 1 / (1 + charges))
    usual = ability_output(arena, state, weights, state.units[index], slot) / turn.typical_hit
    prospects = turn.wariness * state.units[index].health / state.units[index].max_health
    return float(weights.thrift * prospects * scarcity * min(1.0, usual))

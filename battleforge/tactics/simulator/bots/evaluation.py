"""How `search` rates a position: as a rough chance of winning from it."""

import numpy as np

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots.values.output import note_outputs
from battleforge.tactics.simulator.bots.values.unit_value import per_turn
from battleforge.tactics.simulator.bots.weights import Mind
from battleforge.tactics.simulator.encoding.layout import (
    NONE,
    POISON,
    REGENERATE,
    Arena,
    Array,
    Record,
    State,
)
from battleforge.tactics.simulator.rules.queries import damage, everyone

STILL_STANDING = 0.33  # the share of its strength that a unit has on its last point of health
# What each adds to the odds.
LEAD = 7.5  # having all the strength on the board
NEARNESS = 0.75  # having it beside the objective
RACE = 1.7  # the logarithm of how many times as many rounds the enemy still needs there
HOLDING = 0.6  # the part of a round that standing on it counts for


@inlined
def note_strengths(
    arena: Arena, state: State, mind: Mind, weights: Record, strengths: Array
) -> None:
    """By Lanchester's law: the root of what a unit does in a turn times the hits that it lasts."""
    note_outputs(arena, state, mind, weights)
    for index in each_bit(everyone(state)):
        unit, wounds = state.units[index], 0.0
        for other in each_bit(state.living[1 - unit.team]):
            wounds += min(unit.max_health, damage(mind.views[other].power, unit.defense, 0))
        hits = unit.max_health * bit_count(state.living[1 - unit.team]) / wounds
        strengths[index] = np.sqrt(mind.views[index].output * hits)


@compiled
def prospects(arena: Arena, state: State, strengths: Array, team: int) -> float:
    status, odds, total = state.status[0], 0.0, 0.0
    if status.reason != NONE:
        return 0.5 if status.winner == NONE else 1.0 * (status.winner == team)
    for index in each_bit(everyone(state)):
        unit, weight = state.units[index], LEAD
        health = unit.health + unit.shield / 2
        health += per_turn(state, index, REGENERATE) - per_turn(state, index, POISON)
        fitness = max(0.0, min(1.5, health / unit.max_health))
        strength = strengths[index] * (STILL_STANDING + (1 - STILL_STANDING) * fitness)
        if arena.objective != NONE:
            moves = arena.travel[unit.gait, arena.objective, unit.tile] / unit.pace
            weight += NEARNESS / (1 + moves)
        odds += weight * strength * (1 if unit.team == team else -1)
        total += strength
    odds /= total
    if arena.objective != NONE:
        odds += RACE * np.log(_to_go(arena, state, 1 - team) / _to_go(arena, state, team))
    # It flattens slowly, so that a team far ahead or behind still tries to do better.
    return float(0.5 + 0.5 * odds / (1 + abs(odds)))


@inlined
def _to_go(arena: Arena, state: State, team: int) -> float:
    holder = state.occupant[arena.objective]
    is_holding = holder != NONE and state.units[holder].team == team
    return float(arena.hold_rounds - state.status[0].tally[team] - HOLDING * is_holding)

"""What `greedy` thinks of a tile: how near it is to its goals, and how dangerous."""

import numpy as np

from battleforge.tactics.kernel.chance import uniform
from battleforge.tactics.kernel.jit import compiled, inlined
from battleforge.tactics.kernel.layout import (
    DEAL_DAMAGE,
    NONE,
    SELF,
    Arena,
    Record,
    State,
)
from battleforge.tactics.kernel.mind import WHIM, Mind
from battleforge.tactics.kernel.movement import distance
from battleforge.tactics.kernel.rules import damage, members


@inlined
def blast_power(arena: Arena, unit: Record, gap: int) -> int:
    """The value of the unit's strongest damaging ability that carries this far, or NONE."""
    power = NONE
    for slot in range(unit.first_ability, unit.end_ability):
        ability = arena.abilities[slot]
        carry = ability.radius + (0 if ability.target == SELF else ability.range)
        if ability.effect == DEAL_DAMAGE and gap <= carry:
            power = max(power, ability.value)
    return power


@inlined
def note_commitments(arena: Arena, state: State, mind: Mind) -> None:
    """An enemy cannot hit everyone, so once one friend goes in it is safer for the others."""
    team = state.status[0].active
    for other in members(arena, 1 - team):
        enemy, count = state.units[other], 0
        for index in members(arena, team):
            unit = state.units[index]
            if enemy.health > 0 and unit.health > 0 and unit.actions_left == 0:
                count += _threat(arena, enemy, unit, unit.tile) > 0
        if count != mind.views[other].busy_with:
            mind.views[other].busy_with = count
            mind.turn[0].thought += 1


@inlined
def footing(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tile: int
) -> float:
    """The worth of ending the turn on a tile."""
    known = mind.footings[index, tile]
    if known.thought != mind.turn[0].thought:
        known.thought = mind.turn[0].thought
        known.value = _judge_footing(arena, state, mind, weights, index, tile)
    return float(known.value)


@compiled
def _judge_footing(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tile: int
) -> float:
    unit, turn = state.units[index], mind.turn[0]
    pull, incoming, expected = -np.inf, 0, 0.0
    for other in members(arena, 1 - unit.team):
        enemy = state.units[other]
        if enemy.health > 0:
            moves_away = arena.travel[unit.gait, enemy.tile, tile] / unit.speed
            pull = max(pull, weights.prey * mind.appeal[index, other] - moves_away)
            threat = _threat(arena, enemy, unit, tile)
            incoming += threat
            expected += threat / (1 + weights.company * mind.views[other].busy_with)
    share = min(1.0, expected / unit.health)
    peril = min(1.0, (incoming + turn.enemy_bonus) / unit.health) if incoming else 0.0
    fear = weights.caution * share / turn.typical_hit + weights.dread * peril**3
    value = weights.approach * pull - turn.wariness * mind.views[index].own_worth * fear
    if tile == arena.objective:
        value += turn.hold
    elif arena.objective != NONE:
        moves_away = arena.travel[unit.gait, arena.objective, tile] / unit.speed
        # Always the stronger pull, so that no far-off enemy can lure a unit away for good.
        value -= (weights.approach + weights.advance) * max(0.0, moves_away - 1)
        value -= weights.crowd * min(1.0, moves_away)
    return float(value + WHIM * uniform(mind.stream))


@inlined
def _threat(arena: Arena, enemy: Record, unit: Record, tile: int) -> int:
    """The most that one enemy could do to the unit on this tile in its next turn."""
    shelter, gap = arena.tiles[tile].defense, distance(arena, enemy.tile, tile)
    hit = blast = 0
    if arena.travel[enemy.gait, tile, enemy.tile] <= enemy.speed:
        hit = damage(enemy.attack, unit.defense, shelter)
    power = blast_power(arena, enemy, gap - enemy.speed)
    if power != NONE:
        blast = damage(power, unit.defense, shelter)
    return hit + blast if gap == 1 else max(hit, blast)

"""What `greedy` thinks of a tile: how near it is to its goals, and how dangerous."""

import numpy as np

from battleforge.tactics.kernel.chance import uniform
from battleforge.tactics.kernel.jit import compiled, inlined
from battleforge.tactics.kernel.layout import NONE, Arena, Array, Record, State
from battleforge.tactics.kernel.mind import WHIM, Mind
from battleforge.tactics.kernel.movement import distance
from battleforge.tactics.kernel.rules import damage, members


@inlined
def note_commitments(arena: Arena, state: State, mind: Mind) -> None:
    """An enemy cannot hit everyone, so once one friend goes in it is safer for the others."""
    team = state.status[0].active
    for other in members(arena, 1 - team):
        enemy, count = state.units[other], 0
        for index in members(arena, team):
            unit = state.units[index]
            if enemy.health > 0 and unit.health > 0 and unit.actions_left == 0:
                count += _threat(arena, state, other, unit, unit.tile) > 0
        if count != mind.views[other].busy_with:
            mind.views[other].busy_with = count
            mind.turn[0].thought += 1


@compiled
def weigh_enemies(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tiles: Array
) -> None:
    """Sum up what the enemies mean for each of these tiles whose footing is out of date."""
    unit, footings, count = state.units[index], mind.footings[index], 0
    for tile in tiles:
        known = footings[tile]
        known.pull, known.incoming, known.expected = -np.inf, 0, 0.0
        mind.unjudged[count] = tile
        count += known.thought != mind.turn[0].thought
    # Enemy by enemy, so that the inner loop is long and has little to look up.
    for other in members(arena, 1 - unit.team):
        if state.units[other].health == 0:
            continue
        travel = arena.travel[unit.gait, state.units[other].tile]
        lure = weights.prey * mind.appeal[index, other]
        targets = 1 + weights.company * mind.views[other].busy_with
        for position in range(count):
            tile = mind.unjudged[position]
            known, threat = footings[tile], _threat(arena, state, other, unit, tile)
            known.pull = max(known.pull, lure - travel[tile] / unit.speed)
            known.incoming += threat
            known.expected += threat / targets


@inlined
def footing(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tile: int
) -> float:
    """The worth of ending the turn on a tile, which `weigh_enemies` must have been given."""
    known = mind.footings[index, tile]
    if known.thought != mind.turn[0].thought:
        known.thought = mind.turn[0].thought
        known.value = _judge_footing(arena, state, mind, weights, index, tile)
    return float(known.value)


@compiled
def _judge_footing(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tile: int
) -> float:
    unit, turn, known = state.units[index], mind.turn[0], mind.footings[index, tile]
    share = min(1.0, known.expected / unit.health)
    peril = min(1.0, (known.incoming + turn.enemy_bonus) / unit.health) if known.incoming else 0.0
    fear = weights.caution * share / turn.typical_hit + weights.dread * peril**3
    value = weights.approach * known.pull - turn.wariness * mind.views[index].own_worth * fear
    if tile == arena.objective:
        value += turn.hold
    elif arena.objective != NONE:
        moves_away = arena.travel[unit.gait, arena.objective, tile] / unit.speed
        # Always the stronger pull, so that no far-off enemy can lure a unit away for good.
        value -= (weights.approach + weights.advance) * max(0.0, moves_away - 1)
        value -= weights.crowd * min(1.0, moves_away)
    return float(value + WHIM * uniform(mind.stream))


@inlined
def _threat(arena: Arena, state: State, other: int, unit: Record, tile: int) -> int:
    """The most that one enemy could do to the unit on this tile in its next turn."""
    enemy = state.units[other]
    shelter, gap = arena.tiles[tile].defense, distance(arena, enemy.tile, tile)
    can_hit = arena.travel[enemy.gait, tile, enemy.tile] <= enemy.speed
    power = arena.blasts[other, max(0, gap - enemy.speed)]
    # Products, since the processor would often guess a branch here wrong.
    hit = can_hit * damage(enemy.attack, unit.defense, shelter)
    blast = (power != NONE) * damage(power, unit.defense, shelter)
    return int(hit + blast if gap == 1 else max(hit, blast))

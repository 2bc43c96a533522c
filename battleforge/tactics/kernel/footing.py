"""What `greedy` thinks of a tile: how near it is to its goals, and how dangerous."""

import numpy as np

from battleforge.tactics.kernel.chance import uniform
from battleforge.tactics.kernel.jit import compiled, inlined
from battleforge.tactics.kernel.layout import NONE, Arena, Array, Record, State
from battleforge.tactics.kernel.mind import WHIM, Mind
from battleforge.tactics.kernel.movement import distance
from battleforge.tactics.kernel.queries import damage_to, melee_power, members
from battleforge.tactics.kernel.threats import (
    chance_to_hit,
    close_threat,
    is_archer,
    pairing,
    threat,
)


@inlined
def note_commitments(arena: Arena, state: State, mind: Mind) -> None:
    """An enemy cannot hit everyone, so once one friend goes in it is safer for the others."""
    team = state.status[0].active
    for other in members(arena, 1 - team):
        enemy, view, count, is_pinned = state.units[other], mind.views[other], 0, False
        view.is_loose = arena.is_skirmish
        for index in members(arena, team):
            unit = state.units[index]
            if enemy.health > 0 and unit.health > 0 and unit.actions_left == 0:
                count += threat(arena, state, mind, other, index, unit.tile) > 0
                is_pinned |= distance(arena, enemy.tile, unit.tile) == 1
        view.is_loose &= not is_pinned
        if count != view.busy_with:
            view.busy_with = count
            mind.turn[0].thought += 1


@compiled
def weigh_enemies(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tiles: Array
) -> None:
    """Sum up what the enemies mean for each of these tiles whose footing is out of date."""
    unit, footings, count = state.units[index], mind.footings[index], 0
    for tile in tiles:
        known = footings[tile]
        known.pull, known.incoming, known.expected = -np.inf, 0.0, 0.0
        mind.unjudged[count] = tile
        count += known.thought != mind.turn[0].thought
    # Enemy by enemy, so that the inner loop is long and has little to look up.
    for other in members(arena, 1 - unit.team):
        enemy = state.units[other]
        if enemy.health == 0:
            continue
        travel = arena.travel[unit.gait, enemy.tile]
        lure = weights.prey * mind.appeal[index, other]
        targets = 1 + weights.company * mind.views[other].busy_with
        pair, speed = pairing(state, other, enemy.tile, enemy.speed, unit), unit.base_speed
        if mind.views[other].is_loose:
            for tile in mind.unjudged[:count]:
                danger = threat(arena, state, mind, other, index, tile)
                _add(footings[tile], lure - travel[tile] / speed, danger, targets)
        else:  # apart, since this is the hottest loop of all
            for position in range(count):
                tile = mind.unjudged[position]
                danger = close_threat(arena, mind, pair, 1, tile)
                _add(footings[tile], lure - travel[tile] / speed, danger, targets)
        if is_archer(unit) and not enemy.is_hidden:
            _weigh_firing_posts(arena, mind, weights, footings, count, unit, enemy, lure)


@inlined
def _add(known: Record, pull: float, danger: float, targets: float) -> None:
    known.pull = max(known.pull, pull)
    known.incoming += danger
    known.expected += danger / targets


@inlined
def _weigh_firing_posts(
    arena: Arena,
    mind: Mind,
    weights: Record,
    footings: Array,
    count: int,
    unit: Record,
    enemy: Record,
    lure: float,
) -> None:
    """An archer is drawn to a clear shot at short range, unless it is far better up close."""
    blow = damage_to(arena, enemy, melee_power(unit)) + unit.melee_sting
    for slot in range(unit.first_missile, unit.end_missile):
        weapon = arena.weapons[slot]
        wound = damage_to(arena, enemy, weapon.strength + unit.attack_change) + weapon.sting
        for position in range(count):
            tile = mind.unjudged[position]
            gap = distance(arena, tile, enemy.tile)
            if gap > 1 and arena.sight[tile, enemy.tile]:
                chance = chance_to_hit(arena, weapon, tile, enemy.tile, False)
                if chance > 0 and weights.archery * chance * wound >= blow:
                    too_far = max(0, gap - weapon.range // 2) / unit.base_speed
                    pull = lure + weights.firing_post - too_far / 2
                    footings[tile].pull = max(footings[tile].pull, pull)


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


@inlined
def _judge_footing(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tile: int
) -> float:
    unit, turn, known = state.units[index], mind.turn[0], mind.footings[index, tile]
    fear = turn.vigilance * _fear(turn, weights, unit, known.incoming, known.expected)
    eagerness = weights.approach if is_archer(unit) else turn.approach
    value = eagerness * known.pull - turn.wariness * mind.views[index].own_worth * fear
    if tile == arena.objective:
        value += turn.hold
    elif arena.objective != NONE:
        moves_away = arena.travel[unit.gait, arena.objective, tile] / unit.base_speed
        # Always the stronger pull, so that no far-off enemy can lure a unit away for good.
        value -= (weights.approach + weights.advance) * max(0.0, moves_away - 1)
        value -= weights.crowd * min(1.0, moves_away)
    return float(value + WHIM * uniform(mind.stream))


@inlined
def _fear(turn: Record, weights: Record, unit: Record, incoming: float, expected: float) -> float:
    life = unit.health + unit.shield
    share = min(1.0, expected / life)
    peril = min(1.0, (incoming + turn.enemy_bonus) / life) if incoming else 0.0
    return float(weights.caution * share / turn.typical_hit + weights.dread * peril**3)


@compiled
def hiding_worth(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tile: int
) -> float:
    """What a unit on this tile gains by being safe from shots and charges."""
    unit, turn = state.units[index], mind.turn[0]
    seen = seen_shared = hidden = hidden_shared = 0.0
    for other in members(arena, 1 - unit.team):
        enemy = state.units[other]
        if enemy.health > 0:
            targets = 1 + weights.company * mind.views[other].busy_with
            in_view = threat(arena, state, mind, other, index, tile)
            unseen = close_threat(
                arena, mind, pairing(state, other, enemy.tile, enemy.speed, unit), 1, tile
            )
            seen, seen_shared = seen + in_view, seen_shared + in_view / targets
            hidden, hidden_shared = hidden + unseen, hidden_shared + unseen / targets
    eased = _fear(turn, weights, unit, seen, seen_shared)
    eased -= _fear(turn, weights, unit, hidden, hidden_shared)
    safety = weights.concealment * turn.wariness * mind.views[index].own_worth * eased
    return float(safety - weights.ambush * is_archer(unit))

"""What `greedy` thinks of a tile: how near it is to its goals, and how dangerous."""

import numpy as np

from battleforge.compiler.bits import each_bit, lowest_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import (
    WIDTH,
    Block,
    Lanes,
    block,
    filled,
    greatest,
    scattered,
    where,
)
from battleforge.compiler.tile_sets import Tiles, bits
from battleforge.tactics.simulator.bots.values.threats import (
    chance_to_hit,
    close_threat,
    is_archer,
    threat,
)
from battleforge.tactics.simulator.bots.weights import Mind
from battleforge.tactics.simulator.encoding.layout import NONE, Arena, Array, Record, State
from battleforge.tactics.simulator.rules.dice import draw
from battleforge.tactics.simulator.rules.movement import distance
from battleforge.tactics.simulator.rules.queries import damage_to, is_clear, melee_power


@inlined
def note_commitments(arena: Arena, state: State, mind: Mind) -> None:
    """An enemy cannot hit everyone, so once one friend goes in it is safer for the others."""
    team, turn = state.status[0].active, mind.turn[0]
    for index in each_bit(state.living[team]):
        unit, view = state.units[index], mind.views[index]
        if view.is_committed | (unit.actions_left > 0):
            continue
        view.is_committed, has_changed = True, False
        for other in each_bit(state.living[1 - team]):
            enemy, foe = state.units[other], mind.views[other]
            is_exposed = threat(arena, state, mind, other, index, unit.tile) > 0
            foe.busy_with += is_exposed
            foe.is_loose &= distance(arena, enemy.tile, unit.tile) != 1
            has_changed |= is_exposed
        turn.thought += has_changed


@inlined
def weigh_tiles(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tiles: Tiles
) -> None:
    """Bring a unit's `footings` on these tiles up to date: the worth of ending its turn there."""
    for number in range(arena.blocks):
        if bits(tiles[block(number)]) and mind.judged[index, number] != mind.turn[0].thought:
            mind.judged[index, number] = mind.turn[0].thought
            _weigh_block(arena, state, mind, weights, index, block(number))


@inlined
def best_of(arena: Arena, row: Array, tiles: Tiles) -> tuple[float, int]:
    """The row's greatest value among these tiles, and where it is: NONE if there are none."""
    best, tile = -np.inf, NONE
    for number in range(arena.blocks):
        at = block(number)
        if bits(tiles[at]):
            worths = where(tiles[at], row[at], -np.inf)
            most = greatest(worths)
            tile = where(most > best, number * WIDTH + lowest_bit(bits(worths == most)), tile)
            best = max(best, most)
    return best, tile


@compiled
def _weigh_block(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, at: Block
) -> None:
    unit, turn = state.units[index], mind.turn[0]
    moves_a_step = 1 / unit.pace
    pull = filled(at, -np.inf)  # towards the most tempting enemy
    incoming = filled(at, 0)  # the damage if they all chose this unit
    expected = filled(at, 0)  # and given that they have other targets too
    for other in each_bit(state.living[1 - unit.team]):
        enemy = state.units[other]
        lure = weights.prey * mind.pairs[index, other].appeal
        pull = max(pull, lure - arena.travel[unit.gait, enemy.tile][at] * moves_a_step)
        if is_archer(unit) and not enemy.is_hidden:
            pull = max(pull, lure + _firing_post(arena, weights, unit, enemy, at))
        danger = threat(arena, state, mind, other, index, at)
        incoming += danger
        expected += danger * _attention(mind, weights, other)
    fear = _fear(turn, weights, unit, incoming, expected)
    eagerness = weights.approach if is_archer(unit) else turn.approach
    worth = eagerness * pull - turn.vigilance * turn.wariness * mind.views[index].own_worth * fear
    if arena.objective != NONE:
        moves_away = arena.travel[unit.gait, arena.objective][at] * moves_a_step
        # Always the stronger pull, so that no far-off enemy can lure a unit away for good.
        astray = (weights.approach + weights.advance) * max(0, moves_away - 1)
        astray += weights.crowd * min(1, moves_away)
        worth += where(arena.distances[arena.objective][at] == 0, turn.hold, 0 - astray)
    mind.footings[index][at] = worth + weights.whim * scattered(draw(mind.stream))


@inlined
def _attention(mind: Mind, weights: Record, other: int) -> float:
    """The share of an enemy's blows that one more unit in its reach can expect."""
    return float(1 / (1 + weights.company * mind.views[other].busy_with))


@compiled
def _firing_post(arena: Arena, weights: Record, unit: Record, enemy: Record, at: Block) -> Lanes:
    """An archer is drawn to a clear shot at short range, unless it is far better up close."""
    blow = damage_to(arena, enemy, melee_power(unit)) + unit.melee_sting
    gap, pull = arena.distances[enemy.tile][at], filled(at, -np.inf)
    has_shot = (gap > 1) & is_clear(arena, enemy.tile, at)
    for slot in range(unit.first_missile, unit.end_missile):
        weapon = arena.weapons[slot]
        wound = damage_to(arena, enemy, weapon.strength + unit.attack_change) + weapon.sting
        chance = chance_to_hit(arena, weapon, gap, enemy.tile, False)
        too_far = max(0, gap - weapon.range // 2) * (0.5 / unit.pace)
        is_worthwhile = has_shot & (weights.archery * wound * chance >= blow)
        pull = max(pull, where(is_worthwhile, weights.firing_post - too_far, -np.inf))
    return pull


@inlined
def _fear(turn: Record, weights: Record, unit: Record, incoming: Lanes, expected: Lanes) -> Lanes:
    of_life = 1 / (unit.health + unit.shield)
    share = min(1.0, expected * of_life)
    peril = where(incoming > 0, min(1.0, (incoming + turn.enemy_bonus) * of_life), 0.0)
    return weights.caution / turn.typical_hit * share + weights.dread * peril * peril * peril


@compiled
def hiding_worth(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tile: int
) -> float:
    """What a unit on this tile gains by being safe from shots and charges."""
    unit, turn = state.units[index], mind.turn[0]
    seen = seen_shared = hidden = hidden_shared = 0.0
    for other in each_bit(state.living[1 - unit.team]):
        enemy = state.units[other]
        attention = _attention(mind, weights, other)
        in_view = threat(arena, state, mind, other, index, tile)
        unseen = close_threat(arena, state, mind, other, enemy.tile, enemy.speed, index, tile)
        seen, seen_shared = seen + in_view, seen_shared + in_view * attention
        hidden, hidden_shared = hidden + unseen, hidden_shared + unseen * attention
    eased = _fear(turn, weights, unit, seen, seen_shared)
    eased -= _fear(turn, weights, unit, hidden, hidden_shared)
    safety = weights.concealment * turn.wariness * mind.views[index].own_worth * eased
    return float(safety - weights.ambush * is_archer(unit))

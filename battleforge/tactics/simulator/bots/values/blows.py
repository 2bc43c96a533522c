"""What one unit would do to another, under the standard rules or a designer's own."""

from battleforge.compiler.bits import each_bit, highest_bit, lowest_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import Lanes, Place, filled, where
from battleforge.compiler.tile_sets import load_set
from battleforge.formulas.machine.layout import READ_BITS
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.encoding.layout import NONE, Array, Design, Record
from battleforge.tactics.simulator.forecasts.blows import blow_if_changed, blow_of
from battleforge.tactics.simulator.forecasts.trials import ROUND
from battleforge.tactics.simulator.rules.combat import hit_damage
from battleforge.tactics.simulator.rules.exchange import slots_of
from battleforge.tactics.simulator.rules.queries import everyone, is_clear


@compiled
def note_blows(bot: Bot) -> None:
    """Of every weapon on every enemy, with the best of them for each pair."""
    living, unnoticed = everyone(bot.state), bot.forecaster.unnoticed
    for index in each_bit(living):
        for other in each_bit(bot.state.living[1 - bot.state.units[index].team]):
            changes = unnoticed[index] | (unnoticed[other] & ~ROUND) << READ_BITS
            is_new = (1 << index | 1 << other) & ~bot.turn.with_blows
            if is_new or changes & bot.pairs[index, other].reads:
                _note_pair(bot, index, other)
    for index in each_bit(living):
        unnoticed[index] = 0
    bot.turn.with_blows = living


@inlined
def _note_pair(bot: Bot, index: int, other: int) -> None:
    best, pair = -1.0, bot.pairs[index, other]
    pair.farthest = pair.reads = 0
    for slot in slots_of(bot.design, index):
        bot.blows[slot, other] = blow_of(bot.forecaster, bot.design, index, slot, other)
        blow = bot.blows[slot, other]
        pair.farthest = max(pair.farthest, highest_bit(blow.still | blow.moved | 1))
        pair.reads |= blow.reads
        best, pair.slot = max(best, blow.most), where(blow.most > best, slot, pair.slot)


@inlined
def usual_damage(
    bot: Bot, index: int, missile: int, other: int, tile: int, bonus: int, defense_change: int
) -> float:
    """Of one attack on an enemy on this tile, or with NONE anywhere. It counts no reply."""
    if bot.design.own.has_combat:
        return _own_damage(bot, index, other, tile, bonus, defense_change)
    unit, enemy = bot.state.units[index], bot.state.units[other]
    if tile == NONE:
        return float(hit_damage(bot.design, unit, missile, enemy, None, bonus, defense_change))
    return float(hit_damage(bot.design, unit, missile, enemy, tile, bonus, defense_change))


@inlined
def _own_damage(
    bot: Bot, index: int, other: int, tile: int, bonus: int, defense_change: int
) -> float:
    slot, more = bot.pairs[index, other].slot, bonus - bot.state.units[index].bonus
    blow = bot.blows[slot, other]
    if more or defense_change:
        blow = blow_if_changed(bot.forecaster, bot.design, index, slot, other, more, defense_change)
    return float(blow.most if tile == NONE else blow.damage[bot.design.own.terrain_kinds[tile]])


@inlined
def _is_melee(blow: Record) -> bool:
    return bool(blow.still == blow.moved == 1 << 1 and not blow.needs_sight)


@inlined
def _is_within(distances: int, gap: Lanes) -> Lanes:
    return (gap >= lowest_bit(distances)) & (gap <= highest_bit(distances | 1))


@inlined
def strikes_from(design: Design, blow: Record, distances: int, goal: int, at: Place) -> Lanes:
    """Where a weapon may reach `goal` from, or the other way round. Only the rules can be sure."""
    is_open = is_clear(design, goal, at) | (not blow.needs_sight)
    return _is_within(distances, design.distances[goal][at]) & is_open


@inlined
def by_terrain(design: Design, by_kind: Array, at: Place) -> Lanes:
    found = filled(at, float(by_kind[0]))
    for kind in range(1, len(design.own.kind_rows)):
        found = where(load_set(design.own.kind_tiles[kind])[at], float(by_kind[kind]), found)
    return found


@inlined
def own_threat(bot: Bot, other: int, start: int, moves: int, index: int, at: Place) -> Lanes:
    """The damage to expect there from an enemy's best weapon, after it has gone so far."""
    design, most, unseen = bot.design, filled(at, 0.0), bot.weights.unseen_threat * (moves > 0)
    cost, gap = (
        design.strike_cost[bot.state.units[other].mobility, start][at],
        design.distances[start][at],
    )
    for slot in slots_of(design, other):
        blow = bot.blows[slot, index]
        damage, farthest = by_terrain(design, blow.damage, at), highest_bit(blow.moved | 1)
        if _is_melee(blow):  # the commonest case, in fewer steps
            most = max(most, where((cost <= moves) | (gap <= 1), damage, 0.0))
            continue
        is_near = (cost <= moves + farthest - 1) | (gap < farthest)
        is_sure = is_clear(design, start, at) | (cost <= moves) | (not blow.needs_sight)
        chance = where(is_near & (farthest > 0), where(is_sure, 1.0, unseen), 0.0)
        chance = where(strikes_from(design, blow, blow.still, start, at), 1.0, chance)
        most = max(most, chance * damage)
    return most


@inlined
def cost_to_strike(bot: Bot, index: int, other: int, at: Place) -> Lanes:
    """Of the moves that would bring an enemy in reach of the unit's best weapon against it."""
    design, goal = bot.design, bot.state.units[other].tile
    blow = bot.blows[bot.pairs[index, other].slot, other]
    reach, cost = (
        blow.still | blow.moved,
        design.travel_cost[bot.state.units[index].mobility, goal][at],
    )
    if _is_melee(blow):
        return where(design.distances[goal][at] == 1, 0.0, max(1.0, cost))
    is_open = is_clear(design, goal, at) | (not blow.needs_sight)
    nearer = where(is_open, max(0, highest_bit(reach | 1) - 1), 0)
    return where(strikes_from(design, blow, reach, goal, at), 0.0, max(1.0, cost - nearer))

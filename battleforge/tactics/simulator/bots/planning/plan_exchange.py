"""Attacks under a designer's own combat: which enemy, with which weapon, and from where."""

import numpy as np

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import WIDTH, block
from battleforge.compiler.tile_sets import bits, load_set, one_tile
from battleforge.tactics.simulator.bots.buffers import Bot, offer
from battleforge.tactics.simulator.bots.planning.reach import move_to
from battleforge.tactics.simulator.bots.values.blows import strikes_from
from battleforge.tactics.simulator.bots.values.fate_value import exchange_values
from battleforge.tactics.simulator.bots.values.goal_value import cost_of_exposure
from battleforge.tactics.simulator.bots.values.threats import threat, total_threat
from battleforge.tactics.simulator.bots.values.tile_value import best_of
from battleforge.tactics.simulator.bots.values.unit_value import damage_value
from battleforge.tactics.simulator.bots.weights import (
    BETTER_STAND,
    LUCKIEST,
    MOST_STANDS,
    TIE_BREAK,
)
from battleforge.tactics.simulator.dice import uniform
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Record
from battleforge.tactics.simulator.encoding.packing import pack
from battleforge.tactics.simulator.forecasts import exchanges, trials
from battleforge.tactics.simulator.rules.combat import damage_to_defeat
from battleforge.tactics.simulator.rules.exchange import slots_of
from battleforge.tactics.simulator.rules.movement import distance
from battleforge.tactics.simulator.rules.scripts import load_units


@compiled
def plan_exchanges(bot: Bot, index: int) -> None:
    """Improve a unit's plan, if it can, by attacking from where it stands or after a move."""
    design, unit, plan = bot.design, bot.state.units[index], bot.plans[index]
    options = bot.options[: _list_options(bot, index)]
    for option in options:
        blow, enemy = bot.blows[option.slot, option.enemy], bot.state.units[option.enemy]
        distances = blow.moved if unit.has_moved else blow.still
        may_reach = distances >> distance(design, unit.tile, enemy.tile) & 1 or not blow.is_bound
        if may_reach and option.at_best > plan.hit:
            value = attack_value(bot, index, option.slot, unit.tile, option.enemy)[0]
            if value > plan.hit:
                plan.hit, plan.attack = value, _attack(bot, index, option.slot, option.enemy)
    if plan.hit > 0:
        offer(plan, plan.hit + plan.step_after, plan.attack, NONE, codes.ANY_TIME)
    for option in options[: len(options) * (unit.actions_left > 1)]:
        if option.at_best + plan.best_step > plan.gain:
            _plan_after_a_move(bot, index, option.slot, option.enemy, option.at_best)
    load_units(design, bot.state, 1 << index)


@inlined
def _list_options(bot: Bot, index: int) -> int:
    """The most promising come first, so that most of the rest need no forecast."""
    options, count = bot.options, 0
    for other in each_bit(bot.state.living[1 - bot.state.units[index].team]):
        for slot in slots_of(bot.design, index):
            blow = bot.blows[slot, other]
            if bot.pairs[index, other].can_strike or not blow.is_bound:
                at_best, position = _at_best(bot, other, blow), count
                while position > 0 and options[position - 1].at_best < at_best:
                    options[position] = options[position - 1]
                    position -= 1
                option, count = options[position], count + 1
                option.slot, option.enemy, option.at_best = slot, other, at_best
    return count


@inlined
def _attack(bot: Bot, index: int, slot: int, other: int) -> int:
    return pack(codes.ATTACK, index, slot, bot.state.units[other].tile)


@inlined
def _at_best(bot: Bot, other: int, blow: Record) -> float:
    """As if all its damage went into kills, and nothing came back. It saves most forecasts."""
    enemy = bot.state.units[other]
    damage = blow.peak[bot.design.own.terrain_kinds[enemy.tile]]
    health = float(damage_to_defeat(enemy))
    if blow.sets_stats or damage <= 0:
        return np.inf
    if bot.views[other].stake > 0:  # whose fall is worth so much that any chance of it counts
        return np.inf if LUCKIEST * damage >= health else damage_value(bot, other, 1.5 * damage)
    return float(min(1.0, damage / health) * damage_value(bot, other, health) + TIE_BREAK)


@compiled
def attack_value(
    bot: Bot, index: int, slot: int, tile: int, other: int
) -> tuple[float, int, float]:
    """With what it turned on, and how much is at stake for both sides together."""
    blow = bot.blows[slot, other]
    if not exchanges.can_attack_from(bot.design, bot.state, blow, (index, slot, other), tile):
        return 0.0, trials.OWN_TERRAIN | trials.OWN_PLACE, np.inf
    forecast = exchanges.attack_forecast(bot.forecaster, bot.design, bot.state, index, slot, other)
    own, its = exchange_values(bot, index, other, forecast)
    value = own - its
    if bot.views[index].stake > 0:
        value -= _added_exposure(bot, index, tile, other, forecast)
    return value * (1 + TIE_BREAK * uniform(bot.stream)), forecast.reads, abs(own) + abs(its)


@compiled
def _added_exposure(
    bot: Bot, index: int, tile: int, other: int, forecast: exchanges.Forecast
) -> float:
    """A unit that must survive faces the enemy's turn with the health that the exchange leaves."""
    incoming, health = total_threat(bot, index, tile), damage_to_defeat(bot.state.units[index])
    kill, rest = forecast.its.fatal, incoming - threat(bot, other, index, tile)
    left = max(1.0, health - forecast.own.loss / max(0.1, 1 - kill))
    after = kill * cost_of_exposure(bot, index, rest, health)
    after += (1 - kill) * cost_of_exposure(bot, index, incoming, left)
    return float(after - cost_of_exposure(bot, index, incoming, health))


@inlined
def _plan_after_a_move(bot: Bot, index: int, slot: int, other: int, at_best: float) -> None:
    """It tries the best tile, and then the best of those that differ in a way that matters."""
    design, unit, plan = bot.design, bot.state.units[index], bot.plans[index]
    blow, goal, left = bot.blows[slot, other], bot.state.units[other].tile, bot.untried
    stands = load_set(bot.stands[index]) - one_tile(unit.tile)
    for number in range(design.blocks):
        at = block(number)
        left[number] = bits(stands[at] & strikes_from(design, blow, blow.moved, goal, at))
    for _ in range(MOST_STANDS):
        tile_value, tile = best_of(design, bot.tile_values[index], load_set(left))
        if tile == NONE or at_best + tile_value - plan.here <= plan.gain:
            return
        value, reads, at_stake = attack_value(bot, index, slot, tile, other)
        if bit_count(blow.moved) == 1:  # from the same distance, it can do only so much better
            at_best = min(at_best, value + BETTER_STAND * at_stake)
        if value > 0:
            attack = _attack(bot, index, slot, other)
            gain = value + tile_value - plan.here
            offer(plan, gain, move_to(bot, index, tile), attack, codes.ANY_TIME)
        left[tile // WIDTH] &= ~(1 << tile % WIDTH)
        for number in range(0 if reads & trials.GROUPS else design.blocks):
            at, kinds, gaps = block(number), design.own.terrain_kinds, design.distances[goal]
            differs = (kinds[at] != kinds[tile]) & (reads & trials.OWN_TERRAIN != 0)
            differs = differs | (gaps[at] != gaps[tile]) & (reads & trials.OWN_PLACE != 0)
            left[number] &= bits(differs)

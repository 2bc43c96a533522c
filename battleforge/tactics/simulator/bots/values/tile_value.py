"""What a tile is worth: how near it is to a unit's aims, and how dangerous."""

import numpy as np

from battleforge.compiler.bits import bit_count, each_bit, lowest_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import (
    WIDTH,
    Block,
    Lanes,
    block,
    filled,
    greatest,
    number_of,
    scattered,
    where,
)
from battleforge.compiler.tile_sets import Tiles, bits
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.values.blows import cost_to_strike
from battleforge.tactics.simulator.bots.values.fate_value import (
    add_ground_values,
    cost_of_leaving,
    note_free_strikes,
)
from battleforge.tactics.simulator.bots.values.goal_value import (
    cost_of_exposure,
    post_value,
    waiting_value,
)
from battleforge.tactics.simulator.bots.values.threats import close_threat, standard_threat, threat
from battleforge.tactics.simulator.bots.weights import OUT_OF_REACH
from battleforge.tactics.simulator.dice import draw
from battleforge.tactics.simulator.encoding.layout import NONE, Array, Design, Record
from battleforge.tactics.simulator.rules import goals
from battleforge.tactics.simulator.rules.combat import chance_to_hit, damage_to_defeat, hit_damage
from battleforge.tactics.simulator.rules.movement import distance
from battleforge.tactics.simulator.rules.queries import has_missiles, has_spent_its_move, is_clear
from battleforge.tactics.simulator.rules.turns import acting_team


@inlined
def note_finished_units(bot: Bot) -> None:
    """An enemy cannot hit everyone, so once one friend goes in it is safer for the others."""
    state, team = bot.state, acting_team(bot.state)
    finished = 0
    for index in each_bit(state.living[team]):
        unit = state.units[index]
        can_move = (unit.actions_left > 0) & (not has_spent_its_move(unit))
        finished |= (not (bot.views[index].is_finished | can_move)) << index
    for index in each_bit(finished):
        unit, view = state.units[index], bot.views[index]
        view.is_finished, has_changed = True, False
        for other in each_bit(state.living[1 - team]):
            if not bot.design.own.has_combat:
                is_exposed = standard_threat(bot, other, index, unit.tile) > 0
            elif view.blocks_noted >> unit.tile // WIDTH & 1:
                is_exposed = bot.threat_rows[index, other, unit.tile] > 0
            else:
                is_exposed = threat(bot, other, index, unit.tile) > 0
            gap = distance(bot.design, state.units[other].tile, unit.tile)
            bot.views[other].targets += is_exposed
            bot.views[other].is_unengaged &= gap != 1
            has_changed |= is_exposed
        bot.turn.tile_version += has_changed


@inlined
def value_tiles(bot: Bot, index: int, tiles: Tiles) -> None:
    """Bring a unit's `tile_values` up to date for these tiles."""
    view, tile = bot.views[index], bot.state.units[index].tile
    if bot.design.own.has_free_strikes and view.valued_from != tile:
        view.valued_from = tile
        note_free_strikes(bot, index)
        for number in range(bot.design.blocks):
            bot.tile_versions[index, number] = NONE
    for number in range(bot.design.blocks):
        if bits(tiles[block(number)]) and bot.tile_versions[index, number] != bot.turn.tile_version:
            bot.tile_versions[index, number] = bot.turn.tile_version
            if bot.design.own.has_combat:
                _value_own_block(bot, index, block(number))
            else:
                _value_block(bot, index, block(number))


@inlined
def best_of(design: Design, row: Array, tiles: Tiles) -> tuple[float, int]:
    """The row's greatest value among these tiles, and where it is: NONE if there are none."""
    best, tile = -np.inf, NONE
    for number in range(design.blocks):
        at = block(number)
        if bits(tiles[at]):
            values = where(tiles[at], row[at], -np.inf)
            most = greatest(values)
            tile = where(most > best, number * WIDTH + lowest_bit(bits(values == most)), tile)
            best = max(best, most)
    return best, tile


@compiled
def _value_block(bot: Bot, index: int, at: Block) -> None:
    design, weights, unit = bot.design, bot.weights, bot.state.units[index]
    moves_a_step = 1 / unit.usual_speed
    nearness = filled(at, -np.inf)  # to the best enemy to go for
    incoming = filled(at, 0.0)  # the damage if they all chose this unit
    expected = filled(at, 0.0)  # and given that they have other targets too
    for other in each_bit(bot.state.living[1 - unit.team]):
        enemy = bot.state.units[other]
        preference = weights.better_target * bot.pairs[index, other].attack_value
        moves_away = design.travel_cost[unit.mobility, enemy.tile][at] * moves_a_step
        nearness = max(nearness, preference - moves_away)
        if design.has_weapons and has_missiles(unit) and not enemy.is_hidden:
            nearness = max(nearness, preference + _shooting_position(bot, unit, enemy, at))
        damage = standard_threat(bot, other, index, at) * bot.unit_weights[other].threat
        incoming += damage
        expected += damage * _share_of_blows(bot, other)
    _store_values(bot, index, at, nearness, incoming, expected)


@compiled
def _value_own_block(bot: Bot, index: int, at: Block) -> None:
    """The same under a designer's own combat."""
    _note_own_rows(bot, index, at)
    rows, incoming, expected = bot.threat_rows[index], filled(at, 0.0), filled(at, 0.0)
    for other in each_bit(bot.state.living[1 - bot.state.units[index].team]):
        damage = rows[other][at] * bot.unit_weights[other].threat
        incoming += damage
        expected += damage * _share_of_blows(bot, other)
    others = bit_count(bot.turn.attackers & ~(1 << index))
    expected *= 1 / (1 + bot.weights.joint_danger * others)
    _store_values(bot, index, at, rows[index][at], incoming, expected)
    if bot.views[index].free_strikers:
        cost = cost_of_leaving(bot, index, at)
        bot.tile_values[index][at] = bot.tile_values[index][at] - cost


@inlined
def _store_values(
    bot: Bot, index: int, at: Block, nearness: Lanes, incoming: Lanes, expected: Lanes
) -> None:
    design, turn, weights, unit = bot.design, bot.turn, bot.weights, bot.state.units[index]
    caution = turn.skirmish_caution * turn.caution_left * bot.views[index].own_value
    caution *= bot.unit_weights[index].caution
    value = _approach(bot, index) * nearness - caution * _danger(bot, unit, incoming, expected)
    if weights.together != 0:
        value -= weights.together * turn.caution_left * _moves_from_friends(bot, index, at)
    if bot.views[index].post != NONE:
        value += post_value(bot, index, at)
    if goals.has_goals(design):
        value += _for_goals(bot, index, at, nearness, incoming)
    bot.tile_values[index][at] = value + weights.tile_noise * scattered(draw(bot.stream))
    if design.own.ground_triggers:
        add_ground_values(bot, index, at)


@compiled
def _for_goals(bot: Bot, index: int, at: Block, nearness: Lanes, incoming: Lanes) -> Lanes:
    """Compiled apart, to keep the usual case short."""
    unit, value = bot.state.units[index], filled(at, 0.0)
    if bot.turn.is_waiting:
        value += waiting_value(bot, nearness, at) - _approach(bot, index) * nearness
    if bot.views[index].stake > 0:
        value -= cost_of_exposure(bot, index, incoming, damage_to_defeat(unit))
    return value


@inlined
def _approach(bot: Bot, index: int) -> float:
    usual = bot.weights.approach if has_missiles(bot.state.units[index]) else bot.turn.approach
    return float(usual * bot.unit_weights[index].approach)


@compiled
def _moves_from_friends(bot: Bot, index: int, at: Block) -> Lanes:
    """The mean, where one move or less counts as none."""
    unit, total = bot.state.units[index], filled(at, 0.0)
    friends = bot.state.living[unit.team] & ~(1 << index)
    for other in each_bit(friends):
        gap = bot.design.distances[bot.state.units[other].tile][at]
        total += max(0, gap * (1 / unit.usual_speed) - 1)
    return total * (1 / max(1, bit_count(friends)))


@inlined
def _note_own_rows(bot: Bot, index: int, at: Block) -> None:
    """These take long under a designer's own combat, so they last until the next `value_units`."""
    unit, view, nearness = bot.state.units[index], bot.views[index], filled(at, -np.inf)
    if view.blocks_noted >> number_of(at) & 1:
        return
    view.blocks_noted |= 1 << number_of(at)
    for other in each_bit(bot.state.living[1 - unit.team]):
        value = bot.pairs[index, other].attack_value
        preference = bot.weights.better_target * value if value > 0 else -OUT_OF_REACH
        cost = cost_to_strike(bot, index, other, at)
        moves_away = cost * (1 / unit.usual_speed)
        moves_away += where(cost > unit.usual_speed, bot.weights.lost_turn, 0.0)
        nearness = max(nearness, preference - moves_away)
        bot.threat_rows[index, other][at] = threat(bot, other, index, at)
    bot.threat_rows[index, index][at] = nearness


@inlined
def _share_of_blows(bot: Bot, other: int) -> float:
    """Of an enemy's, that one more unit in its reach can expect."""
    return float(1 / (1 + bot.weights.shared_danger * bot.views[other].targets))


@compiled
def _shooting_position(bot: Bot, unit: Record, enemy: Record, at: Block) -> Lanes:
    """An archer goes for a clear shot at short range, unless it is far better up close."""
    design, weights, goal = bot.design, bot.weights, enemy.tile
    blow = hit_damage(design, unit, NONE, enemy, goal) + unit.melee_piercing_damage
    gap, best = design.distances[goal][at], filled(at, -np.inf)
    has_shot = (gap > 1) & is_clear(design, goal, at)
    for slot in range(unit.first_missile, unit.end_missile):
        weapon = design.weapons[slot]
        damage = hit_damage(design, unit, slot, enemy, goal) + weapon.piercing_damage
        chance = chance_to_hit(design, weapon, gap, goal, False)
        too_far = max(0, gap - weapon.range // 2) * (0.5 / unit.usual_speed)
        is_worthwhile = has_shot & (weights.prefers_shooting * damage * chance >= blow)
        best = max(best, where(is_worthwhile, weights.clear_shot - too_far, -np.inf))
    return best


@inlined
def _danger(bot: Bot, unit: Record, incoming: Lanes, expected: Lanes) -> Lanes:
    turn, weights, of_life = bot.turn, bot.weights, 1 / damage_to_defeat(unit)
    share = min(1.0, expected * of_life)
    worst = where(incoming > 0, min(1.0, (incoming + turn.enemy_bonus) * of_life), 0.0)
    return weights.caution / turn.typical_hit * share + weights.fatal_danger * worst * worst * worst


@compiled
def hiding_value(bot: Bot, index: int, tile: int) -> float:
    """What a unit on this tile gains by being safe from shots and charges."""
    unit, weights = bot.state.units[index], bot.weights
    seen = seen_shared = hidden = hidden_shared = 0.0
    for other in each_bit(bot.state.living[1 - unit.team]):
        enemy, share = bot.state.units[other], _share_of_blows(bot, other)
        in_view = threat(bot, other, index, tile)
        unseen = close_threat(bot, other, enemy.tile, enemy.speed, index, tile)
        seen, seen_shared = seen + in_view, seen_shared + in_view * share
        hidden, hidden_shared = hidden + unseen, hidden_shared + unseen * share
    saved = _danger(bot, unit, seen, seen_shared) - _danger(bot, unit, hidden, hidden_shared)
    safety = weights.hiding * bot.turn.caution_left * bot.views[index].own_value * saved
    return float(safety - weights.archer_hiding_cost * has_missiles(unit))

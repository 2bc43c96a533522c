"""What effects that last are worth.

`greedy` guesses the blows that they will add or save, and values those like any other.
"""

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.values import unit_value
from battleforge.tactics.simulator.bots.values.blows import usual_damage
from battleforge.tactics.simulator.bots.values.threats import threat_from, total_threat
from battleforge.tactics.simulator.bots.values.turn_output import discounted_turns
from battleforge.tactics.simulator.bots.weights import LIKELY, UNLIKELY
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE
from battleforge.tactics.simulator.rules.combat import (
    damage_to_defeat,
    further_defense_change,
)
from battleforge.tactics.simulator.rules.queries import can_attack, changed_stat, per_turn
from battleforge.tactics.simulator.rules.turns import is_acting, may_act


@compiled
def lasting_value(bot: Bot, source: int, index: int, damage: int) -> float:
    """For the unit's own team, on top of some damage and beyond what is left of the same effect."""
    state, unit, effect = bot.state, bot.state.units[index], bot.design.effects[source]
    held, turns = 0, discounted_turns(effect.turns)
    for position in range(unit.lasting):
        entry = state.lasting[index, position]
        if entry.source == source:
            held, turns = entry.value, turns - discounted_turns(entry.turns)
    is_new = held == 0
    if effect.type == codes.POISON:
        return -_poisoning(bot, index, damage, effect.value * is_new, effect.value * turns)
    incoming = LIKELY * total_threat(bot, index, unit.tile)
    # The first turn of a change can be judged from the board; the rest are a guess.
    later = (turns - is_new) * (LIKELY if incoming > 0 else UNLIKELY)
    if effect.type == codes.REGENERATE:
        need = unit.max_health - unit.health + incoming + per_turn(state, index, codes.POISON)
        value = unit_value.healing_value(bot, index, min(effect.value * turns, need), unit.health)
        return float(value * bot.weights.protection)
    if effect.type == codes.SHIELD:
        added = min(effect.value - held, unit.max_health)
        needed = min(added, max(0.0, incoming - unit.shield))
        spare = (added - needed) * (UNLIKELY if effect.turns != 1 else 0.0)
        value = unit_value.healing_value(bot, index, 2 * needed + spare, damage_to_defeat(unit))
        return float(value * bot.weights.protection)
    if effect.type == codes.CHANGE_ATTACK:
        return _attack_change(bot, index, effect.value, is_new, later)
    if effect.type == codes.CHANGE_DEFENSE:
        return _defense_change(bot, index, effect.value, held, later)
    if effect.type == codes.CHANGE_SPEED:
        return _speed_change(bot, index, effect.value, held, later)
    raise NotImplementedError("greedy has no value for a type of effect.")


@inlined
def _poisoning(bot: Bot, index: int, damage: int, next_turn: int, in_all: float) -> float:
    unit = bot.state.units[index]
    health = unit.health - max(0, damage - unit.shield)
    left = health - per_turn(bot.state, index, codes.POISON)
    if left <= 0:
        return 0.0
    if next_turn >= left:  # it falls before it acts again
        return unit_value.damage_value(bot, index, damage_to_defeat(unit))
    share = min(1.0, in_all / health)
    return float(bot.weights.poison * bot.views[index].value * share / bot.turn.typical_hit)


@inlined
def _speed_change(bot: Bot, index: int, change: int, held: int, later: float) -> float:
    unit, weights = bot.state.units[index], bot.weights
    before = changed_stat(unit.speed, -held)
    after = changed_stat(before, change)
    is_enemy = not is_acting(bot.state, unit)
    is_felt = held == 0 and (is_enemy or (may_act(bot.state, unit) and bot.views[index].will_move))
    value = weights.speed_change * (is_felt + later) * (after - before) / max(1, before, after)
    if is_felt and (is_enemy or unit.actions_left > 1):
        value += weights.speed_threat * next_attack_value(bot, index, unit.tile, after)
        value -= weights.speed_threat * next_attack_value(bot, index, unit.tile, before)
    return float(value)


@compiled
def next_attack_value(bot: Bot, index: int, tile: int, speed: int) -> float:
    """Of the best blow that a unit could strike in a turn begun on this tile."""
    best = 0.0
    for other in each_bit(bot.state.living[1 - bot.state.units[index].team]):
        damage = threat_from(bot, index, tile, speed, other, bot.state.units[other].tile)
        best = max(best, unit_value.damage_value(bot, other, damage))
    return LIKELY * best


@compiled
def _gain_in_a_turn(bot: Bot, index: int, bonus: int, instead_of: int) -> float:
    """The mean over a unit's enemies."""
    view, enemies, gain = bot.views[index], bot.state.living[1 - bot.state.units[index].team], 0.0
    for other in each_bit(enemies):
        after = usual_damage(bot, index, view.best_missile, other, NONE, bonus, 0)
        before = usual_damage(bot, index, view.best_missile, other, NONE, instead_of, 0)
        gain += unit_value.damage_value(bot, other, view.accuracy * after)
        gain -= unit_value.damage_value(bot, other, view.accuracy * before)
    return float(gain / bit_count(enemies))


@compiled
def kept_bonus_value(bot: Bot, index: int, bonus: int) -> float:
    """Of a bonus that a unit keeps until it has had its next turn."""
    unit = bot.state.units[index]
    is_near = next_attack_value(bot, index, unit.tile, unit.speed) > 0
    return _gain_in_a_turn(bot, index, bonus, unit.bonus) * is_near


@inlined
def _attack_change(bot: Bot, index: int, change: int, is_new: bool, later: float) -> float:
    state, unit, view = bot.state, bot.state.units[index], bot.views[index]
    bonus = change * is_new  # an old change is in its stats already
    each_turn = _gain_in_a_turn(bot, index, bonus, bonus - change)
    value = later * each_turn
    if is_new and not is_acting(state, unit):
        is_near = next_attack_value(bot, index, unit.tile, unit.speed) > 0
        value += each_turn * (1.0 if is_near else UNLIKELY)
    elif is_new and may_act(state, unit) and view.will_attack:
        value += unit_value.bonus_value(bot, index, unit.bonus + change)
    return float(value * bot.weights.attack_change)


@inlined
def _defense_change(bot: Bot, index: int, change: int, held: int, later: float) -> float:
    state, unit, saved = bot.state, bot.state.units[index], 0.0
    before = further_defense_change(unit, 0, -held)
    after = further_defense_change(unit, before, change)
    for other in each_bit(state.living[1 - unit.team]):
        enemy, missile = state.units[other], bot.views[other].best_missile
        is_near = threat_from(bot, other, enemy.tile, enemy.speed, index, unit.tile) > 0
        if is_acting(state, enemy):
            is_near = is_near and may_act(state, enemy) and can_attack(enemy)
        blows = LIKELY * (is_near * (held == 0) + later)
        less = usual_damage(bot, other, missile, index, unit.tile, 0, before)
        less -= usual_damage(bot, other, missile, index, unit.tile, 0, after)
        saved += blows * bot.views[other].accuracy * less
    value = unit_value.damage_value(bot, index, min(abs(saved), damage_to_defeat(unit) - 0.5))
    return float((value if saved > 0 else -value) * bot.weights.defense_change)

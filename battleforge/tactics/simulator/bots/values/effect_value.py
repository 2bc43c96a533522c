"""What an ability's effects, or a hit with a weapon, are worth."""

from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import where
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.values.fate_value import script_value
from battleforge.tactics.simulator.bots.values.lasting_value import kept_bonus_value, lasting_value
from battleforge.tactics.simulator.bots.values.shove_value import shove_value
from battleforge.tactics.simulator.bots.values.unit_value import (
    bonus_value,
    damage_value,
    healing_value,
)
from battleforge.tactics.simulator.bots.weights import FRIENDLY_FIRE, LOSING_FRIENDLY_FIRE
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Record
from battleforge.tactics.simulator.rules import combat, goals
from battleforge.tactics.simulator.rules.queries import falls_on, restored
from battleforge.tactics.simulator.rules.turns import is_acting, is_one_unit_a_turn, may_act

IN_AREA, AS_CASTER = 1, 2  # the ways in which effects can reach a unit, as bits


@inlined
def effect_value(bot: Bot, source: Record, index: int, roles: int, damage: int) -> float:
    """Of an ability's or weapon's effects on one unit, on top of some damage. Shoves are apart."""
    state, unit = bot.state, bot.state.units[index]
    is_friend, defense_change, good = is_acting(state, unit), 0, 0.0
    for position in range(source.first_effect, source.end_effect):
        effect = bot.design.effects[position]
        role = AS_CASTER if effect.side == codes.SELF else IN_AREA * falls_on(effect, is_friend)
        if not roles & role or effect.type in (codes.PUSH, codes.PULL):
            continue
        if effect.type == codes.DEAL_DAMAGE:
            damage += combat.effect_damage(
                bot.design, effect.value, unit, unit.tile, defense_change
            )
        elif effect.type == codes.PIERCE:
            damage += effect.value
        elif effect.type == codes.RESTORE_HEALTH:
            amount = restored(effect.value, unit.health, unit.max_health)
            good += healing_value(bot, index, amount, unit.health)
        elif effect.type == codes.APPLY_BUFF:
            # A bonus is gone by the next turn, so it is worth what it adds to an attack to come.
            if is_one_unit_a_turn(bot.design) and index != bot.turn.planner:
                good += kept_bonus_value(bot, index, effect.value)
            elif may_act(state, unit) and bot.views[index].will_attack:
                good += bonus_value(bot, index, effect.value)
        elif bot.design.own.has_scripts and effect.type == codes.SCRIPT:
            good += script_value(bot, effect.value, source.range, index) * (1 if is_friend else -1)
        elif bot.design.has_lasting:
            good += lasting_value(bot, position, index, damage)
            if effect.type == codes.CHANGE_DEFENSE:
                defense_change = combat.further_defense_change(unit, defense_change, effect.value)
    if damage > 0:
        is_fatal, cost = damage >= combat.damage_to_defeat(unit), damage_value(bot, index, damage)
        if is_friend:
            loses = is_fatal and goals.defeat_loses(bot.design, state, index)
            cost *= LOSING_FRIENDLY_FIRE if loses else FRIENDLY_FIRE
        good = where(is_fatal, 0.0, good) - cost
    return good if is_friend else -good


@inlined
def hit_value(bot: Bot, index: int, missile: int, tile: int, other: int) -> float:
    """Of a hit made from `tile`, with a missile weapon or with NONE."""
    unit, enemy, weapons = bot.state.units[index], bot.state.units[other], bot.design.weapons
    hit = combat.hit_damage(bot.design, unit, missile, enemy, enemy.tile, unit.bonus)
    slot = combat.weapon_used(unit, missile)
    if (
        bot.design.has_weapons
        and slot != NONE
        and weapons[slot].first_effect < weapons[slot].end_effect
    ):
        return _armed_hit_value(bot, index, weapons[slot], tile, other, hit)
    return damage_value(bot, other, hit)


@compiled
def _armed_hit_value(
    bot: Bot, index: int, weapon: Record, tile: int, other: int, hit: int
) -> float:
    value = effect_value(bot, weapon, other, IN_AREA, hit)
    value += effect_value(bot, weapon, index, IN_AREA | AS_CASTER, 0)
    if weapon.shoves and hit < bot.state.units[other].health:
        value += shove_value(bot, weapon, other, tile, index, tile)
    return value

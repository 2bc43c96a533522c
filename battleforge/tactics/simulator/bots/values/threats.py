"""The damage that one unit could do to another in its next turn, on a tile or a block."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import Lanes, Place, filled, where
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.values.blows import own_threat
from battleforge.tactics.simulator.bots.values.script_output import mean_script_damage
from battleforge.tactics.simulator.bots.weights import SHOT_AFTER_A_MOVE
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Design, Record
from battleforge.tactics.simulator.rules.combat import (
    chance_to_hit,
    effect_damage,
    hit_damage,
    in_reach,
)
from battleforge.tactics.simulator.rules.queries import has_any_two, is_clear
from battleforge.tactics.simulator.rules.skirmish import longest_move
from battleforge.tactics.simulator.rules.turns import will_be_ready


@inlined
def note_damage_abilities(bot: Bot, index: int) -> None:
    unit, view = bot.state.units[index], bot.views[index]
    view.damage_abilities = 0
    for slot in range(unit.first_ability, unit.end_ability):
        ability = bot.design.abilities[slot]
        if not will_be_ready(bot.state, unit, slot):
            continue
        piercing_damage = ability.piercing_damage
        if bot.design.own.has_scripts and ability.has_script:
            piercing_damage += int(mean_script_damage(bot, index, ability) + 0.5)
        if ability.power + piercing_damage > NONE:
            row = bot.damage_abilities[index, view.damage_abilities]
            row.reach = ability.radius + (0 if ability.target == codes.SELF else ability.range)
            row.power, row.piercing_damage = ability.power, piercing_damage
            view.damage_abilities += 1


@inlined
def ability_damage(design: Design, ability: Record, target: Record, at: Place) -> Lanes:
    damage = where(ability.power != NONE, effect_damage(design, ability.power, target, at), 0)
    return damage + ability.piercing_damage


@inlined
def close_threat(bot: Bot, other: int, start: int, moves: int, index: int, at: Place) -> Lanes:
    """The most that an enemy could do to a unit there, after going so far, and shots aside."""
    if bot.design.own.has_combat:
        return _own_close_threat(bot, other, start, moves, index, at)
    return _standard_close_threat(bot, other, start, moves, index, at)


@compiled
def _own_close_threat(bot: Bot, other: int, start: int, moves: int, index: int, at: Place) -> Lanes:
    hit = own_threat(bot, other, start, moves, index, at)
    return _with_abilities(bot, other, start, moves, index, at, hit)


@inlined
def _standard_close_threat(
    bot: Bot, other: int, start: int, moves: int, index: int, at: Place
) -> Lanes:
    design, enemy, unit = bot.design, bot.state.units[other], bot.state.units[index]
    blow = hit_damage(design, enemy, NONE, unit, at) + enemy.melee_piercing_damage
    hit = where(design.strike_cost[enemy.mobility, start][at] <= moves, blow, 0.0)
    return _with_abilities(bot, other, start, moves, index, at, hit)


@inlined
def _with_abilities(
    bot: Bot, other: int, start: int, moves: int, index: int, at: Place, hit: Lanes
) -> Lanes:
    design, enemy, unit = bot.design, bot.state.units[other], bot.state.units[index]
    gap, most = design.distances[start][at], filled(at, 0.0)
    for position in range(bot.views[other].damage_abilities):
        ability = bot.damage_abilities[other, position]
        damage = ability_damage(design, ability, unit, at)
        most = max(most, where(gap <= moves + ability.reach, damage, 0.0))
    if not (has_any_two(enemy) and bot.views[other].damage_abilities):
        return max(hit, most)
    return where(in_reach(enemy, gap), hit + most, max(hit, most))


@inlined
def shot_threat(design: Design, archer: Record, start: int, unit: Record, at: Place) -> Lanes:
    """The damage to expect from its best shot: a turn and a shot, or perhaps a move and a shot."""
    gap, best = design.distances[start][at], filled(at, 0.0)
    for slot in range(archer.first_missile, archer.end_missile):
        weapon = design.weapons[slot]
        after_a_move = SHOT_AFTER_A_MOVE * chance_to_hit(design, weapon, weapon.range, at, True)
        chance = where(
            (gap <= weapon.range) & is_clear(design, start, at),
            chance_to_hit(design, weapon, gap, at, gap == 1),
            where(gap <= weapon.range + archer.speed, after_a_move, 0.0),
        )
        damage = hit_damage(design, archer, slot, unit, at) + weapon.piercing_damage
        best = max(best, chance * damage)
    return best


@inlined
def threat(bot: Bot, other: int, index: int, at: Place) -> Lanes:
    """The most that an enemy could do in its next turn to a unit there."""
    if bot.design.own.has_combat:
        start, speed = bot.state.units[other].tile, bot.views[other].speed
        return _own_close_threat(bot, other, start, speed, index, at)
    return standard_threat(bot, other, index, at)


@inlined
def standard_threat(bot: Bot, other: int, index: int, at: Place) -> Lanes:
    """`threat` without `[combat]`, for loops that the other branch would slow."""
    start, speed = bot.state.units[other].tile, bot.views[other].speed
    if bot.design.is_skirmish and bot.views[other].is_unengaged:
        return threat_from(bot, other, start, speed, index, at)
    return _standard_close_threat(bot, other, start, speed, index, at)


@compiled
def threat_from(bot: Bot, other: int, start: int, speed: int, index: int, at: Place) -> Lanes:
    """Like `threat`, were the enemy unengaged, on another tile or of another speed."""
    most = close_threat(bot, other, start, speed, index, at)
    if bot.design.is_skirmish:
        charge = close_threat(bot, other, start, longest_move(bot.design, speed), index, at)
        shot = shot_threat(bot.design, bot.state.units[other], start, bot.state.units[index], at)
        most = max(max(most, bot.weights.charge_threat * charge), shot)
    return most


@compiled
def total_threat(bot: Bot, index: int, tile: int) -> float:
    """The damage that a unit on this tile would take if all its enemies chose it."""
    total = 0.0
    for other in each_bit(bot.state.living[1 - bot.state.units[index].team]):
        enemy = bot.state.units[other]
        total += threat_from(bot, other, enemy.tile, enemy.speed, index, tile)
    return total

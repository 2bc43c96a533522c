"""What an ability is worth with its area centred on each tile."""

import numpy as np

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import block, where
from battleforge.compiler.tile_sets import Tiles, no_tiles, one_tile
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.values.effect_value import IN_AREA, effect_value
from battleforge.tactics.simulator.bots.values.shove_value import shove_value
from battleforge.tactics.simulator.bots.weights import MOST_SHOVES
from battleforge.tactics.simulator.dice import uniform
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import Design, Record
from battleforge.tactics.simulator.rules.movement import all_occupied, distance, within
from battleforge.tactics.simulator.rules.queries import targets
from battleforge.tactics.simulator.rules.skirmish import longest_move
from battleforge.tactics.simulator.rules.turns import is_one_unit_a_turn


@inlined
def value_centres(bot: Bot, index: int, ability: Record, reached: int) -> tuple[Tiles, float]:
    """Fill `bot.area_values`, unless the ability is of no use.

    Returns the centres whose area has a unit that matters, and the value to the caster itself.
    """
    design, caster, values = bot.design, bot.state.units[index], bot.area_values
    marks = tried = left_out = no_tiles()
    own, is_blank = 0.0, True
    if _is_centred_shove(design, ability):
        tried, left_out = _centres_to_try(bot, index, ability, reached, _moves(design, caster))
    for other in each_bit(reached):
        tile, value = bot.state.units[other].tile, effect_value(bot, ability, other, IN_AREA, 0)
        if value == 0 and not (ability.shoves or ability.on_caster):
            continue
        # The caster may move first, so `_best_centre` adds its share.
        own, value = where(other == index, value, own), where(other == index, 0.0, value)
        for number in range(design.blocks):
            at = block(number)
            added = where(design.distances[tile][at] <= ability.radius, value, 0)
            values[at] = where(is_blank, 0, values[at]) + added
        marks, is_blank = marks | one_tile(tile), False
        if _is_centred_shove(design, ability) and other != index:
            _add_shoves(bot, index, ability, other, tried)
    if is_blank and ability.on_caster:
        values[:] = 0
    if _is_centred_shove(design, ability):
        for centre in left_out:
            values[centre] = -np.inf
    return marks if is_blank else within(design, marks, ability.radius), own


@inlined
def _is_centred_shove(design: Design, ability: Record) -> bool:
    return bool(design.has_shoves and ability.shoves and ability.shoves_from_centre)


@inlined
def _moves(design: Design, caster: Record) -> int:
    return int(longest_move(design, caster.speed) * (caster.actions_left > 1))


@inlined
def units_affected(bot: Bot, index: int, ability: Record) -> int:
    """A bit for each that the ability might do something to."""
    design, state, caster = bot.design, bot.state, bot.state.units[index]
    units = where(ability.on_friends, state.living[caster.team], 0)
    units |= where(ability.on_enemies, state.living[1 - caster.team], 0)
    reach = _moves(design, caster) + ability.range + ability.radius
    needs_attack = ability.only_buffs and not is_one_unit_a_turn(design)
    for other in each_bit(units):
        unit = state.units[other]
        is_spared = distance(design, caster.tile, unit.tile) > reach
        is_spared |= bool(ability.only_heals) & (unit.health == unit.max_health)
        will_attack = bot.views[other].will_attack & (unit.actions_left > 0)
        is_spared |= bool(needs_attack) & (not will_attack)
        units ^= is_spared << other
    return int(units)


@compiled
def _centres_to_try(
    bot: Bot, index: int, ability: Record, reached: int, moves: int
) -> tuple[Tiles, Tiles]:
    """Those that a shove is weighed from, and those left out because there are too many."""
    design, state, caster = bot.design, bot.state, bot.state.units[index]
    stands = within(design, one_tile(caster.tile), moves)
    nameable = within(design, stands, ability.range) & targets(design, state, caster, ability)
    nameable, shoves, left_out = nameable | stands, 0, no_tiles()
    for other in each_bit(reached & ~(1 << index)):
        shoves += len(within(design, one_tile(state.units[other].tile), ability.radius) & nameable)
    if shoves > MOST_SHOVES:  # it tries each tile with a unit, and some others by chance
        for tile in nameable - all_occupied(state):
            if uniform(bot.stream) * shoves > MOST_SHOVES:
                left_out |= one_tile(tile)
    return nameable - left_out, left_out


@compiled
def _add_shoves(bot: Bot, index: int, ability: Record, other: int, centres: Tiles) -> None:
    units = bot.state.units
    for tile in within(bot.design, one_tile(units[other].tile), ability.radius) & centres:
        stand = units[index].tile if ability.target != codes.SELF else tile
        bot.area_values[tile] += shove_value(bot, ability, other, tile, index, stand)

"""The attack of a unit with a behaviour: the tile, target and weapon that `prefer` rates best."""

import numpy as np

from battleforge.compiler.bits import each_bit, highest_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.tile_sets import Tiles, one_tile
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.dice import uniform
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE
from battleforge.tactics.simulator.encoding.packing import pack
from battleforge.tactics.simulator.forecasts import exchanges, preferences
from battleforge.tactics.simulator.forecasts.blows import reach_between
from battleforge.tactics.simulator.forecasts.trials import catch_up
from battleforge.tactics.simulator.rules import skirmish
from battleforge.tactics.simulator.rules.combat import chance_to_hit
from battleforge.tactics.simulator.rules.exchange import slots_of
from battleforge.tactics.simulator.rules.movement import around, distance, tiles_of, within
from battleforge.tactics.simulator.rules.queries import has_missiles
from battleforge.tactics.simulator.rules.scripts import load_units

# Preferences are whole numbers. Among equals, it takes an attack that needs no other action first.
AT_ONCE, AFTER_TURNING, BY_CHANCE = 0.6, 0.3, 0.2


@compiled
def find_preferred_attack(bot: Bot, index: int, stands: Tiles) -> None:
    """Leave it in `bot.preferred`, whose action is its first step, or NONE."""
    design, state, unit = bot.design, bot.state, bot.state.units[index]
    bot.preferred.rating, bot.preferred.action = -np.inf, NONE
    catch_up(bot.forecaster, design, state)
    for other in each_bit(state.living[1 - unit.team]):
        if design.own.has_combat:
            for slot in slots_of(design, index):
                _try_exchanges(bot, index, stands, slot, other)
            continue
        for tile in design.attack_tiles[state.units[other].tile]:
            if stands[tile]:
                _try_hit(bot, index, tile, unit.facing, NONE, other, 1.0)
    if has_missiles(unit):
        for tile in stands - around(design, tiles_of(state, 1 - unit.team)):
            _try_shots(bot, index, tile)
    load_units(design, state, 1 << index)


@inlined
def _try_exchanges(bot: Bot, index: int, stands: Tiles, slot: int, other: int) -> None:
    design, state, goal = bot.design, bot.state, bot.state.units[other].tile
    reach = reach_between(bot.forecaster, design, index, slot, other)
    if reach.is_bound:
        stands &= within(design, one_tile(goal), highest_bit(reach.still | reach.moved | 1))
    for tile in stands:
        if exchanges.can_attack_from(design, state, reach, (index, slot, other), tile):
            rating = preferences.of_exchange(bot.forecaster, design, state, index, slot, other)
            _consider(bot, index, tile, pack(codes.ATTACK, index, slot, goal), rating, other, slot)


@inlined
def _try_shots(bot: Bot, index: int, tile: int) -> None:
    """After a move it faces the way that it went. Where it stands, it can turn first."""
    design, state, unit = bot.design, bot.state, bot.state.units[index]
    for facing in range(0 if unit.is_hidden else skirmish.DIRECTIONS):
        if tile != unit.tile and facing != skirmish.facing_towards(design, unit.tile, tile):
            continue
        if facing != unit.facing and unit.actions_left < 2:
            continue
        limit = skirmish.farthest_shot(design, state, unit, tile, facing)
        for other in each_bit(state.living[1 - unit.team]):
            enemy = state.units[other]
            gap, has_moved = distance(design, tile, enemy.tile), unit.has_moved or tile != unit.tile
            for slot in range(unit.first_missile, unit.end_missile):
                weapon = design.weapons[slot]
                if gap <= min(limit, weapon.range) and skirmish.sees(design, tile, facing, enemy):
                    chance = chance_to_hit(design, weapon, gap, enemy.tile, has_moved != 0)
                    _try_hit(bot, index, tile, facing, slot, other, chance)


@compiled
def _try_hit(
    bot: Bot, index: int, tile: int, facing: int, missile: int, other: int, chance: float
) -> None:
    unit, goal = bot.state.units[index], bot.state.units[other].tile
    hit = index, missile, other, tile
    rating = float(preferences.of_hit(bot.design, bot.state, bot.spare, hit, chance))
    action = pack(codes.ATTACK, index, 0, goal)
    if missile != NONE:
        action = pack(codes.SHOOT, index, missile, goal)
    if tile == unit.tile and facing != unit.facing:
        action, rating = pack(codes.FACE, index, facing, 0), rating + AFTER_TURNING - AT_ONCE
    if _consider(bot, index, tile, action, rating, other, missile):
        bot.preferred.chance = chance


@inlined
def _consider(
    bot: Bot, index: int, tile: int, action: int, rating: float, other: int, slot: int
) -> bool:
    choice, stays = bot.preferred, tile == bot.state.units[index].tile
    rating = rating + AT_ONCE * stays + BY_CHANCE * uniform(bot.stream)
    if rating <= choice.rating:
        return False
    choice.rating, choice.tile, choice.enemy, choice.slot = rating, tile, other, slot
    choice.action = action if stays else pack(codes.MOVE, index, 0, tile)
    return True

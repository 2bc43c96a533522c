"""The game's own enemies: units that `rush`, `guard` or `hold`, one after another in file order."""

import numpy as np

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import block, filled
from battleforge.compiler.tile_sets import Tiles, bits, load_set, one_tile, store_set
from battleforge.tactics.simulator.bots import greedy
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.planning.plan_ability import plan_ability
from battleforge.tactics.simulator.bots.planning.plan_exchange import attack_value
from battleforge.tactics.simulator.bots.planning.preferred_attack import find_preferred_attack
from battleforge.tactics.simulator.bots.values.effect_value import hit_value
from battleforge.tactics.simulator.bots.values.tile_value import best_of
from battleforge.tactics.simulator.bots.weights import TIE_BREAK
from battleforge.tactics.simulator.dice import uniform
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE
from battleforge.tactics.simulator.encoding.packing import pack
from battleforge.tactics.simulator.rules import queries
from battleforge.tactics.simulator.rules.paths import reachable
from battleforge.tactics.simulator.rules.scripts import load_units
from battleforge.tactics.simulator.rules.turns import able_units, is_one_unit_a_turn


@compiled
def next_action(bot: Bot) -> int:
    for index in each_bit(able_units(bot.state) & ~bot.turn.passed):
        action = _action_of(bot, index)
        if action != NONE:
            return action
        bot.turn.passed |= 1 << index
        if is_one_unit_a_turn(bot.design):
            break
    return codes.END


@inlined
def _action_of(bot: Bot, index: int) -> int:
    """After a move it looks again, since a free strike or a trigger may have changed things."""
    unit, choice = bot.state.units[index], bot.preferred
    if unit.has_attacked or unit.has_used_ability:
        return NONE
    here = near = one_tile(unit.tile)
    if unit.behaviour != codes.HOLD and queries.can_move(unit):
        near = reachable(bot.design, bot.state, bot.frontiers, index, here, unit.speed)
    stands = near if unit.actions_left > 1 else here
    find_preferred_attack(bot, index, stands)
    if _has_an_ability(bot, index):
        stays = unit.behaviour != codes.RUSH and choice.action == NONE
        action = _better_ability(bot, index, here if stays else stands)
        if action != NONE:
            return action
    if choice.action != NONE or unit.behaviour != codes.RUSH:
        return int(choice.action)
    return _move_nearer(bot, index, near)


@inlined
def _has_an_ability(bot: Bot, index: int) -> bool:
    unit, is_ready = bot.state.units[index], False
    for slot in range(unit.first_ability, unit.end_ability):
        is_ready |= queries.is_ready(bot.state, slot)
    return is_ready


@compiled
def _better_ability(bot: Bot, index: int, stands: Tiles) -> int:
    """The first step of one that `greedy` rates above the attack, wherever that leaves the unit."""
    unit, plan, choice = bot.state.units[index], bot.plans[index], bot.preferred
    greedy.plan_afresh(bot)
    plan.gain, plan.first = TIE_BREAK, NONE
    plan.here = plan.best_step = plan.step_after = plan.hit = plan.hiding = 0.0
    if choice.action != NONE and bot.design.own.has_combat:
        plan.gain += max(0.0, attack_value(bot, index, choice.slot, choice.tile, choice.enemy)[0])
        load_units(bot.design, bot.state, 1 << index)
    elif choice.action != NONE:
        plan.gain += choice.chance * hit_value(bot, index, choice.slot, choice.tile, choice.enemy)
    for tile in stands:  # it moves only if it must
        bot.tile_values[index, tile] = -100 * TIE_BREAK * (1 + uniform(bot.stream))
    store_set(bot.stands[index], stands)
    bot.turn.plan, bot.turn.planner = bot.turn.plan + 1, index
    bot.views[index].will_attack = bot.views[index].will_move = False
    for slot in range(unit.first_ability, unit.end_ability):
        if queries.is_ready(bot.state, slot):
            plan_ability(bot, index, slot)
    return int(plan.first)


@inlined
def _move_nearer(bot: Bot, index: int, near: Tiles) -> int:
    """To where the path to an enemy costs least, unless that is where it stands."""
    design, unit, nearness = bot.design, bot.state.units[index], bot.area_values
    for number in range(design.blocks):
        least = filled(block(number), np.inf)
        for other in each_bit(bot.state.living[1 - unit.team]):
            goal = bot.state.units[other].tile
            least = min(least, design.travel_cost[unit.mobility, goal][block(number)])
        nearness[block(number)] = 0 - least
    best, _ = best_of(design, nearness, near)
    if nearness[unit.tile] >= best:
        return NONE
    ties = bot.untried
    for number in range(design.blocks):
        ties[number] = bits(near[block(number)] & (nearness[block(number)] == best))
    tile = queries.nth_tile(ties, int(uniform(bot.stream) * len(load_set(ties))))
    return pack(codes.MOVE, index, 0, tile)

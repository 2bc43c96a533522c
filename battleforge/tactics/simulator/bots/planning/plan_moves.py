"""The plainest plans: moving, and attacking before or after a move."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import inlined
from battleforge.compiler.lanes import where
from battleforge.compiler.tile_sets import load_set, one_tile
from battleforge.tactics.simulator.bots.buffers import HALFWAY, Bot, offer
from battleforge.tactics.simulator.bots.planning.plan_exchange import plan_exchanges
from battleforge.tactics.simulator.bots.planning.reach import move_to
from battleforge.tactics.simulator.bots.values.effect_value import hit_value
from battleforge.tactics.simulator.bots.values.tile_value import best_of, hiding_value, value_tiles
from battleforge.tactics.simulator.bots.weights import TIE_BREAK
from battleforge.tactics.simulator.dice import uniform
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE
from battleforge.tactics.simulator.encoding.packing import pack
from battleforge.tactics.simulator.rules.combat import in_reach, melee_depends_on_tile
from battleforge.tactics.simulator.rules.movement import distance
from battleforge.tactics.simulator.rules.queries import (
    can_attack,
    has_spent_its_move,
    moves_after_acting,
)


@inlined
def plan_moves(bot: Bot, index: int) -> None:
    """Begin a unit's plan with the best that it can do by moving and attacking."""
    unit, plan, values = bot.state.units[index], bot.plans[index], bot.tile_values[index]
    plan.gain, plan.first, plan.second, plan.timing = 0.0, NONE, NONE, codes.ANY_TIME
    plan.best_step = plan.step_after = plan.hiding = 0.0
    near, far = load_set(bot.near[index]), load_set(bot.far[index])
    if not has_spent_its_move(unit):
        value_tiles(bot, index, far)
    # Staying put gets the most noise, so that noise alone moves nobody.
    plan.here = values[unit.tile] + bot.weights.tile_noise
    if bot.design.is_skirmish and unit.is_hidden:
        plan.hiding = max(0.0, hiding_value(bot, index, unit.tile))
        plan.here += plan.hiding
    value, tile = best_of(bot.design, values, near - one_tile(unit.tile))
    offer(plan, value - plan.here, pack(codes.MOVE, index, 0, tile), NONE, codes.ANY_TIME)
    if unit.actions_left > 1:
        plan.best_step, plan.step_after = plan.gain, plan.gain * moves_after_acting(unit)
    value, tile = best_of(bot.design, values, far - near)
    gain = value - plan.here - bot.weights.tile_noise
    if not bot.views[index].can_dash:
        offer(plan, gain, HALFWAY, pack(codes.MOVE, index, 0, tile), codes.ANY_TIME)
    elif tile != NONE:
        offer(plan, gain, move_to(bot, index, tile), NONE, codes.ANY_TIME)
    plan.hit, plan.attack = 0.0, NONE
    if bot.design.own.has_combat:
        if can_attack(unit):
            plan_exchanges(bot, index)
        return
    targets = 0
    for other in each_bit(bot.state.living[1 - unit.team]):
        targets |= bot.pairs[index, other].can_strike << other
    for other in each_bit(targets * can_attack(unit)):
        _plan_attack(bot, index, other)
    offer(plan, (plan.hit > 0) * (plan.hit + plan.step_after), plan.attack, NONE, codes.ANY_TIME)


@inlined
def _plan_attack(bot: Bot, index: int, other: int) -> None:
    """On one enemy: from where the unit stands, and from the best tile that it can move to."""
    design, unit, plan = bot.design, bot.state.units[index], bot.plans[index]
    stands, goal = load_set(bot.stands[index]), bot.state.units[other].tile
    attack = pack(codes.ATTACK, index, 0, goal)
    hit = hit_value(bot, index, NONE, unit.tile, other) + TIE_BREAK * uniform(bot.stream)
    is_best = in_reach(unit, distance(design, unit.tile, goal)) & (hit > plan.hit)
    plan.hit, plan.attack = where(is_best, hit, plan.hit), where(is_best, attack, plan.attack)
    best, stand = 0.0, NONE
    for tile in design.attack_tiles[goal]:
        is_open = stands[tile] & (tile != unit.tile)
        if melee_depends_on_tile(design, unit) and is_open:
            hit = hit_value(bot, index, NONE, tile, other)
        gain = where(is_open & (hit > 0), hit + bot.tile_values[index, tile] - plan.here, 0.0)
        best, stand = max(best, gain), where(gain > best, tile, stand)
    if not design.is_skirmish or best > plan.gain:  # a dash takes some finding
        offer(plan, best, move_to(bot, index, stand), attack, codes.ANY_TIME)

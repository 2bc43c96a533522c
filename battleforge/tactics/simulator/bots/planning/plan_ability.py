"""Where to stand, and where to aim an ability."""

import numpy as np

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import where
from battleforge.compiler.tile_sets import Tiles, load_set, one_tile
from battleforge.tactics.simulator.bots.buffers import Bot, offer
from battleforge.tactics.simulator.bots.planning.reach import move_to
from battleforge.tactics.simulator.bots.values.area_value import units_affected, value_centres
from battleforge.tactics.simulator.bots.values.effect_value import AS_CASTER, IN_AREA, effect_value
from battleforge.tactics.simulator.bots.values.shove_value import shove_value
from battleforge.tactics.simulator.bots.values.tile_value import best_of
from battleforge.tactics.simulator.bots.values.unit_value import cost_of_a_use
from battleforge.tactics.simulator.bots.weights import CENTRES_PER_SHOVE, MOST_SHOVES, TIE_BREAK
from battleforge.tactics.simulator.dice import uniform
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Record
from battleforge.tactics.simulator.encoding.packing import pack
from battleforge.tactics.simulator.rules.combat import damage_to_defeat
from battleforge.tactics.simulator.rules.movement import distance, within
from battleforge.tactics.simulator.rules.queries import aims_from, everyone, has_any_two, targets


@inlined
def plan_ability(bot: Bot, index: int, slot: int) -> None:
    """Improve a unit's plan, if it can, by using this ability here or after a move."""
    ability = bot.design.abilities[slot]
    affected = units_affected(bot, index, ability)
    if bot.ability_weights[slot] != 0 and affected | ability.on_caster:
        _plan_use(bot, index, slot, affected)


@compiled
def _plan_use(bot: Bot, index: int, slot: int, affected: int) -> None:
    design, unit, plan = bot.design, bot.state.units[index], bot.plans[index]
    ability, weight = design.abilities[slot], bot.ability_weights[slot]
    covered, own = value_centres(bot, index, ability, affected)
    if not covered and not ability.on_caster:
        return
    anyway = _wherever_aimed(bot, index, slot)
    idle = own, anyway
    if ability.timing == codes.EARLY and (own != 0 or ability.on_caster):
        idle = _if_idle(bot, index, slot)
    centres = covered & targets(design, bot.state, unit, ability)  # wherever the caster goes
    if ability.target in (codes.SELF, codes.ALLY):
        centres -= one_tile(unit.tile)
    most = max(0.0, best_of(design, bot.area_values, covered)[0])
    stand_matters = ability.moves_caster or (ability.shoves and not ability.shoves_from_centre)
    is_sacrifice = ability.health_cost >= damage_to_defeat(unit)
    has_two, stands = unit.actions_left > 1, load_set(bot.stands[index])
    if has_two and idle[0] <= 0 and idle[1] <= 0:
        stands &= within(design, centres, ability.range) | covered
    # Where it stands, and then the other tiles, best first, while any could improve the plan.
    hit = plan.hit if has_any_two(unit) else 0.0  # that it could make as well
    tile, rest = unit.tile, max(plan.step_after, hit - plan.hiding) if has_two else -plan.hiding
    most_work = bot.turn.work + MOST_SHOVES * CENTRES_PER_SHOVE
    while tile != NONE:
        # To gain from its own bonus, a unit needs its other action for the attack.
        can_attack_too = tile == unit.tile and has_two and hit > 0
        for_self, always = (own, anyway) if can_attack_too else idle
        if is_sacrifice:
            rest = 0.0  # where it stands will not matter
        at_best = weight * (most + max(for_self, 0.0) + always)
        if stand_matters or (at_best > TIE_BREAK and at_best + rest > plan.gain):
            value, centre = _best_centre(bot, index, ability, centres, tile, for_self)
            if value + always > TIE_BREAK and centre != NONE:
                use = pack(codes.USE, index, slot, centre)
                _offer_use(bot, index, ability.timing, tile, use, weight * (value + always) + rest)
        elif tile != unit.tile:
            return
        if not has_two or (stand_matters and bot.turn.work > most_work):
            return
        stands -= one_tile(tile)
        tile_value, tile = best_of(design, bot.tile_values[index], stands)
        rest = tile_value - plan.here


@inlined
def _offer_use(bot: Bot, index: int, timing: int, tile: int, use: int, gain: float) -> None:
    unit, plan = bot.state.units[index], bot.plans[index]
    has_both = unit.actions_left > 1 and has_any_two(unit)
    if tile != unit.tile:
        offer(plan, gain, move_to(bot, index, tile), use, timing)
    elif has_both and plan.hit > plan.best_step and timing != codes.EARLY:
        offer(plan, gain, plan.attack, NONE, codes.ANY_TIME)  # the ability is aimed afterwards
    else:
        offer(plan, gain, use, NONE, timing)


@inlined
def _if_idle(bot: Bot, index: int, slot: int) -> tuple[float, float]:
    """The value to a caster that will not attack or move afterwards: in its area, and anywhere."""
    view = bot.views[index]
    meant = view.will_attack, view.will_move
    view.will_attack = view.will_move = False
    own = effect_value(bot, bot.design.abilities[slot], index, IN_AREA, 0)
    anyway = _wherever_aimed(bot, index, slot)
    view.will_attack, view.will_move = meant
    return own, anyway


@inlined
def _wherever_aimed(bot: Bot, index: int, slot: int) -> float:
    ability, value = bot.design.abilities[slot], 0.0
    if ability.on_caster:
        value += effect_value(bot, ability, index, AS_CASTER, 0)
    if ability.is_limited:
        value -= cost_of_a_use(bot, index, slot)
    return value


@inlined
def _best_centre(
    bot: Bot, index: int, ability: Record, centres: Tiles, tile: int, for_self: float
) -> tuple[float, int]:
    """The best tile to name, for a caster that stands on `tile`."""
    best, centre = -np.inf, NONE
    centres &= aims_from(bot.design, ability, tile)
    for candidate in centres if ability.target == codes.ENEMY else centres | one_tile(tile):
        bot.turn.work += 1
        is_inside = distance(bot.design, tile, candidate) <= ability.radius
        value = bot.area_values[candidate] + is_inside * for_self + TIE_BREAK * uniform(bot.stream)
        if bot.design.has_shoves and ability.shoves and not ability.shoves_from_centre:
            value += _shoves_from(bot, index, ability, tile, candidate)
        if bot.design.has_shoves and ability.moves_caster and tile == bot.state.units[index].tile:
            value += shove_value(bot, ability, index, candidate, index, tile)
        best, centre = max(best, value), where(value > best, candidate, centre)
    return best, centre


@compiled
def _shoves_from(bot: Bot, index: int, ability: Record, tile: int, centre: int) -> float:
    value = 0.0
    for other in each_bit(everyone(bot.state) & ~(1 << index)):
        if distance(bot.design, bot.state.units[other].tile, centre) <= ability.radius:
            value += shove_value(bot, ability, other, tile, index, tile)
    return value

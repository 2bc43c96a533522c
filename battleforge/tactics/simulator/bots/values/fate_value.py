"""What a forecast of a designer's own rules is worth."""

from battleforge.compiler.bits import each_bit, highest_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import Block, Lanes, filled, where
from battleforge.formulas.machine.memo import mixed
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.values.blows import by_terrain
from battleforge.tactics.simulator.bots.values.unit_value import damage_value, healing_value
from battleforge.tactics.simulator.bots.weights import (
    FRIENDLY_FIRE,
    LOSING_FRIENDLY_FIRE,
)
from battleforge.tactics.simulator.encoding.layout import Array
from battleforge.tactics.simulator.forecasts import exchanges, trials
from battleforge.tactics.simulator.forecasts.exchanges import Fate
from battleforge.tactics.simulator.rules import goals
from battleforge.tactics.simulator.rules.combat import damage_to_defeat
from battleforge.tactics.simulator.rules.exchange import may_strike_freely, slots_of
from battleforge.tactics.simulator.rules.movement import distance
from battleforge.tactics.simulator.rules.turns import is_acting


@compiled
def fate_value(bot: Bot, index: int, fate: Fate, harm_weight: float) -> float:
    """For the unit's own team."""
    if fate.loss == fate.fatal == fate.output == fate.safety == 0:
        return 0.0
    unit, weights = bot.state.units[index], bot.weights
    health, harm = damage_to_defeat(unit), 0.0
    value = weights.set_output * fate.output + weights.set_safety * fate.safety
    value *= bot.views[index].own_value / bot.turn.typical_hit
    if fate.fatal > 0:
        harm = fate.fatal * damage_value(bot, index, float(health))
    if fate.fatal < 1:
        rest = min(health - 0.5, (fate.loss - fate.fatal * health) / (1 - fate.fatal))
        if rest >= 0:
            harm += (1 - fate.fatal) * damage_value(bot, index, rest)
        else:
            value += (1 - fate.fatal) * healing_value(bot, index, -rest, unit.health)
    return float(value - harm_weight * harm)


@inlined
def _wariness(bot: Bot) -> float:
    """Harm to itself counts for less as a fight drags on, or else neither side would begin."""
    early, late = bot.weights.counter, bot.weights.late_counter
    return float(late + (early - late) * bot.turn.caution_left)


@inlined
def exchange_values(
    bot: Bot, index: int, other: int, forecast: exchanges.Forecast
) -> tuple[float, float]:
    """Of the attacker's fate and of its target's, each for its own team."""
    own = fate_value(bot, index, forecast.own, _wariness(bot))
    return own, fate_value(bot, other, forecast.its, 1.0)


@inlined
def add_ground_values(bot: Bot, index: int, at: Block) -> None:
    if bot.views[index].unaffected_as != _condition(bot, index):
        _add_ground_values(bot, index, at)


@compiled
def _add_ground_values(bot: Bot, index: int, at: Block) -> None:
    values = ground_values(bot, index)
    bot.tile_values[index][at] = bot.tile_values[index][at] + by_terrain(bot.design, values, at)


@inlined
def _condition(bot: Bot, index: int) -> int:
    """A mark of the unit's stats and health. It is never 0."""
    return mixed(bot.forecaster.copied[index].mark, bot.forecaster.healths[index]) | 1


@compiled
def ground_values(bot: Bot, index: int) -> Array:
    """By kind of terrain, for what triggers would do to a unit there, such as heal or burn it."""
    design, view, is_unaffected = bot.design, bot.views[index], True
    values: Array = bot.ground_values[index]
    if view.has_ground_values:
        return values
    for kind in range(len(design.own.kind_rows)):
        like = design.own.like_kinds[kind]
        values[kind] = values[like] if like < kind else 0.0
        for trigger in each_bit(design.own.ground_triggers * (like == kind)):
            _, fate, reads = exchanges.trigger_forecast(
                bot.forecaster, design, bot.state, trigger, index, kind
            )
            value = fate_value(bot, index, fate, 1.0)
            values[kind] += value * (bot.turn.caution_left if value > 0 else _wariness(bot))
            is_unaffected &= fate.loss == fate.fatal == 0 and not reads & trials.CIRCUMSTANCES
    view.has_ground_values, view.unaffected_as = True, _condition(bot, index) * is_unaffected
    return values


@compiled
def script_value(bot: Bot, program: int, reach: int, other: int) -> float:
    """For the acting team, of a script that the unit in hand would run on another, or on itself."""
    index, design, state = bot.turn.planner, bot.design, bot.state
    unit, target = state.units[index], state.units[other]
    gap = min(distance(design, unit.tile, target.tile), max(1, reach))
    own, its, _ = exchanges.script_forecast(
        bot.forecaster, design, state, program, (index, other), gap, target.health
    )
    value = fate_value(bot, index, own, _friendly_fire(bot, index, own))
    if is_acting(state, target):
        return value + fate_value(bot, other, its, _friendly_fire(bot, other, its))
    return value - fate_value(bot, other, its, 1.0)


@inlined
def _friendly_fire(bot: Bot, index: int, fate: Fate) -> float:
    loses = fate.fatal > 0 and goals.defeat_loses(bot.design, bot.state, index)
    return LOSING_FRIENDLY_FIRE if loses else FRIENDLY_FIRE


@compiled
def note_free_strikes(bot: Bot, index: int) -> None:
    """Those that a move from where it stands could draw."""
    design, state, unit, view = bot.design, bot.state, bot.state.units[index], bot.views[index]
    view.free_strikers = 0
    for other in each_bit(state.living[1 - unit.team]):
        gap, pair = distance(design, state.units[other].tile, unit.tile), bot.pairs[other, index]
        for slot in slots_of(design, other):
            reach = bot.blows[slot, index].still | bot.blows[slot, index].moved
            if reach >> gap & 1 and may_strike_freely(design, state, other, slot, index):
                fate = exchanges.free_strike_forecast(
                    bot.forecaster, design, state, other, slot, index
                )
                pair.free_strike = -fate_value(bot, index, fate, bot.weights.counter)
                pair.free_reach = highest_bit(reach)
                view.free_strikers |= 1 << other
                break


@inlined
def cost_of_leaving(bot: Bot, index: int, at: Block) -> Lanes:
    """The free strikes that a move there would draw."""
    cost = filled(at, 0.0)
    for other in each_bit(bot.views[index].free_strikers):
        gap, pair = bot.design.distances[bot.state.units[other].tile][at], bot.pairs[other, index]
        cost += where(gap > pair.free_reach, pair.free_strike, 0.0)
    return cost

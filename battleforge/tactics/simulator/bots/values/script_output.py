"""How much an ability's script does to a typical unit."""

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import Record
from battleforge.tactics.simulator.forecasts.exchanges import Fate, script_forecast
from battleforge.tactics.simulator.forecasts.trials import ITS_HEALTH
from battleforge.tactics.simulator.rules.queries import falls_on


@inlined
def _fate(bot: Bot, position: int, index: int, other: int) -> Fate:
    """Of an unhurt enemy, or else of a wounded friend. Most never change, and those are kept."""
    kept, target = bot.script_losses[position, index, other], bot.state.units[other]
    if kept.is_known and not target.shield:
        return Fate(kept.loss, 0.0, 0.0, 0.0)
    effect, pair, gap = bot.design.effects[position], (index, other), int(index != other)
    health = target.max_health if falls_on(effect, False) else (target.max_health + 2) // 3
    _, fate, reads = script_forecast(
        bot.forecaster, bot.design, bot.state, effect.value, pair, gap, health
    )
    kept.loss, kept.is_known = fate.loss, not (reads & ~ITS_HEALTH or target.shield)
    return fate


@compiled
def mean_script_damage(bot: Bot, index: int, ability: Record) -> float:
    """To the caster's enemies."""
    enemies, total = bot.state.living[1 - bot.state.units[index].team], 0.0
    for position in range(ability.first_effect, ability.end_effect):
        effect = bot.design.effects[position]
        for other in each_bit(
            enemies if effect.type == codes.SCRIPT and falls_on(effect, False) else 0
        ):
            total += max(0.0, _fate(bot, position, index, other).loss)
    return float(total / bit_count(enemies))


@compiled
def script_output(bot: Bot, index: int, position: int) -> float:
    """The mean share of health that it takes from an enemy, or else gives to a wounded friend."""
    team, weights, total = bot.state.units[index].team, bot.weights, 0.0
    effect = bot.design.effects[position]
    is_hostile = falls_on(effect, False)
    units = 1 << index if effect.side == codes.SELF else bot.state.living[team ^ is_hostile]
    for other in each_bit(units):
        fate, full = _fate(bot, position, index, other), bot.state.units[other].max_health
        good = (
            weights.set_output * fate.output + weights.set_safety * fate.safety - fate.loss / full
        )
        total += max(
            0.0, -good * weights.damage_ability if is_hostile else good * weights.healing_ability
        )
    return float(total / bit_count(units))

"""How much an ability's script does to a typical unit."""

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import Record
from battleforge.tactics.simulator.forecasts.exchanges import Fate, script_forecast
from battleforge.tactics.simulator.rules.queries import falls_on


@inlined
def _fate(bot: Bot, program: int, index: int, other: int, health: int) -> Fate:
    pair, gap = (index, other), int(index != other)
    return script_forecast(bot.forecaster, bot.design, bot.state, program, pair, gap, health).its


@compiled
def mean_script_damage(bot: Bot, index: int, ability: Record) -> float:
    """To the caster's enemies."""
    enemies, total = bot.state.living[1 - bot.state.units[index].team], 0.0
    for position in range(ability.first_effect, ability.end_effect):
        effect = bot.design.effects[position]
        for other in each_bit(
            enemies if effect.type == codes.SCRIPT and falls_on(effect, False) else 0
        ):
            health = bot.state.units[other].max_health
            total += max(0.0, _fate(bot, effect.value, index, other, health).loss)
    return float(total / bit_count(enemies))


@compiled
def script_output(bot: Bot, index: int, effect: Record) -> float:
    """The mean share of health that it takes from an enemy, or else gives to a wounded friend."""
    team, weights, total = bot.state.units[index].team, bot.weights, 0.0
    is_hostile = falls_on(effect, False)
    units = 1 << index if effect.side == codes.SELF else bot.state.living[team ^ is_hostile]
    for other in each_bit(units):
        full = bot.state.units[other].max_health
        fate = _fate(bot, effect.value, index, other, full if is_hostile else (full + 2) // 3)
        good = (
            weights.set_output * fate.output + weights.set_safety * fate.safety - fate.loss / full
        )
        total += max(
            0.0, -good * weights.damage_ability if is_hostile else good * weights.healing_ability
        )
    return float(total / bit_count(units))

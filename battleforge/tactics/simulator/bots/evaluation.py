"""How `search` rates a position: as a rough chance of winning from it."""

import numpy as np

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.values.blows import usual_damage
from battleforge.tactics.simulator.bots.values.turn_output import note_outputs
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Array, Design, State
from battleforge.tactics.simulator.forecasts.trials import catch_up
from battleforge.tactics.simulator.rules import goals
from battleforge.tactics.simulator.rules.queries import everyone, per_turn

LEAST_STRENGTH = 0.33  # the share of its strength that a unit has on its last point of health
LEAST_DAMAGE = 0.1  # that a unit is taken to suffer, even if nobody can harm it
# What each adds to the odds.
LEAD = 7.5  # having all the strength on the board
NEARNESS = 0.75  # having it beside the goal
RACE = 1.7  # the logarithm of how many times as many rounds the enemy still needs to score
SCORING = 0.6  # the part of a round that being about to score counts for


@inlined
def note_strengths(bot: Bot, strengths: Array) -> None:
    """By Lanchester's law: the root of what a unit does in a turn times the hits that it lasts."""
    if bot.design.own.has_scripts:
        catch_up(bot.forecaster, bot.design, bot.state)
    note_outputs(bot)
    for index in each_bit(everyone(bot.state)):
        unit, damage = bot.state.units[index], 0.0
        enemies = bot.state.living[1 - unit.team]
        for other in each_bit(enemies):
            hit = usual_damage(bot, other, bot.views[other].best_missile, index, NONE, 0, 0)
            damage += min(unit.max_health, hit)
        hits = unit.max_health * bit_count(enemies) / max(damage, LEAST_DAMAGE)
        strengths[index] = np.sqrt(bot.views[index].output * hits)


@compiled
def evaluate(design: Design, state: State, strengths: Array, team: int) -> float:
    if goals.is_over(state):
        return goals.result(state, team)
    odds = total = 0.0
    for index in each_bit(everyone(state)):
        unit, weight = state.units[index], LEAD
        health = unit.health + unit.shield / 2
        health += per_turn(state, index, codes.REGENERATE) - per_turn(state, index, codes.POISON)
        fitness = max(0.0, min(1.5, health / unit.max_health))
        strength = strengths[index] * (LEAST_STRENGTH + (1 - LEAST_STRENGTH) * fitness)
        if goals.has_goal(design, unit):
            moves = goals.cost_to_goal(design, unit, unit.tile) / unit.usual_speed
            weight += NEARNESS / (1 + moves)
        odds += weight * strength * (1 if unit.team == team else -1)
        total += strength
    odds /= total
    if goals.scores_rounds(design):
        odds += RACE * np.log(_to_go(design, state, 1 - team) / _to_go(design, state, team))
    # It flattens slowly, so that a team far ahead or behind still tries to do better.
    return float(0.5 + 0.5 * odds / (1 + abs(odds)))


@inlined
def _to_go(design: Design, state: State, team: int) -> float:
    is_scoring = goals.scorers(design, state) & state.living[team] != 0
    return float(goals.rounds_to_win(design, state, team) - SCORING * is_scoring)

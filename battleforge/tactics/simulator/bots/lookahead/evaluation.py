"""How `search` rates a position: as a rough chance of winning from it."""

import numpy as np

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.tile_sets import Tiles
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.values.blows import usual_damage
from battleforge.tactics.simulator.bots.values.turn_output import note_outputs
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Array, Design, Record, State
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
WOUNDS = 2.0  # having a unit whose fall loses the match on its last point of health
ARRIVAL = 6.0  # twice what it adds to have a unit beside a tile that wins
USUAL_ROUNDS = 10.0  # that a team needs, if it does not score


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
    return as_chance(usual_odds(design, state, strengths, team))


@inlined
def as_chance(odds: float) -> float:
    """It flattens slowly, so that a team far ahead or behind still tries to do better."""
    return 0.5 + 0.5 * odds / (1 + abs(odds))


@inlined
def fitness_of(state: State, index: int) -> float:
    """The share of its health that a unit has, with what is about to come and go."""
    unit = state.units[index]
    health = unit.health + unit.shield / 2
    health += per_turn(state, index, codes.REGENERATE) - per_turn(state, index, codes.POISON)
    return float(max(0.0, min(1.5, health / unit.max_health)))


@inlined
def strength_of(state: State, strengths: Array, index: int) -> float:
    fitness = fitness_of(state, index)
    return float(strengths[index] * (LEAST_STRENGTH + (1 - LEAST_STRENGTH) * fitness))


@compiled
def usual_odds(design: Design, state: State, strengths: Array, team: int) -> float:
    """By weights that suit most designs."""
    odds = total = 0.0
    for index in each_bit(everyone(state)):
        unit, weight, strength = state.units[index], LEAD, strength_of(state, strengths, index)
        if goals.scores_rounds(design):
            weight += NEARNESS / (
                1 + moves_to(design, unit, goals.scoring_tiles(design, unit.team))
            )
        odds += weight * strength * (1 if unit.team == team else -1)
        total += strength
    odds /= total
    if goals.scores_rounds(design):
        odds += RACE * np.log(
            rounds_to_go(design, state, 1 - team) / rounds_to_go(design, state, team)
        )
    if goals.has_goals(design):
        odds += progress(design, state, team) - progress(design, state, 1 - team)
    return float(odds)


@inlined
def rounds_to_go(design: Design, state: State, team: int) -> float:
    rounds = goals.rounds_to_score(design, state, team, SCORING)
    return rounds if rounds < goals.NEVER else USUAL_ROUNDS


@inlined
def moves_to(design: Design, unit: Record, tiles: Tiles) -> float:
    """To beside the nearest."""
    least = np.inf
    for tile in tiles:
        least = min(least, design.travel_cost[unit.mobility, tile, unit.tile] / unit.usual_speed)
    return least


@compiled
def progress(design: Design, state: State, team: int) -> float:
    """What a team's runners add to its odds, less what its wounded leaders take away."""
    moves, odds = np.inf, 0.0
    for index in each_bit(state.living[team]):
        unit = state.units[index]
        moves = min(moves, moves_to(design, unit, goals.winning_tiles(design, index)))
        odds -= WOUNDS * goals.stake_in(design, state, index) * (1 - unit.health / unit.max_health)
    return odds + ARRIVAL / (2 + moves / design.moves_a_turn)

"""A position as numbers, to which training fits a chance of winning for `expert`."""

from collections.abc import Sequence

import numpy as np

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.lookahead import evaluation
from battleforge.tactics.simulator.bots.values.blows import note_blows
from battleforge.tactics.simulator.bots.values.threats import note_damage_abilities, threat_from
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import Array, State
from battleforge.tactics.simulator.forecasts.buffers import valued_stats
from battleforge.tactics.simulator.forecasts.trials import catch_up
from battleforge.tactics.simulator.rules import goals
from battleforge.tactics.simulator.rules.combat import damage_to_defeat
from battleforge.tactics.simulator.rules.movement import distance
from battleforge.tactics.simulator.rules.queries import everyone
from battleforge.tactics.simulator.rules.turns import is_one_unit_a_turn

USUAL = "usual odds"
OF_THE_MATCH = ("bias", USUAL, "lateness", "late lead")
OF_A_TEAM = (
    *("strength", "share", "exposure", "worst exposure", "fatal exposure", "engaged", "spread"),
    *("nearness", "rounds to go", "about to win", "progress", "waiting", "uses left"),
)
OF_A_UNIT = ("alive", "fitness", "exposure", "fatal exposure", "nearness")
_MATCH, _TEAM, _UNIT = len(OF_THE_MATCH), len(OF_A_TEAM), len(OF_A_UNIT)
(STRENGTH, SHARE, EXPOSURE, WORST, FATAL, ENGAGED, SPREAD, NEARNESS) = range(8)
TO_GO, ABOUT_TO_WIN, PROGRESS, WAITING, USES_LEFT = range(8, _TEAM)


def feature_names(units: Sequence[str], stats: Sequence[str]) -> list[str]:
    return [
        *OF_THE_MATCH,
        *(f"teams.{team}.{name}" for team in range(2) for name in OF_A_TEAM),
        *(f"units.{unit}.{name}" for unit in units for name in OF_A_UNIT),
        *(f"stats.{stat}.{team}" for stat in stats for team in range(2)),
    ]


def feature_count(state: State) -> int:
    return len(feature_names([""] * len(state.units), [""] * valued_stats(state.machine)))


@compiled
def note_features(bot: Bot, strengths: Array, row: Array) -> None:
    """Of a match that goes on, as a turn begins."""
    design, state, total = bot.design, bot.state, 0.0
    if design.own.has_scripts:
        catch_up(bot.forecaster, design, state)
    if design.own.has_combat:
        note_blows(bot)
    for position in range(len(row)):
        row[position] = 0.0
    for index in each_bit(everyone(state)):
        note_damage_abilities(bot, index)
        total += evaluation.strength_of(state, strengths, index)
    for index in each_bit(everyone(state)):
        _note_unit(bot, index, evaluation.strength_of(state, strengths, index) / total, row)
    for team in range(2):
        own, to_go = row[_MATCH + team * _TEAM :], evaluation.USUAL_ROUNDS
        if goals.scores_rounds(design):
            to_go = evaluation.rounds_to_go(design, state, team)
        own[STRENGTH], own[TO_GO], own[ABOUT_TO_WIN] = np.log(own[SHARE]), np.log(to_go), 1 / to_go
        if goals.has_goals(design):
            own[PROGRESS] = evaluation.progress(design, state, team)
    lateness = 1 / goals.rounds_left(design, state, 0) + 1 / goals.rounds_left(design, state, 1)
    row[0], row[1] = 1.0, evaluation.usual_odds(design, state, strengths, 0)
    row[2], row[3] = lateness, (2 * row[_MATCH + SHARE] - 1) * (1 - total / _sum(strengths))


@inlined
def _sum(strengths: Array) -> float:
    total = 0.0
    for strength in strengths:
        total += strength
    return total


@inlined
def _note_unit(bot: Bot, index: int, share: float, row: Array) -> None:
    design, state, unit, incoming = bot.design, bot.state, bot.state.units[index], 0.0
    team, enemies = row[_MATCH + unit.team * _TEAM :], state.living[1 - unit.team]
    for other in each_bit(enemies):
        enemy = state.units[other]
        damage = threat_from(bot, other, enemy.tile, enemy.speed, index, unit.tile)
        incoming += damage
        team[ENGAGED] += (damage > 0) / (bit_count(enemies) * bit_count(state.living[unit.team]))
    exposure = min(1.0, incoming / damage_to_defeat(unit))
    tiles = goals.winning_tiles(design, index) or goals.scoring_tiles(design, unit.team)
    nearness = 1 / (1 + evaluation.moves_to(design, unit, tiles)) if tiles else 0.0
    if tiles[unit.tile]:
        nearness = 1.5
    team[SHARE] += share
    team[EXPOSURE] += share * exposure
    team[WORST] = max(team[WORST], share * exposure)
    team[FATAL] = max(team[FATAL], share * (exposure == 1))
    team[NEARNESS] += share * nearness
    team[WAITING] += share * (is_one_unit_a_turn(design) and unit.actions_left > 0)
    for other in each_bit(state.living[unit.team]):
        gap = distance(design, unit.tile, state.units[other].tile) / unit.usual_speed
        team[SPREAD] += share * gap / bit_count(state.living[unit.team])
    for slot in range(unit.first_ability, unit.end_ability):
        readiness = state.readiness[slot]
        team[USES_LEFT] += share * (readiness.wait <= 1 and readiness.charges != 0)
    own = row[_MATCH + 2 * _TEAM + index * _UNIT :]
    own[0], own[1], own[2] = 1.0, evaluation.fitness_of(state, index), exposure
    own[3], own[4] = exposure == 1, nearness
    stats = row[_MATCH + 2 * _TEAM + len(state.units) * _UNIT :]
    for stat in range(len(stats) // 2):
        amount = float(state.machine.cells[index, codes.FIRST_OWN_STAT + stat])
        stats[2 * stat + unit.team] += share * np.sign(amount) * np.log2(1 + abs(amount))

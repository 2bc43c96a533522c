"""How many times longer than in a small scenario an action takes, going by the design alone.

The factors are fitted to timings, and `benchmarks/estimates.py` measures how well they do.
"""

from collections.abc import Sequence
from statistics import fmean

from battleforge.compiler.lanes import WIDTH
from battleforge.core.protocols import Bot, built_in_name
from battleforge.tactics.model.effects import SHOVES
from battleforge.tactics.model.entries import Ability
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.units import Unit
from battleforge.tactics.simulator.bots.lookahead.proof import MOST_ROUNDS, MOST_TILES
from battleforge.tactics.simulator.bots.weights import MOST_SHOVES

# How many parts of a designer's formulas cost as much as the rest of an action.
PARTS_IN_PLAY, PARTS_IN_PYTHON, PARTS_IN_PLANS = 120, 35, 60
PROOF = 20  # times the rest of a turn of `expert`, where it searches for a forced win


def slowness(scenario: Scenario, units: Sequence[Unit], bot: Bot) -> float:
    usual = _without_formulas(scenario, units, bot) * (1 + _formulas(scenario, bot))
    return usual * (1 + _proofs(scenario, bot))


def _proofs(scenario: Scenario, bot: Bot) -> float:
    is_tiny = scenario.board.width * scenario.board.height <= MOST_TILES
    is_made = is_tiny and built_in_name(bot).startswith("expert")
    return is_made * PROOF * min(1, MOST_ROUNDS / scenario.max_rounds)


def _formulas(scenario: Scenario, bot: Bot) -> float:
    """A bot that plans weighs combat and abilities many times over, but not triggers."""
    cost = 0.0
    for path, program in scenario._programs.by_path.items():
        is_weighed = bot != "random" and not path.startswith("triggers.")
        usual = PARTS_IN_PLANS if is_weighed else PARTS_IN_PLAY
        cost += sum(1 for _ in program.parts()) / (PARTS_IN_PYTHON if callable(bot) else usual)
    return cost


def _without_formulas(scenario: Scenario, units: Sequence[Unit], bot: Bot) -> float:
    if bot == "random":
        return 0.1 + 0.03 * len(units)
    board, catalog, enemies = scenario.board, scenario.catalog, len(units) / 2
    tiles = board.width * board.height
    if callable(bot):  # its thinking is unknown, but the rules list every move of every unit
        return 1.3 + enemies * fmean(_area(unit.base.speed, tiles) for unit in units) / 80

    def of_a_plan(unit: Unit) -> float:
        speed = unit.base.speed
        blocks = min(board.height, 4 * speed + 1) * board.width / WIDTH  # within two moves
        aiming = (
            _aiming(catalog.abilities[name], speed, tiles, enemies) for name in unit.abilities
        )
        return 0.07 * enemies * blocks + sum(aiming)

    return 0.4 + 0.3 * enemies * catalog.rules.skirmish + fmean(map(of_a_plan, units))


def _area(steps: int, tiles: int) -> int:
    return min(tiles, 2 * steps * (steps + 1) + 1)


def _aiming(ability: Ability, speed: int, tiles: int, enemies: float) -> float:
    near = enemies * _area(speed + ability.range + ability.radius, tiles) / tiles
    effects, cost = ability.all_effects, 0.04 * near
    shoves = any(effect.type in SHOVES for effect in effects)
    if shoves or any(effect.lasts for effect in effects):
        cost += 0.03 * enemies * near  # after each use, every unit plans again
    if not shoves:
        return cost
    if ability.shoves_from_centre:
        origins: float = _area(min(ability.radius, speed + ability.range), tiles)
    else:
        together = max(1, enemies * _area(ability.radius, tiles) / tiles)
        origins = together * _area(min(speed, ability.range), tiles)
    return cost + 0.05 * min(MOST_SHOVES, near * origins)

"""A scenario's ways to win, as the simulator's tables."""

from collections.abc import Collection

import numpy as np

from battleforge.compiler.tile_sets import as_words, empty_sets
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.model.zones import tiles_of
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import GOAL_RECORD, NONE, Array, Goals


def goal_tables(scenario: Scenario) -> Goals:
    board, teams, objective = scenario.board, scenario.team_ids, scenario.victory.objective
    units = [(team, unit.id) for team, unit in scenario.placements()]

    def as_set(tiles: Collection[Tile]) -> Array:
        members = np.zeros(board.width * board.height, np.bool_)
        members[[y * board.width + x for x, y in tiles]] = True
        return as_words(members)

    rows, zones = [], empty_sets(len([*scenario.goals()]))
    winning, scoring = empty_sets(len(units)), empty_sets(len(teams))
    scoring[:] = as_set([objective]) if objective else 0
    for zone, (team, goal) in zip(zones, scenario.goals(), strict=True):
        zone[:] = as_set(tiles_of(goal.zone, board))
        if goal.kind == "defeat":
            counted = [at for at, (_, name) in enumerate(units) if name in goal.unit_ids]
        else:
            counted = [
                at for at, (own, name) in enumerate(units) if own == team and goal.is_for(name)
            ]
        if goal.kind == "reach":
            winning[counted] |= zone
        elif goal.kind == "score":
            scoring[teams.index(team)] |= zone
        mask = sum(1 << index for index in counted)
        rows.append((teams.index(team), codes.REASONS.index(goal.kind), goal.amount, mask))
    return Goals(
        objective=NONE if objective is None else objective[1] * board.width + objective[0],
        hold_rounds=0 if objective is None else scenario.victory.rounds or 0,
        max_rounds=scenario.max_rounds,
        scores_rounds=bool(scoring.any()),
        has_listed=bool(rows),
        listed=np.array(rows, GOAL_RECORD),
        zones=zones,
        winning_tiles=winning,
        scoring_tiles=scoring,
    )

"""Tiny designs without dice, solved exactly, to see how often a bot keeps a won position won."""

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

import numpy as np

import battleforge as bf
from battleforge.analysis.tactics.players import Players
from battleforge.compiler.jit import compiled
from battleforge.compiler.kernels import entry_point
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.match import Match
from battleforge.tactics.simulator.encoding.layout import NONE
from battleforge.tactics.simulator.rules.legal_actions import (
    list_actions,
    new_action_list,
    nth_action,
)
from battleforge.tactics.simulator.rules.paths import new_frontiers
from battleforge.tactics.simulator.rules.play import apply
from battleforge.tactics.simulator.runner import Simulator

ROUNDS, MOST_ACTIONS = 4, 128
TABLE_SIZE = 16_777_213  # a prime
DEEPEST = ROUNDS * 2 * 5 + 2  # two actions for each of two units, and the end, in every turn


def tiny_designs(seed: int) -> Iterator[Scenario]:
    """Two against two on three tiles by four, with a wall and a forest. Half have an objective."""
    base, rng = bf.load("clearing"), Random(seed)
    while True:
        wall, forest, *goal = rng.sample(range(3, 9), 3)
        tiles = ["#" if at == wall else "f" if at == forest else "." for at in range(12)]
        changes: dict[str, Any] = {"rules.board_size": [3, 16], "rules.team_size": [1, 6]}
        changes["rules.square_board"] = False
        changes["map"] = "\n".join("".join(tiles[at : at + 3]) for at in range(0, 12, 3))
        changes["max_rounds"] = ROUNDS
        for name in base.catalog.archetypes:
            for stat, least, most in (("health", 3, 7), ("attack", 3, 4), ("speed", 1, 2)):
                changes[f"archetypes.{name}.{stat}"] = [rng.randint(least, most)] * 2
            changes[f"archetypes.{name}.defense"] = [rng.randint(0, 1)] * 2
            changes[f"archetypes.{name}.abilities"] = ["heal"] * (name == "support")
        changes["abilities.heal.value"] = 2
        if rng.random() < 0.5:
            place = [goal[0] % 3, goal[0] // 3]
            changes["victory"] = {"condition": "hold_objective", "objective": place, "rounds": 3}
        kinds = [*base.catalog.archetypes]
        changes["teams"] = {
            team: {
                "zone": [[0, y, 2, y]],
                "units": [
                    {"id": f"{team}{x}", "archetype": rng.choice(kinds), "at": [x, y]}
                    for x in rng.sample(range(3), 2)
                ],
            }
            for team, y in (("a", 0), ("b", 3))
        }
        if not (design := base.tweak(changes)).validate():
            yield design


class _Stack(NamedTuple):
    """A row for each action on the way down, with the parts of a state that these designs use."""

    status: Any
    units: Any
    actions: Any
    left: Any  # how many of those are still to be tried
    keys: Any
    known: Any  # a hash table of keys, each doubled, plus 1 for a win


@compiled
def _key(state: Any, team: int) -> int:
    status = state.status[0]
    key = ((team * 2 + status.active) * 2 + status.first) * 8 + status.round
    key = (key * 4 + status.tally[0]) * 4 + status.tally[1]
    for unit in state.units:
        turn = unit.actions_left * 4 + unit.has_attacked * 2 + unit.has_used_ability
        turn *= unit.team == status.active and unit.actions_left > 0
        key = key * 1536 + ((unit.tile * 8 + unit.health) * 12 + turn) * (unit.health > 0)
    return key


@compiled
def _go_back(state: Any, stack: Any, depth: int) -> None:
    state.status[0], state.occupant[:], state.living[:] = stack.status[depth], NONE, 0
    state.occupied[:] = 0
    for index in range(len(state.units)):
        state.units[index] = unit = stack.units[depth, index]
        if unit.health > 0:
            state.occupant[unit.tile] = index
            state.living[unit.team] |= 1 << index
            state.occupied[unit.team, 0] |= 1 << unit.tile


@entry_point
def _can_win(design: Any, state: Any, stack: Any, frontiers: Any, listing: Any, team: int) -> bool:
    """Whatever the other team does."""
    depth, is_new, wins = 0, True, False
    while depth >= 0:
        if is_new:
            key = stack.keys[depth] = _key(state, team)
            found, is_over = stack.known[key % len(stack.known)], state.status[0].reason != NONE
            if is_over or found >> 1 == key:
                wins = state.status[0].winner == team if is_over else found & 1 == 1
                depth, is_new = depth - 1, False
                continue
            stack.status[depth] = state.status[0]
            for index in range(len(state.units)):
                stack.units[depth, index] = state.units[index]
            count = stack.left[depth] = list_actions(design, state, frontiers, listing)
            for position in range(count):  # the end is tried last
                stack.actions[depth, (position + 1) % count] = nth_action(listing, position)
        elif wins == (stack.status[depth].active == team) or stack.left[depth] == 0:
            stack.known[stack.keys[depth] % len(stack.known)] = 2 * stack.keys[depth] + wins
            depth -= 1
            continue
        stack.left[depth] -= 1
        _go_back(state, stack, depth)
        apply(design, state, stack.actions[depth, stack.left[depth]])
        depth, is_new = depth + 1, True
    return wins


class Solver:
    def __init__(self, design: Scenario) -> None:
        self._encoding = encoding = Simulator(design, [None, None]).encoding
        opening = encoding.state(design.start())
        self._room = (
            _Stack(
                status=np.zeros(DEEPEST, opening.status.dtype),
                units=np.zeros((DEEPEST, len(opening.units)), opening.units.dtype),
                actions=np.zeros((DEEPEST, MOST_ACTIONS), np.int64),
                left=np.zeros(DEEPEST, np.int64),
                keys=np.zeros(DEEPEST, np.int64),
                known=np.zeros(TABLE_SIZE, np.int64),
            ),
            new_frontiers(encoding.design, opening),
            new_action_list(encoding.design, len(opening.units)),
        )

    def is_won(self, match: Match, team: str) -> bool:
        state, side = self._encoding.state(match), match.design.team_ids.index(team)
        return bool(_can_win(self._encoding.design, state, *self._room, side))


def kept_wins(design: Scenario, solver: Solver, bot: Any, matches: int) -> tuple[int, int]:
    """In its play against itself: the turns that kept a won position won, and all from one."""
    kept = won = 0
    players = {team: Players(design, {team: bot}) for team in design.team_ids}
    for number in range(matches):
        match = design.start(design.team_ids[number % 2], seed=number)
        while not match.is_over:
            team, before = match.active_team, match
            *_, match = players[team].take_turn(match)
            if solver.is_won(before, team):
                kept, won = kept + solver.is_won(match, team), won + 1
    return kept, won

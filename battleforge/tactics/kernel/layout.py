"""The arrays that the kernel works on. Tiles are numbered in reading order, units as listed."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Record = Any  # one row of a structured array, whose fields read as attributes when compiled

NONE = -1  # no tile, unit, team or action
IMPASSABLE = 2**30  # a move cost that no speed can pay

# Each name's position is its code.
TARGETS = ("self", "ally", "enemy", "tile")
SELF, ALLY, ENEMY, TILE = range(4)
EFFECTS = ("restore_health", "deal_damage", "apply_buff")
RESTORE_HEALTH, DEAL_DAMAGE, APPLY_BUFF = range(3)
REASONS = ("eliminated", "objective", "round_limit")
ELIMINATED, OBJECTIVE, ROUND_LIMIT = range(3)
MOVE, ATTACK, USE, END = range(4)
BOTS = ("random", "greedy")
RANDOM, GREEDY = range(2)
TRAFFIC = ("stand", "fight", "fall")  # turns ended on a tile, health lost there, and defeats
STAND, FIGHT, FALL = range(3)


def record(*whole_numbers: str, **others: Any) -> np.dtype[Any]:
    fields = [(name, np.int32) for name in whole_numbers] + list(others.items())
    return np.dtype(fields, align=True)


TILE_RECORD = record("x", "y", "cost", "defense")
ABILITY_RECORD = record("range", "radius", "target", "effect", "value")

# The fields that a unit's record has in common with `Unit`.
UNIT_FIELDS = (
    *("health", "max_health", "attack", "defense", "speed"),
    *("actions_left", "bonus", "has_attacked", "has_used_ability"),
    *("damage_dealt", "damage_taken", "healing", "kills"),
)
UNIT_RECORD = record(*UNIT_FIELDS, "team", "tile", "first_ability", "end_ability", "gait")
STATUS_RECORD = record(
    "first", "active", "round", "winner", "reason", "actions", tally=(np.int32, (2,))
)


class Arena(NamedTuple):
    """What never changes in a match. Threads share it."""

    width: int
    height: int
    objective: int
    hold_rounds: int
    max_rounds: int
    tiles: Array
    neighbours: Array  # [tile, 4]
    abilities: Array  # each unit's own, from its `first_ability` up to its `end_ability`
    team_start: Array  # team `t` has the units from `team_start[t]` up to `team_start[t + 1]`
    travel: Array  # [gait, goal, tile]: the cost of getting beside the goal, units aside


class State(NamedTuple):
    status: Array  # one row
    units: Array
    occupant: Array  # by tile


class Walk(NamedTuple):
    """Room to search for the tiles that a unit can reach."""

    speed_left: Array  # by tile; NONE where the search has not been
    via: Array  # by tile: where its last move began
    queued: Array  # by tile
    queue: Array


def new_walk(tiles: int) -> Walk:
    speed_left, via, queue = (np.full(tiles, NONE, np.int32) for _ in range(3))
    return Walk(speed_left, via, np.zeros(tiles, np.bool_), queue)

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
    neighbours: Array  # [tile, 4]: the tile itself where the board ends
    distances: Array  # [tile, tile]
    abilities: Array  # each unit's own, from its `first_ability` up to its `end_ability`
    blasts: Array  # [unit, distance]: its strongest damaging ability that carries so far, or NONE
    team_start: Array  # team `t` has the units from `team_start[t]` up to `team_start[t + 1]`
    travel: Array  # [gait, goal, tile]: the cost of getting beside the goal, units aside


class State(NamedTuple):
    status: Array  # one row
    units: Array
    occupant: Array  # by tile


_MARK = record(
    "speed_left",  # NONE where the search has not been
    "via",  # where the last move to the tile began
    is_queued=np.bool_,
)


class Walk(NamedTuple):
    """Room to search for the tiles that a unit can reach."""

    marks: Array  # by tile
    queue: Array  # a ring with room to spare, whose length is a power of two


def new_walk(tiles: int) -> Walk:
    marks = np.zeros(tiles, _MARK)
    marks["speed_left"] = NONE
    return Walk(marks, np.zeros(2 ** tiles.bit_length(), np.int32))

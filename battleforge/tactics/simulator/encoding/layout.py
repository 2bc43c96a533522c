"""The arrays that the kernel works on. Tiles are numbered in reading order, units as listed."""

from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from battleforge.tactics.model.effects import EffectType, Side

Array = NDArray[Any]
Record = Any  # one row of a structured array, whose fields read as attributes when compiled

NONE = -1  # no tile, unit, team or action
IMPASSABLE = 2**30  # a move cost that no speed can pay

# Each name's position is its code.
TARGETS = ("self", "ally", "enemy", "tile")
SELF, ALLY, ENEMY, TILE = range(4)
EFFECTS = get_args(EffectType)
RESTORE_HEALTH, DEAL_DAMAGE, APPLY_BUFF, PIERCE = range(4)
CHANGE_ATTACK, CHANGE_DEFENSE, CHANGE_SPEED, SHIELD, POISON, REGENERATE, PUSH, PULL = range(4, 12)
SIDES = get_args(Side)
FRIENDS, ENEMIES, ALL, CASTER = range(4)
REASONS = ("eliminated", "objective", "round_limit", "mutual_defeat")
ELIMINATED, OBJECTIVE, ROUND_LIMIT, MUTUAL_DEFEAT = range(4)
MOVE, ATTACK, USE, END, RUN, CHARGE, FACE, HIDE, REVEAL, SHOOT = range(10)
LATE, ANY_TIME, EARLY = range(3)  # when in its turn a bot wants to play something
BOTS = ("random", "greedy", "search")
RANDOM, GREEDY, SEARCH = range(3)
TRAFFIC = ("stand", "fight", "fall")  # turns ended on a tile, health lost there, and defeats
STAND, FIGHT, FALL = range(3)


def record(*whole_numbers: str, **others: Any) -> np.dtype[Any]:
    fields = [(name, np.int32) for name in whole_numbers] + list(others.items())
    return np.dtype(fields, align=True)


TILE_RECORD = record("x", "y", "cost")
EFFECT_RECORD = record("type", "value", "turns", "side", "is_useful")
ABILITY_RECORD = record(
    *("range", "radius", "target", "cooldown", "shoves_from_centre"),
    "aims",  # its row of `Arena.aims`
    *("first_effect", "end_effect"),
    # The rest are for the bots.
    *("power", "sting", "heal", "bonus"),  # `sting` is damage that defense does not stop
    "price",  # in the caster's health
    *("is_limited", "moves_caster", "timing", "shoves", "upsets"),
    *("on_caster", "on_friends", "on_enemies"),
)
WEAPON_RECORD = record(
    "range", "strength", "to_hit", "first_effect", "end_effect", "sting", "shoves", "upsets"
)

# The fields that a unit's record has in common with `Unit`.
UNIT_FIELDS = (
    *("health", "max_health", "attack", "defense", "speed", "shield"),
    *("actions_left", "bonus", "has_attacked", "has_used_ability"),
    *("is_hidden", "has_moved", "has_run", "has_charged"),
    *("damage_dealt", "damage_taken", "healing", "kills"),
)
UNIT_RECORD = record(
    *UNIT_FIELDS,
    *("team", "tile", "facing", "gait"),
    *("lasting", "attack_change", "base_attack", "base_defense", "base_speed"),
    *("first_ability", "end_ability", "first_missile", "end_missile"),
    *("melee", "melee_bonus", "melee_sting"),
    "pace",  # `base_speed`, but at least 1: the bots divide by it to count a distance in moves
)
STATUS_RECORD = record(
    *("first", "active", "round", "winner", "reason", "actions", "dice_rolled"),
    seed=np.uint64,
    tally=(np.int32, (2,)),
)
READINESS_RECORD = record("wait", "charges")  # NONE charges have no limit
LASTING_RECORD = record("type", "value", "turns", "source", "by", "clock")


class Arena(NamedTuple):
    """What never changes in a match. Threads share it."""

    width: int
    height: int
    blocks: int  # of 64 tiles, as in `lanes`
    objective: int
    hold_rounds: int
    max_rounds: int
    is_skirmish: bool
    closest_target: bool
    price_unit: int  # every move cost is a multiple of it
    prices: Array  # the different move costs, in that unit
    grounds: Array  # by price: the set of tiles that cost it
    everywhere: Array  # a set, like the next three
    has_left: Array
    has_right: Array
    cover: Array
    shelter: Array  # by tile: its terrain's defense
    tiles: Array
    neighbours: Array  # [tile, 4]: the tile itself where the board ends
    distances: Array  # [tile, tile]
    sight: Array  # by tile: the set of those with a clear line to it
    aims: Array  # [row, tile]: the set of tiles that an ability can be aimed at from there
    abilities: Array  # each unit's own, from its `first_ability` up to its `end_ability`
    weapons: Array  # likewise its missile weapons, and its `melee` one or NONE
    effects: Array
    travel: Array  # [gait, goal, tile]: the cost of getting beside the goal, units aside
    lunge: Array  # the same as [gait, tile, goal], and infinite where there is no way


class State(NamedTuple):
    status: Array  # one row
    units: Array
    occupant: Array  # by tile
    living: Array  # by team: a bit for each of its units that is alive
    crowds: Array  # by team: the set of tiles that it occupies
    readiness: Array  # like `Arena.abilities`
    lasting: Array  # [unit, :]: as many as its record's `lasting`, oldest first

"""The simulator's arrays. Tiles are numbered in reading order, units as listed."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from battleforge.compiler.lanes import aligned_zeros
from battleforge.formulas.machine.layout import Machine, own_copy

Array = NDArray[Any]
Record = Any  # one row of a structured array, whose fields read as attributes when compiled

NONE = -1  # no tile, unit, team or action
IMPASSABLE = 2**30  # a move cost that no speed can pay
NEIGHBOURS = 4  # of a tile, under the skirmish rules


def record(*whole_numbers: str, **others: Any) -> np.dtype[Any]:
    fields = [(name, np.int32) for name in whole_numbers] + list(others.items())
    return np.dtype(fields, align=True)


TILE_RECORD = record("x", "y", "ground")  # in axial coordinates, with its column of `State.costs`
EFFECT_RECORD = record("type", "value", "turns", "side", "is_useful")
ABILITY_RECORD = record(
    *("range", "radius", "target", "cooldown", "shoves_from_centre"),
    "aims",  # its row of `Design.aims`
    *("first_effect", "end_effect"),
    # The rest are for the bots.
    *("power", "piercing_damage", "heal", "bonus"),
    "health_cost",  # to the caster
    *("is_limited", "moves_caster", "timing", "shoves", "outdates_plans", "has_script"),
    *("on_caster", "on_friends", "on_enemies"),
    *("only_heals", "only_buffs"),  # and only in its area
)
WEAPON_RECORD = record(
    *("range", "strength", "to_hit", "first_effect", "end_effect"),
    "row",  # of the machine's cells
    *("piercing_damage", "shoves", "outdates_plans"),  # for the bots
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
    *("team", "tile", "facing", "mobility", "turn_actions", "behaviour"),
    *("lasting", "attack_change", "base_attack", "base_defense", "base_speed"),
    *("first_ability", "end_ability", "first_missile", "end_missile"),
    *("melee", "melee_bonus", "melee_piercing_damage"),
    "usual_speed",  # `base_speed`, but at least 1, to count a distance in moves
    "fell_in",  # the round, or 0. Only a batch's results have it
)
STATUS_RECORD = record(
    *("first", "active", "round", "winner", "reason", "actions"),
    "turn_of",  # the unit, where a turn is one unit's and it has been picked
    dice_rolled=np.int64,
    seed=np.uint64,
    tally=(np.int32, (2,)),
    points=(np.int32, (2,)),
)
# The row for each place in the order has its unit, and the row for each unit what it rolled.
ORDER_RECORD = record("unit", "initiative", lot=np.uint64)
GOAL_RECORD = record("team", "kind", "amount", units=np.int64)  # a bit for each that counts
READINESS_RECORD = record("wait", "charges")  # NONE charges have no limit
LASTING_RECORD = record("type", "value", "turns", "source", "by", "clock")
PROGRAM_RECORD = record(
    "start",
    "start_alone",  # of a copy that assumes its `sum`, `any` and `all`
    *("first_part", "end_part"),  # which `OwnRules.parts` work out
    "preparations",  # a bit for each of the MAX_EFFECTS programs before it that set up its caster
    "sets_stats",
)
MOST_TERRAIN_KINDS = 8  # that bots tell apart as they judge danger: the commonest


class OwnRules(NamedTuple):
    has_scripts: bool  # or any formula at all
    has_combat: bool
    has_free_strikes: bool
    uses_groups: bool
    moments: int  # a bit for each that has a trigger
    programs: Array
    parts: Array
    triggers: Array  # the moment of each
    ground_triggers: int  # a bit for each that reads the terrain, but for those on a kill
    like_rounds: Array  # by round: the first that no formula can tell from it
    like_units: Array  # and by unit, given the same values for the stats that can change
    widest_gap: int  # between two units, that a strike can tell from a wider one
    cost_rounds: Array  # like `like_rounds`, for the cost of a step alone
    cost_columns: Array  # of the stats that it reads
    first_slots: Array  # by unit, and one more. A slot is a weapon of one unit
    weapon_rows: Array  # of the machine's cells, by slot
    blank_weapon_row: int
    terrain_rows: Array  # likewise, by tile
    has_all_kinds: bool  # whether each terrain that a unit can stand on is a kind of its own
    terrain_kinds: Array  # by tile
    kind_tiles: Array  # by kind: a set
    kind_rows: Array
    like_kinds: Array  # by kind: the first that no ground trigger can tell from it


class Goals(NamedTuple):
    objective: int
    hold_rounds: int
    max_rounds: int
    scores_rounds: bool
    has_listed: bool
    listed: Array  # the teams' own
    zones: Array  # a set for each of those
    winning_tiles: Array  # a set for each unit
    scoring_tiles: Array  # and for each team, with the objective


class Design(NamedTuple):
    """A scenario as arrays: what never changes in a match. Threads share it."""

    width: int
    height: int
    blocks: int  # of 64 tiles, as in `lanes`
    is_skirmish: bool
    closest_target: bool
    turn_order: int
    moves_a_turn: int
    members: Array  # by team: a bit for each of its units
    goals: Goals
    # Every grid is the square one with some slanting steps added.
    is_hex: bool
    has_slants: bool
    slants: Array  # the sets of tiles that have a neighbour below to the left, and to the right
    steps: Array  # [side, :], in axial coordinates
    has_plain_moves: bool  # on a square grid, with fixed costs, and with nothing of the next two
    through_friends: bool
    has_zone_of_control: bool
    costs_change: bool
    reach_changes: bool  # whether a unit's can, although nobody has moved and no stat has changed
    controllers: Array  # by unit: a bit for each enemy that stops it. Empty if that can change
    cost_unit: int  # every move cost is a multiple of it
    ground_tiles: Array  # by kind of ground: a set
    ground_rows: Array  # and a row of the machine's cells
    all_tiles: Array  # a set, like the next three
    has_left: Array
    has_right: Array
    cover: Array
    terrain_defense: Array  # by tile
    room: Array  # by tile: how much of the ground near it is open, up to 1
    tiles: Array
    neighbours: Array  # [tile, side]: the tile itself where the board ends
    attack_tiles: Array  # likewise: those from which a unit there can be hit in melee
    distances: Array  # [tile, tile]
    sight: Array  # by tile: the set of those with a clear line to it
    aims: Array  # [row, tile]: the set of tiles that an ability can be aimed at from there
    has_weapons: bool  # of the skirmish rules
    has_shoves: bool
    has_lasting: bool
    abilities: Array  # each unit's own, from its `first_ability` up to its `end_ability`
    weapons: Array  # likewise its missile weapons, and its `melee` one or NONE
    effects: Array
    travel_cost: Array  # [mobility, goal, tile]: the cost of getting beside the goal, units aside
    strike_cost: Array  # the same as [mobility, tile, goal], and infinite where there is no way
    own: OwnRules


class State(NamedTuple):
    status: Array  # one row
    units: Array
    occupant: Array  # by tile
    living: Array  # by team: a bit for each of its units that is alive
    occupied: Array  # by team: the set of tiles that it occupies
    readiness: Array  # like `Design.abilities`
    lasting: Array  # [unit, :]: as many as its record's `lasting`, oldest first
    order: Array  # by initiative
    # The next three are only room to work in, and no part of a position.
    landings: Array  # by unit
    costs: Array  # [unit, kind of ground], in `Design.cost_unit`
    cost_keys: Array  # by unit: a mark of the stats and the round that those were found for
    machine: Machine


def blank_like(state: State) -> State:
    arrays = (aligned_zeros(array.shape, array.dtype) for array in state[:-1])
    blank = State._make([*arrays, own_copy(state.machine)])
    blank.costs[:] = state.costs
    return blank

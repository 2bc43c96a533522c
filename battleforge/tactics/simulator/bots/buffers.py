"""The memory that `greedy` works in."""

from typing import NamedTuple

import numpy as np

from battleforge.compiler.jit import inlined
from battleforge.compiler.lanes import WIDTH, aligned_zeros, where
from battleforge.compiler.memory import copy_items
from battleforge.compiler.tile_sets import empty_sets
from battleforge.tactics.model.limits import MAX_ABILITIES
from battleforge.tactics.simulator.bots.weights import style_type
from battleforge.tactics.simulator.encoding.layout import (
    Array,
    Design,
    Record,
    State,
    blank_like,
    record,
)
from battleforge.tactics.simulator.forecasts.buffers import BLOW, Forecaster, valued_stats
from battleforge.tactics.simulator.rules.goals import goal_count
from battleforge.tactics.simulator.rules.paths import new_frontiers
from battleforge.tactics.simulator.rules.possible_actions import Possible, new_possible

HALFWAY = -2  # stands for the first of two moves, until the plan is played

_VIEW = record(
    output=np.float64,  # what it can take away, or give back, in a turn
    stats=np.int64,  # those that `output` was found for, packed
    exhausted=np.int64,  # and a bit for each ability that had no charges
    value=np.float64,
    own_value=np.float64,  # without what it gains by scoring, which would scare it off the goal
    damage_abilities=np.int32,  # how many rows it has in `Bot.damage_abilities`
    best_missile=np.int32,  # NONE if it does more in melee
    accuracy=np.float64,  # the chance that this hits
    kill_weight=np.float64,  # what its fall counts for, beyond the damage
    stake=np.float64,  # how much of a lost match its fall would be
    stake_weight=np.float64,  # that of the goal which puts it at stake
    post=np.int32,  # the tile that it makes for, or NONE
    has_detour=np.bool_,  # whether the way there is in `Bot.detours`
    detour_key=np.int64,  # a mark of all that its row there was found for
    prize=np.float64,  # the value of standing on one of its `Bot.prizes`
    pull=np.float64,  # for each move nearer to the post
    last_pull=np.float64,  # and within the last
    # Of a friend.
    reach_actions=np.int32,  # how many actions its reach was found for, or 0 once out of date
    can_dash=np.bool_,
    will_attack=np.bool_,
    will_move=np.bool_,
    is_finished=np.bool_,  # whether it is counted in the enemies' `targets`
    blocks_noted=np.int32,  # a bit for each that its `threat_rows` are up to date in
    has_ground_values=np.bool_,
    unaffected_as=np.int64,  # a mark of a condition in which no ground does anything to it
    valued_from=np.int32,  # where it stood when its tiles were valued, or NONE
    free_strikers=np.int64,  # a bit for each enemy that could strike it as it leaves there
    # Of an enemy.
    speed=np.int32,  # or 0 if its behaviour is never to move
    damage_weight=np.float64,  # what damage to it counts for
    is_unengaged=np.bool_,  # whether it will be free to run, charge and shoot
    targets=np.int32,  # how many friends have ended their moves within its reach
)
_PAIR = record(
    attack_value=np.float64,
    damage=np.float64,  # the most that the unit could do to the enemy in what is left of the turn
    ability_damage=np.int32,  # and by an ability alone
    slot=np.int32,  # under a designer's own combat: its best weapon against the enemy
    farthest=np.int32,  # and how far any reaches
    reads=np.int64,  # and what all their blows turn on
    free_strike=np.float32,  # the harm of one to the enemy
    free_reach=np.int32,  # which it draws by going farther than this
    can_strike=np.bool_,  # whether the unit can get beside it with an action to spare
)
_TURN = record(
    *("enemy_heal", "enemy_bonus"),
    "by_behaviour",  # a bit for each team that plays so
    "planner",  # the unit whose plan is being made
    stats=np.int64,  # a mark of all units' stats at the last `value_units`, if scripts can set any
    valued_with=np.int64,  # who was alive at the last `value_units`, or NONE if another is due
    with_blows=np.int64,  # and at the last `note_blows`
    attackers=np.int64,  # the friends that have attacked in this turn, or can
    passed=np.int64,  # under a behaviour: those that have done all they will in this turn
    left_out=np.int64,  # those that `greedy` may not use
    is_waiting=np.bool_,  # whether the team wins by surviving
    waiting_weight=np.float64,  # that of this goal
    has_plans=np.bool_,
    second_action=np.int64,  # of the plan that is under way, or NONE
    typical_hit=np.float64,
    damage_ability=np.float64,  # the weights that the outputs were found with
    healing_ability=np.float64,
    caution_left=np.float64,  # from 1 down to 0
    approach=np.float64,  # this and the next are weights, as they apply in this turn
    skirmish_caution=np.float64,
    tile_version=np.int64,  # it grows whenever the tiles' values go out of date
    plan=np.int64,  # and this whenever the bot turns to another unit's plan
    work=np.int64,  # all that has gone into aiming and shoving, in centres compared
)
_PLAN = record(
    gain=np.float64,  # over doing nothing
    first=np.int64,
    second=np.int64,
    timing=np.int64,
    priority=np.float64,  # what the gain is multiplied by, to settle who acts first
    here=np.float64,  # the value of the tile where the unit stands
    hiding=np.float64,  # the part of that which it loses by coming out of hiding
    best_step=np.float64,  # the gain from a move that leaves an action over
    step_after=np.float64,  # the same, if the move may follow that action, and otherwise 0
    hit=np.float64,  # the value of `attack`
    attack=np.int64,  # the best attack or shot from where it stands
)
_DAMAGE_ABILITY = record("reach", "power", "piercing_damage")
_OPTION = record("slot", "enemy", at_best=np.float64)
_PREFERRED = record("slot", "enemy", "tile", action=np.int64, rating=np.float64, chance=np.float64)
_SCRIPT_LOSS = record(loss=np.float64, is_known=np.bool_)
_SHOVED = record(value=np.float64, plan=np.int64)  # with the `plan` that it was found for


class Bot(NamedTuple):
    """The match that a bot plays, its priorities, and what it has worked out about the turn."""

    design: Design
    state: State
    weights: Record
    unit_weights: Array
    ability_weights: Array
    goal_weights: Array
    style: Array  # the memory of all those and of the stats' worth, for replacing them whole
    stream: Array  # its random numbers
    turn: Record
    views: Array  # by unit: what the bot makes of it
    pairs: Array  # [unit, enemy]
    plans: Array  # by unit
    damage_abilities: Array  # [unit, :]: those that will be ready
    tile_values: Array  # [unit, tile]: of ending the turn there
    tile_versions: Array  # [unit, block]: the `tile_version` that those values are from
    shoved_values: Array  # [unit, tile]: of being shoved there
    area_values: Array  # by tile: what the ability in hand does to others if centred there
    near: Array  # by unit: the set of tiles one move away, with its own
    far: Array  # and of all that it can get to
    stands: Array  # and of those that it can get to with an action to spare
    occupied: Array  # the set of tiles that had a unit when those were found
    expected: Array  # and that should have one before `turn.second_action`
    frontiers: Array  # for `reachable`
    forecaster: Forecaster
    blows: Array  # [slot, enemy]
    script_losses: Array  # [effect, caster, target]
    threat_rows: Array  # [friend, enemy, tile], with its nearness to them as its own row
    ground_values: Array  # [friend, kind of terrain]
    options: Array  # the attacks of the unit in hand
    untried: Array  # a set of tiles to choose among, such as those to attack from
    prizes: Array  # by unit: a set of tiles
    detours: Array  # [unit, tile]: the cost of getting beside its post
    queue: Array  # of tiles, for finding those
    is_queued: Array
    preferred: Record  # the best attack of a unit with a behaviour
    spare: State  # for trying one
    possible: Possible  # for `random`


def style_type_for(design: Design, state: State) -> "np.dtype[np.void]":
    sizes = len(state.units), len(design.abilities), goal_count(design), valued_stats(state.machine)
    return style_type(*sizes)


def new_bot(design: Design, state: State, forecaster: Forecaster) -> Bot:
    units, tiles = len(state.units), design.blocks * WIDTH
    scripts = len(design.effects) * design.own.has_scripts
    style = aligned_zeros(1, style_type_for(design, state))
    return Bot(
        design=design,
        state=state,
        weights=style["weights"][0],
        unit_weights=style["units"][0],
        ability_weights=style["abilities"][0],
        goal_weights=style["goals"][0],
        style=style.view(np.float64),
        stream=aligned_zeros(1, np.uint64),
        turn=aligned_zeros(1, _TURN)[0],
        views=aligned_zeros(units, _VIEW),
        pairs=aligned_zeros((units, units), _PAIR),
        plans=aligned_zeros(units, _PLAN),
        damage_abilities=aligned_zeros((units, MAX_ABILITIES), _DAMAGE_ABILITY),
        tile_values=aligned_zeros((units, tiles), np.float32),
        tile_versions=aligned_zeros((units, design.blocks), np.int64),
        shoved_values=aligned_zeros((units, tiles), _SHOVED),
        area_values=aligned_zeros(tiles, np.float32),
        near=empty_sets(units),
        far=empty_sets(units),
        stands=empty_sets(units),
        occupied=empty_sets(),
        expected=empty_sets(),
        frontiers=new_frontiers(design, state),
        forecaster=forecaster._replace(stat_worth=style["stats"][0]),
        blows=aligned_zeros((len(design.own.weapon_rows), units), BLOW),
        script_losses=aligned_zeros((scripts, units, units), _SCRIPT_LOSS),
        threat_rows=aligned_zeros((units, units, tiles * design.own.has_combat), np.float32),
        ground_values=aligned_zeros((units, len(design.own.kind_rows)), np.float32),
        options=aligned_zeros(len(design.own.weapon_rows) * units, _OPTION),
        untried=empty_sets(),
        prizes=empty_sets(units),
        detours=aligned_zeros((units, tiles), np.float32),
        queue=aligned_zeros(tiles + 1, np.int32),
        is_queued=aligned_zeros(tiles, np.bool_),
        preferred=aligned_zeros(1, _PREFERRED)[0],
        spare=blank_like(state),
        possible=new_possible(units),
    )


@inlined
def take_style(bot: Bot, style: Array) -> None:
    copy_items(bot.style, style, len(style))


@inlined
def offer(plan: Record, gain: float, first: int, second: int, timing: int) -> None:
    is_better = gain > plan.gain
    plan.gain, plan.timing = max(plan.gain, gain), where(is_better, timing, plan.timing)
    plan.first = where(is_better, first, plan.first)
    plan.second = where(is_better, second, plan.second)

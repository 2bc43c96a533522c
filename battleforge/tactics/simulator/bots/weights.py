"""`greedy`'s priorities, and the memory that it thinks in."""

from typing import NamedTuple

import numpy as np

from battleforge.compiler.lanes import aligned_zeros
from battleforge.tactics.model.limits import MAX_ABILITIES
from battleforge.tactics.simulator.encoding.layout import Arena, Array, record


class Weights(NamedTuple):
    """The bot's priorities. A change here is a new version of the bot."""

    # A unit's worth: 1, plus what it can do in a turn.
    blaster_worth: float = 0.3
    healer_worth: float = 0.85
    holder_worth: float = 2.2
    # Damage and healing, for each share of a unit's health.
    chip: float = 1.3  # on an enemy that will survive the turn
    finish: float = 1.5  # on one that the team can bring down this turn
    wasted: float = 0.46  # what is left of `chip` where a healer will undo it
    kill: float = 0.6
    heal: float = 0.7
    # Where to stand.
    caution: float = 0.58  # against damage that enemies could do there next turn
    company: float = 1.7  # how far that is shared with friends who are already in reach
    dread: float = 0.34  # as that comes near to fatal
    approach: float = 0.34  # for each move nearer to an enemy
    prey: float = 0.13  # how much a better target outweighs a nearer one
    advance: float = 1.5  # for each move nearer to the objective
    crowd: float = 0.93  # the same, within the last move
    hold: float = 3.7  # for standing on it
    desperation: float = 2.4  # how fast caution goes as the enemy's hold nears a win
    restless: float = 1.5  # how far its tastes wander in a long fight, which breaks deadlocks
    # Under the skirmish rules.
    vigilance: float = 2.7  # how many times as cautious it is, since so few tiles are safe
    mood: float = 0.36  # how far that varies by turn, so that no one opening decides every match
    charge: float = 0.9  # what a threat counts for, if it takes a charge to carry out
    holding_back: float = 0.67  # how much less it approaches while it has the better archers
    firing_post: float = 0.57  # how many moves nearer a clear shot counts as
    archery: float = 1.4  # how many times better a blow must be, for an archer to close in
    concealment: float = 1.1  # for the danger that hiding saves
    ambush: float = 0.69  # against hiding an archer, which needs an action to come out
    # Effects, against what a rough count makes them worth.
    thrift: float = 1.2  # how firmly charges and cooldowns are saved for a good moment
    poison: float = 0.6
    protection: float = 0.7  # shields and regeneration
    attack_change: float = 0.25
    defense_change: float = 0.3
    tempo: float = 0.35  # for a turn's movement, gained or lost
    slowing: float = 0.6  # for a blow that a change of speed gains or saves
    parry: float = 0.35  # the same, of a push or pull
    opening: float = 0.6  # for a blow that one gains or loses this turn
    inertia: float = 0.15  # against shoving a unit at all
    astray: float = 0.7  # for each move that a shoved unit is from the objective
    # How much is left to chance, which varies the play from seed to seed. `search` raises these.
    whim: float = 0.08  # tiles this close in value are taken by chance
    fancy: float = 0.0  # how far a unit's worth wanders
    disorder: float = 0.0  # how far the order of the units' plans does


WEIGHTS = np.dtype([(name, np.float64) for name in Weights._fields])

# Caution fades to nothing by this round, and restlessness grows, so that deadlocks end.
PATIENCE = 18
# It is also gone once the rounds outnumber the hits by this many, so that stand-offs end sooner.
LONGEST_LULL = 8
# When one more round on the objective wins the match, it counts this many times over.
MATCH_POINT = 20.0

# Guesses about turns to come.
FADE = 0.7  # what each further turn of a lasting effect counts for
LIKELY = 0.6  # that a unit strikes a given enemy within its reach
IDLE = 0.15  # that something comes to matter, with no enemy in reach
SHOT_AFTER_A_MOVE = 0.5  # that an archer with no shot finds one by moving
DOOMED = 0.1  # what is left of the worth of an enemy that poison is about to finish
FRIENDLY_FIRE = 1.2  # harm to a friend, against the same to an enemy
LAST_STAND = 100.0  # the same, if it would lose the match
LOOKOUT = 0.01  # for a spare action, or for turning to the enemy with it

# A push or pull can be tried from every tile on every unit. One plan tries about this many, which
# is every way unless an area or a range spans much of a large board.
MOST_SHOVES = 1_024
CENTRES_PER_SHOVE = 32  # that can be compared in the time of trying one

_VIEW = record(
    output=np.float64,  # what it can take away, or give back, in a turn
    stats=np.int64,  # those that `output` was found for, packed
    exhausted=np.int64,  # and a bit for each ability that had no charges
    worth=np.float64,
    own_worth=np.float64,  # without a holder's stake, which would scare it off the objective
    blasts=np.int32,  # how many rows it has in `Mind.blasts`
    power=np.int32,  # of its best weapon
    accuracy=np.float64,  # and the chance that this hits
    # Of a friend.
    surveyed=np.int32,  # how many actions its reach was found for, or 0 once out of date
    can_dash=np.bool_,
    will_attack=np.bool_,
    will_move=np.bool_,
    is_committed=np.bool_,  # whether it is counted in the enemies' `busy_with`
    # Of an enemy.
    rate=np.float64,  # what damage to it counts for
    is_loose=np.bool_,  # whether it will be free to run, charge and shoot
    busy_with=np.int32,  # how many friends have ended their moves within its reach
)
_PAIR = record(
    appeal=np.float64,  # the worth of one attack
    damage=np.int32,  # the most that the unit could do to the enemy in what is left of the turn
    blast=np.int32,  # and by an ability alone
    can_strike=np.bool_,  # whether the unit can get beside it with an action to spare
)
_TURN = record(
    "enemy_heal",
    "enemy_bonus",
    "friends",
    judged_with=np.int64,  # who was alive at the last `size_up`, or NONE if another is due
    has_plans=np.bool_,
    typical_hit=np.float64,
    blaster_worth=np.float64,  # the weights that the outputs were found with
    healer_worth=np.float64,
    wariness=np.float64,
    hold=np.float64,
    approach=np.float64,
    vigilance=np.float64,
    charge=np.float64,
    thought=np.int64,  # it grows whenever the footings go out of date
    plan=np.int64,  # and this whenever the bot turns to another unit's plan
    work=np.int64,  # all that has gone into aiming and shoving, in centres compared
)
_STANDING = record(worth=np.float64, plan=np.int64)  # with the `plan` that it was found for


class Mind(NamedTuple):
    """What the bot has worked out about the present turn."""

    stream: Array
    turn: Array  # one row
    views: Array  # by unit
    pairs: Array  # [friend, enemy]
    blasts: Array  # [unit, :]: its damaging abilities
    footings: Array  # [unit, tile]: the worth of ending the turn there
    judged: Array  # [unit, block]: the `thought` that those footings are from
    standings: Array  # [unit, tile]: the worth of being shoved there


def new_mind(arena: Arena, units: int) -> Mind:
    return Mind(
        stream=aligned_zeros(1, np.uint64),
        turn=aligned_zeros(1, _TURN),
        views=aligned_zeros(units, _VIEW),
        pairs=aligned_zeros((units, units), _PAIR),
        blasts=aligned_zeros((units, MAX_ABILITIES), record("carry", "power", "sting")),
        footings=aligned_zeros((units, len(arena.shelter)), np.float32),
        judged=aligned_zeros((units, arena.blocks), np.int64),
        standings=aligned_zeros((units, len(arena.shelter)), _STANDING),
    )

"""`greedy`'s priorities. A change here is a new version of the bot."""

from typing import NamedTuple

import numpy as np


class Weights(NamedTuple):
    # A unit's value: this, plus what it can do in a turn.
    presence: float = 1.0
    damage_ability: float = 0.3
    healing_ability: float = 0.85
    scorer: float = 2.2
    # Damage and healing, for each share of a unit's health.
    damage: float = 1.3  # to an enemy that will survive the turn
    finishing_damage: float = 1.5  # to one that the team can defeat this turn. Never less
    healed_damage: float = 0.46  # what is left of `damage` where a healer will undo it
    kill: float = 0.6
    heal: float = 0.7
    # Where to stand.
    caution: float = 0.58  # against damage that enemies could do there next turn
    shared_danger: float = 1.7  # how far that is shared with friends who are already in reach
    fatal_danger: float = 0.34  # as that comes near to fatal
    approach: float = 0.34  # for each move nearer to an enemy
    better_target: float = 0.13  # how much a better target outweighs a nearer one
    goal_approach: float = 1.5  # for each move nearer to the goal
    goal_last_move: float = 0.93  # the same, within the last move
    on_goal: float = 3.7
    losing_urgency: float = 2.4  # how fast caution goes as the enemy nears a win
    late_noise: float = 1.5  # how far units' values vary in a long fight, which breaks deadlocks
    # Where a team has goals of its own.
    on_points: float = 8.0  # in place of `on_goal`
    point_scorer: float = 1.0  # and of `scorer`
    leader: float = 0.5  # added to the value of a unit whose fall loses the match
    deciding_damage: float = 4.0  # how much more damage to one counts, if it can fall this turn
    keeping_safe: float = 5.0  # against its standing where enemies could deal all its health
    late_safety: float = 0.4  # what is left of that once all caution is gone
    run_approach: float = 0.35  # for each move nearer to a tile that wins
    hurry: float = 16.0  # the same, for one that needs all the rounds that are left
    blocker: float = 0.5  # added to the value of an enemy that stands on that tile
    runner: float = 1.0  # and of an enemy that is two moves or so from winning
    guard_lead: float = 0.5  # by how many turns a guard means to be there before it
    taken_tile: float = 0.25  # how many moves farther a goal counts as, if another stands there
    keeping_away: float = 0.6  # for each move from the enemy, if the team wins by surviving
    room: float = 1.5  # and for open ground all round
    # Under the skirmish rules.
    skirmish_caution: float = 2.7  # how many times as cautious it is, since so few tiles are safe
    caution_noise: float = 0.36  # how far that varies by turn, so that openings differ
    charge_threat: float = 0.9  # what a threat counts for, if it takes a charge to carry out
    holding_back: float = 0.67  # how much less it approaches while it has the better archers
    clear_shot: float = 0.57  # how many moves nearer a clear shot counts as
    prefers_shooting: float = 1.4  # how many times better a blow must be, for an archer to close in
    hiding: float = 1.1  # for the danger that hiding saves
    archer_hiding_cost: float = 0.69  # it needs an action to come out
    # Effects, against what a rough count makes them worth.
    saving_uses: float = 1.2  # how firmly charges and cooldowns are saved for a good moment
    poison: float = 0.6
    protection: float = 0.7  # shields and regeneration
    attack_change: float = 0.25
    defense_change: float = 0.3
    speed_change: float = 0.35  # for a turn's movement, gained or lost
    speed_threat: float = 0.6  # for a blow that a change of speed gains or saves
    shove_threat: float = 0.35  # the same, of a push or pull
    shove_follow_up: float = 0.6  # for a blow that one gains or loses this turn
    shove_cost: float = 0.15  # against shoving a unit at all
    shove_from_goal: float = 0.7  # for each move that a shoved unit is from its goal
    # Under a designer's own rules.
    impatience: float = 0.0  # how much sooner caution goes while the enemy does the more harm
    joint_danger: float = 1.4  # how far danger is shared with each friend that can attack
    lost_turn: float = 1.2  # how many moves it counts as, to be too far to attack next turn
    unseen_threat: float = 0.9  # the chance that an enemy with no clear line finds one by moving
    counter: float = 1.0  # what the harm that comes back counts for
    late_counter: float = 0.2  # and once all caution is gone
    set_output: float = 1.1  # for a share of health that a stat set by a script will deal
    set_safety: float = 1.0  # and that it will save
    together: float = 0.0  # for each move nearer to its friends. Only training gives this any
    # How much is left to chance, which varies the play from seed to seed. `search` raises these.
    tile_noise: float = 0.08  # tiles this close in value are taken by chance
    unit_noise: float = 0.0  # how far a unit's value varies
    order_noise: float = 0.0  # how far the order of the units' plans does


# Under a designer's own combat, units differ more, and attacks miss and are answered.
OWN_COMBAT = Weights(
    presence=0.06,
    damage_ability=0.15,
    healing_ability=0.23,
    scorer=4.0,
    damage=1.8,
    finishing_damage=1.8,
    healed_damage=0.37,
    kill=0.25,
    heal=0.7,
    caution=1.25,
    shared_danger=1.7,
    fatal_danger=0.39,
    approach=0.22,
    better_target=0.14,
    goal_approach=1.5,
    goal_last_move=2.7,
    on_goal=3.3,
    late_noise=1.0,
    saving_uses=1.3,
    impatience=1.5,
    tile_noise=0.04,
)

WEIGHTS = np.dtype([(name, np.float64) for name in Weights._fields])

# Factors for one unit, which are all 1 for `greedy`.
FRIEND_WEIGHTS = ("caution", "approach", "goal", "haste")  # the last is for acting before others
ENEMY_WEIGHTS = ("worth", "threat")
UNIT_WEIGHTS = np.dtype([(name, np.float64) for name in (*FRIEND_WEIGHTS, *ENEMY_WEIGHTS)])


def style_type(units: int, abilities: int, goals: int, stats: int) -> "np.dtype[np.void]":
    """All that makes one way of playing a design. Every number in it is a `float64`."""
    return np.dtype(
        [
            ("weights", WEIGHTS),
            ("units", UNIT_WEIGHTS, (units,)),
            ("abilities", np.float64, (abilities,)),  # a factor for each of `Design.abilities`
            ("goals", np.float64, (goals,)),  # and for each, as the rules number them
            ("stats", np.float64, (stats,)),  # what a rise is worth, as a share of health
        ]
    )


# Caution fades to nothing by this round, and noise grows, so that deadlocks end.
LAST_CAUTIOUS_ROUND = 18
# It is also gone once the rounds outnumber the hits by this many, so that stand-offs end sooner.
MOST_QUIET_ROUNDS = 8
# When one more round on the goal wins the match, it counts this many times over.
MATCH_POINT = 20.0
LONGEST_FIGHT = 20  # in turns, that an enemy in the way is taken to last
FAR_ENOUGH = 1.5  # moves from the enemy, for a team that wins by surviving
DECIDING_FALL = 40.0  # added to the value of a fall that meets a goal
WINNING = 1_000.0  # the value of a tile that wins at once

# Guesses about turns to come.
DISCOUNT = 0.7  # what each further turn of a lasting effect counts for
LIKELY = 0.6  # that a unit strikes a given enemy within its reach
UNLIKELY = 0.15  # that something comes to matter, with no enemy in reach
SHOT_AFTER_A_MOVE = 0.5  # that an archer with no shot finds one by moving
DYING = 0.1  # what is left of the value of an enemy that poison is about to finish
BLOW_GAIN = 0.7  # the share of its best blow that a unit gains by its whole plan
FRIENDLY_FIRE = 1.2  # harm to a friend, against the same to an enemy
LOSING_FRIENDLY_FIRE = 100.0  # the same, if it would lose the match
SPARE_ACTION = 0.01  # for keeping one, or for turning to the enemy with it

# A push or pull can be tried from every tile on every unit. One plan tries about this many, which
# is every way unless an area or a range spans much of a large board.
MOST_SHOVES = 1_024
CENTRES_PER_SHOVE = 32  # that can be compared in the time of trying one

MOST_STANDS = 4  # that one attack is weighed from, under a designer's own combat
BETTER_STAND = 0.4  # the share of what is at stake in an exchange that another stand might gain
LUCKIEST = 2.5  # times its mean, for the most damage that an attack is likely to do
OUT_OF_REACH = 8.0  # how many moves farther an enemy counts as, if the unit cannot harm it
LEAST_OUTPUT = 1e-3  # even of a unit that can harm nobody

TIE_BREAK = 1e-7  # a random share of this is added to a value, so that equals are equally likely

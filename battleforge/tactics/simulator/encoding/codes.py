"""The numbers that stand for names in the simulator's arrays."""

from battleforge.formulas.machine.layout import MOST_ASSUMED
from battleforge.tactics.model.goals import GOAL_KINDS
from battleforge.tactics.model.programs import ODDS_NAMES

MOVE, ATTACK, USE, END, RUN, CHARGE, FACE, HIDE, REVEAL, SHOOT = range(10)
SELF, ALLY, ENEMY, TILE = range(4)  # what an ability is aimed at
FRIENDS, ENEMIES, ALL = range(1, 4)  # whom an effect falls on, if not on SELF
RESTORE_HEALTH, DEAL_DAMAGE, APPLY_BUFF, PIERCE = range(4)
CHANGE_ATTACK, CHANGE_DEFENSE, CHANGE_SPEED, SHIELD, POISON, REGENERATE, PUSH, PULL = range(4, 12)
SCRIPT = 12
RANDOM, GREEDY, SEARCH, BEHAVIOUR, NOVICE, TRAINED, EXPERT = range(7)
RUSH, GUARD, HOLD = range(3)
ANY_TWO, MOVE_THEN_ACT, MOVE_AND_ACT = range(3)
SIDES, ALTERNATE, INITIATIVE = range(3)
LATE, ANY_TIME, EARLY = range(3)  # when in its turn a bot wants to play something

# These are read back, so each name's position is its code.
REASONS = ("eliminated", "objective", "round_limit", "mutual_defeat", *GOAL_KINDS)
ELIMINATED, OBJECTIVE, ROUND_LIMIT, MUTUAL_DEFEAT, DEFEAT, ARRIVAL, SCORE, SURVIVE = range(8)
TRAFFIC = ("stand", "fight", "fall")  # turns ended on a tile, health lost there, and defeats
STAND, FIGHT, FALL = range(3)

# A designer's own rules. The programs of `[combat]` come first, in the order of `CombatPrograms`.
REACH, COUNTER, STRIKES, PRIORITY, BURST, STRIKE, FREE_STRIKE = range(7)
COST, ZONE_OF_CONTROL, INITIATIVE_ROLL, FIRST_PREFER = range(7, 11)
FIRST_TRIGGER = FIRST_PREFER + 2
MOMENTS = ("turn_start", "turn_end", "move", "kill")
ON_TURN_START, ON_TURN_END, ON_MOVE, ON_KILL = range(4)
# The machine's registers.
NAMES = (
    "round",
    "attacking",
    "free",
    "unit",
    "target",
    "weapon",
    "target_weapon",
    "friends",
    "enemies",
    "terrain",
    *ODDS_NAMES,
)
ROUND, ATTACKING, FREE, UNIT, TARGET, WEAPON, TARGET_WEAPON = range(MOST_ASSUMED, MOST_ASSUMED + 7)
FRIENDS_OF_UNIT, ENEMIES_OF_UNIT = TARGET_WEAPON + 1, TARGET_WEAPON + 2
ENTERED, DEALT, TAKEN, KILL, DEATH = range(ENEMIES_OF_UNIT + 1, ENEMIES_OF_UNIT + 6)
# The first columns of a unit's cells. The own stats that scripts set come next.
COLUMNS = ("id", "at", "terrain", "moved", "health", "attack", "defense", "speed")
TERRAIN, MOVED, HEALTH, ATTACK_STAT, DEFENSE, SPEED, FIRST_OWN_STAT = range(2, 9)
UNSEEN = 63  # on a line, where a place is a distance: the first place, but with no clear line


def of(name: str) -> int:
    """The code of a name in a file: POISON for "poison"."""
    return int(globals()[name.upper()])

"""The numbers that stand for names in the simulator's arrays."""

from battleforge.formulas.machine.layout import MOST_ASSUMED

MOVE, ATTACK, USE, END, RUN, CHARGE, FACE, HIDE, REVEAL, SHOOT = range(10)
SELF, ALLY, ENEMY, TILE = range(4)  # what an ability is aimed at
FRIENDS, ENEMIES, ALL = range(1, 4)  # whom an effect falls on, if not on SELF
RESTORE_HEALTH, DEAL_DAMAGE, APPLY_BUFF, PIERCE = range(4)
CHANGE_ATTACK, CHANGE_DEFENSE, CHANGE_SPEED, SHIELD, POISON, REGENERATE, PUSH, PULL = range(4, 12)
SCRIPT = 12
RANDOM, GREEDY, SEARCH = range(3)
LATE, ANY_TIME, EARLY = range(3)  # when in its turn a bot wants to play something

# These are read back, so each name's position is its code.
REASONS = ("eliminated", "objective", "round_limit", "mutual_defeat")
ELIMINATED, OBJECTIVE, ROUND_LIMIT, MUTUAL_DEFEAT = range(4)
TRAFFIC = ("stand", "fight", "fall")  # turns ended on a tile, health lost there, and defeats
STAND, FIGHT, FALL = range(3)

# A designer's own rules. The programs of `[combat]` come first, in the order of `CombatPrograms`.
REACH, COUNTER, STRIKES, PRIORITY, BURST, STRIKE, FREE_STRIKE, FIRST_TRIGGER = range(8)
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
)
ROUND, ATTACKING, FREE, UNIT, TARGET, WEAPON, TARGET_WEAPON = range(MOST_ASSUMED, MOST_ASSUMED + 7)
FRIENDS_OF_UNIT, ENEMIES_OF_UNIT = TARGET_WEAPON + 1, TARGET_WEAPON + 2
# The first columns of a unit's cells. The own stats that scripts set come next.
COLUMNS = ("id", "at", "terrain", "moved", "health", "attack", "defense", "speed")
TERRAIN, MOVED, HEALTH, ATTACK_STAT, DEFENSE, SPEED, FIRST_OWN_STAT = range(2, 9)
UNSEEN = 63  # on a line, where a place is a distance: the first place, but with no clear line


def of(name: str) -> int:
    """The code of a name in a file: POISON for "poison"."""
    return int(globals()[name.upper()])

"""The numbers that stand for names in the simulator's arrays."""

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


def of(name: str) -> int:
    """The code of a name in a file: POISON for "poison"."""
    return int(globals()[name.upper()])

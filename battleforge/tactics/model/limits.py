"""The product's limits. Within them, every sum in the simulator fits a 32-bit integer."""

MAX_NUMBER = 10_000
MAX_ROUNDS = 1_000
MAX_BOARD_SIDE = 32
MAX_TEAM_SIZE = 16
MAX_ABILITIES = 32  # allowed to one archetype
MAX_WEAPONS = 32  # likewise
MAX_TRIGGERS = 32
MAX_STRIKES = 100  # of one side in an exchange
MAX_EFFECTS = 8  # of one ability or weapon
MAX_GOALS = 16  # of one team

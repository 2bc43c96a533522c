"""The product's limits. Within them, every sum in the simulator fits a 32-bit integer."""

MAX_NUMBER = 10_000
MAX_ROUNDS = 1_000
MAX_TIMES = 100
MAX_DECK = 200  # that a hero begins with
MAX_FLOORS = 200
MAX_REMOVALS = 20  # on one floor

# These end what could otherwise go on for ever.
MAX_PLAYS = 100  # in a round
MAX_TRIGGER_RUNS = 1_000  # in one action
MAX_CARDS = 1_000  # in a fight's `deck`
MAX_ENEMIES = 5  # alive
MAX_PLACES = 60  # enemies in one fight, the fallen too

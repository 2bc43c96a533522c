"""The names of the built-in bots, which the simulator plays."""

# Results name their bot's version, so raise it with any change to how that bot plays or learns.
# All but `random` change whenever `greedy` does.
BOT_VERSIONS = {"random": 2, "novice": 1, "greedy": 3, "trained": 1, "search": 2, "expert": 2}
LADDER = ("random", "greedy", "search")  # those that need no training, and are not meant as people
# It plays only a team that has one, and is no level of skill.
BEHAVIOUR = "behaviour"
NAMED_BOTS = BOT_VERSIONS | {BEHAVIOUR: 1}

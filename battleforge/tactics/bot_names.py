"""The names of the built-in bots, which the simulator plays."""

import re

from battleforge.core.errors import UsageError

# Results name their bot's version, so raise it with any change to how that bot plays or learns.
# All but `random` change whenever `greedy` does.
BOT_VERSIONS = {"random": 1, "novice": 1, "greedy": 3, "trained": 1, "search": 2, "expert": 1}
LADDER = ("random", "greedy", "search")  # those that need no training, and are not meant as people
BANDS = ("novice", "greedy", "trained", "expert")  # the levels of skill that verdicts speak of
NEED_TRAINING = ("trained", "expert")
# It plays only a team that has one, and is no level of skill.
BEHAVIOUR = "behaviour"
NAMED_BOTS = BOT_VERSIONS | {BEHAVIOUR: 1}
# In turns imagined for each one played. "search:600" names another.
DEFAULT_BUDGET = 150
MAX_BUDGET = 100_000


def kind_and_budget(name: str) -> tuple[str, int]:
    kind, colon, budget = name.partition(":")
    if kind not in ("search", "expert"):
        return name, 0
    if not colon:
        return kind, DEFAULT_BUDGET
    if not re.fullmatch("[1-9][0-9]{0,9}", budget) or int(budget) > MAX_BUDGET:
        raise UsageError(
            f"bots: in {name[:40]!r}, the budget must be a whole number from 1 to {MAX_BUDGET}, "
            f'as in "{kind}:600".'
        )
    return kind, int(budget)


def kind_of(name: str) -> str:
    return kind_and_budget(name)[0]

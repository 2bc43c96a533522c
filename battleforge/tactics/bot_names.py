"""The names of the built-in bots, which the simulator plays."""

import re

from battleforge.core.errors import UsageError

# Weakest first. Results name their bot's version, so raise it with any change to how that bot
# plays. `search` changes whenever `greedy` does.
BOT_VERSIONS = {"random": 1, "greedy": 3, "search": 2}
# It plays only a team that has one, and is no level of skill.
BEHAVIOUR = "behaviour"
NAMED_BOTS = BOT_VERSIONS | {BEHAVIOUR: 1}
# In turns imagined for each one played. "search:600" names another.
DEFAULT_BUDGET = 150
MAX_BUDGET = 100_000


def kind_and_budget(name: str) -> tuple[str, int]:
    kind, colon, budget = name.partition(":")
    if kind != "search":
        return name, 0
    if not colon:
        return kind, DEFAULT_BUDGET
    if not re.fullmatch("[1-9][0-9]{0,9}", budget) or int(budget) > MAX_BUDGET:
        raise UsageError(
            f"bots: in {name[:40]!r}, the budget must be a whole number from 1 to {MAX_BUDGET}, "
            'as in "search:600".'
        )
    return kind, int(budget)


def kind_of(name: str) -> str:
    return kind_and_budget(name)[0]

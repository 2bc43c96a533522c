"""What the names of built-in bots mean, in every game that has them."""

import re

from battleforge.core.errors import UsageError

BANDS = ("novice", "greedy", "trained", "expert")  # the levels of skill that verdicts speak of
NEED_TRAINING = ("trained", "expert")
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

"""Picking rows out of a run's table of matches."""

import pandas as pd

FIRST_MOVER = "first_mover_share"
UNSPLIT = "unsplit"  # in a table's `attrs`, if results by starter would tell nothing


def starter_groups(matches: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The matches that each team began; none where only one team can, or nobody is chosen to."""
    if len(matches["first"].cat.categories) < 2 or matches.attrs.get(UNSPLIT):
        return {}
    return {str(team): rows for team, rows in matches.groupby("first", observed=True)}


def starters_to_show(matches: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """None where one team began them all, since its figures would repeat those of the whole."""
    groups = starter_groups(matches)
    return groups if len(groups) > 1 else {}


def typical_match(matches: pd.DataFrame, winner: str | None) -> int:
    """The number of one with this outcome, begun by its usual starter and of middling length."""
    rows = matches[matches["winner"].isna() if winner is None else matches["winner"] == winner]
    rows = rows[rows["first"] == rows["first"].mode().iloc[0]]
    lengths = rows[["rounds", "actions"]]
    gaps = (lengths - lengths.median()).abs().sort_values(["rounds", "actions"], kind="stable")
    return int(gaps.index[0])

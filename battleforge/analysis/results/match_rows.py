"""Picking rows out of a run's table of matches."""

import pandas as pd


def starter_groups(matches: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The matches that each team began; none in a game where only one team can."""
    if len(matches["first"].cat.categories) < 2:
        return {}
    return {str(team): rows for team, rows in matches.groupby("first", observed=True)}


def typical_match(matches: pd.DataFrame, winner: str | None) -> int:
    """The number of one with this outcome, begun by its usual starter and of middling length."""
    rows = matches[matches["winner"].isna() if winner is None else matches["winner"] == winner]
    rows = rows[rows["first"] == rows["first"].mode().iloc[0]]
    lengths = rows[["rounds", "actions"]]
    gaps = (lengths - lengths.median()).abs().sort_values(["rounds", "actions"], kind="stable")
    return int(gaps.index[0])

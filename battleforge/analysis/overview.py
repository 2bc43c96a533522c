"""Results put into words and formatted numbers, for notebooks, the command line and reports."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd

from battleforge.core.targets import is_share
from battleforge.core.words import counted, listed

if TYPE_CHECKING:
    from battleforge.analysis.results import Results


def number_text(metric: str, value: float) -> str:
    if is_share(metric):
        return f"{value:.1%}"
    return f"{value:,.{2 if '_per_' in metric else 0 if abs(value) >= 100 else 1}f}"


def estimate_text(metric: str, value: float, low: float, high: float) -> str:
    if math.isnan(value):
        return "none decided" if is_share(metric) else "none"
    if math.isnan(low):
        return number_text(metric, value)
    ends = " to ".join(number_text(metric, end).rstrip("%") for end in (low, high))
    return f"{number_text(metric, value)} ({ends})"


def bots_text(bots: Mapping[str, str]) -> str:
    if len(set(bots.values())) == 1 < len(bots):
        return f"{next(iter(bots.values()))} on both sides"
    return listed(f"{bot} for {team}" for team, bot in bots.items())


def run_text(results: "Results") -> str:
    title = results.design.title + (" (tweaked)" if results.design.is_tweaked else "")
    return (
        f"{title}: {counted(len(results.matches), 'match', 'matches')}, "
        f"seed {results.seed}, {bots_text(results.bots)}. 95% intervals are in brackets."
    )


def starter_groups(matches: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The matches that each team began; none in a game where only one team can."""
    if len(matches["first"].cat.categories) < 2:
        return {}
    return {str(team): rows for team, rows in matches.groupby("first", observed=True)}


def overview(results: "Results") -> pd.DataFrame:
    """Each metric as text, for all matches and for each team that began."""
    by_first = results.summary(by="first")
    tables = {"all matches": results.summary()} | {
        f"{team} first": by_first.xs(team) for team in starter_groups(results.matches)
    }
    return pd.DataFrame(
        {
            heading: {row[0]: estimate_text(*row) for row in table.itertuples()}
            for heading, table in tables.items()
        }
    )

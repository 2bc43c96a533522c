"""Round-robins of any entrants.

Their results are tallied as `[row, column, (row began, column began), (won, undecided, lost)]`,
where row < column.
"""

from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from battleforge.analysis.results.study_table import Figure, cells
from battleforge.analysis.results.summary_text import number_text
from battleforge.analysis.running.simulation import checked_matches
from battleforge.analysis.statistics.intervals import Array, Estimate, wilson
from battleforge.core.protocols import Design
from battleforge.core.text.words import listed

SHARE = Figure("win_share")
PAIR_FIGURES = dict.fromkeys(("value", "if_first", "if_second", "undecided"), SHARE)


def matches_per_side(n: int) -> int:
    """A pair's `n` matches, rounded up to split evenly by side and by starter."""
    return 2 * -(-checked_matches(n) // 4)


def matches_text(per_side: int, maps: int) -> str:
    return f"{2 * per_side:,} matches for each pair{' on each map' * (maps > 1)}"


def tally_of(matches: pd.DataFrame, side: int = 0) -> Array:
    """One pair's, for the team at this position in the design."""
    first, winner = (matches[column].cat.codes.to_numpy() for column in ("first", "winner"))
    tally, results = np.zeros((2, 3)), np.where(winner < 0, 1, np.where(winner == side, 0, 2))
    np.add.at(tally, ((first != side).astype(int), results), 1)
    return tally


def score_of(tally: Array) -> Estimate:
    """From `(won, undecided, lost)`. An undecided match counts a half."""
    return wilson(tally[0] + tally[1] / 2, int(tally.sum()))


def both_ways(by_first: Array) -> Array:
    """With the lower triangle filled in."""
    return np.asarray(by_first + by_first.transpose(1, 0, 2, 3)[..., ::-1, ::-1])


def pair_rows(
    labels: list[str], by_first: Array, noun: str, designs: Sequence[Design]
) -> list[dict[str, Any]]:
    """`designs` has one that was played for each map."""
    rows, whole = [], both_ways(by_first)
    for row, column in permutations(range(len(labels)), 2):
        began, replied = whole[row, column]
        both = began + replied
        split = cells("if_first", score_of(began)) | cells("if_second", score_of(replied))
        rows.append(
            {noun: labels[row], "against": labels[column]}
            | cells("value", score_of(both))
            | (split if all(each.starters for each in designs) else {})
            | cells("undecided", wilson(both[1], int(both.sum())))
        )
    return rows


def behaviour_note(maps: Sequence[Design]) -> str:
    if not (fixed := [each.title for each in maps if each.fixed_teams]):
        return ""
    return (
        f"On {listed(fixed)}, a side plays by its behaviour. Each pair takes turns at that side, "
        "so the scores are not those of two players."
    )


def starter_note(by_first: Array, designs: Sequence[Design]) -> str:
    if not all(each.starters for each in designs):
        return ""
    began, replied = by_first.sum(axis=(0, 1))
    won, undecided, lost = (began + replied[::-1]) / by_first.sum()
    won, undecided, lost = (number_text("win_share", each) for each in (won, undecided, lost))
    return f"In all, the team that began won {won} and lost {lost}; {undecided} were undecided."


def scores_of(tallies: Array) -> Array:
    """From `[row, column, (won, undecided, lost)]`, of which only the upper triangle is read."""
    upper = np.triu_indices(len(tallies), 1)
    won, _, lost = tallies[upper].T
    lead = np.zeros(tallies.shape[:2])
    lead[upper] = (won - lost) / tallies[upper].sum(axis=1) / 2
    return np.asarray(0.5 + lead - lead.T)


def redrawn_scores(tallies: Array, rng: np.random.Generator) -> Array:
    """Odds that could have given these tallies: a draw from their Dirichlet distribution."""
    return scores_of(rng.gamma(tallies + 0.5))

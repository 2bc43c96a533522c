"""What a pair of mixes comes to, measured on seeds that training did not use."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from battleforge.analysis.results.study_table import Figure, StudyTable, cells, readable
from battleforge.analysis.statistics.intervals import (
    Estimate,
    difference,
    estimate,
    paired_change,
    score,
)
from battleforge.analysis.training.arena import Array, Pairings, Played
from battleforge.analysis.training.matches import Matches, new_pairings
from battleforge.analysis.training.replies import Pool, in_order

POSITIONS = 4  # for each match and acting team
WIDE_VARIETY = 1.1

# The matches of one style, given that style. All their luck has been drawn.
Trial = Callable[[Array], Pairings]


def mixed_pairings(
    pools: Sequence[Pool], count: int, rng: np.random.Generator
) -> tuple[Sequence[Array], Pairings]:
    """With each team's style in each match."""
    chosen, amounts = zip(*(pool.drawn(count, rng) for pool in pools), strict=True)
    return chosen, new_pairings(amounts, rng, POSITIONS)


def wide_pairings(pools: Sequence[Pool], count: int, rng: np.random.Generator) -> Pairings:
    """Far off the styles, since `expert` must also rate positions that those never come to."""
    return mixed_pairings([pool._replace(variety=WIDE_VARIETY) for pool in pools], count, rng)[1]


def against_mix(side: int, rival: Pool, count: int, rng: np.random.Generator) -> Trial:
    """The style is played just so in every match."""
    theirs = rival.drawn(count, rng)[1]
    luck = new_pairings([theirs], rng, POSITIONS)
    return lambda style: luck._replace(amounts=in_order(side, np.tile(style, (count, 1)), theirs))


def on_same_seeds(pool: Pool, count: int, rng: np.random.Generator) -> Trial:
    """In turn with the only style of a game for one player. Shared luck narrows the interval."""
    rules = np.zeros((count, 0))
    luck = new_pairings([rules], rng, per_seed=2)
    return lambda style: luck._replace(
        amounts=[np.tile([pool.amounts[0], style], (count // 2, 1)), rules]
    )


def gain(side: int, reply: Played, mixed: Played) -> Estimate:
    """In points of a match, where an undecided one counts a half."""
    return difference(*(score(pd.Series(each.points(side))) for each in (reply, mixed)))


def gain_on_same_seeds(played: Played) -> Estimate:
    before, after = (played.winner == 0).reshape(-1, 2).T
    return paired_change(pd.Series(before), pd.Series(after))


def further_training(has_one_player: bool) -> str:
    return "more practice" if has_one_player else "a fresh best reply"


def gain_table(gains: dict[str, Estimate], has_one_player: bool) -> pd.DataFrame:
    rows = [{"team": team, **cells("gain", found)} for team, found in gains.items()]
    figures = {"gain": Figure("win_share", is_change=True)}
    caption = f"What {further_training(has_one_player)} gains."
    return StudyTable.of(rows, caption, figures, ["team"])


def style_rows(
    matches: Matches, side: int, pool: Pool, chosen: Array, mixed: Played, usual: Played
) -> list[dict[str, object]]:
    """Styles that come to the same words share a row."""
    alike: dict[str, list[int]] = {}
    for number in range(len(pool.shares)):
        words = matches.arena.describe(side, mixed.only(chosen == number), usual)
        alike.setdefault(words, []).append(number)
    groups = sorted(alike.items(), key=lambda group: -pool.shares[group[1]].sum())
    return [
        {
            "style": position,
            "share": float(pool.shares[numbers].sum()),
            **cells("wins", estimate(pd.Series(mixed.winner[np.isin(chosen, numbers)] == side))),
            "words": words,
        }
        for position, (words, numbers) in enumerate(groups, 1)
    ]


def style_texts(styles: pd.DataFrame, has_one_player: bool) -> pd.DataFrame:
    """To show. One player has one style, and so picks none."""
    shown = readable(styles).assign(share=[f"{share:.0%}" for share in styles["share"]])
    shown = shown.rename(columns={"share": "picked", "words": "how it plays"})
    return shown.drop(columns="picked").droplevel("style") if has_one_player else shown


def style_table(by_team: dict[str, list[dict[str, object]]]) -> pd.DataFrame:
    rows = [{"team": team, **row} for team, own in by_team.items() for row in own]
    return StudyTable.of(rows, "The styles.", {"wins": Figure("win_share")}, ["team", "style"])

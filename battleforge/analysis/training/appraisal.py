"""What a pair of mixes comes to, measured on seeds that training did not use."""

from collections.abc import Sequence
from functools import partial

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
from battleforge.analysis.training.arena import Array, Played
from battleforge.analysis.training.matches import Matches, new_pairings
from battleforge.analysis.training.replies import Pool, in_order

POSITIONS = 4  # for each match and acting team
WIDE_VARIETY = 1.1


def mixed_play(
    matches: Matches, pools: Sequence[Pool], count: int, rng: np.random.Generator
) -> tuple[Sequence[Array], Played]:
    """With each team's style in each match."""
    chosen, amounts = zip(*(pool.drawn(count, rng) for pool in pools), strict=True)
    (played,) = matches.together([partial(matches.play, new_pairings(amounts, rng, POSITIONS))])
    return chosen, played


def wide_play(
    matches: Matches, pools: Sequence[Pool], count: int, rng: np.random.Generator
) -> Played:
    """Far off the styles, since `expert` must also rate positions that those never come to."""
    amounts = [pool._replace(variety=WIDE_VARIETY).drawn(count, rng)[1] for pool in pools]
    return matches.together([partial(matches.play, new_pairings(amounts, rng, POSITIONS))])[0]


def one_style(
    matches: Matches, side: int, style: Array, rival: Pool, count: int, rng: np.random.Generator
) -> Played:
    """Played just so in every match, against the other team's mix."""
    amounts = in_order(side, np.tile(style, (count, 1)), rival.drawn(count, rng)[1])
    return matches.together([partial(matches.play, new_pairings(amounts, rng, POSITIONS))])[0]


def gain(side: int, reply: Played, mixed: Played) -> Estimate:
    """In points of a match, where an undecided one counts a half."""
    return difference(*(score(pd.Series(each.points(side))) for each in (reply, mixed)))


def gain_on_same_seeds(
    matches: Matches, reply: Array, pool: Pool, count: int, rng: np.random.Generator
) -> Estimate:
    """Over the only style of a game for one player. Sharing their luck narrows the interval."""
    amounts = [np.tile([pool.amounts[0], reply], (count // 2, 1)), np.zeros((count, 0))]
    (played,) = matches.together([partial(matches.play, new_pairings(amounts, rng, per_seed=2))])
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

"""How a run's matches ended, and which units lived to see it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import Figure, StudyTable, cells
from battleforge.analysis.results.summary_text import estimate_text, names_of_units
from battleforge.analysis.statistics.intervals import Estimate, estimate, wilson
from battleforge.core.dispatch import by_game
from battleforge.core.model.targets import SURVIVAL
from battleforge.core.protocols import level_player

UNDECIDED = "undecided"  # in place of a winner
FELL_IN = "fell_in"

Ending = tuple[str, str]  # a winner and a reason

_WORDS = {
    "round_limit": "reaching the round limit",
    "mutual_defeat": "both teams falling",
    "trigger_limit": "reaching the limit on triggers in one action",
    "finished": "finishing the last floor",
}


@by_game
def ways_to_win(design: object) -> Mapping[Ending, str]:
    """All that a design allows, in words that follow "wins by", if its game can tell."""
    return {}


@by_game
def units_at_stake(design: object) -> Mapping[str, str]:
    """Each unit's team, if the design has goals, behaviours or a target for a unit's survival."""
    return {}


def reason_table(sample: Sample, caption: str) -> StudyTable:
    teams, ways = [*sample.design.team_ids, UNDECIDED], ways_to_win(sample.design)
    winners, reasons = sample.matches["winner"].cat, sample.matches["reason"].cat
    pairs = pd.DataFrame({"winner": winners.codes, "reason": reasons.codes}).value_counts()
    counts = dict.fromkeys(ways, 0)
    for (winner, reason), count in dict[Any, int](pairs.sort_index().items()).items():
        counts[teams[winner], reasons.categories[reason]] = count
    rows = [
        {"winner": winner, "reason": reason}
        | {"how": ways.get((winner, reason)) or _WORDS.get(reason) or reason.replace("_", " ")}
        | cells("value", wilson(count, len(sample)))
        for (winner, reason), count in sorted(counts.items(), key=lambda e: teams.index(e[0][0]))
    ]
    figures, more = {"value": Figure("win_share")}, {"teams": sample.design.team_ids}
    return StudyTable.of(rows, caption, figures, ["winner", "reason"], (), **more)


def survival_table(sample: Sample, units: pd.DataFrame | None, caption: str) -> StudyTable:
    """`units` is the run's table of them, if it has one."""
    rows = []
    names = names_of_units(sample.design).items()
    for (unit, name), metric in zip(names, sample.survivors.metrics, strict=True):
        rows.append({"unit": unit, "name": name} | cells("value", sample.estimate(metric)))
    if units is not None and FELL_IN in units:
        for row, rounds in zip(
            rows, units[FELL_IN].to_numpy().reshape(len(sample), -1).T, strict=True
        ):
            # A few falls give an interval that reaches past the rounds that a match can have.
            mean = np.clip(estimate(pd.Series(rounds[rounds > 0])), 1, sample.design.max_rounds)
            row |= cells(FELL_IN, Estimate(*mean.tolist()))
    figures = {"value": Figure("survival"), FELL_IN: Figure("rounds")}
    return StudyTable.of(rows, caption, figures, ["unit"])


def difficulty_text(sample: Sample) -> str:
    """Nothing, unless the design is a level."""
    if (player := level_player(sample.design)) is None:
        return ""
    wins = estimate_text("win_share", *sample.estimate(f"win_share.{player}"))
    text = f"The player, team {player}, wins {wins} of the matches."
    names, teams = names_of_units(sample.design), units_at_stake(sample.design)
    for unit in (unit for unit in teams if teams[unit] == player):
        if (metric := f"{SURVIVAL}.{unit}") in sample.outcomes:
            text += f" {names[unit]} survives {estimate_text(metric, *sample.estimate(metric))}."
    return text

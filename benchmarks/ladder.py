"""How often the skill ladder remarks on a game that is a coin toss for every bot."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

import battleforge as bf
from battleforge.analysis.engines.engine import named
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.skill.ladder import Level, play_ladder
from battleforge.analysis.statistics.intervals import shared_outcomes

TABLES, MATCHES = 2_000, 400


@dataclass(frozen=True)
class _CoinTosses(StudyRunner):
    rng: np.random.Generator = field(default_factory=lambda: np.random.default_rng(1))

    def play(self, designs: Sequence[Any], n: int, doing: str, usage: bool = False) -> list[Sample]:
        (design,), teams = designs, designs[0].team_ids
        first, winner = named(np.arange(n) % 2, teams), named(self.rng.integers(2, size=n), teams)
        matches = pd.DataFrame({"first": first, "winner": winner, "rounds": 1})
        outcomes = shared_outcomes(matches) | {"first_mover_share": pd.Series(first == winner)}
        return [Sample(design, dict.fromkeys(teams, "coin"), matches, outcomes)]


def false_note_rate(tables: int = TABLES) -> float:
    ford, runner = bf.load("ford"), _CoinTosses(0, "greedy")
    levels = [Level(bot, MATCHES) for bot in runner.engine(ford).levels]
    notes = (play_ladder(ford, levels, runner)["note"] for _ in range(tables))
    return float(np.mean([not each.str.fullmatch("|is close to .*").all() for each in notes]))


if __name__ == "__main__":
    print(f"Ladders of a fair game with any false note: {false_note_rate():.1%}")

"""The pages of a report on how matches are won and lost, and on who falls."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from battleforge.analysis.results.endings import FELL_IN
from battleforge.analysis.results.results import Results
from battleforge.analysis.results.study_table import readable
from battleforge.analysis.results.summary_text import number_text
from battleforge.core.text.words import counted
from battleforge.reports.page.blocks import Block, Image, Section, TableBlock, chart, scrollable
from battleforge.reports.tactics import goal_plots
from battleforge.tactics.grid.board import tile_text
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.picture import heat_picture
from battleforge.tactics.text.names import called

HEAT_MAP_PIXELS = 440


def heat_map(scenario: Scenario, amounts: Any, title: str) -> Image:
    return scrollable(heat_picture(scenario, amounts.tolist(), title), title, HEAT_MAP_PIXELS)


def reasons_section(results: Results) -> Section:
    table = results.reasons()
    rows = readable(table).reset_index().rename(columns={"value": "share of matches"})
    blocks: list[Block] = [
        "A way to win that is seldom used is too hard, or another comes sooner. Defeating the last "
        "enemy counts as defeating them all, even if it meets a goal too.",
        [chart(goal_plots.reasons, table, size=(9, 1.3 + 0.36 * len(table)))],
        TableBlock(rows, "The numbers", table),
    ]
    return Section("How matches end", blocks)


def falls_section(scenario: Scenario, results: Results, player: str) -> Section:
    names, table = called(scenario), results.survival()
    own = {unit.id: names[unit.id] for unit in scenario.teams[player].units}
    headings = {"value": "survives", FELL_IN: "mean round of its fall"}
    rows = readable(table).loc[[*own]].reset_index().rename(columns=headings)
    blocks: list[Block] = [
        f"What this level costs team {player}, in wins and losses alike. A line is steep in the "
        "rounds that are dangerous for that unit.",
        [chart(goal_plots.falls, results.units, own, size=(9, max(3.2, 1 + 0.24 * len(own))))],
        TableBlock(rows, data=table),
    ]
    if (fallen := _fallen(scenario, results, player)).any():
        blocks += [
            "The lighter a tile, the more of them fall there. Its number is its share of their "
            "falls, in percent.",
            [heat_map(scenario, fallen, f"Where team {player} falls")],
        ]
    return Section("Who falls, when and where", blocks)


def _fallen(scenario: Scenario, results: Results, team: str) -> Any:
    engine: Any = results._engine
    return engine.traffic("fall")[scenario.team_ids.index(team)]


def frailest_text(scenario: Scenario, results: Results, player: str) -> dict[str, str]:
    """By the topic of the finding that it stands in for."""
    lives = results.survival().loc[[unit.id for unit in scenario.teams[player].units]]
    name, share = lives.sort_values("value", kind="stable").iloc[0][["name", "value"]]
    text = f"{name} falls most often: it survives {number_text('survival', share)} of the matches."
    return {"falls": text} if share < 1 and len(lives) > 1 else {}


def level_facts(scenario: Scenario, results: Results, player: str) -> Iterator[str]:
    """They describe this run, and claim nothing."""
    endings = pd.DataFrame(results.reasons()).reset_index()
    losses = endings[endings["winner"].isin(scenario.fixed_teams)]
    worst = losses.sort_values("value", ascending=False, kind="stable").iloc[0]
    if worst["value"] and len(losses) > 1:
        yield (
            f"Team {worst['winner']} wins most often by {worst['how']}: in "
            f"{number_text('win_share', worst['value'])} of the matches."
        )
    assert results.units is not None
    rounds = results.units.loc[results.units["team"] == player, FELL_IN]
    if not rounds.any():
        yield f"No unit of team {player} ever fell."
        return
    fallen, size = _fallen(scenario, results, player), len(scenario.teams[player].units)
    y, x = map(int, np.unravel_index(fallen.argmax(), fallen.shape))
    yield (
        f"Team {player} loses {(rounds > 0).mean() * size:.1f} of its {counted(size, 'unit')} in "
        f"an average match. The worst round for it is round {rounds[rounds > 0].mode().iloc[0]}, "
        f"and the worst tile is {tile_text((x, y))}."
    )

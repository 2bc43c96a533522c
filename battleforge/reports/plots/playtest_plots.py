"""Plots of playtests: their results beside the bands', and the chances through one match."""

import textwrap
from itertools import pairwise
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from battleforge.analysis.playtests.results import PLAYTESTS
from battleforge.analysis.playtests.reviews import Review
from battleforge.analysis.playtests.table import Playtests, chance_note
from battleforge.analysis.results.study_table import estimate_in
from battleforge.core.drawing.colours import team_colours
from battleforge.core.errors import UsageError
from battleforge.core.text.words import counted
from battleforge.reports.plots import style
from battleforge.reports.plots.colours import FAINT, INK, QUIET, SERIES, TARGET_BAND
from battleforge.reports.plots.inputs import literal, metric_columns, plot_of


@plot_of("bf.studies.playtests", "players", "metric", PLAYTESTS)
def playtests(table: pd.DataFrame, file: str | None = None, *, ax: Axes | None = None) -> Axes:
    """The playtests' win shares beside each band's. Takes `bf.studies.playtests`.

    With the name of a `file`, it draws the chance of winning through that match instead.
    """
    if file is None:
        return _results(table, ax)
    if not isinstance(table, Playtests):
        raise UsageError("To draw one match, give the whole table from bf.studies.playtests.")
    return _chances(*table._reviewed(file), ax)


def _results(table: pd.DataFrame, ax: Axes | None) -> Axes:
    teams, columns = table.attrs.get("teams", {}), metric_columns(table)
    rows = [
        row
        for row in pd.DataFrame(table).reset_index().to_dict("records")
        if row["metric"] == f"win_share.{teams.get(row['players'])}"
    ]
    height = 1.3 + 0.27 * len(rows) * (len(columns) + 1.3)
    ax = style.axes(ax, "Playtests beside the bots", (8, height))
    if not rows:
        return style.nothing_to_show(ax, "There are no win shares.")
    labels: list[str] = []
    for row in rows:
        players, top = row["players"], len(labels)
        count = counted(table.attrs["counts"][players], "match", "matches")
        heading = f"{literal(players, 60)}, {count}: how often {literal(teams[players], 20)} won"
        ground = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
        ax.text(0.005, top, heading, va="center", color=INK, size=9, weight="bold", bbox=ground)
        labels.append("")
        for column in (each for each in columns if pd.notna(row[each])):
            found, is_own = estimate_in(row, column), column == PLAYTESTS
            style.dot(ax, found, len(labels), SERIES[0] if is_own else QUIET, is_filled=is_own)
            style.margin_note(ax, len(labels), f"{found.value:.0%}", is_bold=is_own)
            labels.append(column)
        _, low, high = estimate_in(row, PLAYTESTS)
        ax.fill_betweenx([top + 0.55, len(labels) - 0.55], low, high, color=TARGET_BAND, lw=0)
    style.label_rows(ax, labels)
    ax.tick_params(axis="y", length=0)
    style.share_axis(ax)
    note = "Lines are 95% intervals. The shade is every share that the playtests leave open."
    ax.set_xlabel(f"{note}\n{table.attrs.get('caution', '')}".strip(), fontsize=9)
    return ax


def _chances(name: str, review: Review, ax: Axes | None) -> Axes:
    ax = style.axes(ax, f"The chance of winning through {literal(name)}", (8.5, 3.8))
    actions = [each.action for each in review.moments]
    value, low, high = zip(*(each.chance for each in review.moments), strict=True)
    ax.fill_between(actions, low, high, color=QUIET, alpha=0.2, lw=0)
    key: dict[str, Any] = {}
    for start, end in pairwise(review.moments):
        colour = team_colours(review.teams, start.team).body
        stretch = [start.action, end.action], [start.chance.value, end.chance.value]
        (key[f"a turn of {literal(start.team, 20)}"],) = ax.plot(*stretch, color=colour, lw=2.4)
    ax.plot(actions, value, ".", color=INK, ms=4)
    for number, point in enumerate(review.points, 1):
        ends = point.start.action, point.end.action
        ax.axvspan(*ends, facecolor=FAINT, edgecolor="white", lw=2, zorder=0)
        ax.text(sum(ends) / 2, 1.07, str(number), ha="center", color=INK, size=9, weight="bold")
        label = textwrap.fill(f"{number}. {literal(point, 90)}", 30, subsequent_indent="    ")
        (key[label],) = ax.plot([], [], "s", color=FAINT, ms=9)
    ax.axhline(0.5, color=QUIET, lw=0.8, ls=":", zorder=0)
    ax.set_ylim(-0.03, 1.15)
    ax.set_yticks([0, 0.25, 0.5, 0.75, 1])
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_ylabel(f"chance of {literal(review.teams[0], 20)}", fontsize=9)
    ax.set_xlabel(f"actions played\n{textwrap.fill(chance_note(review), 70)}", fontsize=9)
    style.side_legend(ax, [*key.values()], [*key])
    return ax

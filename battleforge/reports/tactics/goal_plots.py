"""A report's charts of how matches end, and of when units fall."""

from collections.abc import Mapping
from itertools import cycle
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from battleforge.analysis.results.endings import FELL_IN
from battleforge.analysis.results.summary_text import number_text
from battleforge.core.drawing.colours import team_colours
from battleforge.reports.plots import style
from battleforge.reports.plots.colours import FAINT, MARKERS, SERIES
from battleforge.reports.plots.inputs import literal, plot_of

MOST_MARKS = 25  # on a line
LABEL_LINE = 44  # letters


@plot_of("results.reasons()", "winner", "how", "value")
def reasons(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    rows, teams = pd.DataFrame(table).reset_index(), [*table.attrs["teams"]]
    ax = style.axes(ax, "How matches end")
    colours = {
        team: team_colours(teams, team if team in teams else None).body for team in rows["winner"]
    }
    labels = [fill(literal(how, 2 * LABEL_LINE - 10), LABEL_LINE) for how in rows["how"]]
    style.interval_bars(ax, rows[["value", "low", "high"]], labels, [*rows["winner"].map(colours)])
    for y, share in enumerate(rows["value"]):
        style.margin_note(ax, y, number_text("win_share", share))
    ax.set_xlim(0, 1)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    swatches = [Patch(color=colour) for colour in colours.values()]
    names = [literal(f"{each} wins" if each in teams else each, 26) for each in colours]
    style.top_legend(ax, swatches, names)
    style.footnote(ax, table, "share of all matches")
    return ax


@plot_of("results.units", "unit", FELL_IN)
def falls(units: pd.DataFrame, names: Mapping[str, str], *, ax: Axes | None = None) -> Axes:
    """A line for each of these units."""
    ax = style.axes(ax, "Who has fallen by each round")
    rounds = {unit: units.loc[units["unit"] == unit, FELL_IN].to_numpy() for unit in names}
    if not (last := max(int(each.max()) for each in rounds.values())):
        return style.nothing_to_show(ax, "None of them ever fell.")
    lines, every = [], -(-last // MOST_MARKS)
    for each, colour, mark in zip(rounds.values(), cycle(SERIES), cycle(MARKERS)):
        shares = np.bincount(each, minlength=last + 1)[1:].cumsum() / len(each)
        look = {"color": colour, "marker": mark, "ms": 4, "markevery": every, "clip_on": False}
        lines += ax.plot(range(1, last + 1), shares, **look)  # type: ignore[arg-type]
    ax.set_ylim(0, None)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(axis="y", color=FAINT)
    ax.set_xlabel("round", fontsize=9)
    ax.set_ylabel("share of matches", fontsize=9)
    style.side_legend(ax, lines, [literal(name, 24) for name in names.values()])
    return ax

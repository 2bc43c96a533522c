"""Plots of simulated matches, for any game."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from battleforge.analysis.results.match_rows import starters_to_show
from battleforge.analysis.results.summary_text import bots_text
from battleforge.analysis.statistics.intervals import Estimate, estimate
from battleforge.core.drawing.colours import team_colours
from battleforge.core.text.words import counted
from battleforge.reports.plots import style
from battleforge.reports.plots.colours import FAINT, INK
from battleforge.reports.plots.inputs import literal, plot_of, rows_where

MOST_BARS = 60
NARROWEST_LABELLED_SHARE = 0.09


@plot_of("results.matches", "first", "winner")
def outcomes(matches: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Who won, in all matches and for each team that began. Takes `results.matches`."""
    ax = style.axes(ax, "Who wins", (7, 2.6))
    if matches.empty:
        return style.nothing_to_show(ax, "There are no matches.")
    teams = list(matches["winner"].cat.categories)
    groups = [("all matches", matches)] + [
        (f"{literal(team, 20)} first", rows) for team, rows in starters_to_show(matches).items()
    ]
    for y, (_, rows) in enumerate(groups):
        share_bar(ax, y, teams, *(estimate(_won_by(rows, team)) for team in teams))
    share_bar_axes(ax, [label for label, _ in groups])
    ax.set_xlabel(f"{_run_note(matches)}\nThe lines under the bars are 95% intervals.", fontsize=9)
    winner_legend(ax, teams)
    return ax


def share_bar(ax: Axes, y: int, teams: list[str], first: Estimate, second: Estimate) -> None:
    """The teams' win shares from either end, with the undecided matches between them."""
    left, undecided = 0.0, max(0, 1 - first.value - second.value)
    for team, share in ((teams[0], first.value), (None, undecided), (teams[1], second.value)):
        colours = team_colours(teams, team)
        ax.barh(y, share, 0.7, left, color=colours.body)
        if share >= NARROWEST_LABELLED_SHARE:
            middle = left + share / 2
            ax.text(middle, y, f"{share:.0%}", ha="center", va="center", color=colours.lettering)
        left += share
    for ends, below in (((first.low, first.high), 0.41), ((1 - second.low, 1 - second.high), 0.48)):
        ax.plot(ends, [y + below] * 2, "|-", color=INK, lw=1, ms=4, clip_on=False)


def share_bar_axes(ax: Axes, labels: list[str]) -> None:
    ax.set_yticks(range(len(labels)), labels)
    ax.set_ylim(len(labels) - 0.35, -0.5)
    style.share_axis(ax)


@plot_of("results.matches", "rounds", "winner")
def match_length(matches: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """How many rounds the matches took, by winner. Takes `results.matches`."""
    ax = style.axes(ax, "How long matches last", (7, 3))
    return stacked_by_winner(ax, matches, "rounds", lowest=1)


def stacked_by_winner(ax: Axes, matches: pd.DataFrame, column: str, lowest: int) -> Axes:
    """How often a column holds each whole number."""
    if matches.empty:
        return style.nothing_to_show(ax, "There are no matches.")
    teams, highest = list(matches["winner"].cat.categories), int(matches[column].max())
    step = -(-(highest - lowest + 1) // MOST_BARS)
    edges = np.arange(lowest - 1, highest + step, step) + 0.5
    below = np.zeros(len(edges) - 1)
    for team in (*teams, None):
        shares = np.histogram(matches[column][_won_by(matches, team)], edges)[0] / len(matches)
        colour = team_colours(teams, team).body
        ax.bar(edges[:-1] + step / 2, shares, step * 0.85, below, color=colour)
        below += shares
    ax.set_ylim(0, below.max() * 1.08)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(axis="y", color=FAINT)
    ax.set_xlabel(f"{column.replace('_', ' ')}\n{_run_note(matches)}", fontsize=9)
    ax.set_ylabel("share of matches", fontsize=9)
    winner_legend(ax, teams)
    return ax


@plot_of("results.unit_summary()", "team", "unit", "metric", "value")
def units(table: pd.DataFrame, metric: str = "damage_dealt", *, ax: Axes | None = None) -> Axes:
    """One metric for each unit, with 95% intervals. Takes `results.unit_summary()`."""
    rows = rows_where(table.reset_index(), "metric", metric)
    is_share = metric == "survived"
    title = "Survives the match" if is_share else f"{metric.replace('_', ' ')} in a match"
    ax = style.axes(ax, title.capitalize(), (7, 1.2 + 0.28 * len(rows)))
    teams = list(rows["team"].unique())
    names = [literal(unit_label(row.unit, row.archetype), 26) for row in rows.itertuples()]
    colours = [team_colours(teams, team).body for team in rows["team"]]
    style.interval_bars(ax, rows[["value", "low", "high"]], names, colours)
    ax.set_xlim(0, 1 if is_share else None)
    if is_share:
        ax.xaxis.set_major_formatter(PercentFormatter(1))
    swatches = [Patch(color=team_colours(teams, team).body) for team in teams]
    style.side_legend(ax, swatches, [literal(team, 20) for team in teams])
    return ax


def unit_label(unit: object, archetype: object) -> str:
    return str(unit) if unit == archetype else f"{unit} {archetype}"


def _won_by(matches: pd.DataFrame, team: str | None) -> pd.Series:
    return matches["winner"].isna() if team is None else matches["winner"] == team


def winner_legend(ax: Axes, teams: list[str]) -> Legend:
    swatches = [Patch(color=team_colours(teams, team).body) for team in (*teams, None)]
    return style.side_legend(
        ax, swatches, [*(literal(team, 20) for team in teams), "undecided"], "won by"
    )


def _run_note(matches: pd.DataFrame) -> str:
    note = counted(len(matches), "match", "matches")
    if bots := matches.attrs.get("bots"):
        note += f", {literal(bots_text(bots), 60)}"
    return f"{note}."

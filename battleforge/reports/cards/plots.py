"""Plots of encounters."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from battleforge.core.drawing.colours import ORANGE
from battleforge.core.model.targets import is_share
from battleforge.reports.plots.colours import QUIET, SERIES
from battleforge.reports.plots.inputs import literal, plot_of, rows_where
from battleforge.reports.plots.outcome_plots import stacked_by_winner
from battleforge.reports.plots.style import axes, interval_bars, nothing_to_show

_WHISKERS = "The lines are 95% intervals."


@plot_of("results.matches of an encounter", "health_left", "winner")
def health_left(matches: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """The hero's health at the end of each fight. Takes `results.matches`."""
    ax = axes(ax, "The hero's health at the end", (7, 3))
    return stacked_by_winner(ax, matches, "health_left", lowest=0)


@plot_of("bf.studies.card_use", "card", "plays", "value")
def card_use(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """The damage that each card does for its energy. Takes `bf.studies.card_use`."""
    rows = table.dropna(subset="value").sort_values("value", ascending=False)
    ax = axes(ax, "Damage for each energy", (7, 1.4 + 0.3 * len(rows)))
    if rows.empty:
        return nothing_to_show(ax, "No energy was spent.")
    interval_bars(
        ax, rows[["value", "low", "high"]], [literal(c, 24) for c in rows.index], ORANGE.body
    )
    ax.set_xlim(0, max(1, 1.05 * rows[["value", "high"]].max().max()))
    ax.set_xlabel(f"health taken from the enemy\n{_WHISKERS}", fontsize=9)
    return ax


@plot_of("bf.studies.deck_changes", "card", "copies", "metric", "change")
def deck_changes(table: pd.DataFrame, metric: str | None = None, *, ax: Axes | None = None) -> Axes:
    """What one copy more or fewer of each card does. Takes `bf.studies.deck_changes`."""
    rows = rows_where(table, "metric", metric).sort_values("change", ascending=False)
    ax = axes(ax, "One card more, or fewer", (7, 1.4 + 0.26 * len(rows)))
    if rows.empty:
        return nothing_to_show(ax, "This deck cannot be changed by one card.")
    name = str(rows["metric"].iloc[0])
    changes = rows[["change", "change_low", "change_high"]] * (100 if is_share(name) else 1)
    labels = [
        f"{'add' if copies > 0 else 'remove'} {literal(card, 24)}"
        for card, copies in zip(rows["card"], rows["copies"], strict=True)
    ]
    interval_bars(ax, changes, labels, [SERIES[0] if n > 0 else SERIES[4] for n in rows["copies"]])
    ax.axvline(0, color=QUIET, lw=1)
    what = "win share, in percentage points" if is_share(name) else name.replace("_", " ")
    ax.set_xlabel(f"change in the hero's {what}\n{_WHISKERS}", fontsize=9)
    return ax


@plot_of("bf.studies.bot_gaps", "bot", "value", "gap")
def bot_gaps(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Each bot's win share against that of best play. Takes `bf.studies.bot_gaps`."""
    ax = axes(ax, "The bots and best play", (7, 1.4 + 0.3 * len(table)))
    colours = [ORANGE.body] * (len(table) - 1) + [SERIES[2]]
    interval_bars(
        ax, table[["value", "low", "high"]], [literal(b, 24) for b in table.index], colours
    )
    ax.axvline(table["value"].iloc[-1], color=SERIES[2], lw=1, ls=":")
    ax.set_xlim(0, 1)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set_xlabel(f"fights won\n{_WHISKERS} Best play is exact.", fontsize=9)
    return ax

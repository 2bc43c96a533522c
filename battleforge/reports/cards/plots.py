"""Plots of encounters."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from battleforge.core.drawing.colours import ORANGE
from battleforge.core.model.targets import is_share
from battleforge.reports.plots.colours import QUIET, SERIES
from battleforge.reports.plots.inputs import literal, plot_of, rows_where
from battleforge.reports.plots.outcome_plots import stacked_by_winner
from battleforge.reports.plots.style import (
    axes,
    footnote,
    interval_bars,
    margin_note,
    nothing_to_show,
)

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
        f"{'add' if row['copies'] > 0 else 'remove'} {literal(row['card'], 24)}"
        + (f", in {literal(row['design'], 24)}" if "design" in row else "")
        for row in rows.to_dict("records")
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


@plot_of("bf.studies.endless", "kind", "cause", "gains", "at_limit")
def endless(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Each endless thing, and how often bots reach its limit. Takes `bf.studies.endless`."""
    ax = axes(ax, "What goes on without end", (8.5, 1.6 + 0.45 * len(table)))
    if table.empty:
        return nothing_to_show(ax, "Nothing endless was found.")
    labels = [f"{literal(row.cause, 36)}\n({row.kind})" for row in table.itertuples()]
    interval_bars(ax, table[["at_limit", "at_limit_low", "at_limit_high"]], labels, ORANGE.body)
    for y, gains in enumerate(table["gains"]):
        margin_note(ax, y, gains and f"gains {literal(gains, 30)}")
    ax.set_xlim(0, min(1, max(0.1, 1.1 * table["at_limit_high"].max())))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    footnote(ax, table, "matches in which the bots reach that limit, with 95% intervals")
    return ax

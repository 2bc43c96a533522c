"""Plots of dungeons."""

import math

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from battleforge.analysis.raid.studies import outgrown
from battleforge.analysis.results.summary_text import bots_text
from battleforge.core.text.words import counted
from battleforge.raid.pieces import KINDS
from battleforge.reports.plots.colours import FAINT, INK, QUIET, SERIES, series_colours
from battleforge.reports.plots.inputs import literal, plot_of, rows_where
from battleforge.reports.plots.style import axes, nothing_to_show, side_legend

MOST_MARKED = 40


@plot_of("bf.studies.by_cycle", "cycle", "metric", "value", "usual_low")
def by_cycle(table: pd.DataFrame, metric: str = "defense_rate", *, ax: Axes | None = None) -> Axes:
    """The defense rate, or the `"gold"`, in each cycle. Takes `bf.studies.by_cycle`."""
    rows, is_rate = rows_where(table.reset_index(), "metric", metric), metric == "defense_rate"
    ax = axes(ax, "Raids repelled" if is_rate else "Gold after each raid", (7, 3.2))
    cycles, colour = rows["cycle"], SERIES[1 if is_rate else 0]
    note = "The band is the 95% interval."
    if is_rate:
        ax.set_ylim(-0.03, 1.03)
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        _mark_outgrown(ax, outgrown(table).value, len(cycles))
    else:
        ax.fill_between(
            cycles, rows["usual_low"], rows["usual_high"], color=colour, alpha=0.12, lw=0
        )
        ax.set_ylim(0, 1.06 * max(1, rows[["value", "high", "usual_high"]].max().max()))
        note = "The faint band holds 8 campaigns in 10, and the strong one is the 95% interval."
    ax.fill_between(cycles, rows["low"], rows["high"], color=colour, alpha=0.35, lw=0)
    ax.plot(cycles, rows["value"], "o-" if len(cycles) <= MOST_MARKED else "-", color=colour, ms=4)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.grid(axis="y", color=FAINT)
    if bots := table.attrs.get("bots"):
        note = (
            f"{counted(table.attrs['campaigns'], 'campaign')}, {literal(bots_text(bots))}.\n{note}"
        )
    ax.set_xlabel(f"cycle\n{note}", fontsize=8.5)
    return ax


def _mark_outgrown(ax: Axes, cycle: float, cycles: int) -> None:
    if not math.isnan(cycle):
        ax.axvline(cycle, color=QUIET, lw=1, ls=":")
        side = "right" if cycle > 0.8 * cycles else "left"
        ax.text(cycle, 0.75, f"  outgrown at {cycle:.0f}  ", ha=side, color=INK, fontsize=9)


@plot_of("bf.studies.defense_per_gold", "entry", "kind", "per_100_gold")
def defense_per_gold(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """What 100 gold buys, for each entry. Takes `bf.studies.defense_per_gold`."""
    ax = axes(ax, "Defense for 100 gold", (7, 1.2 + 0.3 * len(table)))
    if table.empty:
        return nothing_to_show(ax, "There is nothing to build.")
    colours, rates = series_colours(KINDS), table["per_100_gold"]
    longest = max(rates[rates < math.inf], default=0) or 1
    bars = ax.barh(
        range(len(table)), rates.clip(upper=longest * 1.1), 0.7, color=table["kind"].map(colours)
    )
    labels = [
        ("free" if rate == math.inf else f"{rate:.1f}")
        + (f", and reward +{bonus}" if bonus else "")
        for rate, bonus in zip(rates, table["reward"], strict=True)
    ]
    ax.bar_label(bars, labels, padding=3, fontsize=9, color=INK)
    ax.set_yticks(range(len(table)), [literal(entry, 24) for entry in table["entry"]])
    ax.set(ylim=(len(table) - 0.4, -0.6), xlim=(0, longest * 1.25))
    ax.grid(axis="x", color=FAINT)
    kinds = [kind for kind in KINDS if kind in set(table["kind"])]
    side_legend(ax, [Patch(color=colours[kind]) for kind in kinds], kinds)
    return ax

"""A sweep as a curve with its band, or as a heat map."""

from collections.abc import Iterable
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, PercentFormatter

from battleforge.analysis.parameters.differences import excerpts, value_text
from battleforge.analysis.results.match_rows import FIRST_MOVER
from battleforge.analysis.results.study_table import estimate_in, interval_columns
from battleforge.analysis.results.summary_text import metric_label, number_text
from battleforge.analysis.statistics.claims import region_of
from battleforge.analysis.studies.starters import DECISIVE_START, SETTLES
from battleforge.core.model.file_model import is_number
from battleforge.core.model.targets import SURVIVAL, is_share
from battleforge.core.text.words import capitalised
from battleforge.reports.plots import style
from battleforge.reports.plots.colours import FAINT, INK, QUIET, SERIES
from battleforge.reports.plots.grids import MOST_LABELLED, coloured_grid
from battleforge.reports.plots.inputs import (
    chosen_metric,
    literal,
    metric_columns,
    plot_of,
    table_with,
)

LONGEST_TICK, LONGEST_LINE = 14, 70  # letters
MOST_LETTERS = 8


@plot_of("bf.sweep", "problem", "rounds", "rounds_low")
def sweep(table: pd.DataFrame, metric: str | None = None, *, ax: Axes | None = None) -> Axes:
    """One metric, by default the win share of the player or the first team. Takes `bf.sweep`.

    One path gives a curve with its 95% band, and two a heat map.
    """
    table = table_with(table, metric)
    metric, columns = chosen_metric(table, metric), list(table.columns)
    paths = columns[: columns.index(metric_columns(table)[0])]
    ax = style.axes(ax, literal(capitalised(metric_label(metric, table)), 60), (7.5, 4))
    if not paths or table[metric].isna().all():
        return style.nothing_to_show(
            ax, "No variant has a figure for this. See the table's problems."
        )
    return (
        _curve(ax, table, paths[0], metric) if len(paths) == 1 else _map(ax, table, paths, metric)
    )


def _label(table: pd.DataFrame, path: str) -> str:
    return literal(table.attrs.get("labels", {}).get(path, path), 50)


def _ticks(texts: Iterable[str], skipping: int = 0) -> tuple[list[str], list[str]]:
    """Long values, such as formulas, get letters, and a line each that spells out what differs."""
    ticks = [*texts]
    if not 1 < len(ticks) <= MOST_LETTERS or max(map(len, ticks)) <= LONGEST_TICK:
        return ticks, []
    letters = [*ascii_uppercase[skipping:][: len(ticks)]]
    lines = map(": ".join, zip(letters, excerpts(ticks, LONGEST_LINE), strict=True))
    return letters, [literal(line, len(line)) for line in lines]


def _curve(ax: Axes, table: pd.DataFrame, path: str, metric: str) -> Axes:
    is_numeric = all(map(is_number, table[path]))
    rows = table.sort_values(path) if is_numeric else table
    x = rows[path].to_numpy(float) if is_numeric else np.arange(len(rows), dtype=float)
    value, low, high = rows[list(interval_columns(metric))].to_numpy(float).T
    key: dict[str, Any] = {}
    solid, dashed = ("-", "--") if is_numeric else ("", "")
    (key["all matches"],) = ax.plot(x, value, "o", color=SERIES[0], ms=5, ls=solid)
    ax.fill_between(x, low, high, color=SERIES[0], alpha=0.2 * is_numeric, lw=0)
    ax.vlines(x, low, high, color=SERIES[0], lw=1)
    parts = getattr(table, "by_first", pd.DataFrame())
    starters = parts.index.unique("starter") if metric in parts else ()
    for starter, colour, mark in zip(starters, SERIES[1:], "^v", strict=False):
        shares = parts.xs(starter, level="starter")[metric].reindex(rows.index)
        (line,) = ax.plot(x, shares, mark, color=colour, lw=1, ms=4, ls=dashed)
        key[f"{literal(starter, 20)} first"] = line
    if target := table.attrs.get("targets", {}).get(metric):
        key["target"] = style.target_band(ax, target)
    current = table.attrs.get("current", {}).get(path)
    if is_numeric and is_number(current) and x[0] <= current <= x[-1]:
        key["as it is now"] = ax.axvline(current, color=QUIET, lw=1, ls=":")
    if len(broken := x[rows["problem"] != ""]):
        place = ax.get_xaxis_transform()
        (key["cannot be played"],) = ax.plot(
            broken, [0.04] * len(broken), "x", color=INK, transform=place
        )
    ticks, spelt_out = _ticks(() if is_numeric else map(value_text, rows[path]))
    if not is_numeric:
        ax.set_xticks(x, [literal(each, LONGEST_TICK) for each in ticks])
        ax.set_xlim(-0.5, len(x) - 0.5)
    elif not (x % 1).any():
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if is_share(metric):
        ax.set_ylim(-0.03, 1.03)
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(axis="y", color=FAINT)
    style.side_legend(ax, list(key.values()), list(key))
    interval = f"The {'band' if is_numeric else 'line'} is the 95% interval."
    style.footnote(ax, table, _label(table, path), *spelt_out, interval)
    return ax


def _map(ax: Axes, table: pd.DataFrame, paths: list[str], metric: str) -> Axes:
    (columns, across), (rows, down) = (pd.factorize(table[p].map(value_text)) for p in paths[:2])
    values = np.full((len(down), len(across)), np.nan)
    values[rows, columns] = table[metric]
    is_win = is_share(metric) and metric.partition(".")[0] not in ("undecided", SURVIVAL)
    across_ticks, spelt_out = _ticks(across)
    down_ticks, more = _ticks(down, skipping=len(spelt_out))
    coloured_grid(
        ax,
        values,
        across_ticks,
        down_ticks,
        is_share(metric),
        is_win,
        lambda v: number_text(metric, v),
    )
    ax.invert_yaxis()
    ax.set_ylabel(_label(table, paths[1]), fontsize=9)
    _, low, high = table[list(interval_columns(metric))].to_numpy(float).T
    notes = ["A grey cell has no figure."] * bool(np.isnan(values).any())
    if np.isfinite(high - low).any():
        reach = np.nanmax(high - low) / 2
        within = f"{100 * reach:.1f} points" if is_share(metric) else f"{reach:.2g}"
        notes.insert(0, f"Each figure is good to ±{within}.")
    if (target := table.attrs.get("targets", {}).get(metric)) and values.size <= MOST_LABELLED:
        for at in np.flatnonzero((target[0] <= low) & (high <= target[1])):
            corner = columns[at] + 0.06, rows[at] + 0.06
            ax.add_patch(Rectangle(corner, 0.88, 0.88, fill=False, color=INK, lw=1.6))
        notes.append("A frame: the target is met.")
    start_note = ""
    if metric.startswith("win_share.") and FIRST_MOVER in table and not table.attrs.get("player"):
        shares = (estimate_in(row, FIRST_MOVER) for row in table.to_dict("records"))
        if any(marked := [region_of(share, DECISIVE_START) is not None for share in shares]):
            ax.plot(columns[marked] + 0.82, rows[marked] + 0.8, "o", color=INK, mec="white", ms=5)
            start_note = f"A dot: who {SETTLES}, so an even share is not balance."
    style.footnote(
        ax, table, _label(table, paths[0]), *spelt_out, *more, " ".join(notes), start_note
    )
    return ax

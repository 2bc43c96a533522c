"""A sweep as a curve with its band, or as a heat map."""

from collections.abc import Iterable
from itertools import cycle
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from battleforge.analysis.parameters.differences import excerpts, value_text
from battleforge.analysis.results.match_rows import FIRST_MOVER
from battleforge.analysis.results.study_table import estimate_in, interval_columns
from battleforge.analysis.results.summary_text import metric_label, number_text
from battleforge.analysis.statistics.claims import region_of
from battleforge.analysis.statistics.intervals import Array
from battleforge.analysis.studies.starters import DECISIVE_START, SETTLES
from battleforge.core.model.file_model import is_number
from battleforge.core.model.targets import SURVIVAL, is_share
from battleforge.core.text.words import capitalised, shortened
from battleforge.reports.plots import style
from battleforge.reports.plots.colours import FAINT, INK, MARKERS, QUIET, SERIES, series_colours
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
TALLEST = 14  # inches
MAIN_SHARE = "win_share.*"


@plot_of("bf.sweep", "problem", "rounds", "rounds_low")
def sweep(table: pd.DataFrame, metric: str | None = None, *, ax: Axes | None = None) -> Axes:
    """One metric, by default the win share of the player or the first team. Takes `bf.sweep`.

    One path gives a curve with its 95% band, and two a heat map. Each of several scenarios gets
    its own curve, or its own part of the map.
    """
    table = table_with(table, metric)
    columns = list(table.columns)
    paths = columns[: columns.index(metric_columns(table)[0])]
    if is_suite := "design" in table.index.names:
        table, metric, title = _one_metric(table, metric)
    else:
        metric = chosen_metric(table, metric)
        title = metric_label(metric, table)
    size = 7.5, 4.0
    if is_suite:
        rows = len(table) / max(1, len({*map(str, table[paths[0]])})) if len(paths) == 2 else 0
        size = 8.5, min(TALLEST, max(4, 1.6 + 0.33 * rows))
    ax = style.axes(ax, literal(capitalised(title), 60), size)
    if not paths or table[metric].isna().all():
        return style.nothing_to_show(
            ax, "No variant has a figure for this. See the table's problems."
        )
    if len(paths) == 1:
        return _curve(ax, table, paths[0], metric)
    return _map(ax, table, paths, metric)


def _one_metric(table: pd.DataFrame, metric: str | None) -> tuple[pd.DataFrame, str, str]:
    """The designs that have the metric, each under the name to show, then its column and title.

    Their teams differ, so by default each one's main win share is copied to one column.
    """
    table = table.assign(is_level=table.index.isin(table.attrs.get("levels", ()), level="design"))
    if metric is not None or "shares" not in table.attrs or table.empty:
        metric = chosen_metric(table, metric)
        has_it = table[metric].notna().groupby(level="design").transform("any")
        return table.loc[has_it], metric, metric_label(metric, table)
    parts: dict[str, pd.DataFrame] = {}
    for title, rows in table.groupby(level="design", sort=False):
        own = chosen_metric(table, table.attrs["shares"][title])
        copies = zip(interval_columns(MAIN_SHARE), interval_columns(own), strict=True)
        name = f"{shortened(str(title), 24)}: {shortened(own.partition('.')[2], 12)}"
        name += f" ({len(parts) + 1})" * (name in parts)
        parts[name] = rows.droplevel("design").assign(
            **{new: rows[old].array for new, old in copies}
        )
    joined = pd.concat(parts, names=["design"])
    joined.attrs = table.attrs
    return joined, MAIN_SHARE, f"win share in each {table.attrs.get('noun', 'design')}"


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
    is_numeric, is_suite = all(map(is_number, table[path])), "design" in table.index.names
    rows = table.sort_values(path, kind="stable") if is_numeric else table
    places = rows.index.get_level_values("variant") if is_suite else pd.RangeIndex(len(rows))
    x = rows[path].to_numpy(float) if is_numeric else pd.factorize(places)[0].astype(float)
    key: dict[str, Any] = {}
    if is_suite:
        key |= _designs(ax, rows, x, metric, is_numeric)
    else:
        key["all matches"] = _line(ax, rows, x, metric, SERIES[0], "o", is_numeric)
        parts = getattr(table, "by_first", pd.DataFrame())
        starters = parts.index.unique("starter") if metric in parts else ()
        for starter, colour, mark in zip(starters, SERIES[1:], "^v", strict=False):
            shares = parts.xs(starter, level="starter")[metric].reindex(rows.index)
            (line,) = ax.plot(x, shares, mark, color=colour, lw=1, ms=4, ls="--" * is_numeric)
            key[f"{literal(starter, 20)} first"] = line
    if target := table.attrs.get("targets", {}).get(metric):
        key["target"] = style.target_band(ax, target)
    current = table.attrs.get("current", {}).get(path)
    if is_numeric and is_number(current) and x[0] <= current <= x[-1]:
        key["as it is now"] = ax.axvline(current, color=QUIET, lw=1, ls=":")
    if len(broken := x[rows["problem"] != ""]):
        place = ax.get_xaxis_transform()
        (key["one " * is_suite + "cannot be played"],) = ax.plot(
            broken, [0.04] * len(broken), "x", color=INK, transform=place
        )
    named = dict(zip(x, rows[path], strict=True))
    ticks, spelt_out = _ticks(() if is_numeric else map(value_text, named.values()))
    if not is_numeric:
        ax.set_xticks([*named], [literal(each, LONGEST_TICK) for each in ticks])
        ax.set_xlim(-0.5, len(named) - 0.5)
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


def _line(
    ax: Axes, rows: pd.DataFrame, x: Array, metric: str, colour: str, mark: str, is_joined: bool
) -> Line2D:
    value, low, high = rows[list(interval_columns(metric))].to_numpy(float).T
    (line,) = ax.plot(x, value, mark, color=colour, ms=5, ls="-" * is_joined)
    ax.fill_between(x, low, high, color=colour, alpha=0.2 * is_joined, lw=0)
    ax.vlines(x, low, high, color=colour, lw=1)
    return line


def _designs(
    ax: Axes, rows: pd.DataFrame, x: Array, metric: str, is_joined: bool
) -> dict[str, Line2D]:
    """A line for each. Their targets differ, so a ring marks where they are met."""
    key, titles = {}, rows.index.get_level_values("design")
    colours = series_colours(titles)
    if not is_joined:  # side by side
        x = x + (pd.factorize(titles)[0] - (len(colours) - 1) / 2) * 0.5 / len(colours)
    for (title, colour), mark in zip(colours.items(), cycle(MARKERS)):
        own = titles == title
        key[literal(title, 44)] = _line(ax, rows[own], x[own], metric, colour, mark, is_joined)
    if (is_met := _is_met(rows)).any():
        (key["its targets are met"],) = ax.plot(
            x[is_met], rows[metric][is_met], "o", color=INK, mfc="none", ms=12, mew=1
        )
    return key


def _is_met(rows: pd.DataFrame) -> NDArray[np.bool_]:
    return np.asarray(rows.get("verdict", pd.Series("", rows.index)) == "met")


def _map(ax: Axes, table: pd.DataFrame, paths: list[str], metric: str) -> Axes:
    (columns, across), (rows, down) = (pd.factorize(table[p].map(value_text)) for p in paths[:2])
    is_suite = "design" in table.index.names
    parts, titles = pd.factorize(table.index.get_level_values(0) if is_suite else pd.Index([""]))
    rows = rows + len(down) * (len(titles) - 1 - parts)  # the map is drawn from the bottom up
    values = np.full((len(down) * len(titles), len(across)), np.nan)
    values[rows, columns] = table[metric]
    is_win = is_share(metric) and metric.partition(".")[0] not in ("undecided", SURVIVAL)
    across_ticks, spelt_out = _ticks(across)
    down_ticks, more = _ticks(down, skipping=len(spelt_out))
    coloured_grid(
        ax,
        values,
        across_ticks,
        down_ticks * len(titles),
        is_share(metric),
        is_win,
        lambda v: number_text(metric, v),
    )
    ax.invert_yaxis()
    ax.set_ylabel(_label(table, paths[1]), fontsize=9)
    for part, title in enumerate(titles[::-1] if is_suite else ()):
        name = literal(title, 44).replace(": ", ":\n")
        style.margin_note(ax, (part + 0.5) * len(down), name, is_bold=True)
        ax.axhline(part * len(down), color="white", lw=6 * bool(part))
    _, low, high = table[list(interval_columns(metric))].to_numpy(float).T
    notes = ["A grey cell has no figure."] * bool(np.isnan(values).any())
    if np.isfinite(high - low).any():
        reach = np.nanmax(high - low) / 2
        within = f"{100 * reach:.1f} points" if is_share(metric) else f"{reach:.2g}"
        notes.insert(0, f"Each figure is good to ±{within}.")
    target = table.attrs.get("targets", {}).get(metric)
    is_met = (target[0] <= low) & (high <= target[1]) if target else _is_met(table)
    if (target or is_met.any()) and values.size <= MOST_LABELLED:
        for at in np.flatnonzero(is_met):
            corner = columns[at] + 0.06, rows[at] + 0.06
            ax.add_patch(Rectangle(corner, 0.88, 0.88, fill=False, color=INK, lw=1.6, zorder=3))
        notes.append(f"A frame: {'the target is' if target else 'its targets are'} met.")
    start_note = ""
    if metric.startswith("win_share.") and FIRST_MOVER in table and not table.attrs.get("player"):
        marked = [
            not row.get("is_level")
            and bool(region_of(estimate_in(row, FIRST_MOVER), DECISIVE_START))
            for row in table.to_dict("records")
        ]
        if any(marked):
            ax.plot(columns[marked] + 0.82, rows[marked] + 0.8, "o", color=INK, mec="white", ms=5)
            start_note = f"A dot: who {SETTLES}, so an even share is not balance."
    style.footnote(
        ax, table, _label(table, paths[0]), *spelt_out, *more, " ".join(notes), start_note
    )
    return ax

"""Plots of what a change to a design does."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from battleforge.analysis.results.study_table import estimate_in
from battleforge.analysis.results.summary_text import change_text, metric_label, number_text
from battleforge.analysis.studies.patch_notes import is_clear
from battleforge.analysis.studies.sensitivity import WAYS
from battleforge.core.arguments import whole_number
from battleforge.core.model.targets import is_share
from battleforge.core.text.words import counted
from battleforge.reports.plots import style
from battleforge.reports.plots.colours import FAINT, INK, QUIET, SERIES
from battleforge.reports.plots.inputs import literal, plot_of, rows_where, table_with

MOST_BARS = 15
WAY_COLOURS = {"down": SERIES[4], "up": SERIES[0]}


@plot_of("bf.compare", "metric", "before", "after", "change")
def compare(table: pd.DataFrame, metric: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Before and after, with the change. Takes `bf.compare`. By default it shows the shares."""
    rows = compared_rows(table, metric)
    ax = style.axes(ax, "Before and after", (8.5, 1.7 + 0.36 * len(rows)))
    if not rows:
        return style.nothing_to_show(ax, "The table has no such rows.")
    for y, (_, row) in enumerate(rows):
        was = style.dot(ax, estimate_in(row, "before"), y - 0.13, QUIET, is_filled=False)
        now = style.dot(ax, estimate_in(row, "after"), y + 0.13, SERIES[0])
        change = change_text(row["metric"], *estimate_in(row, "change"))
        style.margin_note(ax, y, change, INK if is_clear(row) else QUIET, is_clear(row))
    style.label_rows(ax, [label for label, _ in rows])
    _set_designs_apart(ax, [row for _, row in rows])
    if is_share(rows[0][1]["metric"]):
        style.share_axis(ax)
    style.top_legend(ax, [was, now], ["before", "after"])
    style.footnote(ax, table, "Lines are 95% intervals. A change in bold is too large to be luck.")
    return ax


def _set_designs_apart(ax: Axes, rows: list[Any]) -> None:
    for y, (row, label) in enumerate(zip(rows, ax.get_yticklabels(), strict=True)):
        if "design" in row and "first" not in row:
            label.set_fontweight("bold")
            if y:
                ax.axhline(y - 0.5, color=FAINT, lw=1)


@plot_of("bf.studies.catalog_patch", "design", "metric", "change")
def catalog_patch(
    table: pd.DataFrame, metric: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Each scenario before and after. Takes `bf.studies.catalog_patch`."""
    return compare(table, metric, ax=ax)


def compared_rows(table: pd.DataFrame, metric: str | None) -> list[tuple[str, Any]]:
    """With its label, each row to draw. A win share is followed by its parts, by starter."""
    rows = pd.DataFrame(table_with(table, metric)).reset_index()
    parts = pd.DataFrame(getattr(table, "by_first", None)).reset_index().to_dict("records")
    if metric is not None:
        rows = rows_where(rows, "metric", metric)
    elif "design" in rows:
        is_main = rows["metric"] == rows["design"].map(table.attrs.get("shares", {}))
        rows = rows[is_main] if is_main.any() else rows.drop_duplicates("design")
    elif rows["metric"].map(is_share).any():
        rows = rows[rows["metric"].map(is_share)]
    found, is_split = [], False
    for row in rows.to_dict("records"):
        label = literal(metric_label(row["metric"], table), 32)
        if "design" in row:
            label = f"{literal(row['design'], 26)}: {label.removeprefix('win share of ')}"
        found.append((label, row))
        key = row.get("design"), row["metric"]
        if "design" in row or not is_split:
            own = [part for part in parts if (part.get("design"), part["metric"]) == key]
            found += [(f"… {literal(part['first'], 20)} first", part) for part in own]
            is_split = True
    return found


@plot_of("bf.studies.sensitivity", "label", "current", "step", "clear", *WAYS)
def sensitivity(table: pd.DataFrame, most: int = MOST_BARS, *, ax: Axes | None = None) -> Axes:
    """A tornado chart of the `most` numbers that matter most. Takes `bf.studies.sensitivity`."""
    is_quirk = table.get("quirk", pd.Series("", table.index)).fillna("") != ""
    rows = table[~is_quirk].head(whole_number("most", most, 1, 1_000)).to_dict("records")
    ax = style.axes(ax, "Which numbers matter most", tornado_size(len(rows)))
    if not rows:
        return style.nothing_to_show(ax, "The table has no rows to rank.")
    metric = table.attrs.get("metric", "metric")
    start = f" from {number_text(metric, table.attrs['start'])}" if "start" in table.attrs else ""
    scale, label = 100 if is_share(metric) else 1, literal(metric_label(metric, table))
    for way, steps in WAYS.items():
        drawn = [(y, row) for y, row in enumerate(rows) if pd.notna(row[way])]
        places = [y + 0.19 * steps for y, _ in drawn]
        colours = [WAY_COLOURS[way] + ("ff" if way in row["clear"] else "55") for _, row in drawn]
        ax.barh(places, [scale * row[way] for _, row in drawn], 0.38, color=colours)
        lows, highs = ([scale * row[f"{way}_{end}"] for _, row in drawn] for end in ("low", "high"))
        ax.hlines(places, lows, highs, color=INK, lw=0.8)
    style.label_rows(
        ax, [f"{literal(r['label'], 34)}: {r['current']:,g}±{r['step']:,g}" for r in rows]
    )
    ax.axvline(0, color=QUIET, lw=1)
    swatches = [Patch(color=colour) for colour in WAY_COLOURS.values()]
    style.top_legend(ax, swatches, ["one step down", "one step up"])
    style.footnote(
        ax,
        table,
        f"change in the {label}{start}{', in points' * is_share(metric)}",
        "Lines are 95% intervals. A faint bar may be luck.",
        f"Left out as quirks of the bot: {counted(int(is_quirk.sum()), 'number')}." * any(is_quirk),
    )
    return ax


def tornado_size(rows: int) -> tuple[float, float]:
    return 8.5, 1.8 + 0.32 * rows

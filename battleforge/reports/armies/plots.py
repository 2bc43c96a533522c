"""Plots of a catalog's fair points, and of a round-robin of lists."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from battleforge.analysis.armies.price_table import CHEAP, DEAR
from battleforge.analysis.results.study_table import estimate_in
from battleforge.reports.plots import style
from battleforge.reports.plots.colours import INK, QUIET, SERIES
from battleforge.reports.plots.grids import coloured_grid
from battleforge.reports.plots.inputs import literal, plot_of

MOST_PRICES, MOST_LISTS = 80, 35
COLOURS = {CHEAP: SERIES[1], DEAR: SERIES[0]}


@plot_of("bf.studies.fair_points", "unit", "current", "suggested", "verdict")
def fair_points(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Each price beside its suggestion, for the first 80. Takes `bf.studies.fair_points`.

    It takes that table's `units` too.
    """
    rows = pd.DataFrame(table).reset_index().to_dict("records")[:MOST_PRICES]
    ax = style.axes(ax, "Current and fair points", (8.5, 1.7 + 0.27 * len(rows)))
    if not rows:
        return style.nothing_to_show(ax, "The table has no rows.")
    for y, row in enumerate(rows):
        colour, note = COLOURS.get(row["verdict"], QUIET), row["verdict"]
        ax.plot([row["current"]], [y], "|", color=INK, ms=12, mew=2, zorder=3, clip_on=False)
        if pd.notna(row["suggested"]):
            ax.plot([row["current"], row["suggested"]], [y, y], color=colour, lw=0.8, ls=":")
            style.dot(ax, estimate_in(row, "suggested"), y, colour)
            note += f": {row['current']:,.0f} \N{RIGHTWARDS ARROW} {row['suggested']:z,.0f}"
        style.margin_note(ax, y, note, colour)
        if "entry" in row and y and row["unit"] != rows[y - 1]["unit"]:
            ax.axhline(y - 0.5, color=QUIET, lw=0.4)
    style.label_rows(
        ax, [literal(row.get("entry") or row.get("name") or row["unit"]) for row in rows]
    )
    ax.set_xlim(left=ax.get_xlim()[0] if ax.dataLim.x0 < 0 else 0)
    marks = [Line2D([], [], color=INK, marker="|", ms=12, mew=2, ls="")]
    marks.append(Line2D([], [], color=QUIET, marker="o"))
    style.top_legend(ax, marks, ["current", "suggested, with its 95% interval"])
    style.footnote(ax, table, "points")
    return ax


@plot_of("bf.studies.round_robin", "list")
def round_robin(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Each list's score against each other, for the best 35. Takes `bf.studies.round_robin`."""
    keys = [key for key in table.index if key in table.columns][:MOST_LISTS]
    size = 5.5 + 0.25 * len(keys), 2.6 + 0.25 * len(keys)
    ax = style.axes(ax, "Each list's score against each other", size)
    if not keys:
        return style.nothing_to_show(ax, "This needs the same lists as rows and as columns.")
    values = table.loc[keys, keys].to_numpy(float, copy=True)
    values[range(len(keys)), range(len(keys))] = float("nan")  # no list plays itself
    names = [table.attrs.get("names", {}).get(key, key) for key in keys]
    coloured_grid(ax, values, names, names, True, True, lambda share: f"{share:.0%}")
    for label in ax.get_xticklabels():
        label.set(rotation=30, ha="right", rotation_mode="anchor")
    style.footnote(ax, table, "Blue: the row wins.")
    return ax

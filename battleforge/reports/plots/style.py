"""The axes, marks, notes and legends that the plots have in common."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from battleforge.core.errors import UsageError
from battleforge.core.text.words import shown
from battleforge.reports.plots.colours import FAINT, INK, QUIET, TARGET_BAND
from battleforge.reports.plots.inputs import literal


def axes(ax: Axes | None, title: str, size: tuple[float, float] = (7, 3.6)) -> Axes:
    if ax is None:
        from matplotlib import pyplot  # only here, so that a report needs no screen

        ax = pyplot.figure(figsize=size, layout="constrained").add_subplot()
    elif not isinstance(ax, Axes):
        raise UsageError(f"ax must be one set of matplotlib axes, or left out, not {shown(ax)}.")
    ax.set_title(title, color=INK, fontsize=11, fontweight="bold")
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(QUIET)
    ax.tick_params(colors=QUIET, labelcolor=INK, labelsize=9)
    ax.set_axisbelow(True)
    return ax


def interval_bars(
    ax: Axes, estimates: pd.DataFrame, labels: Sequence[str], colours: str | Sequence[str]
) -> None:
    """A bar for each row, top to bottom. The columns are a value and the ends of its interval."""
    value, low, high = estimates.to_numpy(float).T
    whiskers = {"ecolor": INK, "lw": 1, "capsize": 2}
    reach = abs(value - low), abs(high - value)
    ax.barh(range(len(value)), value, 0.7, color=colours, xerr=reach, error_kw=whiskers)
    label_rows(ax, labels)


def dot(ax: Axes, found: Sequence[float], y: float, colour: str, is_filled: bool = True) -> Line2D:
    """A value, on a line from one end of its interval to the other."""
    value, low, high = found
    ax.plot([low, high], [y, y], color=colour, lw=1.4, solid_capstyle="butt")
    face = colour if is_filled else "white"
    return ax.plot([value], [y], "o", color=colour, mfc=face, ms=6, clip_on=False)[0]


def share_axis(ax: Axes) -> None:
    """The x axis from 0% to 100%, with a line at one half."""
    ax.set_xlim(0, 1)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.axvline(0.5, color=QUIET, lw=0.8, ls=":", zorder=0)


def label_rows(ax: Axes, labels: Sequence[str]) -> None:
    """From top to bottom."""
    ax.set_yticks(range(len(labels)), labels)
    ax.set_ylim(len(labels) - 0.4, -0.6)
    ax.grid(axis="x", color=FAINT)


def margin_note(ax: Axes, y: float, text: str, colour: str = INK, is_bold: bool = False) -> None:
    """To the right of a row."""
    weight, place = "bold" if is_bold else "normal", ax.get_yaxis_transform()
    ax.text(1.03, y, text, transform=place, va="center", color=colour, size=9, weight=weight)


def footnote(ax: Axes, table: pd.DataFrame, *lines: str) -> None:
    """Under the x axis, followed by the study's matches and bots."""
    method = literal(table.attrs.get("method", ""), 90)
    ax.set_xlabel("\n".join(filter(None, (*lines, method))), fontsize=9)


def target_band(ax: Axes, target: Sequence[float]) -> Patch:
    """Across the plot. Returns its swatch for the legend."""
    ax.axhspan(target[0], target[1], color=TARGET_BAND, alpha=0.6, lw=0, zorder=0)
    return Patch(color=TARGET_BAND)


def nothing_to_show(ax: Axes, why: str) -> Axes:
    ax.text(0.5, 0.5, why, transform=ax.transAxes, ha="center", color=QUIET)
    ax.set_axis_off()
    return ax


def top_legend(ax: Axes, handles: Sequence[Any], labels: Sequence[str]) -> None:
    """Between the title and the plot, for a chart whose side is taken."""
    place: dict[str, Any] = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "borderaxespad": 0}
    ax.legend(handles, labels, ncols=len(labels), frameon=False, fontsize=9, **place)
    ax.set_title(ax.get_title(), color=INK, fontsize=11, fontweight="bold", pad=22)


def side_legend(ax: Axes, handles: Sequence[Any], labels: Sequence[str], title: str = "") -> Legend:
    return ax.legend(
        handles,
        labels,
        title=title or None,
        title_fontsize=9,
        alignment="left",
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
        fontsize=9,
    )

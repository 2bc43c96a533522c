"""A table of numbers as coloured cells."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from battleforge.reports.plots.colours import INK
from battleforge.reports.plots.inputs import literal

MOST_LABELLED = 144  # cells
MOST_TICKS = 40
MISSING = "#c3c8d0"


def coloured_grid(
    ax: Axes,
    values: NDArray[Any],
    across: Iterable[str],
    down: Iterable[str],
    is_share: bool,
    is_contest: bool,
    text: Callable[[float], str],
) -> None:
    """The first row is at the top. In a contest the colours part at a half."""
    colours = colormaps["RdBu" if is_contest else "Blues"].with_extremes(bad=MISSING)
    scale = Normalize(0, 1) if is_contest else Normalize(np.nanmin(values), np.nanmax(values))
    mesh = ax.pcolormesh(values, cmap=colours, norm=scale, edgecolors="white", lw=0.5)
    for axis, labels in ((ax.xaxis, list(across)), (ax.yaxis, list(down))):
        every = -(-len(labels) // MOST_TICKS)
        axis.set_ticks(np.arange(len(labels))[::every] + 0.5, [literal(e) for e in labels[::every]])
    ax.invert_yaxis()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    for (y, x), value in np.ndenumerate(values if values.size <= MOST_LABELLED else values[:0]):
        if not np.isnan(value):
            is_dark = sum(colours(scale(value))[:3]) < 1.6
            colour = "white" if is_dark else INK
            ax.text(x + 0.5, y + 0.5, text(value), ha="center", va="center", size=8, color=colour)
    bar = ax.figure.colorbar(
        mesh, ax=ax, format=PercentFormatter(1) if is_share else None, aspect=30
    )
    bar.ax.tick_params(labelsize=9)
    bar.ax.spines[:].set_visible(False)

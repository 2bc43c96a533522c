"""A grid of shaded cells with a figure in each, for one archetype against another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap, Normalize
from matplotlib.text import Text
from numpy.typing import ArrayLike, NDArray

from battleforge.reports.plots.colours import INK
from battleforge.reports.plots.inputs import literal

# They are see-through, so that the figures on them can be read on a light page and on a dark one.
PURPLE = LinearSegmentedColormap.from_list("purple", ["#6a3fc010", "#6a3fc0ff"])
RED_TO_BLUE = LinearSegmentedColormap.from_list(
    "red to blue", [(0, "#b8431aff"), (0.5, "#b8431a0c"), (0.5, "#1565b00c"), (1, "#1565b0ff")]
)
DASH = "\N{EN DASH}"  # in a cell that has no figure
DARK_ENOUGH = 0.72  # the opacity from which a figure is white
MOST_SLANTED = 12  # names of columns. More stand upright, to fit on a phone
# In points.
LARGEST_FIGURE, SMALLEST_FIGURE, LETTER_WIDTH = 11, 5.5, 0.68


class _Figure(Text):
    """It shrinks to fit its cell, as laid out for this page, or else is left out."""

    def __init__(self, x: int, y: int, text: str, colour: str, letters: int) -> None:
        super().__init__(x, y, text, color=colour, ha="center", va="center", in_layout=False)
        self._letters = letters

    def draw(self, renderer: Any) -> None:
        corners = self.get_transform().transform([(0, 0), (1, 1)])
        width, height = abs(corners[1] - corners[0]) / renderer.points_to_pixels(1)
        size = min(LARGEST_FIGURE, 0.62 * height, 0.88 * width / (LETTER_WIDTH * self._letters))
        if size >= SMALLEST_FIGURE:
            self.set_fontsize(round(size, 1))
            super().draw(renderer)


def shaded_grid(
    ax: Axes,
    values: ArrayLike,
    texts: NDArray[Any],
    down: Sequence[str],
    across: Sequence[str],
    scale: Normalize,
    colours: Colormap = PURPLE,
) -> None:
    numbers = np.asarray(values, float)
    ax.imshow(numbers, cmap=colours, norm=scale, aspect="auto", interpolation="nearest")
    rows, columns = numbers.shape
    ax.hlines(np.arange(1, rows) - 0.5, -0.5, columns - 0.5, color="white", lw=0.8)
    ax.vlines(np.arange(1, columns) - 0.5, -0.5, rows - 0.5, color="white", lw=0.8)
    letters = max(2, *(len(text) for row in texts for text in row))
    for (y, x), number in np.ndenumerate(numbers):
        is_dark = not np.isnan(number) and colours(scale(number))[3] > DARK_ENOUGH
        ax.add_artist(_Figure(x, y, texts[y][x], "white" if is_dark else INK, letters))
    name_columns(ax, across)
    ax.set_yticks(range(len(down)), [literal(name, 40) for name in down])
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    ax.tick_params("x", labelsize=max(6, min(9, 190 / len(across))))
    ax.tick_params("y", labelsize=9 if len(down) <= 20 else 8)


def name_columns(ax: Axes, names: Sequence[str]) -> None:
    labels = [literal(name, 16) for name in names]
    is_crowded = len(labels) * max(map(len, labels)) > 36
    if len(labels) > MOST_SLANTED and is_crowded:
        ax.set_xticks(range(len(labels)), labels, rotation=90)
    elif is_crowded:
        ax.set_xticks(range(len(labels)), labels, rotation=40, ha="right", rotation_mode="anchor")
    else:
        ax.set_xticks(range(len(labels)), labels)


def alike_terrains(table: pd.DataFrame, columns: list[str]) -> list[list[str]]:
    """In groups that have the same figures, and so can share a grid."""
    groups: dict[str, list[str]] = {}
    for terrain, rows in table.groupby("terrain", sort=False):
        groups.setdefault(rows[columns].round(6).to_csv(index=False), []).append(str(terrain))
    return [*groups.values()]

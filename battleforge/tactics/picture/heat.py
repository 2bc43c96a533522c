"""A map with an amount on each tile."""

from collections.abc import Iterator, Sequence

from battleforge.core.drawing import palette
from battleforge.core.drawing.shapes import Shape, Style, Text
from battleforge.tactics.picture.layout import Layout

# Dark to light, so that the busiest tiles stand out on the dimmed ground in any kind of print.
RAMP = ("#57308a", "#8f3490", "#c9407a", "#f2695a", "#fda44a", "#fbe56b")
DIMMED = "#10141bb0"
FAINTEST = 0.02  # of the busiest tile
LETTERING = ("#ffffff", palette.INK)


def heat(layout: Layout, amounts: Sequence[Sequence[float]]) -> Iterator[Shape]:
    """`amounts[y][x]`. Each coloured tile also shows its share of the total, in percent."""
    most, total = max(map(max, amounts)), sum(map(sum, amounts))
    for y, row in enumerate(amounts):
        for x, amount in enumerate(row):
            yield layout.tile_shape((x, y), Style(DIMMED))
            if amount > FAINTEST * most:
                level = min(len(RAMP) - 1, int(len(RAMP) * amount / most))
                yield layout.tile_shape((x, y), Style(RAMP[level]), inset=2)
                if percent := round(100 * amount / total):
                    colour = LETTERING[level >= len(RAMP) / 2]
                    yield Text(*layout.point((x, y)), str(percent), layout.size * 0.4, colour)

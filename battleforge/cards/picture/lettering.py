"""Text and panels that fit the room that they are given."""

from collections.abc import Iterator, Sequence

from battleforge.cards.picture.layout import Mark, Part, Spot, View
from battleforge.core.drawing.figures import Area, fitted, rounded, wrapped
from battleforge.core.drawing.palette import EDGE, GOLD, LIGHT, MUTED, PANEL
from battleforge.core.drawing.shapes import Shape, Style, Text, text_width

SMALLEST = 10
BOLD = 1.08  # how much wider bold letters are
SPACING = 1.24


def one_line(text: str, size: float, width: float, least: float = SMALLEST) -> tuple[str, float]:
    """The text and its size: smaller if it is too wide, and only then cut short."""
    size = max(min(least, size), min(size, int(width / (BOLD * text_width(text, 1) or 1))))
    return fitted(text, size * BOLD, width), size


def label(x: float, y: float, text: str, size: float, width: float, colour: str = LIGHT) -> Text:
    return Text(x, y, *one_line(text, size, width), colour, bold=True)


def paragraphs(lines: Sequence[str], room: Area, size: int, colour: str) -> Iterator[Shape]:
    """Centred, in the largest size at which they fit."""
    for trial in range(size, SMALLEST - 1, -1):
        most = int(room.height / (trial * SPACING))
        rows = wrapped(lines, trial, room.width, most + 1)
        if len(rows) <= most and not any(row.endswith("…") for row in rows):
            break
    else:
        rows = wrapped([" ".join(lines)], trial, room.width, most) if most else []
    for position, row in enumerate(rows):
        level = room.centre[1] + trial * SPACING * (position - (len(rows) - 1) / 2)
        yield Text(room.centre[0], level, row, trial, colour)


def marked(spot: Spot, area: Area, view: View, radius: float = 8) -> Iterator[Part]:
    """What is pointed at has a ring, which is all that shows where the arrow keys have gone."""
    yield Mark(spot, area)
    if spot == view.pointed and spot != view.selected:
        yield rounded(area.grown(1), radius, Style(None, LIGHT, 2))


def button(spot: Spot, area: Area, words: str, view: View, is_main: bool = False) -> Iterator[Part]:
    yield rounded(area, 8, Style(PANEL, GOLD if is_main else EDGE, 1.5))
    size = 14 if area.height > 24 else 11
    x, y = area.centre
    yield label(x, y + 1, words, size, area.width - 10, LIGHT if size > 11 else MUTED)
    yield from marked(spot, area, view)

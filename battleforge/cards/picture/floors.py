"""A run's floors in a row, and where the hero is."""

from collections.abc import Iterator, Sequence

from battleforge.cards.model.run import Floor
from battleforge.cards.picture.icons import icon
from battleforge.cards.picture.layout import Part, Spot, View
from battleforge.cards.picture.lettering import marked
from battleforge.core.drawing.figures import Area, placed, symmetric
from battleforge.core.drawing.palette import EDGE, GOLD, INK, MUTED, PANEL
from battleforge.core.drawing.shapes import Circle, Line, Style, Text

LEAST_STEP, MOST_STEP, RADIUS = 36, 66, 14
_GEM = symmetric(GOLD, "0,-6 5,0 0,6")._replace(style=Style(GOLD, INK, 1.5))


def floor_parts(
    floors: Sequence[Floor], room: Area, view: View, here: int = 0, captions: Sequence[str] = ()
) -> Iterator[Part]:
    """Of a long run, those near `here`, with how many more lie to each side."""
    count = min(len(floors), int(room.width // LEAST_STEP))
    count -= 2 * (count < len(floors))
    first = max(1, min(here - count // 3, len(floors) - count + 1))
    step = min(MOST_STEP, room.width / (count + 2 * (count < len(floors)) or 1))
    left, y = room.centre[0] - step * (count - 1) / 2, room.y + RADIUS + 7
    for x, more in (
        (left - step, first - 1),
        (left + step * count, len(floors) + 1 - first - count),
    ):
        if more:
            yield Text(x, y, f"+{more}", 11, MUTED)
    for position, number in enumerate(range(first, first + count)):
        floor, x = floors[number - 1], left + step * position
        if position:
            path = (x - step + RADIUS + 3, y), (x - RADIUS - 3, y)
            yield Line(path, Style(None, GOLD if number <= here else EDGE, 2))
        style = (
            Style(GOLD) if number == here else Style(PANEL, GOLD if number < here else EDGE, 1.5)
        )
        yield Circle(x, y, RADIUS, style)
        yield from icon(floor.kind, x, y, 16, INK if number == here else MUTED * (number < here))
        if floor.relic:
            yield from placed([_GEM], x + 12, y - 10)
        caption = captions[number - 1] if captions else str(number)
        yield Text(x, y + RADIUS + 10, caption, 10, GOLD if number == here else MUTED)
        yield from marked(Spot("floor", "", number), Area(x - 16, y - 16, 32, 32), view, 16)

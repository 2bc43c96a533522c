"""The studio's picture of a dungeon: its first rooms, and how its raids go."""

from collections.abc import Iterator

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.raid.engine import DungeonEngine
from battleforge.analysis.running.forecast import Reading
from battleforge.core.drawing.colours import BLUE, ORANGE
from battleforge.core.drawing.figures import Area
from battleforge.core.drawing.palette import FRAME, LIGHT, MUTED, PANEL
from battleforge.core.drawing.shapes import Picture, Rect, Shape, Style, Text
from battleforge.raid.dungeon import Dungeon

CHART_HEIGHT = 330
MOST_LABELLED = 10


def forecast_picture(dungeon: Dungeon, reading: Reading | None) -> Picture:
    rooms = dungeon._picture()
    plot = Area(42, rooms.height + 78, rooms.width - 84, CHART_HEIGHT - 144)
    title = f"The share of raids that {DEFAULT_BOT} repels"
    shapes: list[Shape] = [
        Rect(0, rooms.height - 1, rooms.width, CHART_HEIGHT + 1, Style(FRAME)),
        Text(plot.x, plot.y - 52, title, 21, LIGHT, "left", bold=True),
        Text(plot.centre[0], plot.y + plot.height + 46, "cycle", 18, MUTED),
    ]
    if reading is not None and isinstance(reading.engine, DungeonEngine):
        shapes += _bars(plot, reading.engine.defense_rates())
    else:
        shapes.append(Rect(*plot, Style(PANEL)))
    return Picture(rooms.width, rooms.height + CHART_HEIGHT, (*rooms.shapes, *shapes))


def _bars(plot: Area, rates: list[float]) -> Iterator[Shape]:
    step, bottom = plot.width / len(rates), plot.y + plot.height
    every = -(-len(rates) // MOST_LABELLED)
    for position, rate in enumerate(rates):
        left, middle = plot.x + step * (position + 0.08), plot.x + step * (position + 0.5)
        height = round(plot.height * rate)
        yield Rect(left, plot.y, 0.84 * step, plot.height - height, Style(BLUE.body))
        yield Rect(left, bottom - height, 0.84 * step, height, Style(ORANGE.body))
        if (position + 1) % every == 0:
            yield Text(middle, plot.y - 14, f"{rate:.0%}", 18, LIGHT)
            yield Text(middle, bottom + 18, str(position + 1), 18, MUTED)

"""The small pictures on the tool buttons, drawn from the same shapes as the map."""

import base64
import hashlib
from functools import lru_cache

from battleforge.core.drawing import painter, palette
from battleforge.core.drawing.colours import team_colours
from battleforge.core.drawing.shapes import Picture, Rect, Shape, Style
from battleforge.tactics.editing.goals import goals_by_slot
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.picture.goals import sign_shapes, tile_sign
from battleforge.tactics.picture.ground import objective_tile, terrain_tile
from battleforge.tactics.picture.layout import Layout
from battleforge.tactics.picture.tokens import archetype_icon
from battleforge.widgets.tactics.studio.mapmaker import Tool

SIZE = 18


def swatch(scenario: Scenario, tool: Tool) -> tuple[str, str]:
    """The CSS classes for a tool's button, and the rule that gives them their picture."""
    layout, catalog, (kind, name, _) = Layout(0, 0, SIZE), scenario.catalog, tool
    shapes: list[Shape]
    if kind == "terrain" and name:
        shapes = [*terrain_tile(layout, (0, 0), catalog, catalog.terrain[name])]
    elif kind == "zone" and name:
        shapes = [layout.tile_shape((0, 0), Style(team_colours(scenario.team_ids, name).body))]
    elif kind == "unit" and name:
        shapes = archetype_icon(catalog, name, layout)
    elif tool.goal:
        sign = tile_sign(scenario, goals_by_slot(scenario)[tool.goal], [tool.goal.team])
        shapes = [*sign_shapes(sign, SIZE / 2, SIZE / 2, SIZE / 2 - 1)]
    elif kind == "objective":
        shapes = [*objective_tile(layout, (0, 0))]
    else:
        return "", ""
    return _painted(tuple(shapes))


@lru_cache(maxsize=256)
def _painted(shapes: tuple[Shape, ...]) -> tuple[str, str]:
    backing = Rect(0, 0, SIZE, SIZE, Style(palette.FRAME))
    png = painter.png(Picture(SIZE, SIZE, (backing, *shapes)))
    name = f"bf-swatch-{hashlib.sha256(png).hexdigest()[:10]}"
    image = f"url(data:image/png;base64,{base64.b64encode(png).decode()})"
    return f"bf-swatch {name}", f".{name}::before {{ background-image: {image}; }}"

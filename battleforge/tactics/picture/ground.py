"""Terrain, zones and the objective. A terrain's look never follows from its id."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import cycle
from typing import NamedTuple

from battleforge.core.drawing import palette
from battleforge.core.drawing.colours import team_colours
from battleforge.core.drawing.shapes import Circle, Line, Polygon, Shape, Style, Text
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.grid.terrain import Terrain
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.picture.layout import Layout

FAINT = palette.INK + "38"


def _nothing(layout: Layout, tile: Tile) -> Iterator[Shape]:
    return iter(())


def _trees(layout: Layout, tile: Tile) -> Iterator[Shape]:
    for x, y, colour in ((0.66, 0.1, "#4c8050"), (0.34, 0.26, "#356b42")):
        half = [(0.13, 0.26), (0.07, 0.26), (0.2, 0.52), (0.035, 0.52), (0.035, 0.63)]
        outline = [(0.0, 0.0), *half, *((-across, down) for across, down in reversed(half))]
        yield Polygon(layout.points(tile, ((x + a, y + d) for a, d in outline)), Style(colour))


def _rocks(layout: Layout, tile: Tile) -> Iterator[Shape]:
    rock = ((-1, 0.6), (-0.7, -0.4), (0.1, -0.8), (0.8, -0.2), (1, 0.6))
    for x, y, size, colour in (
        (0.32, 0.66, 0.2, "#94805c"),
        (0.68, 0.34, 0.15, "#a38f69"),
        (0.74, 0.76, 0.09, "#a38f69"),
    ):
        corners = ((x + across * size, y + down * size) for across, down in rock)
        yield Polygon(layout.points(tile, corners), Style(colour))


def _waves(layout: Layout, tile: Tile) -> Iterator[Shape]:
    for x, y in ((0.14, 0.34), (0.4, 0.68)):
        wave = ((x + step * 0.058, y + 0.035 * math.sin(step * math.pi / 2.7)) for step in range(9))
        yield Line(layout.points(tile, wave), Style(None, "#c9e9ee", max(1, layout.size / 32)))


def _bricks(layout: Layout, tile: Tile) -> Iterator[Shape]:
    third = 1 / 3
    joints = [((0.02, row * third), (0.98, row * third)) for row in (1, 2)] + [
        ((x, row * third + 0.02), (x, (row + 1) * third - 0.02))
        for x, row in ((0.5, 0), (0.25, 1), (0.75, 1), (0.5, 2))
    ]
    for joint in joints:
        yield Line(layout.points(tile, joint), Style(None, "#4b515c", 1))


def _peaks(layout: Layout, tile: Tile) -> Iterator[Shape]:
    for x, y, size, colour in ((0.66, 0.2, 0.27, "#8d8578"), (0.38, 0.34, 0.3, "#756d61")):
        corners = ((x, y), (x + size, y + 1.6 * size), (x - size, y + 1.6 * size))
        yield Polygon(layout.points(tile, corners), Style(colour))


def _stripes(layout: Layout, tile: Tile) -> Iterator[Shape]:
    for y in (0.38, 0.62):
        yield Line(layout.points(tile, ((0.2, y), (0.8, y))), Style(None, FAINT, layout.size / 12))


def _frame(layout: Layout, tile: Tile) -> Iterator[Shape]:
    yield layout.tile_shape(
        tile, Style(None, FAINT, max(1, layout.size / 20)), inset=layout.size * 0.07
    )


class Look(NamedTuple):
    colours: tuple[str, str]  # for the two colours of a chessboard
    decoration: Callable[[Layout, Tile], Iterator[Shape]]
    lettering: str = ""


PLAIN = Look(("#dde3c3", "#d3dab6"), _nothing)
COVER = Look(("#9fc48b", "#98bd84"), _trees)
SLOW = Look(("#d6c298", "#cfbb90"), _rocks)
WATER = Look(("#6db3c6", "#68aec2"), _waves)
WALL = Look(("#747b87", "#6f7682"), _bricks)


# What a terrain does under a designer's formulas is not known, but its symbol may be a picture.
BY_SYMBOL = {
    ".": PLAIN,
    "f": COVER,
    "^": Look(("#c4bdae", "#beb7a8"), _peaks),
    "=": Look(("#cdd8dc", "#c7d2d6"), _stripes),
}
SPARE = tuple(
    Look((colour, colour), _frame)
    for colour in ("#ecc9b0", "#cfc6e8", "#efe3a0", "#aedbcb", "#ecc0d0", "#b9cdee")
)


def _usual_look(terrain: Terrain) -> Look:
    if not terrain.is_passable:
        return WALL if terrain.blocks_sight else WATER
    if terrain.defense > 0 or terrain.cover:
        return COVER
    return PLAIN if terrain.move_cost == 1 else SLOW


def _looks(catalog: Catalog) -> dict[str, Look]:
    """By symbol. A terrain that no look of its own explains shows that symbol."""
    has_own_rules = bool(catalog.combat or catalog.stats.terrain)
    symbols = {each.symbol for each in catalog.terrain.values() if each.is_passable}
    looks = {key: look for key, look in BY_SYMBOL.items() if has_own_rules and key in symbols}
    spare = cycle(SPARE)
    for terrain in (each for each in catalog.terrain.values() if each.symbol not in looks):
        look = _usual_look(terrain)
        if has_own_rules and terrain.is_passable:
            look = PLAIN if terrain.move_cost == 1 else SLOW
            look = next(spare) if terrain.own or look in looks.values() else look
        is_clear = look not in (*SPARE, *looks.values())
        looks[terrain.symbol] = look if is_clear else look._replace(lettering=terrain.symbol)
    return looks


@lru_cache(maxsize=4096)  # each frame asks for every tile again
def _tile(layout: Layout, tile: Tile, look: Look) -> tuple[Shape, ...]:
    shapes = [
        layout.tile_shape(tile, Style(look.colours[sum(tile) % 2])),
        *look.decoration(layout, tile),
    ]
    if look.lettering and look.decoration is _frame:
        size = max(10, layout.size * 0.5)
        shapes.append(
            Text(*layout.point(tile), look.lettering, size, palette.INK + "90", bold=True)
        )
    elif look.lettering:
        x, y = layout.point(tile, 0.2, 0.22)
        shapes.append(Text(x, y, look.lettering, max(9, layout.size * 0.3), palette.INK, bold=True))
    return tuple(shapes)


def terrain_tile(layout: Layout, tile: Tile, catalog: Catalog, terrain: Terrain) -> Iterable[Shape]:
    return _tile(layout, tile, _looks(catalog)[terrain.symbol])


def ground(layout: Layout, scenario: Scenario) -> Iterator[Shape]:
    looks = _looks(scenario.catalog)
    for y in range(layout.rows):
        yield Text(layout.left - 10, layout.point((0, y))[1], str(y), 10, palette.MUTED)
        for x in range(layout.columns):
            yield from _tile(layout, (x, y), looks[scenario.board.terrain((x, y)).symbol])
    for x in range(layout.columns):
        yield Text(layout.point((x, 0))[0], layout.top - 9, str(x), 10, palette.MUTED)


def zone(layout: Layout, scenario: Scenario, team: str) -> Iterator[Shape]:
    colour = team_colours(scenario.team_ids, team).body
    tiles = scenario.teams[team].zone_tiles(scenario.board)
    tiles = {tile for tile in tiles if tile in layout}
    yield from (layout.tile_shape(tile, Style(colour + "26")) for tile in sorted(tiles))
    yield from layout.outline(tiles, Style(None, colour, 1.5))


def objective_marker(layout: Layout, scenario: Scenario) -> Iterator[Shape]:
    tile = scenario.victory.objective
    if tile is not None and tile in scenario.board:
        yield from objective_tile(layout, tile)


def objective_tile(layout: Layout, tile: Tile) -> Iterator[Shape]:
    """A flag on a gold tile, whose corners still show when a unit stands there."""
    yield layout.tile_shape(tile, Style(palette.GOLD, "#8a6400", max(1, layout.size / 24)), inset=1)
    yield Circle(*layout.point(tile), layout.size * 0.38, Style("#fff1b0"))
    pennant = ((0.38, 0.22), (0.76, 0.37), (0.38, 0.52))
    yield Polygon(layout.points(tile, pennant), Style("#7a3bb0"))
    pole = ((0.38, 0.22), (0.38, 0.78))
    yield Line(layout.points(tile, pole), Style(None, palette.INK, max(1, layout.size / 22)))

"""Terrain, zones and the objective."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import product

from battleforge.core.drawing import palette
from battleforge.core.drawing.colours import mixed, team_colours
from battleforge.core.drawing.figures import placed
from battleforge.core.drawing.library.looks import SIDE, Look
from battleforge.core.drawing.shapes import Circle, Line, Point, Polygon, Shape, Style, Text
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.grid.terrain import Terrain
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.picture.caching import kept_by_design
from battleforge.tactics.picture.layout import Layout
from battleforge.tactics.picture.terrain_looks import FAINT, PLAIN, SPARE, Chosen, terrain_looks

PARAPET = (("#3a3340", 57),)
CORNER_MARK = palette.INK + "48"

Around = tuple[Look | None, ...]  # beyond each side of a tile, clockwise. None is off the board


def terrain_tile(layout: Layout, tile: Tile, catalog: Catalog, terrain: Terrain) -> Iterable[Shape]:
    """On its own, as in a legend."""
    chosen = terrain_looks(catalog)[terrain.symbol]
    return _tile(
        layout, tile, chosen, (PLAIN if chosen.look.is_solid else None,) * len(layout.corners(tile))
    )


@kept_by_design
def ground(layout: Layout, scenario: Scenario) -> tuple[Shape, ...]:
    looks = terrain_looks(scenario.catalog)
    tiles = ((x, y) for y in range(layout.rows) for x in range(layout.columns))
    chosen = {tile: looks[scenario.board.terrain(tile).symbol] for tile in tiles}
    shapes = list[Shape]()
    for tile, each in chosen.items():
        joins = each.look.rim or each.look.track
        beyond = map(chosen.get, layout.sides(tile) if joins else ())
        shapes += _tile(layout, tile, each, tuple(other and other.look for other in beyond))
    if layout.grid.name == "diagonal":
        shapes += _corner_marks(layout, chosen)
    return (*shapes, *_coordinates(layout))


def _coordinates(layout: Layout) -> Iterator[Shape]:
    for y in range(layout.rows):
        yield Text(layout.left - 10, layout.point((0, y))[1], str(y), 10, palette.MUTED)
    for x in range(layout.columns):
        yield Text(layout.point((x, 0))[0], layout.top - 9, str(x), 10, palette.MUTED)


def _corner_marks(layout: Layout, chosen: Mapping[Tile, Chosen]) -> Iterator[Shape]:
    """Cut corners give a tile eight sides, one for each of its neighbours."""
    for x, y in product(range(1, layout.columns), range(1, layout.rows)):
        meeting = product((x - 1, x), (y - 1, y))
        if not all(chosen[tile].look.is_solid for tile in meeting):
            diamond = ((0, -0.11), (0.11, 0), (0, 0.11), (-0.11, 0))
            yield Polygon(layout.points((x, y), diamond), Style(CORNER_MARK))


@lru_cache(maxsize=4096)  # a stroke of the brush leaves most tiles as they were
def _tile(layout: Layout, tile: Tile, chosen: Chosen, around: Around) -> tuple[Shape, ...]:
    look, (x, y) = chosen.look, layout.point(tile)
    shapes = [*_floor(layout, tile, _water_under(look, around) or look)]
    # The same for a tile every time, with no pattern that the eye would find.
    figure = look.figures[(tile[0] * 73 + tile[1] * 151 + 7) ** 2 % 257 % len(look.figures)]
    fit = 0.9 if layout.grid.is_hex else 1
    shapes += placed(figure, x, y, fit * layout.size / SIDE)
    if look.rim:
        shapes += _rim(layout, tile, look, around)
    if look.track:
        shapes += _track(layout, tile, look, around)
    if look in SPARE:
        frame = Style(None, FAINT, max(1, layout.size / 20))
        shapes.append(layout.tile_shape(tile, frame, inset=layout.size * 0.07))
        size = max(10, layout.size * 0.5)
        shapes.append(Text(x, y, chosen.lettering, size, palette.INK + "90", bold=True))
    elif chosen.lettering:
        (x, y), size = layout.point(tile, 0.5 - 0.3 * fit**2, 0.22), max(9, layout.size * 0.3)
        shapes.append(Text(x, y, chosen.lettering, size, palette.INK, bold=True))
    return tuple(shapes)


def _floor(layout: Layout, tile: Tile, look: Look) -> Iterator[Shape]:
    """Squares are told apart as on a chessboard, and hexes by their edges."""
    if layout.grid.is_hex:
        yield layout.tile_shape(tile, Style(look.colour, mixed(look.colour, palette.INK, 0.2)))
    else:
        other = look.other_colour or mixed(look.colour, palette.INK, 0.045)
        yield layout.tile_shape(tile, Style(other if sum(tile) % 2 else look.colour))


def _water_under(look: Look, around: Around) -> Look | None:
    """A road with water on two opposite sides is a bridge."""
    water = [each if each and each.family == "water" else None for each in around]
    opposite = zip(water, water[len(water) // 2 :], strict=False)
    return next((a for a, b in opposite if a and b), None) if look.track else None


def _rim(layout: Layout, tile: Tile, look: Look, around: Around) -> Iterator[Shape]:
    """A bank, or the face of a wall. Water goes on under a road."""
    joined = {look.family, "road" if look.family == "water" else look.family} - {""}
    sides = [*layout.sides(tile).values()]
    ends = [
        at
        for at, each in enumerate(around)
        if each and each is not look and each.family not in joined
    ]
    bands = [(band, 0.0, 1.0) for band in look.rim]
    bands += [(look.teeth, first, first + 0.25) for first in (0.125, 0.625) if look.teeth]
    for ((colour, width), *span), at in product(bands, ends):
        # Its ends run along the two sides that it meets, so that it joins the next tile's.
        before, (start, end), after = sides[at - 1], sides[at], sides[(at + 1) % len(sides)]
        share = width / SIDE * (2 if layout.grid.is_hex else 1)
        inner = _between(start, before[0], share), _between(end, after[1], share)
        corners = (
            *(_between(start, end, t) for t in span),
            *(_between(*inner, t) for t in span[::-1]),
        )
        yield Polygon(corners, Style(colour))


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _track(layout: Layout, tile: Tile, look: Look, around: Around) -> Iterator[Shape]:
    """To each road beside it. Where it ends, it leads to a place, or else straight on."""
    sides, centre = [*layout.sides(tile).values()], layout.point(tile)
    ways = [at for at, other in enumerate(around) if other and other.family == "road"]
    if len(ways) < 2:
        ways += [at for at, other in enumerate(around) if other and other.family == "place"]
    ways = ways or [1]
    if len(ways) == 1:
        ways.append((ways[0] + len(sides) // 2) % len(sides))
    side_length = SIDE / 3**0.5 if layout.grid.is_hex else SIDE
    for colour, width in (*(PARAPET if _water_under(look, around) else ()), *look.track):
        yield Circle(*centre, width / SIDE * layout.size / 2, Style(colour))
        for start, end in (sides[at] for at in ways):
            middle = _between(start, end, 0.5)
            mouth = [_between(middle, each, width / side_length) for each in (start, end)]
            back = [(x + centre[0] - middle[0], y + centre[1] - middle[1]) for x, y in mouth]
            yield Polygon((*mouth, *reversed(back)), Style(colour, colour, 0.5))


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

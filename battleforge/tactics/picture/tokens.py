"""Units. Colour gives the team, and shape the archetype, by its place in the catalog."""

import math
from collections.abc import Iterator

from battleforge.core.drawing import palette
from battleforge.core.drawing.artwork import png_of
from battleforge.core.drawing.colours import team_colours
from battleforge.core.drawing.shapes import Circle, Image, Point, Polygon, Rect, Shape, Style, Text
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.grid.sight import Facing, step_of
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Placement, Scenario
from battleforge.tactics.picture.labels import name_labels, token_labels
from battleforge.tactics.picture.layout import Layout
from battleforge.tactics.picture.marks import Label, unit_marks
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.units import Unit, opening_facing
from battleforge.tactics.text.names import unit_names

Outline = tuple[Point, ...]

# Up the right-hand side. The middle row covers part of the label, so it is filled last.
MARK_ROWS = (0, 2, 1)
SHORTEST_BAR = 0.35  # of a tile
HIDDEN_TINT = "#2f5d3aa8"


def _mirrored(*right_half: Point) -> Outline:
    return (*right_half, *((-x, y) for x, y in reversed(right_half) if x))


def _star(points: int, inner: float) -> Outline:
    return tuple(
        (radius * math.sin(angle), -radius * math.cos(angle))
        for corner in range(2 * points)
        for radius, angle in [(inner if corner % 2 else 1.08, corner * math.pi / points)]
    )


_OUTLINES = (
    _mirrored((0, -0.98), (0.88, -0.74), (0.86, 0.1), (0.58, 0.64), (0, 1.05)),  # shield
    _mirrored((0, -1.12), (1.08, 0), (0, 1.12)),  # diamond
    _mirrored((0.45, -1), (0.45, -0.45), (1, -0.45), (1, 0.45), (0.45, 0.45), (0.45, 1)),  # cross
    _mirrored((0, -1.15), (0.7, -0.25), (1.02, 0.98), (0, 0.55)),  # arrowhead
    _mirrored((0.52, -0.9), (1.04, 0), (0.52, 0.9)),  # hexagon
    _star(5, 0.72),
    _mirrored((0.82, -0.82), (0.82, 0.82)),  # square
    _mirrored((0.95, -0.9), (0.7, 0), (0.95, 0.9)),  # hourglass
    _mirrored((0, -1.05), (0.45, -0.5), (0.98, -0.9), (0.8, 0.8)),  # crown
    _mirrored((1.08, -0.8), (0, 1.15)),  # wedge
    _mirrored((0, -0.5), (0.5, -1), (1, -0.5), (0.55, 0), (1, 0.5), (0.5, 1), (0, 0.5)),  # saltire
    _mirrored((0.35, -1), (0.75, -0.7), (0.75, 0.3), (1.05, 0.9)),  # bell
    _mirrored((0, -0.55), (0.5, -0.95), (1.02, -0.5), (0.85, 0.25), (0, 1.05)),  # heart
    ((-0.5, -0.85), (1.05, -0.85), (0.5, 0.85), (-1.05, 0.85)),  # slab
)
ROUND = _star(12, 1.08)  # for a team's colour alone, and for an archetype that does not exist


def outline_of(catalog: Catalog, archetype: str) -> Outline:
    if archetype not in catalog.archetypes:
        return ROUND
    position = list(catalog.archetypes).index(archetype)
    if position < len(_OUTLINES):
        return _OUTLINES[position]
    return _star(position - len(_OUTLINES) + 6, 0.72)


def scaled(outline: Outline, x: float, y: float, radius: float) -> Outline:
    return tuple((x + across * radius, y + down * radius) for across, down in outline)


def _badge_width(text: str, size: float) -> float:
    return size * (0.62 * len(text) + 0.4)


def badge(x: float, y: float, text: str, size: float, fill: str, lettering: str) -> Iterator[Shape]:
    """Short text on a small plate, centred on a point."""
    width, height = _badge_width(text, size), size * 1.15
    yield Rect(x - width / 2, y - height / 2, width, height, Style(fill, fill, 2))
    yield Text(x, y + 0.5, text.strip(), size, lettering, bold=True)


def _picture_of(catalog: Catalog, archetype: str) -> bytes | None:
    entry = catalog.archetypes.get(archetype)
    return png_of(entry.token) if entry and entry.token else None


def archetype_icon(catalog: Catalog, archetype: str, layout: Layout) -> list[Shape]:
    """An archetype's token in no team's colour, on the first tile."""
    x, y = layout.point((0, 0))
    if picture := _picture_of(catalog, archetype):
        return [Image(x, y, layout.size, picture)]
    outline = scaled(outline_of(catalog, archetype), x, y, layout.size * 0.43)
    return [Polygon(outline, Style(palette.MUTED))]


def placed_token(layout: Layout, scenario: Scenario, team: str, unit: Placement) -> Iterator[Shape]:
    """It shows the id, by which a design's file and its tweaks know the unit."""
    label = token_labels(*(each.id for _, each in scenario.placements()), unit.id)[unit.id]
    yield from _body(layout, scenario, team, unit, label)
    if (facing := opening_facing(scenario, team, unit)) is not None:
        yield _pointer(layout, unit.at, facing)


def _pointer(layout: Layout, tile: Tile, facing: Facing) -> Shape:
    step_x, step_y = step_of(facing)
    angle = math.atan2(step_y, step_x)
    corners = (
        (0.5 + reach * math.cos(angle + turn), 0.44 + reach * math.sin(angle + turn))
        for reach, turn in ((0.6, 0), (0.36, 0.5), (0.37, 0), (0.36, -0.5))
    )
    return Polygon(layout.points(tile, corners), Style(palette.GOLD, palette.INK, 1.2))


def _body(
    layout: Layout, scenario: Scenario, team: str, unit: Placement | Unit, label: str
) -> Iterator[Shape]:
    colours = team_colours(scenario.team_ids, team)
    (x, y), radius = layout.point(unit.at, 0.5, 0.44), layout.size * 0.36
    edge = max(1, layout.size / 30)
    if picture := _picture_of(scenario.catalog, unit.archetype):
        yield Circle(x, y, radius * 1.12, Style(colours.body, colours.edge, edge))
        yield Image(x, y, radius * 1.8, picture)
        y += radius * 0.72
        yield from badge(x, y, label, _small(layout) * 0.9, colours.body, colours.lettering)
        return
    outline = outline_of(scenario.catalog, unit.archetype)
    yield Polygon(scaled(outline, x, y + edge, radius), Style("#00000040", "#00000040", edge * 2))
    yield Polygon(scaled(outline, x, y, radius), Style(colours.body, colours.edge, edge))
    size = max(9, layout.size * 0.27) * min(1, 2.4 / len(label))
    yield Text(x, y, label, size, colours.lettering, bold=True)


def unit_token(layout: Layout, match: Match, unit: Unit) -> Iterator[Shape]:
    names = unit_names(match.design)
    label = name_labels(*names.values())[names[unit.id]]
    yield from _body(layout, match.design, unit.team, unit, label)
    if unit.is_hidden:
        yield from _hidden_mark(layout, unit.at)
    yield from _health(layout, unit)
    if unit.facing is not None:
        yield _pointer(layout, unit.at, unit.facing)
    marks = unit_marks(match.design, unit)
    yield from _marks(layout, unit.at, marks)
    if unit.team != match.active_team or match.is_over:
        return
    for pip in range(unit.actions_left):
        x, y = layout.point(unit.at, 0.11, 0.12 + pip * 0.17)
        yield Circle(x, y, layout.size * 0.065, Style(palette.LIGHT, palette.INK, 1))
    if unit.bonus:
        x, y = layout.point(unit.at, 0.45 if marks else 0.8, 0.15)
        yield from badge(x, y, f"+{unit.bonus}", _small(layout), palette.GOLD, palette.INK)


def _hidden_mark(layout: Layout, tile: Tile) -> Iterator[Shape]:
    """Leaves over the lower part of a hidden unit, and shade over the rest."""
    yield layout.tile_shape(tile, Style(HIDDEN_TINT), inset=1)
    for across, down in ((0.2, 0.68), (0.8, 0.68), (0.4, 0.72), (0.6, 0.72)):
        yield Circle(
            *layout.point(tile, across, down), layout.size * 0.15, Style("#4c8050", "#24492d")
        )


def _marks(layout: Layout, tile: Tile, marks: list[Label]) -> Iterator[Shape]:
    size = _small(layout) * 0.9
    if len(marks) > len(MARK_ROWS):
        marks = [
            *marks[: len(MARK_ROWS) - 1],
            ("\N{HORIZONTAL ELLIPSIS}", palette.INK, palette.LIGHT),
        ]
    for row, (text, fill, lettering) in zip(MARK_ROWS, marks, strict=False):
        x, y = layout.point(tile, 1.04, 0.62)
        x, y = x - _badge_width(text, size) / 2, y - row * (size * 1.15 + 2)
        yield from badge(x, y, text, size, fill, lettering)


def _small(layout: Layout) -> float:
    return max(8, layout.size * 0.2)


def _health(layout: Layout, unit: Unit) -> Iterator[Shape]:
    """The bar keeps its length as the number gets shorter."""
    x, y = layout.point(unit.at, 0.08, 0.84)
    size, room, height = _small(layout), layout.size * 0.87, layout.size * 0.09
    text = str(unit.health).center(len(str(unit.max_health)))
    plate = _badge_width(text, size)
    width, plate_x, plate_y = room - plate, x + room - plate, y
    if width < layout.size * SHORTEST_BAR:  # so the number goes above it
        width, plate_x, plate_y, y = room, x, y - size / 2, y + height
    elif unit.facing == "SE":  # the arrow takes that corner
        plate_x, x = x, x + plate
    share = unit.health / unit.max_health
    yield Rect(x, y, width, height, Style("#4a5262", palette.INK, 2))
    yield Rect(x, y, width * share, height, Style("#7fe6b8" if share > 0.34 else "#ff8f8f"))
    yield from badge(plate_x + plate / 2, plate_y, text, size, palette.INK, palette.LIGHT)

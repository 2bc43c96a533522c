"""Units. Colour gives the team, and a picture, a glyph or a plain shape the archetype."""

import math
from collections.abc import Iterator
from itertools import chain
from typing import Literal

from battleforge.core.drawing import palette
from battleforge.core.drawing.artwork import png_of
from battleforge.core.drawing.colours import TeamColours, mixed, team_colours
from battleforge.core.drawing.figures import Area, placed, rounded
from battleforge.core.drawing.library.glyphs import RADIUS, SQUARE_GLYPHS, glyph
from battleforge.core.drawing.library.words import UNIT_WORDS, suggested
from battleforge.core.drawing.shapes import Circle, Image, Point, Polygon, Rect, Shape, Style, Text
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.grid.sight import Facing, step_of
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Placement, Scenario
from battleforge.tactics.picture.caching import kept_by_design
from battleforge.tactics.picture.goals import Sign, sign_shapes, unit_signs
from battleforge.tactics.picture.labels import name_labels, token_labels
from battleforge.tactics.picture.layout import Layout
from battleforge.tactics.picture.marks import Label, unit_marks
from battleforge.tactics.picture.terrain_looks import has_own_rules
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.turns import pending_bonus, why_has_acted, why_has_moved
from battleforge.tactics.rules.units import Unit, opening_facing
from battleforge.tactics.text.names import in_words, unit_names

Outline = tuple[Point, ...]
Pip = Literal["move", "act"]

# Up the right-hand side. The middle row covers part of the label, so it is filled last.
MARK_ROWS = (0, 2, 1)
SHORTEST_BAR = 0.35  # of a tile
HIDDEN_TINT = "#2f5d3aa8"
READY = "#7dffb8"
SHADOW = "#00000040"
SIGN_PLACES = ((0.13, 0.62), (0.87, 0.14))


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


@kept_by_design
def glyph_names(catalog: Catalog) -> dict[str, str]:
    """By archetype: the one that it names, or else a free one that its id or weapons suggest."""
    names = {key: each.drawn_as for key, each in catalog.archetypes.items() if each.drawn_as}
    entries = catalog.archetypes if has_own_rules(catalog) else {}
    by_id = [(key, [key]) for key in entries]
    for key, ids in (*by_id, *((key, entry.weapons) for key, entry in entries.items())):
        choices = chain(*(suggested(each, UNIT_WORDS) for each in ids))
        if name := next((each for each in choices if each not in names.values()), None):
            names.setdefault(key, name)
    return names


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
    if name := glyph_names(catalog).get(archetype):
        return [
            *placed(glyph(name, palette.LIGHT, palette.FRAME), x, y, layout.size * 0.6 / RADIUS)
        ]
    outline = scaled(outline_of(catalog, archetype), x, y, layout.size * 0.43)
    return [Polygon(outline, Style(palette.MUTED))]


def placed_token(layout: Layout, scenario: Scenario, team: str, unit: Placement) -> Iterator[Shape]:
    """It shows the id, by which a design's file and its tweaks know the unit."""
    label = token_labels(*(each.id for _, each in scenario.placements()), unit.id)[unit.id]
    yield from _body(layout, scenario, unit, team_colours(scenario.team_ids, team))
    yield from _label(layout, scenario, unit, team_colours(scenario.team_ids, team), label, 0.88)
    yield from _signs(layout, unit.at, unit_signs(scenario, team, unit.id))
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
    layout: Layout, scenario: Scenario, unit: Placement | Unit, colours: TeamColours
) -> Iterator[Shape]:
    (x, y), radius = layout.point(unit.at, 0.5, 0.44), layout.size * 0.36
    edge = max(1, layout.size / 30)
    plate, shadow = Style(colours.body, colours.edge, edge), Style(SHADOW, SHADOW, edge * 2)
    if picture := _picture_of(scenario.catalog, unit.archetype):
        yield Circle(x, y, radius * 1.12, plate)
        yield Image(x, y, radius * 1.8, picture)
    elif name := glyph_names(scenario.catalog).get(unit.archetype):
        for drop, style in ((edge, shadow), (0, plate)):
            square = Area(x, y + drop, 0, 0).grown(radius * 1.02)
            is_square = name in SQUARE_GLYPHS
            yield (
                rounded(square, radius / 3, style)
                if is_square
                else Circle(x, y + drop, radius * 1.1, style)
            )
        yield from placed(
            glyph(name, colours.lettering, colours.body), x, y, radius * 1.05 / RADIUS
        )
    else:
        outline = outline_of(scenario.catalog, unit.archetype)
        yield Polygon(scaled(outline, x, y + edge, radius), shadow)
        yield Polygon(scaled(outline, x, y, radius), plate)


def _label(
    layout: Layout,
    scenario: Scenario,
    unit: Placement | Unit,
    colours: TeamColours,
    text: str,
    down: float,
) -> Iterator[Shape]:
    """In the middle of a plain shape, and that far down the tile on a picture or a glyph."""
    catalog = scenario.catalog
    if _picture_of(catalog, unit.archetype) or unit.archetype in glyph_names(catalog):
        x, y = layout.point(unit.at, 0.5, down)
        yield from badge(x, y, text, _small(layout), colours.edge, colours.body)
    else:
        size = max(9, layout.size * 0.27) * min(1, 2.4 / len(text))
        yield Text(*layout.point(unit.at, 0.5, 0.44), text, size, colours.lettering, bold=True)


def _signs(layout: Layout, tile: Tile, signs: list[Sign]) -> Iterator[Shape]:
    for sign, place in zip(signs, SIGN_PLACES, strict=False):
        yield from sign_shapes(sign, *layout.point(tile, *place), max(5, layout.size * 0.16))


def unit_token(layout: Layout, match: Match, unit: Unit) -> Iterator[Shape]:
    scenario, is_active = match.design, unit.id in match.active_units
    colours = team_colours(scenario.team_ids, unit.team)
    if _has_had_turn(match, unit):
        colours = faded(colours)
    elif is_active and scenario.catalog.turn.order != "sides":
        yield from halo(layout, unit.at)
    yield from _body(layout, scenario, unit, colours)
    marks, signs = unit_marks(scenario, unit), unit_signs(scenario, unit.team, unit.id)
    is_crowded = len(marks) > 1 or len(signs) > 1 or unit.bonus > 0
    yield from _name(layout, scenario, unit, colours, 0.26 if is_crowded else 0.86)
    if unit.is_hidden:
        yield from _hidden_mark(layout, unit.at)
    yield from _health(layout, unit)
    if unit.facing is not None:
        yield _pointer(layout, unit.at, unit.facing)
    yield from _signs(layout, unit.at, signs)
    yield from _marks(layout, unit.at, marks)
    for position, kind in enumerate(_actions_left(match, unit) if is_active else ()):
        yield pip(kind, *layout.point(unit.at, 0.11, 0.12 + position * 0.17), layout.size * 0.065)
    if pending_bonus(match, unit):
        x, y = layout.point(unit.at, 0.45 if marks else 0.8, 0.15)
        yield from badge(x, y, f"+{unit.bonus}", _small(layout), palette.GOLD, palette.INK)


def _name(
    layout: Layout, scenario: Scenario, unit: Unit, colours: TeamColours, across: float
) -> Iterator[Shape]:
    """A glyph says what the archetype's name would, and needs at most a number."""
    names = unit_names(scenario)
    name = names[unit.id]
    glyphs = glyph_names(scenario.catalog)
    is_known = [*glyphs.values()].count(glyphs.get(unit.archetype, "")) == 1
    if not is_known or name.word != in_words(unit.archetype):
        yield from _label(layout, scenario, unit, colours, name_labels(*names.values())[name], 0.7)
    elif name.number:
        x, y = layout.point(unit.at, across, 0.1)
        yield from badge(x, y, name.number, _small(layout), colours.edge, colours.body)


def _has_had_turn(match: Match, unit: Unit) -> bool:
    is_alternate = match.design.catalog.turn.order == "alternate"
    return is_alternate and unit.actions_left == 0 and not match.is_over


def faded(colours: TeamColours) -> TeamColours:
    return TeamColours(*(mixed(each, "#70747c", 0.5) for each in colours))


def halo(layout: Layout, tile: Tile) -> Iterator[Shape]:
    """Behind a unit that may act, where that is not simply all of a team."""
    yield Circle(*layout.point(tile, 0.5, 0.45), layout.size * 0.52, Style(READY, "#0b5c3a", 1))


def _actions_left(match: Match, unit: Unit) -> list[Pip]:
    if match.design.catalog.turn.actions == "any_two":
        return ["act"] * unit.actions_left
    barred: dict[Pip, str | None] = {
        "move": why_has_moved(match, unit),
        "act": why_has_acted(match, unit),
    }
    return [kind for kind, why in barred.items() if why is None]


def pip(kind: Pip, x: float, y: float, radius: float) -> Shape:
    """An arrowhead for a move, and a dot for any other action."""
    style = Style(palette.LIGHT, palette.INK, 1)
    if kind == "move":
        return Polygon(scaled(((-1.1, -1.5), (1.7, 0), (-1.1, 1.5)), x, y, radius), style)
    return Circle(x, y, radius, style)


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

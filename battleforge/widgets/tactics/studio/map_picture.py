"""The studio's map: the scenario, whatever lies off its edge, and the marks on it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from battleforge.core.drawing import palette
from battleforge.core.drawing.colours import team_colours
from battleforge.core.drawing.shapes import Picture, Polygon, Rect, Shape, Style
from battleforge.core.errors import Violation
from battleforge.tactics.editing.goals import tiles_of_goal
from battleforge.tactics.editing.symmetry import images, unmirrored
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.model.limits import MAX_BOARD_SIDE
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.picture.goals import goal_tiles
from battleforge.tactics.picture.ground import ground, objective_tile, zone
from battleforge.tactics.picture.layout import MARGIN, RIGHT_MARGIN, Layout
from battleforge.tactics.picture.tokens import badge, placed_token
from battleforge.tactics.simulator.encoding.layout import Array
from battleforge.widgets.tactics.board.previews import HIT, selection_mark
from battleforge.widgets.tactics.studio.mapmaker import Mapmaker

PIE_STEPS = 24


@dataclass(frozen=True)
class Frame:
    """The board's layout, in a picture with room for what a resize cut off."""

    layout: Layout
    columns: range
    rows: range

    @classmethod
    def of(cls, scenario: Scenario) -> "Frame":
        layout = Layout.of(scenario.board)
        tiles = [(0, 0), (layout.columns - 1, layout.rows - 1)]
        things = [unit.at for _, unit in scenario.placements()] + [scenario.victory.objective]
        tiles += [tile for tile in things if tile and max(map(abs, tile)) <= MAX_BOARD_SIDE]
        columns, rows = (range(min(each), max(each) + 1) for each in zip(*tiles, strict=True))
        area = layout.area_of(columns, rows)
        left, top = MARGIN + layout.left - area.x, MARGIN + layout.top - area.y
        return cls(replace(layout, left=left, top=top), columns, rows)

    @property
    def size(self) -> tuple[int, int]:
        edges, area = MARGIN + RIGHT_MARGIN, self.layout.area_of(self.columns, self.rows)
        return edges + math.ceil(area.width), edges + math.ceil(area.height)

    def __contains__(self, tile: Tile) -> bool:
        return tile[0] in self.columns and tile[1] in self.rows


def frame_of(maker: Mapmaker) -> Frame:
    """It holds still during a stroke, or the map would move under the pointer."""
    return Frame.of(maker.stroke.base if maker.stroke else maker.scenario)


def marked_tiles(scenario: Scenario, problem: Violation) -> list[Tile]:
    """The tiles that a problem concerns, or else those of its unit or its teams' zones."""
    values = problem.values
    if "tiles" in values:
        return list(values["tiles"])
    if problem.rule == "teams_disconnected":
        teams = scenario.teams.values()
        return sorted(tile for team in teams for tile in team.zone_tiles(scenario.board))
    return [unit.at for _, unit in scenario.placements() if unit.id == values.get("unit")]


def map_picture(maker: Mapmaker, traffic: Array | None) -> Picture:
    scenario, frame = maker.scenario, frame_of(maker)
    layout = frame.layout
    shapes = [Rect(0, 0, *frame.size, Style(palette.FRAME)), *_floor(frame, scenario)]
    if (selected := maker.selected) and selected.at in frame:
        shapes.append(selection_mark(layout, selected.at))
    for team, unit in scenario.placements():
        if unit.at in frame:
            shapes += placed_token(layout, scenario, team, unit)
    if maker.overlay is not None and not scenario.validate():
        shapes.append(Rect(*layout.area, Style(palette.FRAME + "a0")))
    if traffic is not None:
        shapes += _pies(layout, scenario, traffic)
    shapes += _tool_marks(layout, maker)
    shapes += _problems(frame, scenario)
    if maker.hover is not None and maker.hover in scenario.board:
        symmetry = maker.symmetry if maker.tool.kind not in ("select", "objective") else "none"
        for tile in sorted({maker.hover, *images(scenario.board, [maker.hover], symmetry)}):
            shapes.append(layout.tile_shape(tile, Style("#ffffff20", palette.INK, 1.5), inset=1))
    return Picture(*frame.size, tuple(shapes))


def _tool_marks(layout: Layout, maker: Mapmaker) -> Iterator[Shape]:
    """The tiles that the mirror leaves out are dimmed, and the goal being painted is outlined."""
    for tile in unmirrored(maker.scenario.board, maker.symmetry):
        yield layout.tile_shape(tile, Style(palette.FRAME + "60"))
    if slot := maker.tool.goal:
        yield from layout.outline(
            tiles_of_goal(maker.scenario, slot), Style(None, palette.LIGHT, 3)
        )


@lru_cache(maxsize=2)  # the pointer moves far more often than the design changes
def _floor(frame: Frame, scenario: Scenario) -> tuple[Shape, ...]:
    layout = frame.layout
    outside = ((x, y) for y in frame.rows for x in frame.columns if (x, y) not in scenario.board)
    shapes: list[Shape] = [layout.tile_shape(tile, Style("#2c3544"), inset=2) for tile in outside]
    shapes += ground(layout, scenario)
    shapes += (shape for team in scenario.teams for shape in zone(layout, scenario, team))
    shapes += goal_tiles(layout, scenario)
    if (objective := scenario.victory.objective) and objective in frame:
        shapes += objective_tile(layout, objective)
    return tuple(shapes)


def _problems(frame: Frame, scenario: Scenario) -> Iterator[Shape]:
    """Each has the number that it has in the list."""
    layout, size = frame.layout, max(10, frame.layout.size * 0.24)
    numbers: dict[Tile, int] = {}
    marked: set[Tile] = set()
    for number, problem in enumerate(scenario.validate(), 1):
        if tiles := [tile for tile in marked_tiles(scenario, problem) if tile in frame]:
            numbers.setdefault(next((t for t in tiles if t not in numbers), tiles[0]), number)
            marked.update(tiles)
    for tile in sorted(marked):
        yield layout.tile_shape(tile, Style(HIT + "30", HIT, 2.5), inset=2)
    for tile, number in numbers.items():
        yield from badge(*layout.point(tile, 0.82, 0.2), str(number), size, HIT, palette.LIGHT)


def _pies(layout: Layout, scenario: Scenario, traffic: Array) -> Iterator[Shape]:
    """A disc's area is the tile's amount against the busiest tile's, shared out by team."""
    totals = traffic.sum(axis=0)
    for y, x in zip(*totals.nonzero(), strict=True):
        radius = round(layout.size * 0.48 * math.sqrt(totals[y, x] / totals.max()))
        if radius < 2:
            continue
        centre, start = layout.point((int(x), int(y))), 0
        for team, so_far in zip(scenario.teams, traffic[:, y, x].cumsum(), strict=True):
            stop = round(PIE_STEPS * so_far / totals[y, x])
            angles = [math.tau * step / PIE_STEPS for step in range(start, stop + 1)]
            rim = [
                (centre[0] + radius * math.sin(a), centre[1] - radius * math.cos(a)) for a in angles
            ]
            if stop > start:
                style = Style(team_colours(scenario.team_ids, team).body, palette.LIGHT, 0.8)
                yield Polygon((*rim, centre) if stop - start < PIE_STEPS else tuple(rim), style)
            start = stop

"""Goals on the map: the tiles that they concern, and marks on the units that they name."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from battleforge.core.drawing import palette
from battleforge.core.drawing.colours import TeamColours, team_colours
from battleforge.core.drawing.figures import outline, placed, symmetric
from battleforge.core.drawing.shapes import Circle, Polygon, Shape, Style
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.model.goals import Goal
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.model.zones import tiles_of
from battleforge.tactics.picture.caching import kept_by_design
from battleforge.tactics.picture.layout import Layout

SHARED = TeamColours("#ffffff", palette.INK, palette.INK)
SENT = TeamColours("#ffffff", "#6a2c91", "#ffffff")
KEPT_ALIVE = TeamColours("#d6284b", "#ffffff", "#ffffff")

# For a disc of radius 10.
FLAG = outline("", "-4.5,-6.5 7,-2.5 -2,1.5 -2,7 -4.5,7")
ARROW = symmetric("", "0,-7.5 6.5,0.5 2.5,0.5 2.5,6.5")
STAR = symmetric("", "0,-8 2.3,-2.8 7.6,-2.3 3.6,1.4 4.8,6.8 0,4")
HEART = symmetric("", "0,-3 2,-5.5 5,-5.5 7,-2.5 6,1.5 0,7")


class Sign(NamedTuple):
    figure: Polygon
    colours: TeamColours
    meaning: str


def tile_sign(scenario: Scenario, goal: Goal, teams: list[str]) -> Sign:
    """For the tiles of a goal that one team has, or both."""
    is_shared = len(teams) > 1
    colours = SHARED if is_shared else team_colours(scenario.team_ids, teams[0])
    whose = "either team" if is_shared else teams[0]
    if goal.kind == "score":
        return Sign(STAR, colours, f"a point a round for {whose}")
    return Sign(FLAG, colours, f"goal for {whose}")


@kept_by_design
def tile_signs(scenario: Scenario) -> dict[Tile, list[Sign]]:
    wanted: dict[tuple[Tile, str], dict[str, Goal]] = {}
    for team, goal in scenario.goals():
        for tile in sorted(tiles_of(goal.zone, scenario.board)):
            wanted.setdefault((tile, goal.kind), {})[team] = goal
    signs: dict[Tile, list[Sign]] = {}
    for (tile, _), goals in wanted.items():
        signs.setdefault(tile, []).append(tile_sign(scenario, next(iter(goals.values())), [*goals]))
    return signs


def unit_signs(scenario: Scenario, team: str, unit_id: str) -> list[Sign]:
    """A unit's own team needs it somewhere. The other team needs it defeated."""
    signs = (
        Sign(ARROW, SENT, "wins by reaching the goal")
        if owner == team
        else Sign(
            HEART, KEPT_ALIVE, "must survive" if len(goal.unit_ids) == 1 else "one must survive"
        )
        for owner, goal in scenario.goals()
        if unit_id in goal.unit_ids
    )
    return [*dict.fromkeys(signs)]


def sign_shapes(sign: Sign, x: float, y: float, radius: float) -> Iterator[Shape]:
    body, edge, _ = sign.colours
    yield Circle(x, y, radius, Style(edge, body, 1))
    yield from placed([sign.figure._replace(style=Style(body))], x, y, radius / 10)


@kept_by_design
def goal_tiles(layout: Layout, scenario: Scenario) -> tuple[Shape, ...]:
    """A frame and a sign at its corner leave the terrain in view, and still show round a unit."""
    signs = {tile: each for tile, each in tile_signs(scenario).items() if tile in layout}
    frames, corners = list[Shape](), list[Shape]()
    for sign in dict.fromkeys(chain(*signs.values())):
        tiles = {tile for tile in signs if sign in signs[tile]}
        depth = max(signs[tile].index(sign) for tile in tiles)  # inside the frames that it meets
        frames += _frame(layout, tiles, sign.colours, depth)
        for tile in sorted(tiles):
            if not any(other < tile for other in layout.sides(tile).keys() & tiles):
                corner = layout.point(tile, 0.14 + 0.36 * depth, 0.14)
                corners += sign_shapes(sign, *corner, layout.size * 0.19)
    return (*frames, *corners)


def _frame(layout: Layout, tiles: set[Tile], colours: TeamColours, depth: int) -> Iterator[Shape]:
    width = max(2, layout.size / 14)
    yield from (layout.tile_shape(tile, Style(colours.body + "38")) for tile in sorted(tiles))
    for style in (Style(None, colours.edge, width + 2), Style(None, colours.body, width)):
        yield from layout.outline(tiles, style, inset=width * 1.3 * depth)

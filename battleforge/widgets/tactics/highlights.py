"""The marks on the board: where a unit can go, whom it can hit, and what a click would do."""

from collections.abc import Iterator

from battleforge.core import palette
from battleforge.core.colours import team_colours
from battleforge.core.shapes import Circle, Line, Picture, Rect, Shape, Style, Text
from battleforge.core.words import shortened
from battleforge.tactics.actions import Attack, Move, Use
from battleforge.tactics.board import Tile, path_to
from battleforge.tactics.legality import refusal, routes, unit_actions
from battleforge.tactics.match import Match, Unit
from battleforge.tactics.picture import board_picture
from battleforge.tactics.picture.grid import Grid
from battleforge.tactics.picture.tokens import badge
from battleforge.tactics.rules import Impact, impacts
from battleforge.widgets.tactics.playtest import Playtest

HIT = "#d6195e"
AIM = "#7a3bb0"
HEAL = "#0b7a5c"


def playtest_picture(playtest: Playtest) -> Picture:
    match, unit = playtest.match, playtest.selected
    grid = Grid.of(match.design.board)
    under: list[Shape] = []
    over: list[Shape] = []
    if unit is not None and playtest.ability is not None:
        under += _ability_range(grid, match, unit, playtest.ability)
    elif unit is not None:
        under += _reach(grid, match, unit)
    if unit is not None:
        under.append(grid.square(unit.at, Style("#ffffffb0", palette.INK, 2.5), inset=1.5))
    else:
        under += _last_action(grid, match)
    if playtest.hover is not None:
        action = playtest.action_at(playtest.hover)
        if isinstance(action, Move | Attack | Use) and not refusal(match, action):
            beneath, above = _preview(grid, match, action)
            under += beneath
            over += above
        under.append(grid.square(playtest.hover, Style(None, "#161b2480", 1.5), inset=1))
    if match.is_over:
        over += _banner(grid, match)
    return board_picture(grid, match, under, over)


def _region(grid: Grid, tiles: set[Tile], fill: str, edge: str) -> Iterator[Shape]:
    yield from (grid.square(tile, Style(fill)) for tile in sorted(tiles))
    yield from grid.outline(tiles, Style(None, edge, 2))


def _reach(grid: Grid, match: Match, unit: Unit) -> Iterator[Shape]:
    """For a unit that is not to play, this is where it could go in one move."""
    actions = unit_actions(match, unit)
    if unit.team == match.active_team and not actions:
        return
    colour = team_colours(match.design.team_ids, unit.team).body
    tiles = set(routes(match, unit))
    yield from _region(grid, tiles, "#ffffff66", colour)
    for tile in sorted(tiles - {unit.at}):
        yield Circle(*grid.point(tile), grid.size * 0.08, Style(colour, palette.INK, 1))
    now = {action.target for action in actions if isinstance(action, Attack)}
    after_a_move = {
        action.target
        for move in actions
        if isinstance(move, Move) and _is_beside_enemy(match, unit, move.to)
        for moved in [match.apply(move)]
        for action in unit_actions(moved, moved.unit(unit.id))
        if isinstance(action, Attack)
    }
    for target in sorted(now | after_a_move):
        style = Style(HIT + "90", HIT, 3) if target in now else Style(None, HIT, 2)
        yield grid.square(match.unit(target).at, style, inset=2)


def _is_beside_enemy(match: Match, unit: Unit, tile: Tile) -> bool:
    neighbours = map(match.unit_at, match.design.board.within(tile, 1))
    return any(other and other.team != unit.team for other in neighbours)


def _ability_range(grid: Grid, match: Match, unit: Unit, name: str) -> Iterator[Shape]:
    ability = match.design.catalog.abilities[name]
    reach = 0 if ability.target == "self" else ability.range
    yield from _region(grid, set(match.design.board.within(unit.at, reach)), AIM + "2e", AIM)
    if ability.target != "tile":
        for action in unit_actions(match, unit):
            if isinstance(action, Use) and action.ability == name:
                yield grid.square(action.at, Style(AIM + "70", AIM, 2), inset=2)


def _preview(
    grid: Grid, match: Match, action: Move | Attack | Use
) -> tuple[list[Shape], list[Shape]]:
    """The shapes that go under the units, and those that go over them."""
    size = max(11, grid.size * 0.28)
    if isinstance(action, Move):
        ways = routes(match, match.unit(action.unit))
        path = tuple(map(grid.point, path_to(ways, action.to)))
        lines: list[Shape] = [
            Line(path, Style(None, palette.INK, 6)),
            Line(path, Style(None, palette.LIGHT, 3)),
        ]
        cost = str(ways[action.to].cost)
        return lines, [*badge(*grid.point(action.to), cost, size, palette.INK, palette.LIGHT)]
    area = [*_area(grid, match, action, opacity="55")] if isinstance(action, Use) else []
    numbers: list[Shape] = []
    for impact in impacts(match, action):
        x, y = grid.point(impact.unit.at, 0.5, 0.1)
        numbers += badge(x, y, *_impact_label(impact, size))
    return area, numbers


def _area(grid: Grid, match: Match, use: Use, opacity: str) -> Iterator[Shape]:
    ability = match.design.catalog.abilities[use.ability]
    colour = HIT if ability.reaches_enemies else HEAL
    tiles = set(match.design.board.within(use.at, ability.radius))
    return _region(grid, tiles, colour + opacity, colour)


def _impact_label(impact: Impact, size: float) -> tuple[str, float, str, str]:
    if impact.effect == "deal_damage":
        return f"-{impact.amount}{' KO' if impact.defeats else ''}", size, HIT, palette.LIGHT
    if impact.effect == "restore_health":
        return f"+{impact.amount}", size, HEAL, palette.LIGHT
    return f"+{impact.amount}", size, palette.GOLD, palette.INK


def _last_action(grid: Grid, match: Match) -> Iterator[Shape]:
    """A trace of the latest action, so that a bot's turn can be followed."""
    action = match.history[-1] if match.history else None
    if not isinstance(action, Move | Attack | Use):
        return
    yield grid.square(match.unit(action.unit).at, Style("#ffffffb0"), inset=1.5)
    if isinstance(action, Attack):
        yield grid.square(match.unit(action.target).at, Style(HIT + "70"), inset=1.5)
    elif isinstance(action, Use):
        yield from _area(grid, match, action, opacity="28")


def _banner(grid: Grid, match: Match) -> Iterator[Shape]:
    """Across the half of the board with fewer units, so that the end position stays in view."""
    colours = team_colours(match.design.team_ids, match.winner)
    rows = [unit.at[1] for unit in match.units if unit.is_alive]
    is_top_busier = sum(rows) / len(rows) < (grid.rows - 1) / 2
    y = grid.top + (grid.bottom - grid.top) * (0.82 if is_top_busier else 0.18)
    middle = grid.picture_width / 2
    yield Rect(0, y - 28, grid.picture_width, 56, Style(colours.body + "f0"))
    text = f"Victory for {shortened(match.winner, 18)}" if match.winner else "Undecided"
    yield Text(middle, y, text, 24, colours.lettering, bold=True)

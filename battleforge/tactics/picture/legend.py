"""The key under a board: its teams, archetypes, terrain, goals and marks."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

from battleforge.core.drawing import palette
from battleforge.core.drawing.colours import team_colours
from battleforge.core.drawing.shapes import Line, Polygon, Shape, Style, Text, text_width
from battleforge.core.text.words import shortened
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.picture.caching import kept_by_design
from battleforge.tactics.picture.goals import Sign, sign_shapes, tile_signs, unit_signs
from battleforge.tactics.picture.ground import objective_tile, terrain_tile
from battleforge.tactics.picture.layout import MARGIN, RIGHT_MARGIN, Layout
from battleforge.tactics.picture.marks import MARKS, Mark, own_marks
from battleforge.tactics.picture.tokens import (
    ROUND,
    Pip,
    archetype_icon,
    badge,
    faded,
    halo,
    pip,
    scaled,
)
from battleforge.tactics.text.descriptions import terrain_text

ICON, ROW, GAP = 16, 22, 12
TEXT_SIZE = 11
LONGEST_NAME, LONGEST_FACTS = 24, 48

Entry = tuple[str, Callable[[Layout], Iterable[Shape]]]


@kept_by_design
def legend(scenario: Scenario, top: float, width: int, is_in_play: bool) -> tuple[list[Shape], int]:
    """The shapes, and where they end."""
    shapes: list[Shape] = []
    groups = (
        [*_unit_entries(scenario)],
        [*_terrain_entries(scenario)],
        [*_goal_entries(scenario), *_rule_entries(scenario, is_in_play), *_mark_entries(scenario)],
    )
    for entries in filter(None, groups):
        x: float = MARGIN
        for text, icon in entries:
            needed = ICON + 5 + text_width(text, TEXT_SIZE)
            if x > MARGIN and x + needed > width - RIGHT_MARGIN:
                x, top = MARGIN, top + ROW
            shapes += icon(Layout(x, top, ICON))
            shapes.append(
                Text(x + ICON + 5, top + ICON / 2, text, TEXT_SIZE, palette.MUTED, "left")
            )
            x += needed + GAP
        top += ROW
    return shapes, int(top) + 2


def _team_icon(style: Style, layout: Layout) -> list[Shape]:
    return [Polygon(scaled(ROUND, *layout.point((0, 0)), layout.size * 0.43), style)]


def _unit_entries(scenario: Scenario) -> Iterator[Entry]:
    for team in scenario.teams:
        colours = team_colours(scenario.team_ids, team)
        yield shortened(team, LONGEST_NAME), partial(_team_icon, Style(*colours[:2]))
    in_play = {unit.archetype for _, unit in scenario.placements()}
    for name in scenario.catalog.archetypes:
        if name in in_play:
            words = shortened(name.replace("_", " "), LONGEST_NAME)
            yield words, partial(archetype_icon, scenario.catalog, name)


def _terrain_entries(scenario: Scenario) -> Iterator[Entry]:
    for name, terrain in scenario.catalog.terrain.items():
        if terrain.symbol in scenario.map:
            icon = partial(terrain_tile, tile=(0, 0), catalog=scenario.catalog, terrain=terrain)
            facts = shortened(terrain_text(scenario.catalog, terrain), LONGEST_FACTS)
            yield f"{shortened(name, LONGEST_NAME)}: {facts}", icon
    if scenario.victory.objective is not None:
        yield "objective", partial(objective_tile, tile=(0, 0))


def _eight_ways(layout: Layout) -> Iterator[Shape]:
    for across, down in ((0.1, 0.1), (0.5, 0), (0.9, 0.1), (0, 0.5)):
        ends = layout.points((0, 0), ((across, down), (1 - across, 1 - down)))
        yield Line(ends, Style(None, palette.MUTED, 1.3))


def _sign_icon(sign: Sign, layout: Layout) -> Iterator[Shape]:
    return sign_shapes(sign, *layout.point((0, 0)), layout.size / 2)


def _goal_entries(scenario: Scenario) -> Iterator[Entry]:
    on_units = (unit_signs(scenario, team, unit.id) for team, unit in scenario.placements())
    for sign in dict.fromkeys(chain(*tile_signs(scenario).values(), *on_units)):
        yield shortened(sign.meaning, LONGEST_FACTS), partial(_sign_icon, sign)


def _pip_icon(kind: Pip, layout: Layout) -> list[Shape]:
    return [pip(kind, *layout.point((0, 0)), layout.size / 4)]


def _rule_entries(scenario: Scenario, is_in_play: bool) -> Iterator[Entry]:
    if scenario.board.grid.name == "diagonal":
        yield "8 directions", _eight_ways
    if not is_in_play:
        return
    turn = scenario.catalog.turn
    if turn.order != "sides":
        yield "may act", partial(halo, tile=(0, 0))
    if turn.order == "alternate":
        colours = faded(team_colours(scenario.team_ids, scenario.team_ids[0]))
        yield "had its turn", partial(_team_icon, Style(*colours[:2]))
    if turn.actions != "any_two":
        yield "move left", partial(_pip_icon, "move")
        yield "action left", partial(_pip_icon, "act")


def _mark_icon(mark: Mark, layout: Layout) -> Iterator[Shape]:
    size = TEXT_SIZE if len(mark.letter) == 1 else TEXT_SIZE - 1
    return badge(*layout.point((0, 0)), mark.letter, size, mark.fill, mark.lettering)


def _mark_entries(scenario: Scenario) -> Iterator[Entry]:
    types = {effect.type for effect in scenario.catalog.effects_in_use()}
    changes = {f"change_{stat}" for stat in scenario._programs.sets()}
    marks = [mark for kind, mark in MARKS.items() if kind in types or kind in changes]
    for mark in (*marks, *own_marks(scenario).values()):
        yield shortened(mark.meaning, LONGEST_NAME), partial(_mark_icon, mark)

"""The key under a board: its teams, archetypes, terrain and marks."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from battleforge.core.drawing import palette
from battleforge.core.drawing.colours import team_colours
from battleforge.core.drawing.shapes import Polygon, Shape, Style, Text, text_width
from battleforge.core.text.words import shortened
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.picture.ground import objective_tile, terrain_tile
from battleforge.tactics.picture.layout import MARGIN, RIGHT_MARGIN, Layout
from battleforge.tactics.picture.marks import MARKS, Mark, own_marks
from battleforge.tactics.picture.tokens import ROUND, archetype_icon, badge, scaled
from battleforge.tactics.text.descriptions import terrain_text

ICON, ROW, GAP = 16, 22, 12
TEXT_SIZE = 11
LONGEST_NAME, LONGEST_FACTS = 24, 48

Entry = tuple[str, Callable[[Layout], Iterable[Shape]]]


def legend(scenario: Scenario, top: float, width: int) -> tuple[list[Shape], int]:
    """The shapes, and where they end."""
    shapes: list[Shape] = []
    groups = ([*each(scenario)] for each in (_unit_entries, _terrain_entries, _mark_entries))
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


def _mark_icon(mark: Mark, layout: Layout) -> Iterator[Shape]:
    size = TEXT_SIZE if len(mark.letter) == 1 else TEXT_SIZE - 1
    return badge(*layout.point((0, 0)), mark.letter, size, mark.fill, mark.lettering)


def _mark_entries(scenario: Scenario) -> Iterator[Entry]:
    types = {effect.type for effect in scenario.catalog.effects_in_use()}
    changes = {f"change_{stat}" for stat in scenario._programs.sets()}
    marks = [mark for kind, mark in MARKS.items() if kind in types or kind in changes]
    for mark in (*marks, *own_marks(scenario).values()):
        yield shortened(mark.meaning, LONGEST_NAME), partial(_mark_icon, mark)

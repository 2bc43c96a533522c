"""Scenarios and matches as plain shapes, for the live board and for still pictures alike."""

from collections.abc import Iterable, Mapping, Sequence

from battleforge.core.drawing import palette
from battleforge.core.drawing.figures import wrapped
from battleforge.core.drawing.shapes import Picture, Rect, Shape, Style, Text
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted, shortened
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.picture.goals import goal_tiles
from battleforge.tactics.picture.ground import ground, objective_marker, zone
from battleforge.tactics.picture.heat import heat
from battleforge.tactics.picture.layout import MARGIN, Layout
from battleforge.tactics.picture.legend import legend
from battleforge.tactics.picture.tokens import placed_token, unit_token
from battleforge.tactics.rules.goal_text import goal_text
from battleforge.tactics.rules.match import Match
from battleforge.tactics.text.descriptions import state_text
from battleforge.tactics.text.names import called

TITLE_HEIGHT, NOTE_LINE, NOTE_SIZE = 26, 16, 12
MOST_NOTE_LINES = 6


@supplies(Scenario._picture)
def scenario_picture(scenario: Scenario) -> Picture:
    """The map with its zones and units. A draft that breaks the rules draws too."""
    note = goal_text(scenario)
    if violations := scenario.validate():
        note = f"Not playable: validate() lists {counted(len(violations), 'problem')}"
    layout, heading = _heading(scenario, note.replace("; ", ";\n").splitlines())
    shapes = [shape for team in scenario.teams for shape in zone(layout, scenario, team)]
    shapes += goal_tiles(layout, scenario)
    for team, unit in scenario.placements():
        if unit.at in scenario.board:
            shapes += placed_token(layout, scenario, team, unit)
    return _framed(layout, scenario, [*shapes, *heading], is_in_play=False)


@supplies(Match._picture)
def match_picture(match: Match) -> Picture:
    notes = [state_text(match, called(match.design).__getitem__)]
    if match.design.victory.objective and not match.is_over:
        notes[0] += f". Rounds held: {_by_team(match.objective_tally)}"
    if any(goal.kind == "score" for _, goal in match.design.goals()):
        notes.append(f"Points: {_by_team(match.points)}")
    layout, heading = _heading(match.design, notes)
    return board_picture(layout, match, over=heading)


def _by_team(amounts: Mapping[str, int]) -> str:
    return ", ".join(f"{team} {amount}" for team, amount in amounts.items())


def heat_picture(scenario: Scenario, amounts: Sequence[Sequence[float]], title: str) -> Picture:
    """`amounts[y][x]` as colours on the dimmed map."""
    layout = Layout.of(scenario.board, top=TITLE_HEIGHT + NOTE_LINE)
    height = round(layout.bottom) + 10
    shapes = (
        Rect(0, 0, layout.picture_width, height, Style(palette.FRAME)),
        *ground(layout, scenario),
        *heat(layout, amounts),
        *goal_tiles(layout, scenario),
        Text(
            MARGIN,
            24,
            shortened(title, layout.picture_width // 12),
            20,
            palette.LIGHT,
            "left",
            True,
        ),
    )
    return Picture(layout.picture_width, height, shapes)


def board_picture(
    layout: Layout, match: Match, under: Iterable[Shape] = (), over: Iterable[Shape] = ()
) -> Picture:
    """A match, with further shapes under its units and over them."""
    tokens = (s for unit in match.units if unit.is_alive for s in unit_token(layout, match, unit))
    shapes = [*under, *goal_tiles(layout, match.design), *tokens, *over]
    return _framed(layout, match.design, shapes, is_in_play=True)


def _heading(scenario: Scenario, notes: list[str]) -> tuple[Layout, list[Shape]]:
    """The layout of the board under it, and its shapes."""
    room = Layout.of(scenario.board).picture_width - MARGIN
    title = shortened(scenario.title, room // 10)
    shapes: list[Shape] = [Text(MARGIN, 16, title, 15, palette.LIGHT, "left", bold=True)]
    top = TITLE_HEIGHT
    for line in wrapped(notes, NOTE_SIZE, room, MOST_NOTE_LINES):
        shapes.append(Text(MARGIN, top + NOTE_LINE / 2, line, NOTE_SIZE, palette.MUTED, "left"))
        top += NOTE_LINE
    return Layout.of(scenario.board, top), shapes


def _framed(layout: Layout, scenario: Scenario, shapes: list[Shape], is_in_play: bool) -> Picture:
    key, height = legend(scenario, layout.bottom + 8, layout.picture_width, is_in_play)
    frame = Rect(0, 0, layout.picture_width, height, Style(palette.FRAME))
    below = [*ground(layout, scenario), *objective_marker(layout, scenario)]
    return Picture(layout.picture_width, height, (frame, *below, *shapes, *key))

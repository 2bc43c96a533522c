"""Scenarios and matches as plain shapes, for the live board and for still pictures alike."""

from collections.abc import Iterable, Sequence

from battleforge.core.drawing import palette
from battleforge.core.drawing.shapes import Picture, Rect, Shape, Style, Text
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted, shortened
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.picture.ground import ground, objective_marker, zone
from battleforge.tactics.picture.heat import heat
from battleforge.tactics.picture.layout import MARGIN, Layout
from battleforge.tactics.picture.legend import legend
from battleforge.tactics.picture.tokens import placed_token, unit_token
from battleforge.tactics.rules.goal_text import goal_text
from battleforge.tactics.rules.match import Match
from battleforge.tactics.text.descriptions import state_text

HEADING_HEIGHT = 42


@supplies(Scenario._picture)
def scenario_picture(scenario: Scenario) -> Picture:
    """The map with its zones and units. A draft that breaks the rules draws too."""
    layout = Layout.of(scenario.board, top=HEADING_HEIGHT)
    shapes = [shape for team in scenario.teams for shape in zone(layout, scenario, team)]
    for team, unit in scenario.placements():
        if unit.at in scenario.board:
            shapes += placed_token(layout, scenario, team, unit)
    note = goal_text(scenario)
    if violations := scenario.validate():
        note = f"Not playable: validate() lists {counted(len(violations), 'problem')}"
    return _framed(layout, scenario, [*shapes, *_heading(layout, scenario.title, note)])


@supplies(Match._picture)
def match_picture(match: Match) -> Picture:
    layout = Layout.of(match.design.board, top=HEADING_HEIGHT)
    note = state_text(match)
    if match.design.victory.objective and not match.is_over:
        tally = ", ".join(f"{team} {held}" for team, held in match.objective_tally.items())
        note += f". Rounds held: {tally}"
    return board_picture(layout, match, over=_heading(layout, match.design.title, note))


def heat_picture(scenario: Scenario, amounts: Sequence[Sequence[float]], title: str) -> Picture:
    """`amounts[y][x]` as colours on the dimmed map."""
    layout = Layout.of(scenario.board, top=HEADING_HEIGHT)
    height = round(layout.bottom) + 10
    shapes = (
        Rect(0, 0, layout.picture_width, height, Style(palette.FRAME)),
        *ground(layout, scenario),
        *heat(layout, amounts),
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
    return _framed(layout, match.design, [*under, *tokens, *over])


def _heading(layout: Layout, title: str, note: str) -> list[Shape]:
    room = layout.picture_width - MARGIN
    return [
        Text(MARGIN, 16, shortened(title, room // 10), 15, palette.LIGHT, "left", bold=True),
        Text(MARGIN, 34, shortened(note, int(room / 6.2)), 12, palette.MUTED, "left"),
    ]


def _framed(layout: Layout, scenario: Scenario, shapes: list[Shape]) -> Picture:
    key, height = legend(scenario, layout.bottom + 8, layout.picture_width)
    frame = Rect(0, 0, layout.picture_width, height, Style(palette.FRAME))
    below = [*ground(layout, scenario), *objective_marker(layout, scenario)]
    return Picture(layout.picture_width, height, (frame, *below, *shapes, *key))

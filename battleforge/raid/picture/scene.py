"""The dungeon's rooms and the party in them. It only reads a game."""

import math
from collections.abc import Iterable, Iterator

from battleforge.core.drawing.colours import BLUE
from battleforge.core.drawing.figures import Area, fitted, placed, rounded
from battleforge.core.drawing.palette import EDGE, FRAME, GOLD, GREEN, LIGHT, MUTED, PANEL, RED
from battleforge.core.drawing.shapes import (
    Circle,
    Line,
    Picture,
    Rect,
    Shape,
    Style,
    Text,
    text_width,
)
from battleforge.core.supplied import supplies
from battleforge.raid.dungeon import Dungeon
from battleforge.raid.match import Game
from battleforge.raid.picture import floor_plan as plan
from battleforge.raid.picture.figures import ADVENTURER, CRYSTAL, GATE, ICONS
from battleforge.raid.picture.floor_plan import Spot
from battleforge.raid.pieces import PLACES, Piece, Room
from battleforge.raid.ruleset import Ruleset
from battleforge.raid.validation import MOST_ROOMS

FLOOR = "#4a4540"
MOST_FIGURES = 5
STRIDES_A_ROOM = 4
FILE_STEP = 15


@supplies(Dungeon._picture)
def dungeon_picture(dungeon: Dungeon) -> Picture:
    path = dungeon._ruleset.path[:MOST_ROOMS]
    return _framed(len(path), room_shapes(dungeon._ruleset, path))


@supplies(Game._picture)
def game_picture(game: Game) -> Picture:
    return _framed(
        len(game.path), (*room_shapes(game.design._ruleset, game.path), *raid_shapes(game))
    )


def _framed(rooms: int, shapes: Iterable[Shape]) -> Picture:
    x, y, width, height = plan.bounds(max(rooms, plan.COLUMNS))
    ground = Rect(0, 0, width, height, Style(FRAME))
    return Picture(int(width), int(height), (ground, *placed(shapes, -x, -y)))


def room_shapes(ruleset: Ruleset, path: tuple[Room, ...], capacity: int = 0) -> Iterator[Shape]:
    """Faint plots show how many more rooms there could be."""
    for position in range(len(path), capacity):
        yield rounded(plan.room_area(position), 8, Style(None, PANEL, 1.5))
    for position, room in enumerate(path):
        yield from _room(ruleset, room, position, is_between=0 < position < len(path) - 1)
    for position in range(1, len(path)):
        yield Line(plan.corridor(position), Style(None, FLOOR, plan.LANE - 12))
    for position in range(1, len(path)):
        (x, y), (to_x, to_y) = (plan.point_along(position - share) for share in (0.5, 0.49))
        dx, dy = (4 * step / math.dist((x, y), (to_x, to_y)) for step in (to_x - x, to_y - y))
        arrow = (x - dx + dy, y - dy + dx), (x + dx / 2, y + dy / 2), (x - dx - dy, y - dy - dx)
        yield Line(arrow, Style(None, "#8d857a", 2))


def _room(ruleset: Ruleset, room: Room, position: int, is_between: bool) -> Iterator[Shape]:
    area, kind = plan.room_area(position), ruleset.pieces["room"].get(room.room)
    yield rounded(area, 8, Style(PANEL, EDGE if kind else RED, 2))
    yield Rect(area.x + 1, area.y + plan.HEADER, area.width - 2, 1, Style(EDGE))
    yield Text(area.x + 13, area.y + 15, str(position), 12, MUTED)
    header = Area(area.x, area.y, area.width - 4, plan.HEADER)
    yield from _label(header, room.room, kind, is_title=True)
    if not is_between:
        yield from placed(CRYSTAL if position else GATE, area.centre[0], area.y + 69)
    for place in PLACES if is_between else ():
        slot, key = plan.spot_area(Spot(place, position)), getattr(room, place)
        if key is None:
            yield Text(slot.x + 24, slot.centre[1] + 1, f"no {place}", 12, "#7a879b", "left")
            continue
        piece = ruleset.pieces[place].get(key)
        if piece is not None:
            yield from placed(ICONS[piece.sort or place], slot.x + 11, slot.centre[1], 0.9)
        yield from _label(slot, key, piece)


def _label(area: Area, key: str, piece: Piece | None, is_title: bool = False) -> Iterator[Shape]:
    """A name, with its defense at the right: `?` where a function decides."""
    defense = piece.defense if piece else 0
    figure = "?" if callable(defense) else str(defense or "")
    room, level = area.width - 30 - text_width(figure, 14), area.centre[1] + 1
    name = fitted(piece.name if piece else key, 13 + is_title, room)
    yield Text(area.x + 24, level, name, 13, LIGHT if piece else RED, "left", bold=is_title)
    yield Text(area.x + area.width - 4, level, figure, 13, GOLD, "right", bold=True)


def raid_shapes(game: Game) -> Iterator[Shape]:
    """The party, and what it has lost in the rooms behind it."""
    if (party := game.party) is None:
        return
    walked = game._rooms_walked
    for position, loss in enumerate(game.losses):
        if loss and (walked - position > 0.4):
            yield Text(*plan.point_along(position), f"\N{MINUS SIGN}{loss}", 15, RED, bold=True)
    x, y = plan.point_along(walked)
    if party.strength == 0:
        yield rounded(plan.room_area(party.position), 8, Style(None, GREEN, 3))
        yield Text(x, y + 1, "The party fell", 13, GREEN, bold=True)
        return
    if game.phase == "results":
        yield rounded(plan.room_area(party.position), 8, Style(None, RED, 3))
    count, strength = min(party.adventurers, MOST_FIGURES), f"{party.strength:,}"
    badge = max(24, text_width(strength, 14) + 10)
    last = 4 - (FILE_STEP * count + badge) / 2  # they walk in file, behind their strength
    for figure in range(count):
        bob = 2 * abs(math.sin(math.pi * (walked * STRIDES_A_ROOM + figure / 2)))
        x, y = plan.point_along(walked, last + FILE_STEP * figure)
        yield from placed(ADVENTURER, x, y - bob, 1.2)
    x, y = plan.point_along(walked, last + FILE_STEP * count + badge / 2)
    yield rounded(Area(x - badge / 2, y - 11, badge, 22), 11, Style(BLUE.body, BLUE.edge, 1.5))
    yield Text(x, y + 1, strength, 13, BLUE.lettering, bold=True)


def mark_shapes(spots: Iterable[Spot], pointed: Spot | None, is_removal: bool) -> Iterator[Shape]:
    """The places where a click would build, or remove."""
    colour = RED if is_removal else GOLD
    for spot in spots:
        area, tint = plan.spot_area(spot), f"{colour}{'45' if spot == pointed else '10'}"
        if spot.part == "door":
            yield Circle(*area.centre, 13, Style(LIGHT if spot == pointed else GOLD, FRAME, 2))
            yield Text(area.centre[0], area.centre[1] + 1, "+", 20, FRAME, bold=True)
        else:
            is_whole = spot.part == "room" and spot != pointed
            shown = area._replace(height=plan.HEADER) if is_whole else area.grown(-1)
            yield rounded(shown, 6, Style(tint, colour, 1.5))

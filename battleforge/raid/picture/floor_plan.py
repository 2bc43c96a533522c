"""Where the rooms and corridors are. The path winds to and fro, four rooms to a row."""

import math
from itertools import pairwise
from typing import Literal, NamedTuple

from battleforge.core.drawing.figures import Area
from battleforge.core.drawing.shapes import Point
from battleforge.raid.pieces import PLACES, Kind

COLUMNS = 4
ROOM_WIDTH, ROOM_HEIGHT = 136, 146
GAP, MARGIN = 30, 43
HEADER, SLOT_HEIGHT, LANE = 28, 24, 40  # a room's name, each thing in it, and where the party walks
BEND = 22  # how far a corridor reaches out to turn down to the next row
DOOR_REACH = 15


class Spot(NamedTuple):
    """Something to point at. A door is the corridor before a room, where a new one would go."""

    part: Kind | Literal["door"]
    position: int


def room_area(position: int) -> Area:
    row, column = divmod(position, COLUMNS)
    column = COLUMNS - 1 - column if row % 2 else column
    return Area(column * (ROOM_WIDTH + GAP), row * (ROOM_HEIGHT + GAP), ROOM_WIDTH, ROOM_HEIGHT)


def bounds(rooms: int) -> Area:
    rows, columns = -(-max(1, rooms) // COLUMNS), min(max(1, rooms), COLUMNS)
    width, height = columns * (ROOM_WIDTH + GAP) - GAP, rows * (ROOM_HEIGHT + GAP) - GAP
    return Area(-MARGIN, -GAP / 2, width + 2 * MARGIN, height + GAP)


def corridor(position: int) -> tuple[Point, ...]:
    """The way into a room, from the middle of the lane in the one before."""
    (x, y), end = _stop(position - 1), _stop(position)
    if y == end[1]:
        return (x, y), end
    outside = x + math.copysign(ROOM_WIDTH / 2 + BEND, x - ROOM_WIDTH)
    return (x, y), (outside, y), (outside, end[1]), end


def point_along(rooms_walked: float, ahead: float = 0) -> Point:
    """A point on the path, moved a few pixels `ahead` along it."""
    position, share = math.floor(rooms_walked), rooms_walked % 1
    ways = [list(pairwise(corridor(position + step))) for step in range(3)]
    before, own, _ = (sum(math.dist(*leg) for leg in way) for way in ways)
    distance, legs = before + share * own + ahead, [leg for way in ways for leg in way]
    for (x, y), (to_x, to_y) in legs:
        part = distance / math.dist((x, y), (to_x, to_y))
        if part <= 1:
            return x + part * (to_x - x), y + part * (to_y - y)
        distance -= math.dist((x, y), (to_x, to_y))
    return legs[-1][1]


def spot_area(spot: Spot) -> Area:
    room = room_area(spot.position)
    if spot.part == "room":
        return room
    if spot.part == "door":
        return Area(*point_along(spot.position - 0.5), 0, 0).grown(DOOR_REACH)
    top = room.y + HEADER + 3 + SLOT_HEIGHT * PLACES.index(spot.part)
    return Area(room.x + 4, top, room.width - 8, SLOT_HEIGHT)


def spot_at(rooms: int, x: float, y: float) -> Spot | None:
    for position in range(rooms):
        slots = [Spot(place, position) for place in PLACES if 0 < position < rooms - 1]
        for spot in (*[Spot("door", position)][:position], *slots, Spot("room", position)):
            if spot_area(spot).holds(x, y):
                return spot
    return None


def _stop(position: int) -> Point:
    area = room_area(position)
    return area.centre[0], area.y + area.height - LANE / 2 - 2

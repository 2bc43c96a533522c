"""Where things are on the table, and what a player can point at."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from battleforge.cards.model.limits import MAX_ENEMIES
from battleforge.cards.rules.match import Fight
from battleforge.core.drawing.figures import Area, placed
from battleforge.core.drawing.shapes import Picture, Shape

WIDTH, HEIGHT = 720, 540
FLOORS_HEIGHT = 54  # which a run adds above all else
LIFT = 8  # of the card that is picked up
CARD = Area(0, 0, 130, 168)
CARDS_ON_A_PAGE = 30

FIELD = Area(6, 34, WIDTH - 12, 270)
HERO = Area(10, 36, 170, 266)
ENEMIES = Area(186, 36, 526, 266)
# An enemy who is alone has its intent beside it.
INTENT = Area(236, 78, 232, 134)
ENEMY = Area(486, 36, 220, 266)
HAND = Area(10, 322, WIDTH - 20, CARD.height)
TRAY = Area(6, 310, WIDTH - 12, 186)  # it lies over the hand
FIGHT_PILES = "draw_pile", "discard_pile", "exhaust_pile", "powers"


class Spot(NamedTuple):
    """Something that can be pointed at."""

    kind: Literal[
        "card",  # in the hand, with its position as `number`
        "option",  # `key` is an action
        "shown",  # a card that is only to look at
        "fighter",
        "intent",
        "status",
        "relic",
        "pile",
        "page",
        "close",
        "floor",
        "field",
    ]
    key: str = ""
    number: int = 0  # a place, a floor or a position


ON_THE_FIELD = "field", "fighter", "intent", "status"  # where a click can play a card


class Mark(NamedTuple):
    spot: Spot
    area: Area


Part = Shape | Mark


class View(NamedTuple):
    """What the player is doing."""

    selected: Spot | None = None  # the card that is picked up
    open_pile: str | None = None
    is_enemy_acting: bool = False
    page: int = 0
    pointed: Spot | None = None  # by the pointer or by the arrow keys
    columns: tuple[int, ...] = ()  # the place of the enemy in each


class Drawing(NamedTuple):
    picture: Picture
    areas: dict[Spot, Area]  # the topmost last

    @classmethod
    def of(cls, parts: Iterable[Part], width: int, height: int) -> "Drawing":
        parts = [*parts]
        shapes = tuple(part for part in parts if not isinstance(part, Mark))
        return cls(Picture(width, height, shapes), dict(p for p in parts if isinstance(p, Mark)))

    def spot_at(self, x: float, y: float) -> Spot | None:
        return next((spot for spot, area in reversed(self.areas.items()) if area.holds(x, y)), None)


def lowered(parts: Iterable[Part], by: float) -> Iterator[Part]:
    for part in parts:
        if isinstance(part, Mark):
            yield part._replace(area=part.area._replace(y=part.area.y + by))
        else:
            yield from placed([part], 0, by)


def side_by_side(room: Area, count: int, gap: float) -> list[Area]:
    step = (room.width + gap) / max(1, count)
    return [room._replace(x=room.x + step * at, width=step - gap) for at in range(count)]


def pile_areas(piles: Sequence[str]) -> dict[str, Area]:
    return dict(zip(piles, side_by_side(Area(10, 501, 700, 32), len(piles), 8), strict=True))


PILES = pile_areas(FIGHT_PILES)


def card_areas(count: int, room: Area = HAND) -> list[Area]:
    """None covers another. More cards are narrower, and then shorter, in rows."""
    rows = 1 if count <= 7 else math.ceil(count / 5)
    columns, gap = math.ceil(count / rows), 8 if rows == 1 else 4 if rows < 4 else 2
    width = min(CARD.width + 6 * (rows > 1), (room.width + gap) / max(1, columns) - gap)
    height = min(CARD.height, (room.height + gap) / rows - gap)
    left = room.centre[0] - ((width + gap) * columns - gap) / 2
    return [
        Area(left + (width + gap) * column, room.y + (height + gap) * row, width, height)
        for row, column in (divmod(at, columns) for at in range(count))
    ]


def columns_of(fight: Fight, earlier: tuple[int, ...] = ()) -> tuple[int, ...]:
    """The place in each column. Once all are taken, a newcomer gets that of one who has fallen."""
    columns = [*earlier]
    for place in range(max(earlier, default=0) + 1, len(fight._fighters)):
        free = (at for at, each in enumerate(columns) if not fight._fighters[each]["health"])
        if len(columns) < MAX_ENEMIES:
            columns.append(place)
        elif fight._fighters[place]["health"]:
            columns[next(free)] = place
    return tuple(columns)


def enemy_areas(fight: Fight) -> list[tuple[Area, Area]]:
    """Each column, and where its intent goes. Room is kept for any who may be summoned."""
    design, here = fight.design, {each["id"] for each in fight._fighters[1:]}
    may_grow = any(
        effect.type == "summon"
        for path, effects in design._effect_lists()
        if not path.startswith("enemies.") or path.split(".")[1] in here
        for effect in effects
    )
    count = MAX_ENEMIES if may_grow else len(fight._fighters) - 1
    if count == 1:
        return [(ENEMY, INTENT)]
    columns = side_by_side(ENEMIES, count, 4)
    return [(each, each._replace(height=84).grown(-3 if count > 3 else -4)) for each in columns]

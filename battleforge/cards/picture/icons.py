"""The signs for effects, floors and relics."""

from collections.abc import Iterable, Iterator

from battleforge.cards.model.effects import Effect
from battleforge.core.drawing.figures import disc, outline, placed, stroke, symmetric
from battleforge.core.drawing.palette import GOLD, GREEN, LIGHT, RED, SKY
from battleforge.core.drawing.shapes import Circle, Rect, Shape, Style

COLOURS = {
    "hit": RED,
    "damage": "#ffab70",
    "block": SKY,
    "strength": GOLD,
    "vulnerable": "#f79ad3",
    "weak": GREEN,
    "lose_hp": "#c9a2ff",
    "heal": GREEN,
    "energy": GOLD,
    "status": "#c9a2ff",
    "rest": "#ffab70",
}
_SAME_AS = {"fight": "hit", "script": "status"}


def icon(kind: str, x: float, y: float, size: float, colour: str = "") -> Iterator[Shape]:
    """For a type of effect or a kind of floor."""
    kind = _SAME_AS.get(kind, kind)
    return placed(_shapes(kind, colour or COLOURS.get(kind, LIGHT)), x, y, size / 20)


def icon_row(
    effects: Iterable[Effect], x: float, y: float, size: float, most: int, colour: str = ""
) -> Iterator[Shape]:
    """One for each type, centred on a point."""
    kinds = [*dict.fromkeys(_SAME_AS.get(each.type, each.type) for each in effects)][:most]
    for position, kind in enumerate(kinds):
        yield from icon(kind, x + 1.3 * size * (position - (len(kinds) - 1) / 2), y, size, colour)


def _shapes(kind: str, colour: str) -> list[Shape]:
    line = Style(None, colour, 2.2)

    def strokes(*lines: str) -> list[Shape]:
        return [stroke(colour, 2.2, points) for points in lines]

    card = Rect(-7, -9, 14, 18, line)
    match kind:
        case "hit":
            return [
                outline(colour, "-5,2 5,-9 10,-10 9,-5 -2,5"),
                *strokes("-8,0 0,8", "-4,4 -9,9"),
            ]
        case "damage":
            return [symmetric(colour, "0,-11 3,-4 10,-6 5,1 9,8 2,5 0,11")]
        case "block":
            return [symmetric(colour, "0,-10 9,-7 8,4 0,10")]
        case "strength":
            return [symmetric(colour, "0,-10 9,0 4,0 4,10")]
        case "vulnerable":
            return [Circle(0, 0, 8, line), disc(colour, 0, 0, 3)]
        case "weak":
            return [symmetric(colour, "4,-10 4,0 9,0 0,10")]
        case "lose_hp":
            return [outline(colour, "0,-10 5.6,0 -5.6,0"), disc(colour, 0, 3.4, 6.5)]
        case "heal":
            return [symmetric(colour, "3,-9 3,-3 9,-3 9,3 3,3 3,9")]
        case "energy":
            return [outline(colour, "3,-11 -7,2 -1,2 -3,11 7,-2 1,-2")]
        case "status":
            return [symmetric(colour, "0,-11 3,-3 10,0 3,3 0,11")]
        case "summon":
            return [disc(colour, 0, -5, 4.5), symmetric(colour, "4,1 8,4 9,10")]
        case "rest":
            flame = "1,-11 7,-2 6,4 0,7 -6,4 -7,-1 -4,-5 -2,-2"
            return [outline(colour, flame), *strokes("-8,10 8,10")]
        case "add_card":
            return [card, *strokes("-3,0 3,0", "0,-3 0,3")]
        case "move_card":
            return [card, *strokes("-2,-4 2,0 -2,4")]
        case "upgrade_card":
            return [card, *strokes("-3,2 0,-2 3,2")]
        case "remove":
            return [card, *strokes("-3,-3 3,3", "3,-3 -3,3")]
    return [Rect(-8, -9, 10, 14, line), Rect(-2, -4, 11, 14, Style(colour))]

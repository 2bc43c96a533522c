"""The small drawings of the scene, each about its own origin."""

from battleforge.core.drawing.colours import ORANGE
from battleforge.core.drawing.figures import outline, symmetric
from battleforge.core.drawing.palette import GOLD, INK, LIGHT, RED
from battleforge.core.drawing.shapes import Circle, Line, Rect, Shape, Style

Figure = tuple[Shape, ...]

_MOSS, _STEEL = "#7fd069", "#d5dce6"

ICONS: dict[str, Figure] = {
    "monster": (
        symmetric(_MOSS, "4,-5 10,-9 7,2 3,8"),
        Circle(-3, -1, 1.6, Style(INK)),
        Circle(3, -1, 1.6, Style(INK)),
        Rect(-2.5, 3.5, 5, 1.5, Style(INK)),
    ),
    "trap": (outline(_STEEL, "-9,8 -6,-5 -3,5 0,-8 3,5 6,-5 9,8"),),
    "decoration": (symmetric(RED, "6,-8 6,9 0,4"), Rect(-8, -9, 16, 2.5, Style(GOLD))),
    "utility": (
        symmetric("#c58b4b", "6,-7 9,-3 9,7"),
        Rect(-9, -2, 18, 1.5, Style(INK)),
        Rect(-2, -3, 4, 5, Style(GOLD)),
    ),
}
GATE: Figure = (
    symmetric("#7d889b", "10,-32 26,-22 32,-4 32,30"),
    symmetric(INK, "7,-24 19,-16 23,-2 23,30"),
    *(Line(((x, -19), (x, 2)), Style(None, "#7d889b", 2.5)) for x in (-13, -4.5, 4.5, 13)),
    Line(((-20, -7), (20, -7)), Style(None, "#7d889b", 2.5)),
)
CRYSTAL: Figure = (
    Circle(0, -2, 32, Style("#ffa23524")),
    symmetric("#7d889b", "12,24 20,31"),
    symmetric(ORANGE.body, "0,-30 17,-8 0,24"),
    outline("#ffd08f", "0,-30 -6,-8 0,24 -17,-8"),
)
ADVENTURER: Figure = (
    Line(((4, 3), (9, -9)), Style(None, LIGHT, 1.8)),
    symmetric("#5b8cff", "3.5,-4 6.5,11"),
    Circle(0, -7, 4.6, Style("#f3d3b0", INK)),
    symmetric("#2451c4", "0,-14 5,-8"),
)

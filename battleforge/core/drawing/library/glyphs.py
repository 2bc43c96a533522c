"""The figures on tokens. Each is drawn about its origin, for a plate of radius 50."""

from collections.abc import Iterator
from functools import lru_cache

from battleforge.core.drawing.figures import (
    disc,
    outline,
    paired,
    placed,
    stroke,
    symmetric,
    turned,
)
from battleforge.core.drawing.shapes import Image, Shape, Style, Text

RADIUS = 50
INK, GAP = "ink", "gap"  # they stand for a team's lettering and the colour of its plate

Figure = tuple[Shape, ...]

_SWORD = (
    symmetric(INK, "0,-46 7,-35 6,17"),
    stroke(INK, 7, "-15,19 15,19"),
    stroke(INK, 7, "0,19 0,36"),
    disc(INK, 0, 38, 6),
)
_THIN_SWORD = (symmetric(INK, "0,-46 5,-36 4,20 12,20 12,27 3.5,27 3.5,43"),)
_PIKE = (stroke(INK, 5, "0,-16 0,38"), symmetric(INK, "0,-44 8,-22 3,-14"))
_RIFLE = (
    outline(INK, "-45,-4 -24,-6 -20,-11 22,-11 22,-7 46,-7 46,-1 22,-1 22,3 -22,5 -43,15"),
    outline(INK, "0,2 10,2 15,21 5,23"),
    outline(INK, "-17,2 -8,2 -12,18 -21,16"),
    stroke(INK, 4, "36,-6 36,-13"),
)

ROUND_GLYPHS: dict[str, Figure] = {
    "axe": turned(
        28,
        stroke(INK, 7, "-6,-37 -6,39"),
        outline(INK, "-19,-27 4,-26 20,-37 28,-25 30,-13 27,0 18,11 12,-3 3,-10 -19,-12"),
    ),
    "banner": (
        stroke(INK, 6, "-20,-33 -20,36"),
        outline(INK, "-15,-31 0,-34 14,-28 34,-29 22,-12 37,5 14,7 0,1 -15,4"),
        disc(GAP, 3, -14, 7),
    ),
    "bat": (
        symmetric(INK, "0,-12 4,-12 9,-24 11,-6 20,-11 27,-27 40,-14 45,10 34,3 27,17 17,11 0,31"),
        *paired(disc(GAP, 4.5, -3, 2.6)),
    ),
    "book": (
        *paired(outline(INK, "2,-18 14,-26 35,-24 35,22 15,20 2,28")),
        *paired(stroke(GAP, 3.5, "11,-11 27,-13"), stroke(GAP, 3.5, "11,1 27,-1")),
    ),
    "bow": turned(
        -40,
        stroke(INK, 7, "-9,-39 3,-31 13,-17 17,0 13,17 3,31 -9,39"),
        stroke(INK, 2.5, "-9,-39 -22,0 -9,39"),
        stroke(INK, 4.5, "-36,0 30,0"),
        outline(INK, "26,-9 45,0 26,9"),
    ),
    "chalice": (
        symmetric(INK, "25,-29 24,-10 16,3 5,9 5,23 19,30 19,35"),
        stroke(GAP, 4.5, "0,-22 0,-3"),
        stroke(GAP, 4.5, "-8,-14 8,-14"),
    ),
    "crown": (
        symmetric(INK, "0,-27 14,-1 32,-17 26,16"),
        stroke(INK, 7, "-23,25 23,25"),
        disc(INK, 0, -30, 6),
        *paired(disc(INK, 33, -19, 5.5)),
    ),
    "dagger": turned(
        205,
        outline(INK, "5,-43 11,-24 10,-6 6,8 -7,8 -5,-8 -2,-26"),
        stroke(INK, 6, "-16,7 -10,13 10,13 16,7"),
        stroke(INK, 8, "0,14 0,33"),
    ),
    "flame": (
        outline(
            INK, "2,-43 15,-24 16,-10 24,-19 30,4 27,22 15,35 -13,35 -26,24 -30,6 -20,-17 -13,-6"
        ),
        outline(INK, "2,-43 8,0 -14,0 -11,-24"),
        outline(GAP, "1,0 12,17 10,30 0,36 -10,30 -11,18"),
    ),
    "giant": (
        *placed(
            [
                disc(INK, 0, -27, 9),
                symmetric(INK, "12,-20 25,-14 31,3 29,15 21,14 20,0 15,-2 15,14 20,37 5,37 2,20"),
                stroke(GAP, 3, "-14,9 14,9"),
            ],
            7,
            0,
        ),
        outline(INK, "-24,14 -32,-6 -40,-18 -38,-28 -29,-31 -23,-24 -24,-8 -19,12"),
    ),
    "hat": (
        outline(INK, "-20,16 -8,-22 6,-40 26,-28 11,-25 21,16"),
        symmetric(INK, "20,19 39,23 28,31 0,34"),
        symmetric(GAP, "0,-12 3,-4 10,-1 3,2 0,10"),
    ),
    "helm": (
        symmetric(INK, "0,-37 17,-33 26,-22 28,26 0,38"),
        symmetric(GAP, "21,-11 21,-2 4,0 4,24"),
    ),
    "hood": (
        symmetric(INK, "0,-42 17,-28 27,-6 27,14 33,24 0,39"),
        symmetric(GAP, "0,-20 13,-10 18,6 0,25"),
        *paired(outline(INK, "2,1 13,-4 11,5 4,6")),
    ),
    "horns": (
        symmetric(INK, "0,-21 13,-17 21,-5 22,24 10,36 8,15 0,20"),
        *paired(outline(INK, "17,-12 27,-19 25,-38 37,-23 37,-8 21,4")),
        *paired(outline(GAP, "3,4 16,-2 15,8 4,11")),
    ),
    "horse": (
        outline(
            INK,
            "-27,33 -27,2 -19,-19 -5,-30 0,-42 7,-30 17,-23 37,2 33,12 24,12 15,3 5,1 9,14 21,33",
        ),
        disc(GAP, 11, -15, 3.5),
        stroke(GAP, 2.5, "-8,-20 -16,-4 -18,20"),
    ),
    "hound": (
        outline(
            INK,
            "-36,18 -27,-8 -24,-37 -10,-21 -3,-36 5,-18 15,-12 40,-5 39,4 31,7 28,13 24,7 8,10 "
            "31,20 26,26 2,24 -6,38 -16,27 -24,31",
        ),
        outline(GAP, "-1,-10 11,-6 3,-2"),
    ),
    "ogre": (
        symmetric(INK, "0,-35 14,-32 22,-18 39,-23 28,-3 31,16 22,32 0,36"),
        *paired(outline(GAP, "4,-9 18,-15 15,-4 6,-3")),
        symmetric(GAP, "10,17 17,3 21,17 17,24"),
    ),
    "pike": (
        *_PIKE,
        *paired(stroke(INK, 5, "20,-8 20,32")),
        *paired(outline(INK, "20,-36 27,-16 20,-6 13,-16")),
    ),
    "shield": (
        symmetric(INK, "0,-36 29,-28 28,5 18,26 0,40"),
        symmetric(GAP, "0,-14 4,-14 4,-21 15,-21 15,-7 10,-3 11,18 4,18 4,8 0,5"),
    ),
    "skull": (
        symmetric(INK, "0,-36 18,-31 29,-17 29,6 18,17 17,33"),
        *paired(disc(GAP, 12, -5, 8.5), stroke(GAP, 3, "6,24 6,34")),
        symmetric(GAP, "0,5 5,15"),
    ),
    "sword": turned(40, *_SWORD),
    "swords": paired(*turned(42, *_THIN_SWORD)),
}

# Machines and modern troops are wide, and have a square plate.
SQUARE_GLYPHS: dict[str, Figure] = {
    "bug": (
        symmetric(INK, "0,-25 8,-21 9,-12 5,-8 14,2 14,20 0,37"),
        *paired(
            stroke(INK, 4.5, "6,-21 14,-29 7,-38"),
            stroke(INK, 4.5, "8,-3 25,-10 32,-26"),
            stroke(INK, 4.5, "12,7 30,6 38,15"),
            stroke(INK, 4.5, "12,16 24,23 28,37"),
        ),
        stroke(GAP, 2.5, "0,2 0,26"),
    ),
    "chevrons": (
        symmetric(INK, "0,-39 29,-20 29,-7 0,-26"),
        symmetric(INK, "0,-19 29,0 29,13 0,-6"),
        symmetric(INK, "0,1 29,20 29,33 0,14"),
    ),
    "cross": (symmetric(INK, "11,-32 11,-11 32,-11 32,11 11,11 11,32"),),
    "helicopter": (
        outline(
            INK, "-43,-18 -36,-18 -31,-6 -8,-8 -2,-14 20,-14 34,-3 38,8 31,15 0,15 -12,4 -40,1"
        ),
        outline(GAP, "16,-9 20,-9 30,-1 31,3 16,3"),
        stroke(INK, 4.5, "-24,-26 40,-26"),
        stroke(INK, 5, "8,-26 8,-14"),
        stroke(INK, 4, "-6,26 32,26 37,22"),
        stroke(INK, 3.5, "4,15 2,26 24,26 22,15"),
    ),
    "howitzer": (
        *turned(
            -38, outline(INK, "-20,-9 14,-8 14,-5 40,-5 40,-8 48,-8 48,6 40,6 40,3 14,3 14,6 -20,7")
        ),
        stroke(INK, 7, "-4,14 -36,31"),
        disc(GAP, 2, 17, 20),
        disc(INK, 2, 17, 17),
        disc(GAP, 2, 17, 6),
    ),
    "jeep": (
        outline(INK, "-40,-8 -16,-8 -11,0 6,0 10,-8 37,-6 41,0 41,15 -40,15"),
        stroke(INK, 4.5, "14,-7 6,-25"),
        stroke(INK, 4.5, "-28,-8 -28,-24"),
        stroke(INK, 5, "-37,-25 -11,-30"),
        *paired(disc(GAP, 22, 18, 15), disc(INK, 22, 18, 12), disc(GAP, 22, 18, 4)),
    ),
    "plane": turned(45, symmetric(INK, "0,-46 6,-34 7,-12 40,10 40,18 7,9 5,27 17,37 17,42 0,38")),
    "rifle": turned(-35, *_RIFLE),
    "rocket": turned(
        45,
        symmetric(INK, "0,-48 9,-34 11,-20 11,8 22,22 22,32 9,24"),
        stroke(GAP, 3.5, "-11,-20 11,-20"),
        symmetric(INK, "6,29 0,48"),
    ),
    "ship": (
        outline(INK, "-42,6 -24,6 -24,-6 -12,-6 -12,-18 8,-18 10,6 43,2 30,25 -35,25"),
        stroke(INK, 4, "-3,-18 -3,-33"),
        stroke(INK, 5, "17,2 19,-5 34,-12"),
    ),
    "soldier": (
        symmetric(INK, "0,-37 15,-33 24,-22 26,-11 32,-7 32,-3"),
        symmetric(INK, "17,1 15,12 7,19 28,25 34,37"),
    ),
    "tank": (
        outline(INK, "-24,-6 -20,-22 4,-22 12,-6"),
        stroke(INK, 6, "4,-15 40,-17"),
        outline(INK, "-36,-3 28,-3 40,7 -41,7"),
        stroke(INK, 18, "-30,19 29,19"),
        *(disc(GAP, x, 19, 4.5) for x in (-28, -9, 9, 27)),
    ),
    "walker": (
        symmetric(INK, "13,-35 20,-26 18,-5 8,4"),
        symmetric(GAP, "12,-23 9,-15"),
        *paired(
            outline(INK, "23,-31 37,-31 37,-10 33,-10 33,0 27,0 27,-10 23,-10"),
            stroke(INK, 8, "7,0 20,14 15,32"),
            stroke(INK, 6, "10,35 28,35"),
        ),
    ),
}
GLYPHS = ROUND_GLYPHS | SQUARE_GLYPHS


@lru_cache(maxsize=256)
def glyph(name: str, ink: str, plate: str) -> Figure:
    return tuple(_coloured(GLYPHS[name], {INK: ink, GAP: plate}))


def _coloured(figure: Figure, colours: dict[str | None, str]) -> Iterator[Shape]:
    for shape in figure:
        if not isinstance(shape, Text | Image):
            fill, line, width = shape.style
            yield shape._replace(style=Style(colours.get(fill), colours.get(line), width))

"""The pictures of terrain. Each figure is drawn about its origin, for a tile 100 wide."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from battleforge.core.drawing.colours import mixed
from battleforge.core.drawing.figures import disc, outline, paired, placed, stroke, symmetric
from battleforge.core.drawing.shapes import Shape, Style

SIDE = 100
SHADE, SHINE = "#10141b38", "#ffffff50"
STONE, DARK_STONE, DOORWAY = "#e2ddd0", "#a49e92", "#3a3340"

Figure = tuple[Shape, ...]
Family = Literal["", "water", "road", "place", "wall"]
Band = tuple[str, float]  # a colour and a width


@dataclass(frozen=True, eq=False)
class Look:
    colour: str
    figures: tuple[Figure, ...] = ((),)  # each tile has one of them
    family: Family = ""  # tiles of one family join up
    rim: tuple[Band, ...] = ()  # along the sides where its family ends, the widest first
    track: tuple[Band, ...] = ()  # from the centre to each side where a road goes on
    teeth: Band | None = None  # battlements, along the same sides
    is_solid: bool = False  # whether it says that nobody can enter
    other_colour: str | None = None  # for the dark squares of a chessboard


class Land(NamedTuple):
    """The open ground of a game, which also gives the colours of what stands on it."""

    colour: str
    marks: tuple[Figure, ...] = ((),)
    leaves: tuple[str, str] = ("#356b42", "#56935a")
    road: tuple[Band, ...] = (("#a08a5e", 40), ("#e3d2a4", 31))


def _scattered(*marks: Figure) -> tuple[Figure, ...]:
    """Small marks at a few places, and on about half of the tiles."""
    places = ((-18, 20), (20, -14), (12, 24), (-20, -18))
    return (*(_at(marks[n % len(marks)], (*at, 1)) for n, at in enumerate(places)), (), (), ())


def _at(figure: Iterable[Shape], *places: tuple[float, float, float]) -> Figure:
    """A copy at each x, y and scale."""
    figure = tuple(figure)
    return tuple(shape for place in places for shape in placed(figure, *place))


def _tuft(colour: str) -> Figure:
    return (stroke(colour, 2.5, "-8,-4 -4,4 0,-7 3,4 8,-3"),)


def _crack(colour: str) -> Figure:
    return (stroke(colour, 2.5, "-14,-8 -5,-2 -3,7 -5,-2 6,-4 14,3"),)


_FLOWERS = (disc("#fdfbf0", -7, 2, 3), disc("#fdfbf0", 6, -5, 3), disc("#b79ad8", 6, 7, 3))
_BONE = (stroke("#d9cdb4", 3.5, "-9,5 9,-5"), stroke("#d9cdb4", 3.5, "-5,-7 6,7"))
_EMBERS = (disc("#ff9a62", -5, 2, 2.2), disc("#6e6c7c", 7, -4, 3.5))
_PAVED = (("#efe9d2", 46), ("#62666e", 38), ("#f3e9b8", 2.5))

PLAIN_LAND = Land("#dde3c3")
LANDS = {
    "grass": Land("#a8d07c", _scattered(_tuft("#7fb05a")), ("#1f5c3c", "#35804c")),
    "plain": Land(
        "#dcd09c",
        _scattered((stroke("#c0b27a", 2.5, "-12,-3 4,-3"), stroke("#c0b27a", 2.5, "-3,4 12,4"))),
        ("#55682f", "#7b9142"),
        _PAVED,
    ),
    "field": Land("#b9d2bd", _scattered(_FLOWERS, _tuft("#8fb39b")), ("#93363c", "#d0684e")),
    "floor": Land("#a8957a", _scattered(_crack("#86745d"), _crack("#86745d"), _BONE)),
    "ash": Land("#9b99a8", _scattered(_crack("#7f7d8e"), _EMBERS), ("#45424f", "#625e70"), _PAVED),
    "sand": Land("#f0dba4", _scattered((stroke("#d6b977", 3, "-15,4 -4,-3 5,-2 15,4"),))),
    "snow": Land("#eaf1f6", _scattered((stroke("#bfd2e2", 3, "-15,4 -4,-3 5,-2 15,4"),))),
}


def _pines(land: Land) -> tuple[Figure, ...]:
    dark, light = land.leaves
    pine = (
        symmetric(dark, "0,-28 12,-8 7,-8 18,14 3,14 3,21"),
        outline(light, "0,-28 0,14 -18,14 -7,-8 -12,-8"),
    )
    return (
        _at(pine, (-19, -10, 0.9), (19, -12, 1), (-1, 18, 1.1)),
        _at(pine, (2, -16, 1), (-21, 12, 0.95), (19, 16, 1)),
    )


def _trees(land: Land) -> tuple[Figure, ...]:
    dark, light = land.leaves
    crown = "-21,6 -23,-4 -16,-11 -13,-19 -3,-23 8,-21 14,-13 22,-7 22,4 14,12 0,14 -12,13"
    lit = "-21,-4 -15,-10 -12,-18 -3,-22 7,-20 12,-13 8,-5 -1,-4 -6,2 -16,2"
    tree = (stroke("#54402e", 6, "0,8 0,23"), outline(dark, crown), outline(light, lit))
    return (
        _at(tree, (-19, -15, 1), (19, -12, 1.05), (-3, 16, 1.15)),
        _at(tree, (4, -19, 1.1), (-20, 12, 1.05), (21, 17, 0.95)),
    )


_HILL = (
    outline("#7f9448", "-36,12 -26,2 -17,-8 -9,-13 0,-15 9,-13 17,-8 26,2 36,12 0,15"),
    outline("#dbe08f", "-36,12 -26,2 -17,-8 -9,-13 0,-15 8,-13 12,-7 8,3 -4,10 -18,13"),
)
_PEAK = (
    outline("#6b5544", "0,-28 30,22 -30,22"),
    outline("#a68a68", "0,-28 -3,-4 6,6 0,22 -30,22"),
    outline("#f7f3e8", "0,-28 10,-11 3,-14 -2,-8 -5,-14 -10,-11"),
)
_COTTAGE = (
    outline("#fbf3dc", "-16,-2 16,-2 16,18 -16,18"),
    outline("#b5442f", "-21,0 -12,-18 12,-18 21,0"),
    outline(DOORWAY, "-4,6 4,6 4,18 -4,18"),
)
_TOWN: Figure = (
    outline(SHADE, "-36,34 -36,28 42,28 42,38 -30,38"),
    outline("#7d8ba1", "-10,-38 18,-38 18,32 -10,32"),
    outline("#f4f1e8", "-37,-14 -6,-14 -6,32 -37,32"),
    outline("#b9614a", "10,4 24,-8 38,4 38,32 10,32"),
    *(stroke("#4d5a70", 4.5, f"-29,{y} -14,{y}") for y in (-4, 8, 20)),
    *(stroke("#e4edf7", 4.5, f"-1,{y} 10,{y}") for y in (-28, -17)),
    stroke("#f4e3c0", 6, "19,14 29,14"),
)
_TURRET = symmetric(STONE, "3,-22 3,-16 7,-16 7,-22 13,-22 13,-9 10,-6 11,32")._replace(
    style=Style(STONE, "#5d5a5c", 2)
)
_ARCH = "0,-14 8,-11 13,-3 13,20"
_FORT: Figure = (
    outline(SHADE, "-38,28 42,28 44,38 -34,38"),
    stroke(DOORWAY, 2.5, "0,-6 0,-38"),
    outline("#5a4fa0", "1,-38 18,-32 1,-25"),
    outline("#7f7b78", "-26,-8 26,-8 26,32 -26,32"),
    *paired(*_at([_TURRET], (26, 0, 1))),
    *_at([symmetric(DOORWAY, _ARCH)], (0, 18, 0.7)),
)
_GATE: Figure = (
    outline(DARK_STONE, "-40,-36 40,-36 40,40 -40,40"),
    *_at([symmetric(DOORWAY, _ARCH)], (0, 2, 1.9)),
    *(stroke("#d9b45a", 3, f"{x},-16 {x},30") for x in (-12, 0, 12)),
    *(stroke("#d9b45a", 3, f"-21,{y} 21,{y}") for y in (-2, 14)),
    *paired(*_at([_TURRET], (35, -2, 1.1))),
)
_TOWER: Figure = (
    outline("#3d4254", "-42,-42 42,-42 42,42 -42,42"),
    symmetric("#aab4c8", "0,-34 15,36 8,36 0,-4"),
    stroke("#aab4c8", 3, "-6,0 8,14 -10,14 11,32"),
    *paired(stroke("#5fe6e0", 3.5, "14,-35 19,-24 14,-13")),
    disc("#5fe6e0", 0, -24, 6.5),
)
_PIT = "-34,-4 -26,-21 -9,-29 12,-28 29,-17 35,2 26,21 6,28 -16,25 -29,14"
_CRATER: Figure = (
    outline(
        "#c4c1cb",
        "-46,-8 -33,-17 -34,-35 -15,-32 2,-44 15,-32 37,-33 35,-15 47,4 34,15 31,35 11,32 -6,43 "
        "-17,30 -38,29 -35,10",
    ),
    outline("#3f3c4d", _PIT),
    *_at([outline("#6f6a7c", _PIT)], (4, 7, 0.72)),
)
_BOULDER = (
    outline("#554a42", "-18,12 -15,-6 -2,-15 13,-8 19,11 2,15"),
    outline("#cbbda6", "-18,10 -15,-6 -2,-15 12,-8 3,3"),
)
_MASONRY: Figure = (
    stroke("#565c6b", 2.5, "-48,-17 48,-17"),
    stroke("#565c6b", 2.5, "-48,17 48,17"),
    *paired(stroke("#565c6b", 2.5, "22,-17 22,17")),
    stroke("#565c6b", 2.5, "0,-42 0,-17"),
    stroke("#565c6b", 2.5, "0,17 0,42"),
)
_FACET = (
    outline("#4b4152", "-24,8 -12,-16 12,-20 26,2 8,18"),
    outline("#5b5062", "-24,8 -12,-16 12,-20 2,0"),
)
_REEDS = (stroke("#3f5e3a", 3, "-9,-10 -4,8 0,-16 4,8 10,-8"), stroke("#8fc3c0", 4, "-15,10 15,10"))


def _waves(colour: str) -> tuple[Figure, ...]:
    wave = (stroke(colour, 3, "-16,2 -8,-3 0,2 8,-3 16,2"),)
    return _at(wave, (-9, -15, 1), (10, 16, 1)), _at(wave, (9, -12, 1), (-8, 18, 0.8))


@cache
def looks_on(land: Land) -> Mapping[str, Look]:
    """Every named look, as it is drawn in a game with this open ground."""

    def tinted(colour: str, share: float) -> str:
        return mixed(land.colour, colour, share)

    bank = ((SHINE, 13), (tinted("#f3e6b8", 0.6), 7))
    stones = _at(
        (disc("#5f8f9c", 1, 3, 9), disc(STONE, 0, 0, 8.5)),
        (-27, 3, 1),
        (-9, -4, 1),
        (9, 4, 1),
        (27, -3, 1),
    )
    return {
        **{name: Look(each.colour, each.marks) for name, each in LANDS.items()},
        "pines": Look(tinted(land.leaves[1], 0.4), _pines(land)),
        "trees": Look(tinted("#6f7a45", 0.3), _trees(land)),
        "hills": Look(tinted("#b4ad5c", 0.7), (_at(_HILL, (9, -15, 0.95), (-4, 14, 1.15)),)),
        "mountains": Look(tinted("#9c8060", 0.4), (_at(_PEAK, (17, -8, 0.9), (-10, 8, 1.1)),)),
        "swamp": Look(tinted("#5f8468", 0.7), (_at(_REEDS, (-15, -12, 1), (14, 16, 1)),)),
        "rubble": Look(
            tinted("#4a4038", 0.2),
            (_at(_BOULDER, (16, -20, 0.85), (-17, 0, 1.15), (20, 22, 0.7), (-10, 31, 0.4)),),
        ),
        "crater": Look(tinted("#4a4858", 0.25), (_CRATER,)),
        "village": Look(
            tinted("#ecd9a0", 0.65), (_at(_COTTAGE, (15, -16, 0.9), (-12, 13, 1.1)),), "place"
        ),
        "town": Look(tinted("#b8bcc4", 0.7), (_TOWN,), "place"),
        "fort": Look(tinted("#c9bfa4", 0.7), (_FORT,), "place"),
        "road": Look(tinted("#000000", 0.01), family="road", track=land.road),
        "bridge": Look("#58a8d8", family="road", track=(("#54402e", 54), ("#c9a36b", 42))),
        "river": Look("#4f9fd6", _waves("#b5e0f5"), "water", bank),
        "ford": Look("#9ad3e0", (stones,), "water", bank),
        "sea": Look("#2f7f9e", _waves("#7cc0d2"), "water", bank),
        "lava": Look("#c23b22", _waves("#ffd166"), rim=(("#4a2a28", 7),)),
        "gate": Look("#8a8f9c", (_GATE,), "wall"),
        "wall": Look(
            "#6f7686",
            (_MASONRY,),
            "wall",
            (("#3f4452", 24), ("#cfd0d2", 9)),
            teeth=("#cfd0d2", 21),
            is_solid=True,
        ),
        "rock": Look(
            "#3b3242",
            (_at(_FACET, (-8, -8, 1)), _at(_FACET, (12, 10, 0.8)), (), _at(_FACET, (-10, 14, 0.6))),
            "wall",
            (("#271f2c", 17), ("#6d5c58", 9)),
            is_solid=True,
        ),
        "tower": Look("#272b38", (_TOWER,), is_solid=True),
    }

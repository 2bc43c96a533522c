"""The hero and the enemies. Each stands on its origin, and is at most 120 high and 140 wide."""

from collections.abc import Callable
from functools import cache

from battleforge.cards.model.encounter import Encounter
from battleforge.core.drawing.colours import ORANGE, mixed
from battleforge.core.drawing.figures import (
    disc,
    outline,
    paired,
    placed,
    stroke,
    symmetric,
    turned,
)
from battleforge.core.drawing.library.words import suggested
from battleforge.core.drawing.palette import GOLD, INK, LIGHT, RED
from battleforge.core.drawing.shapes import Rect, Shape, Style

Figure = tuple[Shape, ...]

_STEEL, _DARK_STEEL = "#d5dce6", "#8794a8"
_HIDES = "#4f7be8", "#d9674a", "#a06ad9", "#3fae9b", "#9aae45", "#d96aa6", "#c9a05a", "#8d9bb3"

HERO_FIGURE: Figure = (
    outline("#b8650f", "-20,-80 14,-80 22,-8 -40,-8"),
    Rect(-16, -34, 12, 34, Style(_DARK_STEEL)),
    Rect(4, -34, 12, 34, Style(_DARK_STEEL)),
    symmetric(ORANGE.body, "12,-82 25,-74 19,-46 22,-28"),
    Rect(-19, -48, 38, 6, Style(ORANGE.edge)),
    outline(RED, "-2,-112 -10,-124 -28,-116 -14,-108"),
    symmetric(_STEEL, "7,-114 15,-106 15,-86 8,-80"),
    Rect(-5, -101, 20, 5, Style(INK)),
    stroke(_DARK_STEEL, 9, "20,-70 38,-56"),
    outline(LIGHT, "37,-64 50,-116 56,-122 58,-113 45,-62"),
    stroke(GOLD, 4, "31,-65 52,-60"),
    *placed([symmetric(_STEEL, "0,-22 18,-16 16,8 0,22")], -22, -54),
    *placed([symmetric("#b8650f", "0,-22 18,-16 16,8 0,22")], -22, -54, 0.68),
)


def _eyes(y: float, scale: float = 1) -> Figure:
    eyes = *paired(outline(GOLD, "30,-10 7,0 12,8 27,4")), disc(INK, -19, 1, 3), disc(INK, 16, 2, 3)
    return tuple(placed(eyes, 0, y, scale))


def _teeth(y: float, length: float, *places: float) -> Figure:
    return tuple(outline(LIGHT, f"{x - 5},{y} {x + 5},{y} {x},{y + length}") for x in places)


def _brute(hide: str, dark: str) -> Figure:
    return (
        *paired(outline(_STEEL, "34,-84 50,-120 16,-98")),
        symmetric(dark, "40,-70 64,-44 68,-14 56,-22 50,-12 44,-30 40,0 16,0 12,-12"),
        disc(hide, 0, -56, 46),
        *_eyes(-70),
        symmetric(INK, "30,-50 24,-32 10,-24"),
        *_teeth(-50, 11, -21, -7, 7, 21),
        *_teeth(-25, -10, -12, 0, 12),
    )


def _bug(hide: str, dark: str) -> Figure:
    legs = "28,-62 56,-78 68,-44", "32,-46 56,-48 62,-4", "24,-32 40,-26 42,-3"
    return (
        *paired(*(stroke(dark, 7, leg) for leg in legs), stroke(dark, 4, "12,-84 22,-108 38,-114")),
        disc(dark, 0, -62, 38),
        stroke(hide, 4, "0,-96 0,-70"),
        *paired(disc(hide, 17, -82, 6)),
        disc(hide, 0, -42, 30),
        *_eyes(-48, 0.75),
        *paired(outline(LIGHT, "18,-24 16,-6 4,0 8,-10 6,-20")),
    )


def _ooze(hide: str, dark: str) -> Figure:
    return (
        symmetric(dark, "30,-40 58,-22 69,-8 66,0"),
        symmetric(
            hide, "10,-100 27,-93 40,-78 47,-56 51,-30 58,-14 50,-6 38,-12 28,-4 14,-10 6,-4"
        ),
        disc(hide, 46, -100, 7),
        disc(dark, 56, -84, 4),
        stroke("#ffffff60", 5, "-33,-74 -24,-86 -12,-91"),
        *_eyes(-62, 0.9),
        symmetric(INK, "10,-44 22,-38 26,-25 12,-31"),
    )


def _spines(hide: str, dark: str) -> Figure:
    spine = outline(dark, "-9,-34 0,-66 9,-34")
    ball = (part for angle in range(-125, 126, 25) for part in turned(angle, spine))
    return (
        *paired(outline(dark, "8,-18 26,-18 30,0 8,0")),
        *placed((*ball, disc(hide, 0, 0, 40)), 0, -52),
        *_eyes(-60, 0.9),
        symmetric(INK, "14,-40 9,-28"),
        *_teeth(-40, 8, -6, 6),
    )


def _giant(hide: str, dark: str) -> Figure:
    return (
        *paired(
            outline(dark, "8,-36 30,-36 34,0 8,0"),
            outline(dark, "38,-96 60,-86 66,-44 46,-44"),
            outline(hide, "42,-48 68,-48 70,-24 60,-16 42,-22"),
        ),
        symmetric(hide, "34,-102 48,-88 36,-52 30,-30"),
        symmetric(dark, "16,-120 23,-110 21,-82 12,-76"),
        *_eyes(-102, 0.6),
        stroke(INK, 3, "-9,-86 9,-86"),
        symmetric(GOLD, "0,-68 8,-57 0,-46"),
        stroke(dark, 6, "-29,-35 29,-35"),
    )


def _ghost(hide: str, dark: str) -> Figure:
    return (
        *paired(outline(dark, "26,-82 56,-70 68,-40 56,-48 54,-32 44,-48 30,-44")),
        symmetric(hide, "0,-120 20,-110 32,-88 34,-56 44,-8 28,-22 20,-4 9,-20 0,-6"),
        symmetric(INK, "0,-104 15,-96 22,-78 14,-58 0,-50"),
        *_eyes(-80, 0.6),
    )


def _beast(hide: str, dark: str) -> Figure:
    return (
        stroke(dark, 8, "48,-56 64,-70 64,-92"),
        *(outline(dark, f"{x},-34 {x + 16},-34 {x + 13},0 {x - 5},0") for x in (-34, -10, 18, 40)),
        outline(dark, "-30,-76 4,-86 10,-76 22,-80 28,-70 48,-64 58,-46 54,-24 -32,-22"),
        *placed(
            (
                symmetric(hide, "14,-28 34,-50 36,-14 42,2 24,18 14,36"),
                *_eyes(-6, 0.85),
                symmetric(INK, "8,12 0,21"),
                *_teeth(30, 12, -8, 8),
            ),
            -26,
            -66,
        ),
    )


_BODIES: dict[str, Callable[[str, str], Figure]] = {
    body.__name__[1:]: body for body in (_brute, _ooze, _bug, _giant, _ghost, _beast, _spines)
}
_BODY_WORDS = {
    "brute": "demon imp goblin orc ogre troll",
    "ooze": "slime slag blob jelly mud",
    "bug": "mite louse spider beetle tick ant crab",
    "giant": "golem titan guardian robot foreman knight",
    "ghost": "wraith spirit spectre shade cultist mage witch",
    "beast": "wolf hound dog rat cat bear boar",
    "spines": "urchin thorn hedgehog cactus burr",
}


def enemy_figure(design: Encounter, enemy: str) -> Figure:
    """Its id may suggest a body. Else that goes by its position in the file, as its colour does."""
    position = [*design.enemies].index(enemy)
    body = next(suggested(enemy, _BODY_WORDS), [*_BODIES][position % len(_BODIES)])
    return _figure(body, _HIDES[position % len(_HIDES)])


@cache
def _figure(body: str, hide: str) -> Figure:
    return _BODIES[body](hide, mixed(hide, INK, 0.32))


def enemy_size(design: Encounter, enemy: str) -> float:
    """From 0.6, to 1 for the one with the most health."""
    healths = {key: max(1, *each.health_range) for key, each in design.enemies.items()}
    return float(0.6 + 0.4 * (healths[enemy] / max(healths.values())) ** 0.4)

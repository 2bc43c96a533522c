"""The fighters, the icons and the face of a card."""

from collections.abc import Iterator

from battleforge.cards.model.effects import EffectType
from battleforge.cards.model.entries import Card
from battleforge.cards.text.descriptions import card_lines
from battleforge.core.drawing.colours import ORANGE
from battleforge.core.drawing.figures import (
    Area,
    fitted,
    outline,
    placed,
    rounded,
    symmetric,
    wrapped,
)
from battleforge.core.drawing.palette import FRAME, GOLD, GREEN, INK, LIGHT, RED, SKY
from battleforge.core.drawing.shapes import Circle, Line, Rect, Shape, Style, Text

CARD = Area(0, 0, 124, 164)
ALTERED = "#b0126b"  # the text of a card whose numbers are not those in the file
KIND_COLOURS = {"attack": "#a8323e", "skill": "#1f6f8b", "power": "#6f42a8"}
EFFECT_COLOURS: dict[EffectType, str] = {
    "hit": RED,
    "block": SKY,
    "strength": GOLD,
    "vulnerable": "#f79ad3",
    "weak": GREEN,
    "lose_hp": "#c9a2ff",
    "draw": LIGHT,
}

_STEEL, _DARK_STEEL, _HIDE, _DARK_HIDE = "#d5dce6", "#8794a8", "#4f7be8", "#2f54b5"

# Each stands on its origin, and is about 120 high.
HERO_FIGURE: tuple[Shape, ...] = (
    outline("#b8650f", "-20,-80 14,-80 22,-8 -40,-8"),
    Rect(-16, -34, 12, 34, Style(_DARK_STEEL)),
    Rect(4, -34, 12, 34, Style(_DARK_STEEL)),
    symmetric(ORANGE.body, "12,-82 25,-74 19,-46 22,-28"),
    Rect(-19, -48, 38, 6, Style(ORANGE.edge)),
    outline(RED, "-2,-112 -10,-124 -28,-116 -14,-108"),
    symmetric(_STEEL, "7,-114 15,-106 15,-86 8,-80"),
    Rect(-5, -101, 20, 5, Style(INK)),
    Line(((20, -70), (38, -56)), Style(None, _DARK_STEEL, 9)),
    outline(LIGHT, "37,-64 50,-116 56,-122 58,-113 45,-62"),
    Line(((31, -65), (52, -60)), Style(None, GOLD, 4)),
    *placed([symmetric(_STEEL, "0,-22 18,-16 16,8 0,22")], -22, -54),
    *placed([symmetric("#b8650f", "0,-22 18,-16 16,8 0,22")], -22, -54, 0.68),
)
ENEMY_FIGURE: tuple[Shape, ...] = (
    outline(_STEEL, "-34,-84 -50,-120 -16,-98"),
    outline(_STEEL, "34,-84 50,-120 16,-98"),
    symmetric(_DARK_HIDE, "40,-70 64,-44 68,-14 56,-22 50,-12 44,-30 40,0 16,0 12,-12"),
    Circle(0, -56, 46, Style(_HIDE)),
    outline(GOLD, "-30,-80 -7,-70 -12,-62 -27,-66"),
    outline(GOLD, "30,-80 7,-70 12,-62 27,-66"),
    Circle(-19, -69, 3, Style(INK)),
    Circle(16, -68, 3, Style(INK)),
    symmetric(INK, "30,-50 24,-32 10,-24"),
    *(outline(LIGHT, f"{x - 5},-50 {x + 5},-50 {x},-39") for x in (-21, -7, 7, 21)),
    *(outline(LIGHT, f"{x - 4},-25 {x + 4},-25 {x},-35") for x in (-12, 0, 12)),
)


def icon(effect: EffectType, x: float, y: float, size: float, colour: str = "") -> Iterator[Shape]:
    colour = colour or EFFECT_COLOURS[effect]
    stroke = Style(None, colour, 2.2)
    shapes: dict[EffectType, list[Shape]] = {
        "hit": [
            outline(colour, "-5,2 5,-9 10,-10 9,-5 -2,5"),
            Line(((-8, 0), (0, 8)), stroke),
            Line(((-4, 4), (-9, 9)), stroke),
        ],
        "block": [symmetric(colour, "0,-10 9,-7 8,4 0,10")],
        "strength": [symmetric(colour, "0,-10 9,0 4,0 4,10")],
        "vulnerable": [Circle(0, 0, 8, stroke), Circle(0, 0, 3, Style(colour))],
        "weak": [symmetric(colour, "4,-10 4,0 9,0 0,10")],
        "lose_hp": [outline(colour, "0,-10 5.6,0 -5.6,0"), Circle(0, 3.4, 6.5, Style(colour))],
        "draw": [Rect(-8, -9, 10, 14, stroke), Rect(-2, -4, 11, 14, Style(colour))],
    }
    return placed(shapes[effect], x, y, size / 20)


def card_face(
    card_id: str, card: Card, is_dim: bool = False, is_altered: bool = False
) -> Iterator[Shape]:
    """Within `CARD`. Its cost and name are at the left, which shows when cards overlap."""
    colour, middle = KIND_COLOURS[card.kind], CARD.width / 2
    yield rounded(CARD, 9, Style(colour, INK, 1.5))
    yield rounded(Area(5, 70, CARD.width - 10, CARD.height - 75), 6, Style("#f6f1e4"))
    yield Circle(16, 16, 12, Style(GOLD, INK, 1.5))
    yield Text(16, 16.5, str(card.cost), 15 if 0 <= card.cost < 100 else 8, INK, bold=True)
    yield Text(32, 16.5, fitted(card.name or card_id, 15, 90), 14, LIGHT, "left", bold=True)
    kinds = list(dict.fromkeys(effect.type for effect in card.effects))[:3]
    for position, kind in enumerate(kinds):
        yield from icon(kind, middle + 30 * (position - (len(kinds) - 1) / 2), 42, 23, LIGHT)
    yield Text(middle, 62, card.kind, 10, "#ffffffcc")
    lines = wrapped(card_lines(card), 12, CARD.width - 12, 5)
    ink = ALTERED if is_altered else INK
    for position, line in enumerate(lines):
        yield Text(middle, 115 + 16 * (position - (len(lines) - 1) / 2), line, 12, ink)
    if is_dim:
        yield rounded(CARD.grown(1), 10, Style(f"{FRAME}a8"))

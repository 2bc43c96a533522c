"""The short marks that stand for lasting effects, on tokens, in previews and in the legend."""

from typing import NamedTuple

from battleforge.core.drawing import palette
from battleforge.tactics.model.effects import NATURES, EffectType

WEAKER, STRONGER = "#ffb3ad", "#ffe9a0"


class Mark(NamedTuple):
    letter: str
    meaning: str
    fill: str = STRONGER
    lettering: str = palette.INK


MARKS: dict[EffectType, Mark] = {
    "shield": Mark("S", "shield", "#bfe0ff"),
    "poison": Mark("P", "poison", "#6a2c91", palette.LIGHT),
    "regenerate": Mark("R", "regeneration", "#0b7a5c", palette.LIGHT),
    "change_attack": Mark("A", "attack"),
    "change_defense": Mark("D", "defense"),
    "change_speed": Mark("M", "speed"),
}


def mark_of(kind: EffectType, value: int) -> tuple[str, str, str]:
    """Its text, fill and lettering."""
    letter, _, fill, lettering = MARKS[kind]
    if NATURES[kind].is_signed:
        return f"{letter}{value:+}", WEAKER if value < 0 else fill, lettering
    return f"{letter}{value}", fill, lettering

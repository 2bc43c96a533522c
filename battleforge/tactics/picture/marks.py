"""The short marks for lasting effects and changed stats: on tokens, in previews, in the legend."""

from typing import NamedTuple

from battleforge.core.drawing import palette
from battleforge.tactics.model.effects import NATURES, EffectType
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.picture.labels import abbreviations
from battleforge.tactics.rules.units import Unit, changed_stats
from battleforge.tactics.text.names import in_words

WEAKER, STRONGER = "#ffb3ad", "#ffe9a0"
OWN_STAT = "#e3d0ff"

Label = tuple[str, str, str]  # text, fill and lettering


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


def mark_of(kind: EffectType, value: int) -> Label:
    letter, _, fill, lettering = MARKS[kind]
    if NATURES[kind].is_signed:
        return f"{letter}{value:+}", WEAKER if value < 0 else fill, lettering
    return f"{letter}{value}", fill, lettering


def own_marks(scenario: Scenario) -> dict[str, Mark]:
    """For each own stat that a script may change."""
    changing = scenario._programs.sets() - scenario._programs.working_stats
    names = {key: in_words(key) for key in scenario.catalog.declared("unit") if key in changing}
    letters = abbreviations(names.values(), 2)
    return {
        key: Mark(letters[name], key.replace("_", " "), OWN_STAT) for key, name in names.items()
    }


def own_mark_of(scenario: Scenario, stat: str, value: int) -> Label:
    """`Po` once `poisoned` is true, `-Po` once it is false, and `Am3` for an `ammo` of 3."""
    letter, _, fill, lettering = own_marks(scenario)[stat]
    if isinstance(scenario.catalog.stats.unit[stat], bool):
        return letter if value else f"-{letter}", fill, lettering
    return f"{letter}{value}", fill, lettering


def unit_marks(scenario: Scenario, unit: Unit) -> list[Label]:
    """A script's change to a built-in stat counts with the lasting effects on that stat."""
    changed = changed_stats(scenario, unit)
    totals = {str(kind): unit.total(kind) for kind in MARKS}
    for stat in changed.keys() - unit.stats.keys():
        totals[f"change_{stat}"] += getattr(unit.base, stat) - changed[stat]
    marks = [mark_of(kind, totals[kind]) for kind in MARKS if totals[kind]]
    shown = changed.keys() - scenario._programs.working_stats
    now = ((stat, value) for stat, value in unit.stats.items() if stat in shown)
    return marks + [own_mark_of(scenario, stat, v) for stat, v in now if isinstance(v, int)]

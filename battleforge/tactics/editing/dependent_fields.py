"""The forms of abilities, weapons and effects, where one field decides which others there are."""

from dataclasses import replace

from battleforge.core.model.fields import Hint, KeyPath, value_at
from battleforge.tactics.model.catalog import WEAPON_KEYS, Ability, Weapon
from battleforge.tactics.model.effects import NATURES, USUAL_TURNS, Effect
from battleforge.tactics.text.effect_text import ability_text, weapon_text

NEW_WEAPON = {
    "melee": {"attack_bonus": 1},
    "missile": {"range": 6, "strength": 4, "to_hit": 3},
}
SIGNED_SPAN = (-6, 6)


def following(document: object, path: KeyPath, value: object) -> dict[KeyPath, object]:
    """The changes that keep an entry whole when this field is set; none if it needs no others."""
    entry, start = value_at(document, path[:-1]), path[:-1]
    match entry, path[-1]:
        case Weapon(), "kind" if value in NEW_WEAPON and value != entry.kind:
            usual = NEW_WEAPON[str(value)]
            return {path: value, **{(*start, key): number for key, number in usual.items()}}
        case Effect(), "type":
            return {start: _retyped(entry, value)}
        case Ability(effect=str()), "effect":
            effect = _retyped(entry.all_effects[0], value)
            return {(*start, "effects"): [effect]} if effect["turns"] else {}
    return {}


def _retyped(effect: Effect, kind: object) -> dict[str, object]:
    nature = next((each for name, each in NATURES.items() if name == kind), NATURES[effect.type])
    turns = {"none": None, "optional": effect.turns, "needed": effect.turns or USUAL_TURNS}
    value = effect.value if nature.is_signed else abs(effect.value)
    return effect.to_data() | {"type": kind, "value": value, "turns": turns[nature.turns]}


def applies(entry: object, key: str | int) -> bool:
    match entry:
        case Ability() if key in ("effect", "value"):
            return entry.effects is None
        case Weapon():
            return not any(key in keys for kind, keys in WEAPON_KEYS.items() if kind != entry.kind)
        case Effect() if key == "turns":
            return entry.lasts
    return True


def hint(entry: object, key: str | int, given: Hint) -> Hint:
    match entry, key:
        case Effect(), "value" if NATURES[entry.type].is_signed:
            return replace(given, span=SIGNED_SPAN)
        case Effect(), "affects":
            return replace(given, unset=f"{entry.usual_side} (as usual)")
    return given


def summary(entry: object) -> str:
    if isinstance(entry, Ability):
        return ability_text(entry)
    return weapon_text(entry) if isinstance(entry, Weapon) else ""


def companions(before: object, after: object) -> dict[str, tuple[str, ...]]:
    """The keys that had to change with another. They count as one change, and go back together."""
    match before, after:
        case Ability(), Ability() if (before.effects is None) != (after.effects is None):
            return {"effects": ("effect", "value")}
        case Weapon(), Weapon() if before.kind != after.kind:
            return {"kind": tuple(key for keys in WEAPON_KEYS.values() for key in keys)}
        case Effect(), Effect() if before.type != after.type:
            return {"type": ("turns",)}
    return {}

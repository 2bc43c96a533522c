"""The forms of abilities, weapons and effects, where one field decides which others there are."""

from dataclasses import replace
from typing import Any

from battleforge.core.model.fields import Hint, KeyPath, fields_of, value_at
from battleforge.tactics.model.effects import NATURES, USUAL_TURNS, Effect
from battleforge.tactics.model.entries import WEAPON_KEYS, Ability, Weapon
from battleforge.tactics.text.effect_text import ability_text, weapon_text

NEW_WEAPON = {
    "melee": {"attack_bonus": 1},
    "missile": {"range": 6, "strength": 4, "to_hit": 3},
}
SIGNED_SPAN = (-6, 6)
# A script starts as the effect that it replaces, where one line says that.
_AS_SCRIPT = {
    "restore_health": "target.health += {}",
    "deal_damage": "damage = max(1, {} - target.defense - target.terrain.defense)",
    "pierce": "damage = {}",
}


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
            return {(*start, "effects"): [effect]} if effect["turns"] or effect["script"] else {}
    return {}


def _retyped(effect: Effect, kind: object) -> dict[str, object]:
    nature = next((each for name, each in NATURES.items() if name == kind), NATURES[effect.type])
    turns = {"none": None, "optional": effect.turns, "needed": effect.turns or USUAL_TURNS}
    data = effect.to_data() | {"type": kind, "turns": turns[nature.turns]}
    if kind == "script":
        script = _AS_SCRIPT.get(effect.type, _usual("script")).format(effect.value)
        affects = effect.affects or (None if effect.is_hostile else effect.side)
        return data | {"value": None, "script": effect.script or script, "affects": affects}
    value = _usual("value") if effect.type == "script" else effect.value
    return data | {"value": value if nature.is_signed else abs(value), "script": None}


def _usual(key: str) -> Any:
    return next(field.hint.initial for field in fields_of(Effect) if field.name == key)


def applies(entry: object, key: str | int) -> bool:
    match entry:
        case Ability() if key in ("effect", "value"):
            return entry.effects is None
        case Weapon():
            return not any(key in keys for kind, keys in WEAPON_KEYS.items() if kind != entry.kind)
        case Effect() if key == "turns":
            return entry.lasts
        case Effect() if key in ("value", "script"):
            return (key == "script") == (entry.type == "script")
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
            is_script = "script" in (before.type, after.type)
            return {"type": ("turns", "value", "script", "affects") if is_script else ("turns",)}
    return {}

"""Turning `[combat]` on and off. Weapons change their shape, and keep what numbers they can."""

import re

from battleforge.core.model.fields import value_at, walk
from battleforge.core.model.file_model import Data, fields_by_key
from battleforge.core.model.own_stats import is_number_stat
from battleforge.core.text.words import listed
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import WEAPON_KEYS, OwnWeapon, Weapon
from battleforge.tactics.model.programs import Programs

_SKIRMISH_KEYS = [key for key in fields_by_key(Weapon) if key not in fields_by_key(OwnWeapon)]


def with_combat(catalog: Catalog, combat: object) -> Data:
    """The tweaks. The keys of skirmish weapons become own stats, but for their effects."""
    weapons = {name: each.to_data() for name, each in catalog.weapons.items()}
    for weapon in weapons.values():
        weapon.pop("effects", None)
    given = {key for weapon in weapons.values() for key in weapon}
    stats = {key: "melee" if key == "kind" else 0 for key in _SKIRMISH_KEYS if key in given}
    return {
        "combat": combat,
        "rules.skirmish": False,
        "stats.weapon": {**catalog.stats.weapon, **stats},
        "weapons": weapons,
    }


def without_combat(catalog: Catalog) -> Data:
    """The tweaks. A weapon is a missile if its own stats say so, and give all that one needs."""
    weapons = {}
    for name, weapon in catalog.weapons.items():
        data = weapon.to_data()
        if isinstance(weapon, OwnWeapon):
            data = {key: value for key, value in data.items() if key not in _SKIRMISH_KEYS}
            data |= _skirmish_keys(catalog, name)
        weapons[name] = data
    stats = {key: each for key, each in catalog.stats.weapon.items() if key not in _SKIRMISH_KEYS}
    return {"combat": None, "stats.weapon": stats, "weapons": weapons}


def _skirmish_keys(catalog: Catalog, weapon: str) -> Data:
    stats, given = catalog.own_stats("weapon", weapon), catalog.weapons[weapon].own
    missile = {key: stats.get(key) for key in WEAPON_KEYS["missile"]}
    if stats.get("kind") == "missile" and all(map(is_number_stat, missile.values())):
        return {"kind": "missile", **missile}
    bonus = {key: given[key] for key in WEAPON_KEYS["melee"] if is_number_stat(given.get(key))}
    return {"kind": "melee", **bonus}


def switch_warning(catalog: Catalog, turns_on: bool) -> str | None:
    """What would be lost or change."""
    sentences = []
    if not turns_on:
        sentences.append("The formulas of this combat go, and a hit deals attack less defense.")
        if not any(each.bounds("attack").highest for each in catalog.archetypes.values()):
            sentences.append("Every archetype has 0 attack for now.")
        if lost := [key for key in catalog.stats.weapon if key in _SKIRMISH_KEYS]:
            sentences.append(
                f"Weapons keep {listed(lost)} only where the skirmish rules have a use for that."
            )
        return " ".join(sentences)
    if catalog.rules.skirmish:
        sentences.append("Your own combat replaces the skirmish rules, which go off.")
    if catalog.weapons:
        sentences.append(
            "The weapons' numbers become own stats, which count once a formula reads them, and a "
            "unit that names no weapon carries all its archetype's."
        )
    if lost := [name for name, each in catalog.skirmish_weapons.items() if each.effects]:
        sentences.append(f"The effects of {listed(lost)} go.")
    return " ".join(sentences) or None


def is_read(catalog: Catalog, programs: Programs, kind: str, stat: str) -> bool:
    """By a formula, or by an effect. A formula with a mistake may read whatever it spells."""
    if stat == "defense" and any(each.type == "deal_damage" for each in catalog.effects_in_use()):
        return True
    if stat in programs.reads(kind):
        return True
    paths = (path for path, field, _ in walk(catalog) if field.hint.control == "formula")
    texts = (str(value_at(catalog, path)) for path in paths)
    return bool(programs.violations) and any(re.search(rf"\.{stat}\b", text) for text in texts)

"""Abilities and weapons in words, made from their data."""

from collections.abc import Callable, Mapping, Sequence
from textwrap import dedent
from typing import assert_never

from battleforge.core.model.own_stats import OwnValue
from battleforge.core.text.words import capitalised, counted, listed
from battleforge.formulas.scripts import as_text
from battleforge.tactics.model.effects import Effect, Side
from battleforge.tactics.model.entries import Ability, OwnWeapon, Weapon
from battleforge.tactics.rules.narration import for_turns

_AIMED_AT = {"ally": "a friend", "enemy": "an enemy", "tile": "a tile"}
_ONE = {"friends": "a friend", "enemies": "an enemy", "all": "any unit"}
_MANY = {"friends": "friends", "enemies": "enemies", "all": "all units"}


def ability_text(ability: Ability) -> str:
    origin = "the centre" if ability.shoves_from_centre else "the caster"
    if ability.target == "self":
        origin = "the caster"

    def whom(side: Side, earlier: Sequence[Side]) -> str:
        return _reached(ability, side, earlier)

    named = "the caster" if ability.target == "self" else "the tile aimed at"
    does = _in_order(ability.all_effects, whom, origin, named) or "does nothing"
    if ability.target != "self" and {each.side for each in ability.all_effects} == {"self"}:
        does = f"aimed at {_aim(ability)}, {does}"
    notes = ["Needs a clear line of sight."] * ability.needs_sight
    if ability.cooldown:
        notes.append(f"Cooldown {counted(ability.cooldown, 'turn')}.")
    if ability.charges is not None:
        notes.append(f"{counted(ability.charges, 'use')} a match.")
    return " ".join([f"{capitalised(does)}.", *notes])


def own_stats_text(stats: Mapping[str, OwnValue]) -> str:
    """Such as "power 7, ranged, type pierce". What is false or empty is left out."""
    told = []
    for key, value in stats.items():
        name = key.replace("_", " ")
        if isinstance(value, bool):
            told += [name] * value
        elif value not in ("", ()):
            told.append(f"{name} {listed(value) if isinstance(value, tuple) else value}")
    return ", ".join(told)


def weapon_text(weapon: Weapon | OwnWeapon) -> str:
    if isinstance(weapon, OwnWeapon):
        return f"{capitalised(own_stats_text(weapon.own)) or 'Every stat is at its default'}."

    def whom(side: Side, earlier: Sequence[Side]) -> str:
        return {"enemies": "the target", "all": "both"}.get(side, "the wielder")

    facts = f"Melee, +{weapon.attack_bonus or 0} attack."
    if weapon.kind == "missile":
        facts = f"Range {weapon.range}, strength {weapon.strength}, hits on {weapon.to_hit}+."
    does = _in_order(weapon.effects, whom, "the wielder", "the target")
    return f"{facts} A hit also {does}." if does else facts


def _aim(ability: Ability) -> str:
    if ability.target == "self":
        return "the caster"
    return f"{_AIMED_AT[ability.target]} within {ability.range}"


def _reached(ability: Ability, side: Side, earlier: Sequence[Side]) -> str:
    """Whom an effect falls on. Only the first to need it says where the ability is aimed."""
    if side == "self":
        return "the caster"
    is_first = all(each == "self" for each in earlier)
    if ability.radius > 0:
        if is_first:
            return f"{_MANY[side]} up to {ability.radius} from {_aim(ability)}"
        return "them" if side == earlier[-1] else f"{_MANY[side]} in that area"
    if ability.target == "tile":
        if is_first:
            return f"{_ONE[side]} on {_aim(ability)}"
        return "it" if side == earlier[-1] else f"{_ONE[side]} there"
    if not ability.can_reach(side):
        return f"nobody (it is for {side}, but is aimed at {_aim(ability)}: set `affects`)"
    if is_first or ability.target == "self":
        return _aim(ability)
    return "it" if side == earlier[-1] else "the target"


def _in_order(
    effects: Sequence[Effect], whom: Callable[[Side, Sequence[Side]], str], origin: str, named: str
) -> str:
    sides = [effect.side for effect in effects]
    scripts = _script_names(effects)
    return ", then ".join(
        _effect_text(
            effect,
            whom(effect.side, sides[:position]),
            named if effect.side == "self" else origin,
            scripts.get(position),
        )
        for position, effect in enumerate(effects)
    )


def _script_names(effects: Sequence[Effect]) -> dict[int, str]:
    """By position."""
    positions = [at for at, effect in enumerate(effects) if effect.script is not None]
    is_alone = len(positions) == 1
    return {at: "a script" if is_alone else f"script {n}" for n, at in enumerate(positions, 1)}


def scripts_code(entry: Ability | Weapon | OwnWeapon) -> str:
    """The scripts that its text speaks of, with their lines. Show it as code."""
    if isinstance(entry, OwnWeapon):
        return ""
    effects = entry.all_effects if isinstance(entry, Ability) else entry.effects
    names = _script_names(effects)
    return "\n".join(
        f"# {name}\n" * (len(names) > 1) + dedent(as_text(effects[at].script or 0)).strip()
        for at, name in names.items()
    )


def _effect_text(effect: Effect, whom: str, origin: str, script: str | None) -> str:
    value, duration = effect.value, for_turns(effect.turns)
    match effect.type:
        case "restore_health":
            return f"restores {value} health to {whom}"
        case "deal_damage":
            return f"deals {value} damage, less defense, to {whom}"
        case "apply_buff":
            return f"gives +{value} attack this turn to {whom}"
        case "pierce":
            return f"deals {value} damage, ignoring defense, to {whom}"
        case "shield":
            return f"gives a shield of {value}{duration} to {whom}"
        case "poison":
            return f"deals {value} poison damage a turn{duration} to {whom}"
        case "regenerate":
            return f"restores {value} health a turn{duration} to {whom}"
        case "push":
            return f"pushes {whom} by {counted(value, 'tile')}, away from {origin}"
        case "pull":
            return f"pulls {whom} by {counted(value, 'tile')}, towards {origin}"
        case "change_attack" | "change_defense" | "change_speed":
            return f"gives {value:+} {effect.type.removeprefix('change_')}{duration} to {whom}"
        case "script":
            return f"runs {script} on {whom}"
    assert_never(effect.type)

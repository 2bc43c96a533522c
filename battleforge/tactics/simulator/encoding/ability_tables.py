"""The abilities and weapons of a match's units, as the simulator's tables."""

from collections.abc import Iterable, Sequence
from functools import cache
from operator import itemgetter

import numpy as np

from battleforge.tactics.model.effects import SHOVES, Effect
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.units import EffectSource, Unit
from battleforge.tactics.simulator.encoding import codes, layout
from battleforge.tactics.simulator.encoding.layout import NONE, Array
from battleforge.tactics.simulator.encoding.own_tables import OwnTables

COUNTED_POISON_TURNS = 2


def table(kind: "np.dtype[np.void]", rows: Iterable[dict[str, int]]) -> Array:
    return np.array([*map(itemgetter(*kind.names or ()), rows)], kind)


class AbilityTables:
    """Each unit has its own rows of abilities and weapons. They share the rows of effects."""

    def __init__(self, scenario: Scenario, units: Sequence[Unit], own: OwnTables) -> None:
        """The row of a script has the number of its program as its `value`."""
        scripts, self._weapon_rows = own.script_numbers, own.weapon_rows
        self._catalog, self._scripts = scenario.catalog, scenario._programs.scripts
        self.sources: dict[EffectSource, int] = {}
        self.ranges: dict[tuple[int, bool], int] = {}  # with whether they need sight, numbered
        self._effects: list[Effect] = []
        self.ability_ids: list[str] = []
        self.weapon_ids: list[str] = []
        self.unit_fields = [self._unit_fields(unit) for unit in units]
        self.abilities = table(layout.ABILITY_RECORD, map(cache(self._ability), self.ability_ids))
        self.weapons = table(layout.WEAPON_RECORD, map(self._weapon, self.weapon_ids))
        self.effects = table(layout.EFFECT_RECORD, map(_effect, self._effects))
        for source in self.sources.keys() & scripts.keys():
            self.effects["value"][self.sources[EffectSource(*source)]] = scripts[source]
        self.has_shoves = any(effect.type in SHOVES for effect in self._effects)
        self.most_lasting = sum(effect.lasts for effect in self._effects)

    def _unit_fields(self, unit: Unit) -> dict[str, int]:
        """The fields of a unit's record that lead into the tables."""
        weapons, melee = self._catalog.skirmish_weapons, self._catalog.best_melee(unit.weapons)
        carried = unit.weapons if self._catalog.rules.skirmish else ()
        fields = {"first_ability": len(self.ability_ids), "first_missile": len(self.weapon_ids)}
        self.ability_ids += unit.abilities
        self.weapon_ids += [name for name in carried if weapons[name].kind == "missile"]
        fields |= {"end_ability": len(self.ability_ids), "end_missile": len(self.weapon_ids)}
        if melee is None:
            return fields | {"melee": NONE, "melee_bonus": 0, "melee_piercing_damage": 0}
        self.weapon_ids.append(melee)
        return fields | {
            "melee": fields["end_missile"],
            "melee_bonus": weapons[melee].attack_bonus or 0,
            "melee_piercing_damage": _piercing_damage(weapons[melee].effects),
        }

    def _span(self, first: EffectSource, effects: Sequence[Effect]) -> dict[str, int]:
        if first not in self.sources:
            for position, effect in enumerate(effects):
                self.sources[first._replace(position=position)] = len(self._effects)
                self._effects.append(effect)
        start = self.sources.get(first, 0)
        return {"first_effect": start, "end_effect": start + len(effects)}

    def _ability(self, name: str) -> dict[str, int]:
        ability = self._catalog.abilities[name]
        effects = ability.all_effects
        scripts = (
            each for source, each in self._scripts.items() if source[:2] == ("abilities", name)
        )
        set_by_scripts = {key for script in scripts for _, key in script.stats_set}
        return {
            "range": ability.range,
            "radius": ability.radius,
            "target": codes.of(ability.target),
            "aims": self.ranges.setdefault((ability.range, ability.needs_sight), len(self.ranges)),
            "cooldown": ability.cooldown,
            "is_limited": ability.cooldown > 0 or ability.charges is not None,
            "shoves_from_centre": ability.shoves_from_centre,
            **self._span(EffectSource("abilities", name, 0), effects),
            **_profile(effects, sets_stats=bool(set_by_scripts - {"health"})),
        }

    def _weapon(self, name: str) -> dict[str, int]:
        weapon = self._catalog.skirmish_weapons[name]
        return {
            **{key: getattr(weapon, key) or 0 for key in ("range", "strength", "to_hit")},
            **self._span(EffectSource("weapons", name, 0), weapon.effects),
            "row": self._weapon_rows[name],
            "piercing_damage": _piercing_damage(weapon.effects),
            "shoves": any(effect.type in SHOVES for effect in weapon.effects),
            "outdates_plans": any(
                effect.lasts or effect.type in SHOVES for effect in weapon.effects
            ),
        }


def _effect(effect: Effect) -> dict[str, int]:
    return {
        "type": codes.of(effect.type),
        "value": effect.value,
        "turns": effect.turns or NONE,
        "side": codes.of(effect.side),
        "is_useful": _is_useful(effect),
    }


def _is_useful(effect: Effect) -> bool:
    if effect.type == "script":  # which is judged by what it does
        return True
    return effect.side == "all" or (effect.side == "enemies") == effect.is_hostile


def _values(effects: Iterable[Effect], *types: str) -> list[int]:
    return [effect.value for effect in effects if effect.type in types and _is_useful(effect)]


def _piercing_damage(effects: Sequence[Effect]) -> int:
    """About how much damage these add to a hit, whatever the defense."""
    poison = (
        effect.value * min(effect.turns or 0, COUNTED_POISON_TURNS)
        for effect in effects
        if effect.type == "poison" and _is_useful(effect)
    )
    return sum(_values(effects, "pierce")) + sum(poison) + sum(_values(effects, "deal_damage")) // 2


def _helps_an_attack(effect: Effect) -> bool:
    if effect.type == "change_defense":
        return effect.is_hostile
    helps = ("apply_buff", "change_attack", "change_speed")
    return effect.type == "pull" or (effect.type in helps and not effect.is_hostile)


def _timing(effects: Sequence[Effect]) -> int:
    """A bonus must come before the attack. A defense is best judged once everyone has moved."""
    if any(map(_helps_an_attack, effects)):
        return codes.EARLY
    defends = (each.type == "push" or (each.lasts and each.type != "poison") for each in effects)
    return codes.LATE if all(defends) else codes.ANY_TIME


def _profile(effects: Sequence[Effect], sets_stats: bool) -> dict[str, int]:
    """What `greedy` wants to know of an ability at a glance."""
    power = max(_values(effects, "deal_damage"), default=NONE)
    sides, shoves = {each.side for each in effects}, any(each.type in SHOVES for each in effects)
    kinds = {each.type for each in effects}
    return {
        "power": power,
        "piercing_damage": _piercing_damage(effects) - max(0, power) // 2,
        "heal": sum(_values(effects, "restore_health", "regenerate", "shield")),
        "bonus": max(_values(effects, "apply_buff"), default=0),
        "health_cost": sum(
            each.value for each in effects if each.type == "pierce" and each.side == "self"
        ),
        "moves_caster": any(each.type in SHOVES and each.side == "self" for each in effects),
        "timing": codes.EARLY
        if sets_stats
        else _timing([each for each in effects if _is_useful(each)]),
        "has_script": any(each.type == "script" for each in effects),
        "shoves": shoves,
        "outdates_plans": shoves or any(each.lasts for each in effects),
        "on_caster": "self" in sides,
        "on_friends": sides != {"enemies"},
        "on_enemies": sides != {"friends"},
        "only_heals": "self" not in sides and kinds == {"restore_health"},
        "only_buffs": "self" not in sides and kinds == {"apply_buff"},
    }

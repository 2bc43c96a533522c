"""From how far one unit could ever harm another, and whether one could fall to no enemy."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from typing import Any, Literal

from battleforge.formulas.arithmetic import LARGEST
from battleforge.formulas.bounds import EITHER, Bounds, Span
from battleforge.formulas.evaluation import Entry
from battleforge.formulas.tree import Program, SetStat
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.effects import Effect
from battleforge.tactics.model.entry_costs import at_any_time
from battleforge.tactics.model.programs import NO_WEAPON, sets_damage
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.resolving.exchange import weapons_of
from battleforge.tactics.rules.resolving.scenes import unit_entry
from battleforge.tactics.rules.units import Unit

Need = Literal["nothing", "sight"]

_HARMS = ("deal_damage", "pierce", "poison")


def effects_of(catalog: Catalog, unit: Unit) -> Iterator[Effect]:
    return (effect for effect, _ in _sourced_effects(catalog, unit))


def _sourced_effects(catalog: Catalog, unit: Unit) -> Iterator[tuple[Effect, tuple[str, str]]]:
    for name in unit.abilities:
        yield from ((e, ("abilities", name)) for e in catalog.abilities[name].working_effects)
    for name in unit.weapons if catalog.rules.skirmish else ():
        if name in catalog.skirmish_weapons:
            yield from ((e, ("weapons", name)) for e in catalog.skirmish_weapons[name].effects)


class Ranges:
    """Of these units of a scenario, whatever becomes of them in a match."""

    def __init__(self, scenario: Scenario, units: Sequence[Unit]) -> None:
        self._scenario, self._units, self._programs = scenario, units, scenario._programs
        catalog, board = scenario.catalog, scenario.board
        self._farthest = board.width + board.height
        terrains = [*map(catalog.terrain_entry, board.terrain_ids)]
        changing = catalog.changing_stats(self._programs)
        self._entries = {
            unit.id: at_any_time(unit_entry(scenario, unit), changing, terrains) for unit in units
        }
        self._reaches: dict[Hashable, dict[int, Need]] = {}
        self._triggers_can_defeat = cache(self._can_triggers_defeat)

    def of(self, unit: Unit, enemy: Unit) -> dict[int, Need]:
        """The distances from which it could harm that enemy, with what it needs there."""
        catalog = self._scenario.catalog
        spans: list[tuple[int, Need]] = []
        for effect, source in _sourced_effects(catalog, unit):
            is_aimed = source[0] == "abilities" and effect.side in ("enemies", "all")
            if is_aimed and self._harms(effect, source, enemy):
                ability = catalog.abilities[source[1]]
                most = ability.radius + (0 if ability.target == "self" else ability.range)
                spans += [
                    (most, "sight" if ability.needs_sight and not ability.radius else "nothing")
                ]
        needs = dict(self._own_reach(unit, enemy)) if self._programs.combat else {}
        if not self._programs.combat:
            weapons = (catalog.skirmish_weapons.get(name) for name in unit.weapons)
            spans += [(1, "nothing"), *((each.range or 0, "sight") for each in weapons if each)]
        for most, need in spans:
            gaps = range(1, min(most, self._farthest) + 1)
            needs |= {gap: need for gap in gaps if needs.get(gap) != "nothing"}
        return needs

    def of_counter(self, unit: Unit, enemy: Unit) -> dict[int, Need]:
        """Those from which it could only strike back."""
        combat = self._programs.combat
        if not combat or "attacking" not in combat.reach.names_read:
            return {}
        attacks, counters = self._own_reach(enemy, unit), self._own_reach(unit, enemy, False)
        return {gap: need for gap, need in counters.items() if gap in attacks}

    def falls_unaided(self, unit: Unit) -> bool:
        """Whether a trigger, a friend or its own ability could defeat it."""
        catalog = self._scenario.catalog
        for friend in (each for each in self._units if each.team == unit.team):
            for effect, source in _sourced_effects(catalog, friend):
                is_hit = effect.side in ("friends", "all") or (effect.side, friend) == (
                    "self",
                    unit,
                )
                if is_hit and self._harms(effect, source, unit):
                    return True
                if friend is unit and any(self._defeats(s, unit) for s in self._scripts(source)):
                    return True
        return self._triggers_can_defeat(unit.id)

    def has_recoil(self, unit: Unit) -> bool:
        """Whether its own strike could defeat it."""
        return bool(self._programs.combat and self._defeats(self._programs.combat.strike, unit))

    def _scripts(self, source: tuple[str, str]) -> list[Program]:
        return [script for at, script in self._programs.scripts.items() if at[:2] == source]

    def _harms(self, effect: Effect, source: tuple[str, str], target: Unit) -> bool:
        """A script may also set a stat that a trigger turns into harm."""
        for script in self._scripts(source) if effect.script is not None else ():
            if sets_damage(script):
                return True
            is_changed = any(owner == "target" for owner, _ in script.stats_set)
            if self._defeats(script, target, "target") or (
                is_changed and self._triggers_can_defeat(target.id)
            ):
                return True
        return effect.type in _HARMS

    def _can_triggers_defeat(self, unit_id: str) -> bool:
        unit = next(each for each in self._units if each.id == unit_id)
        return any(self._defeats(each.program, unit) for each in self._programs.triggers)

    def _defeats(self, script: Program, unit: Unit, role: str = "unit") -> bool:
        """Whether it could leave the unit in that role with no health."""
        sets = [s for s in script.all_of(SetStat) if (s.owner, s.key) == (role, "health")]
        if not sets:
            return False
        everyone = [*self._entries.values()]
        weapons = [*map(self._weapon, (None, *self._scenario.catalog.weapons))]
        names: dict[str, Any] = {"round": self._rounds, "weapon": weapons, "target_weapon": weapons}
        names |= {"unit": everyone, "target": everyone, "friends": everyone, "enemies": everyone}
        bounds = Bounds(names | {role: self._entries[unit.id]})
        return any(bounds.of(each.value).least <= 0 for each in sets)

    @property
    def _rounds(self) -> Span:
        return Span(1, max(1, self._scenario.max_rounds))

    def _weapon(self, name: str | None) -> Entry:
        return {**self._scenario.catalog.own_stats("weapon", name), "id": name or NO_WEAPON}

    def _own_reach(self, unit: Unit, enemy: Unit, is_attacking: bool = True) -> dict[int, Need]:
        assert self._programs.combat is not None
        reach = self._programs.combat.reach
        own, its = self._entries[unit.id], self._entries[enemy.id]
        read = sorted(key for kind, key in reach.stats_read if kind == "unit" and key != "terrain")
        alike = unit.team, unit.weapons, is_attacking, *((own[key], its[key]) for key in read)
        if alike not in self._reaches:
            names = {
                "unit": own,
                "target": its,
                "round": self._rounds,
                "attacking": is_attacking,
                "free": EITHER if is_attacking else 0,
                "friends": [{**self._entries[u.id]} for u in self._units if u.team == unit.team],
                "enemies": [{**self._entries[u.id]} for u in self._units if u.team != unit.team],
            }
            armed = [names | {"weapon": self._weapon(each)} for each in weapons_of(unit)]
            gaps = Span(1, self._farthest)
            self._reaches[alike] = {
                gap: "sight" if is_seen else "nothing"
                for is_seen in (True, False)
                for each in armed
                for gap in _gaps_within(reach, each, gaps, is_seen)
            }
        return self._reaches[alike]


def _gaps_within(reach: Program, names: dict[str, Any], gaps: Span, is_seen: bool) -> Iterator[int]:
    """Those at which it may hold. It asks of many at once, since most are too far."""

    def ask_board(question: str, one: list[Entry], other: list[Entry]) -> Span:
        is_between = {*map(id, one + other)} == {id(names["unit"]), id(names["target"])}
        if question == "sees":
            return Span(is_seen, is_seen) if is_between else EITHER
        return gaps if is_between else Span(0, LARGEST)

    found = Bounds(names, ask_board).of_formula(reach)
    if found.least > 0 or (found != (0, 0) and gaps.least == gaps.most):
        yield from range(gaps.least, gaps.most + 1)
    elif found != (0, 0):
        middle = sum(gaps) // 2
        for half in (Span(gaps.least, middle), Span(middle + 1, gaps.most)):
            yield from _gaps_within(reach, names, half, is_seen)

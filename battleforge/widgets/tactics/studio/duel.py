"""A worked example of a catalog's rules, between two units alone. It holds no widget."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from battleforge.core.dice import splitmix64
from battleforge.core.model.file_model import Data
from battleforge.core.text.words import capitalised, counted, listed
from battleforge.formulas.odds import Chances
from battleforge.formulas.tree import Program
from battleforge.tactics.editing.painting import plain_terrain
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.odds.attacks import odds_of
from battleforge.tactics.odds.foresight import strike_counts
from battleforge.tactics.odds.scripts import ScriptOdds, script_odds
from battleforge.tactics.odds.staging import ATTACKER, DEFENDER, Fighter, staged
from battleforge.tactics.rules.actions import Attack, Shoot
from battleforge.tactics.rules.effects import Impact
from battleforge.tactics.rules.events import Struck
from battleforge.tactics.rules.match import Match, Odds
from battleforge.tactics.rules.narration import (
    impacts_text,
    strikes_text,
    with_weapon,
    worth_telling,
)
from battleforge.tactics.rules.resolving.combat import resolve
from battleforge.tactics.rules.resolving.exchange import combat_of, reaches, sides_of
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.resolving.scenes import Roles, unit_entry
from battleforge.tactics.text.names import in_words

MOVED = "moved"
FARTHEST_TRIED = 16  # for a distance that is left to the weapon


@dataclass
class Pick:
    """What a person chose for one side. What the catalog lacks gives way to something it has."""

    archetype: str = ""
    terrain: str = ""
    health: int | None = None
    statuses: set[str] = field(default_factory=set)  # those turned the other way from usual


@dataclass
class Choices:
    sides: dict[str, Pick] = field(default_factory=lambda: {ATTACKER: Pick(), DEFENDER: Pick()})
    weapon: str | None = None
    distance: int | None = None
    round: int | None = None
    roll: int = 0  # which sample


class Trial(NamedTuple):
    """One script, run once."""

    title: str
    odds: str
    sample: str


class Duel:
    def __init__(
        self, design: Catalog | Scenario, choices: Choices, are_hurt: bool = False
    ) -> None:
        """The catalog has an archetype, a terrain and no problem. The hurt are at half health."""
        self._design, self._choices, self._are_hurt = design, choices, are_hurt
        self.catalog = catalog = design.catalog if isinstance(design, Scenario) else design
        self.fighters = {side: self._fighter(side) for side in choices.sides}
        kind = catalog.archetypes[self.fighters[ATTACKER].archetype]
        self.weapons = kind.weapons if catalog.uses_weapons else ()
        self.weapon = choices.weapon if choices.weapon in self.weapons else None
        self.weapon = self.weapon or next(iter(self.weapons), None)
        tried = range(1, FARTHEST_TRIED + 1)
        self.distance = choices.distance or next((d for d in tried if self._reaches(d)), 1)
        self.match = self._staged(self.distance)

    @property
    def statuses(self) -> list[str]:
        """What may be true of a unit in the middle of a match."""
        programs, stats = self._design._programs, self.catalog.declared("unit")
        own = [name for name in stats if name in programs.sets() and type(stats[name]) is bool]
        return own + [MOVED] * (MOVED in programs.reads("unit"))

    def statuses_on(self, side: str) -> list[str]:
        unit = self.match.unit(side)
        return [name for name in self.statuses if unit.stats.get(name, unit.has_moved)]

    def _fighter(self, side: str) -> Fighter:
        catalog, pick = self.catalog, self._choices.sides[side]
        first_two = [*catalog.archetypes][:2]
        if first_two[0] == DEFENDER:  # an archetype of that name would read oddly as the attacker
            first_two.reverse()
        usual = first_two[0 if side == ATTACKER else -1]
        kind = pick.archetype if pick.archetype in catalog.archetypes else usual
        stats, full = catalog.own_stats("unit", kind), catalog.bounds(kind, "health").default
        turned = pick.statuses & {*self.statuses}
        keys: dict[str, object] = {name: not stats[name] for name in turned - {MOVED}}
        keys["starting_health"] = min(
            pick.health or ((full + 1) // 2 if self._are_hurt else full), full
        )
        terrain = pick.terrain if pick.terrain in catalog.terrain else plain_terrain(catalog)
        return Fighter(kind, terrain, keys, MOVED in turned)

    def _staged(self, distance: int) -> Match:
        attacker, defender = self.fighters.values()
        if self.weapon is not None:
            attacker = attacker._replace(keys={**attacker.keys, "weapons": [self.weapon]})
        match = staged(self._design, attacker, defender, distance, self._choices.round or 1)
        return replace(match, seed=splitmix64(0, self._choices.roll))

    @property
    def _action(self) -> Attack | Shoot:
        weapon = self.catalog.skirmish_weapons.get(self.weapon or "")
        if self.weapon and weapon and weapon.kind == "missile":
            return Shoot(unit=ATTACKER, weapon=self.weapon, target=DEFENDER)
        return Attack(ATTACKER, DEFENDER, self.weapon if self.catalog.combat else None)

    def _reaches(self, distance: int) -> bool:
        if isinstance(action := self._action, Shoot):
            return 1 < distance <= (self.catalog.skirmish_weapons[action.weapon].range or 0)
        if self.catalog.combat is None:
            return distance == 1
        return reaches(Resolution(self._staged(distance)), action)

    @property
    def is_in_reach(self) -> bool:
        return self._reaches(self.distance)

    def called(self, side: str) -> str:
        """By its archetype, unless the two have the same."""
        kinds = {each.archetype for each in self.fighters.values()}
        return in_words(self.fighters[side].archetype if len(kinds) > 1 else side)

    def as_setting(self) -> Data:
        """The keys by which one of a catalog's `[[checks]]` would stage it."""
        attacker, defender = self.fighters.values()
        keys: Data = {
            "attacker": attacker.archetype,
            "weapon": self.weapon,
            "defender": defender.archetype,
            "terrain": defender.terrain,
            "attacker_terrain": attacker.terrain if attacker.terrain != defender.terrain else None,
            "distance": self._choices.distance,
            "round": self._choices.round,
        }
        for side, fighter in self.fighters.items():
            unit, stats = self.match.unit(side), dict(fighter.keys)
            del stats["starting_health"]
            stats |= {"health": unit.health} if unit.health < unit.max_health else {}
            keys[f"{side}_stats"] = stats | ({MOVED: True} if unit.has_moved else {})
        return {key: value for key, value in keys.items() if value}

    def odds(self) -> Odds:
        return odds_of(self.match, self._action)

    def strikes(self) -> Iterator[str]:
        """A sentence for each side, on its first strike."""
        if not isinstance(action := self._action, Attack) or self.catalog.combat is None:
            return
        state = Resolution(self.match)
        sides = sides_of(state, action)
        for position, side in enumerate(sorted(sides, key=lambda side: -side.priority)):
            odds = script_odds(self.match, combat_of(state).strike, side.roles)
            weapon = with_weapon(side.roles.weapon, self.catalog)
            count = _strike_count(self.match, side.roles)
            start = f"{self.called(side.roles.unit)} has {count}{weapon}"
            changes = listed(_stat_changes(self.match, odds, str(side.roles.target)))
            said = f"{start}. {_hit_text(odds)}"
            if position and self._depends_on_wounds(side.roles, odds):
                said += " That is before it is hit."
            yield said + f" Its target {changes}." * bool(changes)
        if len(sides) == 1:
            yield f"{self.called(DEFENDER)} does not strike back."

    def _depends_on_wounds(self, roles: Roles, odds: ScriptOdds) -> bool:
        units = (replace(u, health=1) if u.id == roles.unit else u for u in self.match.units)
        hurt = replace(self.match, units=tuple(units))
        return script_odds(hurt, combat_of(Resolution(hurt)).strike, roles).damage != odds.damage

    def sample(self) -> list[str]:
        """A line for each strike. A shot is taken to hit."""
        result = resolve(self.match, self._action)
        strikes: list[tuple[Struck, list[Impact]]] = []
        if self.catalog.combat is None:
            if len(result.impacts) > 1:  # its weapon has effects
                return [f"{self.called(ATTACKER)} hits: {self._told(result.impacts)}."]
            strikes.append((Struck(ATTACKER, DEFENDER, self.weapon), []))
        for event in result.events:
            if isinstance(event, Struck):
                strikes.append((event, []))
            elif isinstance(event, Impact):
                strikes[-1][1].append(event)
        return [
            strikes_text(strike, [impacts], self.catalog, self.called, names_target=True)
            for strike, impacts in strikes
        ]

    def triggers(self) -> Iterator[Trial]:
        for name, on, program in self._design._programs.triggers:
            whom = f"{self.called(ATTACKER)}, on {on.replace('_', ' ')}"
            target = DEFENDER if on == "kill" else ATTACKER
            yield self._trial(f"{name}: {whom}", program, target, Resolution(self.match))

    def scripts(self) -> Iterator[Trial]:
        """Each starts from what the earlier ones of its ability or weapon have left."""
        states: dict[tuple[str, str], Resolution] = {}
        for (table, name, position), program in self._design._programs.scripts.items():
            entry = getattr(self.catalog, table)[name]
            effect = (entry.all_effects if table == "abilities" else entry.effects)[position]
            target = ATTACKER if effect.side == "self" else DEFENDER
            title = f"{name}: {self.called(ATTACKER)} on {self.called(target)}"
            state = states.setdefault((table, name), Resolution(self.match))
            yield self._trial(title, program, target, state)

    def _trial(self, title: str, script: Program, target: str, state: Resolution) -> Trial:
        roles, before, told = Roles(ATTACKER, target), state.match, len(state.impacts)
        state.run_script(script, roles)
        odds = script_odds(before, script, roles)
        changes = [*_health_changes(odds.lost), *_stat_changes(before, odds, target)]
        said = f"{self.called(target)} {listed(changes)}." if changes else ""
        is_certain = not script.has_dice
        sample = f"{capitalised(self._told(state.impacts[told:]))}."
        return Trial(title, "" if is_certain else said, sample)

    def _told(self, impacts: list[Impact]) -> str:
        return impacts_text(impacts, self.called) if worth_telling(impacts) else "nothing changes"


def _stat_changes(match: Match, odds: ScriptOdds, target: str) -> Iterator[str]:
    before = unit_entry(match.design, match.unit(target))
    for name, values in odds.stats.items():
        new = {value: p for value, p in values.items() if value != before[name] and p}
        if isinstance(before[name], bool):
            yield f"{'loses' if before[name] else 'gains'} '{name}'{_how_often(new)}"
        else:
            yield f"is left with {name} {_span(new)}{_how_often(new)}"


def percent(chance: float) -> str:
    """It says 0% or 100% only of what is certain."""
    rounded = round(100 * chance)
    if rounded == 0 and chance > 0:
        return "under 1%"
    return "over 99%" if rounded == 100 and chance < 1 - 1e-12 else f"{rounded}%"


def _span(numbers: Mapping[int, float]) -> str:
    least, most = min(numbers), max(numbers)
    if least == most:
        return str(least)
    mean = sum(number * chance for number, chance in numbers.items()) / sum(numbers.values())
    return f"{least} to {most} (mean {mean:.1f})"


def _how_often(chances: Mapping[int, float]) -> str:
    often = percent(sum(chances.values()))
    return "" if often == "100%" else f" {often} of the time"


def _strike_count(match: Match, roles: Roles) -> str:
    if not (counts := strike_counts(match, roles)):
        return "a rolled number of strikes"
    return counted(min(counts), "strike") if len(counts) == 1 else f"{_span(counts)} strikes"


def _hit_text(odds: ScriptOdds) -> str:
    hits = {damage: chance for damage, chance in odds.damage.items() if damage and chance}
    if not hits:
        return "It deals no damage."
    return f"{percent(sum(hits.values()))} hit, for {_span(hits)}."


def _health_changes(lost: Chances[int]) -> Iterator[str]:
    for verb, sign in (("loses", 1), ("regains", -1)):
        if amounts := {sign * n: chance for n, chance in lost.items() if sign * n > 0 and chance}:
            yield f"{verb} {_span(amounts)} health{_how_often(amounts)}"

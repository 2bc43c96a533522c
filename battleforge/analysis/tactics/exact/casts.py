"""The effects of one ability or hit, followed in order with every stat that their scripts set.

Nobody falls: a unit that would is left with 1 health.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from battleforge.formulas.odds import Chances, Outcome, merged
from battleforge.formulas.tree import Program
from battleforge.tactics.model.effects import SHOVES, Effect
from battleforge.tactics.odds.scripts import script_outcomes
from battleforge.tactics.rules.effects import apply_damage, apply_effect, apply_hit, set_stat
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.resolving.scenes import Roles, unit_entry
from battleforge.tactics.rules.units import EffectSource, Unit

MOST_WAYS = 400  # past that, an evenly spaced sample of them is followed

Entry = tuple[Literal["abilities", "weapons"], str]  # its table and id
Units = tuple[Unit, ...]  # the caster, and then each unit in the area


class Result(NamedTuple):
    """The means of one effect, in all."""

    harm: float = 0  # to those in the area: even past their health, and with all its poison
    healing: float = 0  # of those in the area, by a script
    own_healing: float = 0  # of the caster, likewise


class Fall(NamedTuple):
    """Of one effect on one unit."""

    ends: Chances[tuple[Unit, Unit]]  # the caster and that unit
    harm: float
    healing: float


class Cast:
    """In a staged match of two units. The area holds copies of the one that is not the caster."""

    def __init__(
        self,
        match: Match,
        caster: str,
        entry: Entry,
        effects: Sequence[Effect],
        holds_caster: bool,
    ) -> None:
        self._match, self._entry, self._effects = match, entry, effects
        self._holds_caster, self._caster = holds_caster, match.unit(caster)
        self._other = next(unit for unit in match.units if unit.id != caster)
        scripts = match.design._programs.scripts.items()
        self._scripts = {source[2]: script for source, script in scripts if source[:2] == entry}
        # Ways that differ only in what nothing reads are one.
        self._read = {key for each in self._scripts.values() for _, key in each.stats_read}
        if any(key == "health" for each in self._scripts.values() for _, key in each.stats_set):
            self._read.add("health")
        self._falls: dict[tuple[int, Unit, Unit], Fall] = {}

    def damage(self, power: int | None = None, count: int = 1) -> float:
        """`power` is that of the blow before the effects; an ability has none."""
        if count > 1 and not any(map(self._changes_caster, self._scripts)):
            return count * self.damage(power)
        other, blow = self._other, 0
        if power is not None:
            after, impact = apply_hit(other, power, self._ground(other), self._caster.id)
            other, blow = self._standing(other, after), impact.amount
        return count * blow + sum(each.harm for each in self._results((other,) * count))

    def results(self, is_alone: bool = False) -> list[Result]:
        """For each effect, with one other unit in the area or none."""
        return [*self._results(() if is_alone else (self._other,))]

    def _changes_caster(self, position: int) -> bool:
        changed = {key for owner, key in self._scripts[position].stats_set if owner == "unit"}
        return self._effects[position].side != "self" and bool(changed & self._read)

    def _results(self, area: Units) -> Iterator[Result]:
        ways: Chances[Units] = {(self._caster, *area): 1.0}
        for position, effect in enumerate(self._effects):
            harm = healing = own_healing = 0.0
            for at in self._reached(effect, len(area)):
                ends = []
                for units, chance in ways.items():
                    fall = self._fall(position, units[0], units[at])
                    if at:
                        harm, healing = harm + chance * fall.harm, healing + chance * fall.healing
                    else:
                        own_healing += chance * fall.healing
                    for (caster, unit), share in fall.ends.items():
                        after = [caster, *units[1:]]
                        after[at] = unit
                        ends.append((tuple(after), chance * share))
                ways = _thinned(merged(ends))
            yield Result(harm, healing, own_healing)

    def _reached(self, effect: Effect, count: int) -> list[int]:
        """By their places in `Units`."""
        if effect.type in SHOVES:
            return []
        side = "friends" if self._other.team == self._caster.team else "enemies"
        is_on_caster = effect.side == "self" or (self._holds_caster and effect.side != "enemies")
        return [0] * is_on_caster + [*range(1, count + 1)] * (effect.side in (side, "all"))

    def _fall(self, position: int, caster: Unit, unit: Unit) -> Fall:
        if (key := (position, caster, unit)) not in self._falls:
            fall = self._script_fall if position in self._scripts else self._plain_fall
            self._falls[key] = fall(*key)
        return self._falls[key]

    def _plain_fall(self, position: int, caster: Unit, unit: Unit) -> Fall:
        effect, source = self._effects[position], EffectSource(*self._entry, position)
        after, impact = apply_effect(unit, effect, self._ground(unit), source, caster)
        poison = effect.value * (effect.turns or 0) * (effect.type == "poison")
        ends = {(caster, self._standing(unit, after)): 1.0}
        return Fall(ends, impact.amount if impact.is_damage else poison, 0)

    def _script_fall(self, position: int, caster: Unit, unit: Unit) -> Fall:
        script, roles = self._scripts[position], Roles(caster.id, unit.id)
        outcomes, _ = script_outcomes(self._match._with_units([caster, unit]), script, roles)
        slots = [
            at
            for at, (owner, key) in enumerate(script.stats_set)
            if key == "health" and (owner == "target" or caster.id == unit.id)
        ]
        is_last = position == len(self._effects) - 1 and caster.id != unit.id
        harm, healing, ends = 0.0, 0.0, []
        for outcome, chance in outcomes.items():
            damage = max(0, outcome.result)
            health = outcome.stats[slots[0]] if slots else unit.health
            lost = unit.health - max(0, health - max(0, damage - unit.shield))
            harm += chance * (max(0, lost) if slots else damage)
            healing += chance * max(0, -lost)
            ends.append((outcome._replace(result=0) if is_last else outcome, chance))
        pairs = ((self._after(script, end, caster, unit), p) for end, p in merged(ends).items())
        if is_last:  # only the caster bears on what is left
            pairs = (((own, unit), chance) for (own, _), chance in pairs)
        return Fall(merged(pairs), harm, healing)

    def _after(self, script: Program, end: Outcome, caster: Unit, unit: Unit) -> tuple[Unit, Unit]:
        units = {caster.id: caster, unit.id: unit}
        for (owner, key), value in zip(script.stats_set, end.stats, strict=True):
            old = units[caster.id if owner == "unit" else unit.id]
            matters = key in self._read or key == "defense"
            if matters and value != unit_entry(self._match.design, old)[key]:
                units[old.id] = self._standing(old, set_stat(old, key, value, caster.id)[0])
        if end.result > 0:
            old = units[unit.id]
            units[unit.id] = self._standing(old, apply_damage(old, end.result, caster.id)[0])
        return units[caster.id], units[unit.id]

    def _standing(self, before: Unit, after: Unit) -> Unit:
        if not after.is_alive:
            lasting = tuple(each for each in before.lasting if each.type != "shield")
            after = before._with(health=1, lasting=lasting)
        health = after.health if "health" in self._read else before.health
        return after._with(health=health, damage_taken=0)

    def _ground(self, unit: Unit) -> int:
        return self._match.design.board.terrain(unit.at).defense


def _thinned(ways: Chances[Units]) -> Chances[Units]:
    if len(ways) <= MOST_WAYS:
        return ways
    kept, total, taken = {}, 0.0, 0
    for units, chance in ways.items():
        total += chance
        if picks := round(total * MOST_WAYS) - taken:
            kept[units], taken = picks / MOST_WAYS, taken + picks
    return kept

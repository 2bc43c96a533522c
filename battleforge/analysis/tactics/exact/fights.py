"""Two units that take turns to attack until one falls, in a catalog without `[combat]`.

The rules' own functions make every step. A step is remembered by just what it depends on, which is
mostly one unit, so the fights of a whole catalog share their work.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from battleforge.analysis.tactics.exact.pairs import NEAREST, attack_with, missile_range, ways_of
from battleforge.analysis.tactics.exact.ways import Column, Steps, Two, Ways, joined
from battleforge.formulas.evaluation import Rolls
from battleforge.formulas.odds import Chances
from battleforge.formulas.tree import Name, Program, Stat
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.programs import reads_groups
from battleforge.tactics.odds.staging import Fighter, staged
from battleforge.tactics.rules import skirmish
from battleforge.tactics.rules.actions import Attack, Shoot
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.resolving.combat import power_of, resolve
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.resolving.triggers import run_team_triggers
from battleforge.tactics.rules.units import Unit

ROUNDS = 50
FALLEN = 0  # the condition of any defeated unit
AT_ONCE = 1_000  # fights, to bound the memory
# Followed at once in one fight. A script that sees both units must be run for each.
MOST_WAYS, MOST_SCRIPTED_WAYS = 3_000, 300

Play = Callable[[Match, Rolls], Resolution]


class Armed(NamedTuple):
    archetype: str
    weapon: str | None


def distance_for(catalog: Catalog, weapon: str | None) -> int | None:
    """A shot is never easier from farther off."""
    reach = missile_range(catalog, weapon)
    return 1 if reach is None else NEAREST if reach >= NEAREST else None


class Fights:
    """On one terrain. Each condition of a unit, with the weapon that it uses, has a number."""

    def __init__(self, catalog: Catalog, terrain: str) -> None:
        self._catalog, self._terrain, programs = catalog, terrain, catalog._programs
        anyone = Fighter(next(iter(catalog.archetypes)), terrain)
        self._stages = {gap: staged(catalog, anyone, anyone, gap) for gap in (1, NEAREST)}
        self._units = [self._stages[1].units[0]._with(health=0)]
        self._numbers: dict[Unit, int] = {}
        self._blows: dict[Hashable, int] = {}  # a number for each weapon and power
        self._aims = [(0, 0.0, False)]  # by condition: its blow, chance to hit, and if in `_joint`
        self._steps: dict[Hashable, Steps] = defaultdict(Steps)
        self._start = cache(self._fresh)
        self._sampled: list[Column] = []

        triggers = [each.program for each in programs.triggers if each.on.startswith("turn")]
        weapons = {("weapons", name) for name in catalog.weapons}
        scripts = {key: each for key, each in programs.scripts.items() if key[:2] in weapons}
        self._scripted = {weapon for _, weapon, _ in scripts}
        self._joint = {  # the weapons whose hit ties the fates of both units together
            weapon
            for (_, weapon, at), script in scripts.items()
            if catalog.skirmish_weapons[weapon].effects[at].side != "enemies"
            or not _is_one_sided(script)
        }
        self._triggers_look_round = any(map(reads_groups, triggers))
        self._reads_round = any("round" in p.names_read for p in (*triggers, *scripts.values()))
        is_slow = scripts or self._triggers_look_round
        self._most_ways = MOST_SCRIPTED_WAYS if is_slow else MOST_WAYS

    def odds(self, fights: Sequence[tuple[Armed, Armed]]) -> Column:
        """A row for each: dealt, taken, kill, death, win, lose, undecided, and 1 if exact."""
        parts = (fights[at : at + AT_ONCE] for at in range(0, len(fights), AT_ONCE))
        return np.concatenate([*map(self._odds, parts)])

    def _odds(self, fights: Sequence[tuple[Armed, Armed]]) -> Column:
        count, self._sampled = len(fights), []
        own, other = (np.array([self._start(f[side], side) for f in fights]) for side in (0, 1))
        start = Ways(np.arange(count), own, other, np.ones(count))
        exchange, ends = self._exchange(start), self._to_the_death(start)
        return np.column_stack([*exchange, *ends, ~np.isin(start.fight, np.hstack(self._sampled))])

    def _exchange(self, start: Ways) -> list[Column]:
        ends = self._attack(start, 1)
        healths = np.array([unit.health for unit in self._units])
        dealt = healths[start.other[ends.fight]] - healths[ends.other]
        taken = healths[start.own[ends.fight]] - healths[ends.own]
        figures = dealt, taken, ends.other == FALLEN, ends.own == FALLEN
        return [np.bincount(ends.fight, ends.chance * each) for each in figures]

    def _to_the_death(self, ways: Ways) -> Column:
        ends = np.zeros((3, len(ways.fight)))  # won by the attacker, by the defender, by neither
        for number, side in product(range(1, ROUNDS + 1), (0, 1)):
            for step in (self._begin, self._attack, self._end)[: 2 + bool(self._catalog.triggers)]:
                ways = step(ways, number if self._reads_round else 1)
                over = ways.where(is_over := (ways.own == FALLEN) | (ways.other == FALLEN))
                winner = np.select([over.own != FALLEN, over.other != FALLEN], [side, 1 - side], 2)
                np.add.at(ends, (winner, over.fight), over.chance)
                ways = ways.where(~is_over)
            passed = ways._replace(own=ways.other, other=ways.own)
            ways, sampled = passed.merged().thinned(self._most_ways)
            self._sampled.append(sampled)
            if not len(ways.fight):
                break
        np.add.at(ends[2], ways.fight, ways.chance)
        return np.asarray(ends / ends.sum(axis=0))

    def _begin(self, ways: Ways, number: int) -> Ways:
        def begun(match: Match, rolls: Rolls) -> Resolution:
            state, team = Resolution(match, rolls), match.active_team
            state.count_down([team])
            state.units[team] = state.units[team]._with(bonus=0)
            run_team_triggers(state, "turn_start", team)
            return state

        return self._each_alone(ways, begun, number, self._trigger_keys(ways), ways.other)

    def _end(self, ways: Ways, number: int) -> Ways:
        def ended(match: Match, rolls: Rolls) -> Resolution:
            state = Resolution(match, rolls)
            run_team_triggers(state, "turn_end", match.active_team)
            return state

        after, origins = self._step(ways, ended, number, "own", self._trigger_keys(ways))
        return after._replace(other=ways.other[origins])

    def _trigger_keys(self, ways: Ways) -> Column:
        return joined(ways.own, ways.other) if self._triggers_look_round else ways.own

    def _attack(self, ways: Ways, number: int) -> Ways:
        def hit(match: Match, rolls: Rolls) -> Resolution:
            return resolve(match, self._action(match), rolls)

        blows, chances, is_joint = map(np.array, zip(*self._aims, strict=True))
        hits = ways._replace(chance=ways.chance * chances[ways.own])
        misses = ways._replace(chance=ways.chance - hits.chance)
        hits = hits.where(hits.chance > 0)
        plain, joint = (hits.where(is_joint[hits.own] == each) for each in (False, True))
        plain = self._each_alone(
            plain, hit, number, plain.own, joined(blows[plain.own], plain.other)
        )
        joint, _ = self._step(joint, hit, number, "both", joined(joint.own, joint.other))
        return misses.where(misses.chance > 0).plus(plain).plus(joint)

    def _each_alone(self, ways: Ways, play: Play, number: int, own: Column, other: Column) -> Ways:
        """For a step in which the two units' fates are independent. Each has its own keys."""
        mine, origins = self._step(ways, play, number, "own", own)
        ways = ways.where(origins)._replace(chance=mine.chance)
        after, origins = self._step(ways, play, number, "other", other[origins])
        return after._replace(own=mine.own[origins])

    def _step(
        self, ways: Ways, play: Play, number: int, whose: str, keys: Column
    ) -> tuple[Ways, Column]:
        def ends(row: int) -> tuple[Chances[Two], bool]:
            own, other = self._units[ways.own[row]], self._units[ways.other[row]]
            match = self._match(own, other, number)

            def numbers(rolls: Rolls) -> Two:
                units = play(match, rolls).units
                mine = FALLEN if whose == "other" else self._number(units[own.id])
                return mine, FALLEN if whose == "own" else self._number(units[other.id])

            return ways_of(numbers)

        steps = self._steps[play.__name__, number, whose]
        after, origins, sampled = steps.taken(ways, keys, ends)
        self._sampled.append(sampled)
        return after, origins

    def _match(self, own: Unit, other: Unit, number: int) -> Match:
        stage = self._stages[distance_for(self._catalog, _weapon(own)) or 1]
        by_id = {own.id: own, other.id: other}
        units = tuple(by_id[place.id]._with(at=place.at) for place in stage.units)
        return replace(stage, units=units, round=number, active_team=own.team)

    def _action(self, match: Match) -> Attack | Shoot:
        own, other = sorted(match.units, key=lambda unit: unit.team != match.active_team)
        return attack_with(self._catalog, _weapon(own), own.id, other.id)

    def _fresh(self, armed: Armed, side: int) -> int:
        fighter = Fighter(armed.archetype, self._terrain)
        unit = staged(self._catalog, fighter, fighter).units[side]
        return self._number(unit._with(weapons=(armed.weapon,) if armed.weapon else ()))

    def _number(self, unit: Unit) -> int:
        if not unit.is_alive:
            return FALLEN
        unit = unit._with(at=(0, 0), damage_dealt=0, damage_taken=0, healing=0, kills=0)
        number = self._numbers.setdefault(unit, len(self._units))
        if number == len(self._units):
            self._units.append(unit)
            self._aims.append(self._aim(unit))
        return number

    def _aim(self, unit: Unit) -> tuple[int, float, bool]:
        other = next(each for each in self._stages[1].units if each.id != unit.id)
        match, weapon = self._match(unit, other, 1), _weapon(unit)
        seen = unit._with(health=1) if weapon in self._scripted else None  # by a one-sided script
        action, blow = self._action(match), (weapon, power_of(match, unit, weapon), seen)
        chance = skirmish.odds(match, action).chance if isinstance(action, Shoot) else 1.0
        chance *= distance_for(self._catalog, weapon) is not None
        return self._blows.setdefault(blow, len(self._blows)), chance, weapon in self._joint


def _weapon(unit: Unit) -> str | None:
    return next(iter(unit.weapons), None)


def _is_one_sided(script: Program) -> bool:
    """Whether it changes only its target, and reads the health of no other."""
    owners = (each.owner for each in script.all_of(Stat) if each.key == "health")
    return all(isinstance(owner, Name) and owner.name == "target" for owner in owners) and all(
        owner == "target" for owner, _ in script.stats_set
    )

"""One archetype against another, alone, under any rules: from where, and with what result."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from battleforge.analysis.tactics.exact.casts import Cast
from battleforge.core.dice import splitmix64
from battleforge.core.errors import InvalidDesignError, UsageError
from battleforge.core.text.words import shown
from battleforge.formulas.arithmetic import held
from battleforge.formulas.evaluation import Rolls, run
from battleforge.formulas.odds import Chances, TooManyOutcomesError, Work, merged
from battleforge.formulas.tree import Program
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.effects import Effect
from battleforge.tactics.model.limits import MAX_STRIKES
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.odds.counting import each_way
from battleforge.tactics.odds.scripts import script_odds
from battleforge.tactics.odds.staging import ATTACKER, DEFENDER, LONGEST_DISTANCE, Fighter, staged
from battleforge.tactics.rules import skirmish
from battleforge.tactics.rules.actions import Attack, Shoot
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.resolving.combat import power_of, resolve
from battleforge.tactics.rules.resolving.exchange import combat_of, sides_of
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.resolving.scenes import Roles

K = TypeVar("K", bound=Hashable)

NEAREST = 2  # for a shot, since an enemy next to the shooter engages it
WAYS_WORK, SAMPLED_WAYS = 40_000, 200  # a few hundred plays, either way


def checked_catalog(design: object) -> Catalog:
    """A scenario's catalog knows the words that its units add."""
    if not isinstance(design, Catalog | Scenario):
        raise UsageError(
            f'Expected a catalog or a scenario, such as bf.load("standard"), not {shown(design)}.'
        )
    catalog = design if isinstance(design, Catalog) else with_words_of(design, design.catalog)
    if violations := catalog.validate():
        raise InvalidDesignError(f"The catalog {catalog.id}", violations)
    return catalog


def with_words_of(scenario: Scenario, catalog: Catalog) -> Catalog:
    """A copy of its catalog, or of a part of that, with the formulas as the scenario reads them."""
    copy = catalog.model_copy()
    vars(copy)["_programs"] = scenario._programs
    vars(copy)["passable"] = tuple(name for name in scenario.passable if name in catalog.terrain)
    return copy


def arms(catalog: Catalog, archetype: str) -> list[str | None]:
    """What it can attack with, if it carries all that it may. None is no weapon."""
    weapons = catalog.archetypes[archetype].weapons if catalog.uses_weapons else ()
    if catalog.combat:
        return [*weapons] or [None]
    return [*weapons] if catalog.best_melee(weapons) else [None, *weapons]


def armed_name(archetype: str, weapon: str | None) -> str:
    return archetype if weapon is None else f"{archetype} with {weapon}"


def missile_range(catalog: Catalog, weapon: str | None) -> int | None:
    return None if catalog.combat or weapon is None else catalog.skirmish_weapons[weapon].range


def attack_with(catalog: Catalog, weapon: str | None, unit: str, target: str) -> Attack | Shoot:
    """Without `[combat]`, the unit should carry no other melee weapon."""
    if weapon is not None and missile_range(catalog, weapon) is not None:
        return Shoot(unit, weapon, target)
    return Attack(unit, target, weapon if catalog.combat else None)


def mean(chances: Chances[int]) -> float:
    return sum(value * chance for value, chance in chances.items())


def ways_of(play: Callable[[Rolls], K]) -> tuple[Chances[K], bool]:
    """What the dice can make of it, and whether that is exact or a sample."""
    try:
        return each_way(play, Work(WAYS_WORK)), True
    except TooManyOutcomesError:
        ends = (play(Rolls(splitmix64(0, each))) for each in range(SAMPLED_WAYS))
        return merged((end, 1 / SAMPLED_WAYS) for end in ends), False


class Blows(NamedTuple):
    """The strikes of an attack, as it begins."""

    damage: Chances[int]  # of the attacker's first, which is 0 for a miss
    strikes: Chances[int]
    strikes_back: Chances[int]
    is_exact: bool

    @property
    def hit_chance(self) -> float:
        return min(1.0, sum(chance for damage, chance in self.damage.items() if damage > 0))


class Pair(NamedTuple):
    catalog: Catalog
    attacker: Fighter
    weapon: str | None
    defender: Fighter
    round: int = 1
    bonus: int = 0  # to the attacker's attack

    @property
    def action(self) -> Attack | Shoot:
        return attack_with(self.catalog, self.weapon, ATTACKER, DEFENDER)

    def match(self, distance: int) -> Match:
        match = staged(self.catalog, self.attacker, self.defender, distance, self.round)
        attacker = match.unit(ATTACKER)._with(bonus=self.bonus)
        if not self.catalog.combat:
            attacker = attacker._with(weapons=(self.weapon,) if self.weapon else ())
        return match._with_units([attacker])

    def distances(self) -> Iterator[int]:
        """From which it can attack, nearest first."""
        farthest = min(LONGEST_DISTANCE, max(1, 2 * (self.catalog.rules.board_size[1] - 1)))
        if not self.catalog.combat:
            most = missile_range(self.catalog, self.weapon)
            yield from [1] if most is None else range(NEAREST, min(most, farthest) + 1)
            return
        state = Resolution(self.match(farthest))
        reach = combat_of(state).reach
        scene = state.scene(reach, Roles(ATTACKER, DEFENDER, self.weapon, is_attacking=True))
        for distance in range(1, farthest + 1):
            scene.names["target"]["at"] = distance, 0  # it keeps its terrain
            if run(reach, scene):
                yield distance

    def usual_distance(self) -> int | None:
        """The nearest, but not next to the target if it need not be: that often costs a shot."""
        distances = self.distances()
        nearest = next(distances, None)
        return next(distances, 1) if nearest == 1 else nearest

    def blows(self, distance: int) -> Blows:
        match, action = self.match(distance), self.action
        if isinstance(action, Shoot) or not self.catalog.combat:
            return _one_blow(match, action)
        state = Resolution(match)
        combat, sides = combat_of(state), sides_of(state, action)
        damage, is_exact = harm(match, combat.strike, sides[0].roles)
        counts = [script_odds(match, combat.strikes, side.roles) for side in sides]
        strikes, back, *_ = (
            *(merged((held(n, 0, MAX_STRIKES), p) for n, p in c.damage.items()) for c in counts),
            {0: 1.0},
        )
        return Blows(damage, strikes, back, is_exact and all(each.is_exact for each in counts))

    def damage(self) -> float:
        """Of an average attack under `[combat]`, or else of a hit with all its poison."""
        if not self.catalog.combat:
            match = self.match(NEAREST if isinstance(self.action, Shoot) else 1)
            power = power_of(match, match.unit(ATTACKER), self.weapon)
            effects = self.catalog.skirmish_weapons[self.weapon].effects if self.weapon else ()
            return effects_damage(match, power, effects, self.weapon or "")
        if (distance := self.usual_distance()) is None:
            return 0.0
        blows = self.blows(distance)
        return mean(blows.strikes) * mean(blows.damage)


def _one_blow(match: Match, action: Attack | Shoot) -> Blows:
    def damage(rolls: Rolls) -> int:
        impacts = resolve(match, action, rolls).impacts
        return sum(each.amount for each in impacts if each.is_damage and each.unit.id == DEFENDER)

    hits, is_exact = ways_of(damage)
    chance = skirmish.odds(match, action).chance if isinstance(action, Shoot) else 1.0
    ends = merged([(0, 1 - chance), *((each, chance * share) for each, share in hits.items())])
    return Blows({each: p for each, p in ends.items() if p}, {1: 1.0}, {0: 1.0}, is_exact)


def harm(match: Match, script: Program, roles: Roles) -> tuple[Chances[int], bool]:
    """Its `damage`, even past the target's health; or the health lost, if it sets that itself."""
    odds = script_odds(match, script, roles)
    lost = merged((max(0, each), chance) for each, chance in odds.lost.items())
    return lost if ("target", "health") in script.stats_set else odds.damage, odds.is_exact


def effects_damage(
    match: Match, power: int | None, effects: Sequence[Effect], weapon: str
) -> float:
    """Of a hit on the defender, on average."""
    return Cast(match, ATTACKER, ("weapons", weapon), effects, holds_caster=True).damage(power)

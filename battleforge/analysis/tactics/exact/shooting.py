"""Exact odds for missile weapons, against each archetype at its default stats."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import NamedTuple

import pandas as pd

from battleforge.analysis.tactics.exact import own_damage
from battleforge.analysis.tactics.exact.pairs import (
    NEAREST,
    Pair,
    checked_catalog,
    effects_damage,
    ways_of,
)
from battleforge.analysis.tactics.exact.trials import a_round_later, after_hit, dummy, full_damage
from battleforge.core.arguments import whole_number
from battleforge.formulas.odds import Chances
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import Weapon
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.odds.staging import DEFENDER, Fighter
from battleforge.tactics.rules import arithmetic
from battleforge.tactics.rules.actions import Strike
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.resolving.combat import resolve
from battleforge.tactics.rules.units import Unit

MOST_SHOTS = 50

_SITUATION = ["weapon", "target", "terrain", "cover", "moved", "distance", "needs", "hit_chance"]


class _Shot(NamedTuple):
    columns: tuple[object, ...]  # as in `_SITUATION`
    chance: float
    weapon: Weapon
    target: Unit
    terrain_defense: int
    scripted: tuple[Pair, int] | None  # with its distance, if the weapon has a script


def _shots(catalog: Catalog) -> Iterator[_Shot]:
    across_the_board = 2 * (catalog.rules.board_size[1] - 1)
    ground = {name: catalog.terrain[name] for name in catalog.passable}
    for (name, weapon), (target, kind), (place, terrain), moved in product(
        catalog.skirmish_weapons.items(), catalog.archetypes.items(), ground.items(), (False, True)
    ):
        if weapon.range is None or weapon.to_hit is None:
            continue
        victim = dummy(kind.bounds("defense").default, kind.bounds("health").default)
        for distance in range(NEAREST, min(weapon.range, across_the_board) + 1):
            needs = arithmetic.roll_needed(
                weapon.to_hit, moved, distance, weapon.range, terrain.cover
            )
            chance = arithmetic.hit_chance(needs)
            columns = name, target, place, terrain.cover, moved, distance, needs, chance
            scripted = None
            if own_damage.scripts_of(catalog, "weapons", name):
                shooter = Fighter(own_damage.owners(catalog, "weapons", name)[0], place, {}, moved)
                scripted = Pair(catalog, shooter, name, Fighter(target, place)), distance
            yield _Shot(columns, chance, weapon, victim, terrain.defense, scripted)


def expected_damage(design: Catalog | Scenario) -> pd.DataFrame:
    """One shot of each missile `weapon` at each `target`, by `terrain` and `distance`.

    `moved` says whether the shooter has, `needs` is the least roll that hits, and `damage` is what
    a hit does, with the weapon's effects. `expected_damage` is the average over hits and misses.

    Under `[combat]` it is one attack, of each `attacker` with each of its weapons: the mean number
    of `strikes`, the `hit_chance` and mean `damage` of the first, and the product of those three.
    """
    catalog = checked_catalog(design)
    if catalog.combat:
        return own_damage.expected_damage(catalog)
    damage_of, rows = cache(full_damage), []
    for shot in _shots(catalog):
        power, effects = shot.weapon.strength, shot.weapon.effects
        damage: float = damage_of(shot.target.defense, shot.terrain_defense, power, effects)
        if shot.scripted:
            pair, distance = shot.scripted
            damage = effects_damage(pair.match(distance), power, effects, str(pair.weapon))
        rows.append((*shot.columns, damage, shot.chance * damage))
    return pd.DataFrame(rows, columns=[*_SITUATION, "damage", "expected_damage"])


def chance_to_defeat(design: Catalog | Scenario, shots: int = 10) -> pd.DataFrame:
    """The `chance` that a `target` has fallen within each number of `shots`, up to the one given.

    The other columns are those of `expected_damage`. It is one shot a turn, at a target that stays
    put and is not healed. Poison counts up to the shooter's next turn. Under `[combat]`, a shot is
    a whole attack, the target never strikes back, and no trigger runs.
    """
    most, catalog = whole_number("shots", shots, 1, MOST_SHOTS), checked_catalog(design)
    if catalog.combat:
        return own_damage.chance_to_defeat(catalog, most)

    @cache
    def plain_chances(weapon: Weapon, target: Unit, ground: int, chance: float) -> list[float]:
        def hit(unit: Unit) -> Chances[Unit]:
            return {after_hit(unit, ground, weapon.strength, weapon.effects): 1.0}

        return _defeat_chances(most, target, hit, chance)

    def chances(shot: _Shot) -> list[float]:
        if not shot.scripted:
            return plain_chances(shot.weapon, shot.target, shot.terrain_defense, shot.chance)
        pair, distance = shot.scripted
        match = pair.match(distance)
        hit = cache(partial(_after_scripted_hit, match, pair.action))
        return _defeat_chances(most, match.unit(DEFENDER), hit, shot.chance)

    rows = [
        (*shot.columns, count, chance)
        for shot in _shots(catalog)
        for count, chance in enumerate(chances(shot), 1)
    ]
    return pd.DataFrame(rows, columns=[*_SITUATION, "shots", "chance"])


def _after_scripted_hit(match: Match, shot: Strike, target: Unit) -> Chances[Unit]:
    match = match._with_units([target])
    ends, _ = ways_of(lambda rolls: resolve(match, shot, rolls).units[DEFENDER]._with(at=target.at))
    return ends


def _defeat_chances(
    shots: int, target: Unit, hit: Callable[[Unit], Chances[Unit]], hit_chance: float
) -> list[float]:
    standing, fallen, chances = {target: 1.0}, 0.0, []
    for _ in range(shots):
        before, standing = standing, defaultdict(float)
        for unit, chance in before.items():
            hits = ((each, hit_chance * share) for each, share in hit(unit).items())
            for outcome, share in (*hits, (unit, 1 - hit_chance)):
                if (later := a_round_later(outcome)).is_alive:
                    standing[replace(later, damage_taken=0)] += chance * share
                else:
                    fallen += chance * share
        chances.append(min(1.0, fallen))
    return chances

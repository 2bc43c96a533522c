"""Exact odds for missile weapons, against each archetype at its default stats."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import NamedTuple

import pandas as pd

from battleforge.analysis.tactics.exact.damage import checked_catalog
from battleforge.analysis.tactics.exact.trials import a_round_later, after_hit, dummy, full_damage
from battleforge.core.arguments import whole_number
from battleforge.tactics.model.catalog import Catalog, Weapon
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules import arithmetic
from battleforge.tactics.rules.units import Unit

NEAREST = 2  # an enemy next to the shooter engages it
MOST_SHOTS = 50

_SITUATION = ["weapon", "target", "terrain", "cover", "moved", "distance", "needs", "hit_chance"]


class _Shot(NamedTuple):
    columns: tuple[object, ...]  # as in `_SITUATION`
    chance: float
    weapon: Weapon
    target: Unit
    terrain_defense: int


def _shots(catalog: Catalog) -> Iterator[_Shot]:
    across_the_board = 2 * (catalog.rules.board_size[1] - 1)
    ground = {name: entry for name, entry in catalog.terrain.items() if entry.is_passable}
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
            yield _Shot(columns, chance, weapon, victim, terrain.defense)


def expected_damage(design: Catalog | Scenario) -> pd.DataFrame:
    """One shot of each missile `weapon` at each `target`, by `terrain` and `distance`.

    `moved` says whether the shooter has, `needs` is the least roll that hits, and `damage` is what
    a hit does, with the weapon's effects. `expected_damage` is the average over hits and misses.
    """
    damage_of, rows = cache(full_damage), []
    for shot in _shots(checked_catalog(design)):
        weapon = shot.weapon
        damage = damage_of(
            shot.target.defense, shot.terrain_defense, weapon.strength, weapon.effects
        )
        rows.append((*shot.columns, damage, shot.chance * damage))
    return pd.DataFrame(rows, columns=[*_SITUATION, "damage", "expected_damage"])


def chance_to_defeat(design: Catalog | Scenario, shots: int = 10) -> pd.DataFrame:
    """The `chance` that a `target` has fallen within each number of `shots`, up to the one given.

    The other columns are those of `expected_damage`. It is one shot a turn, at a target that stays
    put and is not healed. Poison counts up to the shooter's next turn.
    """
    chances = cache(partial(_defeat_chances, whole_number("shots", shots, 1, MOST_SHOTS)))
    rows = [
        (*shot.columns, count, chance)
        for shot in _shots(checked_catalog(design))
        for count, chance in enumerate(
            chances(shot.weapon, shot.target, shot.terrain_defense, shot.chance), 1
        )
    ]
    return pd.DataFrame(rows, columns=[*_SITUATION, "shots", "chance"])


def _defeat_chances(
    shots: int, weapon: Weapon, target: Unit, terrain_defense: int, hit_chance: float
) -> list[float]:
    standing, fallen, chances = {target: 1.0}, 0.0, []
    for _ in range(shots):
        before, standing = standing, defaultdict(float)
        for unit, chance in before.items():
            hit = after_hit(unit, terrain_defense, weapon.strength, weapon.effects)
            for outcome, share in ((hit, hit_chance), (unit, 1 - hit_chance)):
                if (later := a_round_later(outcome)).is_alive:
                    standing[replace(later, damage_taken=0)] += chance * share
                else:
                    fallen += chance * share
        chances.append(min(1.0, fallen))
    return chances

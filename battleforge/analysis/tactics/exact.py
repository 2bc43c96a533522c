"""Tables that follow from a catalog's numbers by the rules' own formulas, with no simulation."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from battleforge.core.errors import InvalidDesignError, UsageError
from battleforge.core.models import shown
from battleforge.tactics import formulas
from battleforge.tactics.catalog import STATS, Ability, Bounds, Catalog, Effect
from battleforge.tactics.scenario import Scenario

MOST_CURVE_POINTS = 41


def stat_bounds(design: Catalog | Scenario) -> pd.DataFrame:
    """A row for each archetype and stat: its `lowest`, `default` and `highest` value.

    `overlaps` names the archetypes whose range for that stat shares a value with this one's.
    `outclassed_by` names those that match or beat the archetype on every default stat.
    """
    archetypes = _catalog(design).archetypes
    bounds = {
        name: {s: archetype.bounds(s) for s in STATS} for name, archetype in archetypes.items()
    }
    rows = []
    for name, own in bounds.items():
        others = {other: theirs for other, theirs in bounds.items() if other != name}
        betters = ", ".join(
            other
            for other, theirs in others.items()
            if all(theirs[stat].default >= own[stat].default for stat in STATS)
        )
        for stat, (lowest, default, highest) in own.items():
            overlaps = ", ".join(
                other
                for other, theirs in others.items()
                if theirs[stat].lowest <= highest and lowest <= theirs[stat].highest
            )
            rows.append((name, stat, lowest, default, highest, overlaps, betters))
    return pd.DataFrame(
        rows, columns=["archetype", "stat", *Bounds._fields, "overlaps", "outclassed_by"]
    )


def damage_curves(design: Catalog | Scenario) -> pd.DataFrame:
    """The `damage` of one hit, for each `source`, `terrain`, attack `bonus` and `defense`.

    A source of `kind` "attack" is an archetype with its default attack, and one of kind "ability"
    is an ability that deals damage. The bonuses are 0 and those that the catalog's abilities give.
    """
    catalog = _catalog(design)
    bonuses = sorted({0, *(ability.value for _, ability in _abilities(catalog, "apply_buff"))})
    powers = [
        (name, "attack", bonus, archetype.bounds("attack").default + bonus)
        for name, archetype in catalog.archetypes.items()
        for bonus in bonuses
    ] + [
        (name, "ability", bonus, ability.value)  # a caster's bonus does not count
        for name, ability in _abilities(catalog, "deal_damage")
        for bonus in bonuses
    ]
    rows = [
        (source, kind, terrain, bonus, defense, formulas.damage(power, defense, shelter))
        for (source, kind, bonus, power), (terrain, shelter), defense in product(
            powers, _shelters(catalog).items(), _defenses(catalog)
        )
    ]
    return pd.DataFrame(rows, columns=["source", "kind", "terrain", "bonus", "defense", "damage"])


def area_damage(design: Catalog | Scenario) -> pd.DataFrame:
    """The total `damage` of each damaging `ability`, by number of `targets` and their `defense`.

    The targets stand on ground with no defense. There are at most as many as fit in the area and
    in a team.
    """
    catalog = _catalog(design)
    rows = []
    for name, ability in _abilities(catalog, "deal_damage"):
        tiles = 2 * ability.radius * (ability.radius + 1) + 1
        room = tiles - (ability.target in ("self", "ally"))  # a friend is on the middle tile
        for defense in _defenses(catalog):
            each = formulas.damage(ability.value, defense, 0)
            counts = range(1, min(room, catalog.rules.team_size[1]) + 1)
            rows += [(name, defense, targets, targets * each) for targets in counts]
    return pd.DataFrame(rows, columns=["ability", "defense", "targets", "damage"])


def healing(design: Catalog | Scenario) -> pd.DataFrame:
    """One use of each healing `ability` a turn, against one attack a turn, at default stats.

    `incoming` is what the `attacker` does to the `target` on ground with no defense, `healed` the
    most that the target can regain, and `net` the difference. `attackers_needed` is how many such
    attackers it takes for the target to lose health at all.
    """
    catalog = _catalog(design)
    rows = []
    for (name, ability), (target, victim), (attacker, enemy) in product(
        _abilities(catalog, "restore_health"),
        catalog.archetypes.items(),
        catalog.archetypes.items(),
    ):
        attack, defense = enemy.bounds("attack").default, victim.bounds("defense").default
        incoming = formulas.damage(attack, defense, 0)
        healed = formulas.restored(ability.value, 1, victim.bounds("health").default)
        needed = healed // incoming + 1
        rows.append((name, target, attacker, incoming, healed, incoming - healed, needed))
    columns = ["ability", "target", "attacker", "incoming", "healed", "net", "attackers_needed"]
    return pd.DataFrame(rows, columns=columns)


def hits_to_defeat(design: Catalog | Scenario) -> pd.DataFrame:
    """How many `hits` each `attacker` needs to defeat each `target`, on ground with no defense.

    `stats` says whether both have their "lowest", "default" or "highest" values. `at_minimum`
    marks a `damage` of just 1, the least that a hit can do.
    """
    return _pairings(_catalog(design), shelter=0)


def minimum_damage(design: Catalog | Scenario) -> pd.DataFrame:
    """The `share` of attacker and target `pairings` that are `stuck` at the minimum of 1 damage.

    There is a row for each `terrain` under the target, and each level of `stats`.
    """
    catalog = _catalog(design)
    rows = [
        (terrain, stats, len(stuck), int(stuck.sum()), float(stuck.mean()))
        for terrain, shelter in _shelters(catalog).items()
        for stats, stuck in _pairings(catalog, shelter).groupby("stats", sort=False)["at_minimum"]
    ]
    return pd.DataFrame(rows, columns=["terrain", "stats", "pairings", "stuck", "share"])


def _pairings(catalog: Catalog, shelter: int) -> pd.DataFrame:
    rows = []
    for stats, (attacker, one), (target, other) in product(
        Bounds._fields, catalog.archetypes.items(), catalog.archetypes.items()
    ):
        attack = getattr(one.bounds("attack"), stats)
        defense, health = (getattr(other.bounds(stat), stats) for stat in ("defense", "health"))
        damage = formulas.damage(attack, defense, shelter)
        hits = -(-health // damage)
        rows.append((stats, attacker, target, damage, hits, damage == formulas.MINIMUM_DAMAGE))
    return pd.DataFrame(
        rows, columns=["stats", "attacker", "target", "damage", "hits", "at_minimum"]
    )


def _catalog(design: object) -> Catalog:
    catalog = design.catalog if isinstance(design, Scenario) else design
    if not isinstance(catalog, Catalog):
        raise UsageError(
            f'Expected a catalog or a scenario, such as bf.load("standard"), not {shown(design)}.'
        )
    if violations := catalog.validate():
        raise InvalidDesignError(f"The catalog {catalog.id}", violations)
    return catalog


def _abilities(catalog: Catalog, effect: Effect) -> Iterator[tuple[str, Ability]]:
    return ((name, each) for name, each in catalog.abilities.items() if each.effect == effect)


def _shelters(catalog: Catalog) -> dict[str, int]:
    return {name: entry.defense for name, entry in catalog.terrain.items() if entry.is_passable}


def _defenses(catalog: Catalog) -> list[int]:
    """From 0 to one past the highest; evenly spaced and with the defaults, if those are many."""
    bounds = [archetype.bounds("defense") for archetype in catalog.archetypes.values()]
    top = max((each.highest for each in bounds), default=0) + 1
    spaced = np.linspace(0, top, min(top + 1, MOST_CURVE_POINTS)).round().astype(int).tolist()
    return sorted({*spaced, *(each.default for each in bounds)})

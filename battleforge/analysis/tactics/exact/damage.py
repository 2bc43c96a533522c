"""Tables that follow from a catalog's numbers by the rules' own formulas, with no simulation."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from battleforge.analysis.tactics.exact.trials import full_damage
from battleforge.core.errors import InvalidDesignError, UsageError
from battleforge.core.text.words import shown
from battleforge.tactics.model.catalog import STATS, Ability, Bounds, Catalog
from battleforge.tactics.model.effects import Effect
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules import arithmetic

MOST_CURVE_POINTS = 41


def stat_bounds(design: Catalog | Scenario) -> pd.DataFrame:
    """A row for each archetype and stat: its `lowest`, `default` and `highest` value.

    `overlaps` names the archetypes whose range for that stat shares a value with this one's.
    `outclassed_by` names those that match or beat the archetype on every default stat.
    """
    archetypes = checked_catalog(design).archetypes
    bounds = {
        name: {s: archetype.bounds(s) for s in STATS} for name, archetype in archetypes.items()
    }
    rows = []
    for name, own in bounds.items():
        others = {other: theirs for other, theirs in bounds.items() if other != name}
        stronger = ", ".join(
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
            rows.append((name, stat, lowest, default, highest, overlaps, stronger))
    return pd.DataFrame(
        rows, columns=["archetype", "stat", *Bounds._fields, "overlaps", "outclassed_by"]
    )


def damage_curves(design: Catalog | Scenario) -> pd.DataFrame:
    """The `damage` of one hit, for each `source`, `terrain`, attack `bonus` and `defense`.

    A source of `kind` "attack" is an archetype with its default attack, bare-handed or with a melee
    weapon. A "shot" is a missile weapon that hits, and an "ability" is one that deals damage.
    Poison counts in full. The bonuses are 0 and those that the catalog's effects give.
    """
    catalog = checked_catalog(design)
    boosts = _for_friends(catalog.effects_in_use(), "apply_buff", "change_attack")
    bonuses = sorted({0, *(each.value for each in boosts if each.value > 0)})
    damage_of = cache(full_damage)
    rows = [
        (source, kind, terrain, bonus, defense, damage_of(defense, terrain_defense, boosted, after))
        for (source, kind, power, after), bonus in product(_sources(catalog), bonuses)
        for boosted in [None if power is None else power + bonus]  # no bonus for an ability
        for terrain, terrain_defense in _terrain_defenses(catalog).items()
        for defense in _defenses(catalog)
    ]
    return pd.DataFrame(rows, columns=["source", "kind", "terrain", "bonus", "defense", "damage"])


def _sources(catalog: Catalog) -> Iterator[tuple[str, str, int | None, tuple[Effect, ...]]]:
    """The name and kind of each, the power of its blow, and the effects that follow."""
    weapons = catalog.skirmish_weapons if catalog.rules.skirmish else {}
    for name, archetype in catalog.archetypes.items():
        attack = archetype.bounds("attack").default
        yield name, "attack", attack, ()
        for held in archetype.weapons:
            if (weapon := weapons.get(held)) and weapon.kind == "melee":
                power = attack + (weapon.attack_bonus or 0)
                yield f"{name} with {held}", "attack", power, weapon.effects
    for name, weapon in weapons.items():
        if weapon.kind == "missile":
            yield name, "shot", weapon.strength, weapon.effects
    for name, ability in _damaging(catalog).items():
        yield name, "ability", None, ability.working_effects


def area_damage(design: Catalog | Scenario) -> pd.DataFrame:
    """The total `damage` of each damaging `ability`, by number of `targets` and their `defense`.

    The targets stand on ground with no defense. There are at most as many as fit in the area and
    in a team.
    """
    catalog = checked_catalog(design)
    rows = []
    for name, ability in _damaging(catalog).items():
        tiles = 2 * ability.radius * (ability.radius + 1) + 1
        room = tiles - (ability.target in ("self", "ally"))  # a friend is on the middle tile
        for defense in _defenses(catalog):
            each = full_damage(defense, 0, None, ability.working_effects)
            counts = range(1, min(room, catalog.rules.team_size[1]) + 1)
            rows += [(name, defense, targets, targets * each) for targets in counts]
    return pd.DataFrame(rows, columns=["ability", "defense", "targets", "damage"])


def healing(design: Catalog | Scenario) -> pd.DataFrame:
    """Each healing `ability`, used whenever it can be, against one attack a turn, at default stats.

    `incoming` is what the `attacker` does to the `target` on ground with no defense, `healed` the
    most that the target can regain in an average turn, and `net` the difference.
    `attackers_needed` is how many such attackers it takes for the target to lose health at all.
    """
    catalog = checked_catalog(design)
    rows = []
    heals = [
        (name, ability)
        for name, ability in catalog.abilities.items()
        if _for_friends(ability.working_effects, "restore_health", "regenerate")
    ]
    for (name, ability), (target, victim), (attacker, enemy) in product(
        heals,
        catalog.archetypes.items(),
        catalog.archetypes.items(),
    ):
        attack, defense = enemy.bounds("attack").default, victim.bounds("defense").default
        incoming = arithmetic.damage(attack, defense, 0)
        healed = _healing_a_turn(ability, victim.bounds("health").default)
        needed = int(healed // incoming) + 1
        rows.append((name, target, attacker, incoming, healed, incoming - healed, needed))
    columns = ["ability", "target", "attacker", "incoming", "healed", "net", "attackers_needed"]
    return pd.DataFrame(rows, columns=columns)


def hits_to_defeat(design: Catalog | Scenario) -> pd.DataFrame:
    """How many `hits` each `attacker` needs to defeat each `target`, on ground with no defense.

    `stats` says whether both have their "lowest", "default" or "highest" values. `at_minimum`
    marks a `damage` of just 1, the least that a hit can do.
    """
    return _pairings(checked_catalog(design), terrain_defense=0)


def minimum_damage(design: Catalog | Scenario) -> pd.DataFrame:
    """The `share` of attacker and target `pairings` that are `stuck` at the minimum of 1 damage.

    There is a row for each `terrain` under the target, and each level of `stats`.
    """
    catalog = checked_catalog(design)
    rows = [
        (terrain, stats, len(stuck), int(stuck.sum()), float(stuck.mean()))
        for terrain, defense in _terrain_defenses(catalog).items()
        for stats, stuck in _pairings(catalog, defense).groupby("stats", sort=False)["at_minimum"]
    ]
    return pd.DataFrame(rows, columns=["terrain", "stats", "pairings", "stuck", "share"])


def _pairings(catalog: Catalog, terrain_defense: int) -> pd.DataFrame:
    rows = []
    for stats, (attacker, one), (target, other) in product(
        Bounds._fields, catalog.archetypes.items(), catalog.archetypes.items()
    ):
        attack = getattr(one.bounds("attack"), stats)
        defense, health = (getattr(other.bounds(stat), stats) for stat in ("defense", "health"))
        damage = arithmetic.damage(attack, defense, terrain_defense)
        hits = -(-health // damage)
        rows.append((stats, attacker, target, damage, hits, damage == arithmetic.MINIMUM_DAMAGE))
    return pd.DataFrame(
        rows, columns=["stats", "attacker", "target", "damage", "hits", "at_minimum"]
    )


def _damaging(catalog: Catalog) -> dict[str, Ability]:
    return {
        name: ability
        for name, ability in catalog.abilities.items()
        if full_damage(0, 0, None, ability.working_effects) > 0
    }


def _for_friends(effects: Iterable[Effect], *types: str) -> list[Effect]:
    return [each for each in effects if each.type in types and each.side != "enemies"]


def _healing_a_turn(ability: Ability, health: int) -> float:
    """If it is used whenever its cooldown allows."""
    period, amount = ability.cooldown + 1, 0
    for effect in _for_friends(ability.working_effects, "restore_health", "regenerate"):
        amount += arithmetic.restored(effect.value, 1, health) * min(effect.turns or 1, period)
    return amount if period == 1 else amount / period


def _terrain_defenses(catalog: Catalog) -> dict[str, int]:
    return {name: entry.defense for name, entry in catalog.terrain.items() if entry.is_passable}


def _defenses(catalog: Catalog) -> list[int]:
    """From 0 to one past the highest; evenly spaced and with the defaults, if those are many."""
    bounds = [archetype.bounds("defense") for archetype in catalog.archetypes.values()]
    top = max((each.highest for each in bounds), default=0) + 1
    spaced = np.linspace(0, top, min(top + 1, MOST_CURVE_POINTS)).round().astype(int).tolist()
    return sorted({*spaced, *(each.default for each in bounds)})


def checked_catalog(design: object) -> Catalog:
    catalog = design.catalog if isinstance(design, Scenario) else design
    if not isinstance(catalog, Catalog):
        raise UsageError(
            f'Expected a catalog or a scenario, such as bf.load("standard"), not {shown(design)}.'
        )
    if violations := catalog.validate():
        raise InvalidDesignError(f"The catalog {catalog.id}", violations)
    return catalog

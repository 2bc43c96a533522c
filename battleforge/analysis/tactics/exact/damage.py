"""Tables that follow from a catalog's numbers by the rules' own formulas, with no simulation."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from battleforge.analysis.tactics.exact import own_damage
from battleforge.analysis.tactics.exact.pairs import Pair, checked_catalog
from battleforge.analysis.tactics.exact.trials import full_damage
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.catalog_tables import IDLE_STATS
from battleforge.tactics.model.effects import Effect
from battleforge.tactics.model.entries import STATS, Ability, Bounds
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.odds.staging import Fighter
from battleforge.tactics.rules import arithmetic

MOST_CURVE_POINTS = 41


def stat_bounds(design: Catalog | Scenario) -> pd.DataFrame:
    """A row for each archetype and number stat: its `lowest`, `default` and `highest` value.

    `overlaps` names the archetypes whose range for that stat shares a value with this one's.
    `outclassed_by` names those that match or beat the archetype on every default stat, and have
    the same own stats. It is missing under `[combat]`, where more is not always better: `duels`
    answers that question.
    """
    catalog = checked_catalog(design)
    stats = stats_in_use(catalog)
    bounds = {name: {s: catalog.bounds(name, s) for s in stats} for name in catalog.archetypes}
    rows = []
    for name, own in bounds.items():
        others = {other: theirs for other, theirs in bounds.items() if other != name}
        stronger = (
            None
            if catalog.combat
            else ", ".join(
                other
                for other, theirs in others.items()
                if all(theirs[stat].default >= own[stat].default for stat in STATS)
                and catalog.own_stats("unit", other) == catalog.own_stats("unit", name)
            )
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


def stats_in_use(catalog: Catalog) -> list[str]:
    """The number stats, less an `attack` or `defense` that `[combat]` has left with no part."""
    idle = IDLE_STATS.keys() & catalog.unread_stats
    return [stat for stat in catalog.number_stats if stat not in idle]


def damage_curves(
    design: Catalog | Scenario, *, stat: str | None = None, target: str | None = None
) -> pd.DataFrame:
    """The `damage` of one hit, for each `source`, `terrain`, attack `bonus` and `defense`.

    A source of `kind` "attack" is an archetype with its default attack, bare-handed or with a melee
    weapon. A "shot" is a missile weapon that hits, and an "ability" is one that deals damage.
    Poison counts in full. The bonuses are 0 and those that the catalog's effects give.

    Under `[combat]`, `damage` is that of an average attack: all its strikes, misses included. It is
    against one `target` archetype, by default the first. In place of `defense` is a `stat` that the
    formulas read, such as "target.armour", "unit.health" or "round"; by default, the first that
    changes most of the curves.
    """
    catalog = checked_catalog(design)
    boosts = _for_friends(catalog.effects_in_use(), "apply_buff", "change_attack")
    bonuses = sorted({0, *(each.value for each in boosts if each.value > 0)})
    if has_own_damage(catalog) or stat is not None or target is not None:
        return _marked(own_damage.curves(catalog, stat, target, bonuses), catalog)
    damage_of = cache(full_damage)
    rows = [
        (source, kind, terrain, bonus, defense, damage_of(defense, terrain_defense, boosted, after))
        for (source, kind, power, after), bonus in product(_sources(catalog), bonuses)
        for boosted in [None if power is None else power + bonus]  # no bonus for an ability
        for terrain, terrain_defense in _terrain_defenses(catalog).items()
        for defense in _defenses(catalog)
    ]
    return pd.DataFrame(rows, columns=["source", "kind", "terrain", "bonus", "defense", "damage"])


def has_own_damage(catalog: Catalog) -> bool:
    return bool(catalog.combat) or any(each.type == "script" for each in catalog.effects_in_use())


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
    in a team. With `[combat]` or scripts, `damage` is a mean, and in place of `defense` is a
    `target` archetype, on the first terrain. The `caster` is the first that has the ability.
    What a script sets, such as the caster's mana, holds for the next target and the next effect.
    """
    catalog = checked_catalog(design)
    if has_own_damage(catalog):
        return _own_area_damage(catalog)
    rows = []
    for name, ability in _damaging(catalog).items():
        for defense in _defenses(catalog):
            each = full_damage(defense, 0, None, ability.working_effects)
            rows += [(name, defense, count, count * each) for count in _crowds(catalog, ability)]
    return pd.DataFrame(rows, columns=["ability", "defense", "targets", "damage"])


def _own_area_damage(catalog: Catalog) -> pd.DataFrame:
    rows = []
    for (name, ability), terrain in product(catalog.abilities.items(), catalog.passable[:1]):
        for caster in own_damage.owners(catalog, "abilities", name)[:1]:
            pairs = (
                Pair(catalog, Fighter(caster, terrain), None, Fighter(target, terrain))
                for target in catalog.archetypes
            )
            crowds = _crowds(catalog, ability)
            means = {
                p.defender.archetype: own_damage.ability_damage(p, name, crowds) for p in pairs
            }
            rows += [
                (name, caster, target, count, total)
                for target, totals in means.items()
                for count, total in zip(crowds, totals, strict=True)
                if any(map(any, means.values()))
            ]
    return pd.DataFrame(rows, columns=["ability", "caster", "target", "targets", "damage"])


def _crowds(catalog: Catalog, ability: Ability) -> range:
    tiles = len(catalog.grid.steps) * ability.radius * (ability.radius + 1) // 2 + 1
    room = tiles - (ability.target in ("self", "ally"))  # a friend is on the middle tile
    return range(1, min(room, catalog.rules.team_size[1]) + 1)


def healing(design: Catalog | Scenario) -> pd.DataFrame:
    """Each healing `ability`, used whenever it can be, against one attack a turn, at default stats.

    `incoming` is what the `attacker` does to the `target` on ground with no defense, `healed` the
    most that the target can regain in an average turn, and `net` the difference.
    `attackers_needed` is how many such attackers it takes for the target to lose health at all.

    A script counts by its mean, cast by the first archetype that has it. Under `[combat]`,
    `incoming` is an average attack with the best weapon, on the first terrain.
    """
    catalog, rows = checked_catalog(design), []
    ground = catalog.passable[:1]

    @cache
    def incoming_damage(attacker: str, target: str) -> float:
        if catalog.combat:
            fighters = (Fighter(name, ground[0]) for name in (attacker, target))
            return own_damage.best_attack(catalog, *fighters)[1]
        attack, defense = catalog.bounds(attacker, "attack"), catalog.bounds(target, "defense")
        return arithmetic.damage(attack.default, defense.default, 0)

    for name, ability in catalog.abilities.items() if ground or not catalog.combat else ():
        amounts = {each: _healing_a_turn(catalog, name, each) for each in catalog.archetypes}
        is_heal = _for_friends(ability.working_effects, "restore_health", "regenerate")
        for (target, healed), attacker in product(amounts.items(), catalog.archetypes):
            if is_heal or any(amounts.values()):
                incoming = incoming_damage(attacker, target)
                needed = int(healed // incoming) + 1 if incoming else None
                rows.append((name, target, attacker, incoming, healed, incoming - healed, needed))
    columns = ["ability", "target", "attacker", "incoming", "healed", "net", "attackers_needed"]
    table = pd.DataFrame(rows, columns=columns)
    return table.astype({"attackers_needed": "Int64"}) if catalog.combat else table


def hits_to_defeat(design: Catalog | Scenario) -> pd.DataFrame:
    """How many `hits` each `attacker` needs to defeat each `target`, on ground with no defense.

    `stats` says whether both have their "lowest", "default" or "highest" values. `at_minimum`
    marks a `damage` of just 1, the least that a hit can do.

    Under `[combat]`, `damage` is that of an average attack with the best `weapon`, on the first
    terrain, and `at_minimum` marks 1 or less. `hits` is how many attacks defeat the target at
    least half the time, if it never strikes back or heals. Past 50, it is missing.
    """
    catalog = checked_catalog(design)
    if catalog.combat:
        return own_damage.pairings(catalog, catalog.passable[:1], counts_hits=True)
    return _pairings(catalog, terrain_defense=0)


def minimum_damage(design: Catalog | Scenario) -> pd.DataFrame:
    """The `share` of attacker and target `pairings` that are `stuck` at the minimum of 1 damage.

    There is a row for each `terrain` under the target, and each level of `stats`. Under `[combat]`,
    a pairing is stuck if an average attack with the best weapon does 1 damage or less.
    """
    catalog, rows = checked_catalog(design), []
    for terrain, defense in _terrain_defenses(catalog).items():
        if catalog.combat:
            pairings = own_damage.pairings(catalog, [terrain], counts_hits=False)
        else:
            pairings = _pairings(catalog, defense)
        for stats, stuck in pairings.groupby("stats", sort=False)["at_minimum"]:
            rows.append((terrain, stats, len(stuck), int(stuck.sum()), float(stuck.mean())))
    columns = ["terrain", "stats", "pairings", "stuck", "share"]
    return _marked(pd.DataFrame(rows, columns=columns), catalog)


def _marked(table: pd.DataFrame, catalog: Catalog) -> pd.DataFrame:
    """So that its plot speaks of an average attack, and not of a hit."""
    table.attrs = {"has_own_combat": True} if catalog.combat else {}
    return table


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


def _healing_a_turn(catalog: Catalog, name: str, target: str) -> float:
    """If it is used whenever its cooldown allows."""
    ability, health = catalog.abilities[name], catalog.bounds(target, "health").default
    period, amount = ability.cooldown + 1, own_damage.script_healing(catalog, name, target)
    for effect in _for_friends(ability.working_effects, "restore_health", "regenerate"):
        amount += arithmetic.restored(effect.value, 1, health) * min(effect.turns or 1, period)
    return amount if period == 1 else amount / period


def _terrain_defenses(catalog: Catalog) -> dict[str, int]:
    return {name: catalog.terrain[name].defense for name in catalog.passable}


def _defenses(catalog: Catalog) -> list[int]:
    """From 0 to one past the highest; evenly spaced and with the defaults, if those are many."""
    bounds = [archetype.bounds("defense") for archetype in catalog.archetypes.values()]
    top = max((each.highest for each in bounds), default=0) + 1
    spaced = np.linspace(0, top, min(top + 1, MOST_CURVE_POINTS)).round().astype(int).tolist()
    return sorted({*spaced, *(each.default for each in bounds)})

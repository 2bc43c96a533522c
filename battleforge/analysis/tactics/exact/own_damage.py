"""The exact tables where damage is a designer's formula, which may read anything of either unit.

So each figure is for real archetypes, and comes from running that formula.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from battleforge.analysis.tactics.exact.casts import Cast
from battleforge.analysis.tactics.exact.pairs import (
    Pair,
    armed_name,
    arms,
    mean,
    missile_range,
)
from battleforge.core.errors import UsageError
from battleforge.core.frozen import FrozenDict
from battleforge.core.text.words import shown, spelt_as, suggestion
from battleforge.formulas.tree import Lookup, Name, Program, Stat
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import Bounds, floor_of
from battleforge.tactics.odds.scripts import attacks_needed
from battleforge.tactics.odds.staging import ATTACKER, DEFENDER, Fighter, staged
from battleforge.tactics.rules.match import Match

MOST_ATTACKS = 50
MOST_POINTS = 21  # of a curve
LEAST_ROUNDS, MOST_ROUNDS = 6, 24  # likewise
DEFENSE = "target.defense"


def scripts_of(catalog: Catalog, table: str, name: str) -> dict[int, Program]:
    """Those of an ability or weapon that can work, by their position."""
    entry: Any = getattr(catalog, table)[name]
    effects = entry.all_effects if table == "abilities" else entry.effects
    working = entry.working_effects if table == "abilities" else effects
    return {
        position: catalog._programs.scripts[table, name, position]
        for position, effect in enumerate(effects)
        if effect.type == "script" and effect in working
    }


def owners(catalog: Catalog, table: str, entry: str) -> list[str]:
    """The archetypes that may have an ability or weapon, or else the first, to stand in."""
    allowed = [name for name, each in catalog.archetypes.items() if entry in getattr(each, table)]
    return allowed or [*catalog.archetypes][:1]


def _cast(match: Match, caster: str, name: str, is_patient_aimed_at: bool = False) -> Cast:
    """Where an ability must be aimed at a friend, that is the caster or else the patient."""
    ability = match.design.catalog.abilities[name]
    holds_caster = ability.target == "self" or (
        ability.target == "ally" and not is_patient_aimed_at
    )
    return Cast(match, caster, ("abilities", name), ability.all_effects, holds_caster)


def ability_damage(pair: Pair, name: str, counts: Sequence[int] = (1,)) -> list[float]:
    """The mean in all, to each of these numbers of units like the defender."""
    ability = pair.catalog.abilities[name]
    if ability.charges == 0 or not ability.can_reach("enemies"):
        return [0.0] * len(counts)
    cast = _cast(pair.match(1), ATTACKER, name)
    return [round(float(cast.damage(count=count)), 9) for count in counts]


def script_healing(catalog: Catalog, name: str, target: str) -> float:
    """What an ability's scripts restore on average, to a friend that has 1 health left.

    For those that fall only on the caster, that friend casts it.
    """
    ability, healed = catalog.abilities[name], 0.0
    if not (positions := scripts_of(catalog, "abilities", name)) or not catalog.passable:
        return 0
    terrain = catalog.passable[0]
    owner = Fighter(owners(catalog, "abilities", name)[0], terrain)
    match = staged(catalog, owner, Fighter(target, terrain, {"starting_health": 1}))
    friends = match._with_units([match.unit(DEFENDER)._with(team=ATTACKER)])
    for position in positions:
        side = ability.all_effects[position].side
        if side == "self" or (ability.target == "self" and not ability.radius):
            is_alone = not ability.can_reach("enemies")
            healed += _cast(match, DEFENDER, name).results(is_alone)[position].own_healing
        elif side != "enemies":
            healed += _cast(friends, ATTACKER, name, True).results()[position].healing
    return round(healed, 9)


class Source(NamedTuple):
    name: str
    kind: str
    archetype: str
    entry: str | None  # the weapon or ability


def _sources(catalog: Catalog) -> Iterator[Source]:
    for archetype in catalog.archetypes:
        for weapon in arms(catalog, archetype):
            kind = "attack" if missile_range(catalog, weapon) is None else "shot"
            yield Source(armed_name(archetype, weapon), kind, archetype, weapon)
    for name in catalog.abilities:
        is_scripted = bool(scripts_of(catalog, "abilities", name))
        for caster in owners(catalog, "abilities", name)[: None if is_scripted else 1]:
            yield Source(armed_name(caster, name) if is_scripted else name, "ability", caster, name)


def curve_stats(catalog: Catalog) -> list[str]:
    """The numbers that damage may depend on, as formulas name them. The most telling go first."""
    programs = catalog._programs
    combat = programs.combat
    read = [*((combat.strike, combat.strikes) if combat else ()), *programs.scripts.values()]
    names = {
        f"{stat.owner.name}.{stat.key}"
        for program in read
        for stat in program.all_of(Stat)
        if isinstance(stat.owner, Name)
    }
    names |= {"round" for program in read if "round" in program.names_read}
    if not combat or any(each.type == "deal_damage" for each in catalog.effects_in_use()):
        names.add(DEFENSE)
    names |= set() if combat else {"unit.attack"}
    stats = [stat for stat in catalog.number_stats if stat != "health"]
    ordered = [*map(".".join, product(("target", "unit"), stats)), "round"]
    return [name for name in (*ordered, "unit.health", "target.health") if name in names]


def curves(catalog: Catalog, stat: object, target: object, bonuses: Sequence[int]) -> pd.DataFrame:
    offered = curve_stats(catalog)
    if stat is not None:
        offered = [_chosen_stat(stat, offered)]
    if not offered:
        raise UsageError(
            f"The damage in {catalog.id} reads no number of either unit, so it has no curve. "
            "bf.exact.expected_damage has the damage of each pairing."
        )
    if target is not None:
        target = spelt_as(target, catalog.archetypes) if isinstance(target, str) else target
        if target not in [*catalog.archetypes]:
            advice = suggestion(target, catalog.archetypes)
            raise UsageError(f"There is no archetype {shown(target)} to be the target. {advice}")
    if catalog.combat and "attack" not in catalog._programs.reads("unit"):
        bonuses = [0]
    tables, shares = [], []
    for each in offered:
        rows = _curve_rows(catalog, each, str(target or _usual_target(catalog)), bonuses)
        keys = ["source", "kind", "target", "terrain", "bonus"]
        tables.append(pd.DataFrame(rows, columns=[*keys, _column(each, catalog), "damage"]))
        is_bent = tables[-1].groupby(keys)["damage"].nunique() > 1
        shares.append(is_bent.sum() / max(1, len(is_bent)))
        if shares[-1] > 0.5:
            break
    return tables[shares.index(max(shares))]


def _column(stat: str, catalog: Catalog) -> str:
    return "defense" if stat == DEFENSE and not catalog.combat else stat


def _usual_target(catalog: Catalog) -> str:
    return next(iter(catalog.archetypes), "")


def _chosen_stat(stat: object, offered: Sequence[str]) -> str:
    """A stat's name alone is the target's, unless only the attacker's is read."""
    for owner in ("", "target.", "unit."):
        if (name := spelt_as(f"{owner}{stat}", offered)) in offered:
            return name
    raise UsageError(
        f"No damage depends on a number called {shown(stat)}. {suggestion(stat, offered)}"
    )


def _curve_rows(
    catalog: Catalog, stat: str, target: str, bonuses: Sequence[int]
) -> list[tuple[Any, ...]]:
    rows, (owner, _, key) = [], stat.rpartition(".")
    for source in _sources(catalog):
        values = _values(catalog, key, source.archetype if owner == "unit" else target)
        curve = []
        for bonus, terrain, value in product(bonuses, catalog.passable, values):
            keys = {owner: {"starting_health" if key == "health" else key: value}}
            attacker = Fighter(source.archetype, terrain, keys.get("unit", {}))
            defender = Fighter(target, terrain, keys.get("target", {}))
            pair = Pair(catalog, attacker, None, defender, 1 if owner else value, bonus)
            if source.kind == "ability":
                (damage,) = ability_damage(pair, str(source.entry))
            else:
                damage = pair._replace(weapon=source.entry).damage()
            curve.append((*source[:2], target, terrain, bonus, value, round(float(damage), 9)))
        rows += curve if source.kind != "ability" or any(row[-1] for row in curve) else []
    return rows


def _values(catalog: Catalog, stat: str, archetype: str) -> list[int]:
    """One past what any archetype has, each way. Health goes up to that archetype's own."""
    if stat == "round":
        lookups = (each for p in catalog._programs.by_path.values() for each in p.all_of(Lookup))
        cycles = [len(each.table) for each in lookups if isinstance(each.table, tuple)]
        return [*range(1, min(MOST_ROUNDS, max([LEAST_ROUNDS, *cycles])) + 1)]
    bounds = [catalog.bounds(name, stat) for name in catalog.archetypes]
    least, most = min(each.lowest for each in bounds), max(each.highest for each in bounds)
    low, high = max(floor_of(stat) if least < 0 else 0, least - 1), most + 1
    defaults = {each.default for each in bounds}
    if stat == "health":
        low, high, defaults = 1, catalog.bounds(archetype, stat).default, set()
    spaced = np.linspace(low, high, min(high - low + 1, MOST_POINTS)).round().astype(int)
    return sorted({*spaced.tolist(), *defaults})


def at_level(catalog: Catalog, archetype: str, level: str) -> Mapping[str, int]:
    """Its number stats that are not at their default, at one of the levels of `Bounds`."""
    bounds = {stat: catalog.bounds(archetype, stat) for stat in catalog.number_stats}
    values = {stat: getattr(each, level) for stat, each in bounds.items()}
    return FrozenDict({s: value for s, value in values.items() if value != bounds[s].default})


def best_attack(catalog: Catalog, attacker: Fighter, target: Fighter) -> tuple[Pair, float]:
    """With the weapon that does the most on average, and that damage."""
    pairs = (Pair(catalog, attacker, each, target) for each in arms(catalog, attacker.archetype))
    return max(((pair, round(pair.damage(), 9)) for pair in pairs), key=lambda each: each[1])


def pairings(catalog: Catalog, terrains: Sequence[str], counts_hits: bool) -> pd.DataFrame:
    @cache
    def figures(attacker: Fighter, target: Fighter) -> tuple[Any, ...]:
        pair, damage = best_attack(catalog, attacker, target)
        return pair.weapon, damage, _median_attacks(pair) if counts_hits else None, damage <= 1

    rows = []
    for terrain, level in product(terrains, Bounds._fields):
        fighters = [Fighter(n, terrain, at_level(catalog, n, level)) for n in catalog.archetypes]
        rows += [
            (level, one.archetype, other.archetype, *figures(one, other))
            for one, other in product(fighters, fighters)
        ]
    columns = ["stats", "attacker", "target", "weapon", "damage", "hits", "at_minimum"]
    return pd.DataFrame(rows, columns=columns).astype({"hits": "Int64"})


def _median_attacks(pair: Pair) -> int | None:
    if (distance := pair.usual_distance()) is None:
        return None
    half = 0.5 - 1e-9
    chances = _fallen_within(pair, distance, MOST_ATTACKS, half)
    return next((count for count, chance in enumerate(chances, 1) if chance >= half), None)


def _fallen_within(pair: Pair, distance: int, most: int, enough: float = 1) -> list[float]:
    action: Any = pair.action
    needed = attacks_needed(pair.match(distance), action, most, enough)
    return [min(1.0, each) for each in accumulate(needed.get(n + 1, 0.0) for n in range(most))]


SITUATION = ["attacker", "weapon", "target", "terrain", "moved", "distance"]


def _situations(catalog: Catalog) -> Iterator[Pair]:
    moves = (False, True) if "moved" in catalog._programs.reads("unit") else (False,)
    for attacker in catalog.archetypes:
        for weapon, target, terrain, moved in product(
            arms(catalog, attacker), catalog.archetypes, catalog.passable, moves
        ):
            own = Fighter(attacker, terrain, has_moved=moved)
            yield Pair(catalog, own, weapon, Fighter(target, terrain))


def _situation(pair: Pair, distance: int) -> tuple[Any, ...]:
    attacker, target = pair.attacker, pair.defender
    return (
        *(attacker.archetype, pair.weapon, target.archetype),
        *(target.terrain, attacker.has_moved, distance),
    )


def expected_damage(catalog: Catalog) -> pd.DataFrame:
    rows = []
    for pair in _situations(catalog):
        for distance in pair.distances():
            blows = pair.blows(distance)
            strikes, chance, damage = mean(blows.strikes), blows.hit_chance, mean(blows.damage)
            figures = strikes, chance, chance and damage / chance, strikes * damage
            rows.append((*_situation(pair, distance), *(round(each, 9) for each in figures)))
    columns = [*SITUATION, "strikes", "hit_chance", "damage", "expected_damage"]
    return pd.DataFrame(rows, columns=columns)


def chance_to_defeat(catalog: Catalog, most: int) -> pd.DataFrame:
    rows = [
        (*_situation(pair, distance), count, chance)
        for pair in _situations(catalog)
        for distance in pair.distances()
        for count, chance in enumerate(_fallen_within(pair, distance, most), 1)
    ]
    return pd.DataFrame(rows, columns=[*SITUATION, "shots", "chance"])

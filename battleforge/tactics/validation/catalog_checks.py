"""The rules that a catalog must keep to be playable."""

from collections.abc import Iterable, Sequence

from battleforge.core.errors import violation
from battleforge.core.model.checks import Violations, repeated, within
from battleforge.core.supplied import supplies
from battleforge.core.text.words import suggestion
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.effects import NATURES, Effect
from battleforge.tactics.model.entries import floor_of
from battleforge.tactics.model.limits import (
    MAX_ABILITIES,
    MAX_BOARD_SIDE,
    MAX_EFFECTS,
    MAX_NUMBER,
    MAX_ROUNDS,
    MAX_TEAM_SIZE,
    MAX_WEAPONS,
)
from battleforge.tactics.model.programs import Programs
from battleforge.tactics.validation.own_rule_checks import own_rule_violations

# The lists that an archetype allows and a unit picks from, and one item of each.
KIT = {"abilities": "ability", "weapons": "weapon"}


@supplies(Catalog._find_violations)
def _lone_catalog_violations(catalog: Catalog) -> Violations:
    return catalog_violations(catalog, catalog._programs)


def catalog_violations(catalog: Catalog, programs: Programs) -> Violations:
    """A scenario has its own `programs`, since its units may add words."""
    yield from _bounds("rules.board_size", catalog.rules.board_size, 0, MAX_BOARD_SIDE)
    yield from _bounds("rules.team_size", catalog.rules.team_size, 1, MAX_TEAM_SIZE)
    yield from _terrain(catalog)
    for name, ability in catalog.abilities.items():
        for key in ("range", "radius", "value", "cooldown", "charges"):
            yield from _number(f"abilities.{name}.{key}", getattr(ability, key), 0)
        yield from _effects(f"abilities.{name}.effects", ability.effects or ())
    for name, weapon in catalog.skirmish_weapons.items():
        for key in ("attack_bonus", "range", "strength", "to_hit"):
            yield from _number(f"weapons.{name}.{key}", getattr(weapon, key), 0)
        yield from _effects(f"weapons.{name}.effects", weapon.effects)
    for name, archetype in catalog.archetypes.items():
        for stat in (stat for stat in catalog.number_stats if stat in archetype._by_key()):
            written = catalog.written_bounds(name, stat)
            yield from _bounds(f"archetypes.{name}.{stat}", written, floor_of(stat))
        yield from _allowed(catalog, name, "abilities", MAX_ABILITIES)
        yield from _allowed(catalog, name, "weapons", MAX_WEAPONS)
    yield from own_rule_violations(catalog, programs)


def _number(path: str, value: int | None, least: int, most: int = MAX_NUMBER) -> Violations:
    return within(path, value, least, most)


def _bounds(path: str, written: Sequence[int], least: int, most: int = MAX_NUMBER) -> Violations:
    if len(written) == 1:
        yield from within(path, written[0], least, most)
        return
    shown = list(written)
    if shown != sorted(shown):
        message = f"{path} is {shown}. Put the numbers in rising order: {sorted(shown)}."
        if len(shown) == 3 and shown[0] <= shown[2]:  # sorting would change the default
            message = f"{path} is {shown}. Put the default, in the middle, between the other two."
        yield violation("inverted_bounds", message, path=path, value=written)
    if min(shown) < least or max(shown) > most:
        message = f"{path} is {shown}, but each number must be from {least} to {most:,}."
        yield violation("out_of_range", message, path=path, value=written, least=least, most=most)


def no_repeats(path: str, noun: str, ids: Iterable[str]) -> Violations:
    for each in repeated(ids):
        message = f"{path} names {each!r} more than once. Keep one."
        yield violation("duplicate_entry", message, path=path, **{noun: each})


def _short_enough(path: str, items: Sequence[object], plural: str, most: int) -> Violations:
    if len(items) > most:
        message = f"{path} lists {len(items)} {plural}, but the most is {most}."
        yield violation("out_of_range", message, path=path, value=len(items))


def _terrain(catalog: Catalog) -> Violations:
    owners: dict[str, str] = {}
    for name, terrain in catalog.terrain.items():
        yield from _number(f"terrain.{name}.move_cost", terrain.move_cost, 1)
        yield from _number(f"terrain.{name}.defense", terrain.defense, 0)
        if (owner := owners.setdefault(terrain.symbol, name)) != name:
            message = (
                f"The terrains {owner} and {name} share the symbol {terrain.symbol!r}. "
                "Give each its own."
            )
            yield violation("duplicate_entry", message, path=f"terrain.{name}.symbol")


def _effects(path: str, effects: Sequence[Effect]) -> Violations:
    yield from _short_enough(path, effects, "effects", MAX_EFFECTS)
    for position, effect in enumerate(effects):
        least = -MAX_NUMBER if NATURES[effect.type].is_signed else 0
        yield from _number(f"{path}.{position}.value", effect.value, least)
        yield from _number(f"{path}.{position}.turns", effect.turns, 1, MAX_ROUNDS)


def _allowed(catalog: Catalog, archetype: str, table: str, most: int) -> Violations:
    path, allowed = f"archetypes.{archetype}.{table}", getattr(catalog.archetypes[archetype], table)
    noun, entries = KIT[table], getattr(catalog, table)
    yield from no_repeats(path, noun, allowed)
    yield from _short_enough(path, allowed, table, most)
    for each in dict.fromkeys(allowed):
        if each not in entries:
            message = f"{path} names {each!r}, which is not among the catalog's {table}. "
            advice = suggestion(each, entries)
            yield violation("unknown_reference", message + advice, path=path, **{noun: each})

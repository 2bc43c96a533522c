"""The pages of a report that set out a designer's own rules, stats and checks."""

from collections.abc import Mapping, Sequence

import pandas as pd

from battleforge.analysis.tactics.exact import checks
from battleforge.analysis.tactics.exact.damage import stats_in_use
from battleforge.core.model.fields import fields_of
from battleforge.core.model.own_stats import OwnValue
from battleforge.formulas.scripts import as_text
from battleforge.reports.page.blocks import Block, Formulas, Section, TableBlock
from battleforge.reports.page.own_rules import formula_text, table_blocks
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import Bounds
from battleforge.tactics.model.own_rules import TABLE_OF, Combat, StatKind

OWN_COMBAT = (
    "This catalog has its own combat. In a formula, unit is whoever strikes, and target is whom it "
    "strikes. "
)
COUNTER = (
    "The defender strikes back with the first of its weapons for which reach and counter hold. The "
    "two take turns to strike, until both have run out or one falls."
)
_MOMENTS = {
    "turn_start": "As a unit's turn starts",
    "turn_end": "As a unit's turn ends",
    "move": "After a unit has moved",
    "kill": "After a unit has defeated its target",
}


def rules_sections(catalog: Catalog) -> list[Section]:
    blocks: list[Block] = []
    if combat := catalog.combat:
        keys = (each for each in fields_of(Combat) if each.hint.control == "formula")
        written = combat.to_data(defaults=False) | {"reach": combat.reach}
        formulas = [
            (k.name, k.hint.help, formula_text(written[k.name])) for k in keys if k.name in written
        ]
        reply = COUNTER if "counter" in written else "The defender never strikes back."
        blocks += [OWN_COMBAT + reply, Formulas("Combat", formulas)]
    if triggers := catalog.triggers.items():
        scripts = [(name, _MOMENTS[each.on], formula_text(each.script)) for name, each in triggers]
        blocks.append(Formulas("Triggers", scripts))
    effects = [
        *((name, each.all_effects) for name, each in catalog.abilities.items()),
        *((name, each.effects) for name, each in catalog.skirmish_weapons.items()),
    ]
    if scripted := [(n, e) for n, listed in effects for e in listed if e.script is not None]:
        scripts = [
            (name, f"Affects {each.side}", formula_text(each.script)) for name, each in scripted
        ]
        blocks.append(Formulas("Script effects", scripts))
    blocks += table_blocks(catalog.own_tables)
    return [Section("Rules", blocks)] if blocks else []


def value_text(value: OwnValue) -> object:
    return ", ".join(value) or "none" if isinstance(value, tuple) else value


def telling_stats(
    catalog: Catalog, kind: StatKind, entries: Sequence[Mapping[str, OwnValue]]
) -> list[str]:
    """The own stats that any of these entries has at another value than the default."""
    declared = catalog.declared(kind)
    return [stat for stat in declared if any(each[stat] != declared[stat] for each in entries)]


def stats_section(catalog: Catalog, opening: str) -> Section:
    """Its archetypes, weapons and terrain, as the formulas see them."""
    blocks: list[Block] = [opening]
    for kind, table in TABLE_OF.items():
        if kind == "weapon" and not (catalog.uses_weapons and catalog.declared(kind)):
            continue
        names = catalog.passable if kind == "terrain" else getattr(catalog, table)
        own = {name: _own_stats(catalog, kind, name) for name in names}
        shown = telling_stats(catalog, kind, [*own.values()])
        rows = [
            _built_in(catalog, kind, name) | {stat: value_text(own[name][stat]) for stat in shown}
            for name in names
        ]
        rest = {s: v for s, v in catalog.declared(kind).items() if s not in shown}
        if rows:
            title = table.capitalize()
            blocks.append(TableBlock(pd.DataFrame(rows), name=title, heading=title))
            told = (f"{stat} = {_written(value)}" for stat, value in rest.items())
            blocks += [f"All of these have {', '.join(told)}."] * bool(rest)
    return Section("Stats", blocks)


def _written(value: OwnValue) -> str:
    return as_text(value) if isinstance(value, int) else str(value_text(value))


def _own_stats(catalog: Catalog, kind: StatKind, name: str) -> dict[str, OwnValue]:
    own = catalog.own_stats(kind, name)
    numbers = [stat for stat in own if kind == "unit" and stat in catalog.number_stats]
    return own | {stat: _bounds_text(catalog.bounds(name, stat)) for stat in numbers}


def _bounds_text(bounds: Bounds) -> int | str:
    lowest, default, highest = bounds
    return default if lowest == highest else f"{default} ({lowest} to {highest})"


def _built_in(catalog: Catalog, kind: StatKind, name: str) -> dict[str, object]:
    """Under headings that no own stat can have."""
    if kind == "weapon":
        return {"id": name}
    if kind == "terrain":
        terrain, every = catalog.terrain[name], catalog.terrain.values()
        keys = (key for key in ("defense", "cover") if any(getattr(each, key) for each in every))
        is_read = catalog.movement.cost is None or "move_cost" in catalog._programs.reads(kind)
        cost = {"move_cost": terrain.move_cost or 0} if is_read else {}
        return {"id": name, **cost} | {key: getattr(terrain, key) for key in keys}
    stats = [stat for stat in stats_in_use(catalog) if stat not in catalog.declared(kind)]
    kit = {
        key: value_text(getattr(catalog.archetypes[name], key))
        for key in ("weapons", "abilities")
        if getattr(catalog, key) and (key == "abilities" or catalog.uses_weapons)
    }
    return {"id": name, **kit} | {stat: _bounds_text(catalog.bounds(name, stat)) for stat in stats}


def checks_sections(table: pd.DataFrame) -> list[Section]:
    if table.empty:
        return []
    rows = checks.checks_text(table)
    rows.loc[rows["check"].duplicated(), "name"] = ""
    rows = rows.drop(columns="check").rename(columns={"name": "check"})
    rows["key"] = rows["key"].str.replace("_", " ")
    words = (
        "The catalog's checks are worked examples, which its rules should reproduce. "
        f"{checks.tally(table)}."
    )
    return [Section("Checks", [words, TableBlock(rows, data=checks.checks_text(table))])]

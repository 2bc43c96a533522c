"""The sheets of a catalog and their columns. They follow its models, so a new field gets one."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any, NamedTuple

from battleforge.core.model.fields import fields_of
from battleforge.core.model.file_model import FileModel, fields_by_key
from battleforge.core.text import cells
from battleforge.sheets import own_cells
from battleforge.sheets.columns import (
    CONSTANTS,
    ID,
    KEY_AND_FORMULA,
    KEY_AND_VALUE,
    NOTES,
    Column,
    declaration_columns,
    field_columns,
    own_columns,
    text_column,
)
from battleforge.tactics.grid.terrain import Terrain
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.catalog_tables import IDLE_STATS, USUAL_TABLES, Rules
from battleforge.tactics.model.effects import Effect
from battleforge.tactics.model.entries import Ability, Archetype, OwnWeapon, Weapon
from battleforge.tactics.model.own_rules import STAT_KINDS, TABLE_OF, Combat, Stats, Trigger
from battleforge.tactics.model.worked_examples import Check

# A catalog without pictures has no `tokens` sheet.
SHEETS = ("archetypes", "abilities", "weapons", "effects", "terrain", "rules", "tokens")
# One with any rules of its own has all of these too, and a sheet for each of its tables.
OWN_SHEETS = ("stats", "combat", "triggers", "constants", "checks")
# The columns of the `effects` sheet that say whose effect a row is.
OWNERS = {"ability": "abilities", "weapon": "weapons"}
KIND_IN = {table: kind for kind, table in TABLE_OF.items()}  # the sheets with own stats
PICTURE_PART = 30_000  # letters; a cell holds 32,767

# In an ability's `effect` cell, these stand for a list of effects and for an empty one.
LISTED, NO_EFFECT = "see effects", "none"
DRAWN_AS = "drawn_as"  # a column that is written only where it is in use


@cache
def model_columns(model: type[FileModel]) -> tuple[Column, ...]:
    fields = (field for field in fields_of(model) if field.name not in ("effects", "token"))
    return tuple(_adapted(column) for field in fields for column in field_columns(field))


def _adapted(column: Column) -> Column:
    if column.key == "effect":
        choices = (*column.choices, LISTED, NO_EFFECT)
        return column._replace(read=partial(cells.choice_in, choices), choices=choices)
    return column._replace(may_be_absent=True) if column.key == DRAWN_AS else column


def _rule_keys() -> Iterator[Column]:
    """`[movement]` and `[turn]` are here by their paths, where any workbook shows them."""
    for column in model_columns(Rules):
        yield column._replace(may_be_absent=True) if column.key == "grid" else column
    for table, usual in USUAL_TABLES.items():
        for column in model_columns(type(usual)):
            path = f"{table}.{column.key}"
            yield column._replace(name=path, key=path, may_be_absent=True)


# The sheets with a row for each key.
KEYED = {"rules": tuple(_rule_keys()), "combat": model_columns(Combat)}
_FIXED = {
    "rules": KEY_AND_VALUE,
    "combat": KEY_AND_FORMULA,
    "tokens": (
        text_column("archetype", "Whose picture it is"),
        Column("part", int, cells.whole_in, True, "A long picture takes several rows"),
        text_column("picture", "Leave as it is"),
    ),
    "stats": declaration_columns(STAT_KINDS),
    "constants": CONSTANTS,
}
_SPAN = (own_cells.span_in, own_cells.span_cell, "A whole number, or a range such as 3 to 8")
_FIGURE = (own_cells.figure_in, own_cells.figure_cell, "A number. A chance is 0.35 or 35%")
_EXPECTED: dict[str, tuple[Any, Any, str]] = dict.fromkeys(
    ("damage", "strikes", "strikes_back"), _SPAN
)
_EXPECTED |= dict.fromkeys(("hit", "dealt", "taken", "kill", "death"), _FIGURE)


class Layout(NamedTuple):
    """What the columns depend on."""

    has_own_rules: bool = False
    stats: Stats = Stats()
    has_combat: bool = False
    weapon: type[FileModel] = Weapon

    @classmethod
    def of(cls, catalog: Catalog) -> "Layout":
        own = (catalog.combat, catalog.own_tables, catalog.triggers, catalog.checks)
        has_own_rules = any(own) or catalog.stats != Stats() or bool(catalog._programs.scripts)
        weapon = OwnWeapon if catalog.combat and not catalog.skirmish_weapons else Weapon
        return cls(has_own_rules, catalog.stats, catalog.combat is not None, weapon)

    @property
    def sheets(self) -> tuple[str, ...]:
        return SHEETS + OWN_SHEETS * self.has_own_rules

    @property
    def entries(self) -> dict[str, type[FileModel]]:
        """The sheets with a row for each id."""
        models: dict[str, type[FileModel]] = {"archetypes": Archetype, "abilities": Ability}
        models |= {"weapons": self.weapon, "terrain": Terrain, "triggers": Trigger}
        return {name: model for name, model in models.items() if name in self.sheets}

    def columns(self, sheet: str) -> tuple[Column, ...]:
        if sheet in _FIXED:
            return _FIXED[sheet]
        if sheet == "checks":
            return tuple(_check_columns())
        if sheet == "effects":
            owners = (text_column(owner, "Fill in ability or weapon", False) for owner in OWNERS)
            return *owners, *map(self._suited, model_columns(Effect))
        model = self.entries[sheet]
        given = [ID, *map(self._suited, model_columns(model))]
        declared = getattr(self.stats, KIND_IN[sheet]) if sheet in KIND_IN else {}
        stats = {name: declared[name] for name in declared if name not in fields_by_key(model)}
        return *given[:-1], *own_columns(stats, given, model is Archetype), NOTES

    def _suited(self, column: Column) -> Column:
        if column.key in IDLE_STATS and column.part and self.has_combat:
            return column._replace(is_required=False)
        if column.is_formula and not column.is_required:
            return column._replace(may_be_absent=True)
        if column.key == "effect" or not self.has_own_rules:  # a script goes in a list of effects
            return column._replace(choices=tuple(c for c in column.choices if c != "script"))
        return column


def _check_columns() -> Iterator[Column]:
    for column in model_columns(Check):
        if expected := _EXPECTED.get(column.key):
            read, write, help = expected
            yield column._replace(kind=object, read=read, write=write, help=help)
        else:
            yield column

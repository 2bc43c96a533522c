"""The abilities and weapons that a unit table names."""

from contextlib import suppress

from battleforge.core.errors import BattleForgeError
from battleforge.core.text.cells import CellError, is_blank, list_in
from battleforge.core.text.words import listed, shown, suggestion
from battleforge.files.importing.imported import catalog_in, id_of, loaded_base
from battleforge.files.importing.units.stats import NOTHING
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.validation.catalog_checks import KIT

_BUNDLED = ("skirmish", "adepts")  # the catalogs that add to standard's kit


class Kit:
    """One table of the base, whose entries a cell names by id or by label."""

    def __init__(self, base: Catalog, table: str, is_imported: bool = False) -> None:
        self._is_imported = is_imported  # with the units, from a table of its own
        self._base, self._table, self._entries = base, table, getattr(base, table)
        self._ids = {id_of(each.label): key for key, each in self._entries.items() if each.label}
        self._ids |= {id_of(key): key for key in self._entries}

    def read(self, cell: object) -> list[str]:
        if unknown := self.unknown(cell):
            raise CellError(self.unknown_text(unknown))
        return [self._ids[id_of(item)] for item in self._items(cell) if id_of(item) in self._ids]

    def unknown(self, cell: object) -> list[str]:
        return [
            i for i in self._items(cell) if id_of(i) not in self._ids and i.lower() not in NOTHING
        ]

    def unknown_text(self, unknown: list[str]) -> str:
        names = list(dict.fromkeys(unknown))
        lacking = f"has no {KIT[self._table]} {listed(map(shown, names), 'or')}."
        if self._is_imported:
            return f"the table of {self._table} {lacking} {suggestion(names[0], self._entries)}"
        problem = f"{self._base.id} {lacking}"
        if self._base.id == "standard" and (other := _bundled_with(self._table, names)):
            return f"{problem} Use --base {other}, which has {'them' if names[1:] else 'it'}."
        advice = f" {suggestion(names[0], self._entries)}" * bool(self._entries)
        advice += " Your own go in a catalog that you name with --base."
        return (
            problem + advice + " Or name their table with --weapons." * (self._table == "weapons")
        )

    def _items(self, cell: object) -> list[str]:
        if isinstance(cell, str) and id_of(cell) in self._ids:  # such as `Crossbow, light`
            return [cell]
        return [] if is_blank(cell) else list_in(cell)


def _bundled_with(table: str, names: list[str]) -> str | None:
    for name in _BUNDLED:
        with suppress(BattleForgeError):  # a designer's own file may stand in for it
            if not Kit(catalog_in(loaded_base(name)), table).unknown(names):
                return name
    return None

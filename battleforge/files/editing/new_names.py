"""Carrying the renames between two versions of a document over to another document."""

from typing import Any, cast

from battleforge.armies import ArmyList
from battleforge.armies.editing import with_id_renamed
from battleforge.cards.editing.following import CardEdits
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.run import CardRun
from battleforge.core.model.documents import Document
from battleforge.core.model.editing import Edits, table_path
from battleforge.core.model.fields import KeyPath, value_at
from battleforge.files.formats import D, catalog_of
from battleforge.tactics.editing.own_rules import CatalogEdits
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Scenario


def edits_for(document: Document) -> Edits[Any]:
    """Those that know what follows a rename in it, and in the documents that use it."""
    if isinstance(document, Catalog | Scenario):
        return CatalogEdits()
    return CardEdits() if isinstance(document, Encounter | CardRun) else Edits()


class NewNames:
    """The ids and terrain symbols that differ between two versions."""

    def __init__(self, before: Document, after: Document) -> None:
        self._kind = type(before)
        self._edits = edits_for(before)
        renamed, self._renames = self._edits.comparable(before, after)
        old, new = _symbols(renamed), _symbols(after)
        self._symbols = {name: (old[name], new[name]) for name in old.keys() & new.keys()}

    def applied(self, document: D) -> D:
        """To a third version, or where the two are catalogs, to a document that uses one."""
        edits: Edits[D] = self._edits
        for change in self._renames:
            table = change.path[:-1]
            if isinstance(document, ArmyList):
                document = cast(D, with_id_renamed(document, table, change.before, change.after))
                continue
            if not isinstance(document, self._kind):
                table = (*table_path(document, str(table[0])), *table[1:])
            if value_at(document, (*table, change.before)) is not None:
                document = edits.rename(document, table, change.before, change.after)
        own = _symbols(document)
        changed = {
            name: (old, new)
            for name, (old, new) in self._symbols.items()
            if own.get(name) == old != new
        }
        if not changed:
            return document
        terrain = table_path(document, "terrain")
        values: dict[KeyPath, object] = {
            (*terrain, name, "symbol"): new for name, (_, new) in changed.items()
        }
        if isinstance(document, Scenario):
            values["map",] = document.map.translate(str.maketrans(dict(changed.values())))
        return edits.tweak(document, values)


def _symbols(document: Document) -> dict[str, str]:
    catalog = catalog_of(document) or document
    terrain = catalog.terrain.items() if isinstance(catalog, Catalog) else ()
    return {name: each.symbol for name, each in terrain}

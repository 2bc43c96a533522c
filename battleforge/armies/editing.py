"""What has to follow an edit, in the list builder and in a catalog's forms."""

from dataclasses import replace
from pathlib import Path

from battleforge.armies.model.catalog import ArmyCatalog, Constraint, Group
from battleforge.armies.model.limits import MAX_OPTIONS
from battleforge.armies.model.lists import ArmyList
from battleforge.armies.model.selections import Selection, with_ids_changed
from battleforge.core.model.editing import Edits, with_id_replaced
from battleforge.core.model.fields import Hint, KeyPath, value_at
from battleforge.core.model.file_model import Data, FileModel
from battleforge.core.text.words import as_id, listed


def default_selection(key: str, catalog: ArmyCatalog) -> Selection:
    """A unit with its fewest models, and the cheapest of the options that it must take."""
    unit, options = catalog.units[key], dict[str, int]()
    fewest = unit.models[0]
    for group in unit.groups.values():
        required = group.choose[0] if group.choose else 0
        each = {k: o.points * o.times_paid(fewest) for k, o in group.options.items()}
        for name in sorted(each, key=each.__getitem__):
            if required and len(options) < MAX_OPTIONS:
                options[name] = min(required, group.options[name].max)
                required -= options[name]
    return Selection.model_validate({"unit": key, "models": fewest, "options": options})


def with_option(selection: Selection, key: str, times: int, catalog: ArmyCatalog) -> dict[str, int]:
    """Its options. Where a group allows only one, the new one takes the place of the old."""
    unit = catalog.units.get(selection.unit)
    groups = unit.groups.values() if unit else ()
    group = next((each for each in groups if key in each.options), Group())
    replaced = group.options if times and group.choose and group.choose[1] == 1 else ()
    kept = {name: count for name, count in selection.options.items() if name not in replaced}
    return {name: count for name, count in (kept | {key: times}).items() if count}


def with_id_renamed(army: ArmyList, table: KeyPath, old: str, new: str) -> ArmyList:
    """After the same rename in a table of its catalog."""
    renamed = (*table[:2], "options") if table[-1] == "options" else table  # in whatever group
    detachments = with_ids_changed(
        army.detachments, lambda at, ids: with_id_replaced(ids, old, new) if at == renamed else ids
    )
    return army._with(detachments=detachments)


class ListEdits(Edits[ArmyList]):
    def __init__(self, catalog: ArmyCatalog) -> None:
        self._catalog = catalog

    def as_value(self, document: ArmyList) -> ArmyList:
        return document.using(self._catalog)

    def saved_as(self, document: ArmyList, path: Path) -> tuple[Data, str]:
        """A list's id names its side in a battle, so each file gets its own."""
        key, origin = as_id(path.stem), document.origin
        if not key or key == document.id or (origin and origin.stem == path.stem):
            return {}, ""
        return {"id": key}, f"Its id, which names its side in a battle, is now {key}."

    def remarks(self, saved: ArmyList) -> list[str]:
        remarks = super().remarks(saved)
        if saved.catalog == self._catalog.id and saved._own_catalog != self._catalog:
            edition = self._catalog.edition
            remarks.append(f"Save this {edition} beside it, or it will open without these prices.")
        return remarks


class ArmyEdits(Edits[ArmyCatalog]):
    def saved_as(self, document: ArmyCatalog, path: Path) -> tuple[Data, str]:
        """Lists find their catalog by its version, so a copy that differs gets its own."""
        clashes = [
            file.name
            for file, each in document._other_editions(path).items()
            if file.name != path.name and each.version == document.version
        ]
        if not clashes or path.resolve() == document.origin:
            return {}, ""
        version = document._next_version(path)
        message = (
            f"It is now version {version}, since {document.version} is that of {listed(clashes)}."
        )
        return {"version": version}, message

    def set(self, document: ArmyCatalog, path: KeyPath, value: object) -> ArmyCatalog:
        match path:
            case ("constraints", int(), "unit" | "category" as key) if value is not None:
                other = "category" if key == "unit" else "unit"
                return self.tweak(document, {path: value, (*path[:-1], other): None})
            case ("constraints", int(), "kind") if value == "points_share":
                return self.tweak(document, {path: value, (*path[:-1], "scope"): "army"})
        return super().set(document, path, value)

    def append(self, document: ArmyCatalog, rows: KeyPath, model: type[FileModel]) -> ArmyCatalog:
        if model is not Constraint:
            return super().append(document, rows, model)
        new = {"kind": "count", "unit": next(iter(document.units), "new_unit"), "max": 1}
        return self.set(document, rows, [*document.constraints, new])

    def new_entry(self, document: ArmyCatalog, table: KeyPath, like: str | None) -> Data:
        entry = super().new_entry(document, table, like)
        if table == ("units",) and like is None:
            entry["archetype"] = next(iter(document.tactics_catalog.archetypes), "new")
            entry["categories"] = document.categories[:1]
        return entry

    def applies(self, document: ArmyCatalog, path: KeyPath) -> bool:
        match path:
            case ("units", str(unit), *_, "options", _, "equips"):
                return document.units[unit].models[1] > 1 or value_at(document, path) is not None
            case ("units", *_, "options", _, "stats", str(stat)):
                is_read = stat not in document.tactics_catalog.unread_stats
                return is_read or bool(value_at(document, path))
            case ("constraints", int(at), "scope"):
                return document.constraints[at].kind == "count"
        return True

    def hint(self, document: ArmyCatalog, path: KeyPath, hint: Hint) -> Hint:
        match path:
            case ("detachment_types", _, "slots") | ("constraints", int(), "category"):
                return replace(hint, choices=tuple(document.categories))
            case ("units", str(unit), *_, "weapons" | "abilities" as table) if hint.refers_to:
                tactics, entry = document.tactics_catalog, document.units[unit]
                if path[2:] == ("weapons",):
                    hint = replace(hint, initial=entry.weapons_in(tactics))
                kind = tactics.archetypes.get(entry.archetype)
                return replace(hint, choices=getattr(kind, table, ()))
        return super().hint(document, path, hint)

"""From any file that can be imported to a saved one, as the import command does it."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from battleforge.cards.model.in_play import CardDesign
from battleforge.core.errors import BattleForgeError, UsageError
from battleforge.core.model.documents import Document
from battleforge.files.disk import is_file, read_bytes
from battleforge.files.editing.dependents import with_units_moved, write_with_dependents
from battleforge.files.editing.restoring import restore_command
from battleforge.files.formats import CATALOGS
from battleforge.files.importing.imported import Imported, id_of, loaded_base
from battleforge.files.importing.kinds import imported_file
from battleforge.files.loading import load, load_file
from battleforge.files.saving import saved_bytes
from battleforge.tactics.editing.units import slots
from battleforge.tactics.model.scenario import Scenario


def convert(source: Path, target: Path, **options: Any) -> Imported[Document]:
    """`options` are the importers' own. The notes end with what was written."""
    if target.resolve() in (source.resolve(), Path(options.get("weapons") or source).resolve()):
        raise UsageError(f"{target} is the file to import. Give -o another name.")
    given = {name: value for name, value in options.items() if value}
    name = id_of(target.stem)
    if "base" in given:
        base = load(given["base"]) if isinstance(given["base"], str) else given["base"]
        base = given["base"] = base if isinstance(base, CardDesign) else loaded_base(base)
        name = base.id if base.origin == target.resolve() else name
    found = imported_file(source, name, given, _held(target))
    content, notes = saved_bytes(found.design, target), list(found.notes)
    earlier = read_bytes(target) if is_file(target) else b""
    if found.design.FORMAT in CATALOGS and _extends(earlier) and not _extends(content):
        notes.append(
            f"{target.name} no longer extends another {found.design.NOUN}, since that cannot "
            "remove an entry or a key. It now holds every number itself."
        )
    is_whole_catalog = found.design.origin == source.resolve()
    change_units = with_units_moved if is_whole_catalog else _with_units_armed
    notes += write_with_dependents(target, content, change_units)
    if earlier not in (content, b""):  # it may hold work that was done since an earlier import
        notes.append(f"To get the earlier {target.name} back: {restore_command(target)}")
    return Imported(found.design, (*notes, f"Wrote {target}"))


def _held(target: Path) -> object:
    with suppress(BattleForgeError):
        return load_file(target) if is_file(target) else None
    return None


def _with_units_armed(before: Scenario, after: Scenario) -> Scenario:
    """A unit table lists what units carry, so one that carried its row's weapons still does."""
    changes = {}
    for slot, unit in slots(before):
        old, new = (each.catalog.archetypes.get(unit.archetype) for each in (before, after))
        if old and new and {*unit.weapons} == {*old.weapons} != {*new.weapons}:
            changes[f"{slot.key}.weapons"] = new.weapons
    return with_units_moved(before, after).tweak(changes)


def _extends(content: bytes) -> bool:
    return re.search(rb"(?m)^extends\s*=", content) is not None

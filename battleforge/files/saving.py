"""`save`: a design or a catalog as TOML, an army list or a match as JSON."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from battleforge.armies import ArmyList
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.run import CardRun
from battleforge.core.errors import (
    BattleForgeError,
    FileFormatError,
    UnknownCatalogError,
    UsageError,
)
from battleforge.core.model.documents import Document
from battleforge.core.model.file_model import Data, in_key_order
from battleforge.core.protocols import Match
from battleforge.core.text.words import shown
from battleforge.files import disk, workspace
from battleforge.files.armies import naming_its_catalog
from battleforge.files.exports import export, is_export
from battleforge.files.formats import CATALOG_KEYS, CATALOGS, MATCH_FORMAT, catalog_of
from battleforge.files.loading import find_catalog, load_file
from battleforge.files.matches import match_text
from battleforge.files.overlays import (
    can_extend,
    differences,
    in_full,
    in_running_order,
    merged,
    still_true,
)
from battleforge.files.sheets.cards import cards_csv_bytes, require_replaceable_by_cards
from battleforge.files.sheets.catalogs import catalog_workbook_bytes
from battleforge.files.sheets.replacing import require_replaceable_by_catalog
from battleforge.files.toml_text.writer import toml_text
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Scenario


def save(value: object, path: str | os.PathLike[str]) -> Path:
    """Write a design or a catalog to a `.toml` file, or an army list or a match to `.json`.

    A tactics catalog or an encounter can also go to `.xlsx`, to be edited in Excel and loaded
    again, and an encounter's cards alone to `.csv`. A table goes to `.csv` or `.xlsx`, patch notes
    to `.md` and a roster to `.html` or `.txt`.

    Comments in the file that it came from are kept. A scenario whose catalog was tweaked holds
    just the differences, as does a run whose encounter was; the shared file changes only when it
    is itself saved. If saving fails, the old file is left whole.
    What a save replaces is kept: `battleforge history FILE`
    lists those versions, and brings one back. Returns the path.
    """
    if is_export(value, path):
        return export(value, disk.as_path(path))
    if not isinstance(value, Match | Document):
        advice = "Use its own .save(path)." if hasattr(value, "save") else "The path comes second."
        if hasattr(value, "design") and not hasattr(value, "save"):
            advice = "Save its .design, or one of its tables."
        if hasattr(value, "figure"):
            advice = 'For a plot, use ax.figure.savefig("plot.png").'
        raise UsageError(
            f"save takes a design, a catalog, a match or a table, not {shown(value)}. {advice}"
        )
    target = disk.as_path(path)
    disk.write_bytes(target, saved_bytes(value, target))
    return target


def saved_bytes(value: Document | Match, target: Path) -> bytes:
    """What saving would write. It refuses a target that must not be replaced."""
    disk.require_writable(target)
    if isinstance(value, Encounter) and target.suffix.lower() == ".csv":
        require_replaceable_by_cards(target, value)
        return cards_csv_bytes(value)
    if isinstance(value, Catalog | Encounter) and disk.is_workbook(target):
        require_replaceable_by_catalog(target, value)
        return catalog_workbook_bytes(value, target)
    if isinstance(value, Document):
        text, origin = document_text(value, target), value.origin
    else:
        _replaceable_file(target, ".json", MATCH_FORMAT)
        text, origin = match_text(value), None
    if problem := why_unreadable(target, value):
        raise UsageError(
            f"Cannot save {target}: what it holds now does not load, and would be lost. "
            f"Mend that, choose another name, or delete the file first.\n{problem}"
        )
    return disk.require_loadable(disk.encoded_like(text, target, origin), target)


def why_unreadable(target: Path, value: Document | Match) -> str:
    """A file with a typo in it holds work that cannot be in what is being saved."""
    try:
        text = disk.read_text(target) if disk.is_file(target) else ""
        if not text.strip() or (isinstance(value, Document) and text == value._source.text):
            return ""
        if not disk.parse(text, target):
            return f"{target} is not a BattleForge file."
        if isinstance(value, Document):  # a match may only fail to replay, under changed rules
            load_file(target, finds_army_catalog=False)
    except FileFormatError as error:
        is_own_fault = str(error).startswith(str(target))  # and not its catalog's
        return str(error) if is_own_fault else ""
    except UnknownCatalogError:
        pass
    return ""


class Earlier(NamedTuple):
    """A file to write on top of, so that its comments and order stay."""

    text: str
    data: Data


def _replaceable_file(path: Path, suffix: str, kind: str) -> Earlier | None:
    """What the path holds now, if anything readable. A file of another kind is refused."""
    if path.suffix.lower() != suffix:
        advice = " Only a tactics catalog or an encounter can be a workbook." * disk.is_workbook(
            path
        )
        if kind == CardRun.FORMAT and path.suffix.lower() in (".xlsx", ".csv"):
            advice = " For a spreadsheet of its cards, save run.encounter."
        raise UsageError(
            f"Cannot save {path}: the name must end in {suffix}, as in my{suffix}.{advice}"
        )
    try:
        text = disk.read_text(path) if disk.is_file(path) else ""
        data = disk.parse(text, path)
    except FileFormatError:
        return None
    if data and (held := data.get("format")) != kind:
        problem = f"holds a {held}, and this is a {kind}" if held else "is not a BattleForge file"
        raise UsageError(
            f"Cannot save {path}: it {problem}. Choose another name, or delete that file first."
        )
    return Earlier(text, data) if data else None


def _loaded_file(document: Document) -> Earlier:
    source = document._source
    if source.path is None or disk.is_json(source.path) or disk.is_workbook(source.path):
        return Earlier("", {})
    return Earlier(source.text, disk.parse(source.text, source.path))


class Written(NamedTuple):
    """What a file must say, and all that it may say without changing its meaning."""

    needed: Data
    allowed: Data


def document_text(document: Document, target: Path) -> str:
    text = _text(document, target)
    disk.require_loadable(text.encode(), target)
    return text


def _text(document: Document, target: Path) -> str:
    earlier = _replaceable_file(target, document.SUFFIX, document.FORMAT) or _loaded_file(document)
    if isinstance(document, ArmyList):
        load = partial(load_file, finds_army_catalog=False)
        return naming_its_catalog(document, target, load).to_json()
    if document.FORMAT in CATALOGS:
        needed, allowed = _catalog_table(document, _base(document, target), target, earlier.data)
    else:
        needed, allowed = document.to_data(defaults=False), in_full(document)
    if isinstance(document, Scenario) and not earlier.text and not any(document.goals()):
        # A new file says how it is won.
        needed = in_key_order(Scenario, {"victory": allowed["victory"]} | needed)
    if catalog := catalog_of(document):
        key = CATALOG_KEYS[document.FORMAT]
        needed[key], allowed[key] = _catalog_key(catalog, target, earlier.data.get(key))
    head = {"format": document.FORMAT, "id": document.id}
    return toml_text(head | needed, head | allowed, earlier.text)


def _base(catalog: Document, target: Path) -> Document | None:
    """A workbook holds every number. Saved back over its file, it extends what that did."""
    if catalog.origin is not None and disk.is_workbook(catalog.origin) and disk.is_file(target):
        with suppress(BattleForgeError):
            base: Document | None = load_file(target)._source.base
            return base
    return catalog._source.base


def shared_catalog(catalog: Document) -> Document | None:
    """The catalog file behind a design's own, as it was loaded."""
    return catalog._source.base if catalog.origin is None else catalog._as_loaded()


def _catalog_key(catalog: Document, target: Path, earlier: object) -> tuple[object, object]:
    """A design's `catalog` or `encounter`: a reference if that says it all, or else a table."""
    shared = shared_catalog(catalog)
    earlier_table = earlier if isinstance(earlier, dict) else {"extends": earlier}
    needed, allowed = _catalog_table(catalog, shared, target, earlier_table)
    if list(allowed) == ["extends"]:
        return needed["extends"], needed["extends"]
    return needed, {"format": catalog.FORMAT, **allowed}


def _catalog_table(
    catalog: Document, base: Document | None, target: Path, earlier: Data
) -> Written:
    """The differences from `base` where the file can reach it, or else the whole catalog."""
    whole, terse = in_full(catalog), catalog.to_data(defaults=False)
    if base is not None and base.origin == target.resolve():
        base = base._source.base  # it takes the place of its base
    inherited = in_full(base, base._data_under(whole)) if base else {}
    if base and can_extend(inherited, whole):
        reference = _reference(base, target, earlier.get("extends"))
        if reference is not None:
            needed = {"extends": reference} | differences(inherited, whole, terse)
            # A value that the designer pinned stays; one that was tweaked back is dropped, so
            # that later patches to the base reach it again.
            pinned = still_true(earlier, whole) if "extends" in earlier else {}
            both = needed, merged(needed, pinned)
            return Written(*(in_running_order(each, inherited, whole, earlier) for each in both))
    return Written(terse, whole)


def _reference(catalog: Document, target: Path, earlier: object) -> str | None:
    """A name or a path that finds `catalog` from `target`, if one does."""
    path = catalog.origin
    if path is None or target.resolve() in catalog_chain(catalog):
        return None
    candidates = [earlier] if isinstance(earlier, str) else []
    if workspace.is_bundled(path):
        candidates.append(path.stem)  # a path into the package would break at the next install
    else:
        if workspace.marked_workspace(target.resolve()) is None:
            # Outside a workspace, what a name finds depends on the current folder.
            candidates = [each for each in candidates if not workspace.is_name(each)]
        with suppress(ValueError):  # on Windows there is no relative path to another drive
            candidates.append(Path(os.path.relpath(path, target.resolve().parent)).as_posix())
        candidates.append(path.as_posix())
    for candidate in candidates:
        found = find_catalog(candidate, target)
        if found is not None and found.resolve() == path:
            return candidate
    return None


def catalog_chain(catalog: Document | None) -> list[Path | None]:
    """A catalog's file, and those that it extends."""
    return [] if catalog is None else [each.origin for each in catalog._lineage()]

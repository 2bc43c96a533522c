"""A catalog file that several designs share, and what of a design's changes belongs in it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from battleforge.armies import ArmyCatalog, ArmyList
from battleforge.core.errors import BattleForgeError
from battleforge.core.model.documents import Document
from battleforge.core.model.editing import Edits
from battleforge.core.model.fields import references, value_at
from battleforge.files import workspace
from battleforge.files.editing.merging import patched
from battleforge.files.editing.new_names import edits_for
from battleforge.files.editing.save_target import save_path
from battleforge.files.formats import CATALOG_KEYS, CATALOGS, D, catalog_of
from battleforge.files.loading import load_file
from battleforge.files.neighbours import lists_for
from battleforge.files.overlays import in_full
from battleforge.files.saving import catalog_chain, shared_catalog

MOST_FOLDERS = 300  # outside a workspace, the current folder may be the user's home directory


def shared_file(document: Document) -> Document | None:
    """The catalog file that this is or uses, as it was loaded, if the studio may save to it."""
    shared = document._as_loaded() if document.FORMAT in CATALOGS else None
    if catalog := catalog_of(document):
        shared = shared_catalog(catalog)
    return shared if shared is not None and save_path(shared) else None


def shared_patch(document: Document) -> Document | None:
    """The shared catalog with a design's new changes. Those that its file holds stay its own."""
    catalog, shared = catalog_of(document), shared_file(document)
    if catalog is None or shared is None or (loaded := catalog._as_loaded()) is None:
        return None
    edits, renamed = edits_for(shared), shared
    earlier, renames = edits.comparable(loaded, catalog)
    for change in renames:
        if value_at(renamed, (*change.path[:-1], change.before)) is not None:
            renamed = edits.rename(renamed, change.path[:-1], change.before, change.after)
    data = patched(in_full(renamed), in_full(earlier), in_full(catalog))
    patch = _with_entries_named(type(shared).from_data(data, str(shared.origin)), catalog)
    return None if patch == shared else patch._with_source(shared._source)


def _with_entries_named(patch: Document, own: Document) -> Document:
    """With those of a design's own entries that the patch now refers to."""
    for _, table, ids in references(patch):
        for key in [ids] if isinstance(ids, str) else ids:
            entry = value_at(own, (*table, key))
            if entry is not None and value_at(patch, (*table, key)) is None:
                with suppress(BattleForgeError):  # it may give a stat that only the design has
                    return _with_entries_named(
                        Edits[Document]().set(patch, (*table, key), entry), own
                    )
    return patch


def with_disk_changes(document: D, patch: Document) -> tuple[D, Document]:
    """A design and its `shared_patch`, both with what others have saved to that catalog since."""
    catalog, shared = catalog_of(document), patch._as_loaded()
    if catalog is None or shared is None or patch.origin is None:
        return document, patch
    on_disk, place = load_file(patch.origin), str(patch.origin)
    both = patched(in_full(on_disk), in_full(shared), in_full(patch))
    own = type(patch).from_data(patched(both, in_full(patch), in_full(catalog)), place)
    return (
        document.tweak({CATALOG_KEYS[document.FORMAT]: own._with_source(catalog._source)}),
        type(patch).from_data(both, place)._with_source(on_disk._source),
    )


def other_users(document: Document) -> list[Document]:
    """The other scenarios, runs and army catalogs on this one, in the workspace and beside it."""
    shared = shared_file(document)
    if shared is None or shared.origin is None:
        return []
    users, _ = users_of_file(shared.origin, [document.origin.parent] if document.origin else [])
    return [user for user in users if user.origin != document.origin and catalog_of(user)]


def users_of_file(
    catalog: Path, further_folders: Iterable[Path] = ()
) -> tuple[list[Document], dict[Path, BattleForgeError]]:
    """All that builds on a catalog, in the workspace and beside it, and files that do not load."""
    folders = {workspace.workspace_folder(catalog), catalog.parent, *further_folders}
    users, failures = [], {}
    for path in sorted({path for folder in folders for path in _toml_files(folder)}):
        try:
            other = load_file(path)
        except BattleForgeError as error:
            failures[path] = error
            continue
        if isinstance(other, Document):
            chain = catalog_chain(catalog_of(other) or other._source.base)
            if catalog in chain:
                users.append(other)
    return users, failures


def lists_priced_by(catalog: ArmyCatalog) -> list[Document]:
    """The designer's own army lists that open with this catalog's file."""
    armies: list[Document] = []
    for path in lists_for(catalog, catalog.origin):
        with suppress(BattleForgeError):
            if save_path(army := load_file(path)) and is_priced_by(army, catalog.origin):
                armies.append(army)
    return armies


def is_priced_by(army: ArmyList, file: Path | None) -> bool:
    return army._own_catalog is not None and army._own_catalog.origin == file


def _toml_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in islice(os.walk(folder), MOST_FOLDERS):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(os.path.realpath(Path(parent, name))) for name in names)
        yield from (path for path in paths if path.suffix.lower() == ".toml" and path.is_file())

"""A catalog file that several scenarios share, and what a change to it would do to them."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from battleforge.core.documents import Document
from battleforge.core.errors import BattleForgeError
from battleforge.files import workspace
from battleforge.files.formats import CATALOG_KEYS, catalog_of
from battleforge.files.homes import home_path
from battleforge.files.loading import Pending, load_file
from battleforge.files.overlays import patched
from battleforge.files.saving import document_text, lineage, shared_catalog
from battleforge.tactics.catalog import Catalog

D = TypeVar("D", bound=Document)

MOST_FOLDERS = 300  # outside a workspace, the current folder may be a whole home


def shared_file(document: Document) -> Document | None:
    """The catalog file that this is or uses, as it was loaded, if the studio may save to it."""
    shared: Document | None = document._as_loaded() if isinstance(document, Catalog) else None
    if catalog := catalog_of(document):
        shared = shared_catalog(catalog)
    return shared if shared is not None and home_path(shared) else None


def shared_patch(document: Document) -> Document | None:
    """The shared catalog with a design's new changes. Those that its file holds stay its own."""
    catalog, shared = catalog_of(document), shared_file(document)
    if catalog is None or shared is None or (loaded := catalog._as_loaded()) is None:
        return None
    data = patched(shared.to_data(), loaded.to_data(), catalog.to_data())
    patch = type(shared).from_data(data, str(shared.origin))._with_source(shared._source)
    return None if patch == shared else patch


def with_disk_changes(document: D, patch: Document) -> tuple[D, Document]:
    """A design and its `shared_patch`, both with what others have saved to that catalog since."""
    catalog, shared = catalog_of(document), patch._as_loaded()
    if catalog is None or shared is None or patch.origin is None:
        return document, patch
    on_disk, place = load_file(patch.origin), str(patch.origin)
    both = patched(on_disk.to_data(), shared.to_data(), patch.to_data())
    own = Catalog.from_data(patched(both, patch.to_data(), catalog.to_data()), place)
    return (
        document.tweak({CATALOG_KEYS[type(document)]: own._with_source(catalog._source)}),
        Catalog.from_data(both, place)._with_source(on_disk._source),
    )


def other_users(document: Document) -> list[Document]:
    """The other scenarios and army catalogs on this one, in the workspace and beside it."""
    shared = shared_file(document)
    if shared is None or shared.origin is None:
        return []
    users, _ = users_of_file(shared.origin, [document.origin.parent] if document.origin else [])
    return [user for user in users if user.origin != document.origin]


def users_of_file(
    catalog: Path, further_folders: Iterable[Path] = ()
) -> tuple[list[Document], dict[Path, BattleForgeError]]:
    """The scenarios on a catalog, in the workspace and beside it, and files that do not load."""
    folders = {workspace.workspace_folder(catalog), catalog.parent, *further_folders}
    users, failures = [], {}
    for path in sorted({path for folder in folders for path in _toml_files(folder)}):
        try:
            other = load_file(path)
        except BattleForgeError as error:
            failures[path] = error
        else:
            users += [other] if catalog in lineage(catalog_of(other)) else []
    return users, failures


def _toml_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in islice(os.walk(folder), MOST_FOLDERS):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(os.path.realpath(Path(parent, name))) for name in names)
        yield from (path for path in paths if path.suffix.lower() == ".toml" and path.is_file())


def reader_with(catalog: Document) -> Pending:
    assert catalog.origin is not None
    return {catalog.origin: document_text(catalog, catalog.origin)}


class Casualty(NamedTuple):
    file: str
    problem: str


def casualties(catalog: Document, users: list[Document]) -> list[Casualty]:
    """The users that saving `catalog` over its file would break, each with its first problem."""
    read, found = reader_with(catalog), []
    for user in users:
        assert user.origin is not None
        try:
            broken = load_file(user.origin, read).validate()
            problems = [each.message for each in broken if each not in user.validate()]
        except BattleForgeError as error:
            problems = [str(error).removeprefix(f"{user.origin}: ")]
        found += [Casualty(user.origin.name, problem) for problem in problems[:1]]
    return found

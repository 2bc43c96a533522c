"""The file that a document under edit belongs to: where it saves, and what that would replace."""

import os
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from battleforge.core.errors import BattleForgeError
from battleforge.core.model.documents import Document
from battleforge.core.text.words import only_letters
from battleforge.files import disk, workspace
from battleforge.files.formats import D, catalog_of, with_catalog_source
from battleforge.files.loading import load
from battleforge.files.saving import document_text, shared_catalog


def save_path(document: Document) -> Path | None:
    """None for a document with no file of the designer's own. A bundled one is never replaced."""
    path = document.origin
    is_own = path and path.suffix.lower() == document.SUFFIX and not workspace.is_bundled(path)
    return path if is_own else None


def suggested_path(document: Document) -> Path:
    """In the workspace's `data` folder if it has one, since `load` finds a name there."""
    if path := save_path(document):
        return path
    data = workspace.workspace_folder() / "data"
    name = only_letters(document.id, "-")
    is_usable = data.is_dir() and not workspace.is_bundled(data / name)
    return (data if is_usable else Path.cwd()) / f"{name}{document.SUFFIX}"


def free_path(path: Path) -> Path:
    """With the next number in its name, if the file exists."""
    stem, _, number = path.stem.rpartition("-")
    stem, last = (stem, int(number)) if stem and number.isdecimal() else (path.stem, 1)
    paths = chain([path], (path.with_stem(f"{stem}-{each}") for each in count(last + 1)))
    return next(each for each in paths if not disk.is_file(each))


def short_path(path: Path) -> str:
    with suppress(ValueError):  # on Windows there is no relative path to another drive
        return min(os.path.relpath(path), str(path), key=len)
    return str(path)


def text_on_disk(path: Path) -> str | None:
    """None if there is no such file, and empty if it cannot be read."""
    try:
        return disk.read_text(path) if disk.is_file(path) else None
    except BattleForgeError:
        return ""


def changed_on_disk(document: Document) -> bool:
    """Whether its file now holds something else. A deleted one holds nothing to lose."""
    path = document.origin
    return path is not None and text_on_disk(path) not in (None, document._source.text)


def has_base(document: Document) -> bool:
    """Whether its file takes a catalog, or part of one, from another file."""
    catalog = catalog_of(document)
    return (shared_catalog(catalog) if catalog else document._source.base) is not None


def with_sources_of(document: D, loaded: Document) -> D:
    """The document as if it had been loaded from the same files as `loaded`, and then edited."""
    catalog, loaded_catalog = catalog_of(document), catalog_of(loaded)
    if catalog is not None and loaded_catalog is not None:
        own, theirs = (shared_catalog(each) for each in (catalog, loaded_catalog))
        if own is None or theirs is None or own.origin == theirs.origin:  # else it was swapped
            document = with_catalog_source(document, loaded_catalog._source)
    return document._with_source(loaded._source)


def in_place_of(document: D, loaded: Document) -> D:
    """`with_sources_of`, but remembering that it came from another file, if it did."""
    other = document.origin if document.origin != loaded.origin else document._source.taken_from
    return with_sources_of(document, loaded)._with_source(replace(loaded._source, taken_from=other))


def saved(document: D, path: Path, shared_patch: Document | None = None) -> D:
    """Save, first to the shared catalog if there is a patch for it, and read the result back.

    Unlike `save`, it replaces a file that does not load, so the designer must have agreed to that.
    """
    disk.require_writable(path)
    text = document_text(document, path)  # any refusal comes before either file is touched
    if shared_patch is not None and (shared := shared_patch.origin) is not None:
        disk.write_text(shared, document_text(shared_patch, shared))
        document = with_catalog_source(document, load(shared)._source)
        text = document_text(document, path)
    disk.write_bytes(path, disk.encoded_like(text, path, document.origin))
    result: D = load(path)
    return result

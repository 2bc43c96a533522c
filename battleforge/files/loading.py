"""`load`: from a name or a path to a design, a catalog or a match."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from battleforge.core.errors import FileFormatError, UnknownCatalogError
from battleforge.core.model.documents import Document, Source
from battleforge.core.model.file_model import Data, fields_by_key, type_at
from battleforge.core.model.formats import pop_format
from battleforge.core.text.words import listed, nearest, shown, suggestion, with_article
from battleforge.files import workspace
from battleforge.files.disk import as_path, is_file, is_json, is_workbook, parse, read_text
from battleforge.files.formats import (
    ARMY_CATALOG,
    ARMY_LIST,
    CATALOG_KEYS,
    CATALOGS,
    DOCUMENTS,
    FOREIGN_SUFFIXES,
    MATCH_FORMAT,
    D,
)
from battleforge.files.overlays import merged

# What some files would hold after a save, by their real paths: a text, or a workbook's catalog.
Pending = Mapping[Path, str | Document]

FORMATS = (*DOCUMENTS, MATCH_FORMAT)
MAX_EXTENDS = 20
_NOTHING: Pending = {}


def load(source: str | os.PathLike[str]) -> Any:
    """Open a design, catalog, army list or saved match. The file's `format` says which it is.

    `source` is a path, or a name such as `"ford"`, which is looked up in the workspace's
    `data` folder and then among the bundled files. Only the file's shape is checked here;
    `validate()` checks the game's rules.
    """
    path = as_path(source)
    if isinstance(source, str) and workspace.is_name(source):
        path = workspace.find_named(source) or path
    if not is_file(path):
        raise FileFormatError(f"Cannot load {str(source)!r}: {_not_found(str(source), None)}")
    return load_file(path)


def load_file(path: Path, pending: Pending = _NOTHING, finds_army_catalog: bool = True) -> Any:
    """With `pending`, a change can be tried before it is saved."""
    if is_workbook(path):
        return _workbook_catalog(path, pending)
    if path.suffix.lower() in FOREIGN_SUFFIXES:
        raise _needs_import(path)
    text = _text(path, pending)
    data = parse(text, path)
    kind = _pop_format(data, path)
    if kind == MATCH_FORMAT:
        from battleforge.files.matches import read_match

        return read_match(data, path)
    model = DOCUMENTS[kind]
    if kind in CATALOGS:
        return _catalog(model, data, path, text, (), pending)
    if (key := CATALOG_KEYS.get(kind)) in data:
        data[key] = _inner_catalog(type_at(model, key), key, data[key], path, pending)
    document = _with_source(model.from_data(data, str(path)), path.resolve(), text)
    if kind in (ARMY_LIST, ARMY_CATALOG):
        return _with_army_files(document, pending, finds_army_catalog)
    return document


def _with_army_files(document: Document, pending: Pending, finds_army_catalog: bool) -> Document:
    from battleforge.armies import ArmyCatalog, ArmyList
    from battleforge.files.armies import with_its_catalog, with_its_editions

    if isinstance(document, ArmyList) and finds_army_catalog:
        # A list in a .toml file could name itself.
        load_other = partial(load_file, pending=pending, finds_army_catalog=False)
        return with_its_catalog(document, load_other)
    if isinstance(document, ArmyCatalog):
        return with_its_editions(document, partial(load_file, finds_army_catalog=False))
    return document


def find_catalog(reference: str, referrer: Path) -> Path | None:
    """The file that a `catalog` or `extends` key means, when it is written in `referrer`."""
    referrer = referrer.resolve()
    if workspace.is_name(reference):
        return workspace.find_named(reference, referrer, [".toml"])
    path = referrer.parent / reference.replace("\\", "/")
    return path if is_file(path) else None


def _not_found(reference: str, referrer: Path | None) -> str:
    names, path = workspace.known_names(referrer), Path(reference)
    folder = (referrer.parent if referrer else Path()) / path.parent
    neighbours = []
    if os.path.isdir(folder):  # noqa: PTH112 - Path's own raises on a name that is too long
        kinds = ("*.toml", "*.json", "*.xlsx")
        neighbours = [file.name for kind in kinds for file in folder.glob(kind)]
    if workspace.is_name(reference) and reference not in (Path(n).stem for n in neighbours):
        return (
            f"nothing in the workspace or the bundle has that name. {suggestion(reference, names)}"
        )
    problem = f"there is no such file in {folder.absolute()}."
    if path.stem in names:
        return f"{problem} For the one in the workspace or the bundle, write {path.stem!r}."
    if close := nearest(path.name, neighbours):
        return f"{problem} Did you mean {(path.parent / close).as_posix()!r}?"
    return f"{problem} Check the path."


def _needs_import(path: Path) -> FileFormatError:
    return FileFormatError(
        f"{path} is not a BattleForge file. To make one from it, run: "
        f"battleforge import {path.name}"
    )


def _pop_format(data: Data, path: Path) -> str:
    if "format" not in data:
        if "layers" in data and "tilesets" in data:
            raise _needs_import(path)
        if is_json(path):
            starts = f'"format": "{ARMY_LIST}", if it is an army list'
        else:
            kinds = (kind for kind, model in DOCUMENTS.items() if model.SUFFIX == ".toml")
            starts = listed((f'format = "{kind}"' for kind in kinds), "or")
        raise FileFormatError(f"{path}: the key `format` is missing. Start the file with {starts}.")
    return pop_format(data, FORMATS, str(path))


def _with_source(document: D, path: Path | None, text: str, base: Document | None = None) -> D:
    return document._with_source(Source(path, text, loaded=document, base=base))


def _inner_catalog(model: type[D], key: str, written: object, path: Path, pending: Pending) -> D:
    if not isinstance(written, dict):
        return _referenced_catalog(model, key, written, path, (), pending)
    data = dict(written)
    if (kind := data.pop("format", model.FORMAT)) != model.FORMAT:
        raise FileFormatError(
            f"{path}: {key}.format: expected {model.FORMAT!r}, but found {shown(kind)}."
        )
    if "extends" not in data:
        data.setdefault("id", "inline")
    catalog, base = _extended(model, data, path, (), pending, within=[key])
    return _with_source(catalog, None, "", base)


def _text(path: Path, pending: Pending) -> str:
    text = pending.get(path.resolve())
    return text if isinstance(text, str) else read_text(path)


def _workbook_catalog(path: Path, pending: Pending) -> Document:
    from battleforge.files.sheets.catalogs import workbook_catalog
    from battleforge.files.sheets.xlsx_reading import read_workbook

    catalog = pending.get(path.resolve())
    if not isinstance(catalog, Document):
        catalog = workbook_catalog(read_workbook(path), path)
    return _with_source(catalog, path.resolve(), "")


def _catalog(
    model: type[D], data: Data, path: Path, text: str, chain: Sequence[Path], pending: Pending
) -> D:
    catalog, base = _extended(model, data, path, (*chain, path.resolve()), pending, within=[])
    return _with_source(catalog, path.resolve(), text, base)


def _extended(
    model: type[D],
    data: Data,
    path: Path,
    chain: Sequence[Path],
    pending: Pending,
    within: list[str],
) -> tuple[D, D | None]:
    """A catalog table laid over whatever it extends, and that base."""
    if "extends" not in data:
        # Without its base, all the rest would seem wrong too.
        for key in data.keys() - fields_by_key(model).keys():
            if nearest(key, [*fields_by_key(model), "extends"]) == "extends":
                place = ".".join([*within, key])
                raise FileFormatError(f"{path}: {place}: unknown key. Did you mean 'extends'?")
        return model.from_data(data, str(path), within), None
    key = ".".join([*within, "extends"])
    base = _referenced_catalog(model, key, data.pop("extends"), path, chain, pending)
    inherited = base._data_under(data)
    try:
        return model.from_data(merged(inherited, data), str(path), within), base
    except FileFormatError as error:
        # A misspelt id makes a new entry, which then seems to lack most of its keys.
        hints = [
            f"{table}.{name} is new. Did you mean {close!r}, from {base.id}?"
            for table, entries in data.items()
            if isinstance(entries, dict) and isinstance(inherited.get(table), dict)
            for name in entries
            if name not in inherited[table] and f"{table}.{name}." in str(error)
            if (close := nearest(name, inherited[table]))
        ]
        raise FileFormatError("\n".join([str(error), *hints])) from None


def _referenced_catalog(
    model: type[D],
    key: str,
    reference: object,
    referrer: Path,
    chain: Sequence[Path],
    pending: Pending,
) -> D:
    place, noun, example = f"{referrer}: {key}", model.NOUN, f'"{CATALOGS[model.FORMAT]}"'
    if not isinstance(reference, str) or not reference.strip():
        raise FileFormatError(
            f"{place}: expected a name or a path, such as {example}, but found {shown(reference)}."
        )
    path = find_catalog(reference, referrer)
    if path is None:
        problem = _not_found(reference, referrer)
        raise UnknownCatalogError(f"{place}: cannot find the {noun} {reference!r}: {problem}")
    if path.resolve() in chain:
        circle = " extends ".join(link.name for link in (*chain, path))
        raise FileFormatError(f"{place}: the {noun}s go round in a circle: {circle}. Break it.")
    if len(chain) > MAX_EXTENDS:
        raise FileFormatError(f"{place}: more than {MAX_EXTENDS} {noun}s extend one another.")
    if is_workbook(path):
        if isinstance(found := _workbook_catalog(path, pending), model):
            return found
        kind = found.FORMAT
    else:
        text = _text(path, pending)
        data = parse(text, path)
        if (kind := _pop_format(data, path)) == model.FORMAT:
            return _catalog(model, data, path, text, chain, pending)
    raise FileFormatError(
        f"{place}: {reference!r} is a {kind} file. Name {with_article(noun)}, such as {example}."
    )

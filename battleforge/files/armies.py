"""Which file is the catalog of an army list. The list opens even if there is none."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from battleforge.armies import ArmyCatalog, ArmyList
from battleforge.armies.model.catalog import CatalogSource
from battleforge.core.errors import BattleForgeError, Violation, violation
from battleforge.core.text.words import composed, listed, nearest, with_article
from battleforge.files import neighbours, workspace
from battleforge.files.disk import is_file, read_text

Loader = Callable[[Path], object]
Catalogs = dict[Path, ArmyCatalog]


def with_its_catalog(army: ArmyList, load: Loader) -> ArmyList:
    assert army.origin is not None
    load, folder = cache(load), army.origin.parent
    beside = _catalogs(folder.glob("*.toml"), load)
    try:
        if catalog := _catalog_for(army, beside, load):
            return army._with_found_catalog(catalog, ambiguity=_ambiguity(army, catalog, beside))
    except BattleForgeError as error:
        return army._with_found_catalog(None, f"That cannot be used: {error}")
    close = nearest(army.catalog, (each.id for each in beside.values()))
    advice = f"Did you mean {close!r}?" if close else "Save it beside the list."
    return army._with_found_catalog(
        None, f"It is not beside the list, in the workspace or in the bundle. {advice}"
    )


def with_its_editions(catalog: ArmyCatalog, load: Loader) -> ArmyCatalog:
    """So that a new version can avoid the numbers that other files have."""
    was = catalog._source
    source = CatalogSource(was.path, was.text, was.loaded, was.base, partial(_editions, load))
    return catalog._with_source(source)


def naming_its_catalog(army: ArmyList, target: Path, load: Loader) -> ArmyList:
    """As it is saved: with its catalog's file, unless the catalog's id alone leads there."""
    if (catalog := army._own_catalog) is None:
        return army
    found = _of_its_version(army, _catalogs(target.resolve().parent.glob("*.toml"), load))
    files = [path for path, each in found.items() if each == catalog]
    files = [path for path in files if path == catalog.origin] or files
    is_obvious = [path.stem for path in found] == [army.catalog]
    return army._with(catalog_file=files[0].name if files and not is_obvious else None)


def _catalog_for(army: ArmyList, beside: Catalogs, load: Loader) -> ArmyCatalog | None:
    """Its own version before any other, and one beside the list before one found by name."""
    assert army.origin is not None
    folder, is_name = army.origin.parent, workspace.is_name(army.catalog)
    own = _of_its_version(army, beside)
    names = [army.catalog_file, f"{army.catalog}.toml" if is_name else None]
    preferred = [folder / name for name in names if name and Path(name).name == name]
    same_name = []
    for path in filter(is_file, preferred):
        # A broken file is reported, and never passed over for another.
        same_name.append(catalog := _as_catalog(path, load))
        if catalog.version == army.catalog_version and (path in own or path.stem == army.catalog):
            return catalog
    if own or same_name:
        return [*own.values(), *same_name][0]
    others = [each for each in beside.values() if _is_its_id(army, each)]
    named = workspace.find_named(army.catalog, army.origin, [".toml"]) if is_name else None
    if not others:
        return _as_catalog(named, load) if named else None
    return [*_of_its_version(army, _catalogs([named] if named else [], load)).values(), *others][0]


def _ambiguity(army: ArmyList, chosen: ArmyCatalog, beside: Catalogs) -> Violation | None:
    conflicting = {
        path: each for path, each in _of_its_version(army, beside).items() if each != chosen
    }
    if not conflicting or chosen.origin is None or chosen.origin.name == army.catalog_file:
        return None
    totals = listed(
        f"{army.cost(each).total:,} by {path.name}" for path, each in conflicting.items()
    )
    message = (
        f"More than one file is {chosen.edition}, and they differ. {army.name} is priced by "
        f"{chosen.origin.name}, at {army.cost(chosen).total:,}, and would be {totals}. Give each "
        "file a version of its own, or save the list to keep this one."
    )
    files = (chosen.origin.name, *(path.name for path in conflicting))
    return violation("shared_version", message, files=files)


def _of_its_version(army: ArmyList, catalogs: Catalogs) -> Catalogs:
    return {
        path: each
        for path, each in catalogs.items()
        if _is_its_id(army, each) and each.version == army.catalog_version
    }


def _is_its_id(army: ArmyList, catalog: ArmyCatalog) -> bool:
    return composed(catalog.id) == composed(army.catalog)


def _editions(load: Loader, key: str, near: Path) -> Catalogs:
    return _catalogs(neighbours.catalog_files(key, near), load)


def _as_catalog(path: Path, load: Loader) -> ArmyCatalog:
    if not isinstance(found := load(path), ArmyCatalog):
        kind = with_article(getattr(found, "NOUN", "match"))
        raise BattleForgeError(f"{path} is {kind}, and not an army catalog.")
    return found


def _catalogs(paths: Iterable[Path], load: Loader) -> Catalogs:
    """Of those files that are army catalogs, and load."""
    found = {}
    for path in sorted(paths):
        with suppress(BattleForgeError):
            if is_file(path) and ArmyCatalog.FORMAT in read_text(path):
                found[path] = _as_catalog(path, load)
    return found

"""Finding the catalog of an army list. The list opens even if there is none."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from battleforge.armies import ArmyCatalog, ArmyList
from battleforge.core.errors import BattleForgeError
from battleforge.core.words import nearest, with_article
from battleforge.files import workspace
from battleforge.files.disk import is_file, read_text

Loader = Callable[[Path], object]


def with_its_catalog(army: ArmyList, load: Loader) -> ArmyList:
    load = cache(load)  # the folder may be searched more than once
    try:
        if catalog := _catalog_for(army, load):
            return army._found(catalog)
    except BattleForgeError as error:
        return army._found(None, f"That cannot be used: {error}")
    assert army.origin is not None
    close = nearest(army.catalog, (each.id for each in _catalogs_in(army.origin.parent, load)))
    advice = f"Did you mean {close!r}?" if close else "Save it beside the list."
    return army._found(
        None, f"It is not beside the list, in the workspace or in the bundle. {advice}"
    )


def _catalog_for(army: ArmyList, load: Loader) -> ArmyCatalog | None:
    """Beside the list, and there the list's own version first; or else by name."""
    assert army.origin is not None
    folder, is_name = army.origin.parent, workspace.is_name(army.catalog)
    namesake = folder / f"{army.catalog}.toml"
    # A broken file is reported, and never passed over for a bundled one of the same name.
    beside = [_as_catalog(namesake, load)] if is_name and is_file(namesake) else []
    if not beside or beside[0].version != army.catalog_version:
        beside += [each for each in _catalogs_in(folder, load) if each.id == army.catalog]
    if beside:
        return next((each for each in beside if each.version == army.catalog_version), beside[0])
    named = workspace.find_named(army.catalog, army.origin, [".toml"]) if is_name else None
    return _as_catalog(named, load) if named else None


def _as_catalog(path: Path, load: Loader) -> ArmyCatalog:
    if not isinstance(found := load(path), ArmyCatalog):
        kind = with_article(getattr(found, "NOUN", "match"))
        raise BattleForgeError(f"{path} is {kind}, and not an army catalog.")
    return found


def _catalogs_in(folder: Path, load: Loader) -> Iterator[ArmyCatalog]:
    for path in sorted(folder.glob("*.toml")):
        with suppress(BattleForgeError):
            if is_file(path) and ArmyCatalog.FORMAT in read_text(path):
                yield _as_catalog(path, load)

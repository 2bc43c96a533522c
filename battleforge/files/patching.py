"""A change to a catalog's file, as each scenario that uses it would meet it. Nothing is written."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from battleforge.core.errors import BattleForgeError, UsageError
from battleforge.core.models import shown
from battleforge.core.tweaks import checked_changes
from battleforge.files import workspace
from battleforge.files.disk import read_text
from battleforge.files.loading import load_file
from battleforge.files.saving import lineage
from battleforge.files.sharing import reader_with, toml_files
from battleforge.tactics.catalog import STATS, Catalog
from battleforge.tactics.scenario import Scenario


class Patched(NamedTuple):
    before: Scenario
    after: Scenario


def users_of(catalog: Catalog) -> list[Scenario]:
    """In the workspace and beside the catalog, with those that use it through `extends`."""
    assert catalog.origin is not None
    folders = {workspace.workspace_folder(catalog.origin), catalog.origin.parent}
    users = []
    for path in sorted({path for folder in folders for path in toml_files(folder)}):
        with suppress(BattleForgeError):
            other = load_file(path, read_text)
            if isinstance(other, Scenario) and catalog.origin in lineage(other.catalog):
                users.append(other)
    return users


def checked_users(catalog: Catalog, scenarios: object) -> list[Scenario]:
    given: Any = scenarios if isinstance(scenarios, Sequence) and scenarios else [scenarios]
    for each in [scenarios] if isinstance(scenarios, str) else given:
        if not isinstance(each, Scenario):
            raise UsageError(f'scenarios: list them, as in [bf.load("ford")], not {shown(each)}.')
        if each.origin is None or each.is_tweaked:
            raise UsageError(
                f"scenarios: {each.id} has unsaved changes. Save it and load it again."
            )
        if catalog.origin not in lineage(each.catalog):
            raise UsageError(f"scenarios: {each.id} does not use {catalog.origin}. Leave it out.")
    return list(given)


def patched_users(
    patch: Catalog, changes: Mapping[str, object], users: Sequence[Scenario]
) -> list[Patched]:
    """Each is read again over the patched text, so a value that it sets itself stays its own."""
    read, found = reader_with(patch), []
    for user in users:
        assert isinstance(user.origin, Path)
        try:
            after = load_file(user.origin, read)
        except BattleForgeError as error:
            raise UsageError(
                f"With this patch, {user.id} could not be loaded: {error} "
                "Change the patch, or leave that one out with scenarios=."
            ) from None
        assert isinstance(after, Scenario)
        found.append(Patched(user, _with_units_moved(user, after, checked_changes(changes))))
    return found


def _with_units_moved(before: Scenario, after: Scenario, changes: Mapping[str, object]) -> Scenario:
    """One number for a stat also moves the units that name a value, where it reaches them."""
    reaching = {}
    for path, value in changes.items():
        match path.split("."):
            case ["archetypes", name, stat] if stat in STATS and name in before.catalog.archetypes:
                was, now = (each.catalog.archetypes.get(name) for each in (before, after))
                if was and now and was.bounds(stat) != now.bounds(stat):
                    reaching[path] = value
    return after.tweak({"teams": before.tweak(reaching).teams})

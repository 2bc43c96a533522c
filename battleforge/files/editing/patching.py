"""A change to a catalog's file, as each scenario that uses it would meet it. Nothing is written."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from battleforge.core.errors import BattleForgeError, UsageError, headline
from battleforge.core.model.tweaks import checked_changes
from battleforge.core.text.words import shown
from battleforge.files.disk import is_workbook, read_text
from battleforge.files.editing.dependents import UnitChange, with_units_moved
from battleforge.files.editing.sharing import users_of_file
from battleforge.files.loading import Pending, load_file
from battleforge.files.saving import catalog_chain, document_text
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import Bounds
from battleforge.tactics.model.scenario import Scenario


class Patched(NamedTuple):
    before: Scenario
    after: Scenario | None  # None if it could not even be loaded
    problem: str  # why it cannot be played, if it cannot


def users_of(catalog: Catalog) -> tuple[list[Scenario], list[str]]:
    """Those in the workspace and beside the catalog, and a note on each that may be one but is bad.

    A scenario may use the catalog through `extends`.
    """
    assert catalog.origin is not None
    users, failures = users_of_file(catalog.origin)
    notes = []
    for path, error in failures.items():
        with suppress(BattleForgeError):
            if "battleforge.scenario" in read_text(path):
                notes.append(
                    f"{path.name} was left out, since it does not load: {_brief(error, path)}"
                )
    return [user for user in users if isinstance(user, Scenario)], notes


def _brief(error: BattleForgeError, path: Path) -> str:
    """Patch notes are for other people, who have no use for this machine's folders."""
    return str(error).removeprefix(f"{path}: ").replace(str(path), path.name)


def checked_users(catalog: Catalog, scenarios: object) -> list[Scenario]:
    given: Any = scenarios if isinstance(scenarios, Sequence) and scenarios else [scenarios]
    for each in [scenarios] if isinstance(scenarios, str) else given:
        if not isinstance(each, Scenario):
            raise UsageError(f'scenarios: list them, as in [bf.load("ford")], not {shown(each)}.')
        if each.origin is None or each.is_tweaked:
            raise UsageError(
                f"scenarios: {each.id} has unsaved changes. Save it and load it again."
            )
        if catalog.origin not in catalog_chain(each.catalog):
            raise UsageError(f"scenarios: {each.id} does not use {catalog.origin}. Leave it out.")
    return list(given)


def patched_users(
    patch: Catalog, changes: Mapping[str, object] | Catalog, users: Sequence[Scenario]
) -> list[Patched]:
    """Each is read again over the patched file, so a value that it sets itself stays its own."""
    file = patch.origin
    assert file is not None
    pending: Pending = {file: patch if is_workbook(file) else document_text(patch, file)}
    moved: UnitChange = with_units_moved
    if not isinstance(changes, Catalog):
        moved = partial(_with_units_tweaked, changes=checked_changes(changes))
    return [_patched(user, pending, moved) for user in users]


def _patched(user: Scenario, pending: Pending, moved: UnitChange) -> Patched:
    assert user.origin is not None
    try:
        after = load_file(user.origin, pending)
    except BattleForgeError as error:
        return Patched(user, None, f"The patch breaks {user.title}: {_brief(error, user.origin)}")
    assert isinstance(after, Scenario)
    after = moved(user, after)
    for version, words in (
        (user, "{} was left out, as it is a draft"),
        (after, "The patch breaks {}"),
    ):
        if violations := version.validate():
            return Patched(user, after, f"{words.format(user.title)}: {headline(violations[0])}")
    return Patched(user, after, "")


def _with_units_tweaked(
    before: Scenario, after: Scenario, changes: Mapping[str, object]
) -> Scenario:
    """One number for a stat also moves the units that name a value, where it reaches them."""
    reaching = {}
    for path, value in changes.items():
        match path.split("."):
            case ["archetypes", name, stat]:
                was, now = (_bounds(each.catalog, name, stat) for each in (before, after))
                if was and now and was != now:
                    reaching[path] = value
    return after.tweak({"teams": before.tweak(reaching).teams})


def _bounds(catalog: Catalog, archetype: str, stat: str) -> Bounds | None:
    is_there = archetype in catalog.archetypes and stat in catalog.number_stats
    return catalog.bounds(archetype, stat) if is_there else None

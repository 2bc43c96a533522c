"""Replacing a catalog's file, with what must follow in the files that use it.

As in the scenario that a studio holds, a renamed entry keeps its users, a map follows its
terrain's symbols, and units' own values move with their archetype's. An army catalog's users
are its lists.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from battleforge.armies import ArmyCatalog, ArmyList
from battleforge.core.errors import BattleForgeError, FileFormatError
from battleforge.core.model.documents import Document, Source
from battleforge.core.text.words import listed, shortened
from battleforge.files import history
from battleforge.files.disk import decoded, is_file, require_writable, write_bytes, write_text
from battleforge.files.editing.new_names import NewNames
from battleforge.files.editing.sharing import is_priced_by, lists_priced_by, users_of_file
from battleforge.files.formats import CATALOGS, catalog_of, with_catalog_source
from battleforge.files.loading import Pending, load_file
from battleforge.files.saving import catalog_chain, document_text
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.changes.tweaks import with_edited_catalog
from battleforge.tactics.model.scenario import Scenario

# From a scenario, and the same file read over a changed catalog, to what it should become.
UnitChange = Callable[[Scenario, Scenario], Scenario]


def with_units_moved(before: Scenario, after: Scenario) -> Scenario:
    return after.tweak({"teams": with_edited_catalog(before, after.catalog).teams})


@dataclass
class Dependents:
    catalog: Path
    updated: dict[Path, history.Rewrite] = field(default_factory=dict)
    broken: dict[Path, str] = field(default_factory=dict)  # each with its first new problem
    unmoved: list[Path] = field(default_factory=list)  # where units might have followed

    def save(self) -> None:
        """After the catalog itself."""
        for path, rewrite in self.updated.items():
            write_text(path, rewrite.after)
        if self.updated:
            history.keep_rewrites(self.catalog, self.updated)

    def forecast(self) -> list[str]:
        return self._sentences("Changing it would break", "Changing it would also update")

    def report(self) -> list[str]:
        return self._sentences("Warning: that broke", "That also updated")

    def _sentences(self, breaks: str, updates: str) -> list[str]:
        sentences = []
        if self.broken:
            file, problem = next(iter(self.broken.items()))
            problem = shortened(problem, 160)
            sentences.append(f"{breaks} {_names(self.broken)}. In {file.name}: {problem}")
        if self.updated:
            sentences.append(f"{updates} {_names(self.updated)}, to match.")
        if self.unmoved:
            sentences.append(f"Units in {_names(self.unmoved)} keep the values that they name.")
        return sentences


def _names(paths: Iterable[Path]) -> str:
    return listed(path.name for path in paths)


def dependents_of(
    target: Path,
    text: str,
    leaving_out: Iterable[Path] = (),
    change_units: UnitChange = with_units_moved,
    restored: Mapping[Path, history.Rewrite] | None = None,
) -> Dependents:
    """What follows if `target` gets this text: nothing, unless both versions are catalogs.

    When going back to an earlier version, `restored` are the files that go back with it. No other
    unit moves then, since it may never have moved the other way.
    """
    target, leaving_out = target.resolve(), [path.resolve() for path in leaving_out]
    found = Dependents(target, dict(restored or {}))
    before, after = _catalog(target, {}), _catalog(target, {target: text})
    if before is None or after is None or type(before) is not type(after) or before == after:
        return Dependents(target)
    if isinstance(before, ArmyCatalog):
        every = [each for each in lists_priced_by(before) if _stays(each, target, text)]
    else:
        every, _ = users_of_file(target, [path.parent for path in leaving_out])
    users = {user.origin: user for user in every if user.origin and user.origin not in leaving_out}
    following = {path: user for path, user in users.items() if path not in found.updated}
    names = NewNames(before, after)

    def pending() -> Pending:
        return {target: text} | {path: each.after for path, each in found.updated.items()}

    def update(path: Path, document: Document) -> None:
        require_writable(path)
        if (new := document_text(document, path)) != (old := users[path]._source.text):
            found.updated[path] = history.Rewrite(old, new)

    # Where a step fails, the file stays as it is, and is found to be broken below.
    for path, user in following.items():
        with suppress(BattleForgeError):
            if (renamed := _renamed(user, names, target)) != user:
                following[path] = renamed
                update(path, renamed)
    for path, user in following.items():
        if not isinstance(user, Scenario):
            continue
        with suppress(BattleForgeError):
            reloaded = load_file(path, pending())
            if (changed := change_units(user, reloaded)) != reloaded:
                if restored is None and len(changed.validate()) <= len(reloaded.validate()):
                    update(path, changed)
                else:
                    found.unmoved.append(path)
    for path, user in (users | following).items():
        if problem := _new_problem(user, pending()):
            found.broken[path] = problem
    return found


def write_with_dependents(
    target: Path,
    content: bytes,
    change_units: UnitChange = with_units_moved,
    restored: Mapping[Path, history.Rewrite] | None = None,
) -> list[str]:
    """Returns sentences on what that did to other files."""
    dependents = Dependents(target)
    with suppress(FileFormatError):
        if target.suffix.lower() == Catalog.SUFFIX:
            dependents = dependents_of(target, decoded(content, target), (), change_units, restored)
    write_bytes(target, content)
    dependents.save()
    return dependents.report()


def _catalog(path: Path, pending: Pending) -> Document | None:
    with suppress(BattleForgeError):
        loaded: Document | None = load_file(path, pending) if is_file(path) else None
        if isinstance(loaded, Document) and loaded.FORMAT in (*CATALOGS, ArmyCatalog.FORMAT):
            return loaded
    return None


def _stays(army: Document, catalog: Path, text: str) -> bool:
    """Not if the catalog gets a new version, and another file still has the list's."""
    assert army.origin is not None
    after: ArmyList = load_file(army.origin, {catalog: text})
    return after._own_catalog is None or is_priced_by(after, catalog)


def _renamed(user: Document, names: NewNames, file: Path) -> Document:
    """What it builds on is renamed too, so that it is still saved as differences from that."""

    def source_of(catalog: Document) -> Source:
        base = catalog._source.base
        if base is not None and file in catalog_chain(base):
            base = _renamed(base, names, file)
        return replace(catalog._source, loaded=names.applied(catalog), base=base)

    if (catalog := catalog_of(user)) is None:
        return names.applied(user)._with_source(source_of(user))
    return with_catalog_source(names.applied(user), source_of(catalog))


def _new_problem(user: Document, pending: Pending) -> str:
    assert user.origin is not None
    try:
        violations = load_file(user.origin, pending).validate()
    except BattleForgeError as error:
        return str(error).removeprefix(f"{user.origin}: ")
    earlier = user.validate()
    # A new version is meant to send each list's owner back to it.
    new = (each for each in violations if each not in earlier and each.rule != "catalog_version")
    return next((each.message for each in new), "")

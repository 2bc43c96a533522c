"""Replacing a catalog's file, with what must follow in the files that use it.

As in the scenario that a studio holds, a renamed entry keeps its users, a map follows its
terrain's symbols, and units' own values move with their archetype's.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from battleforge.core.documents import Document, Source
from battleforge.core.editing import Edits, table_path
from battleforge.core.errors import BattleForgeError, FileFormatError
from battleforge.core.fields import KeyPath, value_at
from battleforge.core.words import listed, shortened
from battleforge.files.disk import decoded, is_file, require_writable, write_bytes, write_text
from battleforge.files.formats import catalog_of, with_catalog_source
from battleforge.files.loading import load_file
from battleforge.files.saving import document_text, lineage
from battleforge.files.sharing import users_of_file
from battleforge.tactics.catalog import Catalog
from battleforge.tactics.scenario import Scenario
from battleforge.tactics.tweaks import with_edited_catalog

D = TypeVar("D", bound=Document)


class Broken(NamedTuple):
    file: Path
    problem: str  # the first that it did not have before


class Dependents(NamedTuple):
    updated: dict[Path, str]  # with their new texts
    broken: list[Broken]

    def save(self) -> None:
        for path, text in self.updated.items():
            write_text(path, text)

    def forecast(self) -> list[str]:
        return self._sentences("Changing it would break", "Changing it would also update")

    def account(self) -> list[str]:
        return self._sentences("Warning: that broke", "That also updated")

    def _sentences(self, breaks: str, updates: str) -> list[str]:
        sentences = []
        if self.broken:
            names, (file, problem) = listed(each.file.name for each in self.broken), self.broken[0]
            sentences.append(f"{breaks} {names}. In {file.name}: {shortened(problem, 160)}")
        if self.updated:
            sentences.append(f"{updates} {listed(path.name for path in self.updated)}, to match.")
        return sentences


def dependents_of(target: Path, text: str, leaving_out: Iterable[Path] = ()) -> Dependents:
    """What follows if `target` gets this text: nothing, unless both versions are catalogs."""
    target, leaving_out = target.resolve(), [path.resolve() for path in leaving_out]
    before, after = (_catalog(target, pending) for pending in ({}, {target: text}))
    if before is None or after is None or before == after:
        return Dependents({}, [])
    found, _ = users_of_file(target, [path.parent for path in leaving_out])
    users = {user.origin: user for user in found if user.origin and user.origin not in leaving_out}
    names, renamed, updated = _NewNames(before, after), dict(users), dict[Path, str]()

    def update(path: Path, document: Document) -> None:
        require_writable(path)
        if (new := document_text(document, path)) != users[path]._source.text:
            updated[path] = new

    # Where a step fails, the file stays as it is, and is found to be broken below.
    for path, user in users.items():
        with suppress(BattleForgeError):
            if (document := names.in_user(user)) != user:
                renamed[path] = document
                update(path, document)
    for path, user in renamed.items():
        with suppress(BattleForgeError):
            if isinstance(user, Scenario):
                met = load_file(path, {target: text, **updated})
                if (moved := with_units_moved(user, met)) != met:
                    update(path, moved)
    problems = {path: _problem(renamed[path], {target: text, **updated}) for path in users}
    return Dependents(updated, [Broken(*each) for each in problems.items() if each[1]])


def write_with_dependents(target: Path, content: bytes) -> list[str]:
    """Returns sentences on what that did to other files."""
    dependents = Dependents({}, [])
    with suppress(FileFormatError):
        if target.suffix.lower() == Catalog.SUFFIX:
            dependents = dependents_of(target, decoded(content, target))
    write_bytes(target, content)
    dependents.save()
    return dependents.account()


def with_units_moved(before: Scenario, after: Scenario) -> Scenario:
    """`after` is the same file as `before`, read over a changed catalog."""
    return after.tweak({"teams": with_edited_catalog(before, after.catalog).teams})


def _catalog(path: Path, pending: dict[Path, str]) -> Catalog | None:
    with suppress(BattleForgeError):
        if is_file(path) and isinstance(loaded := load_file(path, pending), Catalog):
            return loaded
    return None


def _problem(user: Document, pending: dict[Path, str]) -> str:
    assert user.origin is not None
    try:
        violations = load_file(user.origin, pending).validate()
    except BattleForgeError as error:
        return str(error).removeprefix(f"{user.origin}: ")
    earlier = user.validate()
    return next((each.message for each in violations if each not in earlier), "")


class _NewNames:
    """The ids and terrain symbols that differ between two versions of a catalog."""

    def __init__(self, before: Catalog, after: Catalog) -> None:
        self._file = before.origin
        before, self._renames = Edits[Catalog]().comparable(before, after)
        self._symbols = {
            name: (terrain.symbol, after.terrain[name].symbol)
            for name, terrain in before.terrain.items()
            if name in after.terrain and terrain.symbol != after.terrain[name].symbol
        }

    def in_user(self, user: Document) -> Document:
        """What it builds on changes too, so that it is still saved as differences."""
        if (catalog := catalog_of(user)) is None:
            return self._applied(user)._with_source(self._source(user))
        return with_catalog_source(self._applied(user), self._source(catalog))

    def _source(self, catalog: Document) -> Source:
        base = catalog._source.base
        if base is not None and self._file in lineage(base):
            base = self.in_user(base)
        return replace(catalog._source, loaded=self._applied(catalog), base=base)

    def _applied(self, document: D) -> D:
        edits = Edits[D]()
        for change in self._renames:
            table = table_path(document, str(change.path[0]))
            document = edits.rename(document, table, change.before, change.after)
        terrain = table_path(document, "terrain")
        symbols = {
            name: (old, new)
            for name, (old, new) in self._symbols.items()
            if value_at(document, (*terrain, name, "symbol")) == old  # or it has its own
        }
        values: dict[KeyPath, object] = {
            (*terrain, name, "symbol"): new for name, (_, new) in symbols.items()
        }
        if symbols and isinstance(document, Scenario):
            values["map",] = document.map.translate(str.maketrans(dict(symbols.values())))
        return edits.tweak(document, values) if values else document

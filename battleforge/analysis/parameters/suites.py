"""What a study is asked about: one design, or several that share a catalog."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from battleforge.analysis.arguments import design_list
from battleforge.analysis.parameters.differences import value_text
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.analysis.parameters.variants import Variant, variant
from battleforge.analysis.results.summary_text import distinct_titles
from battleforge.core.dispatch import by_game
from battleforge.core.errors import FileFormatError, TweakPathError, UsageError
from battleforge.core.model.changes import changes as changes_between
from battleforge.core.model.documents import Document
from battleforge.core.model.fields import dotted
from battleforge.core.model.tweaks import checked_changes
from battleforge.core.protocols import Design, main_team
from battleforge.core.text.words import listed, with_article


class Catalogued(NamedTuple):
    """The document that holds what a design may share with others."""

    document: Document
    path: str  # that swaps it in a tweak; empty if it is the design itself, as a fight's is
    example: str  # of a path that they would all have


@by_game
def catalog_of(design: Any) -> Catalogued | None:
    if not hasattr(design, "catalog"):
        return None
    return Catalogued(design.catalog, "catalog", "archetypes.striker.attack")


@dataclass(frozen=True)
class Suite:
    designs: tuple[Any, ...]
    is_list: bool  # as it was given, even if it holds just one

    @classmethod
    def of(cls, function: str, given: object) -> Self:
        suite = cls(tuple(design_list(function, given)), not isinstance(given, Design))
        if len(suite.designs) > 1:
            suite._require_one_catalog(function)
        return suite

    @cached_property
    def titles(self) -> list[str]:
        return distinct_titles(self.designs)

    @cached_property
    def _catalogs(self) -> list[Catalogued]:
        """None, unless each design has one."""
        found = [*filter(None, map(catalog_of, self.designs))]
        return found if len(found) == len(self.designs) else []

    @property
    def noun(self) -> str:
        """For one of its designs, in a sentence."""
        nouns = {design.NOUN for design in self.designs}
        return str(nouns.pop()) if len(nouns) == 1 else "design"

    @property
    def level(self) -> list[str]:
        """What a table's index starts with."""
        return ["design"] * self.is_list

    @property
    def keys(self) -> list[dict[str, str]]:
        """For each design, the cells of that level."""
        return [dict.fromkeys(self.level, title) for title in self.titles]

    @property
    def shares(self) -> dict[str, str]:
        """By title: the metric to give where there is room for only one."""
        metrics = (f"win_share.{main_team(design)}" for design in self.designs)
        return dict(zip(self.titles, metrics, strict=True))

    def require_shared(self, changes: Mapping[str, object]) -> None:
        """Refuse a change that would not be one and the same for every design."""
        if len(self.designs) == 1:
            return
        checked = checked_changes(changes)
        errors = [_path_error(design, checked) for design in self.designs]
        if found := next(filter(None, errors), None):
            having = [title for title, error in zip(self.titles, errors, strict=True) if not error]
            if not having:
                raise found
            raise TweakPathError(
                f"{found} That path is only in {listed(having)}. For several {self.noun}s, change "
                f'what they all have, such as "{self._catalogs[0].example}", or study one by '
                "itself."
            )
        catalogs = [parameters_of(each.document) for each in self._catalogs]
        way = "compare with the changed encounter"
        way = "use bf.studies.catalog_patch" if self._catalogs[0].path == "catalog" else way
        for path in checked:
            self.require_alike(
                path,
                [each.value(path) for each in catalogs],
                f"Leave out the one with a value of its own, or {way}, which lets it keep that.",
            )

    def require_alike(self, path: str, values: list[Any], advice: str) -> None:
        if any(each != values[0] for each in values):
            where = (f"{value_text(v)} in {t}" for v, t in zip(values, self.titles, strict=True))
            raise UsageError(f"{path} is {listed(where)}, so it is not one change. {advice}")

    def variants(self, changes: Mapping[str, Any]) -> list[Variant]:
        return [variant(design, changes) for design in self.designs]

    def variant(self, changes: Mapping[str, Any]) -> Variant:
        """Its `design` is the whole suite, unless one of them could not be played."""
        found = self.variants(changes)
        for title, each in zip(self.titles, found, strict=True):
            if each.design is None:
                return each._replace(problem=f"{title}: " * self.is_list + each.problem)
        return Variant(changes, replace(self, designs=tuple(each.design for each in found)))

    def has_catalog_like(self, given: object) -> bool:
        """An encounter after one fight is that fight's later version, and no catalog."""
        is_apart = len(self.designs) > 1 or any(each.path for each in self._catalogs)
        return is_apart and {type(each.document) for each in self._catalogs} == {type(given)}

    def patched(self, patch: Mapping[str, object] | Document) -> list[Any]:
        """Each design with these tweaks, or with this new version of their catalog."""
        if isinstance(patch, Mapping):
            self.require_shared(patch)
            return [design.tweak(patch) for design in self.designs]
        shared = self._shared_catalogs()
        old = next((each for each in shared if _is_same(each, patch)), None)
        users = [
            title
            for title, own in zip(self.titles, self._catalogs, strict=True)
            if any(_is_same(each, patch) for each in own.document._lineage())
        ]
        if users and old is None:
            raise UsageError(
                f"The {patch.NOUN} {patch.id} is used only by {listed(users)}. Change the one "
                f"that they all share, {shared[0].id}, or leave out the other {self.noun}s."
            )
        pairs = zip(self.designs, self._catalogs, strict=True)
        return [_with_catalog(design, own, old or shared[0], patch) for design, own in pairs]

    def _shared_catalogs(self) -> list[Document]:
        """Those that every design uses or extends, nearest first."""
        first, *others = (each.document._lineage() for each in self._catalogs)
        return [
            catalog
            for catalog in first
            if all(any(_is_same(catalog, each) for each in theirs) for theirs in others)
        ]

    def _require_one_catalog(self, function: str) -> None:
        usage = (
            f"{function} takes several designs only if they are scenarios that share a catalog, or "
            "fights and runs that use or extend one encounter"
        )
        for title, design in zip(self.titles, self.designs, strict=True):
            if catalog_of(design) is None:
                raise UsageError(f"{usage}, and {title} has none. Study it by itself.")
        if not self._shared_catalogs():
            uses = (
                f"{title} uses {_file_of(own.document)}"
                for title, own in zip(self.titles, self._catalogs, strict=True)
            )
            noun = self._catalogs[0].document.NOUN
            raise UsageError(f"{usage}, but {listed(uses)}. Make one call for each {noun}.")


def _is_same(one: Document, other: Document) -> bool:
    """A tweaked catalog is still a version of its file."""
    return one == other or (one.origin is not None and one.origin == other.origin)


def _file_of(catalog: Document) -> str:
    file = next(filter(None, (each.origin for each in catalog._lineage())), None)
    return str(file or f"{with_article(catalog.NOUN)} of its own")


def _path_error(design: Design, changes: Mapping[str, object]) -> TweakPathError | None:
    try:
        design.tweak(changes)
    except FileFormatError as error:
        return error if isinstance(error, TweakPathError) else None
    return None


def _with_catalog(design: Any, catalog: Catalogued, old: Document, new: Document) -> Any:
    """A catalog that extends the old one keeps what it sets itself, and so does a tweaked fight."""
    own = catalog.document
    if not (catalog.path and _is_same(own, old)):
        base = next(each for each in own._lineage() if _is_same(each, old))
        base = base if catalog.path else base._as_loaded() or base
        edited = changes_between(base.to_data(), new.to_data())
        overridden = [each.path for each in changes_between(base.to_data(), own.to_data())]
        reaching = {
            dotted(each.path): each.after
            for each in edited
            if not any(each.path[: len(path)] == path for path in overridden)
        }
        new = own.tweak(reaching)
    return design.tweak({catalog.path: new}) if catalog.path else new

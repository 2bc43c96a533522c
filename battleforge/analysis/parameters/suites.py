"""What a study is asked about: one design, or several scenarios that share a catalog."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from battleforge.analysis.arguments import design_list
from battleforge.analysis.parameters.differences import value_text
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.analysis.parameters.variants import Variant, variant
from battleforge.analysis.results.summary_text import distinct_titles
from battleforge.core.errors import FileFormatError, TweakPathError, UsageError
from battleforge.core.model.changes import changes as changes_between
from battleforge.core.model.documents import Document
from battleforge.core.model.fields import dotted
from battleforge.core.model.tweaks import checked_changes
from battleforge.core.protocols import Design, main_team
from battleforge.core.text.words import listed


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
                f"{found} That path is only in {listed(having)}. For several scenarios, change "
                'what they all have, such as "archetypes.striker.attack", or study one by itself.'
            )
        catalogs = [parameters_of(design.catalog) for design in self.designs]
        for path in checked:
            self.require_alike(
                path,
                [each.value(path) for each in catalogs],
                "Leave out the one with a value of its own, or use bf.studies.catalog_patch, "
                "which lets it keep that.",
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
        return all(type(given) is type(getattr(each, "catalog", self)) for each in self.designs)

    def patched(self, patch: Mapping[str, object] | Document) -> list[Any]:
        """Each design with these tweaks, or with this new version of their catalog."""
        if isinstance(patch, Mapping):
            self.require_shared(patch)
            return [design.tweak(patch) for design in self.designs]
        shared = self._shared_catalogs()
        old = next((each for each in shared if _is_same(each, patch)), None)
        users = [
            title
            for title, design in zip(self.titles, self.designs, strict=True)
            if any(_is_same(each, patch) for each in design.catalog._lineage())
        ]
        if users and old is None:
            raise UsageError(
                f"The catalog {patch.id} is used only by {listed(users)}. Change the one that they "
                f"all share, {shared[0].id}, or leave out the other scenarios."
            )
        return [_with_catalog(design, old or shared[0], patch) for design in self.designs]

    def _shared_catalogs(self) -> list[Document]:
        """Those that every design uses or extends, nearest first."""
        first, *others = (design.catalog._lineage() for design in self.designs)
        return [
            catalog
            for catalog in first
            if all(any(_is_same(catalog, each) for each in theirs) for theirs in others)
        ]

    def _require_one_catalog(self, function: str) -> None:
        usage = f"{function} takes several designs only if they are scenarios that share a catalog"
        for title, design in zip(self.titles, self.designs, strict=True):
            if not hasattr(design, "catalog"):
                raise UsageError(f"{usage}, and {title} has none. Study it by itself.")
        if not self._shared_catalogs():
            uses = (
                f"{title} uses {_file_of(design.catalog)}"
                for title, design in zip(self.titles, self.designs, strict=True)
            )
            raise UsageError(f"{usage}, but {listed(uses)}. Make one call for each catalog.")


def _is_same(one: Document, other: Document) -> bool:
    """A tweaked catalog is still a version of its file."""
    return one == other or (one.origin is not None and one.origin == other.origin)


def _file_of(catalog: Document) -> str:
    file = next(filter(None, (each.origin for each in catalog._lineage())), None)
    return str(file or "a catalog of its own")


def _path_error(design: Design, changes: Mapping[str, object]) -> TweakPathError | None:
    try:
        design.tweak(changes)
    except FileFormatError as error:
        return error if isinstance(error, TweakPathError) else None
    return None


def _with_catalog(design: Any, old: Document, new: Document) -> Any:
    """A catalog that extends the old one keeps what it sets itself."""
    own = design.catalog
    if not _is_same(own, old):
        base = next(each for each in own._lineage() if _is_same(each, old))
        edited = changes_between(base.to_data(), new.to_data())
        overridden = [each.path for each in changes_between(base.to_data(), own.to_data())]
        reaching = {
            dotted(each.path): each.after
            for each in edited
            if not any(each.path[: len(path)] == path for path in overridden)
        }
        new = own.tweak(reaching)
    return design.tweak({"catalog": new})

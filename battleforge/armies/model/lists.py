"""The army list: one player's choice from a catalog."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self, TypeVar

from battleforge.armies.model import list_text
from battleforge.armies.model.catalog import ArmyCatalog
from battleforge.armies.model.limits import MAX_DETACHMENTS, MAX_POINTS
from battleforge.armies.model.selections import (
    Detachment,
    Selection,
    at_most,
    up_to,
    with_ids_changed,
)
from battleforge.core.arguments import whole_number
from battleforge.core.errors import FileFormatError, UnknownCatalogError, UsageError, Violation
from battleforge.core.model.documents import UNTITLED, Document, Source
from battleforge.core.model.fields import Notes, value_at
from battleforge.core.model.file_model import Data, Name, Whole
from battleforge.core.model.formats import pop_format
from battleforge.core.model.references import respelt
from battleforge.core.model.tweaks import plain
from battleforge.core.supplied import supplied, supplies
from battleforge.core.text.syntax import top_table
from battleforge.core.text.words import as_id, counted, shown
from battleforge.tactics.model.scenario import Scenario

if TYPE_CHECKING:
    from battleforge.armies.rosters import Roster
    from battleforge.armies.rules.costing import Costing
    from battleforge.armies.rules.validation import ListViolations

T = TypeVar("T")
Lookup = Mapping[str, ArmyCatalog] | Callable[[str], ArmyCatalog | None]
Problem = str | Violation
Check = Callable[["ArmyList", ArmyCatalog], Problem | Iterable[Problem] | None]
UnitLike = str | Selection | Mapping[str, Any]
DetachmentLike = str | Detachment | Mapping[str, Any]


@dataclass(frozen=True)
class ListSource(Source):
    catalog: ArmyCatalog | None = None
    problem: str = ""  # why `load` found none
    ambiguity: Violation | None = None  # if it had to choose between catalogs of one version


class ArmyList(Document):
    """A force bought with points. Immutable: each edit returns a changed copy.

    Positions count from 0. A list may break its catalog's rules, and `validate` says how.
    """

    FORMAT: ClassVar[str] = "battleforge.army-list/1"
    NOUN: ClassVar[str] = "army list"
    SUFFIX: ClassVar[str] = ".json"
    HOW_TO_CHANGE: ClassVar[str] = "Methods such as set_limit and set_models return a changed copy."
    HOW_TO_PLAY: ClassVar[str] = (
        'Put it on a map first, as in army.against(other_army, bf.load("ruins")).'
    )

    id: Name
    name: Name
    catalog: Name
    catalog_version: Name
    catalog_file: Name | None = None  # which one beside the list, where that could be mistaken
    points_limit: Annotated[Whole, up_to(MAX_POINTS)]
    detachments: Annotated[tuple[Detachment, ...], at_most(MAX_DETACHMENTS, "detachments")]
    notes: Notes = None

    @supplied
    def cost(
        self, catalog: ArmyCatalog | None = None, *, lookup: Lookup | None = None
    ) -> "Costing":
        """The points of each unit, each detachment and, as `.total`, the list."""
        raise NotImplementedError

    @supplied
    def validate(  # type: ignore[override]  # pydantic's is deprecated
        self,
        catalog: ArmyCatalog | None = None,
        *,
        constraints: Iterable[Check] = (),
        lookup: Lookup | None = None,
    ) -> "ListViolations":
        """Every rule that this list breaks; empty if it is valid. `.only(rule)` filters them.

        `constraints` are your own: functions `(army, catalog)` that return None, a sentence, or
        several. `lookup` is a dict or a function that gives the catalog with an id.
        """
        raise NotImplementedError

    @supplied
    def warnings(self, catalog: ArmyCatalog | None = None) -> list[Violation]:
        """What breaks no rule of the catalog, but stops the list from fighting or wastes points."""
        raise NotImplementedError

    @supplied
    def roster(self, catalog: ArmyCatalog | None = None) -> "Roster":
        """A page to print, whose `.text` is for a chat. `bf.save` writes `.html` or `.txt`."""
        raise NotImplementedError

    @supplied
    def deploy(self, scenario: Scenario, team: str, catalog: ArmyCatalog | None = None) -> Scenario:
        """The scenario with this list in place of one team: a piece for each model."""
        raise NotImplementedError

    @supplied
    def against(
        self, other: "ArmyList", scenario: Scenario, catalog: ArmyCatalog | None = None
    ) -> Scenario:
        """A battle on the scenario's map, with this list on its first side and `other` opposite."""
        raise NotImplementedError

    def using(self, catalog: ArmyCatalog) -> Self:
        """The same list, which takes this catalog whenever it is given none."""
        return self._with_found_catalog(_checked_catalog(catalog))

    def rename(self, name: str) -> Self:
        return self._with(name=name)

    def set_limit(self, points_limit: int) -> Self:
        return self._with(points_limit=points_limit)

    def set_catalog_version(self, version: str) -> Self:
        return self._with(catalog_version=version)

    def add_detachment(self, detachment: DetachmentLike, name: str | None = None) -> Self:
        """At the end. Give a type such as `"warband"`, a dict, or one from another list."""
        return self._with(detachments=[*self.detachments, _detachment(detachment, name)])

    def replace_detachment(
        self, position: int, detachment: DetachmentLike, name: str | None = None
    ) -> Self:
        return self._splice(position, _detachment(detachment, name))

    def remove_detachment(self, position: int) -> Self:
        return self._splice(position)

    def rename_detachment(self, position: int, name: str | None) -> Self:
        return self._splice(position, {**dict(self._detachment_at(position)), "name": name})

    def add_unit(
        self,
        detachment: int,
        unit: UnitLike,
        models: int | None = None,
        options: Mapping[str, int] | None = None,
    ) -> Self:
        """At the end of that detachment. Give an id, a dict, or a unit from another list.

        An id alone gives the fewest models that the catalog allows, and no options.
        """
        holder = self._detachment_at(detachment)
        units = [*holder.units, self._selection(unit, models, options)]
        return self._splice(detachment, {**dict(holder), "units": units})

    def replace_unit(
        self,
        detachment: int,
        position: int,
        unit: UnitLike,
        models: int | None = None,
        options: Mapping[str, int] | None = None,
    ) -> Self:
        return self._splice_unit(detachment, position, self._selection(unit, models, options))

    def remove_unit(self, detachment: int, position: int) -> Self:
        return self._splice_unit(detachment, position)

    def set_models(self, detachment: int, position: int, models: int) -> Self:
        unit = self._unit_at(detachment, position)
        return self._splice_unit(detachment, position, {**dict(unit), "models": models})

    def set_option(self, detachment: int, position: int, option: str, count: int = 1) -> Self:
        """A count of 0 takes the option away."""
        unit = self._unit_at(detachment, position)
        if not isinstance(option, str):
            raise UsageError(f'option must be an id, such as "sword", not {shown(option)}.')
        options = {**unit.options, option: count}
        if count == 0:
            del options[option]
        return self._splice_unit(detachment, position, {**dict(unit), "options": options})

    def to_dict(self) -> Data:
        """As its file holds it."""
        return {"format": self.FORMAT, **self.to_data()}

    def to_json(self) -> str:
        return list_text.json_text(self.to_dict())

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        if not isinstance(data, Mapping):
            raise FileFormatError(f"The army list: expected a dict, but found {shown(data)}.")
        written = {"format": cls.FORMAT, **data}
        pop_format(written, [cls.FORMAT], "The army list")
        return cls.from_data(written, "The army list")

    @classmethod
    def from_json(cls, text: str) -> Self:
        if not isinstance(text, str):
            raise UsageError(f"from_json takes text, not {shown(text)}. For a file, use bf.load.")
        return cls.from_dict(top_table(text.lstrip("\ufeff"), "The army list", is_json=True))

    def _with_found_catalog(
        self, catalog: ArmyCatalog | None, problem: str = "", ambiguity: Violation | None = None
    ) -> Self:
        was = self._source
        loaded = was.loaded._spelt_as(catalog) if isinstance(was.loaded, ArmyList) else None
        source = ListSource(was.path, was.text, loaded, None, catalog, problem, ambiguity)
        return self._spelt_as(catalog)._with_source(source)

    def _spelt_as(self, catalog: ArmyCatalog | None) -> Self:
        """With the accents of its ids encoded as the catalog has them."""
        if catalog is None or not catalog._has_accents:
            return self
        detachments = with_ids_changed(
            self.detachments, lambda table, ids: respelt(ids, value_at(catalog, table) or ())
        )
        return self._with(catalog=respelt(self.catalog, [catalog.id]), detachments=detachments)

    def _with_catalog(
        self, given: object, lookup: Lookup | None = None
    ) -> tuple[Self, ArmyCatalog]:
        """The list in the spelling of the catalog to use, and that catalog."""
        catalog = self._catalog(given, lookup)
        return self._spelt_as(catalog), catalog

    def _identity(self) -> Hashable:
        """Where its catalog is kept is no part of what a list is."""
        return tuple(value for key, value in self if key != "catalog_file")

    @property
    def _models(self) -> int:
        return sum(unit.models for each in self.detachments for unit in each.units)

    @property
    def _own_catalog(self) -> ArmyCatalog | None:
        return self._source.catalog if isinstance(self._source, ListSource) else None

    def _catalog(self, given: object = None, lookup: Lookup | None = None) -> ArmyCatalog:
        if given is None and lookup is not None:
            given = _looked_up(lookup, self.catalog)
        if (catalog := self._own_catalog if given is None else given) is not None:
            return _checked_catalog(catalog)
        problem = self._source.problem if isinstance(self._source, ListSource) else ""
        raise UnknownCatalogError(
            f"{self.name} needs the army catalog {self.catalog!r}. {problem or 'It has none.'} "
            "You can give it one, as in army.using(catalog)."
        )

    def _with(self, **changes: object) -> Self:
        """Only what is new is checked again, so an edit is quick in a list of any size."""
        changed = {key: plain(value, keeps_tables=True) for key, value in changes.items()}
        return self.from_data(dict(self) | changed, self.name)._with_source(self._source)

    def _detachment_at(self, position: int) -> Detachment:
        return _item(self.detachments, position, self.name, "detachment")

    def _unit_at(self, detachment: int, position: int) -> Selection:
        holder = f"Detachment {detachment} of {self.name}"
        return _item(self._detachment_at(detachment).units, position, holder, "unit")

    def _splice(self, position: int, *new: object) -> Self:
        self._detachment_at(position)
        old = self.detachments
        return self._with(detachments=[*old[:position], *new, *old[position + 1 :]])

    def _splice_unit(self, detachment: int, position: int, *new: object) -> Self:
        self._unit_at(detachment, position)
        holder = self.detachments[detachment]
        units = [*holder.units[:position], *new, *holder.units[position + 1 :]]
        return self._splice(detachment, {**dict(holder), "units": units})

    def _selection(self, unit: object, models: object, options: object) -> Data:
        if not isinstance(options, Mapping | None):
            raise UsageError(f'options must be a dict, as in {{"sword": 1}}, not {shown(options)}.')
        if isinstance(unit, Selection | Mapping):
            data = dict(unit)
        else:
            catalog = self._own_catalog
            entry = catalog.units.get(unit) if catalog and isinstance(unit, str) else None
            data = {"unit": unit, "models": entry.models[0] if entry else 1}
        given = {"models": models, "options": options}
        return data | {key: value for key, value in given.items() if value is not None}

    def __repr__(self) -> str:
        size = counted(sum(len(each.units) for each in self.detachments), "unit")
        points = f"{self.cost().total:,} of " if self._own_catalog else "up to "
        points += counted(self.points_limit, "point")
        return f"<ArmyList {self.id}: {size}, {points}{self._provenance()}>"

    def _repr_html_(self) -> str | None:
        return self.roster()._repr_html_() if self._own_catalog else None


@supplies(ArmyCatalog.new_list)
def _new_list(
    catalog: ArmyCatalog, name: str, points_limit: int, *, id: str | None = None
) -> ArmyList:
    data = {
        "id": (as_id(str(name)) or UNTITLED) if id is None else id,
        "name": name,
        "catalog": catalog.id,
        "catalog_version": catalog.version,
        "points_limit": plain(points_limit),
        "detachments": [],
    }
    return ArmyList.from_data(data, "The new list").using(catalog)


def _checked_catalog(given: object) -> ArmyCatalog:
    if not isinstance(given, ArmyCatalog):
        example = 'bf.load("borderlands")'
        raise UsageError(f"Expected an army catalog, such as {example}, but found {shown(given)}.")
    return given


def _looked_up(lookup: Lookup, key: str) -> ArmyCatalog | None:
    if isinstance(lookup, Mapping):
        return lookup.get(key)
    if not callable(lookup):
        raise UsageError(f"lookup must be a dict or a function, not {shown(lookup)}.")
    try:
        return lookup(key)
    except KeyError:
        return None
    except FileFormatError as error:  # as from `bf.load`
        raise UnknownCatalogError(f"The lookup has no army catalog {key!r}. {error}") from None


def _detachment(given: object, name: str | None) -> Data:
    data = dict(given) if isinstance(given, Detachment | Mapping) else {"type": given}
    return data if name is None else data | {"name": name}


def _item(items: Sequence[T], position: int, holder: str, noun: str) -> T:
    if not items:
        raise UsageError(f"{holder} has no {noun}s. Add one first.")
    name = f"{holder} has {counted(len(items), noun)}, counted from 0, so the position"
    return items[whole_number(name, position, 0, len(items) - 1)]

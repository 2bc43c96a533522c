"""The army catalog: what units cost, and how they may be combined."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import Field, StrictBool, ValidationInfo, field_validator, model_validator

from battleforge.armies.model.limits import MAX_DETACHMENTS
from battleforge.core.errors import UsageError
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.documents import Document, Source
from battleforge.core.model.fields import Hint, KeyPath, Notes
from battleforge.core.model.file_model import (
    Data,
    FileModel,
    Id,
    Name,
    Whole,
    fields_by_key,
    in_key_order,
)
from battleforge.core.model.own_stats import Checks, OwnValue, WithOwnStats, is_number_stat
from battleforge.core.model.tweaks import as_table, checked_changes, plain, respelt_path
from battleforge.core.supplied import supplied
from battleforge.core.text.words import counted
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.catalog_tables import Limits
from battleforge.tactics.model.entries import STATS

if TYPE_CHECKING:
    from battleforge.armies.model.lists import ArmyList

Title = Annotated[Name | None, Hint(help="What players see", unset="the id")]
Abilities = Annotated[tuple[Id, ...], Hint(help="What a model gets", refers_to="abilities")]
Weapons = Annotated[tuple[Id, ...], Hint(help="What a model gets", refers_to="weapons")]
Kit = list[tuple[str, str]]  # each weapon or ability: its table in the tactics catalog, and its id
RANGE = Hint(parts=("least", "most"))


def kit_of(weapons: Iterable[str], abilities: Iterable[str]) -> Kit:
    return [*(("weapons", key) for key in weapons), *(("abilities", key) for key in abilities)]


class Stats(WithOwnStats):
    """A number or a list is added to a model's. A word, or true or false, takes its place."""

    health: Whole = 0
    attack: Whole = 0
    defense: Whole = 0
    speed: Whole = 0


class Option(FileModel):
    name: Title = None
    points: Whole = 0
    per_model: Annotated[StrictBool, Hint(help="Paid for each model that it equips")] = False
    equips: Annotated[
        Whole | None,
        Hint(help="How many models get it, each time it is taken", unset="every model", initial=1),
    ] = None
    max: Annotated[Whole, Hint(help="How many times a unit may take it")] = 1
    weapons: Weapons = ()
    abilities: Abilities = ()
    stats: Annotated[Stats, Hint(help="Added to a model, each time it gets this")] = Stats()
    notes: Notes = None

    @cached_property
    def kit(self) -> Kit:
        return kit_of(self.weapons, self.abilities)

    @cached_property
    def stat_changes(self) -> Mapping[str, OwnValue]:
        given = self.stats._by_key().items()
        return {stat: each for stat, each in given if each or isinstance(each, bool | str)}

    @property
    def adds_numbers(self) -> bool:
        return any(map(is_number_stat, self.stat_changes.values()))

    @property
    def changes_models(self) -> bool:
        return bool(self.kit or self.stat_changes)

    @property
    def is_kit_alone(self) -> bool:
        return bool(self.kit) and not self.stat_changes

    def equipped(self, models: int) -> int:
        """How many get it from taking it once, in a unit of this size."""
        return models if self.equips is None else max(1, min(self.equips, models))

    def times_paid(self, models: int) -> int:
        """For taking it once, in a unit of this size."""
        return self.equipped(models) if self.per_model else 1


class Group(FileModel):
    name: Title = None
    choose: Annotated[Limits | None, RANGE] = None
    options: Annotated[FrozenDict[Id, Option], Hint(noun="option")] = FrozenDict()
    notes: Notes = None

    def chosen(self, taken: Mapping[str, int]) -> int:
        return sum(taken.get(option, 0) for option in self.options)


class Unit(FileModel):
    name: Title = None
    archetype: Annotated[Id, Hint(refers_to="archetypes")]
    categories: Annotated[tuple[Id, ...], Hint(help="It fills the first that has a slot")] = ()
    models: Limits = (1, 1)
    points: Annotated[Whole, Hint(help="For the fewest models", initial=50)]
    points_per_model: Annotated[Whole, Hint(label="extra model", help="Points for each")] = 0
    abilities: Abilities = ()
    named_weapons: Annotated[
        tuple[Id, ...] | None,
        Field(alias="weapons"),
        Hint(help="What a model gets", refers_to="weapons"),
    ] = None
    groups: Annotated[FrozenDict[Id, Group], Hint(noun="group", help="of options")] = FrozenDict()
    notes: Notes = None

    @cached_property
    def options(self) -> Mapping[str, Option]:
        """Those of all its groups."""
        return {key: each for group in self.groups.values() for key, each in group.options.items()}

    @property
    def weapons(self) -> tuple[str, ...]:
        return self.named_weapons or ()

    def weapons_in(self, tactics: Catalog) -> tuple[str, ...]:
        """Those that every model has. Under `[combat]`, by default, all that are not for sale."""
        archetype = tactics.archetypes.get(self.archetype)
        if self.named_weapons is not None or tactics.combat is None or archetype is None:
            return self.weapons
        for_sale = {each for option in self.options.values() for each in option.weapons}
        return tuple(each for each in archetype.weapons if each not in for_sale)

    def kit_in(self, tactics: Catalog) -> Kit:
        return kit_of(self.weapons_in(tactics), self.abilities)

    def extra_models(self, models: int) -> int:
        """How many of these models its base price does not cover."""
        return max(0, models - self.models[0])

    def slot_in(self, slots: Container[str]) -> str | None:
        return next((category for category in self.categories if category in slots), None)


class DetachmentType(FileModel):
    name: Title = None
    max: Annotated[Whole | None, Hint(help="How many a list may have. Empty is no limit")] = None
    slots: Annotated[
        FrozenDict[Id, Limits], Hint(help="Empty means no such slot", parts=RANGE.parts)
    ] = FrozenDict()
    notes: Notes = None


class Constraint(FileModel):
    kind: Literal["count", "points_share"]
    unit: Annotated[Id | None, Hint(refers_to="units")] = None
    category: Annotated[Id | None, Hint(refers_to="categories")] = None
    scope: Literal["army", "detachment"] = "army"
    min: Annotated[Whole | None, Hint(help="Units, or a percentage of the limit")] = None
    max: Annotated[Whole | None, Hint(help="Units, or a percentage of the limit")] = None
    notes: Notes = None

    @model_validator(mode="after")
    def _check_form(self) -> Self:
        if (self.unit is None) == (self.category is None):
            raise ValueError("a constraint is on one `unit` or one `category`. Give just one")
        if self.kind == "points_share" and self.scope != "army":
            raise ValueError("a points_share is of the whole list's limit. Remove `scope`")
        return self


def name_of(key: str, entry: Option | Group | Unit | DetachmentType | None) -> str:
    return entry.name if entry is not None and entry.name else key


@dataclass(frozen=True)
class CatalogSource(Source):
    # The files that hold a catalog of some id, near some path. They are read anew at each call.
    editions: "Callable[[str, Path], Mapping[Path, ArmyCatalog]] | None" = None


class ArmyCatalog(Document):
    """Units with their prices. Immutable: `tweak` returns a changed copy."""

    FORMAT: ClassVar[str] = "battleforge.army-catalog/1"
    NOUN: ClassVar[str] = "army catalog"

    name: Title = None
    version: Annotated[Name, Hint(help="Each list names the one that it was made with")]
    tactics_catalog: Catalog
    detachments: Limits = (1, MAX_DETACHMENTS)
    constraints: Annotated[tuple[Constraint, ...], Hint(noun="constraint")] = ()
    detachment_types: Annotated[FrozenDict[Id, DetachmentType], Hint(noun="detachment type")]
    units: Annotated[FrozenDict[Id, Unit], Hint(noun="unit")]
    notes: Notes = None

    @field_validator("units", mode="wrap")
    @classmethod
    def _checked_units(
        cls, units: object, validate: Callable[[object], object], info: ValidationInfo
    ) -> object:
        """What an option's `stats` may hold depends on the tactics catalog, which is read first."""
        tactics, units = info.data.get("tactics_catalog"), plain(units)
        checks = Checks("unit", tactics and tactics.declared("unit"))
        for path, option in _written_options(units):
            if "stats" in option:
                option["stats"] = checks.entry((*path, "stats"), option["stats"], STATS)
        # Only under `[combat]` does an empty list mean anything else than none at all.
        for unit in map(as_table, as_table(units).values()):
            if unit.get("weapons") == [] and not (tactics and tactics.combat):
                del unit["weapons"]
        return checks.validated(lambda: validate(units))

    def to_data(self, *, defaults: bool = True) -> Data:
        data = super().to_data(defaults=defaults)
        for key, unit in (
            data["units"].items() if defaults and not self.tactics_catalog.combat else ()
        ):
            data["units"][key] = in_key_order(Unit, {"weapons": []} | unit)
        return data

    @property
    def title(self) -> str:
        return self.name or self.id

    @property
    def edition(self) -> str:
        return f"{self.title} {self.version}"

    @cached_property
    def slots(self) -> tuple[str, ...]:
        """The categories that some detachment has a slot for."""
        kinds = self.detachment_types.values()
        return tuple(dict.fromkeys(each for kind in kinds for each in kind.slots))

    @cached_property
    def _has_accents(self) -> bool:
        """In any id that a list may hold."""
        options = (key for unit in self.units.values() for key in unit.options)
        return not all(map(str.isascii, (self.id, *self.detachment_types, *self.units, *options)))

    @property
    def categories(self) -> list[str]:
        """Those that a slot or a unit names."""
        of_units = (each for unit in self.units.values() for each in unit.categories)
        return list(dict.fromkeys([*self.slots, *of_units]))

    @property
    def next_version(self) -> str:
        """With its last number raised, past any version that another file nearby has."""
        return self._next_version(self.origin)

    def _next_version(self, near: Path | None) -> str:
        taken = {each.version for each in self._other_editions(near).values()}
        version = _incremented(self.version)
        while version in taken:
            version = _incremented(version)
        return version

    def _other_editions(self, near: Path | None) -> dict[Path, "ArmyCatalog"]:
        """The saved catalogs of this id that differ from this one in more than their version."""
        editions = self._source.editions if isinstance(self._source, CatalogSource) else None
        found = editions(self.id, near) if editions and near else {}
        same = {"version": self.version}
        return {path: each for path, each in found.items() if each.model_copy(update=same) != self}

    @supplied
    def new_list(self, name: str, points_limit: int, *, id: str | None = None) -> "ArmyList":
        """An empty list at this version. By default, its id is made from its name."""
        raise NotImplementedError

    def tweak(self, changes: Mapping[str, object]) -> Self:
        """A copy with changes made by path, such as `{"units.champion.points": 90}`.

        A path such as `archetypes.striker.attack` reaches into the tactics catalog.
        """
        own, inner = checked_changes(changes), {}
        for path in list(own):
            if _is_tactics_path(path):
                inner[path.removeprefix("tactics_catalog.")] = own.pop(path)
        own.pop("tactics_catalog", None)
        tactics = changes.get("tactics_catalog", self.tactics_catalog)
        if not isinstance(tactics, Catalog):
            example = 'tweak({"tactics_catalog": bf.load("skirmish")})'
            raise UsageError(f"{self.id}: to swap the catalog, give a loaded one, as in {example}.")
        data = self.model_dump(mode="json", exclude_none=True, exclude={"tactics_catalog"})
        return self._tweaked(data | {"tactics_catalog": tactics.tweak(inner)}, own)

    def _assign(self, data: Data, steps: list[str], value: object) -> None:
        """A path may lead to an own stat that an option leaves out."""
        wanted = tuple(respelt_path(data, steps)[1:-2])
        for path, option in _written_options(data.get("units")) if "stats" in steps else ():
            for stat in data["tactics_catalog"].declared("unit") if path == wanted else ():
                as_table(option.setdefault("stats", {})).setdefault(stat, None)
        super()._assign(data, steps, value)

    def __repr__(self) -> str:
        types = counted(len(self.detachment_types), "detachment type")
        contents = f"{counted(len(self.units), 'unit')}, {types}"
        return f"<ArmyCatalog {self.id} {self.version}: {contents}{self._provenance()}>"

    @supplied
    def _repr_html_(self) -> str:
        raise NotImplementedError


def _written_options(units: object) -> Iterator[tuple[KeyPath, Data]]:
    """In unchecked data, each option with its path within `units`."""
    for unit_key, unit in as_table(units).items():
        for group_key, group in as_table(as_table(unit).get("groups")).items():
            for key, option in as_table(as_table(group).get("options")).items():
                yield (unit_key, "groups", group_key, "options", key), as_table(option)


def _incremented(version: str) -> str:
    raised, found = re.subn(
        r"[0-9]{1,9}(?=[^0-9]*$)", lambda n: f"{int(n[0]) + 1:0{len(n[0])}}", version
    )
    return raised if found else f"{version}.1"


def _is_tactics_path(path: str) -> bool:
    start = path.partition(".")[0]
    is_only_theirs = start in fields_by_key(Catalog) and start not in ArmyCatalog.model_fields
    return is_only_theirs or path.startswith("tactics_catalog.")

"""The classes and enums of a Tiled project. A map or tileset holds only their names."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from battleforge.core.errors import FileFormatError
from battleforge.core.text.cells import is_blank, keyword
from battleforge.files.importing.tiled.models import CustomType, Described, Property
from battleforge.files.importing.tiled.reading import read_project

NO_PROJECT = "no .tiled-project file is in the map's folder or above it"

Properties = dict[str, object]  # by their names as keywords, without those that are empty


class Reference(int):
    """The id of an object, as the value of a property."""


class UnknownEnumError(ValueError):
    """A property holds an enum's number, and nothing says what that stands for."""


class CustomTypes:
    """Those of the nearest project, which is read only if it is needed."""

    def __init__(self, map_path: Path) -> None:
        self._map_path = map_path

    @cached_property
    def projects(self) -> list[Path]:
        folders = self._map_path.resolve().parents
        found = (sorted(folder.glob("*.tiled-project")) for folder in folders)
        return next(filter(None, found), [])

    @cached_property
    def _by_name(self) -> dict[str, CustomType]:
        return {each.name: each for path in self.projects for each in read_project(path).types}

    def terrain_property(self, part: Described) -> str:
        """Its own, or else the one that it inherits from its class. Empty if there is neither."""
        found = _terrain_among(part.properties)
        if found is None and part.kind and part.kind in self._by_name:
            found = _terrain_among(self._by_name[part.kind].members)
        return "" if found is None else str(self._value(found)).strip()

    def properties(self, kind: str, *parts: Described) -> Properties:
        """Those of a class, and over them those of each part in turn."""
        members: tuple[Property, ...] = ()
        with suppress(FileFormatError):  # decoration with a class must not need a sound project
            members = self._by_name.get(kind, CustomType()).members if kind else ()
        # A member must have a value, so a 0 there stands for none.
        given = [
            *(each for each in members if each.value),
            *(p for e in parts for p in e.properties),
        ]
        found = dict(pair for each in given for pair in self._named_values(each))
        return {name: value for name, value in found.items() if not is_blank(value)}

    def _named_values(self, given: Property) -> Iterator[tuple[str, object]]:
        """The members of a property that is a class count as properties themselves."""
        value = given.value
        with suppress(UnknownEnumError, FileFormatError):  # whoever reads the number will object
            value = self._value(given)
        if given.type == "object" and (number := str(value)[:18]).isdecimal():
            value = Reference(number) or None
        for name, each in value.items() if isinstance(value, dict) else [(given.name, value)]:
            yield keyword(name).replace("behavior", "behaviour"), each

    def _value(self, given: Property) -> object:
        text = str(given.value).strip()
        is_number = given.type == "int" and given.propertytype and text.isdecimal()
        return self._enum_value(given.propertytype, text) if is_number else given.value

    def _enum_value(self, name: str, number: str) -> str:
        enum = self._by_name.get(name, CustomType())
        for position, value in enumerate(enum.values):
            if number == str(1 << position if enum.is_flags else position):
                return value
        cause = f"{self.projects[0].name} gives it no name" if self.projects else NO_PROJECT
        raise UnknownEnumError(
            f"it is the enum {name!r}, saved as the number {number}. The Tiled project holds the "
            f"names, but {cause}."
        )


def _terrain_among(properties: tuple[Property, ...]) -> Property | None:
    named = (each for each in properties if each.name.strip().lower() == "terrain")
    return next((each for each in named if str(each.value).strip()), None)

"""The classes and enums of a Tiled project. A map or tileset holds only their names."""

from functools import cached_property
from pathlib import Path

from battleforge.files.importing.tiled.models import CustomType, Described, Property
from battleforge.files.importing.tiled.reading import read_project

NO_PROJECT = "no .tiled-project file is in the map's folder or above it"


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
        if found is None:
            return ""
        value = str(found.value).strip()
        is_number = found.type == "int" and found.propertytype and value.isdecimal()
        return self._enum_value(found.propertytype, value) if is_number else value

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

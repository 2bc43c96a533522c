"""Whom a playtest of a list is against, and where."""

from functools import partial
from pathlib import Path

from battleforge.armies.model.catalog import ArmyCatalog
from battleforge.armies.model.lists import ArmyList
from battleforge.files.loading import load
from battleforge.files.neighbours import lists_for, maps_for
from battleforge.tactics.model.scenario import Scenario
from battleforge.widgets.controls import HTML
from battleforge.widgets.parts import Menu, box


class Opponents:
    def __init__(self, origin: Path | None, catalog: ArmyCatalog) -> None:
        self._catalog = catalog
        self._chosen: dict[str, Path | None] = {}
        self._menus = {
            name: Menu(partial(self._chosen.__setitem__, name), f"The {name}")
            for name in ("list", "map")
        }
        against, on = HTML("Playtest against"), HTML("on the map")
        self.widget = box("bf-opponents", against, self._menus["list"], on, self._menus["map"])
        self._fill(origin)

    def refresh(self, origin: Path | None) -> None:
        """After Save as, the original is one more list to play against."""
        if origin != self._origin:
            self._fill(origin)

    def _fill(self, origin: Path | None) -> None:
        self._origin = origin
        others = [each for each in lists_for(self._catalog, origin).items() if each[0] != origin]
        self._offer("list", [*others, (None, "a copy of this list")])
        self._offer("map", [*maps_for(self._catalog, origin).items()])

    def _offer(self, name: str, options: list[tuple[Path | None, str]]) -> None:
        if name not in self._chosen or self._chosen[name] not in dict(options):
            self._chosen[name] = options[0][0] if options else None
        self._menus[name].show(options, self._chosen[name])

    def battle(self, army: ArmyList) -> Scenario:
        """The other list plays if it fits this catalog, whichever version it was made for."""
        other = army if (path := self._chosen["list"]) is None else load(path)
        other = other.set_catalog_version(self._catalog.version)
        return army.against(other, load(self._chosen["map"] or "ruins"), self._catalog)

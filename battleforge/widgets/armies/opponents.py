"""Whom a playtest of a list is against, and where."""

from pathlib import Path

from battleforge.armies.catalog import ArmyCatalog
from battleforge.armies.lists import ArmyList
from battleforge.files.loading import load
from battleforge.files.neighbours import lists_for, maps_for
from battleforge.tactics.scenario import Scenario
from battleforge.widgets.controls import HTML
from battleforge.widgets.parts import Menu, box


class Opponents:
    def __init__(self, army: ArmyList, catalog: ArmyCatalog) -> None:
        self._catalog = catalog
        lists = lists_for(catalog, army.origin).items()
        others = {path: name for path, name in lists if path != army.origin}
        maps = maps_for(catalog, army.origin)
        self._chosen: dict[str, Path | None] = {}
        self.widget = box(
            "bf-opponents",
            HTML("Playtest against"),
            self._menu("list", [*others.items(), (None, "a copy of this list")]),
            HTML("on the map"),
            self._menu("map", [*maps.items()]),
        )

    def _menu(self, name: str, options: list[tuple[Path | None, str]]) -> Menu:
        self._chosen[name] = options[0][0] if options else None
        menu = Menu(lambda path: self._chosen.update({name: path}), f"The {name}")
        menu.show(options, self._chosen[name])
        return menu

    def battle(self, army: ArmyList) -> Scenario:
        """The other list plays if it fits this catalog, whichever version it was made for."""
        other = army if (path := self._chosen["list"]) is None else load(path)
        other = other.set_catalog_version(self._catalog.version)
        return army.against(other, load(self._chosen["map"] or "ruins"), self._catalog)

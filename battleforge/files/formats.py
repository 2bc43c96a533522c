"""The kinds of document that a file may hold, by the `format` that it starts with."""

from collections.abc import Iterator, Mapping
from typing import TypeVar, cast

from battleforge.core.collector import imported
from battleforge.core.model.designs import Playable
from battleforge.core.model.documents import Document, Source

D = TypeVar("D", bound=Document)


class _Models(Mapping[str, type[D]]):
    """By format. A game is imported only when one of its models is asked for."""

    def __init__(self, places: Mapping[str, str]) -> None:
        self._places = places

    def __getitem__(self, kind: str) -> type[D]:
        module, name = self._places[kind].split(":")
        return cast(type[D], getattr(imported(module), name))

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


SCENARIO, TACTICS_CATALOG = "battleforge.scenario/1", "battleforge.tactics-catalog/1"
ENCOUNTER, RUN, DUNGEON = "battleforge.encounter/1", "battleforge.run/1", "battleforge.dungeon/1"
ARMY_CATALOG, ARMY_LIST = "battleforge.army-catalog/1", "battleforge.army-list/1"
MATCH_FORMAT = "battleforge.match/1"

_DESIGNS = {
    SCENARIO: "tactics.model.scenario:Scenario",
    ENCOUNTER: "cards.model.encounter:Encounter",
    RUN: "cards.model.run:CardRun",
    DUNGEON: "raid.dungeon:Dungeon",
}
_OTHERS = {
    TACTICS_CATALOG: "tactics.model.catalog:Catalog",
    ARMY_CATALOG: "armies:ArmyCatalog",
    ARMY_LIST: "armies:ArmyList",
}
DESIGNS = _Models[Playable](_DESIGNS)
DOCUMENTS = _Models[Document](_DESIGNS | _OTHERS)
# What other files may name or extend, each with a bundled example. To this package, an encounter
# is the catalog of its runs.
CATALOGS = {TACTICS_CATALOG: "standard", ENCOUNTER: "kiln"}
CATALOG_KEYS = {SCENARIO: "catalog", ARMY_CATALOG: "tactics_catalog", RUN: "encounter"}

# Other programs' files, which are imported and not loaded.
TEXT_TABLE_SUFFIXES, MAP_SUFFIXES = (".csv", ".tsv", ".txt"), (".tmx", ".tmj")
FOREIGN_SUFFIXES = (".csv", ".tsv", *MAP_SUFFIXES)


def catalog_of(document: Document) -> Document | None:
    key = CATALOG_KEYS.get(document.FORMAT)
    return None if key is None else getattr(document, key)


def with_catalog_source(document: D, source: Source) -> D:
    """As if its catalog had been read from there."""
    catalog = catalog_of(document)
    assert catalog is not None
    return document.model_copy(update={CATALOG_KEYS[document.FORMAT]: catalog._with_source(source)})

"""The kinds of document that a file may hold, by the `format` that it starts with."""

from typing import TypeVar

from battleforge.armies import ArmyCatalog, ArmyList
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.run import CardRun
from battleforge.core.model.designs import Playable
from battleforge.core.model.documents import Document, Source
from battleforge.raid.dungeon import Dungeon
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Scenario

D = TypeVar("D", bound=Document)

DESIGNS: dict[str, type[Playable]] = {
    model.FORMAT: model for model in (Scenario, Encounter, CardRun, Dungeon)
}
DOCUMENTS: dict[str, type[Document]] = {
    **DESIGNS,
    **{model.FORMAT: model for model in (Catalog, ArmyCatalog, ArmyList)},
}
# What other files may name or extend, each with a bundled example. To this package, an encounter
# is the catalog of its runs.
CATALOGS: dict[type[Document], str] = {Catalog: "standard", Encounter: "kiln"}
CATALOG_KEYS: dict[type[Document], str] = {
    Scenario: "catalog",
    ArmyCatalog: "tactics_catalog",
    CardRun: "encounter",
}

# Other programs' files, which are imported and not loaded.
TEXT_TABLE_SUFFIXES, MAP_SUFFIXES = (".csv", ".tsv", ".txt"), (".tmx", ".tmj")
FOREIGN_SUFFIXES = (".csv", ".tsv", *MAP_SUFFIXES)


def catalog_of(document: Document) -> Document | None:
    key = CATALOG_KEYS.get(type(document))
    return None if key is None else getattr(document, key)


def with_catalog_source(document: D, source: Source) -> D:
    """As if its catalog had been read from there."""
    catalog = catalog_of(document)
    assert catalog is not None
    return document.model_copy(update={CATALOG_KEYS[type(document)]: catalog._with_source(source)})

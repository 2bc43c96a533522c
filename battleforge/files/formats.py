"""The kinds of document that a file may hold, by the `format` that it starts with."""

from battleforge.cards.encounter import Encounter
from battleforge.core.designs import Playable
from battleforge.core.documents import Document
from battleforge.raid.dungeon import Dungeon
from battleforge.tactics.catalog import Catalog
from battleforge.tactics.scenario import Scenario

DESIGNS: dict[str, type[Playable]] = {
    model.FORMAT: model for model in (Scenario, Encounter, Dungeon)
}
DOCUMENTS: dict[str, type[Document]] = {**DESIGNS, Catalog.FORMAT: Catalog}


def catalog_of(document: Document) -> Catalog | None:
    """The catalog, where a design keeps its numbers in one that others may share."""
    return getattr(document, "catalog", None)

"""A designer's own tables of units or cards, and scenario drafts from Tiled maps."""

from battleforge.files.importing.cards import card_table
from battleforge.files.importing.tiled.scenarios import tiled_map
from battleforge.files.importing.units.catalogs import unit_table

__all__ = ["card_table", "tiled_map", "unit_table"]

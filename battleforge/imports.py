"""Catalogs from a designer's own unit tables, and scenario drafts from Tiled maps."""

from battleforge.files.importing.tiled.scenarios import tiled_map
from battleforge.files.importing.units.catalogs import unit_table

__all__ = ["tiled_map", "unit_table"]

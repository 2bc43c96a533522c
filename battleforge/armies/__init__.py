"""Army catalogs and lists: buy a force with points, check it, and take it into battle."""

from battleforge.armies.model.catalog import ArmyCatalog
from battleforge.armies.model.lists import ArmyList

__all__ = ["ArmyCatalog", "ArmyList"]

"""Army catalogs and lists: buy a force with points, check it, and take it into battle."""

from battleforge.armies.catalog import ArmyCatalog
from battleforge.armies.lists import ArmyList

__all__ = ["ArmyCatalog", "ArmyList"]

"""Army catalogs and lists: buy a force with points, check it, and take it into battle."""

# The modules supply the methods of the two classes.
from battleforge.armies import rosters, sheets  # noqa: F401
from battleforge.armies.model.catalog import ArmyCatalog
from battleforge.armies.model.lists import ArmyList
from battleforge.armies.rules import (  # noqa: F401
    catalog_checks,
    catalog_warnings,
    costing,
    deployment,
    list_warnings,
    validation,
)

__all__ = ["ArmyCatalog", "ArmyList"]

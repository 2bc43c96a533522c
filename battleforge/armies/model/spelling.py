"""A list's ids with their accents encoded as its catalog has them."""

from typing import TYPE_CHECKING

from battleforge.armies.model.catalog import ArmyCatalog
from battleforge.armies.model.selections import Selection
from battleforge.core.model.file_model import Data
from battleforge.core.model.references import respelt

if TYPE_CHECKING:
    from battleforge.armies.model.lists import ArmyList


def respellings(army: "ArmyList", catalog: ArmyCatalog) -> Data:
    """The list's keys that hold ids. It is empty for a catalog whose ids have no accents."""
    if not catalog._has_accents:
        return {}
    detachments = [
        dict(each)
        | {"type": respelt(each.type, catalog.detachment_types)}
        | {"units": [_selection(unit, catalog) for unit in each.units]}
        for each in army.detachments
    ]
    return {"catalog": respelt(army.catalog, [catalog.id]), "detachments": detachments}


def _selection(selection: Selection, catalog: ArmyCatalog) -> Data:
    key = respelt(selection.unit, catalog.units)
    offered = catalog.units[key].options if key in catalog.units else {}
    return dict(selection) | {"unit": key, "options": respelt(dict(selection.options), offered)}

"""`extends`: laying one table over another, and finding the table that would do it."""

from battleforge.core.model.documents import Document
from battleforge.core.model.file_model import Data, in_key_order
from battleforge.core.model.references import respelt
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.catalog_tables import USUAL_TABLES
from battleforge.tactics.model.scenario import Scenario, Team


def in_full(document: Document, data: Data | None = None) -> Data:
    """Its data, with the defaults that `to_data` leaves out, since a file may spell them out."""
    data = document.to_data() if data is None else data
    if isinstance(document, Catalog):
        tables = {key: getattr(document, key).to_data() for key in ("rules", *USUAL_TABLES)}
        return in_key_order(Catalog, data | tables)
    if isinstance(document, Scenario):
        teams = {k: in_key_order(Team, {"goals": []} | each) for k, each in data["teams"].items()}
        return data | {"catalog": in_full(document.catalog, data["catalog"]), "teams": teams}
    return data


def _are_tables(one: object, other: object) -> bool:
    return isinstance(one, dict) and isinstance(other, dict)


def merged(base: Data, overlay: Data) -> Data:
    """Tables merge key by key, and other values replace."""
    result = dict(base)
    for key, value in respelt(overlay, base).items():
        result[key] = merged(base[key], value) if _are_tables(value, base.get(key)) else value
    return result


def can_extend(base: Data, wanted: Data) -> bool:
    """An overlay can add and replace, but it cannot take a key away."""
    return all(
        key in wanted and (not _are_tables(value, wanted[key]) or can_extend(value, wanted[key]))
        for key, value in base.items()
    )


def differences(base: Data, wanted: Data, terse: Data) -> Data:
    """The least overlay that gives `wanted`. New entries come from `terse`, without defaults."""
    overlay = {}
    for key, value in wanted.items():
        if key not in base:
            overlay[key] = terse.get(key, value)
        elif value != base[key]:
            is_table = _are_tables(value, base[key])
            overlay[key] = differences(base[key], value, terse.get(key, {})) if is_table else value
    return overlay


def still_true(overlay: Data, wanted: Data) -> Data:
    """The part of an earlier overlay that agrees with `wanted`."""
    kept = {}
    for key, value in respelt(overlay, wanted).items():
        if _are_tables(value, wanted.get(key)):
            if inner := still_true(value, wanted[key]):
                kept[key] = inner
        elif key in wanted and value == wanted[key]:
            kept[key] = value
    return kept

"""`extends`: laying one table over another, and finding the table that would do it."""

from collections import OrderedDict

from battleforge.core.model.documents import Document
from battleforge.core.model.file_model import Data
from battleforge.core.model.references import respelt
from battleforge.core.model.tweaks import as_table
from battleforge.files.formats import CATALOG_KEYS, catalog_of

RUN_IN_ORDER = ("triggers", "relics")  # tables of a catalog


def in_full(document: Document, data: Data | None = None) -> Data:
    """Its data, with the defaults that `to_data` leaves out, since a file may spell them out.

    A table whose order bears on play is equal only to one in the same order.
    """
    data = document._with_defaults(document.to_data() if data is None else data)
    if catalog := catalog_of(document):
        key = CATALOG_KEYS[document.FORMAT]
        return data | {key: in_full(catalog, data[key])}
    return data | {key: OrderedDict(data[key]) for key in RUN_IN_ORDER if key in data}


def _are_tables(one: object, other: object) -> bool:
    return isinstance(one, dict) and isinstance(other, dict)


def merged(base: Data, overlay: Data) -> Data:
    """Tables merge key by key, and other values replace."""
    result = dict(base)
    for key, value in respelt(overlay, base).items():
        result[key] = merged(base[key], value) if _are_tables(value, base.get(key)) else value
    return result


def can_extend(base: Data, wanted: Data) -> bool:
    """An overlay can add and replace, but it cannot take a key away, or move one."""
    if isinstance(base, OrderedDict) and list(wanted)[: len(base)] != list(base):
        return False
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


def in_running_order(overlay: Data, base: Data, wanted: Data, earlier: Data) -> Data:
    """New entries in the order that is wanted. An inherited one may stay where the file has it."""
    ordered = {}
    for key in (key for key in RUN_IN_ORDER if key in overlay):
        table, inherited = overlay[key], base.get(key, {})
        new = (name for name in wanted[key] if name not in inherited)
        places = {**respelt(as_table(earlier.get(key)), table), **table}
        names = [name if name in inherited else next(new) for name in places if name in table]
        ordered[key] = {name: table[name] for name in names}
    return overlay | ordered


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

"""`extends`: laying one table over another, and finding the table that would do it."""

from battleforge.core.model.file_model import Data
from battleforge.core.model.references import respelt


def merged(base: Data, overlay: Data) -> Data:
    """Tables merge key by key, and other values replace."""
    result = dict(base)
    for key, value in respelt(overlay, base).items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value) if both_tables else value
    return result


def can_extend(base: Data, wanted: Data) -> bool:
    """An overlay can add and replace, but it cannot take a key away."""
    return all(
        key in wanted and (not isinstance(value, dict) or can_extend(value, wanted[key]))
        for key, value in base.items()
    )


def differences(base: Data, wanted: Data, terse: Data) -> Data:
    """The least overlay that gives `wanted`. New entries come from `terse`, without defaults."""
    overlay = {}
    for key, value in wanted.items():
        if key not in base:
            overlay[key] = terse.get(key, value)
        elif value != base[key]:
            is_table = isinstance(value, dict)
            overlay[key] = differences(base[key], value, terse.get(key, {})) if is_table else value
    return overlay


def still_true(overlay: Data, wanted: Data) -> Data:
    """The part of an earlier overlay that agrees with `wanted`."""
    kept = {}
    for key, value in respelt(overlay, wanted).items():
        if isinstance(value, dict) and isinstance(wanted.get(key), dict):
            if inner := still_true(value, wanted[key]):
                kept[key] = inner
        elif key in wanted and value == wanted[key]:
            kept[key] = value
    return kept

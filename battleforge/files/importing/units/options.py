"""Whom each `--column`, `--default` and `--scale` is for."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from battleforge.files.importing.units.headings import (
    KEYS,
    OWN_UNDER_COMBAT,
    USUAL_HEADINGS,
    checked_choices,
    normalised,
)
from battleforge.files.importing.units.own_columns import WEAPON, OwnOptions
from battleforge.files.importing.units.stats import checked_defaults, checked_factors
from battleforge.tactics.model.catalog import Catalog


class Choices(NamedTuple):
    """What the designer says of the built-in stats and columns."""

    columns: Mapping[str, str]
    defaults: Mapping[str, list[int]]
    factors: Mapping[str, Decimal]


def sorted_options(
    options: tuple[Any, Any, Any], base: Catalog, adds_stats: bool, has_weapons: bool
) -> tuple[Choices, OwnOptions, OwnOptions]:
    """For the built-in stats, the units' own, and the weapons'."""
    declared = {normalised(name) for name in base.declared("unit")}
    usual = {normalised(word) for words in (KEYS, *USUAL_HEADINGS.values()) for word in words}
    usual -= {*OWN_UNDER_COMBAT} if base.combat else set()
    built_in, units, weapons = [], [], []
    for given in options:
        keys = [key for key in given if isinstance(key, str)] if isinstance(given, Mapping) else []
        armed = [key for key in keys if has_weapons and key.casefold().startswith(WEAPON)]
        own = [
            key
            for key in keys
            if key not in armed and not key.casefold().startswith(WEAPON)
            if normalised(key) in declared
            or ((adds_stats or declared) and normalised(key) not in usual)
        ]
        weapons.append({key[len(WEAPON) :].casefold(): given[key] for key in armed})
        units.append({key: given[key] for key in own})
        built_in.append({k: given[k] for k in given if k not in own + armed} if keys else given)
    columns, defaults, scale = built_in
    choices = Choices(checked_choices(columns), checked_defaults(defaults), checked_factors(scale))
    return choices, OwnOptions(*units), OwnOptions(*weapons)

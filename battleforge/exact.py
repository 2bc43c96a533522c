"""Exact tables for a tactics catalog. Each has a plot of the same name in `battleforge.plots`."""

from battleforge.analysis.tactics.exact.damage import (
    area_damage,
    damage_curves,
    healing,
    hits_to_defeat,
    minimum_damage,
    stat_bounds,
)
from battleforge.analysis.tactics.exact.shooting import chance_to_defeat, expected_damage

__all__ = [
    "area_damage",
    "chance_to_defeat",
    "damage_curves",
    "expected_damage",
    "healing",
    "hits_to_defeat",
    "minimum_damage",
    "stat_bounds",
]

"""Exact tables for a tactics catalog. All but `checks` have a plot in `battleforge.plots`."""

from battleforge.analysis.tactics.exact.checks import checks
from battleforge.analysis.tactics.exact.damage import (
    area_damage,
    damage_curves,
    healing,
    hits_to_defeat,
    minimum_damage,
    stat_bounds,
)
from battleforge.analysis.tactics.exact.duels import duels
from battleforge.analysis.tactics.exact.shooting import chance_to_defeat, expected_damage

__all__ = [
    "area_damage",
    "chance_to_defeat",
    "checks",
    "damage_curves",
    "duels",
    "expected_damage",
    "healing",
    "hits_to_defeat",
    "minimum_damage",
    "stat_bounds",
]

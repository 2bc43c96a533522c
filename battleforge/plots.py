"""Plots. Each takes a table and, if you have one, a matplotlib `ax`; it returns the axes."""

from battleforge.reports.outcome_plots import match_length, outcomes, units
from battleforge.reports.tactics.exact_plots import (
    area_damage,
    damage_curves,
    healing,
    hits_to_defeat,
    minimum_damage,
    stat_bounds,
)

__all__ = [
    "area_damage",
    "damage_curves",
    "healing",
    "hits_to_defeat",
    "match_length",
    "minimum_damage",
    "outcomes",
    "stat_bounds",
    "units",
]

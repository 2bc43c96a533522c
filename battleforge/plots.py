"""Plots. Each takes a table and, if you have one, a matplotlib `ax`; it returns the axes."""

from battleforge.reports.armies.plots import fair_points, round_robin
from battleforge.reports.cards.plots import bot_gaps, card_use, deck_changes, endless, health_left
from battleforge.reports.cards.run_plots import by_enemy, by_floor, card_pairs, card_worth
from battleforge.reports.plots.change_plots import catalog_patch, compare, sensitivity
from battleforge.reports.plots.outcome_plots import match_length, outcomes, units
from battleforge.reports.plots.playtest_plots import playtests
from battleforge.reports.plots.skill_plots import skill, skill_ladder
from battleforge.reports.plots.sweep_plots import sweep
from battleforge.reports.plots.target_plots import check
from battleforge.reports.plots.tuning_plots import tune
from battleforge.reports.raid.plots import by_cycle, defense_per_gold
from battleforge.reports.tactics.balance_plots import matchups, sides, worth
from battleforge.reports.tactics.duel_plots import duels
from battleforge.reports.tactics.exact_plots import (
    area_damage,
    damage_curves,
    healing,
    hits_to_defeat,
    minimum_damage,
    stat_bounds,
)
from battleforge.reports.tactics.shooting_plots import chance_to_defeat, expected_damage

__all__ = [
    "area_damage",
    "bot_gaps",
    "by_cycle",
    "by_enemy",
    "by_floor",
    "card_pairs",
    "card_use",
    "card_worth",
    "catalog_patch",
    "chance_to_defeat",
    "check",
    "compare",
    "damage_curves",
    "deck_changes",
    "defense_per_gold",
    "duels",
    "endless",
    "expected_damage",
    "fair_points",
    "healing",
    "health_left",
    "hits_to_defeat",
    "match_length",
    "matchups",
    "minimum_damage",
    "outcomes",
    "playtests",
    "round_robin",
    "sensitivity",
    "sides",
    "skill",
    "skill_ladder",
    "stat_bounds",
    "sweep",
    "tune",
    "units",
    "worth",
]

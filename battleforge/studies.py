"""Questions about a design, answered by simulation. Each gives a table, which `bf.plots` draws."""

from battleforge.analysis.armies.fair_points import fair_points
from battleforge.analysis.armies.round_robin import round_robin
from battleforge.analysis.cards.studies import bot_gaps, card_use, deck_changes
from battleforge.analysis.raid.studies import by_cycle, defense_per_gold, outgrown_at
from battleforge.analysis.skill.ladder import skill_ladder
from battleforge.analysis.skill.study import skill
from battleforge.analysis.studies.check_study import check
from battleforge.analysis.studies.sensitivity import sensitivity
from battleforge.analysis.tactics.matchups import matchups
from battleforge.analysis.tactics.sides import sides
from battleforge.analysis.tactics.worth import worth
from battleforge.patches import catalog_patch
from battleforge.playtests import playtests

__all__ = [
    "bot_gaps",
    "by_cycle",
    "card_use",
    "catalog_patch",
    "check",
    "deck_changes",
    "defense_per_gold",
    "fair_points",
    "matchups",
    "outgrown_at",
    "playtests",
    "round_robin",
    "sensitivity",
    "sides",
    "skill",
    "skill_ladder",
    "worth",
]

"""Questions about a design, answered by simulation. Each gives a table, which `bf.plots` draws."""

from battleforge.analysis.armies.fair_points import fair_points
from battleforge.analysis.armies.round_robin import round_robin
from battleforge.analysis.cards.endless import endless
from battleforge.analysis.cards.floors import by_enemy, by_floor
from battleforge.analysis.cards.pairs import card_pairs
from battleforge.analysis.cards.studies import bot_gaps, card_use, deck_changes
from battleforge.analysis.cards.worth import card_worth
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
    "by_enemy",
    "by_floor",
    "card_pairs",
    "card_use",
    "card_worth",
    "catalog_patch",
    "check",
    "deck_changes",
    "defense_per_gold",
    "endless",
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

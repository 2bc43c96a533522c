"""Questions about a design, answered by simulation. Each gives a table, which `bf.plots` draws."""

from battleforge.analysis.cards.studies import bot_gaps, card_use, deck_changes
from battleforge.analysis.ladder import skill_ladder
from battleforge.analysis.raid.studies import by_cycle, defense_per_gold, outgrown_at

__all__ = [
    "bot_gaps",
    "by_cycle",
    "card_use",
    "deck_changes",
    "defense_per_gold",
    "outgrown_at",
    "skill_ladder",
]

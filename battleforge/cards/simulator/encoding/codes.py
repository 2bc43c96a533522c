"""The numbers that stand for words. Each list of words here is in the order of its numbers."""

from typing import get_args

from battleforge.cards.model.effects import Affects, EffectType, Picking, PileName
from battleforge.cards.model.entries import Moment, Pattern
from battleforge.cards.model.programs import AMOUNT as AMOUNT_NAME
from battleforge.cards.model.programs import BLOCK_CAP as BLOCK_CAP_NAME
from battleforge.cards.model.programs import PILES
from battleforge.formulas.machine.layout import MOST_ASSUMED

NONE = -1  # no card, fighter, action or winner
HERO = 0  # its place, and its team
ENEMY = 1

EFFECT_TYPES = get_args(EffectType)
HIT, GAIN_BLOCK, GAIN_STRENGTH, GIVE_VULNERABLE, GIVE_WEAK, LOSE_HP, DRAW, DAMAGE = range(8)
HEAL, GAIN_ENERGY, STATUS, SCRIPT, SUMMON, ADD_CARD, MOVE_CARD, UPGRADE_CARD = range(8, 16)

AFFECTS = get_args(Affects)
ON_TARGET, ON_SELF, ON_ENEMIES, ON_FRIENDS, ON_RANDOM_ENEMY, ON_RANDOM_FRIEND = range(6)

PICKINGS = get_args(Picking)
CHOOSE, AT_RANDOM, FROM_TOP, ALL = range(4)

PATTERNS = get_args(Pattern)
SINGLE, DIE, TRACK, WEIGHTED = range(4)

MOMENTS = get_args(Moment)
TURN_START, TURN_END, FIGHT_START, FIGHT_END, ROUND_END, ON_PLAY, ON_DRAW, ON_EXHAUST = range(8)
ON_DISCARD, ON_SHUFFLE, ON_HARM, ON_AFFLICT, ON_HIT, ON_BLOCK, ON_DEFEAT = range(8, 15)

REASONS = ("defeated", "round_limit", "trigger_limit", "finished")
DEFEATED, ROUND_LIMIT, TRIGGER_LIMIT, FINISHED = range(4)

# The rows of `counts`. The last has the cards that a choice is among.
PILE_NAMES, GROUPS = get_args(PileName), (*PILES, "deck")
HAND, DRAW_PILE, DISCARD_PILE, EXHAUST_PILE, DECK, AMONG = range(6)

# A fighter's columns, which its own stats follow. Formulas cannot name the last six.
COLUMNS = (
    *("id", "health", "block", "strength", "vulnerable", "weak", "full_health", "is_hero"),
    *(BLOCK_CAP_NAME, "its kind", "its intent", "its turns", "its last", "its streak"),
)
ID, HEALTH, BLOCK, STRENGTH, VULNERABLE, WEAK, FULL_HEALTH, IS_HERO = range(8)
BLOCK_CAP, KIND, INTENT, TURNS, LAST, STREAK = range(8, 14)

NAMES = (
    *("unit", "target", "card", "paid", AMOUNT_NAME, "energy", "played", "round"),
    *("friends", "enemies", "value", "last", "streak"),
)
UNIT_IS, TARGET_IS, CARD_IS, PAID_IS, AMOUNT_IS, ENERGY_IS, PLAYED_IS, ROUND_IS = range(
    MOST_ASSUMED, MOST_ASSUMED + 8
)
FRIENDS_ARE, ENEMIES_ARE, VALUE_IS, LAST_IS, STREAK_IS = range(MOST_ASSUMED + 8, MOST_ASSUMED + 13)

# A term has its kind in its lowest bits, and above them a number, a column or a program's start.
NUMBER, STAT_OF_UNIT, PROGRAM, ABSENT = range(4)
TERM_BITS = 2

# An action has its verb in its lowest bits, then a place, and then a card.
VERBS = ("end", "play", "pick", "take", "upgrade", "remove", "skip", "rest")
END, PLAY, PICK, TAKE, UPGRADE, REMOVE, SKIP, REST = range(8)
PLACE_SHIFT, CARD_SHIFT = 3, 9

FIGHT_FLOOR, REST_FLOOR, REMOVE_FLOOR = range(3)

BOTS = ("random", "novice", "greedy", "trained", "search", "expert")
RANDOM, NOVICE, GREEDY, TRAINED, SEARCH, EXPERT = range(6)

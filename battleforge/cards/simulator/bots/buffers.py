"""What a bot knows and weighs, and the memory that it thinks in."""

from typing import NamedTuple

import numpy as np

from battleforge.cards.model.limits import MAX_ENEMIES, MAX_ROUNDS
from battleforge.cards.simulator.encoding.layout import Array, Game, record
from battleforge.cards.simulator.rules.table import below, copy_size
from battleforge.compiler.jit import inlined
from battleforge.compiler.lanes import aligned_zeros
from battleforge.compiler.splitmix import output

MEASURED_ROUNDS = 6
MOST_PLANNED = 10  # actions, before it looks again
LONG_TURN = 12  # cards. After so many it is going round a loop, which needs little thought
MOST_NODES, MOST_KEPT, MOST_CANDIDATES = 400, 16, 6

DEALT, SAVED = range(2)
TAKING, UPGRADING, REMOVING = range(3)


class Knowledge(NamedTuple):
    """What trial fights showed of a design. Totals over time are by round, from 0."""

    pace: float  # the damage that the hero can deal in a round
    threat: Array  # [kind, rounds]: the health that each enemy would take
    columns: Array  # of the stats that can change
    amounts: Array  # by stat: the usual gain of it
    stats: Array  # [side, stat, DEALT or SAVED, level, rounds], at 0, 1 and 3 times that gain
    gains: Array  # by card: what playing it brings, in health
    costs: Array
    by_gain: Array  # the cards, best for their cost first
    quality: Array  # by card: how much better a turn is for having it in the deck
    drafts: Array  # [TAKING and so on, card, trial]: the health that it saved in each fight
    pairs: Array  # [card, card]: how much more, for each copy of the other
    copies: Array  # by card, in the decks that those were measured in


# Of `Styles.general`.
OWN_HEALTH, THREAT, KILL, CAUTION, QUALITY, URGENCY, REST_BELOW, PAIRS, SKIPPING = range(9)
# Of `Styles.cards`, after those that are for drafting.
FOR_EACH_COPY, LATE, PLAYING = range(3, 6)
FACTOR, EXTRA = range(2)


class Styles(NamedTuple):
    """A row for each match, or one for all."""

    general: Array
    enemies: Array  # [row, kind]
    stats: Array  # [row, side, stat, FACTOR or EXTRA]
    cards: Array  # [row, use, card]


MIND = record(
    *("kind", "budget", "style", "width", "finalists", "trials", "thoughts"),
    "work",  # the actions that it has tried, with more for triggers and for a large deck
    *("overlooked", "heeds_intents"),  # by a novice, in this turn
    *("stops", "nodes", "is_cut_short"),  # of the latest exploration
    *("uses_table", "is_practising", "noted", "horizon"),
    seed=np.uint64,
    health_weight=np.float64,  # of all the hero's health, where a win counts 1
    regret=np.float64,  # how much the latest plan gave up, to try something new
    curiosity=np.float64,
)
NODE = record(
    *("parent", "action", "depth", "is_lucky"),
    bias=np.float64,  # for the actions that led here
    score=np.float64,  # if the turn ended here, by a quick estimate
    rank=np.float64,  # with what the rest of the hand may bring
    value=np.float64,  # once the rules have played the end of the round
)
CANDIDATE = record("length", total=np.float64)
ENTRY = np.dtype([("key", np.int64), ("value", np.float32), ("visits", np.int32)], align=True)
NOTE = record("exact", "rough", regret=np.float64)


class Bot(NamedTuple):
    game: Game
    knows: Knowledge
    styles: Styles
    table: Array  # of positions that it has practised. Its length is a power of two
    mind: Array  # one row
    incoming: Array  # `aimed_at_hero`, if this turn were to end now
    actions: Array
    path: Array  # the actions that it has decided on
    real: Array  # [2, :]: the fight itself, while it plans and while it searches
    nodes: Array
    copies: Array  # by node
    beams: Array  # [2, :]: nodes to go on from, best first
    stops: Array  # and nodes to end the turn at
    candidates: Array
    scripts: Array  # [candidate, :]
    notes: Array  # the rounds of a practice fight
    seen: Array  # [card, :]: how often it was tried first, and the sums of its gain and its cost
    enemies: Array  # [2, living enemy], for an estimate


def new_bot(game: Game, knows: Knowledge, styles: Styles) -> Bot:
    cards, size = len(game.design.cards), copy_size(game)
    return Bot(
        game=game,
        knows=knows,
        styles=styles,
        table=np.zeros(0, ENTRY),
        mind=aligned_zeros(1, MIND),
        incoming=aligned_zeros(len(game.aimed_at_hero), np.int64),
        actions=aligned_zeros(MAX_ENEMIES * (cards + 1), np.int64),
        path=aligned_zeros(MOST_PLANNED + 1, np.int64),
        real=aligned_zeros((2, size), np.int32),
        nodes=aligned_zeros(MOST_NODES, NODE),
        copies=aligned_zeros((MOST_NODES, size), np.int32),
        beams=aligned_zeros((2, MOST_KEPT), np.int64),
        stops=aligned_zeros(MOST_KEPT, np.int64),
        candidates=aligned_zeros(MOST_CANDIDATES, CANDIDATE),
        scripts=aligned_zeros((MOST_CANDIDATES, MOST_PLANNED + 1), np.int64),
        notes=np.zeros(MAX_ROUNDS + 1, NOTE),
        seen=aligned_zeros((cards, 3), np.float64),
        enemies=aligned_zeros((2, MAX_ENEMIES), np.float64),
    )


@inlined
def next_bits(bot: Bot) -> np.uint64:
    """Its own luck, apart from the fight's."""
    mind = bot.mind[0]
    mind.thoughts += 1
    return output(mind.seed, mind.thoughts)


@inlined
def next_below(bot: Bot, count: int) -> int:
    return below(next_bits(bot), count)

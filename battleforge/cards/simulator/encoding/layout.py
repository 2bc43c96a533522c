"""The simulator's arrays. Cards are numbered in the order of their ids, and the blank one last."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from battleforge.formulas.machine.layout import Machine

Array = NDArray[Any]
Record = Any  # one row of a structured array, whose fields read as attributes when compiled


def record(*whole_numbers: str, **others: Any) -> np.dtype[Any]:
    fields = [(name, np.int64) for name in whole_numbers] + list(others.items())
    return np.dtype(fields, align=True)


EFFECT = record(
    *("type", "affects", "when", "times", "value", "where", "script"),
    *("column", "cap", "is_truth"),  # of the stat that it adds to
    *("sets_amount", "enemy", "source", "to", "picking", "only_fleeting"),
    *("first_card", "end_card"),  # in `Design.lists`
)
CARD = record(
    *("cost", "playable", "first_effect", "end_effect", "is_aimed"),
    "goes_to",  # NONE for a power
    *("upgrade", "is_innate", "is_retained", "is_fleeting"),
)
TRIGGER = record("when", "first_effect", "end_effect", "relic")
ENEMY = record(
    *("lowest", "highest", "pattern", "first_action", "end_action", "loop_to"),
    "first_face",  # in `Design.lists`
)
ACTION = record("weight", "word", "first_effect", "end_effect")
FLOOR = record("kind", "amount", "gives_relic", "first_group", "end_group")  # in `Design.lists`


class Design(NamedTuple):
    effects: Array
    cards: Array
    triggers: Array  # in the order of their moments
    moments: Array  # where the triggers of each begin, and then where the last ones end
    enemies: Array
    actions: Array
    lists: Array
    fighters: Array  # [kind, column]: how each enemy comes into a fight, and last the hero
    deck: Array  # by card
    relics: Array  # whether the hero begins with each
    groups: Array  # [group, :]: kinds of enemy, and then NONE
    floors: Array  # none for a single fight
    rewards: Array  # by card: its weight
    found_relics: Array  # those that floors give
    lasting: Array  # columns
    energy: int
    hand_size: int
    hand_limit: int
    max_rounds: int
    wears_per_hit: bool
    hit: int  # terms
    block: int
    keep_block: int
    no_action: int  # the word that `last` is at first
    fleeting: int  # the effect that exhausts those cards


# Two positions are the same if they agree from `living` on.
STATUS = np.dtype(
    [
        ("seed", np.uint64),
        *((name, np.int64) for name in ("drawn", "rolled", "trigger_runs", "last_round")),
        *((name, np.int64) for name in ("dealt", "spent", "most_plays", "most_cards")),
        ("living", np.int64),
        *((name, np.int32) for name in ("fighters", "on_top", "energy", "round", "played")),
        *((name, np.int32) for name in ("winner", "reason", "in_play", "is_playing")),
        # The effect that waits for a choice, or NONE, and what it needs to go on.
        *((name, np.int32) for name in ("choosing", "picks_left", "target", "paid")),
    ],
    align=True,
)
FIRST_OF_POSITION = STATUS["seed"].itemsize * 9 // np.dtype(np.int32).itemsize  # in words

# A part of the rules that has begun. The first fields are those of `Act`.
FRAME = record(
    *("unit", "target", "card", "paid", "event", "is_card", "outlasts_unit"),
    *("step", "at", "end", "left", "amount"),
    *("places", "waiting", "reached", "seen"),
    *("struck", "were_vulnerable", "was_weak"),
)


class Game(NamedTuple):
    """A design, with the one fight that a thread is playing or imagining."""

    design: Design
    machine: Machine  # its cells are the fighters by place, and then the cards
    words: Array  # the memory of `status`, `sizes`, `counts` and the cells, in that order
    status: Array  # one row
    sizes: Array  # by row of `counts`
    counts: Array  # [pile, card]
    cells: Array
    on_top: Array
    first_cell: int  # in `words`
    owners: Array  # by trigger: the places that it runs for
    # These are empty between actions.
    frames: Array
    depth: Array  # one number: the frames in use
    running: Array  # by trigger: the places that it is running for
    among: Array  # [frame, card]
    # For bots, by who caused it: the damage that block could have stopped, less the block gained.
    aimed_at_hero: Array

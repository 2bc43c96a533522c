"""The memory that `search` works in, beside `greedy`'s."""

import math
from typing import NamedTuple

import numpy as np

from battleforge.compiler.lanes import aligned_zeros
from battleforge.tactics.simulator.bots.weights import WEIGHTS
from battleforge.tactics.simulator.encoding.layout import Array, Design, State, blank_like, record
from battleforge.tactics.simulator.rules.legal_actions import ActionList, new_action_list
from battleforge.tactics.simulator.rules.turns import longest_turn

DEPTH = 3  # turns imagined after a candidate: the reply, its own next turn, and the reply to that
BREADTH = 1.75  # candidates, for the square root of the budget

_STEP = record(action=np.int64, living=np.int64)  # with who was alive before it
_CANDIDATE = record("script", "length", outcome=np.int64, score=np.float64)


class Search(NamedTuple):
    actual: State  # kept here while the bot plays imagined turns on its own state
    weights: Array  # one row: likewise the bot's own
    scripts: Array  # [script, step]; the last is for turns that nobody keeps
    candidates: Array  # those still in the running come first
    strengths: Array  # by unit
    legal: ActionList


def candidates_for(budget: int) -> int:
    """Each takes a turn to make, and is played forward twice on average at the least."""
    return max(1, min(budget // (1 + 2 * DEPTH), int(BREADTH * math.sqrt(budget))))


def new_search(design: Design, state: State, budget: int) -> Search:
    most, units = candidates_for(budget), len(state.units)
    return Search(
        actual=blank_like(state),
        weights=aligned_zeros(1, WEIGHTS),
        scripts=aligned_zeros((most + 1, longest_turn(units)), _STEP),
        candidates=aligned_zeros(most, _CANDIDATE),
        strengths=aligned_zeros(units, np.float64),
        legal=new_action_list(design, units),
    )

"""The memory that `search` imagines in."""

import math
from typing import NamedTuple

import numpy as np

from battleforge.compiler.lanes import aligned_zeros
from battleforge.tactics.rules.arithmetic import ACTIONS_PER_TURN
from battleforge.tactics.simulator.bots.buffers import Desk, new_desk
from battleforge.tactics.simulator.bots.weights import WEIGHTS, Mind, new_mind
from battleforge.tactics.simulator.encoding.layout import Arena, Array, State, record
from battleforge.tactics.simulator.rules.legal_actions import Menu, new_menu

DEPTH = 3  # turns imagined after a candidate: the reply, its own next turn, and the reply to that
BREADTH = 1.75  # candidates, for the square root of the budget

_STEP = record(action=np.int64, living=np.int64)  # with who was alive before it
_CANDIDATE = record("script", "length", outcome=np.int64, score=np.float64)


class Study(NamedTuple):
    state: State
    mood: Array  # one row of weights
    scripts: Array  # [script, step]; the last is for turns that nobody keeps
    candidates: Array  # those still in the running come first
    strengths: Array  # by unit


class Thinker(NamedTuple):
    """All that any of the bots thinks in."""

    mind: Mind
    desk: Desk
    menu: Menu
    study: Study


def candidates_for(budget: int) -> int:
    """Each takes a turn to make, and is played forward twice on average at the least."""
    return max(1, min(budget // (1 + 2 * DEPTH), int(BREADTH * math.sqrt(budget))))


def blank_like(state: State) -> State:
    return State(*(aligned_zeros(array.shape, array.dtype) for array in state))


def new_thinker(arena: Arena, state: State, budget: int) -> Thinker:
    most, units = candidates_for(budget), len(state.units)
    study = Study(
        state=blank_like(state),
        mood=aligned_zeros(1, WEIGHTS),
        scripts=aligned_zeros((most + 1, units * ACTIONS_PER_TURN + 1), _STEP),
        candidates=aligned_zeros(most, _CANDIDATE),
        strengths=aligned_zeros(units, np.float64),
    )
    return Thinker(new_mind(arena, units), new_desk(arena, units), new_menu(arena, units), study)

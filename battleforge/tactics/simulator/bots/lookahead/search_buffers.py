"""The memory that `search` and `expert` work in, beside `greedy`'s."""

import math
from typing import NamedTuple

import numpy as np

from battleforge.compiler.lanes import aligned_zeros
from battleforge.tactics.simulator.bots.lookahead.features import feature_count
from battleforge.tactics.simulator.bots.lookahead.proof import Proof, new_proof
from battleforge.tactics.simulator.encoding.layout import Array, Design, State, blank_like, record
from battleforge.tactics.simulator.rules.legal_actions import ActionList, new_action_list
from battleforge.tactics.simulator.rules.turns import longest_turn

DEPTH = 3  # turns imagined after a candidate: the reply, its own next turn, and the reply to that
BREADTH = 1.75  # candidates, for the square root of the budget

_STEP = record(action=np.int64, living=np.int64)  # with who was alive before it
_CANDIDATE = record("script", "length", outcome=np.int64, score=np.float64, weight=np.float64)


class Search(NamedTuple):
    actual: State  # kept here while the bot plays imagined turns on its own state
    scripts: Array  # [script, step]
    spare: Array  # a script for turns that nobody keeps
    candidates: Array  # those still in the running come first
    strengths: Array  # by unit
    features: Array  # of the position in hand
    legal: ActionList
    proof: Proof


class Knowledge(NamedTuple):
    """What one team's `expert` has from training."""

    styles: Array  # [team, :]: a sample of its mix
    value: Array  # [acting team, feature]: what it adds to the log odds of the first team


def candidates_for(budget: int) -> int:
    """Each takes a turn to make, and is played forward twice on average at the least."""
    return max(1, min(budget // (1 + 2 * DEPTH), int(BREADTH * math.sqrt(budget))))


def population_for(budget: int) -> int:
    """Of `expert`. Two generations and the halving take about nine turns for each."""
    return max(2, min(budget // 9, int(BREADTH * math.sqrt(budget))))


def new_search(design: Design, state: State, budget: int, has_expert: bool) -> Search:
    """`state` is the bot's own."""
    most, units = max(candidates_for(budget), population_for(budget) + 1), len(state.units)
    candidates = aligned_zeros(most, _CANDIDATE)
    candidates["script"] = np.arange(most)
    return Search(
        actual=blank_like(state),
        scripts=aligned_zeros((most, longest_turn(units)), _STEP),
        spare=aligned_zeros(longest_turn(units), _STEP),
        candidates=candidates,
        strengths=aligned_zeros(units, np.float64),
        features=aligned_zeros(feature_count(state), np.float64),
        legal=new_action_list(design, units),
        proof=new_proof(design, state, has_expert),
    )

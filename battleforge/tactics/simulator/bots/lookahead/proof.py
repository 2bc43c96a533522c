"""An exact search for a forced win, which `expert` makes in the last rounds on a tiny board.

It tries every legal action of both teams, depth first, and looks a round further each time. A line
in which a die is rolled proves nothing, however the die fell.
"""

from typing import NamedTuple

import numpy as np

from battleforge.compiler.bits import bit_count
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import aligned_zeros
from battleforge.formulas.machine.memo import mixed
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Array, Design, Record, State, record
from battleforge.tactics.simulator.encoding.packing import unpack
from battleforge.tactics.simulator.rules import goals
from battleforge.tactics.simulator.rules.legal_actions import ActionList, list_actions, nth_action
from battleforge.tactics.simulator.rules.play import apply
from battleforge.tactics.simulator.rules.positions import position_key, position_memory
from battleforge.tactics.simulator.rules.queries import everyone
from battleforge.tactics.simulator.rules.turns import acting_team, longest_turn

# Any larger, and it would mostly use up its budget and prove nothing.
MOST_TILES, MOST_UNITS, MOST_ROUNDS, MOST_OPTIONS = 16, 4, 4, 256
ACTIONS_FOR_A_TURN = 20_000  # that it may try, for each turn of `expert`'s budget
KNOWN, MERITS, ANSWERS = 2**20, 2**14, 2**12  # rows of the hash tables
# The last bits of a known position's key: this, or within how many rounds it has no forced win.
WON = 7
FULL_MERIT, MERIT_MEMORY = 1_024, 16  # an action's merit moves by one part in so many
LONGEST_TURN = longest_turn(MOST_UNITS)

_LEVEL = record("left", "is_own", "merit_row", key=np.int64, action=np.int64)
_OPTION = record("merit", "merit_row", action=np.int64)
_ANSWER = record("is_won", key=np.int64, turn=(np.int64, (LONGEST_TURN,)))


class Proof(NamedTuple):
    """Its tables are empty where no search will be made."""

    memory: tuple[Array, ...]  # of the bot's state
    saved: Array  # [depth, :]: copies of that, on the way down
    levels: Array  # by depth: with the action in hand, and how many options are left
    options: Array  # [depth, :]
    known: Array
    merits: Array  # how often an action has lately settled a position, so that it is tried early
    answers: Array  # of whole searches, since the same openings come up in many matches


def new_proof(design: Design, state: State, is_needed: bool) -> Proof:
    room, memory = is_needed and design.width * design.height <= MOST_TILES, position_memory(state)
    depth = room * (MOST_ROUNDS * MOST_UNITS * longest_turn(1) + 1)
    return Proof(
        memory=memory,
        saved=aligned_zeros((depth, sum(map(len, memory))), np.int32),
        levels=aligned_zeros(depth, _LEVEL),
        options=aligned_zeros((depth, MOST_OPTIONS), _OPTION),
        known=aligned_zeros(room * KNOWN, np.int64),
        merits=aligned_zeros(room * MERITS, np.int32),
        answers=aligned_zeros(room * ANSWERS, _ANSWER),
    )


@compiled
def winning_answer(bot: Bot, proof: Proof, legal: ActionList, budget: int, stop: Array) -> int:
    """The row of `answers` whose turn keeps a forced win, or NONE if it cannot prove one."""
    design, state = bot.design, bot.state
    rounds = min(goals.rounds_left(design, state, 0), goals.rounds_left(design, state, 1))
    if len(proof.known) == 0 or rounds > MOST_ROUNDS or bit_count(everyone(state)) > MOST_UNITS:
        return NONE
    key = mixed(position_key(design, state), budget)
    answer = proof.answers[key & ANSWERS - 1]
    if answer.key != key:
        # Each search starts afresh, so that what it finds hangs on the position alone.
        for row in range(KNOWN):
            proof.known[row] = proof.merits[row & MERITS - 1] = 0
        left, answer.is_won = budget * ACTIONS_FOR_A_TURN, False
        for ahead in range(1, rounds + 1):
            if not answer.is_won:
                answer.is_won, left = _wins_within(bot, proof, legal, (ahead, left), stop)
        answer.key = 0 if stop[0] else key
        for depth in range(LONGEST_TURN):  # the search ends with the first turn that wins
            answer.turn[depth] = proof.levels[depth].action
    return key & ANSWERS - 1 if answer.is_won else NONE


@inlined
def _wins_within(
    bot: Bot, proof: Proof, legal: ActionList, limits: tuple[int, int], stop: Array
) -> tuple[bool, int]:
    """In so many rounds, trying at most so many actions. Also returns how many are left."""
    (ahead, left), state, status = limits, bot.state, bot.state.status[0]
    team, end, dice = acting_team(state), status.round + ahead, status.dice_rolled
    depth, is_new, wins = 0, True, False
    _copy(proof, 0, True)
    while depth >= 0 and left > 0 and not stop[0]:
        level = proof.levels[depth]
        if not is_new:  # `wins` is the outcome of its latest action
            is_settled = wins == level.is_own
            merit = proof.merits[level.merit_row]
            proof.merits[level.merit_row] += (FULL_MERIT * is_settled - merit) // MERIT_MEMORY
            if is_done := is_settled or level.left == 0:
                proof.known[level.key >> 3 & KNOWN - 1] = level.key | (WON if wins else ahead)
            else:
                _copy(proof, depth, False)
        elif status.dice_rolled != dice or (status.round >= end and not goals.is_over(state)):
            is_done, wins = True, False
        elif goals.is_over(state):
            is_done, wins = True, goals.result(state, team) == 1
        else:
            level.key = position_key(bot.design, state) & ~WON
            level.is_own = acting_team(state) == team
            found = proof.known[level.key >> 3 & KNOWN - 1] ^ level.key
            wins = found == WON
            is_done = wins or found == ahead or not _note_options(bot, proof, legal, depth)
        if not is_done:
            _take_the_likeliest(level, proof.options[depth])
            apply(bot.design, state, level.action)
            left -= 1
        depth, is_new = depth + (-1 if is_done else 1), not is_done
    _copy(proof, 0, False)
    return wins and depth < 0, left


@inlined
def _note_options(bot: Bot, proof: Proof, legal: ActionList, depth: int) -> bool:
    """And save the position. False if there are too many."""
    level, state = proof.levels[depth], bot.state
    level.left = list_actions(bot.design, state, bot.frontiers, legal)
    for position in range(min(level.left, MOST_OPTIONS)):
        option = proof.options[depth, position]
        option.action = nth_action(legal, position)
        kind, index, _, _ = unpack(option.action)
        unit, when = state.units[index], state.status[0].round * 2 + level.is_own
        where = (unit.tile * 4 + unit.actions_left) * (kind != codes.END)
        option.merit_row = mixed(mixed(0, option.action), where << 32 | when) & MERITS - 1
        option.merit = proof.merits[option.merit_row] + FULL_MERIT * (kind == codes.ATTACK)
    _copy(proof, depth, True)
    return bool(level.left <= MOST_OPTIONS)


@inlined
def _take_the_likeliest(level: Record, options: Array) -> None:
    best = 0
    for position in range(level.left):
        if options[position].merit > options[best].merit:
            best = position
    level.action, level.merit_row = options[best].action, options[best].merit_row
    level.left -= 1
    options[best] = options[level.left]


@compiled
def _copy(proof: Proof, depth: int, saves: bool) -> None:
    """The bot's state to that depth's row, or else back from it."""
    start = 0
    for part in proof.memory:
        row = proof.saved[depth, start:]
        source, target = (part, row) if saves else (row, part)
        for position in range(len(part)):
            target[position] = source[position]
        start += len(part)

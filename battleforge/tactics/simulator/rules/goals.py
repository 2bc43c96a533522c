"""Who has won, and who is nearer to it."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import inlined
from battleforge.compiler.lanes import Lanes, Place
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Design, Record, State
from battleforge.tactics.simulator.rules.queries import everyone


@inlined
def check_defeats(design: Design, state: State) -> None:
    """Call this whenever a unit may have fallen."""
    status = state.status[0]
    if not everyone(state):
        status.reason = codes.MUTUAL_DEFEAT
    elif not (state.living[0] and state.living[1]):
        status.winner, status.reason = int(state.living[1] != 0), codes.ELIMINATED


@inlined
def score_round(design: Design, state: State) -> None:
    """Call this as each round ends."""
    status = state.status[0]
    for index in each_bit(scorers(design, state)):
        team = state.units[index].team
        status.tally[team] += 1
        if rounds_to_win(design, state, team) == 0:
            status.winner, status.reason = team, codes.OBJECTIVE
            return
    if status.round == design.max_rounds:
        status.reason = codes.ROUND_LIMIT


# The rest is all that the bots know of winning.


@inlined
def is_over(state: State) -> bool:
    return bool(state.status[0].reason != NONE)


@inlined
def result(state: State, team: int) -> float:
    """Of a match that is over: 1 for a win, and a half if it is undecided."""
    winner = state.status[0].winner
    return 0.5 if winner == NONE else 1.0 * (winner == team)


@inlined
def defeat_loses(design: Design, state: State, index: int) -> bool:
    """Whether this unit's team loses if it falls."""
    return bool(state.living[state.units[index].team] == 1 << index)


@inlined
def scores_rounds(design: Design) -> bool:
    """Whether the teams can win by scoring rounds. Only then do they have `rounds_to_win`."""
    return design.objective != NONE


@inlined
def rounds_to_win(design: Design, state: State, team: int) -> int:
    return int(design.hold_rounds - state.status[0].tally[team])


@inlined
def scorers(design: Design, state: State) -> int:
    """A bit for each unit that would score if the round ended now."""
    holder = state.occupant[design.objective] if scores_rounds(design) else NONE
    return 0 if holder == NONE else int(1 << holder)


@inlined
def has_goal(design: Design, unit: Record) -> bool:
    """Whether there is a place for the unit to get to. The next two are only for one that has."""
    return design.objective != NONE


@inlined
def is_goal(design: Design, unit: Record, at: Place) -> Lanes:
    return design.distances[design.objective][at] == 0


@inlined
def cost_to_goal(design: Design, unit: Record, at: Place) -> Lanes:
    """Of the moves that would bring the unit beside it."""
    return design.travel_cost[unit.mobility, design.objective][at]

"""Who has won, and who is nearer to it."""

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.tile_sets import Tiles, load_set
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Design, State
from battleforge.tactics.simulator.rules.queries import everyone

NEVER = 10_000  # rounds


@inlined
def judge(design: Design, state: State) -> None:
    """Call this whenever a unit may have fallen or moved."""
    status = state.status[0]
    if not everyone(state):
        status.reason = codes.MUTUAL_DEFEAT
    elif not (state.living[0] and state.living[1]):
        status.winner, status.reason = int(state.living[1] != 0), codes.ELIMINATED
    elif has_goals(design):
        _judge_goals(design, state, 1 << codes.DEFEAT | 1 << codes.ARRIVAL)


@compiled
def _judge_goals(design: Design, state: State, kinds: int) -> None:
    status = state.status[0]
    for turn in range(2):
        team = status.active ^ turn
        for number in range(len(design.goals.listed)):
            goal = design.goals.listed[number]
            is_due = goal.team == team and kinds >> goal.kind & 1 and not is_over(state)
            if is_due and _is_met(design, state, number):
                status.winner, status.reason = team, goal.kind


@inlined
def _is_met(design: Design, state: State, number: int) -> bool:
    goal, status = design.goals.listed[number], state.status[0]
    if goal.kind == codes.DEFEAT:
        return not goal.units & everyone(state)
    if goal.kind == codes.ARRIVAL:
        return _standing_in(state, goal.units, load_set(design.goals.zones[number])) != 0
    if goal.kind == codes.SCORE:
        return bool(status.points[goal.team] >= max(goal.amount, status.points[1 - goal.team] + 1))
    return bool(status.round >= goal.amount)


@inlined
def _standing_in(state: State, units: int, zone: Tiles) -> int:
    found = 0
    for index in each_bit(units & everyone(state)):
        found |= zone[state.units[index].tile] << index
    return found


@inlined
def score_round(design: Design, state: State) -> None:
    """Call this as each round ends."""
    status, goals = state.status[0], design.goals
    if goals.objective != NONE and state.occupant[goals.objective] != NONE:
        team = state.units[state.occupant[goals.objective]].team
        status.tally[team] += 1
        if status.tally[team] == goals.hold_rounds:
            status.winner, status.reason = team, codes.OBJECTIVE
            return
    if has_goals(design):
        for number in range(len(goals.listed)):
            status.points[goals.listed[number].team] += _gain(design, state, number)
        _judge_goals(design, state, 1 << codes.SCORE)
        _judge_goals(design, state, 1 << codes.SURVIVE)
    if status.round == goals.max_rounds and not is_over(state):
        status.reason = codes.ROUND_LIMIT


@inlined
def _gain(design: Design, state: State, number: int) -> int:
    """The points that a goal would give if the round ended now."""
    goal, zone = design.goals.listed[number], load_set(design.goals.zones[number])
    return int(bit_count(_standing_in(state, goal.units, zone))) if goal.kind == codes.SCORE else 0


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
def has_goals(design: Design) -> bool:
    """Whether any team lists its own."""
    return design.goals.has_listed


def goal_count(design: Design) -> int:
    """Goals are numbered as listed. The last number is for the objective, or for no goal."""
    return len(design.goals.listed) + 1


@inlined
def goal_on(design: Design, team: int, tile: int) -> int:
    """The number of a goal that has this tile: one of the team's own, if it can be."""
    found = len(design.goals.listed)
    for number in range(len(design.goals.listed)):
        if load_set(design.goals.zones[number])[tile]:
            found = number
            if design.goals.listed[number].team == team:
                break
    return found


@inlined
def goal_to_defeat(design: Design, index: int) -> int:
    for number in range(len(design.goals.listed)):
        goal = design.goals.listed[number]
        if goal.kind == codes.DEFEAT and goal.units >> index & 1:
            return number
    return len(design.goals.listed)


@inlined
def goal_to_survive(design: Design, team: int) -> int:
    for number in range(len(design.goals.listed)):
        goal = design.goals.listed[number]
        if goal.kind == codes.SURVIVE and goal.team == team:
            return number
    return len(design.goals.listed)


@inlined
def stake_in(design: Design, state: State, index: int) -> float:
    """How much of a lost match this unit's fall would be, while it has friends: 1 if all."""
    most = 0.0
    for goal in design.goals.listed:
        if goal.kind == codes.DEFEAT and goal.units >> index & 1:
            most = max(most, 1 / bit_count(goal.units & everyone(state)))
    return most


@inlined
def defeat_loses(design: Design, state: State, index: int) -> bool:
    """Whether this unit's team loses if it falls."""
    is_last = state.living[state.units[index].team] == 1 << index
    return bool(is_last or (has_goals(design) and stake_in(design, state, index) == 1))


@inlined
def winning_tiles(design: Design, index: int) -> Tiles:
    """Those on which a unit wins at once."""
    return load_set(design.goals.winning_tiles[index])


@inlined
def scores_rounds(design: Design) -> bool:
    """Whether a team can win by standing somewhere as rounds end."""
    return design.goals.scores_rounds


@inlined
def scoring_tiles(design: Design, team: int) -> Tiles:
    return load_set(design.goals.scoring_tiles[team])


@inlined
def scorers(design: Design, state: State) -> int:
    """A bit for each unit that would score if the round ended now."""
    own = _standing_in(state, state.living[0], scoring_tiles(design, 0))
    return own | _standing_in(state, state.living[1], scoring_tiles(design, 1))


@compiled
def rounds_to_score(design: Design, state: State, team: int, head_start: float) -> float:
    """Until it wins so, if it kept its tiles or took one. If it has any, less `head_start`."""
    status, goals, rounds = state.status[0], design.goals, float(NEVER)
    if goals.objective != NONE:
        holder = state.occupant[goals.objective]
        is_scoring = holder != NONE and state.units[holder].team == team
        rounds = goals.hold_rounds - status.tally[team] - head_start * is_scoring
    for number in range(len(goals.listed)):
        goal, gain = goals.listed[number], _gain(design, state, number)
        if goal.kind == codes.SCORE and goal.team == team:
            needed = max(goal.amount, status.points[1 - team] + 1) - status.points[team]
            rounds = min(rounds, max(1.0, needed / max(1, gain)) - head_start * (gain > 0))
    return rounds


@inlined
def waits_until(design: Design, team: int) -> int:
    """The round that a team wins by living through, or NEVER."""
    number = goal_to_survive(design, team)
    return NEVER if number == len(design.goals.listed) else int(design.goals.listed[number].amount)


@inlined
def rounds_left(design: Design, state: State, team: int) -> int:
    """With this one, in which a team can still win."""
    last = min(design.goals.max_rounds, waits_until(design, 1 - team))
    return int(last + 1 - state.status[0].round)

"""The simulator's one entry point: bots play on from a state, once for each seed."""

from typing import NamedTuple

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.kernels import entry_point
from battleforge.tactics.simulator.bots import behaviour, greedy, novice, random_choice
from battleforge.tactics.simulator.bots.buffers import Bot, take_style
from battleforge.tactics.simulator.bots.lookahead import expert, search
from battleforge.tactics.simulator.bots.lookahead.evaluation import note_strengths
from battleforge.tactics.simulator.bots.lookahead.features import note_features
from battleforge.tactics.simulator.bots.lookahead.imagining import can_follow
from battleforge.tactics.simulator.bots.lookahead.search_buffers import Knowledge, Search
from battleforge.tactics.simulator.dice import uniform
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Array, State
from battleforge.tactics.simulator.encoding.packing import unpack
from battleforge.tactics.simulator.rules import goals
from battleforge.tactics.simulator.rules.play import apply, copy_state
from battleforge.tactics.simulator.rules.queries import everyone
from battleforge.tactics.simulator.rules.turns import acting_team, begin_match, units_in_turn


class Workspace(NamedTuple):
    """All the memory that one thread writes to while it plays."""

    bot: Bot  # with the state of the match
    search: Search
    trace: Array  # the actions of the latest match
    counted_damage: Array  # by unit: how much of its `damage_taken` is in the batch's traffic
    fell_in: Array  # by unit
    turns: Array  # by team: how many `_sample_position` has seen in this match


class Players(NamedTuple):
    bots: Array  # by team; NONE where Python plays it
    budgets: Array  # by team, for those that look ahead
    known_styles: Array  # by team: its `Knowledge`, like the next
    known_values: Array
    looks_ahead: bool  # whether either is `search` or `expert`
    has_behaviour: bool


class Batch(NamedTuple):
    """A row for each match. The simulator plays on from `status`, and leaves the result there."""

    seeds: Array
    styles: tuple[Array, Array]  # by team: a row for each match, or one for all
    status: Array
    units: Array  # [match, unit]
    uses: Array  # [match, :]: each unit's actions, and then the uses of each of `Design.abilities`
    traffic: Array  # [kind, team, tile], summed over the matches
    positions: Array  # [match, acting team, :, feature]: a sample, or empty if none is wanted
    are_new: bool  # whether initiative and the triggers of the first turn are still to come


@entry_point
def play(start: State, players: Players, work: Workspace, batch: Batch, stop: Array) -> None:
    """Play each match until it ends or reaches a team with no bot. `stop[0]` abandons the rest."""
    state = work.bot.state
    work.bot.turn.by_behaviour = 0
    for team in range(2):
        work.bot.turn.by_behaviour |= (players.bots[team] == codes.BEHAVIOUR) << team
    for match in range(len(batch.seeds)):
        copy_state(state, start)
        state.status[0], work.bot.stream[0] = batch.status[match], batch.seeds[match]
        if batch.are_new:
            begin_match(work.bot.design, state)
        for index in range(len(state.units)):
            work.counted_damage[index] = start.units[index].damage_taken
            work.fell_in[index] = state.units[index].health == 0
        work.turns[0] = work.turns[1] = 0
        while not goals.is_over(state) and players.bots[acting_team(state)] != NONE:
            styles = batch.styles[acting_team(state)]
            style = styles[min(match, len(styles) - 1)]
            take_style(work.bot, style)
            if batch.positions.size:
                _sample_position(work, batch.positions[match, acting_team(state)])
            _take_turn(players, style, work, batch, stop)
            if stop[0]:
                return
        batch.status[match] = state.status[0]
        for index in range(len(state.units)):
            batch.units[match, index] = state.units[index]
            batch.units[match, index].fell_in = work.fell_in[index]
        for step in range(state.status[0].actions if batch.uses.size else 0):
            kind, index, slot, _ = unpack(work.trace[step])
            if kind != codes.END:
                batch.uses[match, index] += 1
            if kind == codes.USE:
                batch.uses[match, len(state.units) + slot] += 1


@compiled
def _sample_position(work: Workspace, rows: Array) -> None:
    """Each of a team's turns is as likely to be among the rows in the end."""
    team = acting_team(work.bot.state)
    work.turns[team] += 1
    row = work.turns[team] - 1
    if row >= len(rows):
        row = int(uniform(work.bot.stream) * work.turns[team])
    if row < len(rows):
        note_strengths(work.bot, work.search.strengths)
        note_features(work.bot, work.search.strengths, rows[row])


@inlined
def _take_turn(players: Players, style: Array, work: Workspace, batch: Batch, stop: Array) -> None:
    bot, team = work.bot, acting_team(work.bot.state)
    kind, budget = players.bots[team], players.budgets[team]
    if kind == codes.NOVICE:
        novice.overlook(bot)
    greedy.begin_turn(bot)
    goes_on = True
    while goes_on and not stop[0]:
        if kind in (codes.GREEDY, codes.NOVICE, codes.TRAINED):
            goes_on = _carry_out(work, batch, greedy.next_action(bot))
        elif players.looks_ahead and kind in (codes.SEARCH, codes.EXPERT):
            if kind == codes.SEARCH:
                search.plan_turn(bot, work.search, style, budget, stop)
            else:
                known = Knowledge(players.known_styles[team], players.known_values[team])
                expert.plan_turn(bot, work.search, known, budget, stop)
            best = work.search.candidates[0]
            for step in work.search.scripts[best.script, : 0 if stop[0] else best.length]:
                if not can_follow(bot, work.search, step):
                    break
                goes_on = _carry_out(work, batch, step.action)
        elif players.has_behaviour and kind == codes.BEHAVIOUR:
            goes_on = _carry_out(work, batch, behaviour.next_action(bot))
        else:
            goes_on = _carry_out(work, batch, random_choice.next_action(bot, work.search.legal))


@compiled
def _carry_out(work: Workspace, batch: Batch, action: int) -> bool:
    """Returns whether the turn goes on."""
    design, state, living = work.bot.design, work.bot.state, everyone(work.bot.state)
    if state.status[0].actions >= len(work.trace):
        raise IndexError("A match has more actions than `longest_turn` allows for.")
    work.trace[state.status[0].actions] = action
    ending = units_in_turn(design, state) if action == codes.END else 0
    apply(design, state, action)
    is_harmless, wounded = unpack(action)[0] == codes.MOVE and not design.own.has_scripts, 0
    for index in each_bit(0 if is_harmless else living):
        wounded |= (state.units[index].damage_taken != work.counted_damage[index]) << index
    for index in each_bit(wounded):
        unit = state.units[index]
        damage = unit.damage_taken - work.counted_damage[index]
        batch.traffic[codes.FIGHT, unit.team, unit.tile] += damage
        batch.traffic[codes.FALL, unit.team, unit.tile] += unit.health == 0
        work.counted_damage[index] = unit.damage_taken
        work.fell_in[index] = state.status[0].round * (unit.health == 0)
    if goals.is_over(state) and not ending:
        ending = units_in_turn(design, state)
    for index in each_bit(ending & everyone(state)):
        batch.traffic[codes.STAND, state.units[index].team, state.units[index].tile] += 1
    return not ending

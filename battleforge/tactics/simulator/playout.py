"""The kernel's one entry point: bots play on from a state, once for each seed."""

from typing import NamedTuple

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, entry_point, inlined
from battleforge.compiler.references import by_reference
from battleforge.tactics.simulator.bots import greedy, search
from battleforge.tactics.simulator.bots.search_buffers import Thinker
from battleforge.tactics.simulator.encoding.layout import (
    END,
    FALL,
    FIGHT,
    GREEDY,
    MOVE,
    NONE,
    SEARCH,
    STAND,
    USE,
    Arena,
    Array,
    State,
)
from battleforge.tactics.simulator.encoding.packing import unpack
from battleforge.tactics.simulator.rules.dice import uniform
from battleforge.tactics.simulator.rules.legal_actions import list_actions, nth_action
from battleforge.tactics.simulator.rules.play import apply, copy_state
from battleforge.tactics.simulator.rules.queries import everyone


class Bench(NamedTuple):
    """All the memory that one thread writes to while it plays."""

    state: State
    bot: Thinker
    trace: Array  # the actions of the latest match
    counted_damage: Array  # by unit: how much of its `damage_taken` is in the batch's traffic


class Players(NamedTuple):
    bots: Array  # by team; NONE where Python plays it
    budgets: Array  # by team, for `search`
    weights: Array  # by team


class Batch(NamedTuple):
    """A row for each match. The kernel plays on from `status`, and leaves the result there."""

    seeds: Array
    status: Array
    units: Array  # [match, unit]
    uses: Array  # [match, :]: each unit's actions, and then the uses of each of `Arena.abilities`
    traffic: Array  # [kind, team, tile], summed over the matches


@entry_point
def play(
    arena: Arena, start: State, players: Players, bench: Bench, batch: Batch, stop: Array
) -> None:
    """Play each match until it ends or reaches a team with no bot. `stop[0]` abandons the rest."""
    _play(
        by_reference(arena),
        by_reference(start),
        players,
        by_reference(bench),
        by_reference(batch),
        stop,
    )


@compiled
def _play(
    arena: Arena, start: State, players: Players, bench: Bench, batch: Batch, stop: Array
) -> None:
    state, status = bench.state, bench.state.status[0]
    for match in range(len(batch.seeds)):
        copy_state(state, start)
        state.status[0], bench.bot.mind.stream[0] = batch.status[match], batch.seeds[match]
        for index in range(len(state.units)):
            bench.counted_damage[index] = start.units[index].damage_taken
        while status.reason == NONE and players.bots[status.active] != NONE:
            team = status.active
            _take_turn(arena, players, bench, batch, stop)
            if stop[0]:
                return
            for index in each_bit(state.living[team]):
                batch.traffic[STAND, team, state.units[index].tile] += 1
        batch.status[match] = status
        for index in range(len(state.units)):
            batch.units[match, index] = state.units[index]
        for step in range(status.actions):
            kind, index, slot, _ = unpack(bench.trace[step])
            if kind != END:
                batch.uses[match, index] += 1
            if kind == USE:
                batch.uses[match, len(state.units) + slot] += 1


@inlined
def _take_turn(arena: Arena, players: Players, bench: Bench, batch: Batch, stop: Array) -> None:
    state, status, bot = bench.state, bench.state.status[0], bench.bot
    team = status.active
    weights = players.weights[team]
    greedy.look_afresh(bot.mind)
    while status.reason == NONE and status.active == team and not stop[0]:
        if players.bots[team] == GREEDY:
            for action in greedy.choose(arena, state, bot.mind, bot.desk, weights):
                if action != NONE:
                    _carry_out(arena, bench, batch, action)
        elif players.bots[team] == SEARCH:
            rolled = status.dice_rolled
            search.plan_turn(arena, state, bot, weights, players.budgets[team], stop)
            best = bot.study.candidates[0]
            for step in bot.study.scripts[best.script, : 0 if stop[0] else best.length]:
                if not search.can_follow(arena, state, bot, step, status.dice_rolled != rolled):
                    break
                _carry_out(arena, bench, batch, step.action)
        else:
            count = list_actions(arena, state, bot.desk.rims, bot.menu)
            action = nth_action(bot.menu, int(uniform(bot.mind.stream) * count))
            _carry_out(arena, bench, batch, action)


@compiled
def _carry_out(arena: Arena, bench: Bench, batch: Batch, action: int) -> None:
    state, living = bench.state, everyone(bench.state)
    bench.trace[state.status[0].actions] = action
    apply(arena, state, action)
    for index in each_bit(0 if unpack(action)[0] == MOVE else living):
        unit = state.units[index]
        wounds = unit.damage_taken - bench.counted_damage[index]
        batch.traffic[FIGHT, unit.team, unit.tile] += wounds
        batch.traffic[FALL, unit.team, unit.tile] += unit.health == 0
        bench.counted_damage[index] = unit.damage_taken

"""The kernel's one entry point: bots play on from a state, once for each seed."""

from typing import NamedTuple

from battleforge.tactics.kernel import greedy
from battleforge.tactics.kernel.chance import uniform
from battleforge.tactics.kernel.desk import Desk
from battleforge.tactics.kernel.jit import compiled, entry_point, inlined
from battleforge.tactics.kernel.judgement import size_up
from battleforge.tactics.kernel.layout import (
    ATTACK,
    FALL,
    FIGHT,
    GREEDY,
    MOVE,
    NONE,
    SHOOT,
    STAND,
    USE,
    Arena,
    Array,
    State,
    Walk,
)
from battleforge.tactics.kernel.mind import Mind
from battleforge.tactics.kernel.packing import unpack
from battleforge.tactics.kernel.queries import members
from battleforge.tactics.kernel.references import by_reference
from battleforge.tactics.kernel.rules import apply, legal_actions


class Bench(NamedTuple):
    """All the memory that one thread writes to while it plays."""

    state: State
    walk: Walk
    mind: Mind
    desk: Desk
    found: Array  # tiles
    actions: Array  # the legal ones
    trace: Array  # the actions of the latest match
    counted_damage: Array  # by unit: how much of its `damage_taken` is in the batch's traffic


class Players(NamedTuple):
    bots: Array  # by team; NONE where Python plays it
    weights: Array  # by team


class Batch(NamedTuple):
    """A row for each match. The kernel plays on from `status`, and leaves the result there."""

    seeds: Array
    status: Array
    units: Array  # [match, unit]
    traffic: Array  # [kind, team, tile], summed over the matches


@entry_point
def play(
    arena: Arena, start: State, players: Players, bench: Bench, batch: Batch, stop: Array
) -> None:
    """Play each match until it ends or reaches a team with no bot. `stop[0]` abandons the rest."""
    _play(by_reference(arena), by_reference(start), players, by_reference(bench), batch, stop)


@compiled
def _play(
    arena: Arena, start: State, players: Players, bench: Bench, batch: Batch, stop: Array
) -> None:
    state = bench.state
    for match in range(len(batch.seeds)):
        state.status[0] = batch.status[match]
        _reset(bench, start)
        bench.mind.stream[0] = batch.seeds[match]
        while state.status[0].reason == NONE and players.bots[state.status[0].active] != NONE:
            team = state.status[0].active
            _take_turn(arena, players, bench, batch.traffic, stop)
            if stop[0]:
                return
            for index in members(arena, team):
                batch.traffic[STAND, team, state.units[index].tile] += state.units[index].health > 0
        batch.status[match] = state.status[0]
        for index in range(len(state.units)):
            batch.units[match, index] = state.units[index]


@inlined
def _reset(bench: Bench, start: State) -> None:
    state = bench.state
    for index in range(len(state.units)):
        state.units[index] = start.units[index]
        bench.counted_damage[index] = start.units[index].damage_taken
        for position in range(start.units[index].lasting):
            state.lasting[index, position] = start.lasting[index, position]
    for tile in range(len(state.occupant)):
        state.occupant[tile] = start.occupant[tile]
    for slot in range(len(state.readiness)):
        state.readiness[slot] = start.readiness[slot]


@inlined
def _take_turn(arena: Arena, players: Players, bench: Bench, traffic: Array, stop: Array) -> None:
    state, status = bench.state, bench.state.status[0]
    team, judged_with = status.active, NONE
    while status.reason == NONE and status.active == team and not stop[0]:
        if players.bots[team] == GREEDY:
            weights, living = players.weights[team], _living(state)
            if living != judged_with:
                size_up(arena, state, bench.mind, weights)
                judged_with = living
            plan = greedy.choose(arena, state, bench.mind, bench.desk, bench.walk, weights)
        else:
            count = legal_actions(arena, state, bench.walk, bench.found, bench.actions)
            plan = int(bench.actions[int(uniform(bench.mind.stream) * count)]), NONE
        for action in plan:
            if action == NONE:
                continue
            bench.trace[status.actions] = action
            apply(arena, state, action)
            if unpack(action)[0] != MOVE:
                _count_wounds(bench, traffic)
                if _upsets(arena, state, action):
                    judged_with = NONE


@inlined
def _upsets(arena: Arena, state: State, action: int) -> bool:
    """Whether an action may have changed a stat, moved another unit or used up an ability."""
    kind, index, slot, _ = unpack(action)
    if kind == USE:
        return bool(arena.abilities[slot].upsets or arena.abilities[slot].is_limited)
    weapon = slot if kind == SHOOT else state.units[index].melee if kind == ATTACK else NONE
    return bool(weapon != NONE and arena.weapons[weapon].upsets)


@inlined
def _count_wounds(bench: Bench, traffic: Array) -> None:
    for index in range(len(bench.state.units)):
        unit = bench.state.units[index]
        if unit.damage_taken > bench.counted_damage[index]:
            traffic[FIGHT, unit.team, unit.tile] += unit.damage_taken - bench.counted_damage[index]
            traffic[FALL, unit.team, unit.tile] += unit.health == 0
            bench.counted_damage[index] = unit.damage_taken


@inlined
def _living(state: State) -> int:
    count = 0
    for index in range(len(state.units)):
        count += state.units[index].health > 0
    return count

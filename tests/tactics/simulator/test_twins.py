"""The simulator and the Python rules are twins."""

from random import Random

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from battleforge.analysis.tactics.players import bots_for
from battleforge.compiler.arguments import Packed
from battleforge.compiler.bits import each_bit
from battleforge.compiler.kernels import entry_point
from battleforge.tactics.grid.grids import GRIDS
from battleforge.tactics.model.goals import GOAL_KINDS
from battleforge.tactics.model.limits import (
    MAX_BOARD_SIDE,
    MAX_EFFECTS,
    MAX_NUMBER,
    MAX_ROUNDS,
    MAX_TEAM_SIZE,
)
from battleforge.tactics.rules.actions import Attack, End, Hide, Move, Reveal, Shoot, Use
from battleforge.tactics.rules.effects import Impact
from battleforge.tactics.rules.events import Moved, Rolled, Struck, Triggered
from battleforge.tactics.rules.resolving.combat import impacts
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE
from battleforge.tactics.simulator.encoding.packing import unpack
from battleforge.tactics.simulator.rules import legal_actions, play, possible_actions
from battleforge.tactics.simulator.rules.combat import hit_damage
from battleforge.tactics.simulator.runner import Simulator
from tests.battlefields import battlefields
from tests.own_rules import own_scenarios
from tests.strategies import EFFECTS, crowds, largest_scenarios, scenarios
from tests.support import ability, arena, effect, own_battle, scouts_with, skirmish, unit

SEEDS = st.integers(0, 2**64 - 1)
DOOM = ability(effect("pierce", 9, affects="all"), radius=99)
ARCHERS_IN_WOODS = skirmish(
    [unit(f"r{y}", "scout", 0, y, weapons=["bow"]) for y in range(3)],
    [unit(f"b{y}", "scout", 11, y, weapons=["bow"]) for y in range(3)],
    ["ff.f.ff.f.ff"] * 3,
)


EVENTS = {
    "miss",
    "hit",
    "Found",
    "Held",
    "Moved",
    "poison defeats",
    "shield holds",
    "shield breaks",
}
EVENTS |= {*EFFECTS, "push moves", "pull moves", "does not budge"}
OWN_EVENTS = {*codes.MOMENTS, "free strike", "fatal free strike", "counter", "counter first"}
OWN_EVENTS |= {"health", "attack", "defense", "speed", "skill", "flies", "script defeats"}
OWN_EVENTS |= {"script in use", "script in attack", "script in move", "script in end"}


LIST, LIST_POSSIBLE, APPLY, FORESEE = range(4)


@entry_point
def compiled_rules(task, bot, state, rows, found, action):
    """One entry point for all, since each would compile the rules again."""
    design, count = bot.design, 0
    if task == LIST:
        count = legal_actions.list_actions(design, state, bot.frontiers, rows)
        for position in range(count):
            found[position] = legal_actions.nth_action(rows, position)
    elif task == LIST_POSSIBLE:
        if not possible_actions.can_be_kept(design):
            return NONE
        units = state.living[state.status[0].active]
        for index in each_bit(units if action == NONE else 1 << unpack(action)[1]):
            possible_actions.note_possible(design, state, bot.possible, index)
        for position in range(possible_actions.count_possible(bot.possible, units)):
            found[count] = possible_actions.nth_possible(state, bot.possible, units, position)
            count += possible_actions.is_allowed(design, state, bot.frontiers, found[count])
    elif task == APPLY:
        play.apply(design, state, action)
    else:
        kind, index, slot, tile = unpack(action)
        unit, target = state.units[index], state.units[state.occupant[tile]]
        missile = slot if kind == codes.SHOOT else NONE
        return hit_damage(design, unit, missile, target, tile, unit.bonus)
    return count


def kinds_of(event):
    if isinstance(event, Rolled):
        return {"hit" if event.hits else "miss"}
    if not isinstance(event, Impact):
        return {type(event).__name__}
    facts = {
        event.effect: True,
        "poison defeats": event.effect == "poison" and event.defeats,
        "shield holds": event.absorbed and not event.amount,
        "shield breaks": event.absorbed and event.amount,
        f"{event.effect} moves": event.to not in (None, event.unit.at),
        "does not budge": event.to == event.unit.at,
    }
    return {name for name, holds in facts.items() if holds}


def own_kinds_of(step, scenario):
    for event in step.events:
        if isinstance(event, Triggered):
            yield scenario.catalog.triggers[event.name].on
        elif isinstance(event, Struck) and event.is_free:
            yield "free strike" if step.all_of(Moved) else "fatal free strike"
        elif isinstance(event, Struck) and event.unit != step.action.unit:
            yield "counter" if event != step.events[0] else "counter first"
        elif isinstance(event, Impact) and event.effect == "script":
            yield event.stat or ("script defeats" if event.defeats else "health")
            yield f"script in {step.action.kind}"


def assert_the_bots_foresaw(step, foreseen):
    if impacts := step.all_of(Impact):
        assert impacts[0].amount + impacts[0].absorbed == foreseen


def aggressive_choice(match, legal, rng):
    """Uniform play almost never ends a match, so most choices go for the enemy or the objective."""
    if rng.random() < 0.25:
        kind = rng.choice(sorted({action.kind for action in legal}))
        return rng.choice([action for action in legal if action.kind == kind])
    sample = rng.sample(legal, min(len(legal), 60))
    strikes = [a for a in legal if isinstance(a, Attack | Shoot | Hide | Reveal)]
    strikes += [a for a in sample if isinstance(a, Use) and impacts(match, a)]
    if strikes:
        return rng.choice(strikes)
    goals = [each.at for each in match.units if each.is_alive and each.team != match.active_team]
    goals += [area[:2] for _, each in match.design.goals() for area in each.zone]
    goal = match.design.victory.objective or rng.choice(goals)
    moves = [action for action in sample if isinstance(action, Move)]
    return min(moves, key=lambda move: match.design.board.distance(move.to, goal), default=End())


def assert_same_state(state, expected, actions):
    expected.status["actions"] = actions
    assert state.units.tolist() == expected.units.tolist()
    assert state.occupant.tolist() == expected.occupant.tolist()
    assert state.occupied.tolist() == expected.occupied.tolist()
    assert state.living.tolist() == expected.living.tolist()
    assert state.order["unit"].tolist() == expected.order["unit"].tolist()
    assert (state.status == expected.status).all()
    own = slice(len(state.units)), slice(codes.FIRST_OWN_STAT, state.machine.end_set)
    assert state.machine.cells[own].tolist() == expected.machine.cells[own].tolist()
    assert state.readiness.tolist() == expected.readiness.tolist()
    for own, wanted, count in zip(
        state.lasting, expected.lasting, state.units["lasting"], strict=True
    ):
        assert own[:count].tolist() == wanted[:count].tolist()


def play_in_step(scenario, seed, most_actions):
    rng, simulator = Random(seed), Simulator(scenario, [None, None])
    match = scenario.start(rng.choice(scenario.team_ids), seed)
    encoding, work = simulator.encoding, simulator.new_workspace()
    state, found, last = encoding.state(match), np.zeros(1_000_000, np.int64), NONE
    given = (*map(Packed, (work.bot, state, work.search.legal, found)),)
    while len(match.history) < most_actions:
        legal = match.legal_actions()
        packed = found[: compiled_rules(LIST, *given, NONE)].tolist()
        assert [encoding.action(match, each) for each in packed] == legal
        if match.is_over:
            break
        if (count := compiled_rules(LIST_POSSIBLE, *given, last)) != NONE:
            assert sorted(found[:count]) == sorted(packed)
        living = state.living.tolist()
        action = aggressive_choice(match, legal, rng)
        match, code = match.apply(action), packed[legal.index(action)]
        if isinstance(action, Attack | Shoot) and not scenario.catalog.combat:
            assert_the_bots_foresaw(match._steps[-1], compiled_rules(FORESEE, *given, code))
        compiled_rules(APPLY, *given, code)
        last = code if code != codes.END and state.living.tolist() == living else NONE
        assert_same_state(state, encoding.state(match), len(match.history))
    return match


def test_twins_agree_after_every_action_and_every_ending_is_reached():
    endings, kinds, events = set(), set(), set()

    @settings(max_examples=200)
    @given(scenarios(), SEEDS)
    @example(
        arena([unit("r", "scout", 0, 0)], [unit("b", "scout", 3, 0)], **scouts_with(a=DOOM)), 0
    )
    @example(ARCHERS_IN_WOODS, 0)
    def check(scenario, seed):
        match = play_in_step(scenario, seed, most_actions=200)
        endings.add(match.reason)
        kinds.update(action.kind for action in match.history)
        events.update(*(kinds_of(event) for step in match._steps for event in step.events))

    check()
    assert endings >= set(codes.REASONS) - set(GOAL_KINDS)
    assert len(kinds) == 10
    assert EVENTS - events == set()


def test_twins_agree_on_rules_that_use_every_feature():
    seen = set()

    @settings(max_examples=150)
    @given(own_scenarios((2, 7)), SEEDS)
    def check(scenario, seed):
        assert scenario.validate() == []
        for step in play_in_step(scenario, seed, most_actions=60)._steps:
            seen.update(own_kinds_of(step, scenario))

    check()
    assert OWN_EVENTS - seen == set()


def test_twins_agree_on_every_grid_movement_turn_and_goal():
    endings, mixes = set(), set()

    @settings(max_examples=200)
    @given(battlefields((2, 7)), SEEDS)
    def check(scenario, seed):
        endings.add(play_in_step(scenario, seed, most_actions=60).reason)
        catalog = scenario.catalog
        mixes.add((catalog.rules.grid, catalog.turn.order))
        mixes.add((catalog.turn.actions, catalog.turn.order))

    check()
    assert endings >= set(GOAL_KINDS)
    assert len(mixes) == (4 + 3) * 3


@settings(max_examples=200)
@given(battlefields(), SEEDS, st.sampled_from([None, None, None, "random", "search:12"]))
def test_the_bots_play_legally_on_any_battlefield(scenario, seed, other):
    first, second = bots_for(scenario, "greedy").values()
    assert_bots_replay(scenario, seed, [first, other or second])


@settings(max_examples=4)
@given(battlefields((MAX_BOARD_SIDE,) * 2, (MAX_TEAM_SIZE,) * 2, most_rounds=2), SEEDS)
def test_the_bots_play_legally_on_the_largest_battlefields(scenario, seed):
    assert_bots_replay(scenario, seed, [*bots_for(scenario, "greedy").values()])


@settings(max_examples=150)
@given(own_scenarios(), SEEDS, st.sampled_from(["greedy", "greedy", "random", "search:12"]))
def test_the_bots_play_legally_under_any_rules(scenario, seed, other):
    assert_bots_replay(scenario, seed, ["greedy", other])


@settings(max_examples=3)
@given(own_scenarios((MAX_BOARD_SIDE,) * 2, (MAX_TEAM_SIZE,) * 2, most_rounds=2), SEEDS)
def test_the_bots_play_legally_under_any_rules_on_the_largest_boards(scenario, seed):
    assert_bots_replay(scenario, seed, ["greedy", "greedy"])


@settings(max_examples=60)
@given(crowds(), st.sampled_from([*GRIDS]), SEEDS)
def test_twins_agree_where_a_crowd_is_pushed_and_pulled(scenario, grid, seed):
    scenario = scenario.tweak({"rules.grid": grid})
    assert play_in_step(scenario, seed, most_actions=20).history


@settings(max_examples=8)
@given(largest_scenarios(), SEEDS)
def test_twins_agree_on_the_largest_boards_and_teams(scenario, seed):
    assert len(play_in_step(scenario, seed, most_actions=80).units) == 32


def assert_bots_replay(scenario, seed, bots):
    simulator, start = Simulator(scenario, bots), scenario.start(seed=seed)
    # It is the second of its batch, so nothing may carry over from one match to the next.
    batch = simulator.play_matches(np.array([seed ^ 1, seed], np.uint64), np.zeros(2, np.int8))
    *_, end = start, *simulator.play_on(start, seed)  # the Python rules judge every action
    expected = simulator.encoding.state(end)
    assert end.is_over
    assert (batch.units[1]["fell_in"] > 0).tolist() == [not each.is_alive for each in end.units]
    batch.units["fell_in"] = 0
    state = expected._replace(status=batch.status[1:], units=batch.units[1])
    assert_same_state(state, simulator.encoding.state(end), len(end.history))


@settings(max_examples=250)
@given(scenarios(), SEEDS, st.sampled_from(["greedy", "random", "search"]))
def test_the_bots_play_legally_and_end_where_the_rules_do(scenario, seed, other):
    assert_bots_replay(scenario, seed, ["greedy", other])


@settings(max_examples=8)
@given(largest_scenarios(), SEEDS)
def test_the_bots_play_legally_on_the_largest_boards(scenario, seed):
    assert_bots_replay(scenario, seed, ["greedy", "greedy"])


def test_the_largest_sums_fit_32_bits():
    # Each turn, a hit with its effects, an ability on a whole team, and that team's poison.
    most_damage = MAX_ROUNDS * MAX_NUMBER * (1 + MAX_EFFECTS) * (1 + MAX_TEAM_SIZE)
    assert most_damage < np.iinfo(np.int32).max
    big = [MAX_NUMBER, MAX_NUMBER]
    scenario = arena(
        [unit("r1", "support", 0, 0)],
        [unit("b1", "support", 1, 0)],
        max_rounds=MAX_ROUNDS,
        archetypes__support__health=big,
        archetypes__support__attack=[MAX_NUMBER // 2] * 2,
        archetypes__support__speed=big,
        abilities__heal__value=MAX_NUMBER,
    )
    assert_bots_replay(scenario, 0, ["greedy", "greedy"])


def test_a_thread_works_in_cache_lines_of_its_own():
    def arrays(part):
        if isinstance(part, tuple):
            return [array for each in part for array in arrays(each)]
        if isinstance(part, int):
            return []
        return [part.base if isinstance(part, np.void) else part]

    work = Simulator(own_battle("marches"), ["search", "search"]).new_workspace()
    for array in arrays((work.bot._replace(design=()), work.search, work.counted_damage)):
        if 0 < array.ctypes.data - work.bot.style.ctypes.data <= work.bot.style.nbytes:  # a part
            array = work.bot.style
        room = array.base.ctypes.data + array.base.nbytes - array.ctypes.data
        assert (array.ctypes.data % 64, room >= array.nbytes + 63) == (0, True)

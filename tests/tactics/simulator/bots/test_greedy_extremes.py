"""The bots with shoves that span the board, and with units that cannot move."""

import numpy as np
import pytest

import battleforge as bf
from battleforge.tactics.simulator.bots.weights import CENTRES_PER_SHOVE, MOST_SHOVES
from battleforge.tactics.simulator.runner import Simulator
from tests.support import ability, arena, effect, scouts_with, skirmish, unit
from tests.tactics.simulator.bots.test_greedy import turn
from tests.tactics.simulator.bots.test_greedy_depth import kinds

FIELD = ["." * 32] * 32


def work_of_a_plan(scenario):
    """In shoves tried, on average over the first turn."""
    simulator = Simulator(scenario, ["greedy", None])
    start = simulator.encoding.state(scenario.start())
    simulator._play(start, simulator._batch(start, np.zeros(1, np.uint64), False), None)
    counts = simulator._idle.get()[0].bot.turn
    return counts["work"] / CENTRES_PER_SHOVE / (counts["plan"] / 2)  # a plan has two passes


@pytest.mark.parametrize("kind", ["pull", "push"])
@pytest.mark.parametrize(
    ("target", "reach", "radius"),
    [("tile", 64, 64), ("enemy", 64, 64), ("enemy", 64, 0), ("self", 0, 64)],
)
def test_a_plan_tries_only_so_many_ways_of_a_board_wide_shove(kind, target, reach, radius):
    wide = ability(effect(kind, 30), target=target, range=reach, radius=radius)
    blue = [unit(f"b{x}", "scout", 2 * x, 31) for x in range(16)]
    changes = scouts_with(wide=wide) | {"archetypes__scout__speed": [30, 30]}
    scenario = arena([unit("r1", "scout", 16, 16)], blue, FIELD, **changes)
    assert 0 < work_of_a_plan(scenario) < 3 * MOST_SHOVES  # there are 16 for each tile


def test_a_board_wide_pull_still_brings_an_enemy_to_its_friends():
    red = [unit("r0", "scout", 0, 0), *(unit(f"r{x}", "striker", x, 8) for x in (15, 17))]
    blue = [unit(f"b{x}", "support", 2 * x, 31) for x in range(16)]
    wide = ability(effect("pull", 30), range=64, radius=64)
    scenario = arena(red, blue, FIELD, **scouts_with(wide=wide))
    for seed in range(5):
        match = turn(scenario, seed)
        assert any(each.damage_taken for each in match.units if each.team == "blue")


@pytest.mark.parametrize("bot", ["greedy", "search"])
def test_a_unit_that_cannot_move_still_strikes_casts_turns_and_shoots(bot):
    still = {"archetypes__scout__speed": [0, 0]}
    dart = scouts_with(dart=ability(effect("pierce", 2), target="enemy"))
    near, far = ([unit("b1", "defender", x, 0)] for x in (1, 4))
    red, archer = (
        [unit("r1", "scout", 0, 0)],
        [unit("r1", "scout", 0, 0, weapons=["bow"], facing="W")],
    )
    for wanted, scenario in (
        (["attack"], arena(red, near, objective=[5, 5], **still)),
        (["use"], arena(red, far, **still | dart)),
        (["face", "shoot"], skirmish(archer, far, **still)),
    ):
        assert kinds(turn(scenario, 0, bot=bot))[: len(wanted)] == wanted
        assert bf.simulate(scenario, 2, bots=bot).replay(1).is_over

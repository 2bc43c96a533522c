"""What `search` must do for it to be a check on `greedy`."""

from itertools import islice

import pytest
from pandas.testing import assert_frame_equal

import battleforge as bf
from battleforge.tactics.simulator.runner import Simulator
from benchmarks.designs import generated, inventions, skirmishes
from benchmarks.strength import duel
from tests.support import arena, unit
from tests.tactics.simulator.bots.test_greedy import turn


def test_it_beats_greedy_on_the_examples(clearing, ford, ruins):
    shares = [duel([each], "search", "greedy", 16) for each in (clearing, ford, ruins)]
    assert sum(shares) / 3 >= 0.65


@pytest.mark.parametrize("source", [generated, skirmishes, inventions])
def test_it_beats_greedy_on_designs_that_it_was_not_tuned_on(source):
    assert duel(list(islice(source(7), 10)), "search", "greedy", 2) >= 0.65


def test_a_larger_budget_plays_better():
    designs = list(islice(generated(8), 20))
    assert duel(designs, "search:120", "search:20", 2) > 0.6


def test_a_seed_repeats_on_any_number_of_threads_and_replays(ruins):
    alone, shared = (bf.simulate(ruins, 8, 3, "search:40", threads=n) for n in (1, 3))
    assert_frame_equal(alone.units, shared.units)
    assert set(alone.bots.values()) == {"search:40 v2"}
    assert len(alone.replay(7).history) == alone.matches["actions"][7]


def test_it_does_not_see_the_dice(ruins):
    """Whatever the dice will be, it plays alike up to and including its first shot."""
    simulator = Simulator(ruins, ["search", "search"])

    def until_a_shot(dice, seed):
        played = simulator.play_on(ruins.start(seed=dice), seed)
        return next(match.history for match in played if match.dice_rolled)

    for seed in range(3):
        [history] = {until_a_shot(dice, seed) for dice in range(4)}
        assert history[-1].kind == "shoot"


def test_it_sees_a_reply_that_greedy_walks_into():
    # Whoever steps within reach is struck first and falls. By round 20 greedy has lost its caution.
    red = [unit("r1", "striker", 0, 0, abilities=[], health=6, attack=6, defense=1, speed=2)]
    blue = [unit("b1", "striker", 6, 0, abilities=[], health=6, attack=6, defense=1, speed=2)]
    design, waiting = arena(red, blue, ["......."]), ["end"] * 38
    for seed in range(5):
        assert turn(design, seed, *waiting).unit("r1").at[0] >= 3
        assert turn(design, seed, *waiting, bot="search").unit("r1").at[0] < 3


@pytest.mark.parametrize("budget", ["0", "-5", "many", "", "1.5", " 60", "100001", "9" * 5000])
def test_a_bad_budget_says_what_is_allowed(ford, budget):
    with pytest.raises(bf.BattleForgeError, match='from 1 to 100000, as in "search:600"'):
        bf.simulate(ford, 1, bots=f"search:{budget}")


def test_the_least_budget_plays_and_only_search_takes_one(ford):
    assert bf.simulate(ford, 2, bots="search:1").replay(1).is_over
    with pytest.raises(bf.BattleForgeError, match="Did you mean 'greedy'"):
        bf.simulate(ford, 1, bots="greedy:5")


def test_a_change_to_how_it_plays_needs_a_new_version(clearing, ruins):
    runs = [bf.simulate(each, 4, 1, "search") for each in (clearing, ruins)]
    assert [each.matches["actions"].sum() for each in runs] == [924, 784]

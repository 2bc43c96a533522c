"""`novice` and `expert`, at the two ends of the bands of skill."""

from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import battleforge as bf
from battleforge.analysis.tactics.players import simulator_for
from battleforge.core.protocols import has_player
from battleforge.tactics.simulator.runner import Simulator
from benchmarks.designs import generated
from benchmarks.strength import duel
from tests.battlefields import battlefields
from tests.own_rules import own_scenarios
from tests.support import ability, arena, plain_bot, scouts_with, unit
from tests.tactics.simulator.bots.test_greedy import attacked, turn

SEEDS = range(100)


def test_the_novice_is_between_a_plain_bot_and_greedy(clearing):
    assert duel([clearing], "novice", plain_bot, 10) > 0.8
    assert 0.05 < duel(list(islice(generated(7), 10)), "novice", "greedy", 50) < 0.4


def test_the_novice_overlooks_a_threat_at_times_but_never_wanders():
    red = [unit("r1", "striker", 0, 0, abilities=[], health=6, attack=6, defense=1, speed=2)]
    blue = [unit("b1", "striker", 6, 0, abilities=[], health=6, attack=6, defense=1, speed=2)]
    design = arena(red, blue, ["......."])
    assert {turn(design, seed).unit("r1").at[0] for seed in SEEDS} == {2}
    places = [turn(design, seed, bot="novice").unit("r1").at[0] for seed in SEEDS]
    assert {*places} == {2, 4}
    assert 30 < places.count(4) < 70


def test_the_novice_overlooks_an_ability_at_times_but_not_a_plain_attack():
    red = [unit("r1", "support", 0, 0, abilities=["heal"], health=9, starting_health=3)]
    design = arena(red, [unit("b1", "scout", 1, 0)], [".."])
    turns = [turn(design, seed, bot="novice") for seed in SEEDS]
    assert all(map(attacked, turns))
    assert all(turn(design, seed).unit("r1").healing for seed in SEEDS[:10])
    assert 40 < sum(each.unit("r1").healing > 0 for each in turns) < 80


@pytest.fixture(scope="module")
def taught(clearing):
    return bf.train(clearing, effort=0.15)


def test_the_expert_beats_what_it_builds_on_and_a_smaller_budget(clearing, taught):
    assert duel([clearing], taught.expert(), taught, 12) > 0.8
    assert duel([clearing], taught.expert(), taught.expert(18), 20) > 0.6


def test_the_expert_plays_what_no_style_of_greedy_would():
    """The horn wins, but through a trigger that reads other units, which `greedy` ignores."""
    horn = ability(
        {"type": "script", "script": "unit.blown = 1", "affects": "self"}, target="self", range=0
    )
    rout = {"on": "turn_start", "script": "if any(e.blown for e in enemies): unit.health = 0"}
    rules = {"stats": {"unit": {"blown": 0}}, "triggers": {"rout": rout}, **scouts_with(horn=horn)}
    design = arena([unit("r1", "scout", 0, 0)], [unit("b1", "defender", 7, 0)], ["." * 8], **rules)

    def winners(bot):  # with no training, which would find the horn too
        simulator = Simulator(design, [bot, None])
        return {[*simulator.play_on(design.start(), seed)][-1].winner for seed in range(5)}

    assert winners("search:600") == {None}
    assert winners("expert:600") == {"red"}


def test_the_expert_does_not_see_the_dice(ruins):
    simulator = simulator_for(
        ruins, dict.fromkeys(ruins.teams, bf.train(ruins, 0, 0.02).expert(40))
    )

    def until_a_shot(dice, seed):
        played = simulator.play_on(ruins.start(seed=dice), seed)
        return next(match.history for match in played if match.dice_rolled)

    for seed in range(3):
        assert len({until_a_shot(dice, seed) for dice in range(4)}) == 1


@pytest.mark.parametrize("band", ["novice", "trained", "expert:30"])
def test_a_seed_repeats_on_any_number_of_threads(ruins, band, brief_training):
    alone, shared = (bf.simulate(ruins, 8, 3, band, threads=n) for n in (1, 3))
    assert_frame_equal(alone.units, shared.units)
    assert len(alone.replay(7).history) == alone.matches["actions"][7]


@settings(max_examples=30)
@given(st.one_of(battlefields(), own_scenarios()).filter(has_player))
def test_every_band_plays_any_design_by_the_rules(design):
    """A replay is judged by the Python rules, and nothing may carry over between matches."""
    training = bf.train(design, effort=0.001)
    for bots in ("novice", training, training.expert(27)):
        results = bf.simulate(design, 2, bots=bots, threads=1)
        assert len(results.replay(1).history) == results.matches["actions"][1]

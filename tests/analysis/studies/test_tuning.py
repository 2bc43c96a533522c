import pytest

import battleforge as bf
from battleforge.analysis.parameters.search_space import SearchSpace
from battleforge.analysis.running import study_runner
from tests.support import ROOT


@pytest.fixture
def runs(monkeypatch):
    """Each design that is played, with its run."""
    played, play_all = [], study_runner.play_all

    def noting(designs, run, *rest):
        played.extend((design, run) for design in designs)
        return play_all(designs, run, *rest)

    monkeypatch.setattr(study_runner, "play_all", noting)
    return played


def test_a_lopsided_scenario_is_made_even_and_that_holds_on_fresh_seeds(runs):
    shrine = bf.load(ROOT / "data/shrine.toml")
    lopsided = shrine.tweak({"archetypes.striker.attack": 4, "targets": {}})
    shares = ["win_share.pilgrims", "win_share.thieves"]
    assert bf.simulate(lopsided, 200).summary()["low"][shares[0]] > 0.7
    knobs = {"victory.rounds": (0, 8), "units.p1.health": (10, 14), "units.t1.health": (6, 10)}
    tuned = bf.tune(lopsided, knobs, n=500, seed=1, trials=12)
    assert tuned.verdict == "met"
    assert tuned.design == lopsided.tweak(tuned.changes)
    fresh = bf.simulate(tuned.design, 3_000, seed=77).summary().loc[shares]
    assert 0.45 <= fresh["low"].min() <= fresh["high"].max() <= 0.55
    # One candidate is confirmed, once, and only it meets the second bot.
    later = [(design, run.bots) for design, run in runs if run.seed != 1]
    assert later == [(tuned.design, "greedy"), (tuned.design, "search")]
    searched, confirmed = ({*runs[at][1].seeds()} for at in (0, -2))
    assert not searched & confirmed
    assert not tuned.bots_agree
    assert "The bots disagree" in repr(tuned)


def test_a_few_values_are_tried_smallest_first_past_invalid_ones(ford):
    brief = ford.tweak({"targets": {"rounds": [0, 2.5]}})
    tuned = bf.tune(brief, {"victory.rounds": (0, 6), "units.w1.speed": (3, 4)}, n=20)
    assert tuned.changes == {"victory.rounds": 2}
    assert tuned.trials["size"].is_monotonic_increasing
    assert "invalid" in set(tuned.trials["verdict"])
    assert tuned.trials["chosen"].iloc[-1]


def test_a_wide_search_turns_each_knob_back_as_far_as_it_can(dungeon):
    rich = dungeon.tweak({"cycles": 1, "targets": {"gold": [900, 5_000]}})
    knobs = {"economy.base_reward": range(0, 2_001, 10), "monsters.troll.defense": (1, 50)}
    tuned = bf.tune(rich, knobs, n=2, trials=40)
    gold = bf.simulate(rich, 2).summary()["value"]["gold"]
    assert (tuned.verdict, tuned.changes) == ("met", {"economy.base_reward": 300 + 900 - gold})
    assert bf.tune(rich, knobs, n=2, trials=40).trials.equals(tuned.trials)


def test_if_nothing_meets_the_targets_it_says_so_and_gives_the_nearest(ford):
    tuned = bf.tune(ford.tweak({"targets": {"rounds": [30, 40]}}), {"victory.rounds": (3, 6)}, n=20)
    assert (tuned.verdict, tuned.changes) == ("missed", {"victory.rounds": 6})
    assert "Of 4 variants, none met them" in repr(tuned)
    assert "wider ranges" in repr(tuned)


def test_with_too_few_matches_the_nearest_is_inside_the_target_and_more_are_advised(ford):
    tuned = bf.tune(ford, {"units.w1.health": (11, 13)}, n=5)
    shares = tuned.trials.set_index("chosen")["win_share.wardens"]
    assert abs(shares[True] - 0.5) == abs(shares - 0.5).min()
    assert "a larger n" in repr(tuned)


def test_a_knob_keeps_its_value_when_another_would_drag_it_along(ford):
    tuned = bf.tune(ford, {"archetypes.striker.attack": (4, 4), "units.w2.attack": (5, 5)}, n=2)
    assert tuned.design.start().unit("w2").attack == 5
    assert tuned.design == ford.tweak(tuned.changes)


def test_bots_that_miss_on_opposite_sides_disagree(dungeon):
    assert not bf.tune(dungeon, {"cycles": (10, 10)}, n=4, bots="random").bots_agree


def test_a_design_that_meets_its_targets_is_left_alone(ford):
    easy = ford.tweak({"targets": {"rounds": [1, 50]}})
    tuned = bf.tune(easy, {"max_rounds": (1, 99)}, n=40)
    assert (tuned.design, tuned.changes, len(tuned.trials)) == (easy, {}, 1)
    assert repr(tuned).startswith("Targets met. But who begins all but settles the match")


def test_a_knob_starts_from_the_value_in_force(ford, jaw_worm, dungeon):
    def current(design, path):
        return SearchSpace(design, {path: (0, 1)}).ranges[0].current

    assert (
        current(ford, "units.w2.health") == current(ford, "catalog.archetypes.striker.health") == 8
    )
    assert current(ford, "abilities.heal.effects.0.value") == 5
    assert (
        current(jaw_worm.tweak({"heroes.ironclad.deck.bash": None}), "heroes.ironclad.deck.bash")
        == 0
    )
    assert SearchSpace(dungeon, {"economy.loss_fraction": (0.1, 0.3)}).count == 21


@pytest.mark.parametrize(
    ("knobs", "message"),
    [
        ({}, "must be a dict"),
        ({"archetypes.scout.sped": (3, 6)}, "Did you mean 'archetypes.scout.speed'"),
        ({"max_rounds": 5}, "lowest and highest"),
        ({"max_rounds": (6, 3)}, "lower number first"),
        ({"max_rounds": (1, 2.5)}, "whole number"),
        ({"max_rounds": (1, 10**12)}, "Narrow its range"),
        ({"first": (1, 2)}, "not set"),
        ({"units.w1.speed": (7, 9)}, "no variant that was tried can be played"),
    ],
)
def test_bad_knobs_are_refused(ford, knobs, message):
    with pytest.raises(bf.BattleForgeError, match=message):
        bf.tune(ford, knobs, n=2)

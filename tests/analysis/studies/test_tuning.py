import pytest

import battleforge as bf
from battleforge.analysis.parameters.search_space import SearchSpace
from battleforge.analysis.parameters.suites import Suite
from battleforge.analysis.running import study_runner
from battleforge.analysis.running.workload import TRIAL_SEED
from battleforge.core.protocols import built_in_name
from tests.support import FIXTURES


@pytest.fixture
def runs(monkeypatch):
    """Each design that is played, with its run, but for the few that tell how long it takes."""
    played, play_all = [], study_runner.play_all

    def noting(designs, run, *rest):
        played.extend((design, run) for design in designs if run.seed != TRIAL_SEED)
        return play_all(designs, run, *rest)

    monkeypatch.setattr(study_runner, "play_all", noting)
    return played


def test_a_lopsided_scenario_is_made_even_and_that_holds_on_fresh_seeds(runs, monkeypatch):
    monkeypatch.setattr("battleforge.analysis.studies.band_runs.TRAINING_SECONDS", 0)
    shrine = bf.load(FIXTURES / "cases/shrine.toml")
    lopsided = shrine.tweak({"archetypes.striker.attack": 4, "targets": {}})
    shares = ["win_share.pilgrims", "win_share.thieves"]
    assert bf.simulate(lopsided, 200).summary()["low"][shares[0]] > 0.7
    knobs = {"victory.rounds": (0, 8), "units.p1.health": (10, 14), "units.t1.health": (6, 10)}
    tuned = bf.tune(lopsided, knobs, n=500, seed=1, trials=12)
    assert tuned.verdict == "met"
    assert tuned.design == lopsided.tweak(tuned.changes)
    fresh = bf.simulate(tuned.design, 3_000, seed=77).summary().loc[shares]
    assert 0.45 <= fresh["low"].min() <= fresh["high"].max() <= 0.55
    # One candidate is confirmed, once, and only it meets the stronger bands.
    later = [(design, run) for design, run in runs if run.seed != 1]
    assert {design.tweak({"targets": {}}) for design, _ in later} == {tuned.design}
    assert [built_in_name(run.bots) for _, run in later] == ["greedy", "trained", "expert"]
    assert not {*runs[0][1].seeds()} & {*later[0][1].seeds()}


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


def test_met_is_never_bare_where_stronger_players_miss(jaw_worm, brief_training):
    hard = jaw_worm.tweak({"targets": {"health_left": [0, 8]}})
    tuned = bf.tune(hard, {"max_rounds": (50, 50)}, n=20, bots="random")
    assert (tuned.verdict, tuned.bots_agree) == ("met", False)
    assert list(tuned.second_check["verdict"]) == ["missed"]
    assert repr(tuned).startswith(
        "Targets met for the chosen bots; missed for trained and expert players."
    )
    assert 'tune with bands=["trained", "expert"]' in repr(tuned)
    assert "second bot" not in repr(tuned)


def test_only_a_variant_that_passes_is_retrained_or_meets_an_expert(ford, runs):
    brief = ford.tweak({"max_rounds": 4, "targets": {"rounds": [1, 2.5]}})
    tuned = bf.tune(brief, {"max_rounds": (1, 4)}, n=8, bands=["expert", "greedy", "trained"])
    assert (tuned.verdict, tuned.changes) == ("met", {"max_rounds": 2})
    searched = [(each.max_rounds, built_in_name(run.bots)) for each, run in runs if run.seed == 0]
    assert searched == [(4, "greedy"), (3, "greedy"), (2, "greedy"), (2, "trained"), (2, "expert")]
    assert runs[3][1].bots.start.design == brief
    assert list(tuned.trials.index[2:]) == [(2, "greedy"), (2, "trained"), (2, "expert")]
    assert list(tuned.check.index.unique("band")) == ["greedy", "trained", "expert"]
    assert repr(tuned).startswith("Targets met for casual, trained and expert players.")
    assert "not that of the training" in repr(tuned)
    assert [each.get_text() for each in bf.plots.tune(tuned).texts][1] == "2.0, met"


def test_the_search_goes_on_until_every_band_is_content(jaw_worm):
    easy = jaw_worm.tweak({"targets": {"health_left": [1, 8]}})
    knobs = {"heroes.ironclad.health": range(8, 12, 3)}
    assert bf.tune(easy, knobs, n=40, bands=["random"]).changes == {}
    tuned = bf.tune(easy, knobs, n=40, bands=["random", "greedy"])
    assert list(tuned.trials.loc[0, "verdict"]) == ["met", "missed"]
    assert (tuned.verdict, tuned.changes) == ("met", {"heroes.ironclad.health": 8})


def test_one_change_must_meet_the_targets_of_each_scenario(ford, ruins):
    maps = [
        each.tweak({"max_rounds": 4, "targets": {"rounds": [1, most]}})
        for each, most in ((ford, 9), (ruins, 1.5))
    ]
    tuned = bf.tune(maps, {"max_rounds": (1, 4)}, n=4)
    assert (tuned.verdict, tuned.design) == ("met", [m.tweak({"max_rounds": 1}) for m in maps])
    assert repr(tuned).startswith("Targets met in every scenario.")
    assert "Round limit 4 -> 1." in repr(tuned)
    assert list(tuned.trials.loc[ruins.title, "verdict"]) == ["missed"] * 3 + ["met"]
    assert tuned.check.index.equals(tuned.second_check.index)
    assert len(bf.plots.tune(tuned).get_yticklabels()) == 2
    assert f"They are missed in {ruins.title}." in repr(bf.tune(maps, {"max_rounds": (3, 4)}, n=4))
    with pytest.raises(bf.BattleForgeError, match="max_rounds is 4 in Hold the Ford and"):
        bf.tune([maps[0], ruins], {"max_rounds": (1, 4)})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bands": "expert"}, "list one or more"),
        ({"bands": ["expret"]}, "Its bands are novice, greedy"),
        ({"bands": ["expert"], "bots": "search"}, "Leave one of them out"),
        ({"bands": ["greedy", "expert"], "n": 200_000}, "allow_large=True"),
        ({"retrain": True}, "needs bots that learn"),
    ],
)
def test_bad_players_are_refused_before_any_match(ford, options, message, runs):
    with pytest.raises(bf.BattleForgeError, match=message):
        bf.tune(ford, {"max_rounds": (1, 9)}, **options)
    assert not runs


def test_a_knob_starts_from_the_value_in_force(ford, jaw_worm, dungeon):
    def current(design, path):
        return SearchSpace(Suite.of("tune", design), {path: (0, 1)}).ranges[0].current

    assert (
        current(ford, "units.w2.health") == current(ford, "catalog.archetypes.striker.health") == 8
    )
    assert current(ford, "abilities.heal.effects.0.value") == 5
    assert (
        current(jaw_worm.tweak({"heroes.ironclad.deck.bash": None}), "heroes.ironclad.deck.bash")
        == 0
    )
    assert SearchSpace(Suite.of("tune", dungeon), {"economy.loss_fraction": (0.1, 0.3)}).count == 21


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

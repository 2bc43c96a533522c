"""Studies whose bots learn each variant."""

import pytest

import battleforge as bf
from battleforge.analysis.training import trainer

ATTACK = "archetypes.striker.attack"
NERF = {ATTACK: 4}
EFFORT = 0.001


@pytest.fixture
def trainings(monkeypatch):
    """Each design that is trained for, with the one that it starts from. All are made quick."""
    found, learn = [], trainer._learn

    def noting(design, seed, effort, start, means):
        found.append((design, start and start.design))
        return learn(design, seed, min(effort, EFFORT), start, means)

    monkeypatch.setattr(trainer, "_learn", noting)
    monkeypatch.setattr(trainer, "_remembered", {})
    return found


def test_a_training_keeps_its_habits_unless_it_is_retrained(ford, trainings):
    nerfed, bots = ford.tweak(NERF), bf.train(ford, effort=EFFORT)
    table = bf.compare(ford, nerfed, 40, bots=bots)
    assert trainings == [(ford, None)]
    assert "kept the habits that they learnt on Hold the Ford" in repr(table)
    table = bf.compare(ford, nerfed, 40, bots=bots, retrain=True)
    assert trainings[1:] == [(ford, ford), (nerfed, ford)]
    for column, design in (("before", ford), ("after", nerfed)):
        players = bf.train(design, effort=EFFORT, start=bots)
        assert list(table[column]) == list(bf.simulate(design, 40, 0, players).summary()["value"])
    for text in (repr(table), table.patch_notes()):
        assert "retrained for each variant" in text
        assert "not that of the training" in text


def test_further_practice_is_not_taken_for_the_effect_of_a_patch(ford, trainings):
    unused = {"terrain.lava": {"symbol": "!"}}
    assert not bf.compare(ford, unused, 100, bots="trained", retrain=True)["change"].any()
    assert len(trainings) == 3


def test_the_name_alone_trains_each_from_scratch(ford, trainings):
    assert "from scratch" in repr(bf.sweep(ford, {ATTACK: [4, 5]}, 4, bots="trained"))
    assert trainings == [(ford.tweak(NERF), None), (ford, None)]


@pytest.mark.parametrize("bots", ["trained", "expert:2", {"wardens": "trained"}])
def test_a_name_is_retrained_from_the_design_that_was_given(ford, trainings, bots):
    table = bf.sweep(ford, {ATTACK: [4]}, 2, bots=bots, retrain=True)
    assert trainings == [(ford, None), (ford.tweak(NERF), ford)]
    assert "retrained for each variant" in repr(table)


def test_each_scenario_is_retrained_from_its_own_training(folder, trainings):
    maps = ford, clearing = bf.load("ford.toml"), bf.load("clearing.toml")
    bots = bf.train(ford, effort=EFFORT)
    standard = bf.load("standard.toml")
    bf.studies.catalog_patch(standard, NERF, 2, 0, bots, scenarios=maps, retrain=True)
    assert {*trainings} == {
        *((each, None) for each in (ford, clearing)),
        *((version, each) for each in maps for version in (each, each.tweak(NERF))),
    }


def test_a_tuning_retrains_in_its_search_and_is_checked_from_scratch(ford, trainings):
    brief = ford.tweak({"max_rounds": 2, "targets": {"rounds": [0, 1.5]}})
    tuned = bf.tune(brief, {"max_rounds": (1, 2)}, 2, bots="trained", retrain=True)
    assert trainings == [(brief, None), (brief, brief), (tuned.design, brief), (tuned.design, None)]
    assert "the check trained them from scratch" in repr(tuned)


def test_the_sweep_of_a_draft_starts_from_its_first_playable_variant(ford, trainings):
    draft = ford.tweak({"max_rounds": 0})
    bf.sweep(draft, {"max_rounds": [0, 5, 6]}, 2, bots="trained", retrain=True)
    five, six = (ford.tweak({"max_rounds": each}) for each in (5, 6))
    assert trainings == [(five, None), (five, five), (six, five)]


def test_bad_or_very_long_retraining_is_refused_before_any_is_done(ford, trainings):
    for options, message in (
        ({"retrain": True}, "needs bots that learn"),
        ({"retrain": "yes", "bots": "trained"}, "True or False"),
        ({"retrain": True, "bots": "trained"}, "allow_large=True"),
    ):
        with pytest.raises(bf.BattleForgeError, match=message):
            bf.sweep(ford, {"max_rounds": range(1, 2_000)}, 2, **options)
    assert not trainings

"""`bf.train`, and the bots that come of it."""

import _thread
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import battleforge as bf
from battleforge.analysis.tactics.arena import ScenarioArena
from battleforge.analysis.training import trainer
from battleforge.core.frozen import FrozenDict
from battleforge.core.styles import Learnt, Mix
from battleforge.tactics.simulator.runner import Player, Simulator
from benchmarks.strength import duel
from tests.support import FIXTURES, plain_bot

BRIEF = 0.02


@pytest.fixture
def forgetful(monkeypatch):
    monkeypatch.setattr(trainer, "MOST_REMEMBERED", 0)
    monkeypatch.setattr(trainer, "_remembered", {})


@pytest.fixture(scope="module")
def taught(clearing):
    return bf.train(clearing, effort=0.15)


@pytest.fixture(scope="module")
def gate():
    return bf.load(FIXTURES / "the-gate.toml")


def test_it_beats_greedy(clearing, taught):
    assert duel([clearing], taught, "greedy", 300) > 0.65


def test_it_learns_a_level_and_leaves_its_enemy_alone(gate):
    hard = gate.tweak({"teams.garrison.goals.1.survive": 5})
    training = bf.train(hard, effort=0.15)
    usual, learnt = (bf.simulate(hard, 2_000, bots=bots) for bots in ("greedy", training))
    assert learnt.bots["garrison"] == "behaviour v1"
    assert [*training.gains.index] == ["company"]
    wins = "win_share.company"
    assert learnt.summary()["low"][wins] > usual.summary()["high"][wins]
    with pytest.raises(bf.BattleForgeError, match="garrison has a behaviour, so no bot is trained"):
        bf.simulate(gate, 2, bots={"garrison": "trained"})


def test_a_seed_repeats_on_any_threads_or_executor(ruins, forgetful):
    alone = bf.train(ruins, 3, BRIEF, threads=1)
    with ThreadPoolExecutor(2) as pool:
        others = [bf.train(ruins, 3, BRIEF, threads=3), bf.train(ruins, 3, BRIEF, executor=pool)]
    for other in others:
        assert other is not alone
        assert other == alone
        assert_frame_equal(other.styles, alone.styles)
    assert bf.train(ruins, 4, BRIEF)._learnt != alone._learnt


def test_it_is_remembered_whatever_the_design_is_called(ford, monkeypatch):
    training = bf.train(ford, effort=BRIEF)
    monkeypatch.setattr(ScenarioArena, "play", None)
    assert bf.train(ford, effort=BRIEF) == training
    renamed = ford.tweak({"name": "Another", "targets.rounds": [1, 9]})
    assert bf.train(renamed, effort=BRIEF) == training
    assert bf.train(renamed, effort=BRIEF).design.title == "Another"


def test_the_names_are_short_for_the_usual_training(ford, brief_training):
    training = bf.train(ford)
    for name, version, bot in (("trained", 1, training), ("expert:20", 2, training.expert(20))):
        named, given = (bf.simulate(ford, 20, bots=each) for each in (name, bot))
        assert_frame_equal(named.units, given.units)
        assert set(named.bots.values()) == set(given.bots.values()) == {f"{name} v{version}"}


def test_results_name_a_training_that_is_not_the_usual(ford):
    bots = bf.simulate(ford, 2, bots={"raiders": bf.train(ford, 2, BRIEF)}).bots
    assert bots == {"wardens": "greedy v3", "raiders": "trained v1 (seed 2, effort 0.02)"}


def test_the_effort_counts_the_matches_and_a_near_pool_saves_some(ford):
    usual = trainer.training_matches(ford, {"wardens": "trained"})
    assert usual <= 100_000
    little, more = (bf.train(ford, effort=effort) for effort in (BRIEF, 2 * BRIEF))
    assert little.matches == pytest.approx(BRIEF * usual, rel=0.3)
    assert more.matches == pytest.approx(2 * little.matches, rel=0.3)
    patched = ford.tweak({"archetypes.striker.attack": 4})
    assert bf.train(patched, effort=2 * BRIEF, start=more).matches < 0.7 * more.matches


def test_a_pool_carries_over_to_a_near_design(clearing, taught):
    patched = clearing.tweak({"archetypes.scout.health": 7})
    assert duel([patched], bf.train(patched, effort=0.005, start=taught), "greedy", 300) > 0.6


def test_it_plays_a_design_with_other_units_and_pickles(taught, ruins):
    results = bf.simulate(ruins, 4, bots=pickle.loads(pickle.dumps(taught)).expert(20))
    assert results.replay(3).is_over


def test_it_keeps_one_style_through_a_match_against_a_function(ford):
    training = bf.train(ford, effort=BRIEF)
    assert bf.simulate(ford, 2, bots={"wardens": training, "raiders": plain_bot}).replay(1).is_over


def test_each_match_picks_a_style_by_its_share(clearing):
    idle = FrozenDict({("abilities", "heal"): -30.0})
    learnt = Learnt((Mix((FrozenDict(), idle), (0.7, 0.3)), Mix()))
    simulator = Simulator(clearing, [Player("trained", 0, learnt), "greedy"])
    batch = simulator.play_matches(np.arange(400, dtype=np.uint64), np.zeros(400, np.int8))
    healed = batch.units["healing"][:, :4].sum(axis=1) > 0
    assert healed.mean() == pytest.approx(0.7, abs=0.08)


def test_it_shows_its_styles_and_what_is_left_to_gain(taught):
    assert taught.styles.groupby("team")["share"].sum().tolist() == pytest.approx([1, 1])
    assert (taught.gains["gain_low"] < taught.gains["gain_high"]).all()
    for text in (repr(taught), taught._repr_html_()):
        assert "wins by defeating every enemy" in text
        assert "could still gain" in text


def test_an_interrupt_stops_it_and_nothing_half_done_is_remembered(ford, monkeypatch, forgetful):
    play, calls = ScenarioArena.play, []

    def interrupting(*arguments):
        calls.append(1)
        if len(calls) == 3:
            _thread.interrupt_main()
        return play(*arguments)

    monkeypatch.setattr(trainer, "MOST_REMEMBERED", 9)
    monkeypatch.setattr(ScenarioArena, "play", interrupting)
    with pytest.raises(KeyboardInterrupt):
        bf.simulate(ford, 10, bots="trained", threads=1)
    assert len(calls) < 30
    assert not trainer._remembered


def test_a_study_counts_the_training_of_each_variant(ford):
    with pytest.raises(bf.BattleForgeError, match="allow_large"):
        bf.sweep(ford, {"max_rounds": range(10, 900)}, n=2, bots="trained")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"effort": 0}, "effort must be a number from 0.001"),
        ({"effort": "high"}, "effort must be a number"),
        ({"effort": float("nan")}, "effort must be a number"),
        ({"seed": -1}, "seed"),
        ({"start": "ford"}, r"start=bf.train\(design\)"),
        ({"threads": 0}, "threads"),
        ({"executor": 4}, "executor must be"),
    ],
)
def test_a_bad_argument_says_what_is_allowed(ford, arguments, message):
    with pytest.raises(bf.BattleForgeError, match=message):
        bf.train(ford, **arguments)


def test_what_cannot_be_trained_says_why(ford, dungeon, gate):
    for design, message in (
        ("ford", r'bf.train\(bf.load\("ford"\)\)'),
        (gate.tweak({"teams.company.behaviour": "rush"}), "nobody to train"),
        (ford.tweak({"max_rounds": 0}), "max_rounds"),
    ):
        with pytest.raises(bf.BattleForgeError, match=message):
            bf.train(design)
    with pytest.raises(bf.BattleForgeError, match="this game has no bot 'expert'"):
        bf.simulate(dungeon, 1, bots="expert")

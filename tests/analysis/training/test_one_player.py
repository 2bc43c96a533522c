"""Training in a game for one player, with the dungeon as the example."""

import pytest

import battleforge as bf
from battleforge.analysis.engines.engine import Run, engine_for
from battleforge.analysis.training import trainer
from battleforge.analysis.training.arena import arena_for

BRIEF = 0.1


@pytest.fixture
def short(dungeon):
    return dungeon.tweak({"cycles": 3})


def test_it_finds_one_style_and_speaks_of_no_rival(short):
    training = bf.train(short, effort=BRIEF)
    assert list(training.styles.index) == [("dungeon", 1)]
    assert list(training.gains.index) == ["dungeon"]
    assert not training._learnt.value
    text = repr(training)
    assert "more practice" in text
    assert not any(word in text for word in ("Each team", "picked", "reply", "beat"))


def test_the_threads_change_nothing_and_the_seed_does(short, monkeypatch):
    def learnt(seed, threads):
        monkeypatch.setattr(trainer, "_remembered", {})
        return bf.train(short, seed, BRIEF, threads=threads)._learnt

    assert learnt(1, 1) == learnt(1, 3) != learnt(2, 1)


def test_a_slow_design_trains_in_fewer_matches_and_its_engine_counts_them(short, dungeon):
    def expected(design):
        return trainer.training_matches(design, {"dungeon": "trained"})

    assert bf.train(short, effort=2 * BRIEF).matches == pytest.approx(
        2 * BRIEF * expected(short), rel=0.3
    )
    assert expected(dungeon.tweak({"cycles": 300, "max_rooms": 40})) < expected(short) / 5
    seconds = {
        bot: engine_for(dungeon, Run(1, 0, bot, details=False)).effort.training_seconds
        for bot in ("greedy", "trained")
    }
    assert seconds["greedy"] == 0 < seconds["trained"] < 15


def test_results_name_the_training_and_replay_its_matches(short):
    results = bf.simulate(short, 3, bots=bf.train(short, 2, BRIEF))
    assert results.bots == {"dungeon": "trained v1 (seed 2, effort 0.1)"}
    assert [results.replay(at).gold for at in range(3)] == list(results.matches["gold"])


def test_a_study_can_retrain_for_each_variant(short):
    patched = short.tweak({"monsters.goblin.cost": 900})
    table = bf.compare(short, patched, 4, bots=bf.train(short, effort=BRIEF), retrain=True)
    assert "retrained for each variant" in repr(table)


def test_a_training_serves_only_its_own_game(short, ford):
    training = bf.train(short, effort=BRIEF)
    with pytest.raises(bf.BattleForgeError, match="is of another game"):
        bf.simulate(ford, 2, bots=training)
    with pytest.raises(bf.BattleForgeError, match="is of another game"):
        bf.train(ford, start=training)
    with pytest.raises(bf.BattleForgeError, match="this game has no bot 'expert'"):
        bf.simulate(short, 2, bots=training.expert())


def test_an_error_in_a_designers_function_ends_the_training(short):
    bf.raid.register_trap("pit", cost=1, defense=lambda party, room: 1 // 0)
    broken = short.tweak({"registered": ["pit"]})
    assert ("trap", "pit") in arena_for(broken).traits[0]
    with pytest.raises(bf.BattleForgeError, match="The defense of pit failed"):
        bf.train(broken, effort=BRIEF)


def test_skill_has_three_bands_and_tells_what_differs_where_the_wins_do_not(dungeon):
    table = bf.studies.skill(dungeon.tweak({"party.increment": 8}), 60)
    assert list(table.index.unique("band")) == ["novice", "greedy", "trained"]
    assert "at every level of skill; skill shows in raids repelled: " in table.headline
    assert "More practice gains" in repr(table)
    assert "xpert" not in repr(table)
    notes = [text.get_text() for text in bf.plots.skill(table).texts]
    assert sum(note.startswith("raids repelled: ") for note in notes) == 3


def test_check_still_takes_the_bots_that_are_no_longer_bands(short):
    design = short.tweak({"targets": {"raids_repelled": [2, 3]}})
    table = bf.studies.check(design, 4, bands=["trained", "search", "random"])
    assert list(table.index.unique("band")) == ["random", "search", "trained"]

"""`check` says for which players a target is met."""

import pytest
from typer.testing import CliRunner

import battleforge as bf
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.studies.band_runs import Bands
from battleforge.analysis.training import trainer
from battleforge.cli import app
from tests.analysis.skill.test_ladder import AS_RED, duel

WINS = "win_share.red"


def aimed(low, high, **more):
    """Sensible players strike at once, and so each team wins half."""
    return duel().tweak({"targets": {WINS: [low, high], **more}})


def test_a_target_that_stronger_players_miss_is_never_a_bare_met():
    table = bf.studies.check(aimed(0.9, 1, rounds=[0, 9]), 100, bots=AS_RED)
    assert list(table.index) == [WINS, "rounds"]
    assert list(table["verdict"]) == ["met", "met"]
    assert list(table["missed_for"]) == ["trained, expert", ""]
    assert list(table.by_band["verdict"].xs(WINS, level="metric")) == ["missed"] * 2
    assert "met, but missed for trained and expert players" in repr(table)
    assert "Overall: met for the chosen bots; missed for trained and expert players." in repr(table)
    notes = [text.get_text().partition(":")[0] for text in bf.plots.check(table).texts]
    assert notes[:2] == ["met for the chosen bots", "missed for trained players"]
    assert [note.split()[0] for note in notes[2:]] == ["missed", "met", "met", "met"]
    assert "but missed for trained" in bf.plots.check(table.head(1)).texts[0].get_text()


def test_nobody_is_trained_where_no_target_is_met_or_nobody_plays(monkeypatch):
    monkeypatch.setattr(trainer, "_trained", None)
    assert bf.studies.check(aimed(0.9, 1), 100).by_band.empty
    rushing = {f"teams.{team}.behaviour": "rush" for team in ("red", "blue")}
    assert bf.studies.check(aimed(0, 1).tweak(rushing), 20).by_band.empty
    table = bf.studies.check(aimed(0, 1).tweak(rushing), 20, bands=["trained"])
    assert list(table["verdict"]) == ["met"]


def test_every_stronger_band_is_asked():
    table = bf.studies.check(aimed(0, 1), 20, bots="novice")
    assert list(table.by_band.index.unique("band")) == ["greedy", "trained", "expert"]


def test_an_expert_is_asked_on_top_of_the_training_that_was_given():
    design = aimed(0, 1)
    table = bf.studies.check(design, 20, bots=bf.train(design, 5, 0.01))
    (bot,) = table.by_band["bot"]
    assert (bot.startswith("expert"), "seed 5" in bot) == (True, True)


def test_chosen_bands_each_get_a_verdict(jaw_worm):
    design = aimed(0.35, 0.65)
    table = bf.studies.check(design, 200, bands=["expert", "casual", "trained", "greedy"])
    assert list(table.index) == [(band, WINS) for band in ("greedy", "trained", "expert")]
    assert list(table["matches"]) == [200, 200, 20]
    assert "met for casual and trained players; unclear for expert players" in repr(table)
    assert len(bf.plots.check(table).texts) == 3
    both = bf.studies.check([design, jaw_worm], 20, bands=["greedy"])
    assert both.index.names == ["design", "band", "metric"]
    assert "has no targets" in repr(both)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bands": "trained"}, "list one or more"),
        ({"bands": []}, "list one or more"),
        ({"bands": ["traned"]}, "Its bands are novice, greedy, trained and expert"),
        ({"bands": [["trained"]]}, "has no band"),
        ({"bands": ["trained"], "bots": "random"}, "Leave one of them out"),
    ],
)
def test_bad_bands_are_refused(options, message):
    with pytest.raises(bf.BattleForgeError, match=message):
        bf.studies.check(duel(), **options)


def test_every_band_meets_the_same_enemy():
    level = duel().tweak({"teams.red.behaviour": "rush"})
    for bots, enemy in (("greedy", "behaviour"), ({"red": "random"}, "random")):
        bands = Bands.of(StudyRunner(0, bots), level, 20)
        for band in bands.names:
            names = bands.runner_of(band).engine(level).bot_names
            assert (names["red"].split()[0], names["blue"].split()[0]) == (enemy, band)


def test_the_command_fails_only_for_the_players_that_it_was_told_to_hold(tmp_path):
    # Random players let some matches run out, and no others do.
    path = str(bf.save(duel().tweak({"targets.undecided": [0.02, 1]}), tmp_path / "duel.toml"))

    def run(*options):
        result = CliRunner().invoke(app, ["check", path, "-n", "400", *options])
        return result.exit_code, result.output.splitlines()[0].removeprefix(f"{path}: ")

    code, line = run("--bots", "random")
    assert code == 0
    assert line.startswith("passes (met for the chosen bots; missed for trained players")
    assert run("--bands", "greedy, trained") == (1, "FAILS (missed for casual and trained players)")
    assert run("--bands", "greedy,best")[0] == run("--bands", "")[0] == 2

import pytest
from matplotlib import pyplot

import battleforge as bf
from battleforge.analysis.running import progress
from battleforge.analysis.skill.ladder import SCORE
from battleforge.reports.plots.skill_plots import warnings
from benchmarks.ladder import false_note_rate
from tests.support import MARKUP, arena, unit


def duel(**changes):
    """Each falls to one blow, so the match goes to the first who chooses to strike."""
    stats = {"archetypes__scout__health": [1, 1], "max_rounds": 2}
    return arena(
        [unit("r1", "scout", 0, 0)], [unit("b1", "scout", 1, 0)], [".."], **stats | changes
    )


def striking(when, name):
    def bot(match, rng):
        return match.legal_actions()[0] if when(match) else "end"

    bot.__name__ = name
    return bot


IDLE = striking(lambda match: False, "idle")
EAGER = striking(lambda match: True, "eager")
SECOND = striking(lambda match: match.active_team != match.first, "second")
AS_RED = striking(lambda match: match.active_team == "red", "as_red")
AS_BLUE = striking(lambda match: match.active_team == "blue", MARKUP)


def test_it_gives_each_levels_metrics_and_its_score(clearing):
    ladder = bf.studies.skill_ladder(clearing, n=20, seed=2)
    assert list(ladder.index.unique("bot")) == ["random v2", "greedy v3", "search v2"]
    own = ladder.loc["greedy v3", ["value", "low", "high"]].drop(SCORE)
    assert own.equals(bf.simulate(clearing, 20, 2).summary())
    assert SCORE not in ladder.loc["random v2"].index
    assert list(ladder.xs(SCORE, level="metric")["note"]) == ["beats random v2", "beats greedy v3"]
    assert set(ladder["matches"]) == {20}


def test_an_undecided_match_counts_as_half_and_the_bots_swap_teams():
    ladder = bf.studies.skill_ladder(duel(), 40, bots=[IDLE, IDLE, AS_RED, IDLE])
    scores = ladder.xs(SCORE, level="metric")
    assert scores["value"].to_dict() == {
        "idle (level 2)": 0.5,
        "as_red": 0.75,
        "idle (level 4)": 0.25,
    }
    assert list(scores["note"]) == ["is close to idle", "beats idle (level 2)", "loses to as_red"]
    assert (scores["low"] < scores["value"]).all()


def test_it_warns_where_the_favoured_team_changes_with_the_bot():
    ladder = bf.studies.skill_ladder(duel(), 40, bots=[IDLE, AS_BLUE, AS_RED])
    assert ladder["note"]["as_red", "win_share.red"].startswith("warning: favoured")
    assert ladder["note"][MARKUP, "win_share.blue"] == "warning: favoured, not with as_red"
    assert warnings(ladder) == [
        "The favoured team changes with the bot: "
        f"team red wins 0% with {MARKUP} and 100% with as_red."
    ]
    figure, ax = pyplot.subplots()
    assert bf.plots.skill_ladder(ladder, ax=ax) is ax
    figure.canvas.draw()
    assert [bar.get_width() for bar in ax.patches] == [1, 0, 0, 0, 0, 1, 0, 1, 0]
    assert any("favoured team changes" in text.get_text() for text in ax.texts)


def test_it_warns_where_the_same_team_is_favoured_far_more():
    def mostly_red(match, rng):
        return (AS_BLUE if match.seed % 4 == 0 else AS_RED)(match, rng)

    ladder = bf.studies.skill_ladder(duel(), 200, bots=[mostly_red, AS_RED])
    notes = list(ladder["note"].xs("win_share.red", level="metric"))
    assert notes == ["favoured", "warning: favoured, far less with mostly_red"]
    assert warnings(ladder)[0].startswith("The size of the lead changes with the bot")


def test_it_warns_where_beginning_pays_with_one_bot_only():
    [warning] = warnings(bf.studies.skill_ladder(duel(), 40, bots=[SECOND, EAGER]))
    assert warning.endswith("the team that begins wins 0% with second and 100% with eager.")


def test_it_is_quiet_where_the_bots_agree_or_the_matches_are_too_few():
    lopsided = duel(first="blue")
    ladder = bf.studies.skill_ladder(lopsided, 40, bots=[IDLE, EAGER, "greedy"])
    assert (ladder["note"]["greedy v3", "win_share.blue"], warnings(ladder)) == ("favoured", [])
    assert warnings(bf.studies.skill_ladder(duel(), 2, bots=[AS_BLUE, AS_RED])) == []


def test_a_fair_game_seldom_gets_any_note():
    assert false_note_rate(60) <= 0.1  # it would be a third, with each note judged on its own


def test_a_score_that_only_just_leaves_out_a_half_is_not_called_a_win():
    ladder = bf.studies.skill_ladder(duel(), 4, bots=[IDLE, EAGER])
    assert ladder["low"]["eager", SCORE] > 0.5
    assert ladder["note"]["eager", SCORE] == "is close to idle"


def test_a_game_with_one_seat_compares_the_levels_on_the_same_seeds(jaw_worm, dungeon):
    hard = jaw_worm.tweak({f"heroes.{jaw_worm.hero}.health": 12})
    ladder = bf.studies.skill_ladder(hard, 60, bots=["random", "greedy"])
    gain = ladder["value"].xs("win_share.hero", level="metric").diff().iloc[-1]
    assert ladder["value"]["greedy v2", SCORE] == pytest.approx(0.5 + gain / 2)
    assert gain > 0
    ladder = bf.studies.skill_ladder(dungeon.tweak({"cycles": 2}), 5)
    assert list(ladder.index.unique("bot")) == ["random v1", "greedy v1", "search v1"]
    assert bf.plots.skill_ladder(ladder).has_data()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"bots": "search"}, "list two or more"),
        ({"bots": ["greedy"]}, "list two or more"),
        ({"bots": ["greedy", {"red": "search"}]}, "level 2 must be one bot"),
        ({"bots": ["greedy", "serch"], "n": 10**7}, "Did you mean 'search'"),
        ({"n": 0}, "n must be"),
        ({"design": "ford"}, "takes a design"),
    ],
)
def test_bad_input_is_refused_before_any_match(clearing, arguments, words):
    with pytest.raises(bf.BattleForgeError, match=words):
        bf.studies.skill_ladder(**{"design": clearing} | arguments)


def test_each_progress_bar_says_who_is_playing(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    bf.studies.skill_ladder(duel(), 2, bots=[IDLE, "greedy"])
    shown = capsys.readouterr().err
    assert all(f"Skill ladder, {who}:" in shown for who in ("greedy v3", "greedy v3 as blue"))

"""What every game must do, through the public functions alone."""

import asyncio
import pickle
from random import Random
from typing import NamedTuple

import pandas as pd
import pytest
from typer.testing import CliRunner

import battleforge as bf
from battleforge.analysis.running import forecast
from battleforge.cli import app
from battleforge.core.protocols import Design, Match
from battleforge.widgets.match_view import MatchView
from tests.support import FIXTURES, MARKUP, edit
from tests.widgets.designer import Designer, words


class Game(NamedTuple):
    file: str
    knob: str  # a number that must not be negative
    value: int  # for it, which changes the results


GAMES = [
    Game("ford.toml", "max_rounds", 4),
    Game("jaw-worm.toml", "enemies.jaw_worm.health", 14),
    Game("brief-run.toml", "max_rounds", 2),
    Game("starter-dungeon.toml", "cycles", 4),
]


@pytest.fixture(params=GAMES, ids=lambda game: game.file)
def game(request, folder):
    return request.param


@pytest.fixture
def design(game):
    return bf.load(game.file)


def first_action(match, rng):
    return match.legal_actions()[-1]


def test_a_design_is_an_immutable_value(game, design):
    assert isinstance(design, Design)
    assert design.validate() == []
    changed = design.tweak({game.knob: game.value})
    assert design == bf.load(FIXTURES / game.file) != changed
    assert (design.is_tweaked, changed.is_tweaked) == (False, True)
    design.start()
    assert {pickle.loads(pickle.dumps(design))} == {design}
    assert design._repr_mimebundle_()[0]["image/png"].startswith(b"\x89PNG")
    with pytest.raises(bf.FileFormatError, match=f"Did you mean '{game.knob}'"):
        design.tweak({game.knob + "x": 1})


def test_a_draft_may_be_wrong_and_only_playing_refuses_it(game, design):
    draft = bf.load(bf.save(design.tweak({game.knob: -1}), "draft.toml"))
    (problem,) = draft.validate()
    assert (problem.rule, problem.values["path"]) == ("out_of_range", game.knob)
    assert problem.message in Designer(bf.edit(draft)).panel
    for refuse in (type(draft).start, bf.simulate, bf.report, bf.play):
        with pytest.raises(bf.InvalidDesignError):
            refuse(draft)
    assert CliRunner().invoke(app, ["validate", "draft.toml"]).exit_code == 1


def test_saving_changes_one_line_and_keeps_comments(game, folder):
    path = folder / game.file
    edit(path, "\nid =", "\n# mine\nid =")
    before = path.read_text()
    assert bf.save(bf.load(path), path).read_text() == before
    changed = bf.load(path).tweak({game.knob: game.value})
    after = bf.save(changed, path).read_text()
    assert sum(a != b for a, b in zip(before.split("\n"), after.split("\n"), strict=True)) == 1
    assert bf.load(path) == changed
    afresh = type(changed).from_data(changed.to_data(), "")
    assert bf.load(bf.save(afresh, "afresh.toml")) == changed


@pytest.mark.parametrize("seed", range(3))
def test_random_play_keeps_to_the_protocol(design, seed):
    rng, match = Random(seed), design.start(seed=seed)
    assert isinstance(match, Match)
    while not match.is_complete and len(match.history) < 150:
        actions, before = match.legal_actions(), pickle.dumps(match.log)
        assert len(set(map(str, actions))) == len(actions) > 0
        assert match.active_team in design.team_ids
        with pytest.raises(bf.IllegalActionError):
            match.apply("dance")
        action = rng.choice(actions)
        after = match.apply(action)
        assert after == match.apply(str(action))
        assert after.history == (*match.history, action)
        assert len(after.log) == len(after.history)
        assert pickle.dumps(match.log) == before
        match = after
    assert bool(match.legal_actions()) != match.is_over
    assert bf.load(bf.save(match, "match.json")) == match
    with pytest.raises(AttributeError):
        match.seed = 1


@pytest.mark.parametrize("bot", ["greedy", "random", first_action])
def test_a_run_repeats_and_its_matches_replay(design, bot):
    results = bf.simulate(design, 6, seed=3, bots=bot)
    pd.testing.assert_frame_equal(
        bf.simulate(design, 4, seed=3, bots=bot, threads=1, units=False).matches,
        results.matches[:4],
    )
    assert list(results.matches)[:6] == ["seed", "first", "winner", "reason", "rounds", "actions"]
    summary = results.summary()
    assert list(summary.index) == list(design.metrics)
    assert summary["value"].iloc[:3].sum() == pytest.approx(1)
    assert set(results.summary(by="first").index.unique("first")) <= set(design.starters)
    for index in (0, 5):
        row, match = results.matches.iloc[index], results.replay(index)
        assert match.is_complete
        assert (match.seed, match.first, len(match.history)) == tuple(
            row[["seed", "first", "actions"]]
        )
        assert match.winner == (None if pd.isna(row["winner"]) else row["winner"])


def test_an_illegal_action_from_a_bot_is_an_error(design):
    with pytest.raises(bf.IllegalActionError, match=r"The bot <lambda>.*chose badly"):
        bf.simulate(design, 1, bots=lambda match, rng: "dance")


def test_the_report_judges_targets_and_keeps_text_as_text(game, design, monkeypatch):
    monkeypatch.setattr("battleforge.analysis.findings.remedies.LEAST_SECONDS", 0)  # a short search
    changes = {"name": MARKUP, "targets.rounds": [0, 1000], "targets.undecided": [0.99, 1]}
    html = bf.report(design.tweak(changes), n=20).save("page.html").read_text(encoding="utf-8")
    assert "<img/src" not in html
    assert "&lt;img/src" in html
    assert 'class="pill met"' in html
    assert 'class="pill missed"' in html


def test_compare_is_two_simulations_and_their_paired_change(game, design):
    changed = design.tweak({game.knob: game.value})
    table = bf.compare(design, changed, n=20, seed=2)
    for name, version in (("before", design), ("after", changed)):
        summary = bf.simulate(version, 20, 2).summary()
        assert list(table.index) == list(summary.index)
        found = table[[name, f"{name}_low", f"{name}_high"]].to_numpy()
        assert found == pytest.approx(summary.to_numpy(), nan_ok=True)
    assert list(table["change"]) == pytest.approx(list(table["after"] - table["before"]))
    assert table["change"].any()
    assert table.differences[["path", "after"]].to_numpy().tolist() == [[game.knob, game.value]]


def test_a_sweep_has_a_row_for_each_value_and_says_why_one_is_invalid(game, design):
    table = bf.sweep(design, {game.knob: [-1, game.value, "many"]}, n=10, seed=2)
    expected = bf.simulate(design.tweak({game.knob: game.value}), 10, 2).summary()["value"]
    assert list(table[game.knob]) == [-1, game.value, "many"]
    assert table.loc[1, expected.index].tolist() == pytest.approx(expected.tolist(), nan_ok=True)
    assert ["is -1" in table["problem"][0], table["problem"][1]] == [True, ""]
    assert "expected a whole number" in table["problem"][2]
    assert table["rounds"].isna().tolist() == [True, False, True]


def test_sensitivity_moves_each_number_both_ways_and_ranks_them(game, design):
    design = design.tweak({game.knob: game.value})
    table = bf.studies.sensitivity(design, n=4, metric="rounds")
    swing = table[["down", "up"]].abs().max(axis=1)
    assert swing[table["quirk"] == ""].dropna().is_monotonic_decreasing  # a quirk is not ranked
    down = bf.compare(design, design.tweak({game.knob: game.value - 1}), n=4)
    assert table.loc[game.knob, "down"] == down.loc["rounds", "change"]
    assert len(table) > 15
    assert table["label"].is_unique


def test_check_and_tune_follow_the_targets(game, design):
    design = design.tweak({"targets": {"rounds": [0, 1.5]}, game.knob: game.value})
    assert list(bf.studies.check(design, n=20)["verdict"]) == ["missed"]
    tuned = bf.tune(design, {game.knob: (0, game.value)}, n=10)
    assert (tuned.verdict, list(tuned.changes)) == ("met", [game.knob])
    assert tuned.design == design.tweak(tuned.changes)
    assert list(bf.studies.check(tuned.design, n=100, seed=9)["verdict"]) == ["met"]


def test_the_command_simulates_it(game):
    result = CliRunner().invoke(app, ["simulate", game.file, "-n", "10", "--bots", "random"])
    assert (result.exit_code, "win_share." in result.output) == (0, True)


def test_a_replay_can_be_stepped_taken_over_saved_and_resumed(design):
    end = bf.simulate(design.tweak({"name": MARKUP}), 1).replay(0)
    view = bf.play(end)
    me = Designer(view)
    assert (view.is_replay, view.match.history) == (True, ())
    me.press("Next", "Save", "Take over from here")
    assert (view.is_replay, view.match.history) == (False, end.history[:1])
    me.press("Resume")
    assert view.match == end
    assert MARKUP in words(view)
    assert view._repr_mimebundle_()[0]["text/plain"] == repr(view)


def test_the_live_panel_follows_an_edit_and_opens_its_matches(game, design, monkeypatch):
    monkeypatch.setattr(forecast, "MATCHES", 60)
    changed = design.tweak({game.knob: game.value})
    expected = bf.simulate(changed, 60)

    async def work():
        me = Designer(bf.edit(design))
        me.editor.value = changed
        panel = await me.settled()
        pd.testing.assert_frame_equal(me.editor._live.reading.matches, expected.matches)
        winner = expected.matches["winner"].mode()[0]
        assert f"{winner} won {expected.summary()['value'][f'win_share.{winner}']:.1%}" in panel
        me.press(f"{winner} win")
        assert me.find(MatchView)[0]._session.whole_match.winner == winner
        me.press("Back to editing", "Playtest")
        assert me.find(MatchView)[0].match.design == changed
        me.press("Back to editing", "Save")
        if me.question:  # whether its encounter changes too
            me.press(f"For this {design.NOUN} only")

    asyncio.run(work())
    assert bf.load(game.file) == changed

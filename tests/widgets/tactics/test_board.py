"""The board without a browser. Clicks arrive as the messages that the canvas would send."""

import asyncio
from html import unescape

import pytest
from ipywidgets import IntSlider, Text

import battleforge as bf
from battleforge.core.drawing import shapes
from battleforge.tactics.picture.layout import Layout
from battleforge.widgets import replay_controls
from battleforge.widgets.tactics.board import highlights
from battleforge.widgets.tactics.board import view as board_module
from tests.support import MARKUP, arena, unit
from tests.widgets.hands import Hands


@pytest.fixture
def duel():
    red = [unit("r1", "striker", 1, 1), unit("r2", "support", 0, 1)]
    blue = [unit("b1", "scout", 2, 1), unit("b2", "scout", 3, 2)]
    return arena(red, blue, ["........", "........", "f.......", "........"])


@pytest.fixture
def hands(duel):
    return Hands(bf.play(duel, first="red", seed=1))


def test_clicks_move_attack_and_use_abilities(hands):
    hands.click((0, 1))
    hands.press("Rally · range 1")
    hands.click((1, 1), (0, 0), (1, 1), (2, 1))
    hands.press("End turn")
    assert hands.history == ["use r2 buff 1,1", "move r2 0,0", "attack r1 b1", "end"]
    assert "Scout 1 takes 6 damage and is defeated" in hands.board._log.value


def test_a_selected_unit_shows_exactly_its_moves_and_targets(hands):
    before = set(hands.drawn(shapes.Circle))
    hands.click((1, 1))
    layout, match = Layout.of(hands.board.match.design.board), hands.board.match
    dots = {layout.tile_at(dot.x, dot.y) for dot in set(hands.drawn(shapes.Circle)) - before}
    assert dots == {a.to for a in match.legal_actions() if a.kind == "move" and a.unit == "r1"}
    marks = [r for r in hands.drawn(shapes.Rect) if r.style.stroke == highlights.HIT]
    assert {layout.tile_at(r.x, r.y): bool(r.style.fill) for r in marks} == {
        (2, 1): True,
        (3, 2): False,
    }


def test_hovering_previews_cost_and_damage_and_changes_nothing(hands):
    hands.click((1, 1))
    hands.hover((0, 2))
    assert "costs 3 of 3" in hands.status
    hands.hover((2, 1))
    assert "Scout 1 takes 4 damage (2 left)" in hands.status
    assert "-4" in [text.text for text in hands.drawn(shapes.Text)]
    hands.press("Area Damage · range 3 · radius 1")
    hands.hover((3, 1))
    assert "Scout 1 takes 2 damage (4 left); Scout 2 takes 2 damage (4 left)" in hands.status
    assert hands.history == []


@pytest.mark.parametrize(
    ("tiles", "reason"),
    [
        ([(5, 0)], "First click a unit of team red"),
        ([(1, 1), (7, 0)], "not reachable"),
        ([(0, 1), (3, 2)], "out of range"),
        ([(2, 1), (2, 0)], "not this team's turn"),
    ],
)
def test_a_refused_click_says_why(duel, tiles, reason):
    hands = Hands(bf.play(duel.tweak({"archetypes.support.speed": 2}), first="red"))
    hands.click(*tiles)
    assert reason in hands.status
    assert "bf-refused" in hands.status
    assert hands.history == []


def test_undo_redo_and_a_restart_that_can_be_undone(hands):
    assert hands.button("Undo").disabled
    hands.click((1, 1), (2, 1), (1, 0))
    hands.press("Undo")
    assert hands.history == ["attack r1 b1"]
    hands.press("Redo", "Restart")
    assert hands.history == []
    hands.press("Undo")
    assert hands.history == ["attack r1 b1", "move r1 1,0"]


def test_a_bot_answers_and_undo_takes_its_turn_back(duel):
    hands = Hands(bf.play(duel, "greedy", first="red", seed=1))
    hands.press("End turn")
    answered = hands.board.match
    assert (answered.round, answered.active_team) == (2, "red")
    hands.press("Undo")
    assert hands.history == []
    hands.press("End turn")
    assert hands.board.match == answered


def test_a_bot_can_be_seated_from_the_menu(hands):
    menu = hands.board._opponents
    menu.label = "Bot greedy v3 plays red"
    assert hands.board.match.active_team == "blue"


def test_undo_during_a_bots_turn_stops_it(duel, monkeypatch):
    monkeypatch.setattr(board_module, "BOT_PAUSE_SECONDS", 0)

    async def play():
        hands = Hands(bf.play(duel, "greedy", first="red", seed=1))
        hands.press("End turn")
        turn = hands.board._task
        while len(hands.history) < 2:
            await asyncio.sleep(0)
        hands.click((1, 1))
        assert "Wait" in hands.status
        hands.press("Undo")
        await asyncio.wait([turn])
        return hands.history

    assert asyncio.run(play()) == []


def test_a_bot_pauses_between_its_actions_and_not_before_the_first(duel, monkeypatch):
    monkeypatch.setattr(board_module, "BOT_PAUSE_SECONDS", 3_600)

    async def play():
        hands = Hands(bf.play(duel, "search", first="red", seed=1))
        hands.press("End turn")
        while len(hands.history) < 2:
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.01)
        return hands.history

    assert len(asyncio.run(asyncio.wait_for(play(), 300))) == 2


def test_a_failing_bot_is_reported_on_the_board(duel):
    hands = Hands(bf.play(duel, lambda match, rng: 1 / 0, first="red"))
    hands.press("End turn")
    assert "ZeroDivisionError" in hands.status


def test_save_and_resume_even_on_another_board(hands, ford, folder):
    hands.click((1, 1), (2, 1))
    hands.press("Save")
    other = Hands(bf.play(ford))
    next(other.widgets(Text)).value = "clearing-match"
    other.press("Save")
    assert "Not saved yet" in other.status
    other.press("Resume")
    assert other.board.match == hands.board.match == bf.load("clearing-match.json")
    next(other.widgets(Text)).value = "ford.toml"
    other.press("Resume")
    assert "not a saved match" in other.status


def test_a_replay_steps_scrubs_and_ends_with_its_winner(ford, folder):
    end = bf.simulate(ford, 1).replay(0)
    hands = Hands(bf.play(end))
    assert hands.history == []
    hands.press("Next", "Next", "Next", "Back", "Save")
    assert hands.board.match.history == end.history[:2]
    assert bf.load("ford-match.json") == end
    next(hands.widgets(IntSlider)).value = len(end.history)
    assert hands.board.match == end
    assert f"Victory for {end.winner}" in [text.text for text in hands.drawn(shapes.Text)]
    assert f"held <b>{end.objective_tally['wardens']}</b>/4" in hands.board._scoreboard.value
    hands.press("Take over")
    assert "Step back" in hands.status


def test_a_replay_cannot_be_played_on_until_it_is_taken_over(ford):
    end = bf.simulate(ford, 1).replay(0)
    hands = Hands(bf.play(end))
    hands.press("Next")
    hands.click((5, 1), (4, 1))
    assert len(hands.history) == 1
    assert "This is a replay" in hands.status
    hands.press("Take over", "End turn")
    assert hands.history[1] == "end"
    assert (hands.board.match.round, hands.board.match.active_team) == (2, "wardens")
    hands.press("Back to the replay", "Next")
    assert hands.board.match.history == end.history[:2]


def test_autoplay_runs_to_the_end_and_stops_when_nobody_is_looking(duel, monkeypatch):
    monkeypatch.setattr(replay_controls, "STEP_SECONDS", 0)
    end = bf.simulate(duel, 1).replay(0)

    async def watch(leave):
        hands = Hands(bf.play(end))
        controls = hands.board._replay_controls
        controls._view_count = 1
        hands.press("Play")
        await asyncio.sleep(0)
        if leave:
            controls._view_count = 0
        for _ in range(2 * len(end.history)):
            await asyncio.sleep(0)
        assert hands.button("Play")
        return len(hands.history)

    assert asyncio.run(watch(leave=False)) == len(end.history)
    assert asyncio.run(watch(leave=True)) == 1


def test_a_coin_decides_who_begins_unless_the_scenario_does(ford):
    assert {bf.play(ford, seed=seed).match.first for seed in range(8)} == {"wardens", "raiders"}
    fixed = ford.tweak({"first": "raiders"})
    assert {bf.play(fixed, seed=seed).match.first for seed in range(8)} == {"raiders"}


def test_a_designers_text_stays_text(duel):
    odd = duel.tweak({"name": MARKUP, "units.r1.id": MARKUP})
    hands = Hands(
        bf.play(
            odd.tweak({"teams": {MARKUP: odd.teams["red"], "blue": odd.teams["blue"]}}),
            first=MARKUP,
        )
    )
    hands.click((1, 1), (2, 1), (1, 0), (1, 0))
    for panel in ("_status", "_scoreboard", "_card", "_log"):
        html = getattr(hands.board, panel).value
        assert "<img" not in html
        assert MARKUP in unescape(html)


def test_a_saved_notebook_gets_a_picture_and_a_digest(hands):
    data, _ = hands.board._repr_mimebundle_()
    assert data["image/png"].startswith(b"\x89PNG")
    assert "r1=8 r2=7 b1=6 b2=6" in data["text/plain"]


def test_bad_arguments(ford, standard):
    with pytest.raises(bf.BattleForgeError, match="leave one team"):
        bf.play(ford, {"wardens": "greedy", "raiders": "greedy"})
    with pytest.raises(bf.BattleForgeError, match="takes a design"):
        bf.play(standard)

"""Trained bots on the board: in a seat, behind Hint, and judging a replay."""

import asyncio
import json
import threading
from pathlib import Path

import pytest
from ipywidgets import Dropdown

import battleforge as bf
from battleforge.analysis.training import trainer
from battleforge.core.drawing import shapes
from battleforge.tactics.picture.layout import Layout
from battleforge.widgets.tactics.board import suggestions
from battleforge.widgets.tactics.board import view as board_module
from tests.analysis.playtests.test_playtests import duel
from tests.support import arena, played, skirmish, unit
from tests.widgets.designer import words
from tests.widgets.hands import Hands

pytestmark = pytest.mark.usefixtures("folder", "brief_training")


@pytest.fixture
def gate(monkeypatch, brief_training):
    """Trainings wait until it is set."""
    gate, learn = threading.Event(), trainer._learn
    monkeypatch.setattr(trainer, "_learn", lambda *given: gate.wait(60) and learn(*given))
    yield gate
    gate.set()


@pytest.fixture
def chase():
    """Red wins by moving to 2,0 and attacking, and loses if it does not."""
    frail = {"archetypes__striker__health": 1, "archetypes__striker__abilities": []}
    return arena([unit("r1", "striker", 0, 0)], [unit("b1", "striker", 3, 0)], ["...."], **frail)


def marked(hands):
    layout = Layout.of(hands.board.match.design.board)
    marks = (r for r in hands.drawn(shapes.Rect) if r.width > 30 and r.width == r.height)
    return {layout.tile_at(r.x, r.y) for r in marks if suggestions.COLOUR in str(r.style.fill)}


def seats(hands):
    return [*hands.widgets(Dropdown)][-1]


def test_a_hint_is_told_and_marked_until_it_is_followed_or_left(chase):
    hands = Hands(bf.play(chase, first="red"))
    hands.press("Hint", "Hint")
    told = "expert would have Red Striker move to 2,0 and then attack Blue Striker."
    assert told in words(hands.board)
    assert (marked(hands), hands.history) == ({(0, 0), (2, 0), (3, 0)}, [])
    hands.click((0, 0), (2, 0))
    assert "would have Red Striker attack Blue Striker." in words(hands.board)
    assert json.loads(bf.save(hands.board.match, "a.json").read_text())["hints"] == 1
    hands.press("Undo")
    hands.key("h")
    hands.click((0, 0), (1, 0))
    assert ("Hint:" in words(hands.board), marked(hands)) == (False, set())
    hands.press("Restart")
    assert hands.board.match._setup.hints == 0


def test_a_hint_does_not_depend_on_the_dice():
    red = [
        unit("r1", "scout", 0, 0, facing="E", weapons=["bow"]),
        unit("r2", "scout", 0, 1, facing="E"),
    ]
    design = skirmish(red, [unit("b1", "scout", 4, 0, facing="W")], ["....."] * 2)
    turns = {
        suggestions.suggest(design.start("red", seed), "search").moments[-1] for seed in range(5)
    }
    assert len(turns) == 1


def test_a_hint_passes_over_an_action_that_does_nothing():
    design = arena([unit("r1", "support", 0, 0)], [unit("b1", "scout", 5, 0)])
    steps = iter(["use r1 heal 0,0", "move r1 1,0", "end"])
    turn = suggestions.suggest(design.start("red"), lambda match, rng: next(steps)).moments[-1]
    assert [*map(str, turn.history)] == ["move r1 1,0", "end"]


def test_every_action_has_words_and_marks():
    red = [
        unit("r1", "scout", 0, 0, facing="E", weapons=["bow"]),
        unit("r2", "support", 3, 1, facing="E"),
    ]
    design = skirmish(red, [unit("b1", "scout", 4, 0, facing="W")], ["f....", "....."])
    match, layout = design.start("red"), Layout.of(design.board)
    for action in {each.kind: each for each in match.legal_actions()}.values():
        assert suggestions.suggestion_text(match, [action]).startswith(("have r", "press End"))
        assert any(suggestions.suggestion_marks(layout, match, [action])) != (action.kind == "end")


def test_the_board_stays_alive_while_bots_learn_and_a_late_hint_is_dropped(
    chase, gate, monkeypatch
):
    monkeypatch.setattr(board_module, "BOT_PAUSE_SECONDS", 0)

    async def play():
        hands = Hands(board := bf.play(chase, "trained", first="red"))
        hands.press("Hint")
        assert "The expert is learning this design" in words(board)
        hands.press("End turn")
        assert "The bot is learning to play team blue" in hands.status
        assert "The expert" not in words(board)
        await asyncio.sleep(0)
        hands.press("Undo", "End turn")
        gate.set()
        await board._task
        assert (board.match.winner, board.match._setup.hints) == ("blue", 0)
        hands.press("Undo", "Hint")
        await board._hints.inquiry._task
        assert "Hint:" in words(board)

    asyncio.run(play())


def test_every_band_can_be_seated_but_not_in_place_of_a_behaviour(chase):
    hands = Hands(bf.play(chase.tweak({"teams.red.behaviour": "hold"}), {}, first="red"))
    labels = " ".join(label for label, _ in seats(hands).options)
    for bot in ("novice v1", "trained v1", "expert v2"):
        assert f"{bot} plays blue" in labels
    assert "expert v2 plays red" not in labels
    hands.press("Hint")
    assert "search would have" in words(hands.board)


def test_a_saved_match_brings_back_the_same_training(chase):
    training = bf.train(chase, seed=3, effort=0.01)
    for bot, name in (
        ("expert", "expert"),
        (bf.train(chase), "trained"),
        (training.expert(20), "expert:20 (seed 3, effort 0.01)"),
    ):
        path = bf.save(bf.play(chase, bot, first="red").match, "a.json")
        assert json.loads(path.read_text())["bots"] == {"blue": name}
    hands = Hands(bf.play(bf.load("a.json")))
    assert hands.board._session.players.bots == {"blue": training.expert(20)}
    assert "seed 3" in seats(hands).label
    bf.save(bf.play(chase.tweak({"max_rounds": 4}), training, first="red").match, "b.json")
    assert "is not at hand, so trained plays blue" in Hands(bf.play(bf.load("b.json"))).status


def test_a_replay_finds_its_turning_points_and_jumps_to_them():
    design = duel()
    match = played(design.start("red"), "end", "end", "attack r1 b1")
    Path("playtests").mkdir()
    bf.save(match, "playtests/a.json")
    asked = Hands(bf.play(match))
    asked.press("Find the turning points")
    told = Hands(bf.play(bf.studies.playtests(design, n=2).replay("a")))
    for hands in (asked, told):
        assert "Chance of red 100%" in words(hands.board)
        hands.press("Round 1: blue 100% to 0%, by choice")
        assert (hands.history, "Chance of red 0%" in words(hands.board)) == (["end"], True)
        hands.press("Take over from here")
        assert "Chance of" not in words(hands.board)
        assert hands.board.match._setup.review is None

"""What the studio and the builder ask before they lose a match, and when a widget is stale."""

import asyncio
from types import SimpleNamespace

import pytest
from IPython.core.events import EventManager, available_events

import battleforge as bf
from battleforge.analysis.running import forecast
from battleforge.widgets import root
from battleforge.widgets.parts import STALE
from battleforge.widgets.tactics.board.view import BoardView


@pytest.mark.parametrize("name", ["ford.toml", "red-company"])
def test_playtest_asks_before_it_replaces_a_match(studio, name):
    me = studio(name)
    me.press("Playtest", "End turn")
    [board] = me.find(BoardView)
    me.press("Back to editing", "Playtest")
    assert "A playtest is in progress" in me.question
    me.press("Cancel", "Playtest", "Go on with it")
    assert me.find(BoardView) == [board]
    me.press("Back to editing", "Playtest", "Start a new one")
    assert [each is board for each in me.find(BoardView)] == [False]


@pytest.mark.parametrize("answer", ["Keep the playtest", "Keep this match"])
def test_a_replay_that_was_taken_over_asks_before_it_replaces_a_match(studio, monkeypatch, answer):
    async def run():
        me = studio("ford.toml")
        me.editor.value = me.value.tweak({"first": "wardens"})
        await me.settled()
        me.press("Playtest", "End turn")
        boards = {"Keep the playtest": me.find(BoardView)}
        me.press("Back to editing", "wardens win", "Take over from here")
        boards["Keep this match"] = me.find(BoardView)
        me.press("Back to editing", answer, "Back to match")
        assert me.find(BoardView) == boards[answer]

    monkeypatch.setattr(forecast, "MATCHES", 100)
    asyncio.run(run())


def test_a_widget_is_stale_once_the_cell_that_made_it_has_run_again(monkeypatch):
    request = {}
    shell = SimpleNamespace(kernel=None, get_parent=lambda: request)
    shell.events = EventManager(shell, available_events)
    monkeypatch.setattr(root, "get_ipython", lambda: shell)

    def run_cell(cell_id):
        request["metadata"] = {"cellId": cell_id}
        shell.events.trigger("pre_run_cell", SimpleNamespace(cell_id=cell_id))

    run_cell("makes")
    board = bf.play(bf.load("clearing"))
    run_cell("shows")
    board._repr_mimebundle_()
    for cell_id, is_stale in (("other", False), ("shows", False), ("makes", True)):
        run_cell(cell_id)
        assert (STALE in board._dom_classes) == is_stale
    board._repr_mimebundle_()
    assert STALE not in board._dom_classes

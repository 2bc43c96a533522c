"""While a kernel is being compiled, every widget says so, and editing and hand play go on."""

import asyncio
import threading

import pytest

import battleforge as bf
from battleforge.analysis.running import forecast
from battleforge.analysis.running.progress import COMPILING
from battleforge.compiler import cache
from battleforge.compiler.kernels import Kernel
from battleforge.widgets import parts
from battleforge.widgets.studio.live import PAUSE_VARIABLE
from battleforge.widgets.tactics.board import view as board_module
from battleforge.widgets.tactics.board.view import BoardView
from tests.widgets.hands import Hands

PATIENCE_SECONDS = 120


class Compiler:
    """Holds back each call of a kernel until `is_done` is set, as a compile does."""

    def __init__(self):
        self.is_done, self.waiting = threading.Event(), []

    def wait(self):
        if not self.is_done.is_set():
            assert threading.current_thread() is not threading.main_thread(), "the page froze"
            self.waiting.append(None)
            self.is_done.wait(PATIENCE_SECONDS)
            self.waiting.pop()


@pytest.fixture
def compiler(monkeypatch):
    held, call = Compiler(), Kernel.__call__
    monkeypatch.setattr(
        Kernel, "__call__", lambda *args, **more: held.wait() or call(*args, **more)
    )
    monkeypatch.setattr(Kernel, "is_loaded", lambda *_: False)
    monkeypatch.setattr(cache, "_compiling", held.waiting)
    monkeypatch.setattr(forecast, "MATCHES", 20)
    monkeypatch.setattr(parts, "TELLING_SECONDS", 0.01)
    monkeypatch.setattr(board_module, "BOT_PAUSE_SECONDS", 0)
    yield held
    held.is_done.set()


async def until(holds):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not holds():
            await asyncio.sleep(0.01)


@pytest.mark.parametrize("name", ["ford.toml", "jaw-worm.toml"])
def test_a_studio_says_so_and_takes_edits_and_a_playtest(studio, compiler, name):
    async def work():
        me = studio(name)
        await until(lambda: COMPILING in me.panel)
        for rounds in range(30, 34):
            me.editor.value = me.value.tweak({"max_rounds": rounds})
        me.press("Playtest")
        assert me.editor._matches["playtest"].match.design == me.value
        me.press("Back to editing")
        assert "Balance compiling…" in me.panel
        compiler.is_done.set()
        panel = await me.settled()
        assert ("from 20 matches" in panel, COMPILING in panel) == (True, False)

    asyncio.run(work())


def test_designs_that_wait_for_it_hold_up_no_other(studio, compiler):
    async def work():
        me = studio("ford.toml")
        for rounds in range(30, 34):
            me.editor.value = me.value.tweak({"max_rounds": rounds})
        await until(lambda: len(compiler.waiting) == 5)
        assert "from 20 matches" in await studio("starter-dungeon.toml").settled()

    asyncio.run(work())


def test_a_later_wait_for_trained_bots_is_told_too(studio, compiler, monkeypatch, brief_training):
    monkeypatch.setenv(PAUSE_VARIABLE, "0")

    async def work():
        compiler.is_done.set()
        me = studio("ford.toml")
        await me.settled()
        compiler.is_done.clear()
        me.editor._view_count = 1
        await until(lambda: COMPILING in me.panel)
        assert "from 20 matches" in me.panel
        compiler.is_done.set()
        await me.editor._live._training
        assert COMPILING not in me.panel

    asyncio.run(work())


def test_a_board_opens_at_once_and_its_bot_plays_when_it_can(ford, compiler):
    async def play():
        hands = Hands(board := bf.play(ford, "greedy", first="wardens"))
        await until(lambda: compiler.waiting)  # it has begun, in the person's turn
        assert "ompil" not in hands.status
        hands.press("End turn")
        assert "Compiling the bot" in hands.status
        hands.click((6, 1))
        assert "the bot is being compiled" in hands.status
        hands.press("Undo", "End turn")
        compiler.is_done.set()
        await board._task
        assert (board.match.active_team, board.match.round) == ("wardens", 2)
        assert "ompil" not in hands.status

    asyncio.run(play())


def test_two_people_play_on_while_a_hint_waits(ford, compiler):
    async def play():
        hands = Hands(board := bf.play(ford))
        hands.press("Hint")
        await until(lambda: COMPILING in board._hints.words.value)
        hands.press("End turn")
        assert (hands.history, board._hints.words.value) == (["end"], "")
        board.close()

    asyncio.run(play())


def test_a_list_can_be_played_meanwhile(studio, compiler):
    async def play():
        me = studio("red-company")
        me.press("Playtest")
        await until(lambda: compiler.waiting)
        assert me.find(BoardView)[0].match.round == 1

    asyncio.run(play())

"""The setting that keeps every finished playtest, in each game's view."""

import json
from pathlib import Path

import pytest
from ipywidgets import Checkbox, Dropdown

import battleforge as bf
from battleforge.files import playtests
from tests.support import FROZEN, MARKUP, played
from tests.widgets.designer import Designer, words


class Person(Designer):
    def keep(self, is_on=True):
        self.find(Checkbox)[0].value = is_on

    def seat(self, label):
        self.find(Dropdown)[-1].label = label

    def finish(self):
        while not self.editor.match.is_over:
            self.press("End turn")


def kept(folder="playtests"):
    return sorted(path.name for path in Path(folder).glob("*"))


@pytest.fixture
def short(folder):
    return bf.load("clearing.toml").tweak({"max_rounds": 2})


def test_each_finished_match_is_kept_once_and_none_is_replaced(short):
    Path("playtests").mkdir()
    Path("playtests/clearing-1.json").write_text("a note")
    me = Person(bf.play(short, first="red", seed=1, keep=True))
    me.press("End turn")
    assert kept() == ["clearing-1.json"]
    me.finish()
    assert bf.load("playtests/clearing-2.json") == me.editor.match
    me.press("Undo", "Redo", "Undo", "End turn")
    assert "saved as clearing-2.json" in words(me.editor)
    Person(bf.play(short, first="red", seed=1, keep=True)).finish()
    me.press("Restart")
    me.finish()
    assert kept() == [f"clearing-{number}.json" for number in (1, 2, 3)]
    assert Path("playtests/clearing-1.json").read_text() == "a note"


def test_the_checkbox_is_remembered_and_the_argument_is_for_one_board(short):
    me = Person(bf.play(short))
    me.finish()
    assert kept() == []
    me.keep()
    assert kept() == ["clearing-1.json"]
    Person(bf.play(short, keep=False)).finish()
    Person(bf.play(short, keep="by/day")).finish()
    me = Person(bf.play(short, "greedy"))
    me.finish()
    assert (len(kept()), len(kept("by/day"))) == (2, 1)
    assert bf.load("playtests/clearing-2.json")._setup.bots == {"blue": "greedy"}
    me.keep(False)
    Person(bf.play(short)).finish()
    assert len(kept()) == 2


def test_a_match_that_is_only_watched_or_resumed_is_not_kept(short):
    bf.save(over := bf.simulate(short, 1).replay(0), "clearing-match.json")
    bf.play(over, keep=True)._on_seek(len(over.history))
    Person(bf.play(short, keep=True)).press("Resume")
    assert kept() == []


def test_the_file_says_when_its_players_sat_down(short):
    me = Person(bf.play(short, first="red", keep=True))
    me.press("End turn", "End turn")
    me.seat("Bot greedy v3 plays blue")
    assert "a study will skip this one" in words(me.editor)
    me.finish()
    me.press("Restart")
    me.finish()
    me = Person(bf.play(bf.simulate(short, 1).replay(0), keep=True))
    me.press("Next", "Take over from here")
    me.finish()
    saved = (json.loads(Path("playtests", name).read_text()) for name in kept())
    assert [each.get("seated_at") for each in saved] == [2, None, 1]
    setup = bf.load(FROZEN / "match-seated-late.json")._setup
    assert (setup.seated_at, setup.hints) == (2, 1)


def test_fights_and_campaigns_are_kept_too(folder):
    Person(bf.play(bf.load("jaw-worm.toml"), keep=True)).finish()
    dungeon = bf.load("starter-dungeon.toml").tweak({"cycles": 1})
    view = bf.play(played(dungeon.start(), "start"), keep=True)
    for action in ("resolve", "continue", "start", "resolve"):
        view._do(lambda action=action: view._session.play(action))
    assert [bf.load(Path("playtests", name)).is_complete for name in kept()] == [True, True]


def test_a_folder_that_cannot_be_used_is_named(short):
    for keep in ("", 3, "clearing.toml"):
        with pytest.raises(bf.BattleForgeError, match=r"keep: .* folder"):
            bf.play(short, keep=keep)
    me = Person(bf.play(short, keep=True))
    Path("playtests").write_text("in the way")
    me.finish()
    assert "Cannot save the playtest in" in me.status
    assert "not saved" in words(me.editor)
    Path("playtests").unlink()
    me.keep(False)
    me.keep()
    assert len(kept()) == 1


def test_a_folders_name_stays_text_and_a_damaged_setting_still_keeps(short):
    assert "<img" not in bf.play(short, keep=MARKUP)._keeper._note.value
    Path(playtests.SETTING).write_bytes(b"\xff")
    assert playtests.remembered_folder() == Path("playtests")

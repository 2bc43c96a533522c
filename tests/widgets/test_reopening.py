"""Undo, Save, Resume and Restart, in each game's view."""

import asyncio
import json

import pytest
from ipywidgets import Text

import battleforge as bf
from battleforge.cards.picture import layout
from battleforge.widgets.tactics.board import view as board_module
from tests.cards.support import encounter
from tests.support import FROZEN, MARKUP, edit, played
from tests.widgets.cards.test_card_view import Player
from tests.widgets.designer import Designer, words

# For each game: a file, a tweak, and some play.
GAMES = [
    ("clearing.toml", {"archetypes.striker.attack": 4}, ["end"] * 4),
    ("jaw-worm.toml", {"enemies.jaw_worm.health": 14}, ["end"] * 2),
    ("starter-dungeon.toml", {"cycles": 4}, ["start", "resolve", "continue"]),
]


class Person(Designer):
    @property
    def match(self):
        return self.editor.match

    @property
    def name(self):
        return self.find(Text)[0].value

    def call_it(self, name):
        self.find(Text)[0].value = name

    def resume(self, name):
        self.call_it(name)
        self.press("Resume")

    @property
    def is_asking(self):
        return '"Keep both" saves' in words(self.editor)


@pytest.fixture(params=GAMES, ids=lambda game: game[0])
def saved(request, folder):
    """A match in old.json, and its design with other numbers."""
    file, tweak, actions = request.param
    match = played(bf.load(file).start(seed=5), *actions)
    bf.save(match, "old.json")
    return match, match.design.tweak(tweak)


@pytest.fixture
def me(folder):
    return Person(bf.play(bf.load("clearing.toml"), first="red", seed=1))


def test_one_undo_leads_back_from_resume_and_one_redo_returns(saved):
    match, design = saved
    me = Person(bf.play(design))
    left, name = me.match, me.name
    me.resume("old")
    assert (me.match, me.name) == (match, "old.json")
    me.press("Undo")
    assert (me.match, me.name, me.editor._undo.disabled) == (left, name, True)
    me.press("Redo")
    assert (me.match, me.name, me.editor._redo.disabled) == (match, "old.json", True)


def test_restart_after_resume_plays_the_cells_numbers_and_both_say_so(saved):
    match, design = saved
    me = Person(bf.play(design))
    name = me.name
    me.resume("old")
    assert "the file's numbers, which differ from yours" in me.status
    me.press("Restart")
    assert (me.match.design, me.match.history, me.name) == (design, (), name)
    assert "with your numbers" in me.status
    me.press("Undo")
    assert me.match == match


def test_a_loaded_match_is_saved_back_to_its_file(saved):
    me = Person(bf.play(bf.load("old.json")))
    assert me.name == "old.json"
    me.press("Save")
    assert me.status == "Saved the match to old.json."


def test_play_after_undo_drops_a_resumed_match_from_redo(me):
    me.press("Save", "Resume", "Undo", "End turn")
    assert me.editor._redo.disabled


def test_undo_while_the_enemy_acts_takes_back_only_the_end_of_the_turn():
    async def work():
        me = Player(bf.play(encounter({"a": "hit 1"}, "hit 5")))
        me.press("End turn", "Undo")
        me.pick(0)
        me.click(layout.ENEMY)
        card_played = me.editor.match
        me.press("End turn", "Undo")
        assert (me.editor.match, me.editor._task) == (card_played, None)
        me.press("Redo")
        assert me.editor.match == card_played.apply("end")
        me.press("Undo", "End turn", "Restart", "Undo")
        assert me.editor.match == card_played.apply("end")

    asyncio.run(work())


def test_undo_while_a_bot_moves_takes_back_only_the_end_of_the_turn(clearing, monkeypatch):
    monkeypatch.setattr(board_module, "BOT_PAUSE_SECONDS", 3_600)
    moved = clearing.start("red").apply("move r2 5,3")

    async def work():
        me = Person(bf.play(moved, {"blue": lambda match, rng: match.legal_actions()[0]}))
        me.press("End turn", "Undo")
        assert me.match == moved
        me.press("Redo")
        while len(me.match.history) < 3:
            await asyncio.sleep(0.01)
        under_way = me.match
        me.press("Undo")
        assert me.match == moved
        me.press("Redo")
        assert me.match == under_way

    asyncio.run(asyncio.wait_for(work(), 60))


def test_undo_in_a_raid_takes_back_only_its_start(dungeon):
    built = dungeon.start().apply("hire goblin 1")
    me = Person(bf.play(built))
    me.press("Start Raid", "2x", "Pause")
    paused = me.match
    me.press("Undo")
    assert me.match == built
    me.press("Redo")
    assert me.match == paused


def players(me):
    return me.editor._opponents.label


@pytest.mark.parametrize("bots", [{"blue": "random"}, {"red": "search:5"}, {}])
def test_a_reopened_match_keeps_its_bot(clearing, folder, bots):
    me = Person(bf.play(clearing, bots, seed=1))
    me.press("Save")
    assert json.loads((folder / me.name).read_text())["bots"] == bots
    bf.save(bf.load(bf.save(me.match, "copy.json")), "again.json")
    for match in (bf.load(me.name), bf.load("again.json"), me.match):
        assert players(Person(bf.play(match))) == players(me)
    other = Person(bf.play(clearing, "greedy", first="red"))
    other.press("Resume")
    assert players(other) == players(me)
    other.press("Undo")
    assert players(other) == "Bot greedy v3 plays blue"


def test_the_argument_wins_over_the_file_and_an_old_file_keeps_the_views_bot(clearing, folder):
    match = bf.play(clearing, {"red": "random"}, first="blue").match
    assert players(Person(bf.play(match, "greedy"))) == "Bot greedy v3 plays red"
    assert players(Person(bf.play(match, {}))) == "Two people"
    assert "bots" not in json.loads(bf.save(clearing.start("blue"), "plain.json").read_text())
    me = Person(bf.play(match))
    me.resume("plain")
    assert players(me) == "Bot random v2 plays red"


def test_a_function_plays_again_where_it_is_at_hand_and_else_replaced(clearing, folder):
    def idle(match, rng):
        return "end"

    me = Person(bf.play(clearing, idle, first="red"))
    me.press("Save")
    me.editor._opponents.label = "Two people"
    me.press("Resume")
    assert players(me) == "Bot idle plays blue"
    other = Person(bf.play(bf.load(me.name)))
    assert "The bot idle() is not at hand, so greedy plays blue" in other.status
    assert players(other) == "Bot greedy v3 plays blue"


@pytest.mark.parametrize(
    ("bots", "message"),
    [
        ('"rad": "greedy"', "bots: there is no team 'rad'. Did you mean 'red'"),
        ('"red": "greedy", "blue": "greedy"', "bots: leave one team"),
        ('"red": 3', r"bots\.red"),
    ],
)
def test_bad_bots_in_a_file_are_named(me, folder, bots, message):
    me.press("Save")
    edit(folder / me.name, '"bots": {}', f'"bots": {{{bots}}}')
    with pytest.raises(bf.FileFormatError, match=message):
        bf.load(me.name)


def test_the_frozen_match_keeps_its_bot():
    assert players(Person(bf.play(bf.load(FROZEN / "match-with-bot-1.json")))).endswith("plays red")


def test_a_finished_campaign_says_so_and_reopens_at_its_end(dungeon, folder):
    raid = "start", "resolve"
    short = dungeon.tweak({"cycles": 2, "party.base_strength": 1, "party.spread": 0})
    me = Person(bf.play(played(short.start(), *raid)))
    assert "Cycle 1 /2" in words(me.editor)
    assert "complete" not in words(me.editor)
    end = played(me.match, "continue", *raid)
    me = Person(bf.play(bf.load(bf.save(end, "campaign.json"))))
    assert me.match == end
    assert "Campaign complete: 1 of 2 raids repelled" in words(me.part("results"))
    me.press("Take over from here", "Play on")
    assert "Campaign complete" in me.status
    me.press("Start Raid")
    played_on = me.match
    me.press("Back to the replay", "Back")
    assert me.match.history == end.history[:-1]
    me.press("Back to my play")
    assert (me.match, me.editor.is_replay) == (played_on, False)
    me.press("Back to the replay", "Back", "Take over from here")
    assert "Undo leads back to your earlier play" in me.status
    me.press("Undo")
    assert me.match == played_on


def test_taking_over_again_says_where_the_earlier_play_went(clearing):
    me = Person(bf.play(bf.simulate(clearing, n=1).replay(0)))
    me.press("Take over from here", "End turn")
    me.press("Back to the replay", "Next", "Take over from here")
    assert "Undo leads back to your earlier play" in me.status


@pytest.mark.parametrize(("typed", "file"), [("v1.2", "v1.2.json"), (" a.JSON ", "a.JSON")])
def test_a_name_may_hold_a_dot(me, typed, file):
    me.call_it(typed)
    me.press("Save")
    assert bf.load(file) == me.match
    me.resume(typed)
    assert "Resumed" in me.status


@pytest.mark.parametrize("typed", [".", "..", "", " ", "games/"])
@pytest.mark.parametrize("button", ["Save", "Resume"])
def test_what_is_no_name_is_told_so(me, typed, button):
    me.call_it(typed)
    me.press(button)
    assert me.status.startswith("Type a name for the file")


def test_only_an_answer_replaces_other_play(me):
    me.press("End turn", "Save", "End turn", "Save")
    kept = me.match
    assert not me.is_asking
    me.press("Restart", "Save", "Save")
    assert (me.is_asking, bf.load(me.name)) == (True, kept)
    me.press("Cancel")
    assert (me.is_asking, bf.load(me.name)) == (False, kept)
    me.press("Save", "Keep both")
    assert (me.name, bf.load(me.name)) == ("clearing-match-2.json", me.match)
    me.press("Restart", "Save", "Keep both")
    assert me.name == "clearing-match-3.json"
    me.call_it("clearing-match")
    assert bf.load("clearing-match.json") == kept
    me.press("Save", "Replace it")
    assert bf.load("clearing-match.json") == me.match


@pytest.mark.parametrize(
    "go_on",
    [lambda me: me.call_it("other"), lambda me: me.key("Escape"), lambda me: me.press("End turn")],
)
def test_the_question_lapses_when_anything_else_is_done(me, go_on):
    me.press("End turn", "Save", "Undo", "Save")
    assert "holds other play of this match, with 1 action" in words(me.editor)
    late_answer = me.part("file-question").children[1].children[1]
    go_on(me)
    late_answer.click()
    assert (me.is_asking, len(bf.load("clearing-match.json").history)) == (False, 1)


def test_a_file_of_another_kind_is_refused_without_a_question(army_folder, me):
    me.call_it("border-watch")
    me.press("Save")
    assert ("Choose another name" in me.status, me.is_asking) == (True, False)


def test_the_question_keeps_a_title_as_text(me, clearing):
    bf.save(clearing.tweak({"name": MARKUP}).start(), me.name)
    me.press("Save")
    assert MARKUP in words(me.part("file-question"))

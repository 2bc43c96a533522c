"""Several enemies, choices and runs, by the pointer and by the keyboard."""

from random import Random

import pytest

import battleforge as bf
from battleforge.cards.picture import layout
from battleforge.cards.picture.layout import Spot
from battleforge.core.drawing.shapes import Text
from battleforge.widgets.cards.hints import hint
from battleforge.widgets.cards.playtest import Playtest
from tests.cards.generated import any_encounter, any_run
from tests.cards.support import card, encounter
from tests.support import FIXTURES
from tests.widgets.cards.test_card_view import Player

RUN = bf.load(FIXTURES / "kiln-run.toml")
FLOORS = [{"rest": 30}, {"remove": 1}, {"fight": "easy", "relic": True}, {"fight": "boss"}]
SHORT_RUN = RUN.tweak(
    {"floors": FLOORS, "pools.easy": [["mite"]], "heroes.stoker.deck": {"swing": 6}}
    | {"enemies.mite.health": 1, "enemies.foreman.health": 1}
)


def doing(*effects, **keys):
    return card("", **keys) | {"effects": effects}


def against(count, cards, enemy="hit 1"):
    return Player(bf.play(encounter(cards, enemy).tweak({"enemy": ["jaw_worm"] * count}), seed=1))


def history(me):
    return [*map(str, me.editor.match.history)]


def foe(place):
    return Spot("fighter", "", place)


def type_keys(me, keys):
    for key in keys:
        me.key(key)


def test_an_aimed_card_needs_a_living_enemy_and_another_needs_none():
    me = against(3, {"a": "hit 30", "b": "hit 1", "c": "block 1"})
    me.pick(0)
    assert "2 loses 30 health and is defeated" in me.point(foe(2))
    me.click(foe(0))
    me.click(foe(2))
    me.pick(0)
    me.click(foe(2))
    assert "has fallen" in me.status
    me.click(Spot("intent", "", 3))
    me.pick(0)
    me.click(foe(0))
    assert history(me) == ["play a 2", "play b 3", "play c"]


def test_a_fight_is_played_with_the_keyboard():
    me = against(3, {"a": "hit 1", "b": "hit 1", "c": "block 1"})
    type_keys(me, ["1", "3", "ArrowRight", " ", "ArrowRight", " ", "1", " ", "e"])
    assert history(me) == ["play a 3", "play b 2", "play c", "end"]
    seen = set()
    for _ in me.drawing.areas:
        me.key("ArrowLeft")
        seen.add(me.editor._session.view.pointed)
    assert seen == set(me.drawing.areas)


def test_a_choice_holds_up_the_turn_and_its_card_is_then_seen_on_top():
    put_back = doing({"type": "move_card", "from": "hand", "to": "draw"})
    me = against(1, {"a": put_back, "b": "hit 1", "c": "hit 2"})
    type_keys(me, "1 e")
    assert "First choose a card below. a: put 1 card from your hand on top" in me.status
    me.click(Spot("option", "pick c"))
    assert (history(me), "1 on top" in me.texts) == (["play a", "pick c"], True)
    assert "On top, in order: c." in me.point(Spot("pile", "draw_pile"))


def test_a_newcomer_takes_the_column_of_one_who_fell_and_nobody_moves():
    call = doing({"type": "summon", "enemy": "jaw_worm"})
    me = against(5, {"a": "hit 30", "b": call, "c": "hit 30"})
    before = dict(me.drawing.areas)
    type_keys(me, "141 11")
    assert history(me) == ["play a 4", "play b", "play c 1"]
    after = me.drawing.areas
    assert [after[foe(n)] for n in (2, 3, 6, 5)] == [before[foe(n)] for n in (2, 3, 4, 5)]
    assert me.point(Spot("intent", "", 6)).endswith("It first acts next round.")


def test_a_preview_does_not_tell_what_the_dice_will_give():
    me = against(1, {"a": doing({"type": "hit", "value": "d20"})})
    me.pick(0)
    assert me.status == "Click the enemy to play a: Deal about 10.5 damage."


def test_a_loop_of_triggers_says_why_the_fight_is_undecided():
    again = {"on": "play", "effects": [{"type": "block", "value": 1, "times": 100}] * 11}
    design = encounter({"a": "hit 1"}, rules__hero_block_cap=9_999).tweak(
        {"triggers": {"again": again, "more": {"on": "block", "effects": []}}}
    )
    me = Player(bf.play(design))
    type_keys(me, "1 ")
    assert ("Undecided" in me.texts, "Triggers ran 1,000 times" in me.status) == (True, True)


def test_a_run_is_played_through_saved_resumed_and_kept(folder):
    me = Player(bf.play(SHORT_RUN, seed=1, keep=True))
    assert "to true_swing, 1 energy: Deal 9 damage." in me.point(Spot("option", "upgrade swing"))
    assert {"Deal 6 damage.", "Deal 9 damage.", "Rest, and gain 0 health"} <= set(me.texts)
    type_keys(me, "e")
    assert "no turn to end" in me.status
    me.click(Spot("option", "upgrade swing"))
    type_keys(me, "1 1 ")
    assert history(me) == ["upgrade swing", "remove swing", "play swing"]
    assert any(text.startswith("New relic") for text in me.texts)
    assert "upgraded swing" in me.point(Spot("floor", "", 1))
    me.press("Save")
    resumed = Player(bf.play(bf.load("kiln-run-match.json")))
    assert resumed.editor.match == me.editor.match
    me.click(Spot("option", "skip"))
    me.click(Spot("pile", "deck"))
    assert "Deck: 5 cards" in me.texts
    type_keys(me, ["Escape", "1", " "])
    assert "Victory" in me.texts
    assert [bf.load(path) for path in folder.glob("playtests/*.json")] == [me.editor.match]
    me.press("Undo", "Undo")
    assert "Take none" in me.texts


def check_a_table(design, seed, most_actions=4):
    playtest, rng = Playtest(design.start(seed=seed), Random(seed)), Random(seed)
    while True:
        drawing, legal = playtest.drawing, playtest.match.legal_actions()
        for spot, area in drawing.areas.items():
            assert spot.kind == "fighter" or drawing.spot_at(*area.centre) == spot
            playtest.point_at(spot)
            assert hint(playtest)
        texts = [each for each in drawing.picture.shapes if isinstance(each, Text)]
        assert all(0 < t.x < layout.WIDTH and 0 < t.y < drawing.picture.height for t in texts)
        if not legal or len(playtest.match.history) == most_actions:
            return
        if (action := rng.choice(legal)).kind == "end":
            playtest.end_turn()
            playtest.let_enemy_act()
        elif action.kind == "play":
            playtest.press(next(s for s in drawing.areas if s[:2] == ("card", action.card)))
            playtest.press(foe(action.target) if action.target else playtest.view.pointed)
        else:
            playtest.click(Spot("option", str(action)))
        assert playtest.match.history[-1] == action


@pytest.mark.parametrize("make", [any_encounter, any_run])
def test_any_design_has_help_for_all_that_it_shows_and_a_click_for_each_action(make):
    for seed in (4, 5, 6):
        check_a_table(make(seed), seed)


def test_a_draft_is_drawn_without_what_it_lacks():
    faults = {"enemy": ["ghost", *["mite"] * 7], "enemies.mite.health": [0, -3]}
    faults |= {
        "heroes.stoker.relics": ["lost"],
        "cards.swing.cost": "1 +",
        "cards.swing.upgrade": "no",
    }
    data = RUN.encounter.to_data()
    for path, value in faults.items():
        *steps, key = path.split(".")
        table = data
        for step in steps:
            table = table[step]
        table[key] = value
    draft = type(RUN.encounter).model_validate(data)
    lost = {"encounter": draft, "pools": {"easy": (("ghost",), ())}, "rewards": {"lost": 1}}
    for design in (
        draft,
        RUN.model_copy(update=lost),
        RUN.model_copy(update=lost | {"floors": ()}),
    ):
        texts = [each.text for each in design._picture().shapes if isinstance(each, Text)]
        assert ("stoker" in texts, "swing" in texts, "lost" in texts) == (True, True, False)

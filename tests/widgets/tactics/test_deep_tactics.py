"""Skirmishes and invented abilities, on the board and in the studio."""

from html import unescape

import pytest
from ipywidgets import Button

import battleforge as bf
from battleforge.core.drawing import shapes
from battleforge.widgets.tactics.board import highlights
from tests.support import MARKUP, ability, effect, scouts_with, skirmish, unit
from tests.widgets.designer import words
from tests.widgets.hands import Hands

HEX = ability(
    *(effect("pierce", 1), effect("poison", 2, 3), effect("push", 1)),
    label=MARKUP,
    cooldown=1,
    charges=2,
)


@pytest.fixture
def hands():
    red = [unit("r1", "scout", 0, 0, weapons=["bow"], facing="E")]
    blue = [unit("b1", "scout", 5, 1), unit("b2", "scout", 0, 3)]
    rows = ["f..#....", ".....f..", "........", "........"]
    hands = Hands(bf.play(skirmish(red, blue, rows, **scouts_with(hex=HEX)), first="red", seed=1))
    hands.click((0, 0))
    return hands


def texts(hands):
    return [each.text for each in hands.drawn(shapes.Text)]


def shaded(hands):
    return sum(each.style.fill == highlights.UNSEEN for each in hands.drawn(shapes.Rect))


def test_the_board_shows_sight_and_odds_and_a_preview_rolls_nothing(hands):
    match = hands.board.match
    assert shaded(hands) == 32 - 1 - len(highlights.seen_tiles(match, match.unit("r1"))) > 0
    assert "33%" in texts(hands)
    hands.hover((5, 1))
    assert "33% to hit: bow needs 5 (3, +1 long range, +1 cover)." in hands.status
    assert "On a hit, Blue Scout 1 takes 2" in hands.status
    assert hands.board.match.dice_rolled == 0
    hands.click((5, 1))
    assert hands.history == ["shoot r1 bow b1"]


def test_the_board_gives_every_reason_why_a_unit_cannot_shoot(hands):
    hands.press("Face")
    hands.hover((0, 2))
    assert "Face S. It would see Blue Scout 2." in hands.status
    hands.click((0, 0))
    assert "another tile" in hands.status
    hands.press("Face", "Charge")
    hands.click((0, 3))
    assert hands.history == ["charge r1 b2 0,2"]
    reasons = hands.board.match.why_cannot_shoot("r1")
    assert reasons == ["r1 is engaged with b2.", "r1 has charged this turn."]
    hands.press("Shoot")
    for reason in ("Red Scout is engaged with Blue Scout 2.", "Red Scout has charged this turn."):
        assert reason in unescape(hands.board._notes.value)
        assert reason in hands.status


def test_every_skirmish_action_can_be_clicked(hands):
    hands.press("Hide", "Reveal", "Undo", "Undo")
    hands.click((0, 0), (7, 2))
    assert hands.history == ["run r1 7,2"]
    hands.press("Undo")
    hands.click((0, 0), (5, 2))
    assert hands.history == ["charge r1 b1 5,2"]
    hands.press("Undo")
    hands.click((0, 0))
    hands.press("Run")
    hands.click((1, 0))
    hands.press("Face")
    hands.click((0, 1))
    assert hands.history == ["run r1 1,0", "face r1 SW"]


def test_effects_are_previewed_and_then_shown_with_the_cooldown(hands):
    hands.press(MARKUP)
    hands.hover((5, 1))
    assert {"-1", "P2"} <= set(texts(hands))
    assert "pushed to 6,1" in hands.status
    hands.click((5, 1))
    assert hands.button(MARKUP).description.endswith("ready in 2 turns · 1 use left")
    hands.hover((6, 1))
    assert "P2" in texts(hands)
    notes = hands.board._notes.value
    assert "<img" not in notes
    assert f"{MARKUP}: loses 2 health a turn, 3 turns left." in unescape(notes)


def test_the_board_survives_both_teams_falling():
    doom = scouts_with(doom=ability(effect("pierce", 9, affects="all"), radius=9))
    design = skirmish([unit("r1", "scout", 0, 0)], [unit("b1", "scout", 3, 0)], **doom)
    hands = Hands(bf.play(design, first="red"))
    hands.click((0, 0))
    hands.press("doom")
    hands.click((1, 1))
    assert "both teams fall" in hands.status
    assert "Undecided" in texts(hands)


def test_the_studio_edits_weapons_and_facing(studio):
    me = studio("ruins.toml")
    me.press("Catalog", "Weapons", "+ Add")
    me.choose("kind", "missile")
    me.type("entry id", "sling")
    me.type("range", 5)
    me.press("Add effect")
    me.choose("type", "poison")
    assert "Range 5, strength 4, hits on 3+. A hit also deals 3 poison" in words(me.editor)
    me.press("Archetypes", "striker", "sling", "Units", "c2", "sling")
    me.choose("facing", "NW")
    fighter = me.value.start().unit("c2")
    assert (fighter.weapons, fighter.facing) == (("sling",), "NW")
    me.press("Catalog", "Weapons")
    me.type("entry id", "dart")
    assert me.value.start().unit("c2").weapons == ("dart",)


def test_the_studio_turns_a_short_ability_into_a_list(studio):
    me = studio("ford.toml")
    me.press("Catalog", "Abilities", "heal", "Add effect")
    assert [e.type for e in me.value.catalog.abilities["heal"].effects] == [
        "restore_health",
        "deal_damage",
    ]
    assert "bf-idle" in me.part("field-effect")._dom_classes
    me.press("buff")
    me.choose("effect", "change speed")
    assert me.value.catalog.abilities["buff"].effects[0].turns == 2
    me.press("Changes")
    while resets := [each for each in me.find(Button) if each.description == "Reset"]:
        resets[0].click()
        assert "bf-refused" not in me.part("status").value
    assert me.value == bf.load("ford.toml")


def test_a_change_of_kind_or_type_is_one_change_that_resets_whole(studio):
    venom = {"weapons.bow.effects": [effect("poison", 1, 4)]}
    bf.save(bf.load("ruins.toml").tweak(venom), "venom.toml")
    me = studio("venom.toml")
    me.press("Catalog", "Weapons", "bow")
    me.choose("kind", "melee")
    me.choose("type", "push")
    me.reset("kind")
    me.reset("type")
    assert me.value == bf.load("venom.toml")


def test_a_click_shoots_the_best_weapon_poison_included_and_an_idle_one_is_marked():
    dart = {"kind": "missile", "range": 8, "strength": 1, "to_hit": 3}
    weapons = {"dart": dart | {"effects": [effect("poison", 2, 2)]}, "club": {"kind": "melee"}}
    red = [unit("r1", "scout", 0, 0, weapons=["bow", "dart", "club", "sword"])]
    hands = Hands(bf.play(skirmish(red, [unit("b1", "scout", 4, 0)], weapons=weapons), first="red"))
    hands.click((0, 0))
    assert "club: Not used: it attacks with sword." in words(hands.board)
    hands.click((4, 0))
    assert hands.history == ["shoot r1 dart b1"]

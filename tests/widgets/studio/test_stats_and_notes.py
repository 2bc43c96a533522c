"""The studio's rows for an archetype's stat and for notes, and its warnings."""

import pytest
from ipywidgets import Textarea

from tests.support import MARKUP


@pytest.fixture
def me(studio):
    me = studio("ford.toml")
    me.press("Catalog", "striker")
    return me


@pytest.mark.parametrize("way", ["slide", "type"])
@pytest.mark.parametrize(("stat", "default"), [("attack", 5), ("defense", 2), ("speed", 3)])
def test_a_stat_goes_to_0_and_back_in_separate_gestures(me, way, stat, default):
    ford = me.value
    for number in (0, 1, default + 1):
        getattr(me, way)(stat, number)
        assert me.value == ford.tweak({f"archetypes.striker.{stat}": number})
    getattr(me, way)(stat, default)
    assert me.value == ford


def test_it_comes_back_to_bounds_and_values_that_were_set_since(me):
    me.type("attack", 1, position=1)
    me.editor.value = edited = me.value.tweak({"units.r2.attack": 2})
    me.type("attack", 0)
    me.type("health", 9)
    me.type("attack", 5)
    assert me.value == edited.tweak({"archetypes.striker.health": 9})


def test_a_bound_that_is_set_at_the_floor_holds_and_undo_forgets_it(me):
    ford = me.value
    me.type("attack", 0)
    me.type("attack", 3, position=2)
    me.type("attack", 5)
    assert me.value.catalog.archetypes["striker"].attack == (5, 5, 8)
    me.press("Undo", "Undo")
    me.type("attack", 5)
    assert me.value == ford


def test_a_reset_from_the_floor_restores_the_units_too(studio, ford):
    me = studio(ford.tweak({"archetypes.defender.defense": 0, "archetypes.defender.speed": 0}))
    me.press("Catalog")
    me.reset("speed")
    me.type("defense", 4)
    assert me.value == ford


def test_one_number_stays_one_until_a_bound_is_moved(studio, standard):
    me = studio(standard.tweak({"archetypes.defender.health": [10]}))
    me.slide("health", 11)
    assert me.value.to_data()["archetypes"]["defender"]["health"] == 11
    me.type("health", 13, position=2)
    assert me.value.archetypes["defender"].health == (11, 11, 13)


def test_notes_keep_their_lines_and_stay_text(me):
    for text in (f"{MARKUP}\nfirst", f"{MARKUP}\nsecond"):
        me.control("notes", Textarea).value = text
    me.press("scout")
    assert me.control("notes", Textarea).value == ""
    me.press("striker", "Save")
    assert me.control("notes", Textarea).value == text
    assert me.value.catalog.archetypes["striker"].notes == text


def test_a_warning_shows_beside_the_balance_and_goes_when_it_is_mended(me):
    me.press("Abilities")
    me.type("charges", 0)
    assert me.panel.startswith("1 warning abilities.heal.charges is 0, so it can never be used.")
    assert "Balance" in me.panel
    me.press("Undo")
    assert "warning" not in me.panel

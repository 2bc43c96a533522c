"""A catalog's `[[checks]]`, in the studio."""

import shutil
from pathlib import Path

import pytest
from ipywidgets import HTML, Text

import battleforge as bf
from battleforge.tactics.editing.starting_points import STARTING_POINTS
from battleforge.widgets.tactics.studio.checks_page import _written
from tests.support import FIXTURES, MARKUP
from tests.widgets.designer import words

CHECKS = """
[[checks]]
name = "Forest"
attacker = "pikeman"
defender = "reaver"
terrain = "forest"
damage = 7  # page 12
hit = 0.50

[[checks]]
attacker = "reaver"
attacker_stats = { slowed = true }
defender = "ranger"
defender_stats = { weapons = ["longbow"] }
strikes_back = 0
"""


@pytest.fixture
def me(studio):
    shutil.copy(FIXTURES / "marches.toml", "mine.toml")
    with Path("mine.toml").open("a") as file:
        file.write(CHECKS)
    return studio("mine.toml")


def page(me):
    me.press("Rules", "Checks")
    return words(me.part("tabs"))


def verdicts(design):
    return {*bf.exact.checks(design)["verdict"]}


def test_an_edit_that_breaks_a_check_is_pointed_out_at_once(me):
    assert "2 checks pass" in page(me)
    me.press("Weapons", "pike")
    me.type("power", 9)
    assert 'A check fails: "Forest". It expects damage 7, and finds 9.' in me.panel
    assert "1 of 2 checks fails" in page(me)
    assert "damage 7, but finds 9" in page(me)
    me.press("Undo")
    assert "warning" not in me.panel


def test_checks_follow_renames_and_keep_their_text(me):
    for table, old, new in [("Weapons", "longbow", "yew"), ("Terrain", "forest", "wood")]:
        me.press(table, old)
        me.type("entry id", new)
        assert me.status.endswith(" 1 check.")
    assert "2 checks pass" in page(me)
    assert len(me.changes()) == 2
    me.press("Save")
    expected = CHECKS.replace("longbow", "yew").replace('"forest"', '"wood"')
    assert Path("mine.toml").read_text().endswith(expected)


def test_a_deletion_names_the_checks_that_it_breaks(me):
    me.press("Rules", "Stats")
    box = next(each for each in me.find(Text) if each.value == "slowed")
    row = next(each for each in me.find(object) if box in getattr(each, "children", ()))
    me.press("Delete", within=row)
    assert "and 1 check, which will be kept" in me.question
    me.press("Keep it", "Archetypes", "reaver", "Delete")
    assert "used by 2 checks" in me.question
    me.press("Delete anyway")
    assert "'reaver' is no archetype" in page(me)
    assert "2 warnings" in me.panel


def test_checks_wait_while_a_formula_is_broken(me):
    me.editor.value = me.value.tweak({"combat.strike": "damage = 1 / 2"})
    assert "They wait for a fix" in page(me)
    assert "<code>a // b</code>" in "".join(
        each.value for each in me.find(HTML, me.part("balance"))
    )
    me.press("Pin the duel")
    assert ("cannot be pinned" in me.status, len(me.value.checks)) == (True, 2)


def test_the_duel_is_pinned_named_and_removed(me):
    before = me.value
    page(me)
    me.press("slowed")
    me.type("defender", 9)
    me.press("Pin the duel", "Pin the duel")
    *_, check = me.value.checks
    assert (len(me.value.checks), check.damage, check.strikes) == (3, 3, 4)
    assert (check.attacker_stats, check.defender_stats) == ({"slowed": True}, {"health": 9})
    me.find(Text, me.part("check", 2))[0].value = MARKUP
    me.press("Save")
    assert bf.load("mine.toml").checks[2].name == MARKUP
    assert CHECKS in Path("mine.toml").read_text()
    me.editor.value = me.value.tweak({"weapons.sabre.power": 20})
    assert MARKUP in me.panel
    me.press("Undo")
    me.press("Remove", within=me.part("check", 2))
    assert me.value == before


@pytest.mark.parametrize("name", [*STARTING_POINTS, "ford.toml", "ruins.toml"])
def test_a_pinned_duel_holds_once_saved(studio, name):
    me = studio(None if name in STARTING_POINTS else name)
    me.press(*[name] * (name in STARTING_POINTS))
    count = len(me.value.catalog.checks)
    me.press("Rules", "Checks", "Pin the duel")
    me.find(Text, me.part("example"))[2].value = "40"
    me.press("Pin the duel")
    near, far = me.value.catalog.checks[count:]
    assert (near.dealt > 0, far.in_reach) == (True, False)
    assert verdicts(bf.load(bf.save(me.value, "pinned.toml"))) == {"passes"}


def test_a_pinned_figure_is_never_rounded_to_a_whole_number():
    assert [*map(_written, [12.0, 14.4449, 11.9996, 0.0004])] == [12, 14.44, 11.9996, 0.0004]

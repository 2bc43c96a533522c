import pytest

import battleforge as bf
from battleforge.tactics.text.descriptions import state_text, terrain_text
from tests.support import FIXTURES


def loaded(name):
    return bf.load(FIXTURES / f"{name}.toml")


@pytest.mark.parametrize(
    ("terrain", "text"),
    [
        ("road", "cost 1"),
        ("wood", "cost 1 to 3 by unit, stars 2"),
        ("ridge", "cost 1 to 2 by unit, impassable to some, stars 4"),
        ("sea", "cost 1, only for gunship"),
    ],
)
def test_a_cost_that_depends_on_the_unit(terrain, text):
    catalog = loaded("bridgehead").catalog
    assert terrain_text(catalog, catalog.terrain[terrain]) == text


def test_a_catalog_shows_its_battlefield_only_if_it_has_one(standard):
    page = loaded("twin-fords").catalog.tweak({"turn.initiative": "d6 < 3"})._repr_html_()
    for words in ("flat tops", "then one attack", "through friends", "cost to enter", "d6 &lt; 3"):
        assert words in page
    assert "battlefield" not in standard._repr_html_()
    assert "cost to enter" not in standard._repr_html_()


def test_the_state_names_the_unit_whose_turn_it_is():
    match = loaded("ogre-den").start()
    assert state_text(match) == f"Round 1, {match.active_units[0]} of {match.active_team} to play"
    match = loaded("relay").start()
    assert state_text(match) == "Round 1, garrison to play"
    assert state_text(match.apply("move g2 10,1")) == "Round 1, g2 of garrison to play"


def test_survival_gives_its_round_once():
    match = loaded("the-gate").tweak({"teams.garrison.goals.1.survive": 1}).start()
    assert state_text(match.apply("end").apply("end")) == "Team garrison wins by surviving 1 round"

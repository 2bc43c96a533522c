"""How the log, the legend and a catalog's display tell a designer's own rules."""

import re
from html import unescape

import pytest

from battleforge.tactics.text.descriptions import terrain_text
from battleforge.tactics.text.story import told_log
from tests.support import MARKUP, own_battle, own_clash


def exchange(strike, strikes, **combat):
    rules = {"strike": strike, "strikes": strikes, **combat}
    changes = {f"combat.{key}": value for key, value in rules.items()}
    match = own_clash("marches", changes, n3=(4, 4), s4=(4, 5)).start()
    return told_log(match.apply("attack n3 s4 sabre"))[0].split("\n• ")


def test_each_strike_has_a_line():
    assert exchange("damage = 30 * attacking", 2) == [
        "North Marshal attacks South Ogre with sabre, and meets its fist.",
        "North Marshal deals 30 (14 left).",
        "South Ogre deals no damage.",
        "North Marshal deals 30, which defeats South Ogre.",
    ]


@pytest.mark.parametrize(
    ("strike", "strikes", "told"),
    [
        ("damage = 2 + (target.health < 44)", 3, "3 times and deals 2, 3 and 3 (36 left)."),
        ("damage = target.health > 39", 24, "24 times and deals 5, in 5 hits of 1 (39 left)."),
        ("damage = 4 * (target.health == 44)", 9, "9 times and deals 4, in one hit (40 left)."),
        (
            "damage = 1\nunit.health -= 2\ntarget.slowed = true",
            3,
            "3 times and deals 1, 1 and 1 (41 left); "
            "North Marshal takes 6 damage (38 left); South Ogre gains 'slowed'.",
        ),
    ],
)
def test_strikes_in_a_row_share_a_line(strike, strikes, told):
    assert exchange(strike, strikes, counter=False)[1:] == [f"North Marshal strikes {told}"]


def test_a_very_long_exchange_is_told_side_by_side():
    assert exchange("damage = 1", 100)[1:] == [
        "South Ogre strikes 43 times and deals 43, in 43 hits of 1 (1 left).",
        "North Marshal strikes 44 times and deals 44, in 44 hits of 1, which defeats South Ogre.",
    ]


@pytest.mark.parametrize(
    ("name", "terrain", "changes", "text"),
    [
        ("oath", "fort", {}, "cost 2, +2 defense, avoid 20, heals 20"),
        ("squads", "crater", {"terrain.crater.defense": 2}, "cost 2, cover"),
        ("armour", "wood", {"terrain.wood.cover": True}, "cost 2, stars 2"),
        ("armour", "wood", {"stats.terrain.stars": 2}, "cost 2"),
    ],
)
def test_terrain_names_only_what_has_a_use(name, terrain, changes, text):
    catalog = own_battle(name).catalog.tweak(changes)
    assert terrain_text(catalog, catalog.terrain[terrain]) == text


def test_a_catalog_shows_its_own_stats_tables_and_formulas():
    changes = {"combat.counter": "distance < 2", "archetypes.ogre.movement": MARKUP}
    html = own_battle("marches").catalog.tweak(changes)._repr_html_()
    html += own_battle("oath").catalog._repr_html_()
    rows = [
        [*map(unescape, re.findall(r"<t[dh] [^>]*>([^<]*)", row))] for row in html.split("<tr>")
    ]
    assert rows[1][:5] == ["archetype", "health", "speed", "alignment", "regenerates"]
    for row in (
        ["ogre", "44", "4", "-1", "6", MARKUP, "hide", "", "fist"],
        ["dart", "3", "3", "yes", "pierce", "poison"],
        ["resist", "blade", "pierce", "fire", "default"],
        ["hide", "80", "80", "100", "100"],
        ["lead_to_double", "4"],
        ["counter", "distance < 2"],
        ["shake_off", "turn_end", "unit.slowed = false"],
    ):
        assert row in rows

"""How the log, the legend and a catalog's display tell a designer's own rules."""

import re
from html import unescape

import pytest

from battleforge.tactics.odds.foresight import foreseen, mean
from battleforge.tactics.picture.marks import unit_marks
from battleforge.tactics.rules.actions import Use
from battleforge.tactics.text.descriptions import terrain_text
from battleforge.tactics.text.story import told_log
from tests.own_rules import knight, own_arena, script_ability
from tests.support import MARKUP, ability, own_battle, own_clash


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


PAY = {
    "type": "script",
    "affects": "self",
    "script": "unit.flies = unit.skill >= 2\nunit.skill -= 2 * unit.flies",
}


def casting(*effects, changes=None):
    effects = [{"type": "script", "script": e} if isinstance(e, str) else e for e in effects]
    spell = {
        "abilities.spell": ability(*effects, radius=1),
        "archetypes.knight.abilities": ["spell"],
    }
    blue = [knight("b", 4), knight("c", 5, starting_health=3)]
    return own_arena(blue=blue, changes=spell | (changes or {})).start("red")


@pytest.mark.parametrize(
    ("effects", "told"),
    [
        (["unit.skill -= 1"], "r now has skill 0."),
        (["unit.skill = 5 if target.health > 3 else 2"], "nothing changes."),
        (
            ["target.mark = 1\ndamage = 3"],
            "b now has mark 1 and takes 3 damage (17 left); c takes 3 damage and is defeated.",
        ),
        (
            [PAY, "damage = unit.flies"],
            "r now has skill 0; b takes 1 damage (19 left); c takes 1 damage (2 left).",
        ),
    ],
)
def test_a_stat_is_told_once_as_it_ends_and_only_if_it_matters(effects, told):
    assert casting(*effects).apply("use r spell 4,0").log[-1].partition(": ")[2] == told


def test_a_strike_that_defeats_tells_no_stat_of_its_target():
    told = exchange("target.slowed = true\ndamage = 99", 1)
    assert told[1:] == ["North Marshal deals 99, which defeats South Ogre."]


def test_a_stat_that_only_links_two_effects_is_shown_nowhere():
    match = casting(PAY, "if unit.flies: damage = 2d6")
    certain, prospects = foreseen(match, Use("r", "spell", (4, 0)))
    assert [each.stat for each in certain] == ["skill"]
    assert (mean(prospects[0].health), prospects[0].is_exact) == (pytest.approx(13), True)
    after = match.apply("use r spell 4,0")
    assert [text for text, *_ in unit_marks(after.design, after.unit("r"))] == ["Sk0"]
    read_later = casting(PAY, "damage = unit.flies", changes={"combat.counter": "unit.flies"})
    assert "gains 'flies'" in read_later.apply("use r spell 4,0").log[-1]


def test_scripts_are_shown_as_code_with_their_lines():
    design = casting(PAY, "if unit.flies:\n  damage = 1 < 2").design
    code = f"# script 1\n{PAY['script']}\n# script 2\nif unit.flies:\n  damage = 1 &lt; 2"
    code = code.replace(">", "&gt;")
    assert code in design.catalog._repr_html_()
    assert "Runs script 1 on the caster, then runs script 2 on" in design.catalog._repr_html_()


@pytest.mark.parametrize(
    ("script", "keys", "advice"),
    [
        ("unit.skill = 3", {"target": "self", "range": 0}, 'Add `affects = "self"`.'),
        ("target.mark = 3", {"target": "ally"}, 'Add `affects = "friends"`.'),
        ("unit.skill = 3", {"target": "self", "radius": 1}, 'Add `affects = "self"`, or'),
        ("target.health += d6", {"target": "ally", "radius": 1}, 'Add `affects = "friends"`, or'),
        ("unit.skill -= 1\ndamage = d6", {"target": "self", "radius": 1}, None),
        ("target.health -= d6", {"target": "self", "radius": 1}, None),
        ("target.mark = 1", {"target": "self", "radius": 1}, None),
        ("unit.skill += 1", {"target": "self", "radius": 1, "affects": "enemies"}, None),
    ],
)
def test_a_script_that_falls_on_enemies_by_oversight_is_warned_of(script, keys, advice):
    warnings = own_arena(changes=script_ability(script, **keys)).warnings()
    told = [each.message for each in warnings if "abilities.spell" in each.message]
    assert [advice in each for each in told] == [True] * bool(advice)

"""A designer's own stats, tables and formulas, in the studio."""

import shutil
from difflib import ndiff
from pathlib import Path

import pytest
from ipywidgets import Button, Dropdown, IntSlider, Text, Textarea

import battleforge as bf
from battleforge.tactics.editing.starting_points import STARTING_POINTS
from battleforge.widgets.tactics.studio.duel import Choices, Duel
from benchmarks.examples import EXAMPLES
from tests.own_rules import own_arena
from tests.support import FIXTURES, MARKUP, ability, own_battle
from tests.widgets.designer import visible, words


@pytest.fixture
def catalog(studio):
    """Opens the editor on a copy of an example catalog."""

    def opened(name, *pages):
        shutil.copy(FIXTURES / f"{name}.toml", "mine.toml")
        me = studio("mine.toml")
        me.press(*pages)
        return me

    return opened


def rows(me):
    shown = (each for each in visible(me.part("tabs")) if "bf-idle" not in each._dom_classes)
    names = (name for each in shown for name in each._dom_classes)
    return [name.removeprefix("bf-field-") for name in names if name.startswith("bf-field-")]


def reset_all(me):
    while me.changes():
        me.press("Reset")
        if me.question:
            me.press("Delete anyway")
        assert "bf-refused" not in me.part("status").value, me.status


def saved_lines(me):
    before = Path("mine.toml").read_text().splitlines()
    me.press("Save")
    if me.question:
        me.press("Save anyway")
    assert bf.load("mine.toml") == me.value
    return [
        line
        for line in ndiff(before, Path("mine.toml").read_text().splitlines())
        if line[0] in "+-"
    ]


def stat_name(me, name):
    return next(
        box for box in me.find(Text) if box.value == name and "bf-stat-name" in box._dom_classes
    )


def delete_stat(me, name):
    box = stat_name(me, name)
    row = next(each for each in visible(me.editor) if box in getattr(each, "children", ()))
    me.press("Delete", within=row)


def declare(me, kind, name, of_type="number"):
    me.control(kind, Text, -1).value = name
    me.choose(kind, of_type)
    me.press("Add", within=me.part(f"field-{kind}"))


def cell(me, place):
    return next(
        box for box in me.find(Text) if (box.tooltip or "").split(",")[0] == f"tables.{place}"
    )


def keys(me, field, text):
    """One visit to a formula's box, in which `text` is typed at its end."""
    next(c for c in me.editor.children if "bf-new-gesture" in c._dom_classes).click()
    box = me.control(field, Textarea)
    for key in text:
        box.value = typed = box.value + key
        assert box.value == typed


def test_each_type_of_stat_has_its_control_and_shows_its_default(catalog):
    me = catalog("marches", "pikeman")
    marches = me.value
    assert rows(me)[:5] == ["health", "speed", "movement", "armour", "alignment"]
    menu = me.control("movement", Dropdown)
    assert [label for label, _ in menu.options] == ["foot (default)", "foot", "heavy", "woodland"]
    me.choose("movement", "heavy")
    me.type("armour", " mail ")
    me.choose("leads", "yes")
    me.slide("regenerates", 1, 4)
    me.type("regenerates", 9, position=2)
    me.tick("alignment")
    assert me.control("alignment", Text).value == "0"
    me.press("Weapons", "drain")
    me.type("special", "cleave, drain")
    me.type("power", -3)
    me.press("Terrain")
    me.slide("heals", 2)
    assert rows(me) == ["symbol", "move_cost", "blocks_sight", "drawn_as", "heals", "notes"]
    pikeman = {"movement": "heavy", "armour": "mail", "leads": True, "regenerates": (4, 4, 9)}
    assert me.value.archetypes["pikeman"].own == pikeman
    assert me.value.weapons["pike"].own["special"] == ("first_strike", "drain", "cleave")
    assert (me.value.weapons["pike"].own["power"], me.value.terrain["grass"].own) == (
        -3,
        {"heals": 2},
    )
    assert "tables.resist has nothing for 'mail'" in me.panel
    reset_all(me)
    assert me.value == marches


def test_a_unit_follows_its_archetype_until_it_is_given_its_own(studio):
    me = studio(battle := own_battle("oath"))
    me.press("Units", "n3")
    slider = me.control("power", IntSlider)
    assert (slider.min, slider.value, slider.max) == (3, 5, 8)
    me.slide("power", 7)
    me.slide("starting_health", 9)
    me.press("mounted", "estoc")
    unit = me.value.teams["north"].units[2]
    assert (unit.own, unit.starting_health) == ({"power": 7, "tags": ("mounted",)}, 9)
    assert (unit.named_weapons, me.value.validate()) == ((), [])
    me.press("Catalog", "heir")
    me.slide("power", 6)
    assert me.value.teams["north"].units[2].own["power"] == 8
    me.reset("power")
    assert me.value.teams["north"].units[2].own["power"] == 7
    me.press("Units")
    for field in ("power", "starting_health", "tags", "weapons"):
        me.tick(field)
    assert me.value == battle


def test_what_has_no_use_is_hidden(catalog):
    me = catalog("oath")
    assert {"attack", "defense"} & {*rows(me)} == {"defense"}
    me.press("Rules")
    keys(me, "strike", "\ndamage += unit.attack +")
    me.press("Archetypes")
    assert "attack" in rows(me)
    me.press("General")
    assert not {"skirmish", "closest_target"} & {*rows(me)}
    assert "cover" in rows(catalog("squads", "Terrain"))


def test_a_stat_is_declared_renamed_and_deleted(catalog):
    me = catalog("delve", "Rules", "Stats")
    delve = me.value
    for name, complaint in {
        "": "Type a name",
        "hit points": "'hit_points'",
        "health": "already",
    }.items():
        declare(me, "unit", name)
        assert complaint in me.status
    declare(me, "terrain", "lit", "yes or no")
    stat_name(me, "agility").value = "dodge"
    assert "also in archetypes.champion" in me.status
    assert me.value.validate() == []
    assert me.value.archetypes["hunter"].own["dodge"] == 3
    assert "target.dodge >= 13" in me.value.abilities["flame_burst"].effects[0].script
    delete_stat(me, "accuracy")
    assert "weapons.greatsword" in me.question
    assert "used by combat.strike" in me.question
    me.press("Delete anyway")
    assert [each.rule for each in me.value.validate()] == ["bad_formula"]
    assert me.changes() == [
        "stats.unit.dodge renamed from agility",
        "stats.weapon.accuracy removed",
        "stats.terrain.lit added",
    ]
    reset_all(me)
    assert me.value == delve
    assert list(me.value.stats.weapon) == list(delve.stats.weapon)


def test_a_rename_changes_only_the_uses_of_that_name(catalog):
    me = catalog("marches")
    script = "power = unit.power + weapon.power + target.power  # power\ndamage = power"
    me.editor.value = me.value.tweak({"stats.unit": {**me.value.stats.unit, "power": 1}}).tweak(
        {"combat.strike": script}
    )
    me.press("Rules", "Stats")
    stat_name(me, "power").value = "power_2"
    assert me.value.combat.strike == script.replace("t.power", "t.power_2")


def test_worked_examples_follow_a_rename(catalog):
    me = catalog("delve", "Rules", "Stats")
    check = {"attacker": "hound", "defender": "priest", "defender_stats": {"armour": 9}, "hit": 0.8}
    me.editor.value = me.value.tweak({"checks": [check]})
    stat_name(me, "armour").value = "guard"
    assert me.value.checks[0].defender_stats == {"guard": 9}


def test_a_renamed_or_copied_entry_keeps_its_rows_columns_and_words(catalog):
    me = catalog("armour", "Rules")
    keys(
        me,
        "strike",
        "\ndamage += chart.tank.tank + chart['tank']['jeep'] + (unit.archetype == 'tank')",
    )
    before = me.value
    me.press("Archetypes", "tank")
    me.type("entry id", "panzer")
    assert "tank" not in str(me.value.to_data())
    assert me.value.own_tables["chart"]["panzer"]["panzer"] == 50
    assert [line.split()[0] for line in me.changes()] == ["archetypes.panzer", "combat.strike"]
    me.press("Reset")
    assert me.value == before
    me.press("Archetypes", "jeep", "Copy")
    assert me.value.validate() == []
    assert me.value.own_tables["chart"]["jeep_2"]["jeep_2"] == 35


def test_a_key_that_stands_for_something_else_keeps_its_name(catalog):
    me = catalog("marches", "Terrain", "forest")
    me.type("entry id", "foot")
    me.type("entry id", "wood")
    assert list(me.value.own_tables["exposure"]) == ["foot", "woodland", "heavy"]
    assert next(iter(me.value.own_tables["exposure"]["foot"])) == "wood"


def test_a_cell_that_falls_to_the_default_shows_so_and_can_be_filled(catalog):
    me = catalog("marches", "Rules", "Tables", "exposure")
    marches, box = me.value, cell(me, "exposure.heavy.grass")
    assert (box.value, box.placeholder) == ("", "70")
    box.value = "65"
    assert cell(me, "exposure.heavy.grass") is box
    cell(me, "exposure.foot.ford").value = ""
    cell(me, "exposure.foot.hills").value = "half"
    assert "tables.exposure.foot.hills: expected a whole number" in me.status
    assert cell(me, "exposure.foot.hills").value == "50"
    me.press("daylight", "Add row")
    cell(me, "daylight.1").value = ""
    assert "cannot be left empty" in me.status
    assert me.value == marches.tweak(
        {
            "tables.exposure.heavy.grass": 65,
            "tables.exposure.foot.ford": None,
            "tables.daylight": [0, 25, 25, 0, -25, -25, 0],
        }
    )
    reset_all(me)
    assert me.value == marches


def test_a_missing_cell_is_offered(catalog):
    me = catalog("armour", "+ Add", "Rules", "Tables")
    assert cell(me, "chart.tank.new_archetype").placeholder == "?"
    for box in me.find(Text):
        if box.placeholder == "?":
            box.value = "10"
    assert me.value.validate() == []


def test_a_table_is_built_up_to_three_levels_and_taken_down(catalog):
    me = catalog("delve", "Rules", "Tables", "+ Add")
    me.type("entry id", "d6")
    assert "already means something" in me.status
    me.type("entry id", "odds")
    cell(me, "odds").value = "4"
    me.press("by word")
    next(box for box in me.find(Text) if box.placeholder == "new row").value = "a.b"
    me.press("Add row", "by word", "into a list", "Add column", "a.b")
    cell(me, "odds.a.b.default.1").value = "7"
    assert me.value.to_data()["tables"]["odds"] == {
        "default": {"default": [4, 0]},
        "a.b": {"default": [4, 7]},
    }
    assert saved_lines(me) == [
        "+ ",
        "+ [tables.odds]",
        "+ default = { default = [4, 0] }",
        '+ "a.b" = { default = [4, 7] }',
    ]
    for tooltip in ("sheet a.b", "column 1", "column 0", "column default", "row default"):
        next(each for each in me.find(Button) if each.tooltip == f"Remove the {tooltip}").click()
    assert me.value.own_tables == {"odds": 4}


def test_a_table_is_renamed_in_formulas_and_its_deletion_names_them(catalog):
    me = catalog("oath", "Rules", "Tables")
    me.type("entry id", "gap")
    assert (me.value.validate(), "also in combat.strikes" in me.status) == ([], True)
    me.press("triangle", "Delete")
    assert "used by combat.strike," in me.question


def test_typing_is_one_step_and_mistakes_show_at_their_place(catalog, studio):
    me = catalog("marches", "Rules")
    marches = me.value
    keys(me, "strike", "\n\ndamage += unit.helth")
    assert me.undo_steps == 1
    pointer = "damage += unit.helth\n               ^^^^^</pre>"
    assert pointer in me.part("mistakes").value
    assert pointer in me.part("balance").children[1].value
    assert "Line 11: a unit has no helth" in words(me.part("field-strike"))
    assert "waits" in words(me.part("example"))
    assert saved_lines(me) == ["+ ", "+ damage += unit.helth"]
    assert "unit.helth" in words(studio("mine.toml").part("balance"))
    me.press("Undo")
    assert me.value == marches
    assert "helth" not in me.control("strike", Textarea).value


def test_a_formula_that_is_typed_back_is_no_change(catalog):
    me = catalog("oath", "Rules")
    for field in ("counter", "priority", "free_strike", "strike"):
        box = me.control(field, Textarea)
        text, box.value = box.value, MARKUP
        assert MARKUP not in me.part("mistakes", 0).value + me.part("balance").children[1].value
        box.value = text
    assert me.changes() == []


def test_each_place_offers_its_own_names(catalog):
    me = catalog("marches", "Rules")
    strike, reach = (words(me.part(f"field-{key}")).split() for key in ("strike", "reach"))
    assert {"target_weapon", "d20", "damage", ".poisoned", "exposure"} <= {*strike}
    assert {*strike} - {*reach} >= {"target_weapon", "d20", "damage"}


def test_the_duel_gives_the_odds_of_the_rules(catalog):
    me = catalog("marches", "Rules")
    me.choose("attacker", "pikeman")
    me.choose("defender", "reaver")
    me.control("defender", Dropdown, 1).label = "forest"
    duel = words(me.part("example"))
    assert "Pikeman has 3 strikes with pike. 50% hit, for 7." in duel
    assert "Reaver has 2 strikes with cleaver. 60% hit, for 10." in duel
    assert "Pikeman 12.0 0% Reaver 10.5 0%" in duel
    me.type("defender", 7)
    assert " 88% One way" in words(me.part("example"))
    samples = set()
    for _ in range(6):
        me.press("Roll again")
        samples.add(words(me.part("example")))
    assert len(samples) > 1
    me.press("Triggers", "poisoned")
    assert "recover: Pikeman, on turn start Pikeman takes 6 damage" in words(me.part("example"))
    assert me.undo_steps == 0


def test_the_duel_finds_a_distance_and_says_what_is_out_of_reach(catalog):
    me = catalog("armour", "Rules")
    me.choose("attacker", "howitzer")
    assert "Rockets does not strike back" in words(me.part("example"))
    me.press("moved")
    assert "At distance 1, Howitzer cannot attack Rockets." in words(me.part("example"))


def test_the_duel_says_when_a_strike_back_will_be_weakened_by_wounds(catalog):
    caveat = "That is before it is hit."
    assert f"(mean 64.5). {caveat}" in words(catalog("armour", "Rules").part("example"))
    assert caveat not in words(catalog("marches", "Rules").part("example"))


def test_an_archetype_called_defender_defends_in_the_first_duel(studio):
    me = studio("ford.toml")
    me.press("Rules")
    assert "Striker deals 1 to Defender" in words(me.part("example"))


def test_own_combat_starts_as_the_usual_attack(studio):
    me = studio("ford.toml")
    ford = me.value
    me.press("Rules")
    usual = words(me.part("example")).partition("health left")[2]
    me.press("Add combat")
    assert (me.question, me.value.validate()) == ("", [])
    assert "deals" in usual
    assert words(me.part("example")).endswith(usual)
    assert me.changes() == ["combat added"]
    me.press("Reset")
    assert me.value == ford


def test_skirmish_weapons_keep_their_numbers_through_own_combat(studio):
    me = studio("ruins.toml")
    ruins = me.value
    me.press("Rules", "Add combat")
    assert ("replaces the skirmish rules" in me.question, me.undo_steps) == (True, 0)
    me.press("Go on")
    assert me.value.catalog.weapons["bow"].own["range"] == ruins.catalog.weapons["bow"].range
    assert me.value.validate() == []
    me.press("Catalog", "Weapons", "bow")
    assert "range" in rows(me)
    me.press("Rules", "Remove combat", "Go on")
    assert me.value.catalog.weapons["bow"] == ruins.catalog.weapons["bow"]
    me.press("Undo")
    assert me.changes() == ["combat added"]
    me.press("Reset")
    assert me.value == ruins


@pytest.mark.parametrize("name", EXAMPLES)
def test_removing_own_combat_asks_and_can_be_reset(catalog, name):
    me = catalog(name, "Rules", "Remove combat")
    loaded = me.value
    assert "formulas of this combat go" in me.question
    me.press("Go on", "Weapons", "+ Add")
    assert me.value.combat is None
    assert me.changes() == ["combat removed", "weapons.new_weapon added"]
    reset_all(me)
    assert me.value == loaded


def test_an_effect_becomes_a_script_and_back(studio):
    me = studio("ford.toml")
    ford = me.value
    me.press("Catalog", "Abilities", "heal")
    me.choose("effect", "script")
    (effect,) = me.value.catalog.abilities["heal"].effects
    value = ford.catalog.abilities["heal"].value
    assert (effect.script, effect.side) == (f"target.health += {value}", "friends")
    me.type("defender", 1)
    assert f"regains {value} health" in words(me.part("example"))
    assert "script" in rows(me)
    me.choose("type", "poison")
    assert me.value.catalog.abilities["heal"].effects[0].script is None
    assert ("script" in rows(me), me.value.validate()) == (False, [])
    reset_all(me)
    assert me.value == ford


def test_a_script_that_became_another_effect_is_reset_whole(catalog):
    me = catalog("delve", "Abilities")
    delve = me.value
    me.choose("type", "shield")
    assert me.changes() == ["abilities.flame_burst.effects.0.type script → shield"]
    me.press("Reset")
    assert me.value == delve


def test_saving_gives_small_differences(catalog):
    me = catalog("marches", "Rules", "Stats")
    stat_name(me, "alignment").value = "light"
    lines = saved_lines(me)
    assert "+ light = 0  # 1 is stronger by day, -1 by night" in lines
    assert all("light" in line or "alignment" in line for line in lines)
    me.press("Tables", "resist")
    cell(me, "resist.cloth.fire").value = "120"
    next(box for box in me.find(Text) if box.placeholder == "new row").value = "mail"
    me.press("Add row", "Triggers", "+ Add")
    keys(me, "script", '\nunit.slowed = unit.armour == "mail"')
    assert [line for line in saved_lines(me) if line.startswith("+ ") and line[2:]] == [
        "+ resist.cloth = { default = 100, fire = 120 }",
        "+ resist.mail = { default = 0, fire = 0 }",
        "+ [triggers.new_trigger]",
        '+ on = "turn_start"',
        '+ script = """',
        "+ unit.health += 1",
        '+ unit.slowed = unit.armour == "mail"',
        '+ """',
    ]


def test_other_scenarios_follow_a_renamed_stat(catalog):
    me = catalog("oath", "Rules", "Stats")
    battle = own_battle("oath").tweak({"catalog": me.value}).tweak({"units.n3.power": 7})
    bf.save(battle.tweak({"weapons.estoc.might": 9, "archetypes.lancer.power": 8}), "battle.toml")
    stat_name(me, "power").value = "force"
    me.press("Save", "Save all")
    after = bf.load("battle.toml")
    assert (after.validate(), after.teams["north"].units[2].own) == ([], {"force": 7})
    assert after.catalog.archetypes["lancer"].own["force"] == 8
    assert 'extends = "mine.toml"' in Path("battle.toml").read_text()


@pytest.mark.parametrize("name", STARTING_POINTS)
def test_a_starting_point_is_a_playable_design_of_its_own(studio, name):
    me = studio()
    me.press(name)
    bundled = bf.load(name)
    assert (me.question, me.value.validate(), me.value.origin) == ("", [], None)
    assert me.value == bundled.tweak({"id": "untitled", "name": None})
    me.press("Rules")
    keys(me, "priority", " + 1")
    assert len(me.changes()) == 1
    edited, again = me.value, studio()
    assert f"begun from {bundled.catalog.id}, from" in again.question
    again.press("Restore it")
    assert (again.value, len(again.changes())) == (edited, 1)
    again.save_as("mine")
    assert bf.load("mine.toml").catalog == edited.catalog != bundled.catalog
    text = Path("mine.toml").read_text()
    assert f'extends = "{bundled.catalog.id}' in text
    assert "archetypes" not in text


def test_new_asks_first_and_keeps_unsaved_work_as_a_draft(studio):
    me = studio("ford.toml")
    me.editor.value = edited = me.value.tweak({"max_rounds": 7})
    me.press("New", "the-gate")
    assert me.value == edited
    me.press("Start from the-gate", "Save")
    assert (me.value.origin, me.undo_steps, me.question[:4]) == (None, 0, "Save")
    again = studio("ford.toml")
    again.press("Restore it")
    assert again.value == edited


def test_the_offer_of_starting_points_goes_at_the_first_edit(studio):
    me = studio()
    assert "start from" in me.question
    me.editor.value = me.value.tweak({"max_rounds": 7})
    assert me.question == ""


def test_the_duel_calls_units_as_the_board_does_and_runs_scripts_in_order():
    spell = [{"type": "script", "script": "unit.mark = 3", "affects": "self"}]
    spell += [{"type": "script", "script": "damage = unit.mark"}]
    mage = {"archetypes.black_mage": {"health": 9, "speed": 1}, "abilities.spell": ability(*spell)}
    choices = Choices()
    choices.sides["defender"].archetype = "black_mage"
    duel = Duel(own_arena(changes=mage), choices)
    assert [*duel.strikes()][-1] == "Black mage does not strike back."
    assert duel.sample() == ["Knight deals 1 to Black mage (8 left)."]
    assert [*duel.scripts()][-1].sample == "Black mage takes 3 damage (6 left)."

import pytest
from ipywidgets import Button, Dropdown, Text, Textarea

import battleforge as bf
from battleforge.armies.editing import ArmyEdits
from battleforge.files.editing.restoring import restore
from tests.support import MARKUP
from tests.widgets.designer import visible, words
from tests.widgets.studio.test_any_order import use_at_random

CROSS = "\N{MULTIPLICATION SIGN}"


@pytest.fixture
def me(studio, army_folder):
    return studio("border-watch.json")


def budget(me):
    return words(me.part("budget"))


def test_a_list_is_built_from_nothing(studio, borderlands, watch):
    me = studio(borderlands.new_list("Mine", 300))
    me.press("+ Warband", "+ Captain")
    assert "65 of 300 points 235 left 2 problems" in budget(me)
    assert "leader 1 (exactly 1) troops 0 (1 to 3)" in words(me.part("detachment"))
    me.press("Crossbow", "Banner", "Sword", "+ Raiders", "Swords")
    me.press("+", within=me.part("models"))
    me.press("+ Rangers", "Bows", "+ Healer", "Medicine")
    assert me.value.detachments[0].units == watch.detachments[0].units
    assert "287 of 300 points 13 left Valid" in budget(me)
    me.press(*["Undo"] * me.undo_steps)
    assert me.value.detachments == ()


def test_a_problem_stands_beside_its_cause(me):
    me.press(f"Rangers {CROSS}2")
    me.find(Text, me.part("models"))[0].value = "6"
    assert "has 6 models, but takes 2 to 4" in words(me.part("unit", 2))
    assert "models" not in words(me.part("unit", 1))
    me.press(CROSS, within=me.part("unit", 0))
    assert "0 units in its leader slot" in words(me.part("detachment"))
    me.press("Playtest")
    assert "cannot be played" in me.status


@pytest.mark.parametrize("text", ["0", "2.5", "lots", "", "2,5", "1000001"])
def test_a_bad_number_is_refused_and_the_old_one_returns(me, text):
    limit = me.find(Text, me.part("budget"))[1]
    limit.value = text
    assert (limit.value, me.undo_steps) == ("300", 0)
    assert "limit" in me.status.lower()
    limit.value = "2,000"
    assert me.value.points_limit == 2_000


def test_a_list_from_an_older_catalog_opens_whole(studio, watch, borderlands):
    changes = {"units.healer": None, "units.captain.groups.gear.options.banner": None}
    me = studio(watch.using(borderlands.tweak(changes | {"version": "2"})))
    assert me.value == watch
    assert "'banner', which it cannot take" in words(me.part("unit", 0))
    assert "is not in Borderlands 2" in words(me.part("unit", 3))
    me.press("Move it to Borderlands 2")
    assert me.value.detachments == watch.detachments
    me.press("banner")
    me.press(CROSS, within=me.part("unit", 3))
    assert "217 of 300 points 83 left Valid" in budget(me)


def test_saving_and_drafts(me, studio):
    me.press("Crossbow")
    again = studio("border-watch.json")
    again.press("Restore it", "Save")
    assert bf.load("border-watch.json") == again.value == me.value
    again.save_as("mine")
    assert (again.status, bf.load("mine.json").cost().total) == (
        "Saved mine.json. Its id, which names its side in a battle, is now mine.",
        297,
    )


def test_a_copy_gets_an_id_of_its_own_and_can_play_its_original(me):
    me.press(CROSS, within=me.part("unit", 3))
    me.save_as("Lean Watch")
    assert me.value.id == bf.load("Lean Watch.json").id == "lean-watch"
    assert bf.load("border-watch.json").id == "border-watch"
    me.find(Dropdown, me.part("opponents"))[0].label = "Border Watch (border-watch.json)"
    me.press("Playtest")
    teams = me.part("board").match.design.teams
    assert {key: len(team.units) for key, team in teams.items()} == {
        "lean-watch": 6,
        "border-watch": 7,
    }


def test_a_list_that_cannot_fight_is_not_called_valid(studio, borderlands):
    me = studio(borderlands.new_list("Pair", 100))
    assert "team takes" not in words(me.editor)
    me.press("+ Patrol", "+ Rangers")
    assert budget(me).endswith("2 models, 42 of 100 points 58 left Cannot fight")
    assert "has 2 models, but a team takes 3 to 12" in words(me.part("page"))
    me.press("+", within=me.part("models"))
    assert budget(me).endswith("Valid")


def test_the_builder_says_how_many_models_an_option_equips(studio, watch, borderlands):
    blade = {"name": "Blade", "points": 2, "equips": 1, "max": 3, "weapons": ["sword"]}
    me = studio(
        watch.using(borderlands.tweak({"units.raiders.groups.odd": {"options": {"b": blade}}}))
    )
    me.press(f"Raiders {CROSS}3", "Blade")
    assert "Equips all 3 models" in words(me.part("option", 0))
    assert "Equips 1 of 3 models" in words(me.part("option", 1))
    assert "pays 2 points for Blade on models that have sword" in words(me.part("unit", 1))
    assert budget(me).endswith("Valid, with 1 warning")
    me.press("Swords")
    me.press("+", within=me.part("option", 1))
    assert "Equips 2 of 3 models" in words(me.part("option", 1))
    assert "2 8 5 2 3 sword 1 8 5 2 3 No weapons" in words(me.part("inspector"))
    assert f"Blade {CROSS}2 (on 2 of 3)" in words(me.part("unit", 1))


def test_notes_are_typed_and_the_catalogs_are_shown(studio, watch, borderlands):
    paths = (
        "units.captain",
        "units.captain.groups.gear.options.banner",
        "detachment_types.warband",
    )
    catalog = borderlands.tweak({f"{path}.notes": f"{MARKUP} {path}." for path in paths})
    me = studio(watch.using(catalog).tweak({"detachments.0.notes": "Old"}))
    assert all(f"{MARKUP} {path}." in words(me.editor) for path in paths)
    for box, text in zip(me.find(Textarea), ("", "A\nlist", " A unit "), strict=True):
        box.value = text
    detachment = me.value.detachments[0]
    assert (detachment.notes, me.value.notes, detachment.units[0].notes) == (
        None,
        "A\nlist",
        "A unit",
    )
    me.press("Healer")
    assert me.find(Textarea, me.part("inspector"))[0].value == ""


def test_the_roster_is_shown_and_saved_as_text(me, army_folder):
    me.press("Text", "Save as a text file")
    text = (army_folder / "border-watch.txt").read_text(encoding="utf-8")
    assert text == me.value.roster().text
    assert " ".join(text.split()) in words(me.part("page"))


def test_the_price_editor_shows_warnings(studio, army_folder):
    me = studio(bf.load("borderlands.toml").tweak({"units.raiders.weapons": ["sword"]}))
    assert "charges for sword, which every model of the unit has already" in me.panel
    assert "Swords (per model) This charges for sword" in words(me.part("prices"))
    assert "pays 12 points for Swords" in me.panel


def test_each_changed_copy_of_a_catalog_gets_a_version_of_its_own(studio, army_folder):
    for points, version in ((70, "1.2"), (80, "1.3")):
        me = studio("borderlands.toml")
        me.find(Text, me.part("prices"))[0].value = str(points)
        assert f"Make it version {version}" in [each.description for each in me.find(Button)]
        me.save_as(f"captain-{points}")
        assert f"now version {version}, since 1.1 is that of borderlands.toml" in me.status
        assert bf.load(f"captain-{points}.toml").version == me.value.version == version
    assert bf.load("border-watch.json").cost().total == 287


def test_the_builder_keeps_an_unsaved_catalog_and_says_so(studio, army_folder):
    dear = bf.load("borderlands.toml").tweak({"units.healer.points": 50})
    me = studio(bf.load("border-watch.json").using(dear))
    me.press("Save")
    assert "Save this Borderlands 1.1 beside it" in me.status
    assert me.value.cost().total == 292


def test_the_roster_is_saved_and_replaced_only_on_request(me, army_folder):
    me.press("Roster", "Save as a web page")
    page = army_folder / "border-watch.html"
    assert page.read_text(encoding="utf-8") == me.value.roster()
    me.press("Crossbow", "Save as a web page")
    assert "Crossbow" not in page.read_text(encoding="utf-8")
    me.press("Replace it")
    assert "Crossbow" in page.read_text(encoding="utf-8")


def test_a_playtest_is_against_the_chosen_list_on_the_chosen_map(me):
    opponent, place = me.find(Dropdown, me.part("opponents"))
    opponent.label, place.label = "Red Company", "Hold the Ford"
    me.press("Playtest")
    battle = me.part("board").match.design
    assert (battle.team_ids, battle.map) == (("border-watch", "red-company"), bf.load("ford").map)


def test_a_long_list_opens_one_detachment_at_a_time(studio, watch):
    many = {"type": "warband", "units": [{"unit": "raiders", "models": 2}] * 50}
    me = studio(watch.add_detachment(many))
    assert len([w for w in visible(me.editor) if "bf-unit" in w._dom_classes]) == 4
    me.press("Show 50 units, with 2 problems")
    assert len([w for w in visible(me.editor) if "bf-unit" in w._dom_classes]) == 50


def test_a_large_catalog_offers_a_menu_and_text_stays_text(studio, watch, borderlands):
    like = borderlands.units["captain"].to_data() | {"name": MARKUP}
    catalog = borderlands.tweak({f"units.u{n}": like for n in range(15)} | {"name": MARKUP})
    me = studio(watch.using(catalog).rename(MARKUP).set_option(0, 0, MARKUP))
    me.find(Dropdown, me.part("offers"))[0].index = 20
    assert me.value.detachments[0].units[-1].unit == "u14"
    assert MARKUP in words(me.editor)


def test_prices_are_edited_beside_what_the_lists_cost(studio, army_folder):
    me = studio("borderlands.toml")
    me.find(Text, me.part("prices"))[0].value = "80"
    assert "Border Watch 287 → 307 of 300" in me.panel
    me.press("Make it version 1.2", "Save")
    assert "would break border-watch.json" in me.question
    me.press("Save anyway")
    saved = bf.load("borderlands.toml")
    assert (saved.version, saved.units["captain"].points) == ("1.2", 80)
    assert not [each for each in me.find(Button) if each.description.startswith("Make it")]


def test_a_catalogs_forms_keep_it_valid(studio, army_folder):
    me = studio("borderlands.toml")
    me.press("Units", "champion")
    me.type("entry id", "hero")
    assert me.value.constraints[0].unit == "hero"
    me.press("+ Add", "Constraints", "Add constraint")
    me.choose("category", "elite")
    assert (me.value.constraints[0].unit, me.value.constraints[0].category) == (None, "elite")
    assert (len(me.value.units), len(me.value.constraints), me.value.validate()) == (6, 3, [])


def test_a_tactics_catalog_counts_army_catalogs_among_its_users(studio, army_folder):
    me = studio("skirmish.toml")
    me.press("Save")
    assert "used by 2 files: borderlands and ruins" in me.status


@pytest.mark.parametrize("name", ["border-watch.json", "borderlands.toml"])
def test_random_use(studio, army_folder, monkeypatch, name):
    use_at_random(studio, monkeypatch, name, 1)


def renamed(catalog, table, old, new):
    return ArmyEdits().rename(catalog, table, old, new)


def test_a_catalogs_renames_follow_into_its_lists_and_back_out(studio, army_folder, watch):
    me, text = studio("borderlands.toml"), (army_folder / "border-watch.json").read_bytes()
    catalog = renamed(me.value, ("units",), "healer", "medic")
    catalog = renamed(catalog, ("units", "captain", "groups", "gear", "options"), "banner", "flag")
    me.editor.value = renamed(catalog, ("detachment_types",), "warband", "host")
    assert "Border Watch 287 of 300" in me.panel
    me.press("Save")
    assert "would also update border-watch.json" in me.question
    me.press("Save all")
    assert "Border Watch 287 of 300" in me.panel
    army = bf.load("border-watch.json")
    assert (army.validate(), army.cost().total) == ([], watch.cost().total)
    assert all(f'"{key}"' in army.to_json() for key in ("medic", "flag", "host"))
    assert not any(bf.load(each).validate() for each in ("red-company", "toll-guard"))  # bundled
    restore(army_folder / "borderlands.toml", 1)
    assert (army_folder / "border-watch.json").read_bytes() == text


def test_a_catalog_asks_before_it_breaks_a_list_but_not_for_a_new_version(studio, army_folder):
    me = studio("borderlands.toml")
    me.editor.value = me.value.tweak({"version": "2"})
    me.press("Save")
    assert (me.question, bf.load("borderlands.toml").version) == ("", "2")
    me.editor.value = me.value.tweak({"units.healer": None})
    me.press("Save")
    assert "would break border-watch.json" in me.question
    assert "healer" in bf.load("borderlands.toml").units


def test_a_copy_keeps_its_id_through_undo_and_is_told_apart_by_its_file(me, studio, watch):
    me.editor.value = me.value.set_limit(400)
    me.save_as("second")
    me.press("Undo", "Save")
    assert me.question == ""
    assert bf.load("second.json") == watch.tweak({"id": "second"})
    assert "Border Watch (second.json)" in words(studio("borderlands.toml").editor)


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda army: army.set_option(0, 3, "oratory"),
        lambda army: army.remove_unit(0, 1),
        lambda army: army.add_unit(0, "captain"),
        lambda army: army.add_detachment("patrol"),
    ],
)
def test_a_draft_and_an_edit_to_another_unit_are_both_kept(me, studio, meanwhile):
    me.editor.value = drafted = me.value.set_option(0, 0, "padding", 2).set_models(0, 2, 3)
    me = studio("border-watch.json")
    me.editor.value = meanwhile(me.value)
    me.press("Restore it")
    assert (me.value, me.status) == (meanwhile(drafted), "Restored. It is not saved yet.")

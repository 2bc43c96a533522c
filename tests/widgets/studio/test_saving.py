"""Nothing is lost: saving from the studio, and getting unsaved work back."""

import json
import shutil

import pytest
from ipywidgets import Button

import battleforge as bf
from battleforge.files import history, workspace
from battleforge.files.editing import drafts
from battleforge.tactics.editing.painting import with_terrain, with_zone
from tests.support import FROZEN, edit

NERF = {"archetypes.striker.attack": 4}


def tweak(me, changes):
    me.editor.value = me.value.tweak(changes)


def answers(me):
    return [each.description for each in me.find(Button, me.part("prompt"))]


def draft_files(folder):
    return list(folder.glob(f"{drafts.FOLDER}/*.json"))


def test_save_changes_one_line_of_a_commented_file_and_undo_goes_past_it(studio, folder):
    path = folder / "ford.toml"
    edit(path, "max_rounds = 50", "# Long enough.\nmax_rounds = 50  # tested")
    text, me = path.read_text(), studio("ford.toml")
    tweak(me, {"max_rounds": 30})
    me.press("Save")
    assert path.read_text() == text.replace("= 50", "= 30")
    assert not me.value.is_tweaked
    me.press("Undo", "Save")
    assert (path.read_text(), me.question) == (text, "")


def test_a_new_invalid_draft_saves_and_takes_its_files_name(studio, folder):
    me = studio()
    me.drag((3, 1), (3, 4))
    me.press("Save")
    assert me.question == "Save as"
    me.save_as("my map")
    assert "1 problem still to fix" in me.status
    assert bf.load("my map.toml") == me.value
    assert (me.value.id, me.value.origin) == ("my-map", folder / "my map.toml")


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("nowhere/x.toml", "no folder"),
        ("x.json", ".toml"),
        ("standard.toml", "holds a"),
        ("", "Type a name"),
        (".", "Type a name"),
        ("data/..", "Type a name"),
    ],
)
def test_a_bad_name_is_refused_and_can_be_corrected(studio, name, complaint):
    me = studio("ford.toml")
    me.save_as(name)
    assert complaint in me.status
    assert me.question == "Save as"


def test_replacing_another_file_asks_first(studio, ford, clearing):
    me = studio("ford.toml")
    me.save_as("clearing.toml")
    assert "already exists" in me.question
    assert bf.load("clearing.toml") == clearing
    me.press("Replace it")
    assert bf.load("clearing.toml") == ford


def test_a_bundled_file_is_never_written_to(studio, folder):
    me = studio("ford")
    tweak(me, NERF)
    me.save_as(str(workspace.BUNDLED / "data" / "mine.toml"))
    assert "among the bundled files" in me.status
    me.save_as("mine")
    assert 'extends = "standard"' in (folder / "mine.toml").read_text()


@pytest.mark.parametrize(
    ("answer", "on_disk", "in_studio"),
    [("Cancel", 7, 30), ("Overwrite it", 30, 30), ("Load it", 7, 7)],
)
def test_a_file_changed_on_disk_is_not_overwritten_unasked(
    studio, folder, answer, on_disk, in_studio
):
    me = studio("ford.toml")
    tweak(me, {"max_rounds": 30})
    edit(folder / "ford.toml", "max_rounds = 50", "max_rounds = 7  # by hand")
    me.press("Save")
    assert "ford.toml has changed on disk" in me.question
    me.press(answer)
    assert (bf.load("ford.toml").max_rounds, me.value.max_rounds) == (on_disk, in_studio)
    assert "# by hand" in (folder / "ford.toml").read_text()
    if answer == "Load it":
        me.press("Undo")
        assert me.value.max_rounds == 30


def test_a_question_lapses_with_the_next_edit(studio):
    me = studio("ford.toml")
    tweak(me, NERF)
    me.press("Save")
    tweak(me, {"abilities.heal.value": 1})
    assert me.question == ""


def test_catalog_changes_can_be_for_this_scenario_alone(studio, standard, clearing):
    me = studio("ford.toml")
    tweak(me, NERF)
    me.press("Save")
    assert "used by 3 scenarios: this one, clearing and ruins" in me.question
    me.press("For this scenario only")
    assert bf.load("ford.toml") == me.value
    assert (bf.load("standard.toml"), bf.load("clearing.toml")) == (standard, clearing)
    tweak(me, {"max_rounds": 9})
    me.press("Save")
    assert bf.load("ford.toml").max_rounds == 9


def test_the_shared_catalog_gets_only_the_new_changes(studio, folder, standard):
    bf.save(bf.load("ford.toml").tweak({"abilities.heal.value": 1}), "ford.toml")
    me = studio("ford.toml")
    tweak(me, NERF)
    wanted = me.value
    me.press("Save", "To the shared catalog")
    assert bf.load("standard.toml") == standard.tweak(NERF)
    assert bf.load("ford.toml") == wanted == me.value
    assert "archetypes" not in (folder / "ford.toml").read_text()
    assert "# Each stat is" in (folder / "standard.toml").read_text()


def test_units_in_other_scenarios_move_with_a_shared_change(studio, folder):
    (folder / "deep").mkdir()
    bf.save(bf.load("ford.toml").tweak({"abilities.heal.value": 1}), "deep/own.toml")
    wanted = {name: bf.load(name).tweak(NERF) for name in ("deep/own.toml", "ford.toml")}
    me = studio("clearing.toml")
    tweak(me, NERF)
    me.press("Save")
    assert "4 scenarios" in me.question
    assert "would also update own.toml and ford.toml" in me.question
    me.press("To the shared catalog")
    assert "also updated own.toml and ford.toml" in me.status
    assert {name: bf.load(name) for name in wanted} == wanted


def test_scenarios_that_a_shared_change_would_break_are_named_first(studio, folder):
    narrower = {"archetypes.striker.attack": [4, 5, 5]}
    me = studio("clearing.toml")
    tweak(me, narrower)
    me.press("Save")
    assert "would break ford.toml. In ford.toml: Unit r1 has attack 6" in me.question
    alone = studio("standard.toml")
    tweak(alone, narrower)
    alone.press("Save")
    assert "would break ford.toml" in alone.question
    alone.press("Save anyway")
    assert "used by 3 scenarios" in alone.status
    assert bf.load("standard.toml") == alone.value


def test_the_shared_catalog_gets_an_ability_along_with_a_reference_to_it(studio, standard):
    zap = {"range": 2, "target": "enemy", "effect": "deal_damage", "value": 4}
    own = {"abilities.zap": zap, "abilities.unused": zap}
    bf.save(bf.load("ford.toml").tweak(own), "ford.toml")
    me = studio("ford.toml")
    reference = {"archetypes.scout.abilities": [*standard.archetypes["scout"].abilities, "zap"]}
    tweak(me, reference)
    me.press("Save")
    assert "break" not in me.question
    me.press("To the shared catalog")
    assert bf.load("standard.toml") == standard.tweak({"abilities.zap": zap, **reference})
    assert bf.load("ford.toml") == me.value


def test_a_rename_follows_into_other_scenarios_and_takes_no_own_value_along(studio, standard):
    bf.save(bf.load("ford.toml").tweak({"archetypes.defender.speed": [1, 9]}), "ford.toml")
    me = studio("ford.toml")
    me.press("Catalog")
    me.type("entry id", "tank")
    me.press("Save", "To the shared catalog")
    assert bf.load("standard.toml").archetypes["tank"] == standard.archetypes["defender"]
    assert bf.load("ford.toml").catalog.archetypes["tank"].speed == (1, 9)
    for name in ("clearing", "ford", "ruins"):
        scenario = bf.load(f"{name}.toml")
        assert scenario.validate() == []
        assert "defender" not in scenario.catalog.archetypes


def test_an_invalid_design_does_not_replace_a_valid_file_unasked(studio, ford):
    me = studio("ford.toml")
    tweak(me, {"units.r2.attack": 99})
    me.press("Save")
    assert (
        "ford.toml is valid as saved, but your version has 1 problem: Unit r2 has attack 99"
        in me.question
    )
    me.press("Save elsewhere")
    assert (me.question, bf.load("ford.toml")) == ("Save as", ford)
    me.press("Cancel", "Save", "Save anyway")
    tweak(me, {"units.r2.attack": 98})
    me.press("Save")
    assert bf.load("ford.toml") == me.value


@pytest.mark.parametrize("other", ["ruins.toml", "variant.toml"])
def test_another_design_does_not_replace_the_file_unasked(studio, ford, other):
    bf.save(bf.load("ford.toml").tweak({"max_rounds": 9}), "variant.toml")
    me = studio("ford.toml")
    me.editor.value = bf.load(other)
    tweak(me, {"name": "Edited since"})
    me.press("Save")
    assert f"This came from {other}, and would replace all of ford.toml" in me.question
    assert bf.load("ford.toml") == ford
    me.press("Save anyway", "Undo", "Save")
    assert bf.load("ford.toml") == bf.load(other)


def test_undoing_a_save_of_another_design_asks_too(studio):
    me = studio("ford.toml")
    me.editor.value = bf.load("clearing.toml")
    me.press("Save", "Save anyway", "Undo", "Save")
    assert "ford.toml holds clearing, and this is ford" in me.question


def test_a_file_that_no_longer_loads_is_replaced_only_on_request(studio, folder, ford):
    me = studio("ford.toml")
    edit(folder / "ford.toml", "max_rounds = 50", "max_rounds = 5o")
    me.press("Save")
    assert "What it holds now does not load" in me.question
    me.press("Overwrite it", "History")
    assert bf.load("ford.toml") == ford
    me.press(answers(me)[0])
    assert "does not load. It is kept as .battleforge-history/ford.toml/1.toml" in me.status


def test_a_name_with_a_dot_in_it(studio, ford):
    studio("ford.toml").save_as("v1.2")
    assert bf.load("v1.2.toml") == ford


def test_history_puts_back_an_earlier_file_as_it_was(studio, folder):
    edit(folder / "ford.toml", "at = [5, 1] },", "at = [5, 1] }, # keep close")
    first, me = (folder / "ford.toml").read_bytes(), studio("ford.toml")
    me.press("History")
    assert "has no earlier versions" in me.status
    tweak(me, {"units.w2": None})
    for rounds in range(10, 15):
        tweak(me, {"max_rounds": rounds})
        me.press("Save")
    tweak(me, {"name": "Unsaved"})
    me.press("History", "Older")
    assert answers(me)[0].endswith("(2 differences)")
    me.press(answers(me)[0])
    assert (folder / "ford.toml").read_bytes() == first
    assert me.value == bf.load("ford.toml")
    assert "max_rounds = 14" in history.versions(folder / "ford.toml")[0].path.read_text()
    me.press("Undo")
    assert me.value.name == "Unsaved"


def test_a_shared_catalog_changed_on_disk_is_not_overwritten_unasked(studio, folder):
    me = studio("ford.toml")
    tweak(me, NERF)
    edit(folder / "standard.toml", "value = 5", "value = 9")
    me.press("Save", "To the shared catalog")
    assert "standard.toml has changed on disk" in me.question
    me.press("For this scenario only")
    assert "those changes now show here" in me.status
    assert me.value == bf.load("ford.toml")
    assert me.value.catalog.abilities["heal"].value == 9


def test_two_editors_can_both_add_to_the_shared_catalog(studio, folder, standard):
    one, other = studio("ford.toml"), studio("clearing.toml")
    tweak(one, {"abilities.heal.value": 1})
    tweak(other, {"abilities.buff.value": 9})
    one.press("Save", "To the shared catalog")
    other.press("Save", "To the shared catalog", "Add my changes to it")
    both = standard.tweak({"abilities.heal.value": 1, "abilities.buff.value": 9})
    assert bf.load("standard.toml") == other.value.catalog == both
    assert 'catalog = "standard.toml"' in (folder / "clearing.toml").read_text()


def test_a_hand_edit_made_while_a_question_is_open_is_asked_about(studio, folder):
    me = studio("ford.toml")
    tweak(me, NERF)
    me.press("Save")
    edit(folder / "ford.toml", "max_rounds = 50", "max_rounds = 7")
    me.press("For this scenario only")
    assert "has changed on disk" in me.question
    assert bf.load("ford.toml").max_rounds == 7


def test_opening_a_design_whose_file_is_newer_offers_the_file(studio, folder):
    ford = bf.load("ford.toml")
    edit(folder / "ford.toml", "max_rounds = 50", "max_rounds = 7")
    me = studio(ford)
    me.press("Load it")
    assert me.value.max_rounds == 7


def test_a_bare_name_goes_where_load_finds_it(studio, folder):
    (folder / "data").mkdir()
    me = studio()
    me.save_as("river")
    assert bf.load("river") == me.value


@pytest.mark.parametrize("presses", [[], ["Save"]])
def test_restoring_keeps_what_was_done_while_the_offer_stood(studio, presses):
    tweak(studio("ford.toml"), {"max_rounds": 11})
    me = studio("ford.toml")
    tweak(me, {"name": "Newer"})
    me.press(*presses, "Restore it", "Save")
    saved = bf.load("ford.toml")
    assert (saved.name, saved.max_rounds) == ("Newer", 11)


def test_a_catalog_that_can_no_longer_extend_its_base_says_so(studio, folder):
    text = 'format = "battleforge.tactics-catalog/1"\nid = "mine"\nextends = "standard.toml"\n'
    (folder / "mine.toml").write_text(text)
    me = studio("mine.toml")
    me.type("entry id", "tank")
    me.press("Save")
    assert "now holds a whole catalog" in me.status


def test_a_rename_for_one_scenario_says_that_it_leaves_the_shared_catalog(studio):
    me = studio("ford.toml")
    me.press("Catalog")
    me.type("entry id", "tank")
    me.press("Save", "For this scenario only")
    assert "now holds a whole catalog" in me.status
    assert bf.load("ford.toml") == me.value


@pytest.mark.parametrize("name", [None, "ford.toml", "ford", "standard.toml"])
def test_unsaved_work_is_offered_back_until_it_is_saved(studio, folder, name):
    first = studio(name)
    assert draft_files(folder) == []
    tweak(first, {"abilities.heal.value": -1})
    again = studio(name)
    assert "unsaved work" in again.question
    assert "with 1 change." in again.question
    assert again.value != first.value
    again.press("Restore it")
    assert again.value == first.value
    assert len(draft_files(folder)) == 1
    again.save_as("kept")
    if again.question:
        again.press("For this scenario only")
    assert draft_files(folder) == []
    assert studio(name).question == ("" if name else "Go on with this one, or start from")
    assert studio("clearing.toml").question == ""


def test_a_draft_outlives_new_edits_and_goes_only_when_discarded(studio, folder):
    for rounds in (11, 12, 12):
        tweak(studio("ford.toml"), {"max_rounds": rounds})
    assert studio("clearing.toml").question == ""
    studio("ford.toml").press("Later")
    me = studio("ford.toml")
    assert "newest of 2 drafts" in me.question
    me.press("Discard it", "Restore it")
    assert me.value.max_rounds == 11


def test_a_restored_draft_keeps_what_changed_in_the_files_meanwhile(studio, folder):
    tweak(studio("ford.toml"), {"max_rounds": 11})
    edit(folder / "standard.toml", "value = 5", "value = 9")
    edit(folder / "ford.toml", "Hold the Ford", "By Hand")
    me = studio("ford.toml")
    assert "files have changed since" in me.question
    me.press("Restore it")
    assert me.value == bf.load("ford.toml").tweak({"max_rounds": 11})


def test_work_after_save_as_is_offered_by_the_old_cell_and_for_the_new_file(studio):
    me = studio()
    me.save_as("mine")
    tweak(me, {"max_rounds": 11})
    assert "unsaved work" in studio("mine.toml").question
    again = studio()
    assert "work on mine.toml" in again.question
    again.press("Restore it", "Save")
    assert bf.load("mine.toml").max_rounds == 11


@pytest.mark.parametrize("further", [{}, {"archetypes.striker.health": 9}])
def test_a_value_set_back_to_the_files_is_restored_over_the_cells_tweak(studio, further):
    nerfed = bf.load("ford.toml").tweak(NERF)
    first = studio(nerfed)
    tweak(first, {"archetypes.striker.attack": 5, **further})
    studio(nerfed).press("Later")
    again = studio(nerfed)
    again.press("Restore it")
    assert again.value == first.value == bf.load("ford.toml").tweak(further)
    assert "unsaved work" in studio(nerfed).question


def test_restoring_keeps_a_tweak_that_the_cell_has_gained(studio):
    tweak(studio("ford.toml"), {"max_rounds": 11})
    me = studio(bf.load("ford.toml").tweak(NERF))
    me.press("Restore it")
    assert me.value == bf.load("ford.toml").tweak({"max_rounds": 11, **NERF})


def painted(scenario, tile, team, unit):
    scenario = with_zone(with_terrain(scenario, [tile], "forest"), [tile], team)
    return scenario.tweak({f"units.{unit}.health": 9})


def test_restoring_keeps_tiles_and_units_that_were_changed_while_the_offer_stood(studio, ford):
    first = studio("ford.toml")
    first.editor.value = painted(first.value, (0, 3), "wardens", "w1")
    me = studio("ford.toml")
    me.editor.value = painted(me.value, (1, 3), "wardens", "w2")
    me.press("Restore it")
    assert me.value == painted(painted(ford, (0, 3), "wardens", "w1"), (1, 3), "wardens", "w2")
    assert me.status == "Restored. It is not saved yet."


def test_restoring_says_where_it_overrules_a_newer_edit(studio):
    tweak(studio("ford.toml"), {"max_rounds": 11, "units.w2": None})
    me = studio("ford.toml")
    tweak(me, {"max_rounds": 12, "units.w2.health": 9})
    me.press("Restore it")
    assert "over your own change to max_rounds and teams.wardens.units.w2." in me.status
    me.press("Undo")
    assert me.value.max_rounds == 12


def test_a_draft_follows_what_was_renamed_and_repainted_in_its_files(studio, folder):
    first = studio("ford.toml")
    first.editor.value = with_terrain(first.value, [(0, 3)], "forest")
    tweak(first, {"archetypes.defender.health": 13, "units.r2.health": 7})
    other = studio("standard.toml")
    other.type("entry id", "tank")
    tweak(other, {"terrain.forest.symbol": "T"})
    other.press("Save", "Save all")
    edit(folder / "ford.toml", "max_rounds = 50", "max_rounds = 22")
    edit(folder / "ford.toml", "teams.raiders", "teams.orcs")
    me = studio("ford.toml")
    assert "restoring keeps those changes" in me.question
    me.press("Restore it")
    wanted = bf.load("ford.toml").tweak({"archetypes.tank.health": 13, "units.r2.health": 7})
    assert me.value == with_terrain(wanted, [(0, 3)], "forest")


def test_a_draft_of_something_since_deleted_is_offered_and_says_what_it_undoes(studio, ford):
    tweak(studio("ford.toml"), {"units.r2.health": 7})
    bf.save(bf.load("ford.toml").tweak({"units.r2": None}), "ford.toml")
    me = studio("ford.toml")
    assert "restoring undoes that for teams.raiders.units.r2" in me.question
    me.press("Restore it")
    assert me.value == ford.tweak({"units.r2.health": 7})


def test_a_scenario_that_another_studio_updated_can_keep_both_changes(studio, ford):
    me, other = studio("ford.toml"), studio("standard.toml")
    tweak(me, {"max_rounds": 11})
    tweak(other, NERF)
    other.press("Save", "Save all")
    me.press("Save")
    assert "your version has 1 problem: Unit r1 has attack 6" in me.question
    me.press("Add my changes to it")
    assert bf.load("ford.toml") == ford.tweak({"max_rounds": 11, **NERF}) == me.value


def test_adding_my_changes_asks_where_both_changed_a_value(studio, folder):
    me = studio("ford.toml")
    tweak(me, {"max_rounds": 11})
    edit(folder / "ford.toml", "max_rounds = 50", "max_rounds = 7")
    me.press("Save", "Add my changes to it")
    assert "Both changed max_rounds" in me.question
    assert bf.load("ford.toml").max_rounds == 7


def test_a_released_draft_opens(studio, folder):
    (folder / drafts.FOLDER).mkdir()
    shutil.copy(FROZEN / "draft-1.json", folder / drafts.FOLDER)
    me = studio("clearing.toml")
    assert "changed" not in me.question  # the file is the same, though formats have more keys
    me.press("Restore it")
    assert me.value == bf.load("clearing.toml").tweak({"max_rounds": 11})


def test_a_frozen_draft_that_undid_its_cells_tweak_opens(studio, folder, clearing):
    (folder / drafts.FOLDER).mkdir()
    shutil.copy(FROZEN / "draft-started-1.json", folder / drafts.FOLDER)
    me = studio(bf.load("clearing.toml").tweak({**NERF, "name": "Since"}))
    me.press("Restore it")
    assert me.value == clearing.tweak({"max_rounds": 11, "name": "Since"})


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:200], "damaged or cut short"),
        (lambda text: text.replace("draft/1", "draft/9"), "a newer BattleForge"),
        (lambda text: json.dumps(json.loads(text) | {"design": {}}), "damaged"),
    ],
)
def test_a_damaged_draft_is_mentioned_and_never_deleted(studio, folder, damage, cause):
    tweak(studio("ford.toml"), {"max_rounds": 11})
    (file,) = draft_files(folder)
    file.write_text(text := damage(file.read_text()))
    me = studio("ford.toml")
    assert "cannot be restored" in me.question
    assert cause in me.question
    me.press("Set it aside")
    assert me.question == studio("ford.toml").question == ""
    assert file.with_suffix(".damaged").read_text() == text


def test_editing_goes_on_with_a_warning_where_no_draft_can_be_written(studio, folder):
    (folder / drafts.FOLDER).touch()
    me = studio("ford.toml")
    tweak(me, {"max_rounds": 11})
    assert "would not survive a restart" in me.status
    assert me.value.max_rounds == 11


def test_save_as_offers_a_name_that_replaces_nothing(studio, folder, ford):
    me = studio("ford.toml")
    tweak(me, {"units.r2.attack": 99})
    me.press("Save", "Save elsewhere", "Save here", "Save as", "Save here")
    assert bf.load("ford.toml") == ford
    assert bf.load("ford-2.toml") == bf.load("ford-3.toml") == me.value


def test_saving_over_another_catalog_first_names_what_it_would_break(studio):
    me = studio("standard.toml")
    me.save_as("skirmish")
    assert "Changing it would break ruins.toml" in me.question
    assert not bf.load("ruins.toml").validate()


def test_history_asks_before_it_puts_back_what_is_invalid_today(studio, folder):
    me = studio("ford.toml")
    tweak(me, {"max_rounds": 30, "units.r1.attack": 5})
    me.press("Save")
    bf.save(bf.load("standard.toml").tweak({"archetypes.striker.attack": [4, 5]}), "standard.toml")
    me = studio("ford.toml")
    me.press("History")
    version, _ = answers(me)
    assert version.endswith(", invalid)")
    me.press(version)
    assert "that version has 1 problem: Unit r1 has attack 6" in me.question
    assert bf.load("ford.toml").max_rounds == 30
    me.press("Restore anyway")
    assert bf.load("ford.toml").max_rounds == 50
    assert "It has 1 problem" in me.status


def test_escape_puts_off_a_draft(studio):
    tweak(studio("ford.toml"), {"max_rounds": 30})
    assert studio("ford.toml").part("dismiss").description == "Later"

import pytest

import battleforge as bf
from tests.support import edit

NERF = {"archetypes.striker.attack": 4}


def patch(changes=NERF, **options):
    return bf.studies.catalog_patch(bf.load("standard.toml"), changes, n=10, **options)


def test_a_patch_is_tried_on_every_user_of_the_catalog_and_changes_no_file(folder):
    files = {path: path.read_bytes() for path in folder.iterdir()}
    table = patch()
    assert [each.id for each in table.scenarios] == ["clearing", "ford", "ruins"]
    ford = bf.load("ford.toml")
    assert table.loc["Hold the Ford"]["after"].equals(
        bf.compare(ford, ford.tweak(NERF), 10)["after"]
    )
    assert {path: path.read_bytes() for path in folder.iterdir()} == files
    notes = table.patch_notes("It was always taken.")
    assert "- Striker attack 5 -> 4\n- r1 (striker) attack 6 -> 5, in Hold the Ford\n" in notes
    assert "> It was always taken." in notes
    assert notes.count("### ") == 3


def test_what_is_shipped_is_what_was_measured_and_later_patches_still_reach_it(folder):
    table, untouched = patch(), (folder / "clearing.toml").read_bytes()
    for changed in (table.catalog, *table.scenarios):
        bf.save(changed, changed.origin)
    assert [bf.load(each.origin) for each in table.scenarios] == table.scenarios
    assert (folder / "clearing.toml").read_bytes() == untouched
    assert 'catalog = "standard.toml"' in (folder / "ford.toml").read_text(encoding="utf-8")


def test_a_value_that_a_scenario_sets_itself_stays_its_own(folder):
    own = 'catalog = { extends = "standard.toml", archetypes.striker.attack = [4, 6] }'
    edit(folder / "ford.toml", 'catalog = "standard.toml"', own)
    ford = bf.load("ford.toml")
    table = patch(scenarios=[ford])
    assert table.scenarios == [ford]
    assert (
        "Striker attack 5 -> 4, which reaches none of the scenarios played" in table.patch_notes()
    )


def test_a_scenario_that_the_patch_breaks_is_named_and_the_rest_are_played(folder):
    table = patch({"archetypes.striker.attack": [3, 5]})
    assert "Hold the Ford" not in table.index
    assert "The patch breaks Hold the Ford: Unit r1 has attack 6" in table.patch_notes()


def test_a_scenario_that_does_not_load_before_or_after_is_named_too(folder):
    edit(folder / "ruins.toml", "max_rounds", "max_round")
    table = patch({"terrain.water.symbol": "w"})
    mending = table.patch_notes().partition("## To mend first")[2]
    assert "- ruins.toml was left out, since it does not load: max_round" in mending
    assert "- The patch breaks Hold the Ford: map: no terrain has the symbol" in mending
    assert str(folder) not in mending
    assert repr(table).startswith("ruins.toml was left out")
    assert [each.id for each in table.scenarios] == ["clearing"]


def test_bad_input_is_refused(folder):
    standard, ford = bf.load("standard.toml"), bf.load("ford.toml")
    for arguments, options, message in (
        ((ford, NERF), {}, "cannot take"),
        ((standard.tweak(NERF), {}), {}, "as its file holds it"),
        ((standard, {"abilities.heal.value": -1}), {}, "The patched catalog"),
        ((standard, {"terrain.open.symbol": "o"}), {}, "nothing to try the patch on"),
        ((standard, NERF), {"scenarios": ["ford"]}, "list them"),
        ((standard, NERF), {"scenarios": [ford.tweak(NERF)]}, "unsaved changes"),
        ((standard, NERF), {"scenarios": [bf.load("shrine")]}, "does not use"),
    ):
        with pytest.raises(bf.BattleForgeError, match=message):
            bf.studies.catalog_patch(*arguments, **options)


def test_an_edited_workbook_is_the_same_patch_as_the_tweak(folder, standard):
    workbook = bf.load(bf.save(standard.tweak({**NERF, "id": "mine"}), "mine.xlsx"))
    table, expected = patch(workbook), patch()
    assert (table.catalog, table.scenarios) == (expected.catalog, expected.scenarios)
    assert table.catalog.origin == expected.catalog.origin
    assert table.patch_notes() == expected.patch_notes()


def test_a_workbook_that_scenarios_name_can_be_patched(folder, standard, ford):
    workbook = bf.load(bf.save(standard, "mine.xlsx"))
    with pytest.raises(bf.BattleForgeError, match="put the original first"):
        bf.studies.catalog_patch(workbook, NERF, n=10)
    edit(folder / "ford.toml", "standard.toml", "mine.xlsx")
    table = bf.studies.catalog_patch(workbook, NERF, n=10)
    for changed in (table.catalog, *table.scenarios):
        bf.save(changed, changed.origin)
    assert table.scenarios == [ford.tweak(NERF)] == [bf.load("ford.toml")]

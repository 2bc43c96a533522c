import pytest

import battleforge as bf
from tests.support import ROOT, edit
from tests.test_cli import run


def test_the_bundled_lists_are_valid_and_differ():
    armies = [bf.load(path) for path in ROOT.glob("data/*.json")]
    assert len({army.detachments for army in armies}) == len(armies) >= 3
    assert bf.load("border-watch").cost().total == 287
    for army in armies:
        assert army.validate() == army.against(army, bf.load("ruins")).validate() == []


def test_saving_what_was_loaded_changes_no_byte(army_folder):
    for name in ("border-watch.json", "borderlands.toml"):
        before = (army_folder / name).read_text()
        assert bf.save(bf.load(name), name).read_text() == before


def test_a_tweak_that_reaches_the_tactics_catalog_is_saved(army_folder):
    changes = {"units.champion.points": 90, "archetypes.striker.attack": 4}
    catalog = bf.load("borderlands.toml").tweak(changes)
    again = bf.load(bf.save(catalog, "mine.toml"))
    assert again == catalog
    assert again.tactics_catalog.archetypes["striker"].bounds("attack").default == 4


def test_a_list_prefers_its_own_version_beside_it(army_folder):
    old = bf.load("borderlands.toml")
    bf.save(old.tweak({"version": "2", "units.healer": None}), "borderlands.toml")
    army = bf.load("border-watch.json")
    assert [each.rule for each in army.validate()] == ["catalog_version", "unknown_unit"]
    assert len(army.detachments[0].units) == 4
    bf.save(old, "archive.toml")
    assert bf.load("border-watch.json").validate() == []


def test_a_list_opens_without_its_catalog_and_says_why(army_folder):
    edit(army_folder / "borderlands.toml", "points = 60", "points = ")
    with pytest.raises(bf.UnknownCatalogError, match=r"cannot be used.*borderlands.toml"):
        bf.load("border-watch.json").cost()
    (army_folder / "borderlands.toml").unlink()
    assert bf.load("border-watch.json").cost().total == 287  # by name, from the bundle
    edit(army_folder / "border-watch.json", '"borderlands"', '"marches"')
    army = bf.load("border-watch.json")
    for use in (army.cost, army.validate, lambda: bf.edit(army)):
        with pytest.raises(bf.UnknownCatalogError, match="'marches'"):
            use()


def test_the_command_prints_every_violation(army_folder):
    code, output = run("validate", "border-watch.json", "borderlands.toml")
    assert (code, "287 of 300 points" in output) == (0, True)
    army = bf.load("border-watch.json").set_models(0, 2, 6).add_detachment("horde")
    code, output = run("validate", str(bf.save(army, "bad.json")))
    assert (code, len(army.validate())) == (1, 3)
    assert all(each.message in output for each in army.validate())
    bf.save(bf.load("borderlands.toml").tweak({"version": "2"}), "next.toml")
    assert "is version 2" in run("validate", "border-watch.json", "--catalog", "next.toml")[1]


def test_a_list_alone_cannot_be_played_but_says_how(watch):
    for use in (bf.play, bf.simulate):
        with pytest.raises(bf.BattleForgeError, match=r"army\.against"):
            use(watch)


def test_the_command_warns_of_a_broken_catalog(army_folder):
    typo = bf.load("borderlands.toml").tweak({"constraints.0.unit": "champoin"})
    bf.save(typo, "borderlands.toml")
    output = run("validate", "border-watch.json")[1]
    assert "Its catalog has 1 problem" in output
    assert "Did you mean 'champion'?" in output


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("border-watch.json", '"borderlands"', '"borderland"', "Did you mean 'borderlands'"),
        ("border-watch.json", '"points_limit": 300,', "", "Add `points_limit`, with its value"),
        ("borderlands.toml", "[units.healer]", "[units.鬼]", "needs quotes"),
    ],
)
def test_a_slip_in_a_file_gets_its_own_advice(army_folder, file, old, new, words):
    edit(army_folder / file, old, new)
    with pytest.raises(bf.BattleForgeError, match=words):
        bf.load("border-watch.json").cost()

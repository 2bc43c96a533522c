"""Two files should not be one version of a catalog, and where they are, a list keeps its own."""

import pickle

import pytest

import battleforge as bf
from tests.support import edit


@pytest.fixture
def catalog(army_folder):
    return bf.load("borderlands.toml")


def priced(catalog, healer, version="1.2"):
    return catalog.tweak({"units.healer.points": healer, "version": version})


def moved_to(catalog):
    return bf.load("border-watch.json").using(catalog).set_catalog_version(catalog.version)


def test_the_next_version_is_one_that_no_other_file_has(catalog):
    cheap = priced(catalog, 30, "1.1")
    assert cheap.next_version == "1.2"
    bf.save(priced(catalog, 30), "cheap.toml")
    assert cheap.next_version == "1.2"  # that file is this catalog
    assert pickle.loads(pickle.dumps(priced(catalog, 50, "1.1"))).next_version == "1.3"


@pytest.mark.parametrize("own", ["a.toml", "z.toml"])
@pytest.mark.parametrize("rival", ["m.toml", "borderlands.toml"])
@pytest.mark.parametrize("is_rival_first", [True, False])
def test_a_saved_list_keeps_the_catalog_that_priced_it(catalog, own, rival, is_rival_first):
    cheap, dear = priced(catalog, 30), priced(catalog, 50)
    army = moved_to(cheap)
    saves = [(dear, rival), (cheap, own), (army, "mine.json")]
    for value, name in saves if is_rival_first else [*saves[1:], saves[0]]:
        bf.save(value, name)
    again = bf.load("mine.json")
    assert (again, again.catalog_file, again.cost().total, again.warnings()) == (army, own, 272, [])
    assert bf.load(bf.save(again.rename("Again"), "mine.json")).cost().total == 272


def test_a_list_that_does_not_say_which_is_told_of_both(catalog, army_folder):
    bf.save(priced(catalog, 30), "a.toml")
    bf.save(priced(catalog, 50), "b.toml")
    edit(army_folder / "border-watch.json", '"1.1"', '"1.2"')
    army = bf.load("border-watch.json")
    (warning,) = army.warnings()
    assert "priced by a.toml, at 272, and would be 292 by b.toml" in warning.message
    assert (army.validate(), warning.message in army.roster().text) == ([], True)
    assert army.warnings(bf.load("b.toml")) == []
    assert bf.load(bf.save(army, "border-watch.json")).warnings() == []
    (warning,) = bf.load("b.toml").warnings()
    assert "Version 1.2 is also that of a.toml" in warning.message
    assert "Make this one 1.3" in warning.message


def test_an_exact_copy_of_a_catalog_is_no_rival(catalog):
    bf.save(catalog, "backup.toml")
    assert bf.load("border-watch.json").warnings() == catalog.warnings() == []


def test_a_catalog_file_that_has_gone_or_moved_on_is_passed_over(catalog, army_folder):
    cheap = bf.load(bf.save(priced(catalog, 30), "a.toml"))
    bf.save(moved_to(cheap), "mine.json")
    (army_folder / "a.toml").rename("b.toml")
    assert bf.load("mine.json").cost().total == 272
    bf.save(priced(catalog, 50, "1.3"), "a.toml")
    assert bf.load("mine.json").cost().total == 272
    edit(army_folder / "a.toml", "points = 50", "points = ")
    with pytest.raises(bf.UnknownCatalogError, match=r"a\.toml"):
        bf.load("mine.json").cost()


def test_a_newer_version_beside_a_list_does_not_hide_its_bundled_one(catalog, army_folder):
    bf.save(priced(catalog, 30), "next.toml")
    (army_folder / "borderlands.toml").unlink()
    army = bf.load("border-watch.json")
    assert (army.cost().total, army.validate()) == (287, [])

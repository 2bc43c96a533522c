"""The roster as plain text, and notes wherever a list or a catalog is shown."""

import pickle
import unicodedata
from html import escape

import pytest

import battleforge as bf
from tests.support import MARKUP

TEXT = """\
Border Watch (287 of 300 points)
Borderlands 1.1, 7 models, valid

Warband: The Night Shift (287)
- Captain (75): Sword, Banner
- Raiders x3 (102): Swords
- Rangers x2 (50): Bows
- Healer (60): Medicine
""".replace(" x", " \N{MULTIPLICATION SIGN}")
CATALOG_ENTRIES = (
    "",
    "units.captain.",
    "units.captain.groups.gear.",
    "units.captain.groups.gear.options.banner.",
    "detachment_types.patrol.",
    "constraints.0.",
)
LIST_ENTRIES = ("", "detachments.0.", "detachments.0.units.1.")


def test_the_text_is_ready_to_paste(watch):
    roster = watch.roster()
    assert roster.text == repr(roster.text) == pickle.loads(pickle.dumps(roster)).text == TEXT


def test_the_text_is_saved(watch, folder):
    for value in (watch.roster(), watch.roster().text):
        assert bf.save(value, "roster.txt").read_text(encoding="utf-8") == TEXT
    with pytest.raises(bf.BattleForgeError, match=r"\.txt"):
        bf.save(watch.roster(), "roster.pdf")


def test_the_text_names_every_problem(watch):
    army = watch.set_models(0, 2, 9).add_unit(0, "ogre")
    text = army.roster().text
    assert "15 models, 3 problems" in text
    assert "- ogre (0)\n" in text
    assert all(f"- {each.message}\n" in text for each in [*army.validate(), *army.warnings()])


def test_every_entry_takes_notes_which_are_saved_and_shown_as_text(army_folder, ruins):
    plain = bf.load("border-watch.json")
    for name, entries, shown in (
        ("borderlands.toml", CATALOG_ENTRIES, lambda catalog: catalog._repr_html_()),
        ("border-watch.json", LIST_ENTRIES, lambda army: army.roster()),
    ):
        notes = {f"{entry}notes": f"{at} {MARKUP}\nmore" for at, entry in enumerate(entries)}
        noted = bf.load(name).tweak(notes)
        assert bf.load(bf.save(noted, name)) == noted
        page = shown(noted)
        assert "<img" not in page
        assert all(f">{at} {escape(MARKUP)[:4]}" in page for at in range(len(entries)))
    assert f"Swords\n  2 {MARKUP}\n  more\n" in noted.roster().text
    assert noted.deploy(ruins, "watch") == plain.deploy(ruins, "watch")
    edited = noted.set_models(0, 1, 2).set_option(0, 1, "sword", 0).rename_detachment(0, "Day")
    assert edited.to_json().count('"notes"') == 3


def test_a_list_finds_ids_however_their_accents_are_encoded(borderlands, folder, ruins):
    def apart(text):
        return unicodedata.normalize("NFD", text)

    unit = borderlands.units["raiders"].to_data() | {"categories": ["troops", "scouts"]}
    unit["groups"]["weapon"]["options"] = {"säbel": {"points": 4, "per_model": True}}
    kind = borderlands.detachment_types["patrol"].to_data()
    changes = {"id": "höhen", "units.jäger": unit, "detachment_types.späher": kind}
    catalog = bf.load(bf.save(borderlands.tweak(changes), "mine.toml"))
    army = (
        catalog.new_list("Mine", 200).add_detachment("späher").add_unit(0, "jäger", 3, {"säbel": 1})
    )
    (folder / "mine.json").write_text(apart(army.to_json()), encoding="utf-8")
    assert (loaded := bf.load("mine.json")) == army
    assert not loaded.is_tweaked
    loose = bf.armies.ArmyList.from_json(apart(army.to_json()))
    assert (loose.cost(catalog).total, loose.validate(catalog)) == (102, [])
    assert loose.deploy(ruins, "watch", catalog) == army.deploy(ruins, "watch")

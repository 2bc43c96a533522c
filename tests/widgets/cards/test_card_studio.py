"""The studio for an encounter and for a run."""

import asyncio
from typing import get_args

import pytest
from ipywidgets import Dropdown, Text, Textarea
from ipywidgets.widgets.widget import _instances

import battleforge as bf
from battleforge.analysis.running import forecast
from battleforge.cards.editing.forms import FormEdits
from battleforge.cards.model.effects import EffectType, keys_of
from battleforge.cards.model.entries import Pattern
from battleforge.cards.model.in_play import encounter_of
from battleforge.widgets.match_view import MatchView
from tests.support import MARKUP, edit
from tests.widgets.designer import visible, words

EDITS = FormEdits()


def write(me, field, text):
    me.control(field, Textarea).value = text


def answer(me, typed, label):
    me.find(Text, me.part("prompt"))[0].value = typed
    me.press(label)


def fields_in(part):
    rows = (each._dom_classes for each in visible(part) if "bf-idle" not in each._dom_classes)
    return [name.removeprefix("bf-field-") for row in rows for name in row if "bf-field-" in name]


def test_the_studio_keeps_an_encounter_playable(studio, folder):
    me = studio("jaw-worm.toml")
    me.press("bash")
    me.type("entry id", "smash")
    write(me, "times", "2")
    me.choose("type", "draw")
    me.press("Add effect", "+ Add", "Heroes")
    me.control("deck", Dropdown).label = "new_card"
    me.type("deck", 2, position=3)
    me.press("+ Add", "Enemies")
    for pattern in ("track", "die"):
        me.choose("pattern", pattern)
        assert me.value.validate() == []
    assert me.value.enemies == bf.load("jaw-worm.toml").enemies
    me.press("+ Add", "Fight", "Targets", "Changes", "Save")
    saved = bf.load("jaw-worm.toml")
    assert (saved, saved.validate()) == (me.value, [])
    assert saved.heroes["ironclad"].deck == {"strike": 5, "defend": 4, "smash": 1, "new_card": 2}
    assert "deck = { strike = 5, defend = 4, smash = 1, new_card = 2 }" in saved.origin.read_text()


def test_the_studio_hides_what_does_not_apply_unless_it_is_set():
    wraith = bf.load("sand-wraith")
    rolls = "enemies", "sand_wraith", "actions", 0, "rolls"
    assert EDITS.applies(wraith, ("enemies", "sand_wraith", "loop_to"))
    assert not EDITS.applies(wraith, rolls)
    assert EDITS.applies(EDITS.set(wraith, rolls, [1]), rolls)


def test_an_effect_shows_the_keys_of_its_type_and_stays_playable(studio):
    me = studio("kiln.toml")
    opened = me.value
    for kind in get_args(EffectType)[1:]:
        me.choose("type", kind.replace("_", " "))
        assert {*fields_in(me.part("item"))} == {"type", *keys_of(kind)}
        assert me.value.validate() == []
    assert me.changes()[0] == "cards.swing.effects.0.type hit → upgrade_card"
    me.press("Reset", "Reset")
    assert me.value == opened


@pytest.mark.parametrize("kind", get_args(EffectType))
def test_any_type_suits_an_enemy_in_an_encounter_without_own_stats(jaw_worm, kind):
    path = "enemies", "jaw_worm", "actions", 0, "effects", 0, "type"
    assert EDITS.set(jaw_worm, path, kind).validate() == []


def test_a_value_is_a_number_or_a_formula_with_its_mistakes_in_place(studio):
    me = studio("kiln.toml")
    me.slide("value", 7, 9)
    assert (me.value.cards["swing"].effects[0].value, me.undo_steps) == (9, 1)
    for text, value in (("", 9), ("12 ", 12), ("2 * unit.blok", "2 * unit.blok")):
        write(me, "value", text)
        assert me.value.cards["swing"].effects[0].value == value
    assert "bf-plain" not in me.part("field-value")._dom_classes
    assert "block" in words(me.part("mistakes", 2))
    write(me, "cost", "Y")
    write(me, "cost", "X")
    assert (words(me.part("mistakes")), len(me.value.validate())) == ("", 1)


def test_an_enemy_has_a_range_and_keeps_to_its_pattern(studio):
    me = studio("kiln.toml")
    me.press("Enemies")
    me.slide("health", 12)
    assert me.value.enemies["mite"].health == (12, 16)
    me.type("health", "", 1)
    me.type("id", "bite")
    mite = me.value.enemies["mite"]
    assert (mite.health, mite.actions[0].weight) == (
        12,
        "0 if last == 'bite' and streak == 2 else 3",
    )
    for pattern in get_args(Pattern)[1:]:
        me.choose("pattern", pattern)
        me.press("Add action")
        assert me.value.validate() == []
    me.press("Fight")
    me.control("enemy", Dropdown, 3).label = "urchin"
    me.control("enemy", Dropdown, 0).label = "(remove)"
    assert me.value.enemy == ("slag", "mite", "urchin")


def test_any_change_to_an_enemy_is_listed_and_goes_back(studio):
    me = studio("kiln.toml")
    me.press("Enemies")
    me.choose("type", "summon")
    me.choose("type", "add card")
    assert me.changes() == [
        "enemies.mite.actions.0.effects.0.type hit → add_card",
        "enemies.mite.actions.0.effects.0.value 5 1",
    ]
    me.press("Reset", "Reset")
    me.editor.value = me.value.tweak(
        {"enemies.mite.actions": me.value.enemies["mite"].actions[::-1]}
    )
    while me.changes():
        me.press("Reset")
    assert not me.value.is_tweaked


def test_a_trigger_moves_and_that_is_a_change(studio):
    me = studio("kiln.toml")
    opened = me.value
    me.press("Game rules", "Triggers", "Later", "Later")
    assert list(me.value.triggers)[:3] == ["mend", "scorch", "wear"]
    assert me.changes() == ["triggers reordered"]
    me.press("Reset")
    assert me.value == opened


@pytest.mark.parametrize(
    "table", [("cards",), ("enemies",), ("heroes",), ("relics",), ("stats", "fighter"), ("pools",)]
)
def test_a_rename_reaches_every_reference_and_formula(folder, table):
    run = bf.load("kiln-run.toml").tweak(
        {
            "rules.lasting": ["plating"],
            "tables.size": {"mite": 1, "default": 2},
            "cards.ram.effects.0.value": "size[target.id] + (unit.id == 'stoker')",
        }
    )
    table = table if table == ("pools",) else ("encounter", *table)
    renamed = run
    for old in (
        entries := run.pools if len(table) == 1 else run.to_data()["encounter"][table[1]]
    ).get("fighter", entries):
        renamed = EDITS.rename(renamed, table, old, f"{old}_2")
        assert renamed.validate() == []
    assert {change.kind for change in EDITS.changes(run, renamed)} == {"renamed"}
    assert ("mite_2" in renamed.encounter.own_tables["size"]) == ("enemies" in table)


def test_deleting_takes_an_entry_out_of_all_but_formulas(folder):
    run = bf.load("kiln-run.toml").tweak({"rules.lasting": ["plating"]})
    cards, enemies = ("encounter", "cards"), ("encounter", "enemies")
    assert EDITS.deletion_warning(run, cards, "cinder") == (
        "cinder will be taken out of cards.overheat.effects.1 and "
        "enemies.slag.actions.0.effects.1. "
        "cinder is used by triggers.cinders.effects.0.value, which will be kept and flagged."
    )
    gone = [(cards, "ram"), (cards, "crack"), (cards, "true_swing"), (enemies, "slag")]
    for table, key in (
        *gone,
        (("encounter", "relics"), "apron"),
        (("encounter", "relics"), "flask"),
    ):
        run = EDITS.delete(run, table, key)
        assert run.validate() == []
    assert run.pools["hard"] == (("mite", "mite"), ("urchin", "mite"))
    run = EDITS.delete(run, ("encounter", "stats", "fighter"), "plating")
    assert {each.values["path"].split(".")[0] for each in run.validate()} == {"triggers"}


def test_a_run_is_edited_and_saved_with_its_encounter(studio, folder):
    me = studio("kiln-run.toml")
    me.choose("kind", "remove")
    me.press("Add floor", "Pools", "Add group")
    me.type("entry id", "mild")
    me.press("Rewards")
    me.control("rewards", Dropdown).label = "crack"
    me.type("rewards", "")
    me.press("Cards", "ram")
    me.type("entry id", "charge")
    assert me.status == "Renamed ram to charge, also in rewards."
    assert "floors.0.kind" not in me.changes()[0]
    me.press("Heroes")
    me.type("deck", "", 2)
    me.press("Save")
    assert "You changed the encounter. kiln.toml is used by 1 run" in me.question
    me.press("To the shared encounter")
    run = bf.load("kiln-run.toml")
    assert (run, run.validate(), run.encounter) == (me.value, [], bf.load("kiln.toml"))
    assert [run.floors[0].remove, run.floors[1].fight, len(run.floors), len(run.pools["mild"])] == [
        1,
        "mild",
        9,
        4,
    ]
    assert (run.rewards["crack"], run.rewards["charge"], "sweep" in run.rewards) == (1, 3, False)
    assert "brace = 4, crack = 0 }" in (folder / "kiln.toml").read_text()


def test_a_floor_of_another_kind_is_one_change(studio):
    me = studio("kiln-run.toml")
    me.choose("kind", "rest")
    assert me.changes() == ["floors.0.kind fight → rest"]
    me.press("Reset")
    assert not me.value.is_tweaked


@pytest.mark.parametrize("name", ["kiln.toml", "kiln-run.toml"])
def test_cards_go_to_a_spreadsheet_and_back(studio, folder, name):
    me = studio(name)
    opened = me.value
    me.press("Cards", "To a spreadsheet", "Export", "To a spreadsheet")
    answer(me, "cards.csv", "Export")
    edit(folder / "cards.csv", '"ram",""', f'"ram","{MARKUP.replace(chr(34), "")}"')
    me.press("From a spreadsheet", "Import")
    assert me.status == "Read 18 cards. Changed ram."
    assert encounter_of(me.value).cards["ram"].name
    me.press("From a spreadsheet")
    answer(me, "kiln", "Import")
    assert (me.status, me.value) == ("Read kiln.xlsx, with 1 change.", opened)


def test_many_cards_need_no_more_widgets(studio):
    kiln, counts = bf.load("kiln.toml"), []
    for design in (kiln, kiln.tweak({f"cards.c{n}": kiln.cards["ram"] for n in range(100)})):
        before, me = len(_instances), studio(design)
        counts.append(len(_instances) - before)
    assert counts[1] < counts[0]
    me.find(Dropdown, me.part("chooser"))[0].label = "c77 •"
    me.slide("cost", 3)
    assert me.value.cards["c77"].cost == 3


def test_the_panel_of_a_run_has_its_floor(studio, monkeypatch):
    monkeypatch.setattr(forecast, "MATCHES", 20)

    async def work():
        me = studio("kiln-run.toml")
        panel = await me.settled()
        assert me.editor._live.reading.engine.is_compiled
        me.press("Playtest")
        return panel, me.find(MatchView)[0].match

    panel, match = asyncio.run(work())
    floor = bf.simulate(match.design, 20).summary()["value"]["floor"]
    assert f"floor {floor:.1f}" in panel
    assert "health left" in panel

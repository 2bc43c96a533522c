"""Saving changes to a designer's own stats, tables and scripts."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import battleforge as bf
from battleforge.files.toml_text.spelling import value_text
from tests.support import FIXTURES

pytestmark = pytest.mark.usefixtures("folder")


def resaved(name, changes, old="", new=""):
    """The text before and after, where `old` was first replaced by `new`."""
    before = (FIXTURES / f"{name}.toml").read_text().replace(old, new)
    Path("mine.toml").write_text(before)
    catalog = bf.load("mine.toml")
    changed = catalog.tweak(changes(catalog) if callable(changes) else changes)
    assert bf.load(bf.save(changed, "mine.toml")) == changed
    return before, Path("mine.toml").read_text()


@given(st.text("a\n\"'\\\r\t\x00\x7f#", max_size=9), st.sampled_from(["", '"""a"""', "'''\na'''"]))
def test_any_script_reads_back(script, earlier):
    text = value_text(("script",), script, earlier)
    assert tomllib.loads(f"script = {text}") == {"script": script}


@pytest.mark.parametrize(
    ("name", "key", "old", "new"),
    [
        ("marches", "strike", "bonus += 25", "bonus += 30"),
        ("armour", "reach", "> 0", "> 1"),
        ("oath", "strike", "15 * edge", "20 * edge"),
    ],
)
@pytest.mark.parametrize("quotes", ['"""', "'''"])
def test_a_change_to_a_script_changes_only_its_line(name, key, old, new, quotes):
    def changes(catalog):
        return {f"combat.{key}": getattr(catalog.combat, key).replace(old, new)}

    before, after = resaved(name, changes, '"""', quotes)
    assert after == before.replace(old, new)


def test_a_script_in_an_inline_table_may_take_lines():
    _, after = resaved("delve", {"abilities.prayer.effects.0.script": "a = d8\ndamage = a\n"})
    assert 'affects = "friends", script = """\na = d8\ndamage = a\n""" }]' in after


def test_a_renamed_row_keeps_its_place_and_comment():
    def changes(catalog):
        rows = catalog.own_tables["exposure"].items()
        return {"tables.exposure": {key.replace("foot", "legs"): row for key, row in rows}}

    before, after = resaved("marches", changes)
    assert after == before.replace("exposure.foot", "exposure.legs")


def test_a_stat_that_changes_from_false_to_0_is_written():
    assert (
        "leads = 0\n"
        in resaved(
            "marches",
            {
                "stats.unit.leads": 0,
                "archetypes.marshal.leads": None,
                "archetypes.warlord.leads": None,
            },
        )[1]
    )


def test_triggers_are_saved_in_their_new_order():
    _, after = resaved("marches", lambda c: {"triggers": dict(reversed([*c.triggers.items()]))})
    assert after.index("[triggers.shake_off]") < after.index("[triggers.recover]")

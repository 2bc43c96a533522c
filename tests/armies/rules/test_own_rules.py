"""Army lists on a tactics catalog that has its own stats and combat."""

import re

import pytest

import battleforge as bf
from battleforge.armies.editing import ArmyEdits
from battleforge.armies.wording import grants_text
from battleforge.core.errors import TweakPathError
from battleforge.core.model.fields import Hint
from battleforge.tactics.rules.units import deployment
from tests.support import FROZEN, MARKUP, arena, unit

OPTIONS = "units.guards.groups.gear.options"


@pytest.fixture(scope="module")
def levy():
    return bf.load(FROZEN / "army-catalog-own-stats.toml")


@pytest.fixture(scope="module")
def field():
    zones = {"teams__red__zone": [[0, 0, 7, 0]], "teams__blue__zone": [[0, 7, 7, 7]]}
    return arena([unit("r1", "scout", 0, 0)], [unit("b1", "scout", 0, 7)], **zones)


def band(catalog, options=None, models=2, kind="guards"):
    return catalog.new_list("Band", 200).add_detachment("band").add_unit(0, kind, models, options)


def models_of(army, field):
    return deployment(army.against(army, field))[: army._models]


def text_of(html):
    return " ".join(re.sub(r"<style>.*?</style>|<[^>]*>", " ", html, flags=re.DOTALL).split())


def test_numbers_and_lists_are_added_and_other_stats_are_replaced(levy, field):
    army = band(levy, {"drill": 2, "mail": 1, "flag": 1})
    assert (army.cost().total, army.validate(), army.warnings()) == (72, [], [])
    bearer, other = models_of(army, field)
    assert bearer.stats == {
        "skill": 2,
        "armour": "mail",
        "leads": True,
        "tags": ("levied", "sworn"),
    }
    assert other.stats == {"skill": 2, "armour": "mail", "leads": False, "tags": ("levied",)}
    assert (bearer.speed, other.speed) == (2, 2)


def test_a_model_carries_what_is_not_for_sale_in_its_archetypes_order(levy, field):
    armed = models_of(band(levy, {"sling": 1}), field)
    assert [each.weapons for each in armed] == [("sling", "spear"), ("spear",)]
    (porter,) = models_of(band(levy, models=1, kind="porters"), field)
    assert porter.weapons == ()
    follows = levy.tweak({"units.porters.weapons": None})
    assert models_of(band(follows, models=1, kind="porters"), field)[0].weapons == armed[0].weapons
    ticked = ArmyEdits().hint(levy, ("units", "guards", "weapons"), Hint(refers_to="weapons"))
    assert ticked.initial == ("spear",)


def test_without_combat_an_empty_list_of_weapons_is_none_at_all(borderlands):
    assert borderlands.tweak({"units.raiders.weapons": []}) == borderlands


def test_a_model_that_is_left_with_no_weapon_is_warned_of(levy):
    catalog = levy.tweak({f"{OPTIONS}.spear": {"points": 1, "equips": 1, "weapons": ["spear"]}})
    (warning,) = band(catalog, {"spear": 1}).warnings()
    assert warning.rule == "unarmed"
    assert "has 1 model with no weapon. Take sling or spear." in warning.message
    assert band(catalog, {"spear": 1, "sling": 1}).warnings() == []


def test_tweaks_reach_an_options_own_stats_and_the_tables(levy, tmp_path):
    changed = levy.tweak(
        {f"{OPTIONS}.drill.stats.leads": False, f"{OPTIONS}.mail.stats.armour": None}
    )
    options = changed.units["guards"].options
    assert options["drill"].stat_changes == {"skill": 1, "leads": False}
    assert options["mail"].stat_changes == {"speed": -1}
    assert bf.load(bf.save(changed, tmp_path / "changed.toml")) == changed
    assert levy.tweak({"tables.soak.mail": 3}).tactics_catalog.own_tables["soak"]["mail"] == 3
    with pytest.raises(TweakPathError, match=r"Did you mean '.*mail\.stats\.skill'"):
        levy.tweak({f"{OPTIONS}.mail.stats.skil": 1})


@pytest.mark.parametrize(
    ("stats", "words"),
    [
        ({"skil": 1}, r"mail\.stats\.skil: unknown key. Did you mean 'skill'"),
        ({"skill": "high"}, r"mail\.stats\.skill: expected a whole number"),
        ({"tags": "sworn"}, r'expected a list of words, such as \["sworn"\]'),
        (3, r"mail\.stats: expected a table"),
    ],
)
def test_a_stat_of_the_wrong_name_or_type_is_refused(levy, stats, words):
    with pytest.raises(bf.FileFormatError, match=words):
        levy.tweak({f"{OPTIONS}.mail.stats": stats})


@pytest.mark.parametrize(
    ("changes", "rule", "words"),
    [
        ({"archetypes.guard.skill": [1]}, "stat_bounds", "Make archetypes.guard.skill [1, 1, 3]"),
        ({"archetypes.guard.skill": [0, 0, 1]}, "stat_bounds", "can take skill to 2"),
        ({f"{OPTIONS}.drill.stats.skill": -6_000}, "stat_bounds", "can take skill to -12000"),
        ({f"{OPTIONS}.mail.stats.armour": "plate"}, "missing_table_entry", "plate"),
    ],
)
def test_an_option_that_could_not_be_played_is_a_violation(levy, changes, rule, words):
    (found,) = levy.tweak(changes).validate()
    assert found.rule == rule
    assert words in found.message


def test_options_that_together_pass_an_own_bound_stop_the_list(levy):
    catalog = levy.tweak({"archetypes.guard.skill": [0, 0, 2], f"{OPTIONS}.mail.stats.skill": 1})
    (warning,) = band(catalog, {"drill": 2, "mail": 1}).warnings()
    assert "take skill to 3, but the guard archetype allows 0 to 2" in warning.message


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("stats.attack", 1, "does nothing, since no formula reads attack"),
        ("stats.armour", "cloth", "gives what the guard archetype has already"),
        ("stats.tags", ["levid"], "Did you mean 'levied'?"),
        ("max", 4, "every model has it once it is taken 3 times"),
    ],
)
def test_an_option_that_buys_nothing_is_warned_of(levy, key, value, words):
    assert levy.warnings() == []
    (warning,) = levy.tweak({f"{OPTIONS}.flag.{key}": value}).warnings()
    assert words in warning.message


def test_sheets_show_own_stats_and_no_idle_ones(levy):
    roster = text_of(band(levy, {"drill": 1, "flag": 1}).roster())
    assert "unit models health speed skill weapons and abilities" in roster
    assert "1 10 3 1 spear armour cloth, leads, tags levied and sworn" in roster
    assert "spear Power 4, farthest 1." in roster
    assert "unit health speed skill options" in text_of(levy._repr_html_())
    told = [
        grants_text(each, levy.tactics_catalog) for each in levy.units["guards"].options.values()
    ]
    assert told[1:] == ["+1 skill.", "-1 speed. Armour: mail.", "Leads: yes. Adds sworn to tags."]


def test_a_price_list_tells_a_formulas_warning_in_one_line(levy):
    page = levy.tweak({"combat.strike": "spare = 1\ndamage = unit.skill"})._repr_html_()
    assert "`spare` is set but never read" in page
    assert "^" not in page


def test_numbers_beyond_the_columns_and_any_word_are_told_as_text(levy):
    many = dict(levy.tactics_catalog.stats.unit) | {f"n{at}": at for at in range(8)}
    catalog = levy.tweak({"stats.unit": many, f"{OPTIONS}.flag.stats.tags": [MARKUP]})
    roster = band(catalog, {"flag": 1}).roster()
    assert "health speed skill n1 n2 n3 n4 n5 points" in text_of(roster)
    assert "n6 6, n7 7" in text_of(roster)
    assert "<img" not in roster

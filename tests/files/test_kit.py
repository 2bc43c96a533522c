"""Abilities and weapons in files and tweaks, where one key rules others out."""

import pytest

import battleforge as bf
from tests.support import FROZEN, effect

MEND = [effect("restore_health", 2), effect("regenerate", 1, 3)]


def test_a_list_of_effects_replaces_the_short_form_and_still_extends(folder):
    changes = {"abilities.heal.effects": MEND, "weapons.bow.kind": "melee"}
    changed = bf.load("ruins.toml").tweak(changes)
    assert changed.catalog.abilities["heal"].value is None
    assert bf.load(bf.save(changed, "mine.toml")) == changed
    text = (folder / "mine.toml").read_text()
    assert 'extends = "skirmish.toml"' in text
    assert "forest" not in text


def test_a_path_into_effects_reaches_the_short_form_and_back(standard):
    longer = standard.tweak({"abilities.heal.effects.1": effect("shield", 2)})
    assert [each.type for each in longer.abilities["heal"].effects] == ["restore_health", "shield"]
    short = {"abilities.heal.effect": "restore_health", "abilities.heal.value": 5}
    assert longer.tweak(short) == standard


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"abilities.heal.effects": MEND, "abilities.heal.value": 3}, "effects.0.value"),
        ({"abilities.heal.value": None}, "abilities.heal: `value` is missing"),
        ({"abilities.heal.effect": "poison"}, 'effects = [{ type = "poison", value = 5'),
        ({"abilities.heal.effects": [effect("poison", 1)]}, "effects.0: poison lasts"),
        ({"abilities.heal.effects": [effect("push", 1, 2)]}, "Remove `turns`"),
        ({"abilities.heal.effects": [effect("posion", 1, 2)]}, "Did you mean 'poison'"),
        ({"abilities.heal.effects": [effect("push", 1, None, "enemy")]}, "'enemies'"),
        ({"abilities.heal.effects": [{"effect": "push", "value": 1}]}, "is called `type`"),
        ({"abilities.heal": {"effect": "poison", "turns": 2}}, "`turns` goes inside an effect"),
        ({"weapons.sword.range": 3}, "weapons.sword: `range` is for a missile weapon"),
        ({"weapons.bow.to_hit": None}, "needs `to_hit`"),
        ({"units.w1.facing": "south"}, "'SE'"),
    ],
)
def test_a_misshapen_entry_says_what_to_write(ruins, changes, advice):
    with pytest.raises(bf.FileFormatError) as error:
        ruins.tweak(changes)
    assert advice in str(error.value)


def test_a_saved_match_with_dice_and_every_effect_replays():
    match = bf.load(FROZEN / "match-2.json")
    assert (match.winner, match.round, match.dice_rolled) == ("marsh", 8, 9)
    assert [each.damage_dealt for each in match.units] == [3, 0, 9, 8, 7, 8, 6, 13]

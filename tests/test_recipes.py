"""The examples and recipes of the manual's pages on a designer's own rules and battlefield."""

import re
import tomllib

import pytest
import tomlkit

import battleforge as bf
from battleforge.tactics.odds.staging import Fighter, staged
from tests.support import ROOT

PAGE = (ROOT / "docs" / "own-rules.md").read_text(encoding="utf-8")
CATALOG = re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1]
RECIPES = dict(re.findall(r"### ([^\n]*)\n\n```toml\n(.*?)```", PAGE, re.DOTALL))
# The mean damage of a spear on a slinger in forest, by hand, where a recipe changes it from 4.
DEALT = {
    "A percent chance to hit, with cover": 0.5 * 6,
    "A d20 against armour, with damage dice": 0.65 * 5.5,
    "Critical hits": 0.05 * 9 + 0.55 * 6,
    "A pool of dice, with saves": 3,
    "Damage types and resistances": 6,
    "A bonus against some kinds": 6,
    "Squads that weaken as they lose models": 8 / 81 * 6 + 72 / 81 * 9,
    "Charging, flanking and leaders": 6,
    "Ammunition": 6,
    "A status that wears off": 6,
    "Draining life, and healing on terrain": 6 - 2,
    "Growing stronger with each kill": 6,
    "Day and night": 7,
}


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_works_on_the_opening_catalog(title, tmp_path):
    (tmp_path / "mine.toml").write_text(CATALOG, encoding="utf-8")
    heading = 'format = "battleforge.tactics-catalog/1"\nid = "new"\nextends = "mine.toml"\n'
    (tmp_path / "new.toml").write_text(heading + RECIPES[title], encoding="utf-8")
    catalog = bf.load(tmp_path / "new.toml")
    assert catalog.validate() == catalog.warnings() == []
    match = staged(catalog, Fighter("guard", "grass"), Fighter("slinger", "forest"))
    assert match.odds("attack attacker defender spear").dealt == pytest.approx(DEALT.get(title, 4))


def test_the_mistake_is_shown_as_it_reads(tmp_path):
    assert DEALT.keys() < RECIPES.keys()
    path = tmp_path / "mine.toml"
    path.write_text(CATALOG.replace("target.armour", "target.armor"), encoding="utf-8")
    assert f"```text\n{bf.load(path).validate()[0].message}\n```" in PAGE


BATTLEFIELD = (ROOT / "docs" / "reference" / "battlefield.md").read_text(encoding="utf-8")
FIELD_RECIPES = dict(re.findall(r"### ([^\n]*)\n\n```toml\n(.*?)```", BATTLEFIELD, re.DOTALL))


@pytest.mark.parametrize("title", FIELD_RECIPES)
def test_a_battlefield_recipe_changes_how_the_opening_scenario_goes(title, tmp_path):
    def played(data):
        (tmp_path / "level.toml").write_text(tomlkit.dumps(data), encoding="utf-8")
        design = bf.load(tmp_path / "level.toml")
        assert design.validate() == design.warnings() == []
        return bf.simulate(design, 50, 1, progress=False).matches

    level = tomllib.loads(re.search(r"```toml\n(.*?)```", BATTLEFIELD, re.DOTALL)[1])
    recipe, before = tomllib.loads(FIELD_RECIPES[title]), played(level)
    level["teams"]["bandits"] |= recipe.pop("teams", {}).get("bandits", {})
    level["catalog"] |= recipe | {
        "movement": level["catalog"]["movement"] | recipe.get("movement", {})
    }
    assert not played(level).equals(before)

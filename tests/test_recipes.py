"""The examples and recipes of the manual's pages on a designer's own rules and battlefield."""

import re
import tomllib
from functools import reduce

import pytest
import tomlkit

import battleforge as bf
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.odds.staging import Fighter, staged
from battleforge.tactics.rules.match import Match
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
    "Dice with symbols, and fewer at long range": 2 / 3,
    "Where a blow lands, and armour that wears away": 1 / 36 * 8 + 29 / 36 * 6,
    "Stacks of hundreds": 6,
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


def with_recipe(recipe, folder):
    (folder / "mine.toml").write_text(CATALOG, encoding="utf-8")
    heading = 'format = "battleforge.tactics-catalog/1"\nid = "new"\nextends = "mine.toml"\n'
    (folder / "new.toml").write_text(heading + recipe, encoding="utf-8")
    return bf.load(folder / "new.toml")


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_works_on_the_opening_catalog(title, tmp_path):
    catalog = with_recipe(RECIPES[title], tmp_path)
    assert catalog.validate() == catalog.warnings() == []
    match = staged(catalog, Fighter("guard", "grass"), Fighter("slinger", "forest"))
    assert match.odds("attack attacker defender spear").dealt == pytest.approx(DEALT.get(title, 4))


def test_the_mistake_is_shown_as_it_reads(tmp_path):
    assert DEALT.keys() < RECIPES.keys()
    path = tmp_path / "mine.toml"
    path.write_text(CATALOG.replace("target.armour", "target.armor"), encoding="utf-8")
    page = (ROOT / "docs" / "reference" / "formulas.md").read_text(encoding="utf-8")
    assert f"```text\n{bf.load(path).validate()[0].message}\n```" in page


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


@pytest.fixture
def fight(tmp_path):
    """Guards g1 to g3 begin, each two tiles left of a slinger, s1 to s3. Some actions follow."""

    def played(title, *actions, changes=None):
        recipe = (RECIPES | FIELD_RECIPES)[title].replace("scout", "slinger")
        catalog = with_recipe(recipe.replace("defender", "guard"), tmp_path)
        teams = {
            name: {
                "zone": [[x, 0, x, 7]],
                "units": [
                    {"id": f"{name[0]}{y}", "archetype": name, "at": [x, y]} for y in (1, 2, 3)
                ],
            }
            for name, x in (("guard", 2), ("slinger", 4))
        }
        data = {"id": "try", "catalog": catalog, "map": "........\n" * 8, "teams": teams}
        match = Scenario.from_data(data, "try").tweak(changes or {}).start("guard")
        return reduce(Match.apply, actions, match)

    return played


def able_to(kind, match):
    return {each.unit for each in match.legal_actions() if each.kind == kind}


def test_a_unit_strikes_back_once_until_its_next_turn(fight):
    title, first = "Striking back only once a round", ("move g1 4,0", "attack g1 s1 spear")
    match = fight(title, *first, "move g2 3,1", changes={"archetypes.slinger.health": 50})
    assert match.odds("attack g2 s1 spear").taken == 0
    assert match.apply("end").apply("end").odds("attack g2 s1 spear").taken == pytest.approx(4 / 3)


def test_a_pinned_unit_loses_one_move(fight):
    match = fight("Dice with symbols, and fewer at long range", changes={"units.g1.pinned": True})
    assert able_to("move", match) == {"g2", "g3"}
    assert "g1" in able_to("move", match.apply("end").apply("end"))


def test_only_those_who_stood_still_are_on_watch(fight):
    match = fight("Overwatch", "move g1 0,0", "move g2 2,1", "end")
    assert match.apply("move s3 4,4").dice_rolled == match.dice_rolled + 1


def test_bracing_lasts_through_the_enemy_turn(fight):
    match = fight("Bracing until the next turn", "use g1 brace 2,1", "end")
    assert [match.odds(f"attack s1 {g} sling").dealt for g in ("g1", "g2")] == pytest.approx(
        [4 / 3, 8 / 3]
    )
    assert not match.apply("end").unit("g1").stats["braced"]


def test_a_hot_unit_must_cool(fight):
    match = fight("Heat", "end", changes={"units.s1.heat": 5})
    assert able_to("attack", match) == {"s2", "s3"}
    assert "s1" in able_to("attack", match.apply("end").apply("end"))


def test_a_late_blow_misses_whoever_moves(fight):
    actions = "end", "use s1 barrage 2,2", "end", "move g1 1,1", "end"
    match = fight("A blow that lands a turn later", *actions)
    assert [match.unit(each).health for each in ("g1", "g2", "g3")] == [12, 8, 8]


def test_a_fixed_unit_neither_walks_nor_is_pushed(fight):
    shove = {"range": 2, "target": "enemy", "effect": "push", "value": 1}
    changes = {"abilities.shove": shove, "archetypes.slinger.abilities": ["shove"]}
    match = fight("Units that no push moves", changes=changes)
    assert able_to("move", match) == set()
    assert match.apply("end").apply("use s1 shove 2,1").unit("g1").at == (2, 1)


def test_a_third_unit_gets_no_order(fight):
    match = fight("Only a few orders a turn", "move g1 1,1", "move g2 1,2")
    assert able_to("move", match) == {"g1", "g2"}
    assert able_to("move", match.apply("end").apply("end")) == {"g1", "g2", "g3"}


def test_a_team_breaks_at_its_number(fight):
    changes = {"combat.strike": "damage = 20"}
    assert not fight("A team that breaks", "end", changes=changes).is_over
    actions = "move g1 3,1", "attack g1 s1 spear", "end"
    match = fight("A team that breaks", *actions, changes=changes)
    assert (match.winner, match.reason) == ("guard", "eliminated")

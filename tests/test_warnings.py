"""Warnings point out what can never happen, and leave a design playable."""

import random

import pytest
from hypothesis import given, settings
from typer.testing import CliRunner

import battleforge as bf
from battleforge.cli import app
from battleforge.files.workspace import known_names
from battleforge.tactics.rules.actions import Shoot, Use
from battleforge.tactics.rules.resolving.combat import impacts
from battleforge.tactics.rules.skirmish import odds
from tests.strategies import scenarios
from tests.support import ability, effect

ROOTED = {
    f"archetypes.{name}.speed": [0, 0] for name in ("defender", "striker", "support", "scout")
}
UNARMED = {f"units.{name}.weapons": [] for name in ("w1", "w2", "w3", "w4", "c1", "c3", "c4")}
ROOTED_WARDENS = {f"units.w{number}.speed": 0 for number in (1, 2, 3, 4)}
ANY_SPEED = {path: [0, 3, 6] for path in ROOTED}
DAGGER = {"kind": "melee", "attack_bonus": 0}


def heal(*effects, **keys):
    return {"abilities.heal": ability(*effects, **keys)}


CASES = [
    ("ruins", {"weapons.bow.to_hit": 7}, "never_hits", "weapons.bow.to_hit"),
    (
        "ruins",
        {"weapons.bow.to_hit": 6, "weapons.bow.range": 3},
        "never_hits",
        "weapons.bow.to_hit",
    ),
    ("ruins", {"weapons.bow.range": 1}, "never_used", "weapons.bow.range"),
    ("ruins", {"rules.skirmish": False}, "never_used", "rules.skirmish"),
    ("ruins", {"weapons.dagger": DAGGER}, "never_used", "weapons.dagger"),
    (
        "ruins",
        {"weapons.sword.effects": [effect("pull", 1)]},
        "no_effect",
        "weapons.sword.effects.0",
    ),
    ("ruins", UNARMED, "never_used", "units.w1.weapons"),
    (
        "ruins",
        {
            "weapons.dagger": DAGGER,
            "archetypes.striker.weapons": ["sword", "dagger"],
            "units.w2.weapons": ["dagger", "sword"],
        },
        "never_used",
        "units.w2.weapons",
    ),
    ("ruins", ROOTED, "never_used", "units"),
    ("ruins", {"victory.rounds": 3}, "never_used", "victory.rounds"),
    ("ford", {"abilities.heal.charges": 0}, "never_used", "abilities.heal.charges"),
    ("ford", {"abilities.heal.value": 0}, "no_effect", "abilities.heal.value"),
    ("ford", {"abilities.heal.effects": []}, "no_effect", "abilities.heal.effects"),
    ("ford", {"abilities.heal.target": "enemy"}, "no_effect", "abilities.heal"),
    (
        "ford",
        heal(effect("pierce", 2), target="enemy", range=0),
        "never_used",
        "abilities.heal.range",
    ),
    ("ford", heal(effect("pierce", 2), range=0), "no_effect", "abilities.heal.effects.0"),
    ("ford", heal(effect("pull", 2), range=1), "no_effect", "abilities.heal.effects.0"),
    (
        "ford",
        heal(effect("push", 2, affects="self"), target="self"),
        "no_effect",
        "abilities.heal.effects.0",
    ),
    (
        "ford",
        heal(effect("apply_buff", 2, affects="enemies")),
        "no_effect",
        "abilities.heal.effects.0.affects",
    ),
    (
        "ford",
        {"archetypes.support.abilities": ["buff"], "units.w3.abilities": None},
        "never_used",
        "abilities.heal",
    ),
    ("ford", {"terrain.water.defense": 2}, "never_used", "terrain.water.defense"),
    ("ford", {"terrain.forest.move_cost": 9}, "never_used", "terrain.forest.move_cost"),
    ("ford", {"max_rounds": 2}, "cannot_win", "victory.rounds"),
    ("ford", ANY_SPEED | ROOTED_WARDENS, "cannot_win", "teams.wardens"),
    ("ford", {"targets.rounds": [60, 70]}, "impossible_target", "targets.rounds"),
    ("ford", {"targets.win_share.raiders": [0.6, 0.7]}, "impossible_target", "targets"),
    ("ford", {"targets.win_share.raiders": [0.1, 0.2]}, "impossible_target", "targets"),
    ("jaw_worm", {"cards.bash.cost": 4}, "never_used", "cards.bash.cost"),
    ("jaw_worm", {"cards.defend.effects.0.value": 0}, "no_effect", "cards.defend.effects.0.value"),
    ("jaw_worm", {"rules.hero_block_cap": 0}, "no_effect", "cards.defend.effects.0"),
    ("jaw_worm", {"heroes.ironclad.deck": {"defend": 5}}, "cannot_win", "heroes.ironclad.deck"),
    (
        "sand-wraith",
        {"max_rounds": 2, "targets": {}},
        "never_used",
        "enemies.sand_wraith.actions.2",
    ),
    (
        "bog-golem",
        {"enemies.bog_golem.actions.0.effects": [{"type": "block", "value": 1}]},
        "cannot_win",
        "enemies.bog_golem.actions",
    ),
    ("dungeon", {"rooms.core.defense": 5}, "no_effect", "rooms.core.defense"),
    ("dungeon", {"rooms.gate": {"role": "entrance"}}, "never_used", "rooms.gate"),
    ("dungeon", {"monsters.dragon": {"cost": 9_000}}, "never_used", "monsters.dragon.cost"),
    ("dungeon", {"targets.rounds": [11, 12]}, "impossible_target", "targets.rounds"),
    (
        "dungeon",
        {"targets.raids_repelled": [11, 12]},
        "impossible_target",
        "targets.raids_repelled",
    ),
    ("jaw_worm", {"targets.health_left": [90, 99]}, "impossible_target", "targets.health_left"),
]
HARMLESS = [
    ("ruins", {"weapons.bow.to_hit": 6, "weapons.bow.range": 4}),
    ("ruins", {"weapons.bow.range": 2}),
    ("ford", {"abilities.area_damage.value": 0}),  # it still does 1
    ("ford", {"archetypes.defender.speed": 0}),
    ("ford", heal(effect("push", 2), effect("pull", 1), range=1)),
    ("ford", ANY_SPEED | ROOTED_WARDENS | heal(effect("change_speed", 2, 1))),
    (
        "jaw_worm",
        {
            "cards.wound": {"kind": "skill", "cost": 9, "effects": []},
            "heroes.ironclad.deck.wound": 2,
        },
    ),
    ("dungeon", {"monsters.dragon": {"cost": 1_500}}),  # it can be saved up for
]


def design(request, name):
    return bf.load(name) if "-" in name else request.getfixturevalue(name)


@pytest.mark.parametrize(("name", "changes", "rule", "path"), CASES)
def test_a_slip_is_named_and_can_still_be_played(request, name, changes, rule, path):
    slipped = design(request, name).tweak(changes)
    (warning,) = slipped.warnings()
    assert (warning.rule, warning.values["path"]) == (rule, path)
    assert warning.message.startswith(f"{path} ")
    assert slipped.start().legal_actions()


@pytest.mark.parametrize(("name", "changes"), HARMLESS)
def test_what_only_looks_like_a_slip_is_left_alone(request, name, changes):
    assert design(request, name).tweak(changes).warnings() == []


def test_no_bundled_file_has_a_warning(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    warnings = {name: bf.load(name).warnings() for name in known_names(None)}
    assert len(warnings) > 15
    assert {name: found for name, found in warnings.items() if found} == {}


def test_a_draft_has_the_warnings_that_need_no_match(ruins):
    draft = ruins.tweak({"weapons.bow.to_hit": 7, "units.w1.archetype": "nobody"})
    assert draft.warnings() == draft.catalog.warnings() != []


@settings(max_examples=40)
@given(scenarios(sides=(2, 5), most_rounds=4))
def test_what_is_said_never_to_happen_never_does(scenario):
    warned = {each.values["path"] for each in scenario.warnings()}
    match, rng = scenario.start(), random.Random(0)
    while actions := match.legal_actions():
        for action in actions:
            if isinstance(action, Shoot):
                assert f"weapons.{action.weapon}.range" not in warned
                can_hit = odds(match, action).chance > 0
                assert not can_hit or f"weapons.{action.weapon}.to_hit" not in warned
            if isinstance(action, Use):
                path, used = (
                    f"abilities.{action.ability}",
                    scenario.catalog.abilities[action.ability],
                )
                assert warned.isdisjoint([f"{path}.range", f"{path}.charges"])
                if len(used.all_effects) == 1 and warned & {path, f"{path}.effects.0"}:
                    assert all(each.to == each.unit.at for each in impacts(match, action))
        match = match.apply(rng.choice(actions))


def test_validate_shows_warnings_and_still_succeeds(folder, ruins):
    bf.save(ruins.tweak({"weapons.bow.to_hit": 7}), "blind.toml")
    result = CliRunner().invoke(app, ["validate", "blind.toml"])
    assert result.exit_code == 0
    assert result.output.startswith(
        "blind.toml: valid\nblind.toml: 1 warning\n  - weapons.bow.to_hit"
    )

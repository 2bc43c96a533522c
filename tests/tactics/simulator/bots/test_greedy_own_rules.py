import re

import numpy as np
import pytest

import battleforge as bf
from battleforge.tactics.simulator.runner import Simulator
from benchmarks.examples import EXAMPLES
from tests.own_rules import knight, own_arena, script_ability
from tests.support import ability, arena, effect, own_battle, plain_bot, played, scouts_with, unit

MELEE = {"reach": "distance == 1"}


def first_turns(scenario):
    """Red's actions, with a few seeds."""
    results = bf.simulate(scenario.tweak({"first": "red"}), 6, progress=False)
    for number in range(6):
        actions = [*map(str, results.replay(number).history), "end"]
        yield actions[: actions.index("end")]


def always(scenario, *wanted):
    return all({*wanted} <= {*turn} for turn in first_turns(scenario))


def test_it_picks_the_weapon_that_suits_the_target():
    combat = {"strike": "damage = weapon.might * (1 + overlap(weapon.slays, target.tags))"}
    assert always(own_arena(combat), "attack r b sword")
    assert always(own_arena(combat, blue=[unit("b", "drake", 4, 0)]), "attack r b bow")


def test_it_takes_the_weaker_weapon_that_cannot_be_answered():
    combat = {"counter": "target_weapon == 'sword'", "strike": "damage = weapon.might"}
    assert always(own_arena(combat), "attack r b bow")


def test_it_picks_the_target_that_does_not_strike_back():
    combat = MELEE | {"counter": "unit.flies", "strike": "damage = 4"}
    scenario = own_arena(combat, blue=[knight("b", 4, flies=True), knight("c", 2)])
    assert all(turn[0].startswith("attack r c") for turn in first_turns(scenario))


@pytest.mark.parametrize(
    ("bonus", "move"),
    [
        ("unit.terrain.height > target.terrain.height", "move r 0,0"),
        ("distance == 4", "move r 0,0"),
        ("unit.moved", "move r"),
        ("any(distance(u, unit) == 1 for u in friends)", "move r"),
    ],
)
def test_it_goes_to_the_tile_that_it_strikes_best_from(bonus, move):
    combat = {"reach": "distance <= 4 and unit.id != 's'", "strike": f"damage = 2 + 4 * ({bonus})"}
    scenario = own_arena(combat, [knight("r", 3), unit("s", "drake", 1, 0)])
    changes = {"archetypes.drake.speed": 0, "units.s.at.0": 1 if "friends" in bonus else 7}
    for turn in first_turns(scenario.tweak(changes | {"teams.red.zone": [[0, 0, 3, 0], [7, 0]]})):
        assert turn[0].startswith(move)
        assert turn[1].startswith("attack")


@pytest.mark.parametrize(
    "reach",
    [
        "distance <= 3 and sees(unit, target)",
        "distance == 1 or distance <= 3 and not sees(unit, target)",
        "distance <= 3 and unit.moved and sees(unit, target)",
        "distance <= 3 and (not unit.moved or sees(unit, target))",
        "distance in [2, 4] and (distance == 4 or sees(unit, target))",
        "distance <= 2 + unit.terrain.height",
        "distance <= 1 + (unit.health < unit.full_health)",
    ],
)
def test_it_attacks_only_where_the_rules_allow_though_it_seldom_asks_them(reach):
    changes = {"map": "..h..#..\n.#..h.#.\n...#...."}
    changes["terrain.wall"] = {"symbol": "#", "blocks_sight": True}
    scenario = own_arena({"reach": reach, "strike": "damage = d4"}, changes=changes)
    results = bf.simulate(scenario, 8, progress=False)
    # A replay is by the Python rules, which refuse an illegal action.
    assert any(each.kind == "attack" for n in range(8) for each in results.replay(n).history)


def test_it_would_rather_defeat_one_enemy_than_nearly_defeat_another():
    blue = [knight("b", 4, starting_health=11), knight("c", 2, starting_health=10)]
    scenario = own_arena({"strike": "damage = 10"}, blue=blue)
    assert all(any("attack r c" in each for each in turn) for turn in first_turns(scenario))


@pytest.mark.parametrize("bullets", [1, 2, 5])
def test_it_fires_its_ammunition_down_to_the_last(bullets):
    combat = {"reach": "distance < 4 and unit.skill > 0", "strike": "unit.skill -= 1; damage = d6"}
    assert always(
        own_arena(combat, [knight("r", 3, skill=bullets, weapons=["bow"])]), "attack r b bow"
    )


def test_it_wears_armour_away_for_later_blows():
    strike = "damage = weapon.might - target.skill; target.skill -= 4 * weapon.is_long"
    assert always(own_arena({"strike": strike}, blue=[knight("b", 4, skill=4)]), "attack r b bow")


def test_it_avoids_a_losing_exchange():
    combat = MELEE | {"counter": True, "strike": "damage = 2 if attacking else 15"}
    assert not any("attack" in action for turn in first_turns(own_arena(combat)) for action in turn)


@pytest.mark.parametrize("has_combat", [True, False])
@pytest.mark.parametrize(
    ("start", "script", "ends_there"),
    [
        (0, "unit.health -= 4 * unit.terrain.height", False),
        (1, "unit.health += 4 * unit.terrain.height", True),
    ],
)
def test_it_weighs_what_a_trigger_does_on_a_terrain(has_combat, start, script, ends_there):
    changes = {"triggers.ground": {"on": "turn_start", "script": script}}
    changes |= {"map": "h.\n..", "archetypes.drake.speed": 0}
    red, blue = [knight("r", start, starting_health=11)], [unit("b", "drake", 0, 1)]
    scenario = own_arena(MELEE, red, blue, changes)
    if not has_combat:
        unarmed = {"weapons": {}, "archetypes.knight.weapons": []}
        scenario = scenario.tweak({"combat": None} | unarmed)
    for turn in first_turns(scenario):
        match = played(scenario.start("red"), *turn)
        assert (match.unit("r").at == (0, 0)) == ends_there


def test_it_does_not_stand_by_while_a_friend_is_worn_down():
    combat = {"reach": "distance == 1 and unit.speed", "strike": "damage = d4 + 1"}
    red = [knight("r", 7), unit("s", "drake", 0, 0)]
    scenario = own_arena(combat, red, [knight("b", 1)], {"archetypes.drake.speed": 0})
    results = bf.simulate(scenario, 6, progress=False)
    for number in range(6):
        attacks = [each.unit for each in results.replay(number).history if each.kind == "attack"]
        assert "r" in attacks[:7]


def test_it_does_not_walk_into_a_fatal_free_strike():
    combat = MELEE | {"free_strike": True, "strike": "damage = 20 if free else 6"}
    assert not any("move" in action for turn in first_turns(own_arena(combat)) for action in turn)


@pytest.mark.parametrize(
    ("script", "tile"),
    [
        ("damage = 2d6", "4,0"),
        ("target.health += d8 + 3", "2,0"),
        ("target.skill -= 4", "4,0"),
        ("target.skill += 6", "[23],0"),
        ("target.mark += 5", None),
    ],
    ids=["harm", "healing", "curse", "blessing", "nothing"],
)
def test_it_aims_a_script_by_what_it_does(script, tile):
    red = [knight("r", 3), knight("s", 2, starting_health=6)]
    combat = {"strike": "damage = 3 + unit.skill"}
    scenario = own_arena(combat, red, changes=script_ability(script, "tile", "all"))
    for turn in first_turns(scenario.tweak({"archetypes.knight.speed": 0})):
        aims = [action.split()[-1] for action in turn if action.startswith("use")]
        assert bool(aims) == bool(tile)
        assert all(re.fullmatch(tile, aim) for aim in aims)


@pytest.mark.parametrize("mana", [0, 4])
def test_it_casts_a_spell_that_an_earlier_effect_pays_for_only_while_it_can_pay(mana):
    pay = "unit.flies = unit.mark >= 4\nif unit.flies: unit.mark -= 4"
    changes = script_ability(pay, affects="self")
    changes["abilities.spell.effects.1"] = {"type": "script", "script": "damage = 9 * unit.flies"}
    scenario = own_arena(red=[knight("r", 3, mark=mana, flies=not mana)], changes=changes)
    assert {"use r spell 4,0" in turn for turn in first_turns(scenario)} == {mana > 0}


@pytest.mark.parametrize("name", EXAMPLES)
def test_it_beats_the_plain_bot(name):
    """A quick guard. `benchmarks.own_rules` measures the share, on many teams."""
    results = bf.simulate(own_battle(name), 16, bots={"south": plain_bot}, progress=False)
    assert (results.matches["winner"] == "north").sum() >= 12


@pytest.mark.parametrize("name", EXAMPLES)
def test_what_it_remembers_changes_no_match(name):
    simulator = Simulator(own_battle(name), ["greedy", "greedy"])
    seeds, firsts = np.arange(60, dtype=np.uint64), np.zeros(60, np.int8)
    forwards = simulator.play_matches(seeds, firsts).units
    assert (simulator.play_matches(seeds[::-1].copy(), firsts).units[::-1] == forwards).all()
    fresh = Simulator(own_battle(name), ["greedy", "greedy"])
    assert (fresh.play_matches(seeds[50:], firsts[50:]).units == forwards[50:]).all()


@pytest.mark.parametrize(
    ("script", "pushes"), [("unit.health = 0", True), ("unit.health += 9", False)]
)
def test_it_pushes_an_enemy_onto_ground_that_harms_it_but_not_onto_ground_that_heals(
    script, pushes
):
    scenario = arena(
        [unit("r", "scout", 0, 0)],
        [unit("b", "striker", 1, 0)],
        ["..f"],
        **scouts_with(shove=ability(effect("push", 1), target="enemy", range=1)),
    ).tweak(
        {
            "turn.actions": "move_then_act",
            "triggers.ground": {
                "on": "turn_start",
                "script": f"if unit.terrain == 'forest': {script}",
            },
        }
    )
    results = bf.simulate(scenario, 20, bots="greedy")
    openings = {results.replay(index).history[0].kind for index in range(0, 20, 2)}
    assert (openings == {"use"}) == pushes

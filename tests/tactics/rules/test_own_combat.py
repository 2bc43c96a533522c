import json
from dataclasses import replace

import pytest

import battleforge as bf
from battleforge.tactics.odds.staging import ATTACKER, DEFENDER, Fighter, staged
from battleforge.tactics.rules.actions import Attack
from battleforge.tactics.rules.events import Struck
from battleforge.tactics.rules.legality import refusal, why_out_of_reach
from tests.own_rules import STATS, knight, own_arena, script_ability
from tests.support import FIXTURES, ability, effect, own_battle, played, skirmish, unit

CASES = json.loads((FIXTURES / "cases" / "odds.json").read_bytes())
COUNTS = "unit.mark += 1"


def after(scenario, *actions):
    return played(scenario.start("red"), *actions)


def strikers(match):
    return "".join(each.unit for each in match._steps[-1].all_of(Struck))


def healths(match):
    return [each.health for each in match.units]


def marks(match):
    return [each.stats["mark"] for each in match.units]


def trigger(on, script=COUNTS, name="t"):
    return {f"triggers.{name}": {"on": on, "script": script}}


@pytest.mark.parametrize("name", sorted({case["catalog"] for case in CASES}))
def test_the_odds_are_those_of_an_independent_implementation(name):
    catalog = bf.load(FIXTURES / f"{name}.toml")
    assert catalog.validate() == catalog.warnings() == []
    for case in (each for each in CASES if each["catalog"] == name):
        fighters = (
            Fighter(side["archetype"], side["terrain"], {"starting_health": side["health"]})
            for side in (case["attacker"], case["defender"])
        )
        match = staged(catalog, *fighters, case["distance"])
        odds = match.odds(Attack(ATTACKER, DEFENDER, case["weapon"]))
        for key in ("kill", "death", "dealt", "taken"):
            assert getattr(odds, key) == pytest.approx(case[key], abs=1e-5), case
        assert (len(odds.outcomes), odds.is_exact) == (case["outcomes"], True), case


@pytest.mark.parametrize(
    ("combat", "order"),
    [
        ({}, "r"),
        ({"counter": True}, "rb"),
        ({"counter": True, "strikes": "2 if attacking else 4"}, "rbrbbb"),
        ({"counter": True, "strikes": 2, "priority": "not attacking"}, "brbr"),
        ({"counter": True, "strikes": 3, "burst": "2 * attacking"}, "rrbrbb"),
        ({"counter": True, "strikes": "-attacking + 1"}, "b"),
        ({"counter": True, "strikes": 9, "strike": "damage = 7"}, "rbrbr"),
        ({"strikes": 500, "strike": "damage = -1"}, "r" * 100),
    ],
)
def test_the_order_of_strikes(combat, order):
    assert strikers(after(own_arena(combat), "attack r b sword")) == order


def test_the_defender_takes_its_first_weapon_that_reaches_and_may_counter():
    combat = {
        "reach": "distance <= 1 + weapon.is_long",
        "counter": "distance < 2 or target_weapon == 'bow'",
        "strike": "damage = weapon.might; unit.mark = target_weapon.might",
    }
    near = after(own_arena(combat), "attack r b bow")
    assert (healths(near), marks(near)) == ([15, 17], [5, 3])
    far = own_arena(combat, blue=[knight("b", 5)])
    assert [str(a) for a in far.start("red").legal_actions() if a.kind == "attack"] == [
        "attack r b bow"
    ]
    assert healths(after(far, "attack r b bow")) == [17, 17]
    with pytest.raises(bf.IllegalActionError, match="out of range for sword"):
        after(far, "attack r b sword")


@pytest.mark.parametrize(
    ("reach", "why"),
    [
        (
            "unit.skill < 99 and distance <= 1 and unit.flies",
            "b is out of range for sword: it is 2 tiles away, and an attack needs distance <= 1.",
        ),
        (
            "distance <= 3 and (unit.flies  # 'a gun'\n  or unit.gait == 'wing')",
            "r cannot attack b with sword: an attack needs unit.flies or unit.gait == 'wing'.",
        ),
        (
            "distance == 2 if weapon.is_long else sees(unit, target) and unit.moved",
            "r cannot attack b with sword: an attack needs unit.moved.",
        ),
        (
            "any(distance(u, target) == 1 for u in friends)",
            "r cannot attack b with sword: an attack needs any(distance(u, target) == 1 for u in "
            "friends).",
        ),
        (
            "true if weapon.is_long else false",
            "r cannot attack b with sword: an attack needs true if weapon.is_long else false.",
        ),
        (False, "r cannot attack b with sword: an attack needs false."),
    ],
)
def test_a_refusal_quotes_only_the_part_of_reach_that_fails(reach, why):
    match = own_arena({"reach": reach}, blue=[knight("b", 5)]).start("red")
    assert refusal(match, Attack("r", "b", "sword")) == why


def test_each_weapon_is_refused_for_its_own_reason():
    reach = "unit.moved if weapon.is_long else distance == 1"
    match = own_arena({"reach": reach}, blue=[knight("b", 5)]).start("red")
    assert why_out_of_reach(match, [Attack("r", "b", each) for each in ("sword", "bow")]) == (
        "b is out of range for sword. r cannot attack b with bow: an attack needs unit.moved."
    )


@pytest.mark.parametrize(
    ("strike", "fix"),
    [
        ("damage = unit.x == target.x", "cannot read or change where a unit stands"),
        ("target.y -= 1", "cannot read or change where a unit stands"),
        ("damage = distance(target, tile)", "does not know which tile"),
        ("push(target, 1)", "an effect of the type push"),
        ("target.retreat(1)", "an effect of the type push"),
        ("damage = target.facing", "For flanking"),
        ("damage = weapon.dice", "`d(count, sides)`"),
    ],
)
def test_what_formulas_lack_is_not_taken_for_a_missing_stat(strike, fix):
    stats = {"stats.weapon": {**STATS["weapon"], "dice": "2d6"}}
    assert fix in own_arena({"strike": strike}, changes=stats).validate()[0].message


def test_a_truth_that_is_stored_in_a_number_leaves_it_a_number():
    strike = "if unit.skill == 2: unit.skill = unit.flies\nelse: unit.skill += 4"
    scenario = own_arena({"strike": strike, "strikes": 2}, [knight("r", 3, flies=True)])
    assert repr(after(scenario, "attack r b bow").unit("r").stats["skill"]) == "5"


def test_a_unit_with_no_weapon_uses_a_blank_one():
    scenario = own_arena({"strike": "damage = weapon.might"}, [unit("r", "drake", 3, 0)])
    assert healths(after(scenario, "attack r b")) == [20, 17]


def test_a_striker_that_falls_still_deals_its_damage_and_shields_go_first():
    changes = {
        "abilities.ward": ability(effect("shield", 3, 2, "all"), radius=9),
        "archetypes.knight.abilities": ["ward"],
    }
    scenario = own_arena({"strike": "unit.health = 0; damage = 5"}, changes=changes)
    match = after(scenario, "use r ward 3,0", "attack r b sword")
    assert (healths(match), match.winner) == ([0, 18], "blue")


def test_a_defender_is_credited_and_runs_the_kill_trigger():
    combat = {"counter": True, "strike": "target.health -= 2 if attacking else 99"}
    red = [knight("r", 3), knight("s", 0)]
    match = after(own_arena(combat, red, changes=trigger("kill")), "attack r b sword")
    assert (match.unit("b").kills, match.unit("b").damage_dealt) == (1, 20)
    assert marks(match) == [0, 0, 1]


FREE = {"reach": "distance == 1", "free_strike": True, "counter": True}
FREE["strike"] = "damage = 3 * free * attacking"


def test_leaving_reach_draws_a_free_strike_from_each_enemy_with_no_counter():
    scenario = own_arena(FREE, blue=[knight("b", 4), knight("c", 7)])
    match = after(scenario, "move r 1,0")
    assert (strikers(match), healths(match)) == ("b", [17, 20, 20])
    still_in_reach = scenario.tweak({"combat.reach": "distance <= 3"})
    assert strikers(after(still_in_reach, "move r 1,0")) == ""


def test_a_mover_that_is_defeated_stays_where_it_fell():
    red = [knight("r", 3, starting_health=3), knight("s", 0)]
    match = after(own_arena(FREE, red, changes=trigger("move")), "move r 1,0")
    assert (match.unit("r").at, marks(match)) == ((3, 0), [0, 0, 0])


def test_a_push_draws_no_strike_and_is_no_move():
    changes = trigger("move") | {
        "abilities.shove": ability(effect("push", 2), target="enemy"),
        "archetypes.knight.abilities": ["shove"],
    }
    match = after(own_arena(FREE, changes=changes), "use r shove 4,0")
    assert (match.unit("b").at, healths(match), marks(match)) == ((6, 0), [20, 20], [0, 0])


@pytest.mark.parametrize(
    ("on", "counts"),
    [
        ("turn_start", [[1, 0], [1, 0], [1, 1]]),
        ("turn_end", [[0, 0], [0, 0], [1, 0]]),
        ("move", [[0, 0], [1, 0], [1, 0]]),
    ],
)
def test_when_a_trigger_runs(on, counts):
    scenario, actions = own_arena(changes=trigger(on)), ["move r 2,0", "end"]
    assert [marks(after(scenario, *actions[:done])) for done in range(3)] == counts


def test_triggers_run_in_file_order_each_for_every_unit():
    changes = trigger("turn_start", "unit.mark = 1 + sum(u.mark for u in friends)", "z")
    changes |= trigger("turn_start", "unit.mark *= 10", "a")
    match = after(own_arena(red=[knight("r", 3), knight("s", 0)], changes=changes))
    assert marks(match) == [10, 20, 0]


def test_a_trigger_works_without_combat_and_can_end_the_match(clearing):
    match = clearing.tweak(trigger("turn_end", "unit.health = 0")).start("red").apply("end")
    assert match.winner == "blue"


def test_a_script_effect_runs_for_each_unit_that_it_affects():
    changes = script_ability(f"{COUNTS}; damage = unit.mark", "tile", radius=2)
    blue = [knight("b", 5), knight("c", 4), knight("d", 7)]
    match = after(own_arena(blue=blue, changes=changes), "use r spell 4,0")
    assert healths(match) == [20, 19, 18, 20]


@pytest.mark.parametrize("name", ["marches", "delve"])
def test_the_odds_are_those_of_real_exchanges(name):
    one, other = (each.archetype for each in own_battle(name).teams["north"].units[1::3])
    catalog = own_battle(name).catalog
    ground, wounded = next(iter(catalog.terrain)), {"starting_health": 9}
    match = staged(catalog, Fighter(one, ground, wounded), Fighter(other, ground, wounded))
    attack = next(each for each in match.legal_actions() if each.kind == "attack")
    ends = [tuple(healths(replace(match, seed=seed).apply(attack))) for seed in range(600)]
    odds = match.odds(attack)
    assert {*ends} <= {*odds.outcomes}
    assert {end: ends.count(end) / 600 for end in odds.outcomes} == pytest.approx(
        odds.outcomes, abs=0.05
    )


def test_odds_serve_the_standard_and_skirmish_rules_and_roll_no_die():
    scenario = skirmish([unit("r", "scout", 0, 0, weapons=["bow"])], [unit("b", "scout", 3, 0)])
    match = scenario.start("red")
    shot = next(each for each in match.legal_actions() if each.kind == "shoot")
    assert (len(match.odds(shot).outcomes), match.odds(shot).taken) == (2, 0)
    assert match == scenario.start("red")
    closer = match.apply("move r 2,0")
    assert closer.odds("attack r b").outcomes == {tuple(healths(closer.apply("attack r b"))): 1}
    with pytest.raises(bf.BattleForgeError, match="an attack or a shot"):
        match.odds("end")


def test_too_many_outcomes_are_sampled_and_say_so():
    match = own_arena({"strike": "damage = d1000 * d1000 % 4"}).start("red")
    odds = match.odds("attack r b sword")
    assert not odds.is_exact
    assert sum(odds.outcomes.values()) == pytest.approx(1)
    assert odds == match.odds("attack r b sword")

"""The compiled duel table against the Python rules."""

from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given, settings

import battleforge as bf
from battleforge.tactics.odds.attacks import odds_of
from battleforge.tactics.odds.staging import ATTACKER, DEFENDER, Fighter, staged
from battleforge.tactics.rules import turns
from battleforge.tactics.rules.actions import Attack
from benchmarks.examples import EXAMPLES
from tests.own_rules import own_arena, own_scenarios
from tests.support import FIXTURES

ODDS = ["dealt", "taken", "kill", "death"]


def rows_that_match_the_odds(catalog, most):
    table = bf.exact.duels(catalog).query("distance.notna() and is_exact")
    rows = table.astype({"weapon": object}).sample(min(most, len(table)), random_state=0)
    for row in rows.itertuples():
        fighters = (Fighter(name, row.terrain) for name in (row.attacker, row.defender))
        weapon = row.weapon if isinstance(row.weapon, str) else None
        attack = Attack(ATTACKER, DEFENDER, weapon)
        odds = odds_of(staged(catalog, *fighters, int(row.distance)), attack)
        if odds.is_exact:
            found, expected = ([getattr(each, key) for key in ODDS] for each in (row, odds))
            assert found == pytest.approx(expected, abs=1e-9), row
    return len(rows)


@pytest.mark.parametrize("name", EXAMPLES)
def test_one_exchange_has_the_odds_of_a_match(name):
    assert rows_that_match_the_odds(bf.load(FIXTURES / f"{name}.toml"), 30) == 30


def test_so_it_has_under_generated_rules():
    compared = []

    @settings(max_examples=25)
    @given(own_scenarios((2, 3)).filter(lambda scenario: scenario.catalog.combat))
    def check(scenario):
        compared.append(rows_that_match_the_odds(scenario, 4))

    check()
    assert sum(compared) > 40


def duel_of(catalog, attacker, weapon, defender, terrain):
    table = bf.exact.duels(catalog).fillna({"weapon": ""})
    rows = table.set_index(["attacker", "weapon", "defender", "terrain"])
    return rows.loc[attacker, weapon, defender, terrain]


@pytest.mark.parametrize(
    "strike",
    [
        "damage = 21 * d3",
        "damage = 20 * d2 + unit.health // 30",
        "damage = 25 * d2; unit.health += min(damage, target.health) // 5",
        "damage = 40; unit.health -= 15 * d2",
    ],
)
def test_a_fight_to_the_death_is_one_exchange_after_another(strike):
    body = {"speed": 1, "weapons": []}
    kinds = {"giant": body | {"health": 150}, "knight": body | {"health": 139}}
    combat = {"strike": strike, "counter": True, "reach": "distance == 1"}
    catalog = own_arena(combat).catalog.tweak({"archetypes": kinds})

    @cache
    def chances(own, other):
        """To win and to lose, for the one that attacks next. Each is a name and a health."""
        if not (own[1] and other[1]):
            return float(own[1] > 0), float(other[1] > 0)
        fighters = (Fighter(name, "grass", {"starting_health": h}) for name, h in (own, other))
        ends = staged(catalog, *fighters).odds(Attack(ATTACKER, DEFENDER)).outcomes
        later = [(p, chances((other[0], its), (own[0], h))) for (h, its), p in ends.items()]
        return tuple(sum(p * each[side] for p, each in later) for side in (1, 0))

    found = duel_of(catalog, "knight", "", "giant", "grass")
    expected = chances(("knight", 139), ("giant", 150))
    assert [found["win"], found["lose"]] == pytest.approx(expected, abs=2e-4)
    assert 0.05 < found["win"] + found["undecided"] < 0.95


@pytest.mark.parametrize(
    ("one", "weapon", "other", "reply", "terrain"),
    [("stalker", "dart", "leech", "fangs", "grass"), ("leech", "fangs", "ogre", "fist", "village")],
)
def test_triggers_statuses_and_rounds_count_as_in_real_matches(one, weapon, other, reply, terrain):
    changes = {"archetypes.stalker.health": 27, "archetypes.ogre.health": 16}
    catalog = bf.load(FIXTURES / "marches.toml").tweak(changes)
    start, wins, n = staged(catalog, Fighter(one, terrain), Fighter(other, terrain)), 0, 150
    attacks = {ATTACKER: Attack(ATTACKER, DEFENDER, weapon)}
    attacks[DEFENDER] = Attack(DEFENDER, ATTACKER, reply)
    for seed in range(n):
        match, _ = turns.begin_match(replace(start, seed=seed))
        while not match.is_over:
            match = match.apply(attacks[match.active_team])
            match = match if match.is_over else match.apply("end")
        wins += match.winner == ATTACKER
    found = duel_of(catalog, one, weapon, other, terrain)["win"]
    assert 0.1 < found < 0.9
    assert wins / n == pytest.approx(found, abs=0.08)


@pytest.mark.parametrize(
    ("reach", "strike", "win", "undecided"),
    [
        ("unit.skill > 0", "unit.skill -= 1; damage = 7", 0, 1),
        ("unit.skill > 0", "target.skill = 0; damage = d6", 1, 0),
        ("round < 3", "damage = 7", 0, 1),
        ("unit.health > 10", "damage = 10", 1, 0),
    ],
    ids=["ammunition", "disarming", "nightfall", "morale"],
)
def test_a_unit_passes_once_it_no_longer_reaches(reach, strike, win, undecided):
    catalog = own_arena({"reach": reach, "strike": strike}).catalog
    found = duel_of(catalog, "knight", "sword", "knight", "grass")
    assert [found["win"], found["undecided"]] == pytest.approx([win, undecided])


def test_a_formula_that_is_slow_to_count_is_sampled():
    strike = "damage = (d100 * d100 + unit.health * target.health) % 99"
    kinds = {"knight": {"health": 900, "speed": 1, "weapons": []}}
    catalog = own_arena({"strike": strike}).catalog.tweak({"archetypes": kinds})
    found = duel_of(catalog, "knight", "", "knight", "grass")
    assert not found["is_exact"]
    assert 0.5 < found["win"] < 0.7


def test_a_terrain_that_one_cannot_enter_decides_no_verdict():
    combat = {"strike": "damage = 5 if (unit.gait == 'wing') == (unit.terrain == 'grass') else 1"}
    scenario = own_arena(combat)
    assert {*bf.exact.duels(scenario).beaten["beaten_by"]} == {""}
    grounded = scenario.tweak({"movement.cost": "terrain == 'grass' or unit.gait == 'wing'"})
    assert bf.exact.duels(grounded).beaten["beaten_by"].to_dict() == {
        "knight": "drake",
        "drake": "",
    }


def test_an_archetype_with_no_attack_is_not_called_outclassed():
    table = bf.exact.duels(own_arena({"reach": "distance == 1 and unit.gait != 'wing'"}))
    assert {*table.query("attacker == 'knight' and defender == 'drake'")["win"]} == {1}
    assert {*table.beaten["beaten_by"]} == {""}

import pytest

import battleforge as bf
from tests.support import arena, played, unit


def test_stat_bounds_names_overlaps_and_the_outclassed(standard):
    table = bf.exact.stat_bounds(standard).set_index(["archetype", "stat"])
    assert table.loc["defender", "health"].tolist() == [10, 12, 14, "striker", ""]
    assert set(table["outclassed_by"].xs("speed", level="stat").items()) == {
        ("defender", ""),
        ("striker", ""),
        ("support", "striker"),
        ("scout", ""),
    }


def test_every_point_of_the_damage_curves_is_what_a_match_does(standard):
    table = bf.exact.damage_curves(standard)
    assert len(table) == 5 * 3 * 2 * 7
    for row in table.itertuples():
        attacker = "striker" if row.kind == "ability" else row.source
        red = [unit("r1", attacker, 1, 0), unit("r2", "support", 0, 0)]
        dummy = {"health": [99, 99], "attack": [0, 0], "defense": [0, 9], "speed": [1, 1]}
        rows = [".." + standard.terrain[row.terrain].symbol]
        blue = [unit("b1", "dummy", 2, 0, defense=row.defense)]
        match = arena(red, blue, rows, archetypes__dummy=dummy).start()
        strike = f"use r1 {row.source} 2,0" if row.kind == "ability" else "attack r1 b1"
        match = played(match, *["use r2 buff 1,0"][: bool(row.bonus)], strike)
        assert match.unit("b1").damage_taken == row.damage, row


def test_area_damage_grows_with_the_targets_that_fit(standard):
    table = bf.exact.area_damage(standard).set_index(["defense", "targets"])["damage"]
    assert table[0].to_dict() == {1: 3, 2: 6, 3: 9, 4: 12, 5: 15}
    assert table[2].tolist() == table[6].tolist() == [1, 2, 3, 4, 5]


def test_healing_against_incoming_damage(ford):
    table = bf.exact.healing(ford).set_index(["target", "attacker"]).drop(columns="ability")
    assert table.loc["defender", "striker"].tolist() == [1, 5, -4, 6]
    assert table.loc["scout", "striker"].tolist() == [4, 5, -1, 2]


def test_hits_to_defeat_at_each_level(standard):
    table = (
        bf.exact.hits_to_defeat(standard).set_index(["attacker", "target", "stats"]).sort_index()
    )
    assert table["hits"]["striker", "scout"].to_dict() == {"lowest": 1, "default": 2, "highest": 2}
    assert table["at_minimum"]["striker", "defender"].all()


def test_the_share_stuck_at_the_minimum(standard):
    table = bf.exact.minimum_damage(standard).set_index(["terrain", "stats"])
    assert table.loc["open", "default"].tolist() == [16, 11, 11 / 16]
    assert table.loc["forest", "default"]["stuck"] == 13


def test_large_numbers_give_a_curve_of_a_sensible_size(standard):
    table = bf.exact.damage_curves(standard.tweak({"archetypes.defender.defense": [0, 10_000]}))
    assert table["defense"].nunique() < 50


@pytest.mark.parametrize("name", bf.exact.__all__)
def test_bad_input(standard, name):
    with pytest.raises(bf.InvalidDesignError):
        getattr(bf.exact, name)(standard.tweak({"archetypes.scout.health": [7, 4]}))
    with pytest.raises(bf.BattleForgeError, match="Expected a catalog"):
        getattr(bf.exact, name)("standard")

from collections import defaultdict

import pytest
from scipy.stats import binom

import battleforge as bf
from tests.support import ability, effect, rolls, skirmish, unit

VENOM = [effect("poison", 1, 2), effect("change_defense", -1, 2)]


def row(table, **values):
    for column, value in values.items():
        table = table[table[column] == value]
    return table


def test_expected_damage_by_range_and_cover(ruins):
    shots = row(bf.exact.expected_damage(ruins), weapon="bow", target="scout", moved=False)
    assert row(shots, terrain="open")["expected_damage"].tolist() == pytest.approx(
        [2] * 3 + [1.5] * 4
    )
    assert row(shots, terrain="forest")["expected_damage"].tolist() == pytest.approx(
        [1] * 3 + [2 / 3] * 4
    )
    hopeless = row(bf.exact.expected_damage(ruins), weapon="crossbow", needs=7)
    assert set(hopeless["expected_damage"]) == {0}


def test_the_chance_to_defeat_is_binomial_for_a_plain_weapon(ruins):
    table = bf.exact.chance_to_defeat(ruins, shots=12)
    curve = row(table, weapon="bow", target="striker", terrain="open", moved=False, distance=5)
    assert curve["chance"].tolist() == pytest.approx([binom.sf(3, n, 0.5) for n in range(1, 13)])
    with pytest.raises(bf.BattleForgeError, match="shots must be from 1 to 50"):
        bf.exact.chance_to_defeat(ruins, 0)


def test_simulated_hit_rates_agree_with_the_exact_ones(ruins):
    chances = dict(bf.exact.expected_damage(ruins)[["needs", "hit_chance"]].to_numpy())
    results, hits = bf.simulate(ruins, 150, seed=1), defaultdict(list)
    for die in (die for index in range(150) for die in rolls(results.replay(index))):
        hits[die.needed].append(die.hits)
    assert set(hits) == {3, 4, 5, 6}
    for needs, outcomes in hits.items():
        least, most = binom.interval(0.9999, len(outcomes), chances[needs])
        assert least <= sum(outcomes) <= most


@pytest.mark.parametrize("effects", [[], VENOM])
def test_simulated_defeats_agree_with_the_exact_chance(effects):
    red, blue = [unit("r1", "scout", 0, 0, weapons=["bow"])], [unit("b1", "striker", 5, 0)]
    design = skirmish(red, blue, weapons__bow__effects=effects, first="red", max_rounds=5)
    bots = {
        "red": lambda match, rng: "end" if match.unit("r1").has_attacked else "shoot r1 bow b1",
        "blue": lambda match, rng: "end",
    }
    wins = (bf.simulate(design, 600, bots=bots).matches["winner"] == "red").sum()
    table = row(bf.exact.chance_to_defeat(design), weapon="bow", target="striker", moved=False)
    (chance,) = row(table, terrain="open", distance=5, shots=5)["chance"]
    least, most = binom.interval(0.9999, 600, chance)
    assert least <= wins <= most


def test_the_other_tables_know_weapons_and_lists_of_effects(ruins):
    hex_ = ability(
        effect("change_defense", -2, 1), effect("deal_damage", 4), effect("poison", 1, 3)
    )
    mend = ability(effect("regenerate", 2, 3), cooldown=3)
    design = ruins.tweak({"abilities.hex": hex_, "abilities.mend": mend})
    curves = row(bf.exact.damage_curves(design), terrain="open", bonus=0, defense=2)
    damage = dict(zip(curves["source"], curves["damage"], strict=True))
    assert [damage[each] for each in ("hex", "bow", "striker", "striker with sword")] == [
        7,
        2,
        3,
        4,
    ]
    assert set(row(bf.exact.healing(design), ability="mend")["healed"]) == {2 * 3 / 4}


def test_the_tables_leave_out_what_can_never_work(standard):
    useless = {"abilities.heal.charges": 0, "abilities.area_damage.radius": 0}
    catalog = standard.tweak(useless | {"abilities.area_damage.target": "ally"})
    assert bf.exact.healing(catalog).empty
    assert set(bf.exact.damage_curves(catalog)["kind"]) == {"attack"}

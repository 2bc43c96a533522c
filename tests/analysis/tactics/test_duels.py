from dataclasses import replace

import pandas as pd
import pytest

import battleforge as bf
from battleforge.analysis.tactics.exact.duels import CHANCES, COLUMNS, MEANS, Duels
from battleforge.analysis.tactics.exact.pairs import attack_with
from battleforge.tactics.odds.attacks import odds_of
from battleforge.tactics.odds.staging import ATTACKER, DEFENDER, Fighter, staged
from battleforge.tactics.rules import turns
from tests.support import effect

KEYS = ["attacker", "weapon", "defender", "terrain"]
CURSES = [
    effect("poison", 1, 2),
    effect("change_attack", -1, 1),
    effect("shield", 1, affects="self"),
    effect("push", 1),
]


def row(table, *key):
    return table.fillna({"weapon": ""}).set_index(KEYS).loc[key]


def test_the_standard_duels_are_a_race_of_hits(standard):
    table = bf.exact.duels(standard)
    hits = bf.exact.hits_to_defeat(standard).query("stats == 'default'")
    hits = hits.set_index(["attacker", "target"])
    assert len(table) == 4 * 4 * 3
    for each in table[table["terrain"] == "open"].itertuples():
        own, other = hits.loc[each.attacker, each.defender], hits.loc[each.defender, each.attacker]
        assert (each.win, each.lose) == (own.hits <= other.hits, own.hits > other.hits)
        assert (each.distance, each.dealt, each.taken, each.is_exact) == (1, own.damage, 0, True)


def test_the_defender_takes_its_best_weapon(ruins):
    """Any hit is the end. Its bow might miss, so it uses its hands."""
    frail = {"archetypes.support.health": [1, 1], "weapons.bow.to_hit": 4}
    found = row(bf.exact.duels(ruins.catalog.tweak(frail)), "support", "bow", "support", "open")
    assert [*found[["distance", "kill", "win", "lose"]]] == [2, 1 / 2, 1 / 2, 1 / 2]


def test_a_weapon_that_never_reaches_and_a_fight_that_never_ends(ruins):
    changes = {"weapons.bow.range": 1, "archetypes.support.health": [99, 99]}
    table = bf.exact.duels(ruins.catalog.tweak(changes))
    found = row(table, "support", "bow", "support", "open")
    assert pd.isna(found["distance"])
    assert [*found[["dealt", "win", "lose", "undecided"]]] == [0, 0, 0, 1]
    assert "out of reach" in repr(table.pipe(lambda rows: Duels(rows[rows["weapon"] == "bow"])))


def played_out(catalog, attacker, weapon, defender, reply, terrain, distance, seed):
    """By the rules of a match, with each unit put back where it began."""
    fighters = [
        Fighter(name, terrain, {"weapons": [held]})
        for name, held in ((attacker, weapon), (defender, reply))
    ]
    start = staged(catalog, *fighters, distance)
    match, _ = turns.begin_match(replace(start, seed=seed))
    while not match.is_over:
        own, other = sorted(match.units, key=lambda unit: unit.team != match.active_team)
        action = attack_with(catalog, own.weapons[0], own.id, other.id)
        match = match.apply(action) if action in match.legal_actions() else match
        units = (match.unit(each.id)._with(at=each.at) for each in start.units)
        match = match if match.is_over else match._with_units(units).apply("end")
    return match.winner


@pytest.fixture(scope="module")
def archers():
    catalog = bf.load("skirmish")
    body = {"health": [7, 7], "attack": [0, 0], "defense": [1, 1], "speed": [1, 1]}
    archetypes = {name: body | {"weapons": [name]} for name in ("bow", "crossbow")}
    return catalog.tweak({"archetypes": archetypes, "weapons.bow.effects": CURSES})


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"weapons.bow.effects": [{"type": "script", "script": "damage = d4 - 2"}]},
        {"triggers.mend": {"on": "turn_start", "script": "if round == 2: unit.health += d2"}},
        {
            "triggers.fear": {
                "on": "turn_end",
                "script": "unit.health -= any(u.health > unit.health for u in enemies)",
            }
        },
    ],
    ids=["effects", "script", "trigger", "trigger that looks round"],
)
def test_the_chances_are_those_of_real_matches(archers, changes):
    catalog, n = archers.tweak(changes), 120
    found = row(bf.exact.duels(catalog), "bow", "bow", "crossbow", "open")
    duel = catalog, "bow", "bow", "crossbow", "crossbow", "open", 2
    winners = [played_out(*duel, seed) for seed in range(n)]
    assert found["is_exact"]
    assert 0.1 < found["win"] < 0.9
    assert winners.count(ATTACKER) / n == pytest.approx(found["win"], abs=0.1)
    match = staged(
        catalog, Fighter("bow", "open", {"weapons": ["bow"]}), Fighter("crossbow", "open"), 2
    )
    odds = odds_of(match, attack_with(catalog, "bow", ATTACKER, DEFENDER))
    assert [*found[["dealt", "kill"]]] == pytest.approx([odds.dealt, odds.kill])


def test_sharing_steps_between_fights_changes_no_figure(archers):
    """These scripts do nothing, but make every step depend on both units."""
    idle = {"type": "script", "script": "unit.health += 0"}
    effects = [*CURSES, {"type": "script", "script": "damage = d2 * (target.health > 4)"}]
    archers = archers.tweak({"weapons.bow.effects": effects})
    slow = archers.tweak(
        {
            "weapons.bow.effects": [*effects, idle],
            "weapons.crossbow.effects": [idle],
            "triggers.idle": {
                "on": "turn_start",
                "script": "unit.health += 0 * sum(1 for u in enemies)",
            },
        }
    )
    quick, whole = (bf.exact.duels(each)[[*MEANS, *CHANCES]] for each in (archers, slow))
    assert quick.to_numpy() == pytest.approx(whole.to_numpy())


def test_too_many_outcomes_are_sampled_and_say_so(archers):
    script = {"type": "script", "script": "damage = 20d6 // 35"}
    only = {"archetypes.crossbow": None, "terrain": {"open": archers.terrain["open"]}}
    table = bf.exact.duels(archers.tweak({"weapons.bow.effects": [script], **only}))
    assert not table["is_exact"].any()
    assert table[["win", "lose", "undecided"]].sum(axis=1).tolist() == pytest.approx([1, 1])
    assert "sampled" in repr(table)


def table_of(wins):
    """Whoever begins makes no difference, and the rest is lost."""
    both = wins | {pair[::-1]: 1 - win for pair, win in wins.items()}
    both |= {pair[0] * 2: 0.5 for pair in both}
    rows = [
        (one, None, other, "open", 1, 0.0, 0.0, 0.0, 0.0, win, 1 - win, 0.0, True)
        for (one, other), win in sorted(both.items())
    ]
    return Duels(rows, columns=COLUMNS)


def test_who_is_beaten_and_who_is_outclassed():
    circle = table_of({"ab": 0.9, "bc": 0.9, "ca": 0.9})
    assert circle.beaten.to_numpy().tolist() == [["c", ""], ["a", ""], ["b", ""]]
    assert "None is outclassed" in repr(circle)
    ladder = table_of({"ab": 0.5, "bc": 0.6, "ac": 0.9})
    assert ladder.beaten.to_numpy().tolist() == [["", ""], ["", ""], ["a, b", "a, b"]]
    assert "Outclassed: c." in ladder._repr_html_()
    assert "speed, range, abilities" in repr(ladder)
    assert "No archetype beats another" in repr(table_of({"ab": 0.5}))


def test_to_win_only_by_beginning_beats_nobody(standard):
    twins = standard.tweak({"archetypes": dict.fromkeys("ab", standard.archetypes["scout"])})
    table = bf.exact.duels(twins)
    assert {*table["win"]} == {1}
    assert {*table.beaten["beaten_by"]} == {""}

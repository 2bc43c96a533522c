"""What `greedy` must do for its win rates to mean something."""

from collections import Counter

import pytest

import battleforge as bf
from battleforge.analysis.tactics.players import Players
from battleforge.tactics.rules.actions import Attack
from tests.support import arena, plain_bot, played, unit

SEEDS = range(20)


def turn(scenario, seed, *before, bot="greedy", first="red"):
    """The match after red's next turn."""
    *_, after = Players(scenario, {"red": bot}).take_turn(
        played(scenario.start(first, seed), *before)
    )
    return after


def attacked(match):
    return [action.target for action in match.history if isinstance(action, Attack)]


@pytest.mark.parametrize("name", ["clearing", "ford"])
def test_it_beats_the_plain_bot(name, request):
    scenario = request.getfixturevalue(name)
    shares = [
        (bf.simulate(scenario, 100, 1, {team: plain_bot}).matches["winner"] == other).mean()
        for team, other in (scenario.team_ids, scenario.team_ids[::-1])
    ]
    assert sum(shares) / 2 >= 0.85


def test_clearing_is_even_and_seldom_undecided(clearing):
    n = 20_000
    shares = bf.simulate(clearing, n, seed=1, units=False).summary()["value"]
    red, blue = shares["win_share.red"], shares["win_share.blue"]
    standard_error = ((red + blue - (red - blue) ** 2) / n) ** 0.5
    assert abs(red - blue) < 4 * standard_error
    assert shares["undecided"] < 0.10


def test_the_order_of_units_favours_nobody(clearing):
    reverse = {"teams.red.units": list(reversed(clearing.teams["red"].units))}
    winners = bf.simulate(clearing.tweak(reverse), 6_000, units=False).matches["winner"].dropna()
    assert abs((winners == "red").mean() - 0.5) < 4 * 0.5 / len(winners) ** 0.5


def test_it_finishes_off_the_wounded():
    red = [unit("r1", "scout", 3, 3, attack=4)]
    scenario = arena(red, [unit("b1", "scout", 2, 3), unit("b2", "scout", 4, 3)])
    for seed in SEEDS:
        assert not turn(scenario, seed, "attack r1 b2", "end", "end").unit("b2").is_alive


def test_it_joins_forces_for_a_kill():
    red = [unit("r1", "scout", 3, 0, attack=4), unit("r2", "scout", 5, 0, attack=4)]
    scenario = arena(red, [unit("b1", "scout", 2, 3), unit("b2", "scout", 6, 3)])
    for seed in SEEDS:
        assert sum(each.kills for each in turn(scenario, seed).units) == 1


def test_it_goes_for_healers():
    blue = [
        unit("b1", "support", 1, 3, abilities=[]),
        unit("b2", "support", 5, 3, abilities=["heal"]),
    ]
    scenario = arena([unit("r1", "striker", 3, 3, abilities=[])], blue)
    for seed in SEEDS:
        assert attacked(turn(scenario, seed)) == ["b2"]


def test_it_rallies_before_it_attacks():
    red = [unit("r1", "striker", 3, 3, abilities=[]), unit("r2", "defender", 3, 0)]
    scenario = arena(red, [unit("b1", "support", 3, 5)])
    for seed in SEEDS:
        assert turn(scenario, seed).unit("r1").damage_dealt == 5 + 2 - 2


def test_a_rally_is_nearly_always_followed_by_its_attack(clearing):
    results, rallies, wasted = bf.simulate(clearing, 30), 0, 0
    for index in range(30):
        end = results.replay(index)
        match = clearing.start(end.first)
        for action in end.history:
            if action.kind == "end":
                boosted = [
                    u for u in match.units if u.team == match.active_team and u.bonus and u.is_alive
                ]
                rallies += len(boosted)
                wasted += sum(not each.has_attacked for each in boosted)
            match = match.apply(action)
    assert wasted < 0.1 * rallies


def test_it_heals_the_hurt():
    red = [unit("r1", "scout", 3, 3), unit("r2", "support", 3, 0)]
    scenario = arena(red, [unit("b1", "striker", 3, 4)])
    for seed in SEEDS:
        assert turn(scenario, seed, "attack b1 r1", "end", first="blue").unit("r2").healing == 4


def stand_still(match, rng):
    return "end"


@pytest.mark.parametrize("barrier", ["~", "#", "r"])
def test_it_finds_its_way_out_of_a_pocket(barrier):
    rows = [".........", ".x.....x.", ".x.....x.", ".xxxxxxx.", ".........", "........."]
    rows = [row.replace("x", barrier) for row in rows]
    # At speed 1 rough ground is a wall too.
    red, blue = [unit("r1", "defender", 4, 2, speed=1)], [unit("b1", "scout", 4, 4)]
    results = bf.simulate(arena(red, blue, rows), 20, bots={"blue": stand_still})
    assert (results.matches["winner"] == "red").all()
    assert results.matches["rounds"].max() <= 14


def test_it_takes_the_objective_and_stays_when_that_wins():
    blue = [unit("b1", "striker", 3, 6), unit("b2", "striker", 5, 6)]
    scenario = arena([unit("r1", "scout", 4, 0)], blue, objective=[4, 4], rounds=1)
    for seed in SEEDS:
        assert turn(scenario, seed, "end", first="blue").winner == "red"


def test_it_contests_the_objective_before_an_easy_kill():
    blue = [unit("b1", "support", 4, 4, abilities=[]), unit("b2", "scout", 2, 3, health=4)]
    red = [
        unit("r1", "striker", 3, 3, abilities=[], attack=6),
        unit("r2", "striker", 3, 2, abilities=[]),
    ]
    scenario = arena(red, blue, objective=[4, 4], rounds=2)
    for seed in SEEDS:
        assert not turn(scenario, seed, "end", "end").unit("b1").is_alive


def test_it_uses_an_ability_that_a_designer_invents():
    nova = {"range": 0, "radius": 2, "target": "self", "effect": "deal_damage", "value": 9}
    blue = [unit("b1", "scout", 2, 5), unit("b2", "scout", 6, 5)]
    scenario = arena(
        [unit("r1", "scout", 4, 0)],
        blue,
        abilities__nova=nova,
        archetypes__scout__abilities=["nova"],
    )
    for seed in SEEDS:
        assert turn(scenario, seed).winner == "red"


def test_ids_mean_nothing_to_it(clearing):
    abilities = clearing.catalog.abilities
    swapped = clearing.tweak(
        {
            "abilities.heal": abilities["area_damage"],
            "abilities.area_damage": abilities["heal"],
            "archetypes.striker.abilities": ["heal"],
            "archetypes.support.abilities": ["area_damage", "buff"],
        }
    )
    assert bf.simulate(swapped, 100).units.equals(bf.simulate(clearing, 100).units)


def test_it_breaks_ties_evenly_and_varies_by_seed(clearing):
    around = [unit(f"b{x}{y}", "scout", x, y) for x, y in ((3, 2), (2, 3), (4, 3), (3, 4))]
    scenario = arena([unit("r1", "scout", 3, 3)], around)
    counts = Counter(attacked(turn(scenario, seed))[0] for seed in range(400))
    assert len(counts) == 4
    assert all(65 < count < 135 for count in counts.values())  # four standard errors
    results = bf.simulate(clearing, 30)
    assert len({results.replay(index).history for index in range(30)}) == 30


@pytest.mark.parametrize("rows", [["...", "..."], [".....", "#...."]], ids=["open", "shut in"])
def test_random_is_uniform_among_the_legal_actions(rows):
    scenario = arena([unit("r1", "support", 0, 0)], [unit("b1", "scout", 1, 0)], rows)
    legal, players = scenario.start().legal_actions(), Players(scenario, {"red": "random"})
    openings = (
        next(players.take_turn(scenario.start(seed=seed))) for seed in range(200 * len(legal))
    )
    counts = Counter(match.history[0] for match in openings)
    assert set(counts) == set(legal)
    assert all(145 < count < 255 for count in counts.values())

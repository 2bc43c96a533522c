"""`greedy` with weapons and with invented abilities."""

from itertools import islice

import pytest

import battleforge as bf
from benchmarks.designs import STRONG_EFFECTS, generated, with_ability, with_missiles
from tests.support import ability, arena, effect, scouts_with, skirmish, unit
from tests.tactics.simulator.bots.test_greedy import SEEDS, turn


def lead(designs, n):
    """How many standard errors the first team's wins are above the second's."""
    wins = losses = 0
    for design in designs:
        winners = bf.simulate(design, n, seed=1, units=False).matches["winner"]
        wins += (winners == design.team_ids[0]).sum()
        losses += (winners == design.team_ids[1]).sum()
    return (wins - losses) / (wins + losses) ** 0.5


def test_missile_weapons_win_on_symmetric_maps(clearing):
    assert lead([with_missiles(clearing)], 600) > 3
    assert lead(map(with_missiles, islice(generated(seed=4), 20)), 40) > 3


@pytest.mark.parametrize("name", STRONG_EFFECTS)
def test_a_strong_ability_of_each_kind_wins(clearing, name):
    assert lead([with_ability(clearing, STRONG_EFFECTS[name])], 500) > 3


def test_a_change_to_how_it_plays_needs_a_new_version(clearing, ford):
    totals = [bf.simulate(each, 200, seed=1).matches["actions"].sum() for each in (clearing, ford)]
    assert totals == [44288, 11784]


def test_both_ways_of_writing_an_ability_play_alike(clearing):
    abilities = clearing.catalog.abilities.items()
    listed = clearing.tweak({f"abilities.{n}.effects": a.all_effects for n, a in abilities})
    assert bf.simulate(listed, 50).units.equals(bf.simulate(clearing, 50).units)


def kinds(match):
    return [action.kind for action in match.history]


def test_it_turns_and_shoots_across_water():
    red = [unit("r1", "scout", 0, 0, weapons=["bow"], facing="W")]
    rows = [".~~~.", ".~~~.", *[".~~~."] * 9, "....."]
    design = skirmish(red, [unit("b1", "scout", 4, 0)], rows)
    for seed in SEEDS:
        assert kinds(turn(design, seed)) == ["face", "shoot", "end"]


def test_it_charges_what_a_move_cannot_reach():
    red = [unit("r1", "striker", 0, 0, abilities=[], attack=6)]
    design = skirmish(red, [unit("b1", "scout", 7, 0, health=4)])
    for seed in SEEDS:
        assert kinds(turn(design, seed)) == ["charge", "attack"]


def test_it_takes_cover_from_archers_that_it_cannot_reach():
    rows = ["...~...", ".f.~...", "...~...", *["...~..."] * 12, "......."]
    blue = [unit(f"b{y}", "scout", 5, y, weapons=["crossbow"]) for y in range(3)]
    design = skirmish(
        [unit("r1", "support", 0, 1, abilities=[], speed=2)],
        blue,
        rows,
        weapons__crossbow__range=30,
    )
    for seed in SEEDS:
        assert turn(design, seed).unit("r1").is_hidden


def test_it_spares_its_friends_and_never_blows_itself_up():
    bomb = scouts_with(a=ability(effect("pierce", 9, affects="all"), radius=1, range=3))
    red = [unit("r1", "scout", 3, 3), unit("r2", "defender", 4, 5, abilities=[])]
    blue = [unit("b1", "striker", 3, 5), unit("b2", "striker", 7, 0)]
    for seed in SEEDS:
        after = turn(arena(red, blue, **bomb), seed)
        assert [each.damage_taken for each in after.units[:2]] == [0, 0]
        assert after.unit("r1").kills == 1


def test_it_pushes_the_holder_off_the_objective():
    gust = scouts_with(a=ability(effect("push", 2), target="enemy"))
    blue = [unit("b1", "defender", 4, 4, abilities=[])]
    design = arena([unit("r1", "scout", 4, 0)], blue, objective=[4, 4], rounds=1, **gust)
    for seed in SEEDS:
        assert turn(design, seed, "end", first="blue").winner != "blue"


def test_it_keeps_a_single_charge_until_it_matters():
    ward = scouts_with(a=ability(effect("shield", 5, 1), target="self", charges=1))
    for rows, left in ((["." * 32], 1), (["." * 4], 0)):
        blue = [unit("b1", "striker", len(rows[0]) - 3, 0, abilities=[], attack=6)]
        design = arena([unit("r1", "scout", 0, 0)], blue, rows, **ward)
        for seed in SEEDS:
            assert turn(design, seed).unit("r1").charges == {"a": left}


@pytest.mark.parametrize("side", ["self", "friends"])
def test_it_pays_for_a_bonus_only_when_it_can_then_attack(side):
    pact = ability(
        effect("pierce", 1, None, "self"), effect("apply_buff", 4, None, side), target="self"
    )
    for rules, x, expected in ((arena, 1, True), (arena, 3, False), (skirmish, 3, False)):
        blue = [unit("b1", "support", x, 0)]
        design = rules([unit("r1", "scout", 0, 0)], blue, **scouts_with(a=pact))
        for seed in SEEDS:
            assert ("use" in kinds(turn(design, seed))) == expected


def test_it_walks_up_and_gives_its_life_for_three():
    bomb = ability(effect("pierce", 9), effect("pierce", 99, None, "self"), target="self", radius=2)
    red = [unit("r1", "scout", 3, 0), unit("r2", "support", 0, 0)]
    blue = [unit(f"b{x}", "striker", x, 4) for x in (2, 3, 4)]
    for seed in SEEDS:
        assert turn(arena(red, blue, **scouts_with(a=bomb)), seed).winner == "red"


def test_it_dashes_in_to_strike():
    dash = scouts_with(a=ability(effect("pull", 9, None, "self"), target="enemy"))
    red, blue = [unit("r1", "scout", 0, 0, attack=4)], [unit("b1", "support", 9, 0, health=5)]
    for seed in SEEDS:
        assert kinds(turn(arena(red, blue, ["." * 10], **dash), seed))[:2] == ["use", "attack"]


def test_it_hastens_a_friend_before_that_moves_and_not_after():
    haste = scouts_with(a=ability(effect("change_speed", 3, 1), target="ally"))
    red = [unit("r1", "scout", 0, 0), unit("r2", "striker", 2, 0, abilities=[])]
    design = arena(red, [unit("b1", "support", 8, 0)], [".~........"], **haste)
    for seed in SEEDS:
        assert kinds(turn(design, seed))[:3] == ["use", "move", "attack"]
        assert "use" not in kinds(turn(design, seed, "move r2 3,0", "move r2 4,0"))

"""Each edge case of the rules page. A scout has 6 health, 3 attack, 1 defense, 5 speed."""

from itertools import permutations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import battleforge as bf
from battleforge.tactics.model.effects import NATURES
from battleforge.tactics.model.entries import Ability, Weapon
from battleforge.tactics.text.effect_text import ability_text, scripts_code, weapon_text
from tests.strategies import crowds
from tests.support import ability, arena, effect, played, scouts_with, skirmish, unit

FIELD = ["........", "...f....", "........", "......~.", "........", ".#......"]
ROUND = ("end", "end")


def scouts(team, *tiles):
    return [unit(f"{team}{number}", "scout", *at) for number, at in enumerate(tiles, 1)]


def field(red=((0, 0),), blue=((1, 0), (7, 5)), objective=None, **abilities):
    changes = scouts_with(**abilities)
    return arena(scouts("r", *red), scouts("b", *blue), FIELD, objective, **changes).start()


def healths(match, unit_id, turns):
    found = []
    for _ in range(turns):
        match = match.apply("end")
        found.append(match.unit(unit_id).health)
    return found


def test_piercing_ignores_defense_and_terrain_but_not_a_shield():
    match = field(blue=[(3, 1)], a=ability(effect("pierce", 3)), b=ability(effect("shield", 2)))
    assert match.apply("use r1 a 3,1").unit("b1").health == 3
    assert played(match, "end", "use b1 b 3,1", "end", "use r1 a 3,1").unit("b1").health == 5


def test_effects_resolve_in_order_on_those_who_were_in_the_area():
    sunder, hit, push = effect("change_defense", -1, 1), effect("deal_damage", 4), effect("push", 1)
    for effects, damage in (([sunder, hit], 3), ([hit, sunder], 2), ([push, hit], 3)):
        match = field(red=[(0, 1)], blue=[(3, 1)], a=ability(*effects))
        assert match.apply("use r1 a 3,1").unit("r1").damage_dealt == damage
    overkill = field(a=ability(effect("pierce", 9), effect("restore_health", 9, affects="all")))
    assert not overkill.apply("use r1 a 1,0").unit("b1").is_alive


@pytest.mark.parametrize(
    ("side", "hurt"),
    [(None, "b1"), ("friends", "r2"), ("enemies", "b1"), ("all", "r2 b1"), ("self", "r1")],
)
def test_whom_an_effect_falls_on(side, hurt):
    spell = ability(effect("pierce", 1, affects=side), radius=1)
    after = field([(0, 0), (4, 4)], [(5, 4), (7, 0)], a=spell).apply("use r1 a 4,4")
    assert [each.id for each in after.units if each.damage_taken] == hurt.split()
    assert after.unit("r1").damage_dealt == ("b1" in hurt)


@pytest.mark.parametrize(("stat", "base"), [("attack", 3), ("defense", 1), ("speed", 5)])
@pytest.mark.parametrize(("target", "tile"), [("r1", "0,0"), ("b1", "1,0")])
def test_a_change_spans_as_many_turns_of_each_team(stat, base, target, tile):
    match = field(a=ability(effect(f"change_{stat}", 2, 2, "all"))).apply(f"use r1 a {tile}")
    values = [getattr(played(match, *["end"] * ends).unit(target), stat) for ends in range(5)]
    assert values == [base + 2] * 4 + [base]


def test_the_same_ability_refreshes_and_different_ones_add_up():
    slow = ability(effect("change_speed", -2, 2))
    match = field([(0, 0), (0, 1)], a=slow, b=slow).apply("use r1 a 1,0")
    assert match.apply("use r2 a 1,0").unit("b1").speed == 3
    assert match.apply("use r2 b 1,0").unit("b1").speed == 1
    assert played(match, *ROUND, "use r2 a 1,0", *ROUND).unit("b1").speed == 3
    assert played(match, *ROUND, *ROUND).unit("b1").speed == 5


def test_a_stat_stops_at_zero_and_comes_back_whole():
    match = played(field(a=ability(effect("change_speed", -9, 1))), "use r1 a 1,0", "end")
    assert match.unit("b1").speed == 0
    assert not [each for each in match.legal_actions() if str(each).startswith("move b1")]
    assert match.apply("end").unit("b1").speed == 5


def test_shields_wear_out_oldest_first_and_refill():
    wards = {"a": ability(effect("shield", 1)), "b": ability(effect("shield", 3))}
    match = played(field([(0, 0), (0, 1)], **wards), "use r1 a 0,0", "use r2 b 0,0", "end")
    match = played(match, "attack b1 r1", "end")
    assert [(each.source.id, each.value) for each in match.unit("r1").lasting] == [("b", 2)]
    assert (match.unit("r1").health, match.unit("b1").damage_dealt) == (6, 0)
    assert match.apply("use r1 b 0,0").unit("r1").shield == 3
    assert played(match, *ROUND * 9).unit("r1").shield == 2


def test_poison_works_as_its_victims_turns_start_and_passes_a_shield():
    spell = ability(effect("shield", 9, affects="enemies"), effect("poison", 2, 2))
    match = field(a=spell).apply("use r1 a 1,0")
    assert healths(match, "b1", 6) == [4, 4, 2, 2, 2, 2]
    assert played(match, *ROUND * 3).unit("r1").damage_dealt == 4


def test_regeneration_comes_before_poison():
    spell = ability(effect("pierce", 5), effect("poison", 2, 1), effect("regenerate", 3, 2, "all"))
    assert healths(field(a=spell).apply("use r1 a 1,0"), "b1", 5) == [2, 2, 5, 5, 5]


def test_a_last_unit_that_dies_of_poison_loses_unless_the_round_has_won_first():
    def ending(rounds):
        changes = scouts_with(a=ability(effect("poison", 9, 1)))
        design = arena(scouts("r", (0, 0)), scouts("b", (5, 0)), FIELD, [0, 0], rounds, **changes)
        match = played(design.start(), "end", "use b1 a 0,0", "end")
        return match.winner, match.reason, match.round, match.active_team, match.unit("b1").kills

    assert ending(rounds=2) == ("blue", "eliminated", 1, "blue", 1)
    assert ending(rounds=1) == ("red", "objective", 1, "blue", 0)


def test_a_team_can_defeat_itself_and_two_that_fall_together_are_undecided():
    match = field(blue=[(1, 0)], a=ability(effect("pierce", 9, affects="all"), radius=1))
    assert match.apply("use r1 a 0,1").winner == "blue"
    both = match.apply("use r1 a 0,0")
    assert (both.is_over, both.winner, both.reason) == (True, None, "mutual_defeat")
    assert "both teams fall" in both.log[-1]


@pytest.mark.parametrize(
    ("kind", "tiles", "caster", "start", "end"),
    [
        ("push", 2, (0, 0), (1, 0), (3, 0)),
        ("push", 99, (0, 0), (1, 0), (7, 0)),  # the edge
        ("push", 9, (0, 3), (1, 3), (5, 3)),  # water
        ("push", 9, (0, 4), (1, 4), (6, 4)),  # another unit
        ("push", 2, (0, 0), (1, 1), (3, 3)),  # a diagonal step is one tile
        ("push", 1, (0, 0), (2, 1), (3, 2)),
        ("push", 1, (0, 0), (3, 1), (4, 1)),
        ("pull", 9, (0, 0), (5, 0), (1, 0)),
        ("pull", 9, (0, 0), (5, 2), (1, 0)),
        ("pull", 9, (0, 0), (3, 3), (1, 1)),
    ],
)
def test_where_a_push_or_pull_ends(kind, tiles, caster, start, end):
    match = field([caster], [start, (7, 4)], a=ability(effect(kind, tiles)))
    assert match.apply("use r1 a {},{}".format(*start)).unit("b1").at == end


def test_a_diagonal_push_needs_a_gap():
    changes = scouts_with(a=ability(effect("push", 1)))
    for rows, end in ((["...", "..~", "..."], (2, 2)), (["...", "..~", ".~."], (1, 1))):
        match = arena(scouts("r", (0, 0)), scouts("b", (1, 1)), rows, **changes).start()
        assert match.apply("use r1 a 1,1").unit("b1").at == end


def test_an_area_moves_a_row_together_and_rivals_for_a_tile_both_stop():
    for blue in permutations([(3, 2), (4, 2), (2, 2)]):
        after = field(blue=blue, a=ability(effect("push", 2), radius=2)).apply("use r1 a 2,2")
        assert {each.at for each in after.units[1:]} == {(2, 2), (5, 2), (6, 2)}
    match = field(blue=[(1, 2), (5, 2)], a=ability(effect("pull", 5), radius=2))
    assert [each.at for each in match.apply("use r1 a 3,2").units[1:]] == [(2, 2), (4, 2)]


@settings(max_examples=60)
@given(crowds(), st.integers(0, 999))
def test_no_direction_or_order_of_units_is_favoured(scenario, seed):
    rng, last = Random(seed), scenario.board.width - 1

    def turned(tile):
        return last - tile[1], tile[0]

    rows = scenario.map.split()
    changes = {"map": "\n".join("".join(row[x] for row in rows[::-1]) for x in range(last + 1))}
    for name, team in scenario.teams.items():
        units = [unit(each.id, "scout", *turned(each.at)) for each in team.units[::-1]]
        changes[f"teams.{name}"] = {"units": units, "zone": [each["at"] for each in units]}
    twin = scenario.tweak(changes)
    for tile in rng.sample([*scenario.board], 6):
        kind = rng.choice(["push", "pull"])
        one = scenario.start().apply("use u0 {} {},{}".format(kind, *tile))
        other = twin.start().apply("use u0 {} {},{}".format(kind, *turned(tile)))
        assert all(other.unit(each.id).at == turned(each.at) for each in one.units)


def test_a_cooldown_sits_out_turns_and_charges_run_out_for_each_unit():
    match = field([(0, 0), (0, 1)], a=ability(effect("shield", 1), cooldown=1, charges=2))
    match = played(match, "use r1 a 0,0", *ROUND)
    with pytest.raises(bf.IllegalActionError, match="use it again in 1 turn"):
        match.apply("use r1 a 0,0")
    match = played(match, "use r2 a 0,0", *ROUND, "use r1 a 0,0", *ROUND * 3)
    with pytest.raises(bf.IllegalActionError, match="no charges of a left"):
        match.apply("use r1 a 0,0")
    assert match.unit("r2").charges == {"a": 1}


def test_sight_is_needed_to_the_named_tile_and_the_area_spreads_past_walls():
    match = field([(0, 5)], [(2, 5)], a=ability(effect("pierce", 1), radius=1, needs_sight=True))
    with pytest.raises(bf.IllegalActionError, match="out of sight"):
        match.apply("use r1 a 2,5")
    assert match.apply("use r1 a 1,5").unit("b1").health == 5


def test_a_weapons_effects_follow_a_hit_and_not_a_miss():
    after = [effect("pierce", 1, affects="self"), effect("poison", 1, 2), effect("shield", 2)]
    red = [unit("r1", "scout", 0, 0, weapons=["bow"])]
    for to_hit, expected in ((1, (5, 2, 1)), (7, (6, 0, 0))):
        changes = {"weapons__bow__effects": after, "weapons__bow__to_hit": to_hit}
        match = skirmish(red, scouts("b", (3, 0)), **changes).start().apply("shoot r1 bow b1")
        shooter, target = match.units
        assert (shooter.health, shooter.shield, target.total("poison")) == expected


def test_a_change_to_attack_counts_for_shots():
    changes = scouts_with(a=ability(effect("change_attack", -2, 1))) | {"weapons__bow__to_hit": 1}
    design = skirmish([unit("r1", "scout", 0, 0, weapons=["bow"])], scouts("b", (3, 0)), **changes)
    match = played(design.start("blue"), "use b1 a 0,0", "end", "shoot r1 bow b1")
    assert match.unit("r1").damage_dealt == 4 - 2 - 1


def test_the_text_follows_from_the_data():
    def text(*effects, **keys):
        entry = Ability.from_data(ability(*effects, **keys), "")
        return ability_text(entry) + scripts_code(entry)

    for kind, nature in NATURES.items():
        made = effect(kind, 47, None if nature.turns == "none" else 2)
        assert "47" in text({"type": kind, "script": "damage = 47"} if kind == "script" else made)
    assert text(effect("pierce", 2), effect("shield", 1, 2), radius=1, cooldown=2, charges=1) == (
        "Deals 2 damage, ignoring defense, to enemies up to 1 from a tile within 9, then gives a "
        "shield of 1 for 2 turns to friends in that area. Cooldown 2 turns. 1 use a match."
    )
    assert "to nobody" in text(effect("shield", 1), target="enemy")
    assert text() == "Does nothing."
    fang = Weapon.from_data({"kind": "melee", "effects": [effect("restore_health", 1)]}, "")
    assert weapon_text(fang) == "Melee, +0 attack. A hit also restores 1 health to the wielder."


def test_a_casters_own_push_or_pull_goes_from_the_named_tile():
    dash, recoil = (ability(effect(kind, 3, affects="self")) for kind in ("pull", "push"))
    match = field([(3, 2)], a=dash, b=recoil)
    assert match.apply("use r1 a 5,2").unit("r1").at == (5, 2)
    assert match.apply("use r1 b 5,2").unit("r1").at == (0, 2)
    assert "towards the tile aimed at" in ability_text(match.design.catalog.abilities["a"])

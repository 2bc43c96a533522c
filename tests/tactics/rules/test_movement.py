import pytest

import battleforge as bf
from tests.support import ability, arena, effect, played, scouts_with, unit

FLIERS = {
    "stats__unit": {"flies": False},
    "movement__cost": "1 if unit.flies else terrain.move_cost",
}


def moves(match, unit_id="r"):
    return {a.to for a in match.legal_actions() if a.kind == "move" and a.unit == unit_id}


def corridor(row, *red, **changes):
    return arena(
        red, [unit("b", "scout", len(row) - 1, 1)], [row, "#" * (len(row) - 1) + "."], **changes
    )


def test_the_cost_formula_alone_decides():
    walker, flier = unit("r", "scout", 0, 0), unit("r", "scout", 0, 0, flies=True)
    friend = unit("f", "scout", 6, 0, flies=False)
    assert moves(corridor(".f~.....", walker, friend, **FLIERS).start()) == {(1, 0)}
    flown = moves(corridor(".f~.....", flier, friend, **FLIERS).start())
    assert {(2, 0), (5, 0), (0, 1)} <= flown
    with pytest.raises(bf.IllegalActionError, match="water is impassable"):
        corridor(".f~.....", walker, friend, **FLIERS).start().apply("move r 2,0")


def test_a_cost_follows_the_unit_as_it_is_when_the_move_begins():
    tiring = corridor(
        "." * 12, unit("r", "scout", 0, 0), movement__cost="terrain.move_cost * (1 + unit.moved)"
    )
    assert max(moves(tiring.start())) == (5, 0)
    assert max(moves(played(tiring.start(), "move r 5,0"))) == (7, 0)


def test_a_push_stops_where_that_unit_cannot_enter():
    shove = scouts_with(shove=ability(effect("push", 2), target="enemy"))
    for flies, lands in ((False, (1, 0)), (True, (3, 0))):
        blue = [unit("b", "scout", 1, 0, flies=flies)]
        match = arena([unit("r", "scout", 0, 0)], blue, ["..~."], **FLIERS, **shove).start()
        assert match.apply("use r shove 1,0").unit("b").at == lands


def test_a_unit_passes_through_a_friend_but_never_stops_on_one():
    pair = unit("r", "scout", 0, 0), unit("f", "scout", 1, 0)
    assert moves(corridor("." * 8, *pair).start()) == set()
    match = corridor("." * 8, *pair, movement__through_friends=True).start()
    assert moves(match) == {(x, 0) for x in range(2, 6)}
    with pytest.raises(bf.IllegalActionError, match="f stands there"):
        match.apply("move r 1,0")


def beside_an_enemy(start, *friends, **changes):
    changes = {"movement__zone_of_control": True} | changes
    red = [unit("r", "scout", start, 0), *friends]
    return arena(red, [unit("b", "scout", 2, 1)], ["......", "##.###"], **changes).start()


def test_a_zone_of_control_ends_a_move_but_not_where_it_starts():
    assert moves(beside_an_enemy(0)) == {(1, 0), (2, 0)}
    assert moves(beside_an_enemy(2)) == {(0, 0), (1, 0), (3, 0), (4, 0), (5, 0)}
    with pytest.raises(bf.IllegalActionError, match="end at 2,0, in the zone of control of b"):
        beside_an_enemy(0).apply("move r 4,0")


def test_a_zone_of_control_asks_about_the_mover_and_the_enemy():
    assert (5, 0) in moves(
        beside_an_enemy(0, movement__zone_of_control="target.health > unit.health")
    )
    assert (5, 0) not in moves(beside_an_enemy(0, movement__zone_of_control="target.id == 'b'"))


def test_a_friend_in_a_zone_of_control_closes_the_way():
    match = beside_an_enemy(0, unit("f", "scout", 2, 0), movement__through_friends=True)
    assert moves(match) == {(1, 0)}


@pytest.mark.parametrize(
    ("grid", "attacked"), [("square", {"b"}), ("diagonal", {"b", "c", "d"}), ("hex", {"b", "c"})]
)
def test_attacks_and_areas_follow_the_grid(grid, attacked):
    blue = [unit("b", "scout", 1, 2), unit("c", "scout", 2, 2), unit("d", "scout", 2, 0)]
    match = arena([unit("r", "striker", 1, 1)], blue, rules__grid=grid).start()
    assert {each.target for each in match.legal_actions() if each.kind == "attack"} == attacked
    burnt = match.apply("use r area_damage 1,1")
    assert {each.id for each in burnt.units if each.damage_taken} == attacked

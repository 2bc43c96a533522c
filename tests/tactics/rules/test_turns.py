import pytest

import battleforge as bf
from battleforge.core.dice import splitmix64
from tests.support import ability, arena, effect, played, scouts_with, unit

RED = [unit("r1", "scout", 0, 0, speed=6), unit("r2", "scout", 0, 2, speed=4)]
BLUE = [unit("b1", "scout", 1, 0), unit("b2", "scout", 7, 2), unit("b3", "scout", 7, 4)]
KIT = scouts_with(
    ward=ability(effect("change_defense", 2, 1), target="ally", cooldown=1),
    venom=ability(effect("poison", 9, 3), target="enemy"),
    rally=ability(effect("apply_buff", 2), target="ally"),
    smite=ability(effect("pierce", 99), target="enemy"),
)


def battle(**changes):
    return arena(RED, BLUE, **KIT, **changes)


def by_initiative(*order, **changes):
    places = {name: -at for at, name in enumerate(order)}
    turn = {"order": "initiative", "initiative": "places[unit.id]"}
    return battle(tables__places=places, turn=turn, **changes).start()


def kinds(match, unit_id="r1"):
    return {each.kind for each in match.legal_actions() if getattr(each, "unit", "") == unit_id}


@pytest.mark.parametrize(
    ("actions", "after_a_move", "after_an_attack", "after_an_ability"),
    [
        ("any_two", {"move", "attack", "use"}, {"move", "use"}, {"move", "attack"}),
        ("move_then_act", {"attack", "use"}, set(), set()),
        ("move_and_act", {"attack", "use"}, {"move"}, {"move"}),
    ],
)
def test_what_is_left_of_a_turn(actions, after_a_move, after_an_attack, after_an_ability):
    match = battle(turn__actions=actions).start()
    assert kinds(match.apply("move r1 1,1")) == after_a_move
    assert kinds(match.apply("attack r1 b1")) == after_an_attack
    assert kinds(match.apply("use r1 rally 0,0")) == after_an_ability
    assert ("r1" in match.apply("attack r1 b1").active_units) == bool(after_an_attack)


def test_a_refusal_says_what_has_been_spent():
    match = battle(turn__actions="move_and_act").start()
    with pytest.raises(bf.IllegalActionError, match="already moved"):
        played(match, "move r1 1,1", "move r1 2,1")
    with pytest.raises(bf.IllegalActionError, match="already used an ability"):
        played(match, "use r1 rally 0,0", "attack r1 b1")


def test_teams_alternate_until_one_has_no_unit_left():
    match, seen = battle(turn__order="alternate").start(), []
    for _ in range(6):
        seen.append((match.round, match.active_units))
        match = match.apply("end")
    assert [units for _, units in seen[:5]] == [
        ("r1", "r2"),
        ("b1", "b2", "b3"),
        ("r2",),
        ("b2", "b3"),
        ("b3",),
    ]
    assert seen[4:] == [(1, ("b3",)), (2, ("r1", "r2"))]
    assert match.log[0] == "r1 ends its turn."


def test_acting_picks_the_unit_whose_turn_it_is():
    match = played(battle(turn__order="alternate").start("blue"), "move b2 6,2")
    assert match.active_units == ("b2",)
    with pytest.raises(bf.IllegalActionError, match="turn of b2, not of b1"):
        match.apply("move b1 2,0")
    with pytest.raises(bf.IllegalActionError, match="b2 has had its turn"):
        played(match, "end", "end", "move b2 5,2")
    spent = match.apply("move b2 5,2")
    assert (spent.active_team, spent.active_units, [*map(str, spent.legal_actions())]) == (
        "blue",
        (),
        ["end"],
    )
    assert played(spent, *["end"] * 5).active_team == "blue"


def test_under_alternate_everything_counts_down_as_the_round_starts():
    match = battle(turn__order="alternate").start()
    match = played(match, "use r1 ward 0,2", "end", "use b1 venom 0,0", *["end"] * 3)
    assert (match.round, match.unit("r2").defense, match.unit("r1").is_alive) == (1, 3, True)
    match = match.apply("end")
    assert (match.round, match.unit("r2").defense, match.unit("r1").is_alive) == (2, 1, False)


@pytest.mark.parametrize("order", ["alternate", "initiative"])
def test_a_bonus_lasts_until_its_bearers_turn_ends(order):
    match = battle(turn__order=order).start()
    match = by_initiative("r1", "b1", "r2", "b2", "b3") if order == "initiative" else match
    match = played(match, "use r1 rally 0,2", "end", "end")
    assert (match.active_units, match.unit("r2").bonus) == (("r2",), 2)
    assert match.apply("end").unit("r2").bonus == 0


def test_initiative_rolls_in_file_order_and_then_draws_lots():
    design = battle(turn={"order": "initiative", "initiative": "d2 + (unit.speed == 6)"})
    for seed in range(20):
        ranks = {
            each["id"]: (splitmix64(seed, at) % 2 + (at == 0), splitmix64(seed, 5 + at))
            for at, each in enumerate(RED + BLUE)
        }
        match, order = design.start(seed=seed), []
        assert (match.dice_rolled, match) == (10, design.start("blue", seed))
        for _ in range(10):
            order += match.active_units
            match = match.apply("end")
        assert (order, match.round) == (sorted(ranks, key=ranks.get, reverse=True) * 2, 3)


def test_what_a_fallen_unit_gave_ends_where_its_turn_would_come():
    match = by_initiative("b2", "r1", "b1", "r2", "b3")
    match = played(match, "end", "use r1 ward 0,2", "end", "use b1 smite 0,0", *["end"] * 3)
    assert (match.active_units, match.round, match.unit("r2").defense) == (("b2",), 2, 3)
    match = match.apply("end")
    assert (match.active_units, match.unit("r2").defense) == (("b1",), 1)


def test_a_unit_that_poison_defeats_as_its_turn_comes_is_passed_over():
    match = played(by_initiative("r1", "b1", "b2", "r2", "b3"), "use r1 venom 1,0", "end")
    assert (match.active_units, match.unit("b1").is_alive) == (("b2",), False)


@pytest.mark.parametrize(
    ("order", "started", "ended"),
    [
        ("sides", [1, 1, 1, 1, 1], [1, 1, 0, 0, 0]),
        ("alternate", [1] * 5, [1, 0, 0, 0, 0]),
        ("initiative", [1, 1, 0, 0, 0], [1, 0, 0, 0, 0]),
    ],
)
def test_triggers_run_for_the_units_whose_turn_it_is(order, started, ended):
    counters = {
        "stats__unit": {"started": 0, "ended": 0},
        "triggers__start": {"on": "turn_start", "script": "unit.started += 1"},
        "triggers__end": {"on": "turn_end", "script": "unit.ended += 1"},
    }
    match = battle(turn__order=order, **counters).start()
    if order == "initiative":
        match = by_initiative("r1", "r2", "b1", "b2", "b3", **counters)
    units = match.apply("end").units
    assert [each.stats["started"] for each in units] == started
    assert [each.stats["ended"] for each in units] == ended

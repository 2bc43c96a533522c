import pickle
from dataclasses import FrozenInstanceError
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

import battleforge as bf
from battleforge.tactics.grid.sight import FACINGS
from battleforge.tactics.rules.actions import (
    Attack,
    Charge,
    End,
    Face,
    Hide,
    Move,
    Reveal,
    Run,
    Shoot,
    Use,
    as_action,
)
from battleforge.tactics.rules.legality import refusal
from tests.strategies import scenarios
from tests.support import arena, played, unit

ROWS = ["..f.....", "........", ".r~.....", "..#.....", *["........"] * 4]


@pytest.fixture
def match():
    red = [unit("r1", "striker", 1, 0), unit("r2", "support", 0, 0), unit("r3", "scout", 7, 7)]
    blue = [
        unit("b1", "scout", 2, 0),
        unit("b2", "scout", 1, 1, health=4),
        unit("b3", "defender", 5, 0),
    ]
    return arena(red, blue, ROWS).start()


def test_defaults_are_the_midpoint_rounded_up_or_the_middle_number(clearing):
    scout = clearing.start().unit("r4")
    assert (scout.health, scout.attack, scout.defense, scout.speed) == (6, 3, 1, 5)
    assert clearing.tweak({"archetypes.scout.health": [4, 4, 7]}).start().unit("r4").health == 4


def test_a_unit_has_all_allowed_abilities_unless_it_names_some(ford):
    match = ford.tweak({"units.w1.abilities": []}).start()
    assert [match.unit(u).abilities for u in ("r3", "w3", "w1")] == [
        ("heal", "buff"),
        ("heal",),
        (),
    ]


def test_moving_pays_terrain_costs_and_units_of_both_teams_block():
    red = [unit("r1", "striker", 2, 0), unit("r2", "defender", 1, 0)]
    match = arena(red, [unit("b1", "scout", 7, 0)], ["...r...."]).start()
    moves = [a.to for a in match.legal_actions() if isinstance(a, Move) and a.unit == "r1"]
    assert moves == [(3, 0), (4, 0)]


def test_attack_counts_bonus_defense_and_terrain(match):
    assert match.apply("attack r1 b1").unit("b1").health == 6 - (5 - 1 - 1)
    assert played(match, "use r2 buff 1,0", "attack r1 b1").unit("b1").health == 6 - (7 - 1 - 1)


def test_area_damage_spares_friends_ignores_the_bonus_and_does_at_least_one(match):
    after = played(match, "use r2 buff 1,0", "use r1 area_damage 1,0")
    assert [each.health for each in after.units] == [8, 7, 6, 5, 2, 12]
    assert match.apply("use r1 area_damage 4,0").unit("b3").health == 11


def test_healing_stops_at_full_health_and_the_log_gives_the_real_amount(match):
    after = played(match, "end", "attack b1 r1", "end", "use r2 heal 1,0")
    assert after.unit("r1").health == 8
    assert after.log[-1] == "r2 uses Heal on 1,0: r1 regains 1 health."
    assert after.unit("r2").healing == 1


def test_a_bonus_replaces_the_last_and_goes_when_the_teams_turn_starts():
    red = [unit("r1", "defender", 0, 0), unit("r2", "support", 1, 0)]
    match = arena(red, [unit("b1", "scout", 7, 7)]).start()
    match = played(match, "use r1 buff 0,0", "use r2 buff 0,0", "end")
    assert match.unit("r1").bonus == 2
    assert match.apply("end").unit("r1").bonus == 0


def test_a_defeated_unit_frees_its_tile_and_overkill_is_not_counted(match):
    after = played(match, "use r2 buff 1,0", "attack r1 b2", "move r1 1,1")
    assert after.unit("r1").at == after.unit("b2").at
    assert (after.unit("r1").damage_dealt, after.unit("r1").kills) == (4, 1)


@pytest.mark.parametrize(
    ("before", "action", "reason"),
    [
        ([], "move r9 0,1", "no such unit"),
        ([], "attack r1 b9", "no such unit"),
        ([], "use r2 heel 0,0", "no such ability.*Did you mean 'heal'"),
        ([], "move b1 3,0", "not this team's turn"),
        (["attack r1 b2", "end"], "move b2 0,1", "b2 is defeated"),
        (["attack r1 b2", "end", "end"], "attack r1 b2", "b2 is defeated"),
        (["move r3 7,6", "move r3 7,5"], "move r3 7,4", "no actions left"),
        (["attack r1 b1"], "attack r1 b2", "already attacked"),
        (["use r2 heal 0,0"], "use r2 buff 0,0", "already used an ability"),
        ([], "use r1 heal 0,0", "lacks the ability"),
        ([], "move r3 7,1", "not reachable: the way costs 6"),
        ([], "move r3 2,2", "not reachable: water is impassable"),
        ([], "move r3 7,7", "not reachable: r3 is already there"),
        ([], "move r1 0,1", "not reachable: every way"),
        ([], "move r3 8,7", "off the board"),
        ([], "use r1 area_damage 0,-1", "off the board"),
        ([], "attack r1 b3", "out of range"),
        ([], "use r1 area_damage 5,0", "out of range"),
        ([], "attack r1 r2", "wrong kind of target"),
        ([], "use r2 heal 2,0", "wrong kind of target"),
        ([], "use r2 heal 0,1", "wrong kind of target"),
        ([], "move r1", "Write it like 'move r1 3,4'"),
        ([], "atack r1 b1", "Did you mean 'attack'"),
        ([], None, "not an action"),
    ],
)
def test_a_refusal_names_its_reason(match, before, action, reason):
    with pytest.raises(bf.IllegalActionError, match=reason):
        played(match, *before).apply(action)


@pytest.mark.parametrize("objective", [None, [7, 7]])
def test_defeating_the_last_enemy_wins_at_once(objective):
    scenario = arena(
        [unit("r1", "striker", 0, 0)], [unit("b1", "scout", 1, 0, health=4)], objective=objective
    )
    end = scenario.start().apply("attack r1 b1")
    assert (end.winner, end.reason, end.legal_actions()) == ("red", "eliminated", [])
    with pytest.raises(bf.IllegalActionError, match="match is over"):
        end.apply("end")


def test_rounds_on_the_objective_need_not_be_consecutive():
    scenario = arena([unit("r1", "scout", 0, 0)], [unit("b1", "scout", 7, 7)], objective=[0, 0])
    match = scenario.start(first="blue").apply("end")
    assert match.objective_tally == {"red": 0, "blue": 0}
    match = played(match, "end", "end", "move r1 1,0", "end")
    assert (match.round, match.objective_tally["red"]) == (3, 1)
    match = played(match, "end", "move r1 0,0", "end")
    assert (match.winner, match.reason, match.round, match.active_team) == (
        "red",
        "objective",
        3,
        "red",
    )


def test_the_round_limit_leaves_the_match_undecided_but_a_last_round_win_counts():
    teams = [unit("r1", "scout", 0, 0)], [unit("b1", "scout", 7, 7)]
    end = played(arena(*teams, max_rounds=2).start(), *["end"] * 4)
    assert (end.is_over, end.winner, end.reason, end.round) == (True, None, "round_limit", 2)
    assert (
        played(arena(*teams, objective=[0, 0], max_rounds=2).start(), *["end"] * 4).winner == "red"
    )


def test_who_begins(ford):
    fixed = ford.tweak({"first": "raiders"})
    assert ford.start().active_team == "wardens"
    assert fixed.start().active_team == "raiders"
    assert fixed.start(first="wardens").active_team == "wardens"
    with pytest.raises(bf.BattleForgeError, match="Did you mean 'raiders'"):
        ford.start(first="raider")


def test_nothing_can_be_changed_in_place(ford):
    match = ford.start()
    after = match.apply("move w1 6,3")
    assert match == ford.start() != after
    with pytest.raises(FrozenInstanceError):
        match.unit("w1").health = 99
    with pytest.raises(ValidationError):
        ford.max_rounds = 1
    for table in (ford.teams, ford.catalog.archetypes, ford.targets, match.objective_tally):
        with pytest.raises(TypeError):
            table["new"] = 1


def test_designs_and_matches_hash_and_pickle(ford):
    match = ford.start().apply("move w1 6,3")
    copy = pickle.loads(pickle.dumps(match))
    assert copy == match
    assert hash(copy) == hash(match)
    assert copy.design.origin == ford.origin


@settings(max_examples=40)
@given(scenarios(sides=(2, 5), team_sizes=(1, 3)), st.integers(0, 999))
def test_the_legal_actions_are_exactly_those_not_refused(scenario, seed):
    rng, match = Random(seed), scenario.start()
    ids = [each.id for each in match.units]
    tiles = [*scenario.board, (-1, 0), (0, scenario.board.height)]
    every = [
        End(),
        *(Move(name, tile) for name in ids for tile in tiles),
        *(Attack(name, other) for name in ids for other in ids),
        *(Use(name, a, tile) for name in ids for a in scenario.catalog.abilities for tile in tiles),
        *(Run(name, tile) for name in ids for tile in tiles),
        *(Charge(name, other, tile) for name in ids for other in ids for tile in tiles),
        *(Face(name, facing) for name in ids for facing in (*FACINGS, "UP")),
        *(kind(name) for name in ids for kind in (Hide, Reveal)),
        *(Shoot(name, w, other) for name in ids for w in scenario.catalog.weapons for other in ids),
    ]
    while not match.is_over and len(match.history) < 12:
        legal = match.legal_actions()
        assert len(set(legal)) == len(legal)
        assert set(legal) == {action for action in every if refusal(match, action) is None}
        shooters = {action.unit for action in legal if isinstance(action, Shoot)}
        assert shooters == {name for name in ids if not match.why_cannot_shoot(name)}
        assert [as_action(str(action)) for action in legal] == legal
        match = match.apply(rng.choice(legal))
    assert len(match.log) == len(match.history)

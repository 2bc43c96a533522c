"""The bots pursue their own goals, deny the enemy's, and look after a unit that must survive."""

import pytest

import battleforge as bf
from battleforge.tactics.simulator.runner import Simulator
from tests.own_rules import knight, own_arena
from tests.support import FIXTURES, arena, unit

EXAMPLES = ("twin-fords", "bridgehead", "the-gate", "ogre-den", "relay")
FIELD = ("." * 12,) * 8
SEEDS = range(10)
either_bot = pytest.mark.parametrize("bot", ["greedy", "search:40"])


def after_a_turn(design, bot, seed):
    *_, end = Simulator(design, [bot, None]).play_on(design.start(seed=seed), seed)
    return end


def results(design, bots="greedy", n=100):
    return bf.simulate(design, n, 1, bots, progress=False)


@either_bot
def test_it_steps_onto_a_tile_that_wins_and_passes_up_a_kill(bot):
    blue = [unit("b1", "scout", 1, 0, starting_health=1), unit("b2", "scout", 11, 7)]
    design = arena([unit("r", "scout", 0, 0)], blue, FIELD, teams__red__goals=[{"reach": [[2, 7]]}])
    assert {after_a_turn(design, bot, seed).reason for seed in SEEDS} == {"reach"}


@either_bot
def test_two_units_combine_on_the_leader_before_an_easier_kill(bot):
    red = [unit("r1", "scout", 0, 0), unit("r2", "scout", 0, 2)]
    blue = [
        unit("boss", "scout", 3, 1, starting_health=4),
        unit("b", "striker", 1, 1, starting_health=1),
    ]
    design = arena(red, blue, FIELD, teams__red__goals=[{"defeat": ["boss"]}])
    assert {after_a_turn(design, bot, seed).reason for seed in SEEDS} == {"defeat"}


@either_bot
def test_a_unit_that_must_survive_keeps_out_of_reach_of_a_kill(bot):
    blue = [unit(f"b{y}", "defender", 6, y) for y in range(3)]
    red = [unit("heir", "scout", 2, 1, starting_health=3), unit("r", "defender", 0, 7)]
    design = arena(
        red, blue, FIELD, teams__blue__goals=[{"defeat": ["heir"]}], turn__actions="move_then_act"
    )
    for seed in SEEDS:
        match = after_a_turn(design, bot, seed)
        assert min(design.board.distance(match.unit("heir").at, each["at"]) for each in blue) > 3


def test_a_unit_that_must_survive_minds_the_health_that_an_attack_would_leave_it():
    def attacks(**changes):
        combat = {"reach": "distance == 1", "counter": True, "strike": "damage = 11"}
        blue = [knight("b", 4, starting_health=12), knight("c", 7)]
        changes |= {"turn.actions": "move_then_act", "archetypes.knight.speed": 0}
        design = own_arena(combat, [knight("r", 3), knight("f", 0)], blue, changes)
        design = design.tweak(
            {
                "archetypes.knight.speed": [0, 1],
                "units.r.speed": 1,
                "units.b.speed": 0,
                "units.c.speed": 0,
            }
        )
        return "attack" in {each.kind for each in after_a_turn(design, "greedy", 0).history}

    assert attacks()
    assert not attacks(**{"teams.blue.goals": [{"defeat": ["r"]}]})


@either_bot
def test_it_stops_a_runner_that_is_about_to_win(bot):
    blue = [unit("runner", "defender", 3, 0), unit("b", "scout", 8, 4, starting_health=1)]
    goal = [{"reach": [[0, 0]], "units": ["runner"]}]
    design = arena([unit("r", "scout", 4, 4)], blue, FIELD, teams__blue__goals=goal)
    for seed in SEEDS:
        legal = after_a_turn(design, bot, seed)
        firsts = [
            legal.apply(a) for a in legal.legal_actions() if a.kind == "move" and a.unit == "runner"
        ]
        assert not any("move runner 0,0" in map(str, each.legal_actions()) for each in firsts)


@pytest.mark.parametrize("order", ["sides", "alternate", "initiative"])
def test_units_spread_over_the_tiles_that_score(order):
    red = [unit(f"r{y}", "scout", 0, y) for y in (2, 3, 4)]
    goal = [{"score": 3, "tiles": [[3, 0], [4, 3], [3, 7]]}]
    design = arena(
        red, [unit("b", "defender", 11, 7)], FIELD, teams__red__goals=goal, turn__order=order
    )
    matches = results(design, n=20).matches
    assert ({*matches["reason"]}, {*matches["rounds"]}) == ({"score"}, {1})


def test_a_team_that_need_only_survive_keeps_away():
    blue = [unit(f"b{y}", "defender", 11, y) for y in range(3)]
    design = arena([unit("r", "scout", 5, 4)], blue, FIELD, teams__red__goals=[{"survive": 10}])
    assert results(design).matches["reason"].eq("survive").mean() > 0.9


def test_a_runner_arrives_in_time_past_an_enemy_that_it_cannot_beat():
    goals = {"teams__red__goals": [{"reach": [[11, 7]]}], "teams__blue__goals": [{"survive": 5}]}
    design = arena(
        [unit("r", "scout", 0, 0)],
        [unit("b", "defender", 5, 3)],
        FIELD,
        **goals,
        turn__actions="move_then_act",
        teams__blue__behaviour="guard",
    )
    assert {*results(design).matches["reason"]} == {"reach"}


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_are_decided_and_replay(name):
    played = results(bf.load(FIXTURES / f"{name}.toml"), n=200)
    assert played.matches["winner"].isna().mean() < 0.25
    assert played.replay(7).winner == played.matches["winner"][7]


@pytest.mark.parametrize("grid", ["square", "diagonal", "hex"])
@pytest.mark.parametrize("actions", ["any_two", "move_then_act"])
def test_a_runner_goes_round_a_guard_that_holds_the_nearer_door(grid, actions):
    rows = ["....#....", ".........", *["....#...."] * 4, "........."]
    goals = {"teams__red__goals": [{"reach": [[8, 1]]}], "teams__blue__goals": [{"survive": 6}]}
    design = arena(
        [unit("r", "scout", 0, 1)],
        [unit("b", "defender", 4, 1)],
        rows,
        **goals,
        teams__blue__behaviour="hold",
        rules__grid=grid,
        turn__actions=actions,
    )
    assert {*results(design, n=20).matches["reason"]} == {"reach"}


def test_a_unit_that_must_survive_is_not_thrown_away_as_time_runs_out():
    gate = results(bf.load(FIXTURES / "the-gate.toml"), n=1_000)
    assert gate.summary().loc["survival.heir", "value"] > 0.93

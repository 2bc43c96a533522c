"""The game's own enemies, held to `match.odds` and the Python rules."""

from collections import Counter
from math import floor

import pytest

import battleforge as bf
from battleforge.formulas.evaluation import run
from battleforge.tactics.odds.attacks import odds_of
from battleforge.tactics.rules.actions import Attack, Shoot
from battleforge.tactics.rules.legality import attacks_in_reach
from battleforge.tactics.rules.movement import destinations
from battleforge.tactics.rules.resolving.exchange import sides_of
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.simulator.runner import Simulator
from tests.own_rules import knight, own_arena, script_ability
from tests.support import FIXTURES, arena, effect, own_battle, skirmish, unit


def first_turn(design, seed=0):
    """The actions of the first team, which has a behaviour."""
    *_, end = Simulator(design, ["behaviour", None]).play_on(design.start(seed=seed), seed)
    return [*map(str, end.history[:-1] if not end.is_over else end.history)]


def lone(behaviour, *blue, rows=("." * 12,), **changes):
    changes = {"turn__actions": "move_then_act", "teams__red__behaviour": behaviour} | changes
    return arena([unit("r", "scout", 0, 0)], blue, rows, **changes)


@pytest.mark.parametrize(
    ("behaviour", "enemy_at", "expected"),
    [
        ("rush", 1, ["attack r b"]),
        ("rush", 6, ["move r 5,0", "attack r b"]),
        ("rush", 9, ["move r 5,0"]),
        ("guard", 6, ["move r 5,0", "attack r b"]),
        ("guard", 7, []),
        ("hold", 1, ["attack r b"]),
        ("hold", 2, []),
    ],
)
def test_each_behaviour(behaviour, enemy_at, expected):
    assert first_turn(lone(behaviour, unit("b", "defender", enemy_at, 0))) == expected


def test_a_rush_follows_the_path_and_not_the_straight_line():
    design = lone("rush", unit("b", "scout", 0, 2), rows=[".......", "######.", "......."])
    assert first_turn(design) == ["move r 5,0"]
    assert first_turn(design.tweak({"turn.actions": "any_two"})) == ["move r 5,0", "move r 4,2"]


def test_units_act_in_file_order_each_by_its_own_behaviour():
    red = [
        unit("r1", "scout", 0, 0),
        unit("r2", "scout", 0, 1, behaviour="hold"),
        unit("r3", "scout", 0, 2),
    ]
    design = arena(red, [unit("b", "defender", 4, 1)], teams__red__behaviour="guard")
    assert [each.split()[1] for each in first_turn(design)] == ["r1", "r1", "r3", "r3"]


def test_prefer_picks_the_target_even_at_a_loss_and_ties_go_by_chance():
    def targets(**changes):
        blue = [
            unit("weak", "scout", 1, 0, starting_health=1),
            unit("b", "scout", 0, 1),
            unit("c", "scout", 1, 1),
        ]
        design = arena(
            [unit("r", "scout", 0, 0)],
            blue,
            teams__red__behaviour="hold",
            rules__grid="diagonal",
            **changes,
        )
        return Counter(first_turn(design, seed)[0].split()[2] for seed in range(40))

    assert targets() == {"weak": 40}
    spared = targets(teams__red__prefer="-1 - kill")
    assert (set(spared), min(spared.values()) > 10) == ({"b", "c"}, True)


def test_an_ability_is_used_only_if_it_is_better_than_the_attack():
    def action(damage):
        changes = script_ability(f"damage = {damage}") | {"teams.red.behaviour": "hold"}
        (only,) = first_turn(own_arena({"strike": "damage = 5"}, [knight("r", 3)], None, changes))
        return only.split()[0]

    assert (action(2), action(9)) == ("attack", "use")


def test_an_archer_that_holds_turns_to_shoot_and_counts_its_weapons_effects():
    needle = {
        "kind": "missile",
        "range": 8,
        "strength": 0,
        "to_hit": 3,
        "effects": [effect("pierce", 9)],
    }
    red = [unit("r", "scout", 0, 0, weapons=["bow", "needle"], facing="W")]
    design = skirmish(
        red, [unit("b", "defender", 3, 0)], weapons={"needle": needle}, teams__red__behaviour="hold"
    )
    turn, shot = first_turn(design)
    assert (turn.split()[0], shot) == ("face", "shoot r needle b")


def rating(match, attack):
    state, odds = Resolution(match), odds_of(match, attack)
    prefer = match.design._programs.by_path[f"teams.{match.active_team}.prefer"]
    scene = state.scene(prefer, sides_of(state, attack)[0].roles)
    figures = {
        "dealt": odds.dealt,
        "taken": odds.taken,
        "kill": 100 * odds.kill,
        "death": 100 * odds.death,
    }
    scene.names |= {name: floor(value + 0.5 + 1e-9) for name, value in figures.items()}
    return run(prefer, scene)


def best_rating(match, mover, tiles):
    copies = [mover._with(at=tile, has_moved=mover.has_moved or tile != mover.at) for tile in tiles]
    moved = [(match._with_units([each]), each) for each in copies]
    return max(rating(at, attack) for at, each in moved for attack in attacks_in_reach(at, each))


@pytest.mark.parametrize("name", ["marches", "armour", "oath", "delve", "squads"])
def test_every_attack_is_the_best_by_the_exact_odds(name):
    design = own_battle(name)
    prefer = "1000 * kill + 100 * dealt - 7 * taken - 3 * death"
    changes = {
        f"teams.{team}.{key}": value
        for team in design.teams
        for key, value in (("behaviour", "rush"), ("prefer", prefer))
    }
    design = design.tweak(changes | {"turn.actions": "move_then_act", "combat.free_strike": False})
    matches = [
        start := design.start(seed=1),
        *Simulator(design, ["behaviour"] * 2).play_on(start, 1),
    ]
    attacks = [
        (at, m.history[-1])
        for at, m in enumerate(matches[1:])
        if isinstance(m.history[-1], Attack | Shoot)
    ]
    for at, attack in attacks[: 3 if name == "squads" else 8]:
        before = matches[at - matches[at].unit(attack.unit).has_moved]
        mover = before.unit(attack.unit)
        tiles = [mover.at, *destinations(before, mover)]
        assert rating(matches[at], attack) == best_rating(before, mover, tiles)
    assert len(attacks) > 3


def test_a_behaviour_plays_under_every_bot_unless_a_dict_names_its_team():
    gate = bf.load(FIXTURES / "the-gate.toml")

    def garrison(bots):
        return bf.simulate(gate, 2, bots=bots, progress=False).bots["garrison"]

    def idle(match, rng):
        assert match.active_team == "company"
        return "end"

    assert {*map(garrison, ["greedy", "random", "search:8", idle, {"company": "random"}])} == {
        "behaviour v1"
    }
    assert garrison({"garrison": "random"}) == "random v2"
    with pytest.raises(bf.BattleForgeError, match="company has no behaviour"):
        garrison({"company": "behaviour"})

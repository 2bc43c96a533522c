"""What each trait makes a bot do, and how a style is put in words."""

import numpy as np
import pytest

import battleforge as bf
from battleforge.analysis.training.arena import Pairings, new_arena
from tests.support import FIXTURES, ability, arena, scouts_with, unit

MATCHES, BRIEF = 300, 0.03
HOPELESS = {("weights", "caution"): -3, ("weights", "approach"): 3, ("abilities", "heal"): -9}


def play(design, style):
    """The first team's matches in this style, with the arena."""
    found = new_arena(design)
    found.load()
    assert {*style} <= {*found.traits[0]}
    own = np.tile([style.get(trait, 0.0) for trait in found.traits[0]], (MATCHES, 1))
    amounts = [own, np.zeros((MATCHES, len(found.traits[1])))]
    seeds = np.arange(MATCHES, dtype=np.uint64)
    return found, found.play(Pairings(amounts, seeds, seeds % 2, 4), np.zeros(1, np.bool_))


def words(design, style):
    found, played = play(design, style)
    return found.describe(0, played, play(design, {})[1])


def test_greedys_own_style_gets_no_habits(clearing):
    assert words(clearing, {}) == "wins by defeating every enemy: plays much as greedy does"


@pytest.mark.parametrize(
    ("style", "phrase"),
    [
        ({("abilities", "area_damage"): -5}, "uses Area Damage less"),
        ({("units", "b4", "worth"): 3}, "goes for the scout first"),
        (
            {("units", "r3", "caution"): -3, ("units", "r3", "approach"): 3},
            "leads with the support",
        ),
        ({("weights", "together"): -3}, "spreads out"),
    ],
)
def test_a_style_is_worded_from_what_it_does(clearing, style, phrase):
    assert phrase in words(clearing, style)


def test_units_of_a_kind_are_named_together():
    scouts = [unit("r1", "scout", 0, 0), unit("r2", "scout", 7, 0), unit("r3", "defender", 3, 0)]
    design = arena(scouts, [unit("b1", "defender", 0, 7)], objective=[4, 3], rounds=4)
    away = {("units", each, "goal"): -6 for each in ("r1", "r2")}
    away |= {("units", each, "approach"): 3 for each in ("r1", "r2")}
    assert "keeps both scouts away from the objective" in words(design, away)


def test_a_style_that_hardly_wins_is_not_said_to_win(clearing):
    assert words(clearing.tweak({"units.b1.health": 14}), HOPELESS).startswith("seldom wins: ")


def test_each_goal_has_its_own_weight():
    relay = bf.load(FIXTURES / "relay.toml")
    usual, idle = (play(relay, style)[1] for style in ({}, {("goals", "0"): -6}))
    assert idle.points(0).mean() < usual.points(0).mean() - 0.15


def test_training_finds_the_worth_of_a_status_that_greedy_cannot_see():
    """The hex kills after five turns, and `greedy` follows a status for only three."""
    hex_ = ability(
        {"type": "script", "script": "target.doom = max(1, target.doom)"}, target="enemy"
    )
    toll = "if unit.doom: unit.doom += 1\nif unit.doom > 5: unit.health = 0"
    red = [unit("r1", "scout", 0, 0, health=7, attack=2, defense=2, abilities=["hex"])]
    blue = [unit("b1", "defender", 7, 0, health=14, attack=2, defense=5)]
    changes = {
        "stats": {"unit": {"doom": 0}},
        "triggers": {"toll": {"on": "turn_start", "script": toll}},
    }
    design = arena(red, blue, ["........"], max_rounds=9, **scouts_with(hex=hex_) | changes)
    training = bf.train(design, effort=BRIEF)
    usual, learnt = (bf.simulate(design, 100, bots={"red": bot}) for bot in ("greedy", training))
    assert (usual.matches["winner"] == "red").mean() < 0.1
    assert (learnt.matches["winner"] == "red").mean() > 0.9
    assert training._learnt.mixes[0].styles[0]["stats", "doom"] < 0
    assert "leans on Hex" in training.styles["words"].iloc[0]

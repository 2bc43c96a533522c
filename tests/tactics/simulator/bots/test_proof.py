"""The search for a forced win that `expert` makes on a tiny board."""

from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest

from battleforge.tactics.simulator.bots.lookahead import proof
from battleforge.tactics.simulator.runner import Simulator
from benchmarks.solved import tiny_designs
from tests.support import ability, arena, scouts_with, skirmish, unit

WEAK = "expert:2"  # but for the proof, it has two turns to choose from


def can_force(match, team):
    """By the Python rules, with no short cut."""

    @cache
    def wins(match):
        if match.is_over:
            return match.winner == team
        after = (replace(match.apply(each), history=(), log=()) for each in match.legal_actions())
        return (any if match.active_team == team else all)(map(wins, after))

    return wins(match)


def searched(match):
    """The match after the active team's turn, and for each search made, whether it found a win."""
    bots = [WEAK if team == match.active_team else None for team in match.design.team_ids]
    simulator = Simulator(match.design, bots)
    *_, after = simulator.play_on(match, 0)
    answers = simulator._idle.get()[0].search.proof.answers
    return after, answers["is_won"][answers["key"] != 0].tolist()


def openings(count):
    return np.arange(count, dtype=np.uint64), np.zeros(count, np.int8)


def late_trick(width=5, max_rounds=2):
    """Red wins only by two useless-looking steps: one in this turn and one in the next."""
    wind = ability({"type": "script", "script": "unit.wound += 1", "affects": "self"}, range=0)
    rout = {"on": "turn_start", "script": "if any(e.wound > 1 for e in enemies): unit.health = 0"}
    rules = {"stats": {"unit": {"wound": 0}}, "triggers": {"rout": rout}, "max_rounds": max_rounds}
    red, blue = [unit("r1", "scout", 0, 0)], [unit("b1", "defender", width - 1, 0)]
    return arena(red, blue, ["." * width], **rules, **scouts_with(wind=wind))


def test_it_plays_a_win_that_takes_two_turns_of_odd_actions():
    results = Simulator(late_trick(), [WEAK, "greedy"]).play_matches(*openings(20))
    assert (results.status["winner"] == 0).all()


@pytest.mark.parametrize(
    "design", [late_trick(width=proof.MOST_TILES + 1), late_trick(max_rounds=proof.MOST_ROUNDS + 1)]
)
def test_it_leaves_a_larger_position_alone(design):
    assert searched(design.start())[1] == []


VENOM = ability({"type": "poison", "value": 2, "turns": 2}, target="enemy", range=2, charges=1)
FURY = {"on": "turn_end", "script": "if not unit.moved: unit.attack += 2"}
RULES = {
    "standard": {},
    "objective": {"objective": [1, 0]},
    "poison": scouts_with(venom=VENOM),
    "trigger": {"triggers": {"fury": FURY}},
    "alternate": {"turn": {"order": "alternate"}},
    "initiative": {"turn": {"order": "initiative", "initiative": "d20"}},
}


@pytest.mark.parametrize("rules", RULES)
def test_it_proves_just_the_wins_that_the_python_rules_find(rules):
    rng, seen = Random(1), set()
    for seed in range(6):
        red, blue = (
            [unit(name, "scout", *at, health=rng.randint(4, 7), attack=rng.randint(2, 4))]
            for name, at in (("r1", (0, 0)), ("b1", (2, 0)))
        )
        design = arena(red, blue, ["..f"], max_rounds=2, **RULES[rules])
        match = design.start(seed=seed)
        is_won, (after, found) = can_force(match, match.active_team), searched(match)
        assert found == [is_won]
        assert can_force(after, match.active_team) == is_won
        seen.add(is_won)
    assert seen == {True, False}


def test_a_shot_that_would_hit_proves_nothing():
    red = [unit("r1", "scout", 0, 0, weapons=["bow"], facing="E")]
    blue = [unit("b1", "scout", 2, 0, starting_health=1)]
    design = skirmish(red, blue, [".~."], max_rounds=1)
    turns = [searched(design.start(seed=seed)) for seed in range(12)]
    assert {after.winner for after, _ in turns} == {"red", None}
    assert {each for _, found in turns for each in found} == {False}


def test_a_search_that_it_remembers_changes_no_match():
    design = next(tiny_designs(1))
    seeds, firsts = openings(3)
    together = Simulator(design, [WEAK, WEAK]).play_matches(seeds, firsts)
    for at in range(len(seeds)):
        alone = Simulator(design, [WEAK, WEAK]).play_matches(seeds[at:][:1], firsts[:1])
        assert alone.units[0].tolist() == together.units[at].tolist()

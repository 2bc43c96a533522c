"""Training on made-up games, whose answers are known."""

import numpy as np
import pytest
from scipy.special import expit

from battleforge.analysis.training import double_oracle
from battleforge.analysis.training.arena import Played
from battleforge.analysis.training.double_oracle import Budget
from battleforge.analysis.training.value_fit import fitted_value


class MadeUp:
    """`chance` gives the first team's, from the two teams' amounts."""

    has_one_player = False

    def __init__(self, chance):
        self.chance = chance

    def steered(self, work):
        return work(self)

    def together(self, tasks):
        return [task() for task in tasks]

    def play(self, pairings):
        count = len(pairings.seeds)
        winner = pairings.seeds / 2**48 >= self.chance(*pairings.amounts)
        return Played(winner.astype(int), np.zeros(count), np.zeros((count, 0)), np.zeros(count))


def solved(chance, traits, rounds):
    starts = [np.zeros((1, count)) for count in traits]
    budget = Budget(2, rounds, reply=1_000, table=40_000)
    return double_oracle.solve(MadeUp(chance), starts, budget, np.random.default_rng(0))


def test_where_best_replies_go_round_in_circles_it_mixes():
    """One team wins by matching the other's sign, and the other by differing."""

    def matching(one, other):
        return 0.5 + 0.45 * np.tanh(3 * one[:, 0]) * np.tanh(3 * other[:, 0])

    for pool in solved(matching, (2, 2), rounds=6):
        assert abs(pool.shares @ np.tanh(3 * pool.amounts[:, 0])) < 0.25


def test_a_slight_gain_far_from_greedy_is_found_among_many_idle_traits():
    def sloping(one, _):
        return expit(1 + 0.6 * one[:, 0] - 0.6 * one[:, 1])

    pool, _ = solved(sloping, (40, 0), rounds=3)
    assert pool.shares @ sloping(pool.amounts, None) > 0.9  # from 0.73


def test_the_value_finds_what_each_feature_adds_in_each_turn():
    rng = np.random.default_rng(0)
    lead = rng.normal(3, 2, 20_000)
    won = rng.random(len(lead)) < expit(0.5 * lead - 1)
    rows = np.column_stack([np.ones(len(lead)), lead, rng.normal(size=len(lead))])
    positions = np.stack([rows, rows * [1, -1, 1]], axis=1)[:, :, None]
    value = fitted_value(Played(1 - won, lead, positions, lead), {"bias": 0, "lead": 1, "noise": 0})
    assert value["lead"] == pytest.approx((0.5, -0.5), abs=0.06)
    assert value["bias"] == pytest.approx((-1, -1), abs=0.15)
    assert value["noise"] == pytest.approx((0, 0), abs=0.05)

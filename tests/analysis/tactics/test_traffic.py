"""The simulator's counts by tile, against the same matches on the Python rules."""

from itertools import accumulate, pairwise

import numpy as np
import pytest

import battleforge as bf
from battleforge.tactics.rules.match import Match

MATCHES = 6


@pytest.mark.parametrize("bots", ["greedy", "random"])
def test_where_units_stand_fight_and_fall(ford, bots):
    results = bf.simulate(ford, MATCHES, seed=3, bots=bots, threads=2)
    expected = {kind: np.zeros((2, 12, 12)) for kind in ("stand", "fight", "fall")}
    for end in map(results.replay, range(MATCHES)):
        states = accumulate(end.history, Match.apply, initial=ford.start(end.first, end.seed))
        for before, after in pairwise(states):
            ends_turn = after.is_over or after.active_team != before.active_team
            for was, unit in zip(before.units, after.units, strict=True):
                place = ford.team_ids.index(unit.team), unit.at[1], unit.at[0]
                is_active = unit.team == before.active_team
                expected["stand"][place] += ends_turn and is_active and unit.is_alive
                expected["fight"][place] += max(0, was.health - unit.health)
                expected["fall"][place] += was.is_alive and not unit.is_alive
    assert expected["fight"].any()
    for kind, counts in expected.items():
        assert results._engine.traffic(kind) * MATCHES == pytest.approx(counts)

import numpy as np
import pytest

from battleforge.tactics.simulator.encoding import travel_tables


@pytest.mark.parametrize("seed", range(5))
def test_small_boards_get_the_ways_that_scipy_finds(monkeypatch, seed):
    rng = np.random.default_rng(seed)
    costs = rng.integers(1, 10_001, (60, 60))
    steps = np.where(rng.random(costs.shape) < 0.04, costs, np.inf).astype(np.float32)
    small = travel_tables.cheapest_ways(steps)
    monkeypatch.setattr(travel_tables, "FEW_TILES", 0)
    assert small.tolist() == travel_tables.cheapest_ways(steps).tolist()
    assert 0.01 < np.isinf(small).mean() < 0.9

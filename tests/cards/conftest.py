import pytest

from battleforge.cards.simulator import players


@pytest.fixture
def brief_practice(monkeypatch):
    """For tests of what the bots may do, and not of how well they do it."""
    monkeypatch.setattr(players, "PRACTICE_FIGHTS", 60)
    monkeypatch.setattr(players, "PRACTICE_PARTS", 2)
    monkeypatch.setattr(players, "MANY_TRIALS", players.FEW_TRIALS)
    yield
    players._players_of.cache_clear()

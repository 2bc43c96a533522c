import pytest

from battleforge.cards.simulator import players


@pytest.fixture
def brief_practice(monkeypatch):
    """For tests of what the bots may do, and not of how well they do it."""
    monkeypatch.setattr(players, "PRACTICE_FIGHTS", 60)
    monkeypatch.setattr(players, "PRACTICE_PARTS", 2)
    for name in ("USUAL_TRIALS", "MANY_TRIALS"):
        monkeypatch.setattr(players, name, players.FEW_TRIALS)
    yield
    players._players_of.cache_clear()

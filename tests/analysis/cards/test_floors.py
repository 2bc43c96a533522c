"""Where runs end, and what they cost."""

import pytest

import battleforge as bf
from battleforge.core.errors import UsageError
from tests.analysis.cards.support import KILN, effect, enemy, planted


@pytest.fixture(scope="module")
def results():
    """A rat is free, and half of the runs meet a wolf that kills. The boss then takes 20."""
    changes = {"enemies.wolf": enemy(effect("lose_hp", 99)), "pools.wild": [["rat"], ["wolf"]]}
    changes["floors"] = [{"fight": "wild"}, {"rest": 0}, {"fight": "last"}]
    return bf.simulate(planted("20", []).tweak(changes), 200)


def test_the_floors_say_who_ends_where_and_count_the_fallen(results):
    table, won = bf.studies.by_floor(results), (results.matches["winner"] == "hero").mean()
    assert 0.4 < won < 0.6
    assert [*table["reached"]] == pytest.approx([1, won, won])
    assert [*table["ends"]] == [*table["danger"]] == pytest.approx([1 - won, 0, 0])
    assert [*table["health_before"]] == [51, 51, 51]
    assert [*table["health"]] == pytest.approx([51 * won, 51 * won, 31 * won])
    assert [*table["health_lost"]] == pytest.approx([51 * (1 - won), 0, 20])
    assert "greedy" in repr(table)
    going, every = bf.plots.by_floor(table).lines
    assert [*going.get_ydata()] == pytest.approx([51, 51, 31])
    assert [*every.get_ydata()] == [*table["health"]]
    assert len(bf.plots.by_floor(table, "ends").patches) == 3


def test_the_enemy_that_ends_runs_comes_first(results):
    table = bf.studies.by_enemy(results)
    assert [*table.index] == ["wolf", "boss", "rat"]
    assert [*table["danger"]] == [1, 0, 0]
    assert [*table["health_lost"]] == [51, 20, 0]
    assert bf.plots.by_enemy(table).get_yticklabels()[0].get_text() == "wolf"
    assert results.reasons().loc[("hero", "finished"), "how"] == "finishing the last floor"


def test_a_floor_that_nobody_reaches_has_its_row():
    run = planted("99", []).tweak({"floors": [{"fight": "last"}] * 2})
    table = bf.studies.by_floor(bf.simulate(run, 5))
    assert [*table["reached"]] == [1, 0]
    assert table["danger"].isna().tolist() == [False, True]
    assert "100.0%" in repr(table)
    assert bf.plots.by_floor(table, "danger")
    assert bf.plots.by_floor(table)


@pytest.mark.parametrize("study", [bf.studies.by_floor, bf.studies.by_enemy])
def test_they_take_only_the_detailed_results_of_a_run(study):
    run = planted("1", [])
    with pytest.raises(UsageError, match="has no floors"):
        study(bf.simulate(KILN, 1))
    with pytest.raises(UsageError, match="without units=False"):
        study(bf.simulate(run, 1, units=False))
    with pytest.raises(UsageError, match="Call it as in"):
        study(run)

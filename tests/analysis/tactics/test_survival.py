"""A unit's survival, as a target and as the metric of a study."""

from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import battleforge as bf
from battleforge.analysis.parameters.counterparts import same_units
from tests.support import plain_bot

QUIET = {"progress": False}


@pytest.fixture(scope="module")
def guarded(ford):
    """Nine units, so that their bits fill more than a byte."""
    team = ford.team_ids[1]
    taken = {unit.at for _, unit in ford.placements()}
    free = sorted(ford.teams[team].zone_tiles(ford.board) - taken)[: 9 - len(taken)]
    added = {
        f"units.x{at}": {"team": team, "archetype": "scout", "at": [*tile]}
        for at, tile in enumerate(free)
    }
    larger = ford.tweak(added | {"rules.team_size": [1, 9]})
    return larger.tweak({f"targets.survival.{unit_ids(larger)[0]}": [0.8, 1]})


def unit_ids(design):
    return [unit.id for _, unit in design.placements()]


def lived(results):
    return results.units.groupby("unit", observed=True)["survived"].mean()


@pytest.mark.parametrize("bot", ["greedy", plain_bot])
def test_survival_is_that_of_the_replays_however_the_run_is_played(guarded, bot):
    first = unit_ids(guarded)[0]
    whole = bf.simulate(guarded, 6, bots=bot)
    alive = [unit.is_alive for index in range(6) for unit in whole.replay(index).units]
    assert [*whole.units["survived"]] == alive
    assert [*whole.summary().index] == guarded.metrics
    assert whole.summary().loc[f"survival.{first}", "value"] == lived(whole)[first]
    with ThreadPoolExecutor(2) as pool:
        light = bf.simulate(guarded, 6, bots=bot, units=False, executor=pool)
    pd.testing.assert_frame_equal(light.summary("first"), whole.summary("first"))


def test_any_units_survival_is_there_for_the_asking(guarded):
    last, changes = unit_ids(guarded)[-1], {"archetypes.scout.attack": 5}
    metric, stronger = f"survival.{last}", guarded.tweak(changes)
    was, now = (lived(bf.simulate(each, 40))[last] for each in (guarded, stronger))
    table = bf.compare(guarded, stronger, 40, **QUIET)
    assert metric not in table.index
    assert [*table.survival.loc[metric, ["before", "after"]]] == [was, now]
    (label,) = bf.plots.compare(table, metric).get_yticklabels()
    assert label.get_text().startswith("survival of")
    assert "Scout" in label.get_text()
    swept = bf.sweep(guarded, {"archetypes.scout.attack": [5]}, 40, **QUIET)
    assert swept.survival.loc[0, metric] == now
    assert "Scout" in bf.plots.sweep(swept, metric).get_title()
    assert bf.studies.sensitivity(guarded, 40, metric=metric, **QUIET).attrs["start"] == was
    with pytest.raises(bf.BattleForgeError, match=f"Did you mean '{metric}'"):
        bf.studies.sensitivity(guarded, 40, metric=f"{metric}_")


def test_a_target_for_survival_is_checked_and_tuned(guarded):
    frailest = lived(bf.simulate(guarded, 50)).idxmin()
    metric = f"survival.{frailest}"
    design = guarded.tweak({"targets": {metric: [0.8, 1]}})
    assert bf.studies.check(design, 100).loc[metric, "verdict"] == "missed"
    kind = next(unit.archetype for _, unit in design.placements() if unit.id == frailest)
    found = bf.tune(design, {f"archetypes.{kind}.health": range(10, 211, 100)}, 50, **QUIET)
    assert found.verdict == "met"
    assert metric in repr(found)
    assert bf.plots.tune(found).get_ylabel().startswith("survival of ")


def test_a_renumbered_model_is_compared_with_itself(watch, ruins):
    foe = watch.tweak({"id": "foe", "name": "Foe"})
    before, after = (army.against(foe, ruins) for army in (watch, watch.set_models(0, 1, 2)))
    old, new = ([unit.id for unit in each.teams["foe"].units] for each in (before, after))
    assert old != new
    assert [*map(same_units(before, after).get, old)] == new
    table = bf.compare(before, after, 20).survival
    was = table.loc[[f"survival.{each}" for each in new], "before"]
    assert [*was] == [*lived(bf.simulate(before, 20))[old]]


def test_a_unit_with_a_new_id_is_compared_with_itself(ford):
    one, other, *_ = ford.teams[ford.team_ids[0]].units
    renamed = ford.tweak({f"units.{one.id}.id": "hero"}).tweak({"targets.survival.hero": [0, 1]})
    assert same_units(ford, renamed)[one.id] == "hero"
    assert bf.compare(ford, renamed, 20).loc["survival.hero", "change"] == 0
    fewer = ford.tweak({f"units.{other.id}": None, "rules.team_size": [1, 9]})
    assert f"survival.{other.id}" not in bf.compare(ford, fewer, 20).survival.index

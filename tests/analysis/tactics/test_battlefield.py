"""Results and studies of designs with goals, behaviours, turn orders and movement costs."""

import re

import pandas as pd
import pytest

import battleforge as bf
from battleforge.analysis.parameters.differences import differences
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.analysis.tactics.lineups import army_of, lined_up, without_unit
from battleforge.analysis.tactics.sides import setups
from battleforge.core.protocols import states
from tests.support import FIXTURES, plain_bot

NAMES = ["twin-fords", "bridgehead", "the-gate", "ogre-den", "relay"]
QUIET = {"progress": False}


def example(name):
    return bf.load(FIXTURES / f"{name}.toml")


@pytest.fixture(scope="module")
def gate():
    return example("the-gate")


def kinds(scenario, ids):
    return [unit.archetype for _, unit in scenario.placements() if unit.id in ids]


@pytest.mark.parametrize("bot", ["greedy", plain_bot])
def test_fell_in_and_first_are_those_of_the_replay(bot):
    results = bf.simulate(example("ogre-den"), 3, bots=bot)
    for index, rows in results.units.groupby("match"):
        moments = states(results.replay(index))
        rounds = [
            next((each.round for each in moments if not each.unit(unit).is_alive), 0)
            for unit in rows["unit"]
        ]
        assert [*rows["fell_in"]] == rounds
        assert results.matches.loc[index, "first"] == moments[0].active_team
    fallen = results.units.query("fell_in > 0").groupby("unit", observed=True)["fell_in"].mean()
    assert results.survival()["fell_in"].dropna().to_dict() == fallen.to_dict()
    assert "fell_in" not in results.unit_summary().index.unique("metric")


def test_reasons_add_up_to_the_win_shares_and_show_unused_goals(gate):
    results = bf.simulate(gate.tweak({"teams.garrison.goals.1.survive": 1}), 40, units=False)
    table, summary = results.reasons(), results.summary()["value"]
    for team in gate.teams:
        assert table.loc[team, "value"].sum() == pytest.approx(summary[f"win_share.{team}"])
    assert table.loc[("company", "reach"), "how"] == "getting Heir to 5,0"
    assert [*table.loc["garrison", "value"]] == [0, 1, 0]
    assert (table["low"] < table["high"]).all()
    for words in ("The player, team company, wins", "Heir survives", "defeating Heir", "Scholar"):
        assert words in repr(results)


def test_other_games_have_reasons_but_no_units(jaw_worm, ford):
    results = bf.simulate(jaw_worm, 5)
    assert results.reasons()["value"].sum() == pytest.approx(1)
    with pytest.raises(bf.BattleForgeError, match="has no units"):
        results.survival()
    plain = bf.simulate(ford, 5)
    assert "How matches end" not in repr(plain)
    assert [*plain.survival()] == ["name", "value", "low", "high"]


def test_nothing_is_split_by_starter_under_initiative():
    den = example("ogre-den")
    results = bf.simulate(den, 20)
    table = bf.compare(den, den.tweak({"max_rounds": 19}), 20)
    assert table.by_first.empty
    assert len(bf.plots.outcomes(results.matches).get_yticklabels()) == 1
    pairs = bf.studies.matchups(den, 1, 4, archetypes=["champion", "hound"], **QUIET)
    sides = bf.studies.sides(den, 4)
    for each in (results, table, pairs, pairs.pairs, sides, bf.studies.check(den, 20)):
        assert not {"first", "if_first", "first_mover_share", "began"} & {*repr(each).split()}
    assert bf.plots.sides(sides).get_legend() is None
    assert {*results.summary("first").index.unique("first")} == {*results.matches["first"]}


def test_the_ladder_of_a_level_changes_only_the_player(gate):
    teams = {name: gate.teams[name].to_data() for name in reversed(gate.team_ids)}
    level = gate.tweak({"teams": teams})  # so that the enemy is listed first
    table = bf.studies.skill_ladder(level, 20, bots=["random", "greedy"], **QUIET)
    for name, bot in zip(table.index.unique("bot"), ("random", "greedy"), strict=True):
        assert name.startswith(bot)
        alone = bf.simulate(level, 20, bots=bot).summary()
        pd.testing.assert_frame_equal(table.loc[name].loc[alone.index, alone.columns], alone)
    assert not table["note"].str.contains("favoured|warning").any()
    assert table["matches"].eq(20).all()


def test_every_band_of_a_tuning_meets_the_same_enemy(gate):
    easy = gate.tweak({"targets": {"rounds": [0, 50]}})
    for bots, enemy in (("greedy", "behaviour"), ({"garrison": "novice"}, "novice")):
        bands = ["greedy", "trained"]
        tuned = bf.tune(easy, {"max_rounds": (20, 20)}, 4, 0, bots, bands=bands, **QUIET)
        for table in (tuned.trials, tuned.second_check):
            assert re.search(
                rf"trained .* for company and {enemy} v\d+ for", table.attrs["caption"]
            )


def test_a_level_is_never_tuned_to_be_even(gate):
    with pytest.raises(bf.BattleForgeError, match=r"is a level.*targets\.win_share\.company"):
        bf.tune(gate.tweak({"targets": {}}), {"max_rounds": (20, 21)})


def test_with_two_behaviours_no_bot_is_asked(gate):
    both = gate.tweak({"teams.company.behaviour": "rush"})
    with pytest.raises(bf.BattleForgeError, match="skill has no part"):
        bf.studies.skill_ladder(both)
    tuned = bf.tune(both, {"max_rounds": (20, 20)}, 4, **QUIET)
    assert tuned.second_check["value"].equals(tuned.check["value"])


@pytest.mark.parametrize("name", NAMES)
def test_swapped_units_keep_the_goals_and_behaviours_of_their_side(name):
    scenario = example(name)
    for _, design, problem in setups(scenario):
        assert not problem
        for team, side in scenario.teams.items():
            now = design.teams[team]
            assert (now.behaviour, now.prefer) == (side.behaviour, side.prefer)
            assert [(g.kind, g.zone) for g in now.goals] == [(g.kind, g.zone) for g in side.goals]


def test_a_swapped_unit_keeps_its_part_in_the_goals():
    swapped = setups(example("twin-fords")).swapped.design
    assert [kinds(swapped, goal.unit_ids) for _, goal in swapped.goals()] == [
        ["marshal"],
        ["warlord"],
    ]
    swapped = setups(example("bridgehead")).swapped.design
    assert [sorted(kinds(swapped, goal.unit_ids)) for _, goal in swapped.goals()] == [
        ["rifles", "rifles"],
        ["rifles", "rockets"],
    ]


def test_a_small_team_fills_the_named_place_first(gate):
    moved = gate.tweak({"teams.company.units": [*reversed(gate.teams["company"].units)]})
    design = lined_up(moved, [[{"archetype": "lancer"}]] * 2).design
    assert [(unit.id, unit.at) for unit in design.teams["company"].units] == [("heir", (5, 8))]


def test_no_unit_is_put_where_it_cannot_stand():
    bridge = example("bridgehead")
    rows = bridge.map.splitlines()
    rows[2] = rows[2][:11] + "~" + rows[2][12:]  # under the gunship
    flooded = bridge.tweak({"map": "\n".join(rows)})
    assert not flooded.validate()
    design = lined_up(flooded, [army_of(flooded, "west")] * 2).design
    assert len(design.teams["east"].units) == 5
    assert not design.teams["east"].in_zone((11, 2))
    assert without_unit(flooded, "east", "e4").design is not None


def test_worth_keeps_a_unit_that_a_goal_needs(gate):
    table = bf.studies.worth(gate.tweak({"targets.survival.c2": [0.5, 1]}), 4, **QUIET)
    assert table.loc[table["problem"] != "", "problem"].to_dict() == {
        ("company", "unit", "heir"): "A goal needs it."
    }
    fewer = without_unit(example("bridgehead"), "west", "w1").design
    assert fewer.teams["west"].goals[0].units == ("w2",)


def test_the_numbers_of_goals_and_of_movement_are_in_play(gate):
    parameters = parameters_of(gate)
    path = "teams.garrison.goals.1.survive"
    assert path in [each.path for each in parameters.in_play()]
    assert parameters.label(path) == "Rounds to survive for garrison"
    fords = example("twin-fords")
    paths = [each.path for each in parameters_of(fords).in_play()]
    assert {"tables.going.foot.forest", "tables.going.foot.river"} <= {*paths}
    assert not [path for path in paths if path.endswith("move_cost")]
    listed = parameters_of(fords.tweak({"movement.cost": "terrain.move_cost"})).in_play()
    assert "terrain.forest.move_cost" in [each.path for each in listed]
    tables = gate.catalog.to_data()["tables"] | {"greed": 3}
    fussy = gate.tweak({"tables": tables, "teams.garrison.prefer": "greed * dealt"})
    assert "tables.greed" in [each.path for each in parameters_of(fussy).in_play()]


@pytest.mark.parametrize(
    ("changes", "text"),
    [
        ({"rules.grid": "hex"}, "Grid square -> hex"),
        ({"turn.order": "alternate"}, "Turn order sides -> alternate"),
        ({"movement.through_friends": True}, "Movement through friends no -> yes"),
        (
            {"movement.cost": "2 * terrain.move_cost"},
            'Movement cost none -> "2 * terrain.move_cost"',
        ),
        ({"teams.red.behaviour": "rush"}, "Behaviour of red none -> rush"),
        ({"teams.red.goals": [{"survive": 4}]}, "Goals of red none -> surviving 4 rounds"),
    ],
)
def test_patch_notes_name_the_rule_that_changed(clearing, changes, text):
    assert [each.text for each in differences(clearing, clearing.tweak(changes))] == [text]


def test_exact_tables_follow_the_grid_and_the_cost_formula(standard):
    assert "sea" in {*bf.exact.duels(example("bridgehead"))["terrain"]}  # for the gunship
    wide = standard.tweak({"rules.team_size": [1, 16]})
    most = [
        bf.exact.area_damage(wide.tweak({"rules.grid": grid}))["targets"].max()
        for grid in ("square", "hex", "diagonal")
    ]
    assert most == [5, 7, 9]


def test_a_list_takes_over_the_goals_and_the_battlefield_of_its_map(watch, ruins):
    one, other = ruins.team_ids
    leader = ruins.teams[one].units[0].id
    level = ruins.tweak(
        {
            f"teams.{other}.goals": [{"defeat": [leader]}],
            f"teams.{other}.behaviour": "guard",
            f"targets.survival.{leader}": [0.5, 1],
            "movement.through_friends": True,
        }
    )
    for battle in (watch.deploy(level, one), watch.against(watch, level)):
        own, enemy = battle.teams.values()
        (piece,) = enemy.goals[0].defeat
        assert piece in [unit.id for unit in own.units]
        assert battle.targets[f"survival.{piece}"] == (0.5, 1)
        assert enemy.behaviour == "guard"
        assert battle.catalog.movement.through_friends

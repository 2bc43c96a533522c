"""Faults planted in a design must be found, and none where there is none."""

import numpy as np
import pytest

import battleforge as bf
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.equilibrium import best_mix
from battleforge.analysis.tactics.matchups import verdicts
from tests.support import arena, plain_bot, unit

TWINS = ("scout", "twin", "champion")


@pytest.fixture(scope="module")
def yard():
    """A small mirror match, in a catalog with a copy of the scout and a far better one."""
    red = [unit("r1", "scout", 0, 0), unit("r2", "scout", 0, 2)]
    blue = [unit("b1", "scout", 5, 2), unit("b2", "scout", 5, 0)]
    scenario = arena(red, blue, ["......"] * 3, max_rounds=20)
    scout = scenario.catalog.archetypes["scout"]
    copied = scenario.tweak({"archetypes.twin": scout, "archetypes.champion": scout})
    return copied.tweak({"archetypes.champion.attack": 8, "archetypes.champion.health": 14})


def test_matchups_find_an_overpowered_archetype(yard):
    table = bf.studies.matchups(yard, size=2, n=40, archetypes=TWINS)
    assert table.archetypes["verdict"].to_dict() == {
        "scout": "never taken",
        "twin": "never taken",
        "champion": "always taken",
    }
    assert table.mix["share"].to_dict() == {"2 champion": 1}
    assert (table.shape, table.index[0]) == ((6, 6), "2 champion")
    assert table.to_numpy() + table.to_numpy().T == pytest.approx(np.ones((6, 6)))
    assert table.pairs["value"].to_dict() == pytest.approx(
        table.stack()[table.pairs.index].to_dict()
    )


def test_like_archetypes_are_both_viable_over_several_maps(yard):
    maps = [yard, yard.tweak({"first": "red", "map": "......\n..ff..\n......"})]
    table = bf.studies.matchups(maps, size=1, n=100, archetypes=TWINS[:2])
    assert set(table.archetypes["verdict"]) == {"viable"}
    pair = table.pairs.loc["scout", "twin"]
    assert pair["low"] < 0.5 < pair["high"] < pair["low"] + 0.15
    assert pair["if_first"] == pytest.approx(1 - table.pairs.loc["twin", "scout"]["if_second"])


def test_where_nothing_is_decided_no_team_is_preferred(yard):
    table = bf.studies.matchups(yard.tweak({"max_rounds": 1}), size=1, n=4, archetypes=TWINS[:2])
    assert list(table.mix["share"]) == [0.5, 0.5]
    assert "100.0% were undecided" in repr(table)


def test_unequal_bots_are_not_taken_for_an_unfair_map(yard):
    with pytest.raises(bf.BattleForgeError, match="takes one bot"):
        bf.studies.sides(yard, bots={"red": "random"})


def test_the_best_mix_of_rock_paper_scissors_leaves_out_a_dud():
    leads = np.array(
        [[0, -0.1, 0.2, 0.3], [0.1, 0, -0.1, 0.3], [-0.2, 0.1, 0, 0.3], [-0.3] * 3 + [0]]
    )
    assert best_mix(0.5 + leads) == pytest.approx([0.25, 0.5, 0.25, 0])


def test_luck_in_an_even_game_leaves_every_archetype_viable():
    teams = [(one, other) for one in "abc" for other in "abc" if one <= other]
    tallies = np.random.default_rng(1).multinomial(200, [0.5, 0, 0.5], (6, 6)).astype(float)
    assert set(verdicts(list("abc"), teams, tallies, StudyRunner(0, "greedy"))["verdict"]) == {
        "viable"
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 3}, "room for 2 units"),
        ({"archetypes": ["scuot", "twin"]}, "Did you mean 'scout'"),
        ({"archetypes": ["twin"]}, "two or more"),
        ({"bots": {"red": "random"}}, "one bot"),
        ({"maps": "yard"}, "cannot take"),
    ],
)
def test_matchups_refuse_bad_input(yard, options, message):
    with pytest.raises(bf.BattleForgeError, match=message):
        bf.studies.matchups(**{"maps": yard, "n": 4} | options)


def test_worth_finds_a_useless_ability_beside_a_useful_one(ford):
    dud = {"range": 1, "target": "ally", "effect": "restore_health", "value": 0}
    planted = ford.tweak({"abilities.dud": dud, "archetypes.scout.abilities": ["dud"]})
    table = bf.studies.worth(planted, n=200)
    assert list(table.loc["wardens", "ability", "dud"][["verdict", "used"]]) == ["hardly used", 0]
    assert table.loc["wardens", "ability", "heal"]["verdict"] == "helps"
    for kind, name, removal in (
        ("ability", "heal", {"units.w3.abilities": []}),
        ("unit", "w1", {"units.w1": None}),
    ):
        change = bf.compare(planted, planted.tweak(removal), n=200)["change"]["win_share.wardens"]
        assert table.loc["wardens", kind, name]["worth"] == -change


@pytest.mark.parametrize("bots", ["greedy", "random", {"wardens": plain_bot}])
def test_uses_are_those_of_the_replays(ford, bots):
    short = ford.tweak({"max_rounds": 4})
    (sample,) = StudyRunner(3, bots).play([short], 3, "", usage=True)
    results = bf.simulate(short, 3, 3, bots)
    for match, uses in sample.usage.iterrows():
        actions = [str(action).split() for action in results.replay(match).history]
        for (unit_id, ability), count in uses.items():
            own = [words for words in actions if words[1:2] == [unit_id]]
            assert count == sum(not ability or words[::2][:2] == ["use", ability] for words in own)


def test_a_teams_only_unit_is_a_row_that_says_so():
    duel = arena([unit("r1", "scout", 0, 0)], [unit("b1", "scout", 3, 0)])
    table = bf.studies.worth(duel, n=4)
    assert set(table["problem"]) == {"It is the team's only unit."}
    assert [text.get_text()[0].isdigit() for text in bf.plots.worth(table).texts] == [True, True]


def test_sides_find_a_map_that_favours_one_side_and_clear_a_fair_one(yard):
    assert bf.studies.sides(yard, n=200).attrs["notes"][0].startswith("Neither the map")
    dug_in = yard.tweak(
        {"victory": {"condition": "hold_objective", "objective": [0, 0], "rounds": 1}}
    )
    (note,) = bf.studies.sides(dug_in.tweak({"units.b1.health": 7}), n=200).attrs["notes"]
    assert note.startswith("The map favours the side of red")


def test_sides_blame_the_units_where_the_map_is_fair(yard):
    table = bf.studies.sides(yard.tweak({"units.b1.archetype": "champion", "first": "red"}), n=200)
    (note,) = table.attrs["notes"]
    assert note.startswith("The units of blue are the stronger")
    assert table["value"]["as designed"] < 0.2 < 0.8 < table["value"]["units swapped"]


def test_a_zone_too_small_for_the_other_team_is_a_row_that_says_so(yard):
    table = bf.studies.sides(yard.tweak({"units.b2": None, "teams.blue.zone": [[5, 2]]}), n=10)
    assert list(table["problem"].str.contains("room for 1 unit")) == [False, True, True, False]

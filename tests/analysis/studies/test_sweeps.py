import itertools

import numpy as np
import pytest

import battleforge as bf
from battleforge.analysis.parameters.parameters import Parameter, parameters_of


@pytest.mark.parametrize("precision", [0.2, 0.05, 0.02])
def test_precision_picks_just_enough_matches_for_any_share(ford, precision):
    even = ford.tweak({"archetypes.striker.attack": 4})
    _, low, high = bf.simulate(even, precision=precision).summary().loc["win_share.wardens"]
    assert 0.95 * precision < (high - low) / 2 <= precision


@pytest.mark.parametrize(
    "options", [{"precision": 1}, {"precision": "1%"}, {"precision": 0.1, "n": 5}]
)
def test_a_bad_precision_is_refused(ford, options):
    with pytest.raises(bf.BattleForgeError, match="precision"):
        bf.simulate(ford, **options)


def test_two_paths_give_every_pair_on_the_same_seeds(ford):
    values = {"abilities.heal.value": np.arange(1, 3), "first": [None, "raiders"]}
    table = bf.sweep(ford, values, n=40, seed=3)
    assert table.iloc[:, :2].to_numpy().tolist() == [
        *map(list, itertools.product(*values.values()))
    ]
    last = bf.simulate(ford.tweak({"abilities.heal.value": 2, "first": "raiders"}), 40, 3)
    assert list(table.loc[3, ["rounds", "rounds_low", "rounds_high"]]) == list(
        last.summary().loc["rounds"]
    )
    assert list(table.by_first.index[:3]) == [(0, "wardens"), (0, "raiders"), (1, "raiders")]


def test_a_sweep_can_look_for_the_value_that_mends_a_draft(ford):
    table = bf.sweep(ford.tweak({"max_rounds": 0}), {"max_rounds": [0, 5]}, n=4)
    assert list(table["problem"] == "") == [False, True]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"abilities.heel.value": [1]}, "Did you mean 'abilities.heal.value'"),
        ({"max_rounds": 5}, "list the values"),
        ({"max_rounds": np.array(5)}, "list the values"),
        ({"max_rounds": []}, "from 1 to"),
        ({"max_rounds": itertools.count()}, "not more"),
        ({"a": [1], "b": [1], "c": [1]}, "one or two paths"),
        ("max_rounds", "takes a dict"),
    ],
)
def test_bad_values_are_refused(ford, values, message):
    with pytest.raises(bf.BattleForgeError, match=message):
        bf.sweep(ford, values)


def test_a_study_too_large_to_be_sensible_gives_its_size_and_plays_nothing(ford):
    def never(match, rng):
        raise LookupError

    grid = {"max_rounds": range(1, 101), "abilities.heal.value": range(100)}
    with pytest.raises(bf.BattleForgeError, match=r"20,000,000 matches.* 10,000 designs.* minutes"):
        bf.sweep(ford, grid)
    draft = ford.tweak({"max_rounds": 0})
    with pytest.raises(bf.BattleForgeError, match=r"1,000,000 designs.*Ask for less"):
        bf.sweep(draft, dict.fromkeys(grid, range(1_000)))
    with pytest.raises(bf.BattleForgeError, match="allow_large=True"):
        bf.sweep(draft, {"max_rounds": [0, 5]}, n=10_000_000)
    with pytest.raises(bf.BattleForgeError, match=r"With 969 teams.*Ask for less"):
        bf.studies.matchups(ford, size=16, allow_large=True)
    for study in (
        bf.studies.sensitivity,
        bf.studies.worth,
        lambda design, **options: bf.tune(design, {"max_rounds": (1, 50)}, **options),
    ):
        with pytest.raises(bf.BattleForgeError, match="allow_large=True"):
            study(ford, n=20_000, bots=never)
        with pytest.raises(LookupError):
            study(ford, n=20_000, bots=never, allow_large=True)


def test_only_numbers_that_can_bear_on_a_match_are_in_play(ford, ruins, jaw_worm, dungeon):
    def paths(design):
        return {parameter.path for parameter in parameters_of(design).in_play()}

    assert paths(ford) >= {"archetypes.scout.speed", "units.w1.speed", "victory.rounds"}
    assert not paths(ford) & {"units.w2.speed", "terrain.water.defense", "victory.objective.0"}
    unhealed = ford.tweak({"units.w3.abilities": [], "units.r3.abilities": []})
    assert "abilities.heal.value" in paths(ford) - paths(unhealed)
    assert "weapons.bow.to_hit" in paths(ruins)
    assert paths(jaw_worm) >= {"cards.bash.effects.0.value", "heroes.ironclad.deck.strike"}
    assert not [path for path in paths(jaw_worm) if "rolls" in path]
    assert paths(dungeon) >= {"economy.loss_fraction", "monsters.troll.cost"}
    assert not paths(dungeon) & {"tick_ms", "party.rooms_per_second", "rooms.core.cost"}


def test_a_step_suits_its_number():
    assert [Parameter("", value).moved(1) for value in (0, 19, 50, 140, 0.25)] == [
        1,
        20,
        55,
        150,
        0.3,
    ]


def test_sensitivity_ranks_a_deciding_number_first_and_marks_only_clear_changes(ford, jaw_worm):
    table = bf.studies.sensitivity(ford, n=60)
    assert table.loc["units.w1.speed", "clear"] == "down"
    assert "allows 1 to 3" in table.loc["units.w1.speed", "problem"]
    assert table.index.get_loc("units.w1.speed") < 5
    assert list(table.loc["max_rounds", ["down", "up", "clear"]]) == [0, 0, ""]
    assert bf.studies.sensitivity(jaw_worm, n=2).attrs["metric"] == "health_left"
    with pytest.raises(bf.BattleForgeError, match="Did you mean 'rounds'"):
        bf.studies.sensitivity(ford, metric="round")

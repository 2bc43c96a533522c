import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import battleforge as bf


def test_one_number_moves_the_bounds_and_named_values(ford):
    nerfed = ford.tweak({"archetypes.striker.attack": 4})
    assert nerfed.catalog.archetypes["striker"].attack == (3, 5)
    assert [nerfed.start().unit(name).attack for name in ("r1", "r2")] == [5, 4]
    assert ford.start().unit("r1").attack == 6


def test_one_number_stops_at_the_floor_and_still_sets_the_default(ford):
    nerfed = ford.tweak({"archetypes.scout.defense": 0, "archetypes.defender.speed": 1})
    assert nerfed.catalog.archetypes["scout"].defense == (0, 0, 1)
    assert nerfed.catalog.archetypes["defender"].speed == (1, 1, 2)
    assert nerfed.start().unit("w1").speed == 2


def test_a_list_sets_the_bounds_as_given(ford):
    changed = ford.tweak({"archetypes.striker.attack": (2, 8)})
    assert changed.catalog.archetypes["striker"].attack == (2, 8)
    assert changed.start().unit("r1").attack == 6


def test_a_units_value_given_in_the_same_tweak_is_not_moved(ford):
    changes = {"units.r1.attack": 3, "archetypes.striker.attack": 4}
    assert ford.tweak(changes).start().unit("r1").attack == 3


def test_paths_reach_lists_unset_keys_and_targets(ford):
    changed = ford.tweak(
        {
            "teams.wardens.units.0.at.0": 3,
            "archetypes.scout.speed.1": 9,
            "catalog.terrain.rough.defense": 2,
            "targets.win_share.wardens.0": 0.3,
            "targets.rounds": [5, 10],
            "targets.undecided": None,
            "units.r1.attack": None,
        }
    )
    match = changed.start()
    assert (match.unit("w1").at, match.unit("w4").speed, match.unit("r1").attack) == ((3, 1), 7, 5)
    assert changed.catalog.terrain["rough"].defense == 2
    assert changed.targets == {"win_share.wardens": (0.3, 0.55), "rounds": (5, 10)}


def test_a_whole_table_adds_an_entry(ford):
    changed = ford.tweak(
        {
            "abilities.zap": {"range": 2, "target": "enemy", "effect": "deal_damage", "value": 4},
            "archetypes.scout.abilities": ["zap"],
            "units.w5": {"team": "wardens", "archetype": "scout", "at": [3, 0]},
        }
    )
    added = changed.start().unit("w5")
    assert (added.team, added.abilities) == ("wardens", ("zap",))


def test_numbers_from_numpy_work(ford):
    changes = {"archetypes.striker.attack": np.int64(4), "max_rounds": np.float64(30)}
    assert ford.tweak(changes) == ford.tweak({"archetypes.striker.attack": 4, "max_rounds": 30})


def test_the_catalog_can_be_swapped(ford, standard):
    other = standard.tweak({"abilities.heal.value": 1})
    assert ford.tweak({"catalog": other}).catalog.abilities["heal"].value == 1


def test_the_repr_says_where_it_came_from_and_whether_it_was_tweaked(ford):
    assert repr(ford.tweak({})).endswith("from ford.toml>")
    assert repr(ford.tweak({"max_rounds": 9})).endswith("from ford.toml, tweaked>")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"archetypes.stricker.attack": 4}, "Did you mean 'archetypes.striker.attack'"),
        ({"archetypes.striker.atack": 4}, "Did you mean 'archetypes.striker.attack'"),
        ({"archetype.striker.attack": 4}, "Did you mean 'archetypes.striker.attack'"),
        ({"striker.attack": 4}, "Did you mean 'archetypes.striker.attack'"),
        ({"w1.health": 4}, "Did you mean 'units.w1.health'"),
        ({"units.w1.helth": 4}, "Did you mean 'units.w1.health'"),
        ({"units.w11.health": 4}, "Did you mean 'units.w1.health'"),
        ({"units.w9": {"archetype": "scout"}}, 'put a "team"'),
        ({"targets.win_share.warden": [0, 1]}, "Did you mean 'targets.win_share.wardens'"),
        ({"archetypes.scout.speed.2": 4}, "list of 2 items"),
        ({"max_rounds.x": 4}, "single value"),
        ({"abilities.heal.value": 2.5}, "abilities.heal.value: expected a whole number"),
        ({"abilities.heal.value": True}, "expected a whole number, but found true"),
        ({"abilities.zap": {"range": 1}}, "abilities.zap.target: this key is missing"),
        ({"terrain.forest.symbol": "F"}, "no terrain has the symbol 'f'"),
        ({"catalog": "standard"}, "give a loaded one"),
        ("max_rounds", "takes a dict"),
    ],
)
def test_a_bad_tweak_names_the_place_and_the_fix(ford, changes, message):
    with pytest.raises(bf.BattleForgeError, match=message):
        ford.tweak(changes)


STEMS = [
    "",
    "units.w1",
    "teams.wardens.units.0",
    "teams.wardens",
    "archetypes.striker",
    "targets",
    "victory",
]
STEPS = [
    "attack",
    "at",
    "0",
    "units",
    "teams",
    "archetypes",
    "catalog",
    "id",
    "zone",
    "map",
    "",
    "undecided",
]
PATHS = st.builds(
    lambda stem, steps: ".".join([stem, *steps]).lstrip("."),
    st.sampled_from(STEMS),
    st.lists(st.sampled_from(STEPS), max_size=2),
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.floats() | st.sampled_from(STEPS),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([*STEPS, "team"]), inner, max_size=2)
    ),
    max_leaves=4,
)


@settings(max_examples=1000)
@given(st.dictionaries(PATHS, VALUES, max_size=3))
def test_any_tweak_gives_a_design_or_our_own_error(ford, changes):
    before = ford.to_data()
    try:
        violations = ford.tweak(changes).validate()
    except bf.BattleForgeError:
        violations = []
    assert all(each.message for each in violations)
    assert ford.to_data() == before


def test_a_key_of_an_optional_table_adds_that_table(ford):
    combat = {"strike": "damage = d6", "counter": True}
    by_key = ford.tweak({f"combat.{key}": value for key, value in combat.items()})
    assert by_key == ford.tweak({"combat": combat})
    assert ford.tweak({"combat.counter": None}) == ford
    with pytest.raises(bf.BattleForgeError, match=r"Did you mean.*strike"):
        ford.tweak({"combat.strik": "damage = 1"})

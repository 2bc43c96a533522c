"""An archetype's stat as one number, speed 0, and the shifts that units follow."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import battleforge as bf
from battleforge.tactics.model.changes.tweaks import with_edited_catalog
from battleforge.tactics.model.entries import STAT_FLOORS
from tests.support import (
    ability,
    arena,
    edit,
    effect,
    own_battle,
    played,
    scouts_with,
    skirmish,
    unit,
)

TOWER = """
[archetypes.tower]
health = 10  # thick walls
attack = 3.0
defense = [1, 3]
speed = 0
"""


@pytest.fixture
def towers(folder):
    path = folder / "standard.toml"
    path.write_text(path.read_text() + TOWER)
    return bf.load(path)


def test_one_number_is_the_only_value_allowed(towers, ford):
    assert towers.validate() == []
    assert towers.archetypes["tower"].bounds("health") == (10, 10, 10)
    manned = ford.tweak({"catalog": towers, "units.w4.archetype": "tower"})
    assert (manned.start().unit("w4").health, manned.start().unit("w4").speed) == (10, 0)
    (problem,) = manned.tweak({"units.w4.health": 11}).validate()
    assert "allows only 10" in problem.message
    (problem,) = towers.tweak({"archetypes.tower.health": 0}).validate()
    assert problem.message.startswith("archetypes.tower.health is 0, but it must be from 1")


@pytest.mark.parametrize("written", ["true", '"10"', "1.5", "[]", "nan", "9" * 40])
def test_what_is_no_stat_is_refused_by_its_place(towers, written):
    edit(towers.origin, "health = 10 ", f"health = {written} ")
    with pytest.raises(bf.FileFormatError, match=r"archetypes\.tower\.health"):
        bf.load(towers.origin)


def test_one_number_stays_one_number_when_saved(towers):
    before = towers.origin.read_text()
    assert bf.save(towers, towers.origin).read_text() == before
    bf.save(towers.tweak({"archetypes.tower.health": 12}), towers.origin)
    assert towers.origin.read_text() == before.replace("health = 10 ", "health = 12 ")


def test_one_number_is_a_default_alone_in_a_sheet(towers):
    table = towers.tables()["archetypes"]
    assert table.loc["tower"].filter(like="health").dropna().to_dict() == {"health_default": 10}
    assert towers.with_tables(archetypes=table) == towers
    assert bf.load(bf.save(towers, "mine.xlsx")) == towers
    table.loc["tower", "health_max"] = 12
    with pytest.raises(bf.FileFormatError, match="health_min: this is empty"):
        towers.with_tables(archetypes=table)


def test_at_speed_0_a_unit_acts_but_does_not_move():
    red, blue = [unit("r1", "scout", 0, 0, weapons=["bow"])], [unit("b1", "striker", 2, 0)]
    match = skirmish(red, blue, archetypes__scout__speed=0).start()
    assert {action.kind for action in match.legal_actions()} == {"face", "shoot", "end"}
    with pytest.raises(bf.IllegalActionError, match="r1 has speed 0, and cannot move"):
        match.apply("move r1 1,0")


def test_an_effect_can_give_it_speed():
    haste = scouts_with(haste=ability(effect("change_speed", 2, 1), target="self"))
    red, blue = [unit("r1", "scout", 0, 0)], [unit("b1", "striker", 5, 0)]
    match = arena(red, blue, archetypes__scout__speed=0, **haste).start()
    assert played(match, "use r1 haste 0,0", "move r1 2,0").unit("r1").at == (2, 0)


def test_a_nerf_roots_a_unit_only_if_it_asks_for_speed_0(ford):
    slow = ford.tweak({"units.w1.speed": 1})
    speeds = (slow.tweak({"archetypes.defender.speed": n}).start().unit("w1").speed for n in (1, 0))
    assert list(speeds) == [1, 0]
    rooted = ford.tweak({"archetypes.defender.speed": [0, 4], "units.w1.speed": 0})
    assert rooted.tweak({"archetypes.defender.speed": 1}).start().unit("w1").speed == 0


def with_striker_attack(catalog, **cells):
    table = catalog.tables()["archetypes"]
    for part, number in cells.items():
        table.loc["striker", f"attack_{part}"] = number
    return catalog.with_tables(archetypes=table)


def test_a_nerf_in_a_workbook_is_the_tweak(ford, standard, tmp_path):
    path = bf.save(with_striker_attack(standard, min=3, max=5), tmp_path / "mine.xlsx")
    assert ford.tweak({"catalog": bf.load(path)}) == ford.tweak({"archetypes.striker.attack": 4})


@settings(max_examples=60)
@given(data=st.data())
def test_any_one_number_tweak_can_be_made_on_the_catalog_first(ford, data):
    name = data.draw(st.sampled_from([*ford.catalog.archetypes]))
    stat, floor = data.draw(st.sampled_from([*STAT_FLOORS.items()]))
    change = {f"archetypes.{name}.{stat}": data.draw(st.integers(floor, 15))}
    assert ford.tweak({"catalog": ford.catalog.tweak(change)}) == ford.tweak(change)


@pytest.mark.parametrize(
    ("cells", "attacks"),
    [
        ({"min": 3, "default": 4, "max": 5}, [5, 3]),
        ({"default": 4}, [5, 4]),  # as far as the bounds allow
        ({"default": 6}, [6, 5]),
        ({"min": 3, "default": 3}, [4, 3]),
        ({"min": 2, "max": 5}, [5, 3]),
        ({"min": None, "default": 4, "max": None}, [4, 4]),
        ({"max": 10}, [6, 4]),  # only a wider range
        ({"min": 0}, [6, 4]),
        ({"min": 2, "max": 12}, [6, 4]),
    ],
)
def test_units_follow_what_a_designer_meant_by_the_cells(ford, standard, cells, attacks):
    named = ford.tweak({"units.r2.attack": 4})
    match = named.tweak({"catalog": with_striker_attack(standard, **cells)}).start()
    assert [match.unit(name).attack for name in ("r1", "r2")] == attacks


def test_a_renamed_copy_moves_units_and_an_unrelated_catalog_does_not(ford, standard):
    copy = standard.tweak({"id": "mine", "archetypes.striker.attack": 6})
    assert ford.tweak({"catalog": copy}).start().unit("r1").attack == 7
    wider = {f"archetypes.{a}.{s}": [1, 20] for a in standard.archetypes for s in STAT_FLOORS}
    other = standard.tweak(wider).tweak({"id": "other", "archetypes.striker.attack": [5, 7]})
    assert ford.tweak({"catalog": other}).teams == ford.teams
    assert with_edited_catalog(ford, other).start().unit("r1").attack == 7


def test_a_value_given_beside_a_swap_is_not_moved(ford, standard):
    nerfed = standard.tweak({"archetypes.striker.attack": 4})
    assert ford.tweak({"units.r1.attack": 4, "catalog": nerfed}).start().unit("r1").attack == 4


def test_the_stats_that_no_rule_reads_are_known(standard):
    marches, oath = (own_battle(name).catalog for name in ("marches", "oath"))
    assert standard.unread_stats == set()
    assert marches.unread_stats == {"attack", "defense", "skirmisher"}
    assert oath.unread_stats == {"attack"}
    bolt = {"range": 2, "target": "enemy", "effect": "deal_damage", "value": 3}
    assert "defense" not in marches.tweak({"abilities.bolt": bolt}).unread_stats

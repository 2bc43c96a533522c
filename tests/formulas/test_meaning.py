import pytest

from battleforge.core.dice import splitmix64
from battleforge.formulas.evaluation import run
from battleforge.formulas.likeness import farthest_told_apart, first_alike
from battleforge.formulas.odds import TooManyOutcomesError, Work, outcomes
from battleforge.formulas.vocabulary import Number, Place
from tests.formulas.scene import SCRIPT, program, scene, value

BILLION = 10**9


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (7, 7),
        (True, 1),
        ("true + True + false", 2),
        ("-7 // 2", -4),
        ("-7 % 3", 2),
        ("7 // 0 + 7 % 0 + ceil(7 / 0) + round(7 / 0)", 0),
        ("floor(-7 / 2)", -4),
        ("ceil(-7 / 2)", -3),
        ("round(5 / 2)", 3),
        ("round(-5 / 2)", -2),
        ("round(5 / -2)", -2),
        ("999999999 * 999999999 - 1", BILLION - 1),
        ("-99999999999999999999", -BILLION),
        ("min(3, 1, 2) + max(3, 5) * abs(-2)", 11),
        ("1 < 2 <= 2 != 3", 1),
        ("1 < 3 < 2", 0),
        ("(5 and 7) + (0 or 9) + (not 4)", 2),
        ("3 if unit.gait == 'foot' else 4", 3),
        ("target.gait not in ['foot']", 1),
        ("unit.skill in [1, 2]", 1),
        ("'big' in target.tags", 0),
        ("overlap(unit.tags, target.tags)", 1),
        ("bonus + day[4] + day[-1]", 53),
        ("pace[target.gait] + pace.foot", 5),
        ("chart[unit.gait][target.gait] * 10 + chart[target.gait][unit.gait]", 57),
        ("sum(u.health for u in friends if u != target)", 6),
        ("any(u.health < 5 for u in friends) + all(u.health < 5 for u in friends)", 1),
        ("d(-3, 6) + d(500, 1) + d(2, 0)", 102),
        ("chance(100) + chance(0) + successes(4, 6, 1) + successes(4, 6, 7)", 5),
        ("\n  1 +  # a comment's quote\n  2\n", 3),
        ("1\u00a0+\u00a02", 3),
    ],
)
def test_a_formula_means_what_the_manual_says(text, expected):
    assert value(text) == expected


def test_dice_are_the_next_outputs_from_left_to_right_and_skipped_parts_roll_none():
    here = scene(seed=5)
    text = "d20 * 100 + (0 and d6) + (1 or d6) + (d6 if 0 else 0) + 2d4"
    faces = [splitmix64(5, at) % sides + 1 for at, sides in enumerate((20, 4, 4))]
    assert run(program(text), here) == faces[0] * 100 + 1 + faces[1] + faces[2]
    assert here.rolls.rolled == 3


def test_a_script_sets_stats_at_once_within_their_limits_and_its_names_start_at_0():
    script = program(
        """
        damage += later
        later = 5
        unit.health += 99
        target.health -= 99
        unit.skill *= 50
        unit.flies = -7
        if target.health: damage = 1000
        elif unit.flies == 1:
            damage += unit.health
        else: damage = 2000
        """,
        SCRIPT,
    )
    here = scene()
    assert [run(script, here), run(script, here)] == [9, 9]
    unit, target = here.names["friends"]
    assert (unit["health"], target["health"], unit["skill"], unit["flies"]) == (9, 0, 10, 1)


def chances(text):
    return {each.result: p for each, p in outcomes(program(text), scene(), Work()).items()}


def test_the_odds_of_well_known_rolls():
    assert chances("2d6")[7] == pytest.approx(1 / 6)
    assert chances("max(d20, d20) >= 11")[1] == pytest.approx(3 / 4)
    assert chances("successes(3, 6, 5)")[0] == pytest.approx(8 / 27)
    assert chances("chance(35)") == pytest.approx({0: 0.65, 1: 0.35})


def test_counting_gives_up_rather_than_hang():
    with pytest.raises(TooManyOutcomesError):
        chances("100d1000 * 100d1000")


def test_rounds_that_no_formula_tells_apart_are_alike():
    place = Place({"round": Number()})
    assert first_alike([program("day[round]", place)], "round", 8) == [0, 1, 2, 3, 1, 2, 3, 1]
    assert first_alike([program("round > 2", place)], "round", 6) == [0, 1, 1, 3, 3, 3]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("unit.skill", 1),
        ("distance(unit, target) > 1", 2),
        ("(2 <= distance(target, unit) < 5) + (distance(unit, target) == 3)", 6),
        ("distance(unit, target) > 99", 63),
        ("distance(unit, target) > unit.skill", 63),
        ("(distance(unit, target) > 1) + distance(unit, target)", 63),
        ("2 * distance(unit, target) > 4", 63),
        ("any(distance(u, unit) > u.skill for u in friends)", 1),
    ],
)
def test_distances_are_alike_beyond_all_that_they_are_compared_with(text, expected):
    assert farthest_told_apart(program(text), 63) == expected

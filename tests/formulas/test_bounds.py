from random import Random

import pytest

from battleforge.formulas.bounds import Bounds, Span
from battleforge.formulas.evaluation import run
from battleforge.tactics.model.entry_costs import at_any_time
from battleforge.tactics.model.programs import FIELD_PLACES, ZONE_OF_CONTROL
from battleforge.tactics.rules.resolving.scenes import Roles, scene_for, unit_entry
from tests.own_rules import Writer, knight, own_arena

CHANGING = {"skill": Span(-3, 4), "mark": Span(0, 2), "flies": Span(0, 1)}


@pytest.fixture(scope="module")
def design():
    return own_arena(red=[knight("r", 0), knight("f", 2, gait="horse", tags=["wing"])])


def bounds_of(design, text):
    design = design.tweak({ZONE_OF_CONTROL: text})
    formula, units = design._programs.zone_of_control, design.start().units
    terrains = [*map(design.catalog.terrain_entry, design.catalog.terrain)]
    r, f, b = (at_any_time(unit_entry(design, each), CHANGING, terrains) for each in units)
    names = {"unit": r, "target": b, "friends": [r, f], "enemies": [b], "round": Span(1, 5)}
    return formula, Bounds(names).of_formula(formula)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0 * unit.skill", (0, 0)),
        ("12 // unit.skill", (-12, 12)),
        ("max(1, unit.health - 8)", (1, 12)),
        ("unit.skill == 3", (0, 1)),
        ("unit.skill > 4 or round > 5", (0, 0)),
        ("day[round] + unit.terrain.height", (-1, 4)),
        ("any(u.gait == 'horse' for u in friends)", (0, 1)),
        ("any(u.gait == 'horse' for u in enemies)", (0, 0)),
        ("sum(u.mark for u in friends)", (0, 4)),
    ],
)
def test_bounds_are_close(design, text, expected):
    assert bounds_of(design, text)[1] == expected


def test_no_value_lies_outside_the_bounds(design):
    rng, units = Random(0), design.start().units
    for _ in range(100):
        text = Writer(rng, FIELD_PLACES[ZONE_OF_CONTROL]).number()
        formula, (least, most) = bounds_of(design, text)
        for _ in range(10):
            changed = [
                each._with(
                    at=(x, 0),
                    health=rng.randint(each.id != "f", 20),
                    has_moved=rng.random() < 0.5,
                    stats={**each.stats, **{k: rng.randint(*s) for k, s in CHANGING.items()}},
                )
                for each, x in zip(units, rng.sample(range(8), 3), strict=True)
            ]
            scene = scene_for(formula, Roles("r", "b"), design, changed, rng.randint(1, 5))
            assert least <= run(formula, scene) <= most, text

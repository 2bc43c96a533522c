"""Generated scenarios that mix every grid, rule of movement, turn, goal and behaviour."""

from random import Random

from hypothesis import strategies as st

from battleforge.tactics.grid.grids import GRIDS
from battleforge.tactics.model.programs import (
    COST,
    FIELD_PLACES,
    INITIATIVE,
    PREFER_PLACE,
    ZONE_OF_CONTROL,
)
from tests.own_rules import Writer, own_scenarios
from tests.strategies import scenarios

BEHAVIOURS = ("rush", "guard", "hold")


def _formula(scenario, rng, place):
    """Only a scenario with the generated stats and tables can have any formula at all."""
    return Writer(rng, place).number(2) if scenario.catalog.own_tables else "(unit.health + round)"


def _rules(scenario, rng):
    def formula(path):
        return _formula(scenario, rng, FIELD_PLACES[path])

    first = repr(next(iter(scenario.catalog.archetypes)))
    costs = [
        f"terrain.move_cost or 2 * (unit.archetype == {first})",
        "terrain.move_cost * (1 + unit.moved)",
        f"terrain.move_cost + {formula(COST)} % 3 - 1",
        f"terrain.move_cost + {formula(COST)} % 2",
    ]
    yield {COST: rng.choice([None, *costs])}
    yield {"movement.through_friends": rng.random() < 0.5}
    yield {ZONE_OF_CONTROL: rng.choice([False, True, formula(ZONE_OF_CONTROL)])}
    yield {"rules.skirmish": scenario.catalog.rules.skirmish and rng.random() < 0.5}
    yield {"rules.grid": rng.choice([*GRIDS])}
    yield {"turn.actions": rng.choice(["any_two", "move_then_act", "move_and_act"])}
    yield {"turn.order": rng.choice(["sides", "alternate", "initiative"])}
    yield {INITIATIVE: rng.choice([None, "d3", formula(INITIATIVE)])}


def _goal(scenario, rng, team):
    own = [unit.id for name, unit in scenario.placements() if name == team]
    enemies = [unit.id for name, unit in scenario.placements() if name != team]

    def some(items):
        return rng.sample(items, rng.randint(1, min(3, len(items))))

    tiles = [*map(list, scenario.board)]
    return rng.choice(
        [
            {"defeat": some(enemies)},
            {"reach": some(tiles), "units": rng.choice([None, some(own)])},
            {"score": rng.randint(1, 3), "tiles": some(tiles) + some(tiles) + some(tiles)},
            {"survive": rng.randint(1, scenario.max_rounds)},
        ]
    )


def with_battlefield(scenario, rng):
    def change(changes):
        nonlocal scenario
        changed = scenario.tweak(changes)
        if changed != scenario and not changed.validate():
            scenario = changed

    for changes in _rules(scenario, rng):
        change(changes)
    for team in scenario.teams:
        for _ in range(rng.randint(0, 2)):
            goals = [each.to_data() for each in scenario.teams[team].goals]
            change({f"teams.{team}.goals": [*goals, _goal(scenario, rng, team)]})
        for goal in scenario.teams[team].goals:  # so that a short match can end that way
            change({f"units.{each}.starting_health": 1 for each in goal.defeat or ()})
        if rng.random() < 0.5:
            prefer = rng.choice([None, "dealt", f"kill + {_formula(scenario, rng, PREFER_PLACE)}"])
            change(
                {
                    f"teams.{team}.behaviour": rng.choice(BEHAVIOURS),
                    f"teams.{team}.prefer": prefer,
                    f"units.{scenario.teams[team].units[0].id}.behaviour": rng.choice(BEHAVIOURS),
                }
            )
    return scenario


def battlefields(*sizes, **more):
    plain = st.one_of(scenarios(*sizes, **more), own_scenarios(*sizes, **more))
    # Hypothesis reuses one part of an example with another, so the whole example is the seed.
    return st.builds(
        lambda scenario, seed: with_battlefield(scenario, Random(f"{seed} {scenario.to_data()}")),
        plain,
        st.integers(),
    )

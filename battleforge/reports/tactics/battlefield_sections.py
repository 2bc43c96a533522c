"""The pages of a report that state the grid, movement, turns, goals and behaviours."""

from collections.abc import Iterator, Sequence

import pandas as pd

from battleforge.analysis.results.summary_text import distinct_titles
from battleforge.reports.page.blocks import Block, Formulas, Section, TableBlock
from battleforge.reports.page.own_rules import formula_text
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.own_rules import USUAL_PREFERENCE
from battleforge.tactics.model.programs import COST, INITIATIVE, ZONE_OF_CONTROL
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.goal_text import ways_to_win
from battleforge.tactics.text.names import called
from battleforge.tactics.text.turn_text import turn_rules_text

_GRIDS = {
    "square": "The tiles are squares, each with 4 neighbours.",
    "diagonal": "The tiles are squares, each with 8 neighbours, so a step may be diagonal.",
    "hex": "The tiles are hexes with flat tops, each with 6 neighbours.",
    "hex_rows": "The tiles are hexes with pointed tops, each with 6 neighbours.",
}
_PURPOSES = {
    COST: "What it costs unit to enter terrain. At 0 it cannot",
    ZONE_OF_CONTROL: "Whether unit must stop on entering a tile beside target, an enemy",
    INITIATIVE: "The unit with the highest goes first",
}
_BEHAVIOURS = {
    "rush": "makes its best attack, moving if it must, or else heads for the nearest enemy",
    "guard": "makes its best attack, moving if it must, or else stays",
    "hold": "never moves, and makes its best attack from where it stands",
}


def battlefield_sections(scenarios: Sequence[Scenario]) -> list[Section]:
    """For scenarios with one catalog. There is none if they have only the usual rules."""
    catalog = scenarios[0].catalog
    teams = [*_goals(scenarios), *_behaviours(scenarios)]
    if catalog.has_usual_battlefield and not teams:
        return []
    blocks = [_rules_text(catalog), *_formulas(catalog), *_costs(scenarios), *teams]
    return [Section("The battlefield", blocks)]


def _rules_text(catalog: Catalog) -> str:
    may = "may" if catalog.movement.through_friends else "may not"
    return f"{_GRIDS[catalog.rules.grid]} {turn_rules_text(catalog)} It {may} pass through friends."


def _formulas(catalog: Catalog) -> Iterator[Block]:
    if written := catalog._field_formulas():
        rows = [(path, _PURPOSES[path], formula_text(each)) for path, each in written.items()]
        yield Formulas("Movement and turns", rows)


def _costs(scenarios: Sequence[Scenario]) -> Iterator[Block]:
    catalog = scenarios[0].catalog
    if catalog.movement.cost is None:
        return
    maps = "".join(each.map for each in scenarios)
    terrains = [name for name, terrain in catalog.terrain.items() if terrain.symbol in maps]
    alike: dict[tuple[object, ...], dict[str, None]] = {}
    for scenario in scenarios:
        for _, unit in scenario.placements():
            costs = tuple(scenario.entry_costs[unit.id].get(each, "never") for each in terrains)
            alike.setdefault(costs, {})[unit.archetype] = None
    rows = [(", ".join(kinds), *costs) for costs, kinds in alike.items()]
    title = "What a step costs"
    yield TableBlock(pd.DataFrame(rows, columns=[" ", *terrains]), name=title, heading=title)


def _by_team(scenarios: Sequence[Scenario]) -> Iterator[tuple[dict[str, str], Scenario, str]]:
    """With the cells that say whose row it is."""
    for title, scenario in zip(distinct_titles(scenarios), scenarios, strict=True):
        for team in scenario.teams:
            yield (
                ({"scenario": title} if len(scenarios) > 1 else {}) | {"team": team},
                scenario,
                team,
            )


def _goals(scenarios: Sequence[Scenario]) -> Iterator[Block]:
    if any(any(each.goals()) for each in scenarios):
        rows = [
            key | {"wins by": ways_to_win(scenario, team, called(scenario).__getitem__)}
            for key, scenario, team in _by_team(scenarios)
        ]
        yield TableBlock(pd.DataFrame(rows), name="Goals", heading="Goals")
        yield "A team also wins when no enemy is left."


def _behaviours(scenarios: Sequence[Scenario]) -> Iterator[Block]:
    rows, preferences = [], []
    for key, scenario, team in _by_team(scenarios):
        side, names = scenario.teams[team], called(scenario)
        for behaviour, words in _BEHAVIOURS.items():
            if units := [u.id for u in side.units if scenario.behaviour_of(team, u) == behaviour]:
                who = ", ".join(names[each] for each in units)
                rows.append(key | {"units": who, "behaviour": behaviour, "what each does": words})
        if side.behaviour:
            written = USUAL_PREFERENCE if side.prefer is None else side.prefer
            purpose = "Its best attack is the one that scores highest here"
            preferences.append((", ".join(key.values()), purpose, formula_text(written)))
    if rows:
        yield TableBlock(pd.DataFrame(rows), name="Behaviours", heading="Behaviours")
        yield Formulas("What they prefer", preferences)

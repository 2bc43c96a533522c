"""Two units alone on a strip of board, for worked examples and exact tables."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from battleforge.core.frozen import FrozenDict
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.limits import MAX_BOARD_SIDE
from battleforge.tactics.model.scenario import Placement, Scenario, Team, Victory
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.units import deployment

ATTACKER, DEFENDER = "attacker", "defender"  # the ids of the two units, and of their teams
LONGEST_DISTANCE = 2 * (MAX_BOARD_SIDE - 1)


class Fighter(NamedTuple):
    archetype: str
    terrain: str
    keys: Mapping[str, Any] = FrozenDict()  # as of a unit in a scenario, bounds aside
    has_moved: bool = False


def staged(
    design: Catalog | Scenario,
    attacker: Fighter,
    defender: Fighter,
    distance: int = 1,
    round_number: int = 1,
) -> Match:
    """The attacker is to play, with a clear line, and no trigger has run. Nothing is checked."""
    catalog = design.catalog if isinstance(design, Scenario) else design
    clear = next((t for t in catalog.terrain.values() if not t.blocks_sight), None)
    start, end = (catalog.terrain[each.terrain] for each in (attacker, defender))
    fighters = {ATTACKER: (attacker, 0), DEFENDER: (defender, distance)}
    teams = {
        name: Team(
            zone=((x, 0),),
            units=(Placement(id=name, archetype=fighter.archetype, at=(x, 0), **fighter.keys),),
        )
        for name, (fighter, x) in fighters.items()
    }
    scenario = Scenario.model_construct(
        id="staged",
        catalog=catalog,
        map=start.symbol + (clear or start).symbol * (distance - 1) + end.symbol,
        victory=Victory(condition="eliminate_all"),
        teams=FrozenDict(teams),
    )
    vars(scenario)["_programs"] = design._programs  # which are checked already
    units = (u._with(has_moved=fighters[u.id][0].has_moved) for u in deployment(scenario))
    tally = FrozenDict(dict.fromkeys(teams, 0))
    return Match(scenario, 0, ATTACKER, tuple(units), ATTACKER, tally, round_number, points=tally)

"""Generated designs whose teams differ, but are fairly even for `greedy`.

Between mirrored teams every bot finds an even match, and between very unequal ones every bot finds
a rout. Neither would show whether two verdicts agree.
"""

from collections.abc import Iterator
from itertools import cycle
from random import Random

import battleforge as bf
from battleforge.tactics.model.scenario import Scenario
from benchmarks.designs import generated, inventions, skirmishes
from benchmarks.examples import drawn_battles

EVEN_ENOUGH, MOST_UNDECIDED, MATCHES = (0.3, 0.7), 0.1, 200


def unlike_teams(seed: int) -> Iterator[Scenario]:
    """In turn: the standard rules, own rules, skirmishes, own rules, and invented abilities."""
    rng, own = Random(seed), drawn_battles(seed)
    sources = [generated(seed), own, skirmishes(seed + 1), own, inventions(seed + 2)]
    for number, source in enumerate(cycle(sources)):
        tried = (_with_other_units(design, rng) for design in source)
        design = next(each for each in tried if not each.validate() and _is_fairly_even(each))
        yield design.tweak({"id": f"{design.catalog.id}-{number}"})


def _with_other_units(design: Scenario, rng: Random) -> Scenario:
    """Two of the second team's units become something else."""
    catalog, changes = design.catalog, dict[str, object]()
    kinds = [name for name in catalog.archetypes if catalog.bounds(name, "speed").default]
    for unit in rng.sample(design.teams[design.team_ids[1]].units, 2):
        others = [kind for kind in kinds if kind != unit.archetype]
        changes[f"units.{unit.id}.archetype"] = rng.choice(others)
        changes[f"units.{unit.id}.weapons"] = None
    return design.tweak(changes)


def _is_fairly_even(design: Scenario) -> bool:
    shares = bf.simulate(design, MATCHES, 99, units=False, progress=False).summary()["value"]
    least, most = EVEN_ENOUGH
    is_even = least <= shares[f"win_share.{design.team_ids[0]}"] <= most
    return bool(is_even and shares["undecided"] <= MOST_UNDECIDED)

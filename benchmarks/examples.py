"""A battle between even teams for each example catalog that has its own combat."""

from collections.abc import Iterator
from itertools import cycle
from random import Random

import battleforge as bf
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Scenario

# By catalog: half of a map, which is turned round to make the other, and a team.
_BATTLES = {
    "marches": (
        ("...f....h.", "..........", ".v..f...f.", "..h....v..", "~~=..f..=."),
        ("ranger", "pikeman", "marshal", "ogre", "stalker"),
    ),
    "armour": (
        ("..f..=..^.", ".T...=....", "...f.=.T..", ".^...=...f", "~~...=..f."),
        ("rifles", "rockets", "tank", "howitzer", "gunship"),
    ),
    "oath": (
        ("##......##", "..........", "..f....F..", ".F...f....", "...#....f."),
        ("poacher", "duellist", "heir", "lancer", "scholar"),
    ),
    "delve": (
        ("##......##", "#........#", "..r...#...", "..##....r.", "....r....."),
        ("hunter", "champion", "priest", "sorcerer", "hound"),
    ),
    "squads": (
        ("..........", "..o...#...", ".....o...o", "..#.......", ".o....o..#"),
        ("militia", "veterans", "walker", "swarm", "militia"),
    ),
}
EXAMPLES = tuple(_BATTLES)


def example_battle(catalog: Catalog | str) -> Scenario:
    """Of five a side, on ten tiles by ten."""
    found: Catalog = bf.load(catalog) if isinstance(catalog, str) else catalog
    top, kinds = _BATTLES[found.id]
    rows = [*top, *(row[::-1] for row in reversed(top))]
    starts = {"north": [(x, 0) for x in range(2, 7)], "south": [(9 - x, 9) for x in range(2, 7)]}
    teams = {
        team: {
            "zone": tiles,
            "units": [
                {"id": f"{team[0]}{number}", "archetype": kind, "at": tile}
                for number, (kind, tile) in enumerate(zip(kinds, tiles, strict=True), 1)
            ],
        }
        for team, tiles in starts.items()
    }
    data = {"id": f"{found.id}-battle", "catalog": found, "map": "\n".join(rows), "teams": teams}
    return Scenario.from_data(data | {"victory": {"condition": "eliminate_all"}}, found.id)


def with_other_teams(battle: Scenario, seed: int) -> Scenario:
    """Both teams get the same archetypes, drawn from all that can move."""
    rng, catalog = Random(seed), battle.catalog
    kinds = [name for name in catalog.archetypes if catalog.bounds(name, "speed").default]
    changes = {}
    for pair in zip(*(team.units for team in battle.teams.values()), strict=True):
        changes |= dict.fromkeys((f"units.{unit.id}.archetype" for unit in pair), rng.choice(kinds))
    return battle.tweak(changes)


def drawn_battles(seed: int) -> Iterator[Scenario]:
    """On each catalog in turn, with other teams. Every third is for a tile near the middle."""
    goal = {"victory": {"condition": "hold_objective", "objective": [5, 4], "rounds": 3}}
    for number, battle in enumerate(cycle(map(example_battle, EXAMPLES))):
        drawn = with_other_teams(battle, 1_000_000 * (seed + 1) + number)
        yield drawn if number % 3 else drawn.tweak(goal)


def enlarged(catalog: Catalog, size: int) -> Catalog:
    """With more archetypes: copies of its own, each a little tougher than the last."""
    data, names = catalog.to_data(), [*catalog.archetypes]
    originals = {name: name for name in names}
    for number in range(len(names), size):
        rank, name = number // len(names), names[number % len(names)]
        originals[f"{name}_{rank}"] = name
        health = catalog.bounds(name, "health").default + rank
        data["archetypes"][f"{name}_{rank}"] = data["archetypes"][name] | {"health": health}

    def with_copies(table: object) -> object:
        if not isinstance(table, dict):
            return table
        copies = {copy: table[name] for copy, name in originals.items() if name in table}
        return {key: with_copies(each) for key, each in (table | copies).items()}

    return Catalog.from_data(data | {"tables": with_copies(data.get("tables", {}))}, catalog.id)

"""The scenario that a designer starts from."""

from battleforge.core.documents import UNTITLED
from battleforge.core.errors import UsageError
from battleforge.tactics.catalog import Catalog
from battleforge.tactics.editing.painting import plain_terrain
from battleforge.tactics.limits import MAX_BOARD_SIDE, MAX_TEAM_SIZE
from battleforge.tactics.scenario import Scenario

USUAL_SIDE = 10


def blank_scenario(catalog: Catalog) -> Scenario:
    """Plain ground, and the two smallest teams that the catalog allows, a half turn apart."""
    if not catalog.terrain or not catalog.archetypes:
        raise UsageError(f"The catalog {catalog.id} needs a terrain and an archetype. Add them.")
    least, most = catalog.rules.board_size
    side = max(2, min(max(least, USUAL_SIDE), most, MAX_BOARD_SIDE))
    size, last = min(catalog.rules.team_size[0], MAX_TEAM_SIZE), side - 1
    depth = min(max(2, -(-size // side)), side // 2)
    kinds, indent = list(catalog.archetypes), max(0, side - size) // 2
    places = [(indent + number % side, depth - 1 - number // side) for number in range(size)]

    def team(letter: str, top: int, tiles: list[tuple[int, int]]) -> dict[str, object]:
        units = [
            {"id": f"{letter}{number + 1}", "archetype": kinds[number % len(kinds)], "at": tile}
            for number, tile in enumerate(tiles)
        ]
        return {"zone": [[0, top, last, top + depth - 1]], "units": units}

    data = {
        "id": UNTITLED,
        "catalog": catalog,
        "map": (catalog.terrain[plain_terrain(catalog.terrain)].symbol * side + "\n") * side,
        "victory": {"condition": "eliminate_all"},
        "teams": {
            "orange": team("o", 0, places),
            "blue": team("b", side - depth, [(last - x, last - y) for x, y in places]),
        },
    }
    return Scenario.from_data(data, "The blank scenario")

"""The scenarios that a designer starts from: on plain ground, or on a map from elsewhere."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import cycle

from battleforge.core.errors import UsageError
from battleforge.core.model.documents import UNTITLED
from battleforge.core.model.file_model import Data
from battleforge.tactics.editing.painting import areas, plain_terrain
from battleforge.tactics.editing.symmetry import mirrored
from battleforge.tactics.grid.board import Board, Costs, Tile, reading_order
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.limits import MAX_BOARD_SIDE, MAX_TEAM_SIZE
from battleforge.tactics.model.scenario import Scenario

USUAL_SIDE = 10
TEAMS = ("orange", "blue")

Side = tuple[Sequence[Tile], Sequence[Tile]]  # a team's zone, and where its units stand


def require_pieces(catalog: Catalog) -> None:
    if not catalog.terrain or not catalog.archetypes:
        raise UsageError(f"The catalog {catalog.id} needs a terrain and an archetype. Add them.")


def blank_scenario(catalog: Catalog) -> Scenario:
    """Plain ground, and the two smallest teams that the catalog allows, a half turn apart."""
    require_pieces(catalog)
    least, most = catalog.rules.board_size
    side = max(2, min(max(least, USUAL_SIDE), most, MAX_BOARD_SIDE))
    rows = [catalog.terrain[plain_terrain(catalog)].symbol * side] * side
    board, size = Board(rows, catalog.terrain, catalog.grid), _team_size(catalog)
    turned = {tile: mirrored(board, tile, "half turn") for tile in board}
    depth, indent = min(max(2, -(-size // side)), side // 2), max(0, side - size) // 2
    zone = [tile for tile in board if tile[1] < depth and turned[tile] in board]
    places = sorted(zone, key=lambda tile: (-tile[1], (tile[0] - indent) % side))[:size]
    far = [turned[tile] for tile in zone], [turned[tile] for tile in places]
    return _scenario(catalog, rows, [(zone, places), far], _kinds(catalog, board)[0])


def scenario_on(catalog: Catalog, rows: Sequence[str]) -> Scenario:
    """Two like teams, at the ends of the map's largest stretch of ground that they can all cross.

    Each has one of every archetype that is the catalog's own, as far as its rules allow.
    """
    most = min(len(own_archetypes(catalog)), catalog.rules.team_size[1], MAX_TEAM_SIZE)
    board, size = Board(rows, catalog.terrain, catalog.grid), max(_team_size(catalog), most)
    kinds, costs = _kinds(catalog, board)
    largest: set[Tile] = max(passable_regions(board, costs), key=len, default=set())
    ground = sorted(largest, key=reading_order)
    along = 0 if board.width > board.height else 1
    middle = ((board.height, board.width)[along] - 1) / 2
    room, taken, sides = min(2 * size, len(ground) // 2), set[Tile](), list[Side]()
    for way in (1, -1):
        ends = sorted(ground, key=lambda tile: way * tile[along] + abs(tile[1 - along] - middle))
        routes = board.routes(ends[:1], costs=costs)
        zone = [tile for tile in sorted(routes, key=lambda t: routes[t].cost) if tile not in taken]
        taken.update(zone[:room])
        sides.append((zone[:room], zone[: min(size, room)]))
    return _scenario(catalog, rows, sides, kinds)


def _kinds(catalog: Catalog, board: Board) -> tuple[list[str], Costs]:
    """The archetypes that can stand on the map's commonest ground, and what they can all enter."""
    own = own_archetypes(catalog)
    names = [*own, *(name for name in catalog.archetypes if name not in own)]
    costs, tiles = (
        {name: catalog.entry_costs(name) for name in names},
        Counter(map(board.terrain_id, board)),
    )
    ground = max(tiles, key=lambda each: tiles[each] * sum(each in c for c in costs.values()))
    kinds = [name for name in names if ground in costs[name]] or names
    shared = (each for each in tiles if all(each in costs[name] for name in kinds))
    return kinds, {each: max(costs[name][each] for name in kinds) for each in shared}


def _team_size(catalog: Catalog) -> int:
    return max(0, min(catalog.rules.team_size[0], MAX_TEAM_SIZE))


def passable_regions(board: Board, passable: Collection[str]) -> list[set[Tile]]:
    regions: dict[int, set[Tile]] = {}
    for tile, number in board.regions(passable).items():
        regions.setdefault(number, set()).add(tile)
    return [*regions.values()]


def _scenario(
    catalog: Catalog, rows: Sequence[str], sides: Sequence[Side], kinds: Sequence[str]
) -> Scenario:
    def weapons(kind: str) -> Sequence[str] | None:
        return catalog.archetypes[kind].weapons if catalog.rules.skirmish else None

    def team(name: str, zone: Sequence[Tile], places: Sequence[Tile]) -> Data:
        units = [
            {"id": f"{name[0]}{number}", "archetype": kind, "at": tile, "weapons": weapons(kind)}
            for number, (kind, tile) in enumerate(zip(cycle(kinds), places), 1)
        ]
        return {"zone": areas(zone), "units": units}

    data = {
        "id": UNTITLED,
        "catalog": catalog,
        "map": "\n".join(rows),
        "teams": {name: team(name, *side) for name, side in zip(TEAMS, sides, strict=True)},
    }
    return Scenario.from_data(data, "The blank scenario")


def own_archetypes(catalog: Catalog) -> list[str]:
    """Those that this catalog adds to its base or changes, which a designer wants to see."""
    inherited = getattr(catalog._source.base, "archetypes", None)
    if inherited is None:
        return []
    own = (name for name, each in catalog.archetypes.items() if each != inherited.get(name))
    return sorted(own, key=lambda name: name in inherited)

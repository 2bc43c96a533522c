"""The tiles that lie on each cell of a board, and the terrain that they give it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from battleforge.files.importing.tiled.layers import EMPTY, Area, TileLayer
from battleforge.files.importing.tiled.terrain import Legend
from battleforge.files.importing.tiled.tilesets import ONE_CELL, Tilesets
from battleforge.tactics.grid.board import Tile as Cell
from battleforge.tactics.model.limits import MAX_BOARD_SIDE

Covering = tuple[Cell, int]  # a cell, and the number of a tile on it


class PlacedTile(NamedTuple):
    """A tile on a cell."""

    number: int
    layer: TileLayer | None = None  # a cell with no tile has none


class Stacks:
    """In each cell, the topmost tile that has a terrain counts. The rest is kept for the notes."""

    def __init__(self, layers: Sequence[TileLayer], area: Area, legend: Legend) -> None:
        self.area, self.legend, self.layers = area, legend, layers
        self.terrain: dict[Cell, str] = {}
        self.bare: dict[PlacedTile, list[Cell]] = defaultdict(list)  # in the cells with no terrain
        self.ignored: dict[PlacedTile, list[Cell]] = defaultdict(
            list
        )  # with none, over one that has
        self.large: dict[int, Area] = {}  # those that gave a terrain beyond their own cell
        self.stacks: dict[Cell, list[PlacedTile]] = {cell: [] for cell in area.cells()}
        self._of_tile = cache(legend.terrain_of)
        reach = min(legend.tilesets.reach(), MAX_BOARD_SIDE)
        for layer in reversed(layers):
            for cell, number in _covered(layer, area, reach, legend.tilesets):
                self.stacks[cell].append(PlacedTile(number, layer))
        for cell, stack in self.stacks.items():
            self._resolve(cell, stack or [PlacedTile(EMPTY)])

    def _resolve(self, cell: Cell, stack: Sequence[PlacedTile]) -> None:
        for depth, placed in enumerate(stack):
            if terrain := self._terrain_of(placed):
                self.terrain[cell] = terrain
                footprint = self.legend.tilesets.footprint(placed.number, False)
                if footprint != ONE_CELL:
                    self.large[placed.number] = footprint
                for above in dict.fromkeys(stack[:depth]):
                    self.ignored[above].append(cell)
                return
        for placed in dict.fromkeys(stack):
            self.bare[placed].append(cell)

    def _terrain_of(self, placed: PlacedTile) -> str | None:
        number, layer = placed
        if layer is None:
            return self._of_tile(number)
        return layer.terrain or self._of_tile(number) or self.legend.terrain_of_layer(layer.lineage)

    def symbols(self) -> dict[Cell, str]:
        terrain, rest = self.legend.catalog.terrain, str(self.legend.rest)
        return {cell: terrain[self.terrain.get(cell, rest)].symbol for cell in self.stacks}


def _covered(layer: TileLayer, area: Area, reach: int, tilesets: Tilesets) -> list[Covering]:
    """The tiles of a layer on each cell, the uppermost first.

    A large picture hides a small one. It does not hide another large one in that one's own cell,
    since many tilesets make every tile tall, with a clear top.
    """
    wider = Area(area.x - reach, area.y - reach, area.width + 2 * reach, area.height + 2 * reach)
    large, spread, small = list[Covering](), list[Covering](), list[Covering]()
    for patch in layer.patches:
        for x, y, number, is_turned in patch.tiles(wider):
            footprint = tilesets.footprint(number, is_turned)
            own = small if footprint == ONE_CELL else large
            covered = footprint._replace(x=x + footprint.x, y=y + footprint.y).overlap(area)
            for cell in covered.cells():
                (own if cell == (x, y) else spread).append((cell, number))
    return list(dict.fromkeys([*large, *reversed(spread), *small]))

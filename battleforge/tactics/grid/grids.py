"""The four grids. A tile is always its column and row in the map's text."""

from typing import Literal, NamedTuple

Tile = tuple[int, int]
GridName = Literal["square", "diagonal", "hex", "hex_rows"]

_SIDES = ((0, -1), (-1, 0), (1, 0), (0, 1))
_CORNERS = ((-1, -1), (1, -1), (-1, 1), (1, 1))
HEX_STEPS = (*_SIDES, (1, -1), (-1, 1))


class Grid(NamedTuple):
    """Its steps are in axial coordinates, in which a step is the same from every tile."""

    name: GridName
    steps: tuple[Tile, ...]
    shifts_columns: bool = False  # whether odd columns lie half a tile lower
    shifts_rows: bool = False  # or odd rows half a tile to the right

    @property
    def is_hex(self) -> bool:
        return self.shifts_columns or self.shifts_rows

    def axial(self, tile: Tile) -> Tile:
        """This and the next three also take arrays of columns and rows."""
        x, y = tile
        return x - y // 2 * self.shifts_rows, y - x // 2 * self.shifts_columns

    def tile(self, axial: Tile) -> Tile:
        q, r = axial
        return q + r // 2 * self.shifts_rows, r + q // 2 * self.shifts_columns

    def offset(self, start: Tile, goal: Tile) -> Tile:
        if self.is_hex:
            start, goal = self.axial(start), self.axial(goal)
        return goal[0] - start[0], goal[1] - start[1]

    def distance(self, a: Tile, b: Tile) -> int:
        across, down = self.offset(a, b)
        if self.name == "square":
            return abs(across) + abs(down)
        if self.is_hex:
            return (abs(across) + abs(down) + abs(across + down)) // 2
        return (abs(across + down) + abs(across - down)) // 2  # the larger of the two

    def moved(self, tile: Tile, offset: Tile) -> Tile:
        q, r = self.axial(tile)
        return self.tile((q + offset[0], r + offset[1]))

    def neighbours(self, tile: Tile) -> list[Tile]:
        """On a board or off it."""
        return [self.moved(tile, step) for step in self.steps]

    def flanks(self, tile: Tile, step: Tile) -> tuple[Tile, ...]:
        """The two tiles that a diagonal step passes between, and none for any other step."""
        if self.is_hex or 0 in step:
            return ()
        return (tile[0] + step[0], tile[1]), (tile[0], tile[1] + step[1])


SQUARE = Grid("square", _SIDES)
GRIDS = {
    grid.name: grid
    for grid in (
        SQUARE,
        Grid("diagonal", (*_SIDES, *_CORNERS)),
        Grid("hex", HEX_STEPS, shifts_columns=True),
        Grid("hex_rows", HEX_STEPS, shifts_rows=True),
    )
}

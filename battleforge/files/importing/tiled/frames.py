"""The part of a map that is taken, and the smallest board that holds it in its own shape."""

from collections.abc import Iterator, Sequence
from itertools import product
from numbers import Integral
from pathlib import Path
from typing import NamedTuple

from battleforge.core.errors import UsageError
from battleforge.core.text.words import shown
from battleforge.files.importing.tiled.layers import Area
from battleforge.files.importing.tiled.orientations import Cell, Orthogonal
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.model.limits import MAX_BOARD_SIDE

_USUAL_CROP = 16  # it fits on a board in every orientation


class Frame(NamedTuple):
    area: Area
    orientation: Orthogonal
    origin: Tile  # of the board, on the orientation's endless grid
    width: int
    height: int

    @classmethod
    def around(cls, area: Area, orientation: Orthogonal) -> "Frame":
        """Hexes that begin with a moved line need one line more: before it, or else across it."""
        grid, corners = orientation.grid, [*map(orientation.tile, _corners(area))]
        x, y = map(min, zip(*corners, strict=True))
        frames = []
        for start in ((x - x % 2 * grid.shifts_columns, y - y % 2 * grid.shifts_rows), (x, y)):
            xs, ys = zip(*(grid.tile(grid.offset(start, each)) for each in corners), strict=True)
            left, top = min(0, *xs), min(0, *ys)
            origin = start[0] + left, start[1] + top
            frames.append(cls(area, orientation, origin, max(xs) - left + 1, max(ys) - top + 1))
        return min(frames, key=lambda each: (not each.fits, each.added > 0))

    @property
    def fits(self) -> bool:
        return min(self.area[2:]) > 0 and max(self.width, self.height) <= MAX_BOARD_SIDE

    @property
    def added(self) -> int:
        """The tiles that are no cell of the map."""
        return self.width * self.height - self.area.width * self.area.height

    def tile(self, cell: Cell) -> Tile:
        grid = self.orientation.grid
        return grid.tile(grid.offset(self.origin, self.orientation.tile(cell)))

    def rows(self, symbols: dict[Cell, str], filling: str) -> list[str]:
        on = {self.tile(cell): symbol for cell, symbol in symbols.items()}
        columns = range(self.width)
        return ["".join(on.get((x, y), filling) for x in columns) for y in range(self.height)]


def _corners(area: Area) -> Iterator[Cell]:
    """With the cells beside them, which reach further if their line is moved."""
    xs, ys = (range(at, at + max(1, size)) for at, size in zip(area[:2], area[2:], strict=True))
    return product({*xs[:2], *xs[-2:]}, {*ys[:2], *ys[-2:]})


def is_numbers(value: object, count: int) -> bool:
    items = value if isinstance(value, Sequence) else ()
    return len(items) == count and all(isinstance(each, Integral) for each in items)


def frame_of(
    extent: Area, crop: Sequence[int] | None, orientation: Orthogonal, path: Path
) -> Frame:
    example = extent._replace(
        width=min(extent.width, _USUAL_CROP), height=min(extent.height, _USUAL_CROP)
    )
    size = f"{extent.width}x{extent.height} tiles from {extent.x},{extent.y}"
    advice = f"Give x, y, width and height, as in --crop {example}."
    if crop is not None and not is_numbers(crop, 4):
        raise UsageError(f"The crop {shown(crop)} is not four whole numbers. {advice}")
    area = extent if crop is None else Area(*map(int, crop))
    frame = Frame.around(area, orientation)
    if not frame.fits:
        needs = f"a board of {frame.width}x{frame.height}" * (frame.added > 0 < min(area[2:]))
        if crop is None:
            raise UsageError(
                f"{path} has {size}, {needs and f'which need {needs}, '}but each side of a board "
                f"is from 1 to {MAX_BOARD_SIDE}. Take a part of it. {advice}"
            )
        but = needs and f"that needs {needs}, but "
        raise UsageError(f"--crop {area}: {but}each side is from 1 to {MAX_BOARD_SIDE}. {advice}")
    if area.overlap(extent) != area:
        raise UsageError(f"--crop {area} leaves {path}, which has {size}. {advice}")
    return frame

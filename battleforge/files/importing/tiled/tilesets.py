"""What a map's tilesets say of each tile number."""

from collections.abc import Iterator, Sequence
from functools import cache
from math import ceil, floor
from pathlib import Path
from typing import NamedTuple

from battleforge.core.errors import FileFormatError
from battleforge.files.importing.tiled.layers import EMPTY, Area
from battleforge.files.importing.tiled.models import Colour, Map, Tile, Tileset
from battleforge.files.importing.tiled.reading import read_tileset

ONE_CELL = Area(0, 0, 1, 1)
_WANG_PLACES = 8  # from the top edge, clockwise: edges and corners in turn


class Entry(NamedTuple):
    tile: Tile
    tileset: Tileset
    # In a terrain set, what is painted on its corners and edges. None is a bare corner.
    colours: Sequence[Colour | None] = ()


class Tilesets:
    """A file that no tile on the board needs may be missing."""

    def __init__(self, tiled: Map, path: Path) -> None:
        self._map = tiled
        self._loaded: list[tuple[int, Tileset | FileFormatError]] = []
        for reference in sorted(tiled.tilesets, key=lambda each: -each.firstgid):
            try:
                self._loaded.append((reference.firstgid, read_tileset(reference, path)))
            except FileFormatError as error:
                self._loaded.append((reference.firstgid, error))
        self.entry = cache(self._entry)
        self.footprint = cache(self._footprint)

    @property
    def readable(self) -> list[Tileset]:
        return [each for _, each in self._loaded if isinstance(each, Tileset)]

    @property
    def errors(self) -> list[FileFormatError]:
        return [each for _, each in self._loaded if isinstance(each, FileFormatError)]

    def _entry(self, number: int) -> Entry:
        for first, tileset in self._loaded if number != EMPTY else ():
            if first <= number:
                if isinstance(tileset, FileFormatError):
                    raise tileset
                own = number - first
                tile = next((each for each in tileset.tiles if each.id == own), Tile(id=own))
                return Entry(tile, tileset, list(_colours(tileset, own)))
        return Entry(Tile(id=0), Tileset())

    def _footprint(self, number: int, is_turned: bool) -> Area:
        """The cells whose centres a tile's picture covers, if its own cell is 0,0."""
        try:
            tile, tileset, _ = self.entry(number)
        except FileFormatError:
            return ONE_CELL
        return self._covered(tile, tileset, is_turned)

    def reach(self) -> int:
        """The most cells that any picture spreads from its own."""
        areas = (
            self._covered(tile, tileset, is_turned)
            for tileset in self.readable
            for tile in (Tile(id=0), *tileset.tiles)
            for is_turned in (False, True)
        )
        ends = (end for x, y, w, h in areas for end in (x, y, x + w - 1, y + h - 1))
        return max(map(abs, ends), default=0)

    def _covered(self, tile: Tile, tileset: Tileset, is_turned: bool) -> Area:
        """Tiled draws a picture up and to the right, from the bottom left corner of its cell."""
        across, down = self._map.tilewidth, self._map.tileheight
        width = tile.width or tile.imagewidth or tileset.tilewidth
        height = tile.height or tile.imageheight or tileset.tileheight
        if is_turned:
            width, height = height, width
        is_large = across and down and (width > across or height > down)
        # In other orientations, a picture is tall because it stands up from its cell.
        is_flat = self._map.orientation == "orthogonal"
        if not is_large or not is_flat or tileset.tilerendersize == "grid":
            return ONE_CELL
        left, bottom = tileset.tileoffset.x, down + tileset.tileoffset.y
        xs, ys = _centres(left, left + width, across), _centres(bottom - height, bottom, down)
        return Area(xs.start, ys.start, len(xs), len(ys)) if len(xs) * len(ys) > 1 else ONE_CELL


def _centres(start: int, end: int, cell: int) -> range:
    return range(floor(start / cell + 0.5), ceil(end / cell - 0.5))


def _colours(tileset: Tileset, tile_id: int) -> Iterator[Colour | None]:
    for group in tileset.wangsets:
        marks = next((each.wangid for each in group.wangtiles if each.tileid == tile_id), ())
        for place, mark in enumerate(marks[:_WANG_PLACES]):
            if 0 < mark <= len(group.colors):
                yield group.colors[mark - 1]
            elif group.type == "corner" and place % 2:
                yield None

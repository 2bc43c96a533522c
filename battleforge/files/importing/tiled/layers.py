"""A map's visible layers, unpacked into tile numbers."""

import base64
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from battleforge.core.errors import FileFormatError
from battleforge.core.models import shown
from battleforge.core.words import listed
from battleforge.files.importing.tiled.models import Chunk, Layer, Map
from battleforge.files.importing.tiled.reading import SAVE_AGAIN

MAX_TILES = 16_000_000  # in all the visible layers: 64 MB, unpacked
WITHOUT_FLIPS = 2**28 - 1  # the four bits above say how a tile is flipped or turned
EMPTY = 0

Numbers = NDArray[np.uint32]


class Area(NamedTuple):
    """In Tiled's coordinates, which may be negative."""

    x: int
    y: int
    width: int
    height: int

    def __str__(self) -> str:
        return ",".join(map(str, self))

    def overlap(self, other: "Area") -> "Area":
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Area(x, y, max(0, right - x), max(0, bottom - y))


class Patch(NamedTuple):
    """A whole layer, or one chunk of an infinite one."""

    area: Area
    numbers: Numbers

    def tiles(self, within: Area) -> Iterator[tuple[int, int, int]]:
        """The x, y and number of each tile."""
        left, top, width, height = self.area.overlap(within)
        seen = self.numbers[top - self.area.y :, left - self.area.x :][:height, :width]
        for y, x in zip(*seen.nonzero(), strict=True):
            yield left + int(x), top + int(y), int(seen[y, x])


class Layers:
    """`patches` run from the bottom up, and `notes` say what was passed over."""

    def __init__(self, tiled: Map, path: Path) -> None:
        self._map, self._path = tiled, path
        self._passed: dict[str, list[str]] = {}
        layers = list(self._visible(tiled.layers, 0, 0))
        chunks = [(layer, chunk) for layer in layers for chunk in self._chunks(layer)]
        if sum(chunk.width * chunk.height for _, chunk in chunks) > MAX_TILES:
            raise FileFormatError(
                f"{path} is over the limit of {MAX_TILES:,} tiles. In Tiled, select the part "
                "that you need and use Map > Crop to Selection."
            )
        self.patches = [self._patch(layer, chunk) for layer, chunk in chunks]
        if not any(patch.numbers.any() for patch in self.patches):
            raise FileFormatError(f"{path} shows no tile. Paint a tile layer, or unhide one.")

    @property
    def notes(self) -> list[str]:
        return [f"Ignored {what}: {listed(names)}." for what, names in self._passed.items()]

    def extent(self) -> Area:
        """An infinite map reaches as far as its tiles do."""
        if not self._map.infinite:
            return Area(0, 0, self._map.width, self._map.height)
        xs, ys = list[int](), list[int]()
        for area, numbers in self.patches:
            for ends, start, axis in ((xs, area.x, 0), (ys, area.y, 1)):
                filled = np.flatnonzero(numbers.any(axis=axis))
                ends += [start + int(each) for each in (*filled[:1], *filled[-1:])]
        return Area(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)

    def _visible(self, layers: Sequence[Layer], across: float, down: float) -> Iterator[Layer]:
        for layer in layers:
            x, y = across + layer.offsetx, down + layer.offsety
            if not layer.visible or not layer.opacity:
                self._pass("the hidden layers", layer)
            elif layer.type == "group":
                yield from self._visible(layer.layers, x, y)
            elif layer.type != "tilelayer":
                self._pass("the layers of objects and images", layer)
            else:
                if 2 * abs(x) > self._map.tilewidth or 2 * abs(y) > self._map.tileheight:
                    self._pass("the offset, so that tiles stay in their own cells, of", layer)
                yield layer

    def _pass(self, what: str, layer: Layer) -> None:
        self._passed.setdefault(what, []).append(repr(layer.name))

    def _chunks(self, layer: Layer) -> Sequence[Chunk]:
        if layer.chunks is not None:
            return layer.chunks
        is_unpainted = self._map.infinite and not str(layer.data or "").strip()
        return [] if is_unpainted else [layer]

    def _patch(self, layer: Layer, chunk: Chunk) -> Patch:
        area, count = Area(chunk.x, chunk.y, chunk.width, chunk.height), chunk.width * chunk.height
        place = f"{self._path}: layer {layer.name!r}"
        if layer.encoding not in ("csv", "base64") or layer.compression not in _UNPACKERS:
            raise FileFormatError(
                f"{place} is stored as {shown(f'{layer.encoding} {layer.compression}'.strip())}. "
                "In Tiled, set Tile Layer Format to CSV, under Map > Map Properties."
            )
        try:
            numbers = _numbers(chunk.data, layer, count)
        except (ValueError, TypeError, OverflowError, zlib.error, zstandard.ZstdError):
            raise FileFormatError(f"{place}: its tiles are damaged. {SAVE_AGAIN}") from None
        if len(numbers) != count:
            amount = "more" if len(numbers) > count else f"only {len(numbers):,}"
            raise FileFormatError(
                f"{place} should hold {area.width}x{area.height} tiles, but has {amount}. "
                f"{SAVE_AGAIN}"
            )
        return Patch(area, (numbers & np.uint32(WITHOUT_FLIPS)).reshape(area.height, area.width))


def _numbers(data: Any, layer: Layer, count: int) -> Numbers:
    if isinstance(data, str) and layer.encoding == "base64":
        packed = base64.b64decode("".join(data.split()), validate=True)
        # One tile more than is due shows that there are too many, without unpacking them.
        return np.frombuffer(_UNPACKERS[layer.compression](packed, 4 * (count + 1)), "<u4")
    if isinstance(data, str):
        data = [int(each) for each in data.replace(",", " ").split()]
    if not isinstance(data, list) or not all(type(each) is int for each in data):
        raise TypeError
    return np.array(data, np.uint32)


def _inflated(packed: bytes, most: int) -> bytes:
    stream = zlib.decompressobj(zlib.MAX_WBITS | 32)  # with the header of zlib, or of gzip
    content = stream.decompress(packed, most)
    if len(content) < most and not stream.eof:  # its checksum was never reached
        raise ValueError
    return content


_UNPACKERS: dict[str, Callable[[bytes, int], bytes]] = {
    "": lambda packed, most: packed,
    "zlib": _inflated,
    "gzip": _inflated,
    "zstd": lambda packed, most: zstandard.ZstdDecompressor().stream_reader(packed).read(most),
}

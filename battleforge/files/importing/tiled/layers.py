"""The layers of a map that count, unpacked into tile numbers."""

import base64
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from battleforge.core.errors import FileFormatError, UsageError
from battleforge.core.text.words import shown, suggestion
from battleforge.files.importing.imported import id_of
from battleforge.files.importing.tiled.models import Chunk, Layer, Map
from battleforge.files.importing.tiled.reading import SAVE_AGAIN

MAX_TILES = 16_000_000  # in all the layers that count: 64 MB, unpacked
WITHOUT_FLIPS = 2**28 - 1  # the four bits above say how a tile is flipped or turned
TURNED = 2**29  # flipped on its diagonal, which swaps its width and height
EMPTY = 0
SHOW, HIDE = "show", "hide"  # what a designer may choose for a layer, besides a terrain

Numbers = NDArray[np.uint32]


class Area(NamedTuple):
    """In Tiled's coordinates, which may be negative."""

    x: int
    y: int
    width: int
    height: int

    def __str__(self) -> str:
        return ",".join(map(str, self))

    def cells(self) -> Iterator[tuple[int, int]]:
        xs, ys = range(self.x, self.x + self.width), range(self.y, self.y + self.height)
        return ((x, y) for y in ys for x in xs)

    def holds(self, cell: tuple[int, int]) -> bool:
        return 0 <= cell[0] - self.x < self.width and 0 <= cell[1] - self.y < self.height

    def overlap(self, other: "Area") -> "Area":
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Area(x, y, max(0, right - x), max(0, bottom - y))


class Patch(NamedTuple):
    """A whole layer, or one chunk of an infinite one."""

    area: Area
    numbers: Numbers
    is_turned: NDArray[np.bool_]

    def tiles(self, within: Area) -> Iterator[tuple[int, int, int, bool]]:
        """The x, y and number of each tile, and whether it is turned."""
        left, top, width, height = self.area.overlap(within)
        seen, turned = (
            each[top - self.area.y :, left - self.area.x :][:height, :width]
            for each in (self.numbers, self.is_turned)
        )
        for y, x in zip(*seen.nonzero(), strict=True):
            yield left + int(x), top + int(y), int(seen[y, x]), bool(turned[y, x])


@dataclass(eq=False)
class TileLayer:
    lineage: Sequence[Layer]  # itself, and then each group that holds it
    terrain: str | None  # that the designer chose for all its tiles
    patches: list[Patch] = field(default_factory=list)

    @property
    def is_hidden(self) -> bool:
        return not all(map(_is_visible, self.lineage))


def _is_visible(layer: Layer) -> bool:
    return layer.visible and layer.opacity > 0


def offset_of(lineage: Sequence[Layer]) -> tuple[float, float]:
    return sum(each.offsetx for each in lineage), sum(each.offsety for each in lineage)


def _flattened(layers: Sequence[Layer], groups: Sequence[Layer] = ()) -> Iterator[list[Layer]]:
    """The lineage of every layer and group, from the bottom up."""
    for layer in layers:
        yield [layer, *groups]
        yield from _flattened(layer.layers, [layer, *groups])


class Layers:
    """`read` runs from the bottom up. `hidden` and `ignored` name the layers that were not."""

    def __init__(self, tiled: Map, path: Path, choices: Mapping[str, str]) -> None:
        self._map, self._path = tiled, path
        self.hidden: list[str] = []
        self.with_objects: list[Sequence[Layer]] = []  # the lineage of each that counts
        self.ignored: dict[str, list[str]] = {}
        lineages = list(_flattened(tiled.layers))
        self.names = [lineage[0].name for lineage in lineages]
        for name, choice in choices.items():
            self._require_layer(name, choice, [lineage[0] for lineage in lineages])
        self._choices = {id_of(name): choice for name, choice in choices.items()}
        # Where a hidden layer lies among the others means nothing, so one that is read goes on top.
        self.read = sorted(self._tile_layers(lineages), key=lambda each: each.is_hidden)
        chunks = [(each, chunk) for each in self.read for chunk in self._chunks(each.lineage[0])]
        if sum(chunk.width * chunk.height for _, chunk in chunks) > MAX_TILES:
            raise FileFormatError(
                f"{path} is over the limit of {MAX_TILES:,} tiles. In Tiled, select the part "
                "that you need and use Map > Crop to Selection."
            )
        for layer, chunk in chunks:
            layer.patches.append(self._patch(layer.lineage[0], chunk))
        self._patches = [patch for layer in self.read for patch in layer.patches]

    @property
    def has_tiles(self) -> bool:
        return any(patch.numbers.any() for patch in self._patches)

    def extent(self) -> Area:
        """An infinite map reaches as far as its tiles do."""
        if not self._map.infinite:
            return Area(0, 0, self._map.width, self._map.height)
        xs, ys = list[int](), list[int]()
        for area, numbers, _ in self._patches:
            for ends, start, axis in ((xs, area.x, 0), (ys, area.y, 1)):
                filled = np.flatnonzero(numbers.any(axis=axis))
                ends += [start + int(each) for each in (*filled[:1], *filled[-1:])]
        return Area(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)

    def _require_layer(self, name: str, choice: str, layers: Sequence[Layer]) -> None:
        kinds = {layer.type for layer in layers if id_of(layer.name) == id_of(name)}
        if not kinds:
            advice = suggestion(name, filter(None, self.names))
            raise UsageError(f"--layer {name}={choice}: no layer has that name. {advice}")
        can_show = choice == SHOW and "objectgroup" in kinds
        if choice != HIDE and not can_show and not kinds & {"tilelayer", "group"}:
            raise UsageError(
                f"--layer {name}={choice}: that is a layer of objects or an image, and only tiles "
                "give a terrain. Paint its cells on a tile layer."
            )

    def _tile_layers(self, lineages: Sequence[Sequence[Layer]]) -> Iterator[TileLayer]:
        for lineage in lineages:
            layer, chosen = lineage[0], [self._choices.get(id_of(each.name)) for each in lineage]
            if not self._counts(lineage[1:]) and not self._counts(lineage):
                continue  # its group is named in the notes
            if chosen[0] == HIDE:
                self._ignore("the layers that you hid", layer)
            elif layer.type == "objectgroup" and self._counts(lineage):
                self.with_objects.append(lineage)
            elif layer.type == "objectgroup":
                self._ignore(
                    f"the hidden layers of objects, which --layer NAME={SHOW} reads", layer
                )
            elif layer.type not in ("tilelayer", "group"):
                self._ignore("the layers of images", layer)
            elif not self._counts(lineage):
                self.hidden.append(layer.name)
            elif layer.type == "tilelayer":
                x, y = offset_of(lineage)
                if 2 * abs(x) > self._map.tilewidth or 2 * abs(y) > self._map.tileheight:
                    self._ignore("the offset, so that tiles stay in their own cells, of", layer)
                terrains = (each for each in chosen if each not in (None, SHOW, HIDE))
                yield TileLayer(lineage, next(terrains, None))

    def _counts(self, lineage: Sequence[Layer]) -> bool:
        """The nearest layer or group that is chosen or hidden decides."""
        for layer in lineage:
            if choice := self._choices.get(id_of(layer.name)):
                return choice != HIDE
            if not _is_visible(layer):
                return False
        return True

    def _ignore(self, what: str, layer: Layer) -> None:
        self.ignored.setdefault(what, []).append(layer.name)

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
        grid = numbers.reshape(area.height, area.width)
        return Patch(area, grid & np.uint32(WITHOUT_FLIPS), grid & np.uint32(TURNED) > 0)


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

"""The objects of a map, each with all that it takes from its template, tile and class."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from battleforge.core.errors import FileFormatError
from battleforge.core.text.words import shown
from battleforge.files.importing.tiled.layers import WITHOUT_FLIPS, Layers, offset_of
from battleforge.files.importing.tiled.models import Layer, MapObject, Tile, Tileset
from battleforge.files.importing.tiled.objects.shapes import Shape
from battleforge.files.importing.tiled.orientations import Orthogonal
from battleforge.files.importing.tiled.project import Properties
from battleforge.files.importing.tiled.reading import SAVE_AGAIN, read_template
from battleforge.files.importing.tiled.terrain import Legend
from battleforge.files.importing.tiled.tilesets import Tilesets


@dataclass(frozen=True, eq=False)
class Marker:
    id: int
    name: str
    kind: str  # its class
    properties: Properties
    lineage: Sequence[Layer]  # its layer, and then each group that holds that
    shape: Shape

    def __str__(self) -> str:
        return _called(self.id, self.name or self.kind, self.lineage[0])


def _called(number: object, name: object, layer: Layer) -> str:
    words = ("object", f"{number}" * bool(number), f"({shown(name)})" * bool(name))
    return f"{' '.join(filter(None, words))} on the layer {shown(layer.name)}"


class Markers:
    """What cannot be read goes into `notes`, since a map with such decoration is still a map."""

    def __init__(
        self, layers: Layers, legend: Legend, orientation: Orthogonal, notes: list[str]
    ) -> None:
        self._layers, self._legend, self._orientation = layers, legend, orientation
        self._template = cache(partial(_template, legend.path))
        self._notes = notes

    def __iter__(self) -> Iterator[Marker]:
        failures: dict[str, list[str]] = {}
        for lineage in self._layers.with_objects:
            for data in lineage[0].objects:
                try:
                    yield from self._marker(data, lineage)
                except FileFormatError as error:
                    keys = data if isinstance(data, dict) else {}
                    called = _called(keys.get("id"), keys.get("name"), lineage[0])
                    failures.setdefault(str(error), []).append(called)
        if any(self._layers.with_objects) and (errors := self._legend.tilesets.errors):
            self._notes.append(f"Objects may lack the class of their tile: {errors[0]}")
        for problem, (first, *others) in failures.items():
            more = f", and {len(others)} more" * bool(others)
            self._notes.append(f"Left out {first}{more}: {problem}")

    def _marker(self, data: object, lineage: Sequence[Layer]) -> Iterator[Marker]:
        try:
            own = drawn = MapObject.from_data(data, "it is damaged")
        except FileFormatError as error:
            raise FileFormatError(f"{error} {SAVE_AGAIN}") from None
        usual, tilesets = MapObject(), self._legend.tilesets
        if own.template:
            usual, its_tilesets = self._template(own.template)
            drawn = usual.model_copy(update={k: getattr(own, k) for k in own.model_fields_set})
            tilesets = tilesets if own.gid else its_tilesets
        if drawn.text is not None:  # a label
            return
        if not drawn.visible:
            raise FileFormatError("it is hidden. Show it in Tiled if it should count.")
        tile, tileset = Tile(id=0), Tileset()
        with suppress(FileFormatError):  # it may say all that it needs to without its tile
            tile, tileset, _ = tilesets.entry(drawn.gid & WITHOUT_FLIPS)
        kind = own.kind or usual.kind or tile.kind
        properties = self._legend.types.properties(kind, tile, usual, own)
        # Tiles stay in their own cells, so an offset counts only beyond that of the ground.
        (x, y), ground = offset_of(lineage), offset_of(self._layers.read[0].lineage)
        shape = Shape(drawn, tileset, (x - ground[0], y - ground[1]), self._orientation)
        yield Marker(own.id, drawn.name.strip(), kind.strip(), properties, lineage, shape)


def _template(map_path: Path, reference: str) -> tuple[MapObject, Tilesets]:
    template, path = read_template(reference, map_path)
    return template.object, Tilesets(template.as_map(), path)

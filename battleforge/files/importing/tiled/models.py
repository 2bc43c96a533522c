"""The parts of a Tiled map that bear on terrain, under the names of its JSON format."""

from typing import Annotated, Any

from pydantic import AllowInfNan, ConfigDict, Field

from battleforge.core.models import Table

Count = Annotated[int, Field(ge=0, lt=2**31)]
Place = Annotated[int, Field(gt=-(2**31), lt=2**31)]
Pixels = Annotated[float, AllowInfNan(False)]


class Part(Table):
    model_config = ConfigDict(extra="ignore")


class Property(Part):
    name: str = ""
    value: Any = ""


class Tile(Part):
    id: Count
    type: str = ""  # Tiled 1.9 alone called it `class`
    class_: Annotated[str, Field(alias="class")] = ""
    properties: tuple[Property, ...] = ()


class Tileset(Part):
    firstgid: Count = 0  # the number of its first tile in the map's data
    source: str = ""  # the file that holds the rest, if it has its own
    tiles: tuple[Tile, ...] = ()


class Chunk(Part):
    x: Place = 0
    y: Place = 0
    width: Count = 0
    height: Count = 0
    data: Any = None  # numbers, or the text that holds them


class Layer(Chunk):
    type: str
    name: str = ""
    visible: bool = True
    opacity: float = 1
    offsetx: Pixels = 0
    offsety: Pixels = 0
    encoding: str = "csv"
    compression: str = ""
    chunks: tuple[Chunk, ...] | None = None  # in an infinite map
    layers: tuple["Layer", ...] = ()  # of a group, from the bottom up


class Map(Part):
    width: Count = 0
    height: Count = 0
    tilewidth: Count = 0
    tileheight: Count = 0
    infinite: bool = False
    layers: tuple[Layer, ...] = ()
    tilesets: tuple[Tileset, ...] = ()

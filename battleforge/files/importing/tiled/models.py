"""The parts of a Tiled map that bear on a scenario, under the names of its JSON format."""

from typing import Annotated, Any, Literal

from pydantic import AliasChoices, AllowInfNan, BeforeValidator, ConfigDict, Field

from battleforge.core.model.file_model import FileModel

Count = Annotated[int, Field(ge=0, lt=2**31)]
Place = Annotated[int, Field(gt=-(2**31), lt=2**31)]
Pixels = Annotated[float, AllowInfNan(False), Field(gt=-(2**53), lt=2**53)]


class Part(FileModel):
    model_config = ConfigDict(extra="ignore")


class Property(Part):
    name: str = ""
    type: str = ""
    propertytype: Annotated[  # the name of its enum, if it has one
        str, Field(validation_alias=AliasChoices("propertytype", "propertyType"))
    ] = ""
    value: Any = ""


def _listed_properties(found: object) -> object:
    """Before Tiled 1.2, JSON held them by name."""
    return [{"name": k, "value": v} for k, v in found.items()] if isinstance(found, dict) else found


class Described(Part):
    """What may have a class and properties."""

    class_: Annotated[str, Field(alias="class")] = ""
    properties: Annotated[tuple[Property, ...], BeforeValidator(_listed_properties)] = ()

    @property
    def kind(self) -> str:
        return self.class_


class Typed(Described):
    type: str = ""  # Tiled 1.9 alone called it `class`

    @property
    def kind(self) -> str:
        return self.type or self.class_


class Tile(Typed):
    id: Count
    imagewidth: Count = 0  # in a collection of images
    imageheight: Count = 0
    width: Count = 0  # of the part of that image that it takes
    height: Count = 0


class Colour(Described):
    name: str = ""


class WangTile(Part):
    tileid: Count = 0
    wangid: tuple[Count, ...] = ()  # a colour for each edge and corner, from 1


class WangSet(Part):
    """Tiled's editor calls it a terrain set."""

    type: str = ""
    colors: tuple[Colour, ...] = ()
    wangtiles: tuple[WangTile, ...] = ()


class Offset(Part):
    x: Place = 0
    y: Place = 0


class Tileset(Part):
    firstgid: Count = 0  # the number of its first tile in the map's data
    source: str = ""  # the file that holds the rest, if it has its own
    tilewidth: Count = 0
    tileheight: Count = 0
    tilerendersize: str = "tile"
    objectalignment: str = "unspecified"
    tileoffset: Offset = Offset()
    tiles: tuple[Tile, ...] = ()
    wangsets: tuple[WangSet, ...] = ()


class Corner(Part):
    x: Pixels = 0
    y: Pixels = 0


class MapObject(Corner, Typed):
    """A point is one with no size."""

    id: Count = 0
    name: str = ""
    template: str = ""  # the file that gives whatever this leaves out
    gid: Annotated[int, Field(ge=0)] = 0  # the tile that is its picture
    width: Pixels = 0
    height: Pixels = 0
    rotation: Pixels = 0  # in degrees
    visible: bool = True
    ellipse: bool = False
    polygon: tuple[Corner, ...] = ()
    polyline: tuple[Corner, ...] = ()
    text: Any = None


class Chunk(Part):
    x: Place = 0
    y: Place = 0
    width: Count = 0
    height: Count = 0
    data: Any = None  # numbers, or the text that holds them


class Layer(Chunk, Described):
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
    objects: tuple[Any, ...] = ()  # each is checked alone, so that a damaged one stops nothing


class Map(Described):
    orientation: Literal["orthogonal", "isometric", "staggered", "hexagonal"] = "orthogonal"
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    hexsidelength: Count = 0
    width: Count = 0
    height: Count = 0
    tilewidth: Count = 0
    tileheight: Count = 0
    infinite: bool = False
    layers: tuple[Layer, ...] = ()
    tilesets: tuple[Tileset, ...] = ()


class Template(Part):
    object: MapObject
    tileset: Tileset = Tileset()

    def as_map(self) -> Map:
        return Map(tilesets=(self.tileset,))


class CustomType(Part):
    """A class, with `members`, or an enum, with `values`."""

    name: str = ""
    members: tuple[Property, ...] = ()
    values: tuple[str, ...] = ()
    is_flags: Annotated[bool, Field(alias="valuesAsFlags")] = False


class Project(Part):
    types: Annotated[tuple[CustomType, ...], Field(alias="propertyTypes")] = ()

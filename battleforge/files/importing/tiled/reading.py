"""Opening a map, a tileset or a template, in Tiled's XML or its JSON."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from battleforge.core.errors import FileFormatError
from battleforge.core.model.file_model import Data
from battleforge.core.text.syntax import MAX_NESTING, too_deep, top_table
from battleforge.core.text.words import listed, shown
from battleforge.files.disk import entities_refused, is_file, read_text
from battleforge.files.importing.tiled.models import Map, Part, Project, Template, Tileset
from battleforge.files.importing.tiled.orientations import ORIENTATIONS

P = TypeVar("P", bound=Part)

SAVE_AGAIN = "Open it in Tiled and save it again."
_BUILT_IN = (":/", "qrc:/")  # inside Tiled itself, as the tiles for automapping are
_LAYER_TYPES = {
    "layer": "tilelayer",
    **{tag: tag for tag in ("group", "objectgroup", "imagelayer")},
}


def read_map(path: Path) -> Map:
    data = _data(path, "map", _map)
    if "format" in data:
        raise FileFormatError(f"{path} is a BattleForge file already. Open it with bf.load.")
    if "layers" not in data:
        raise FileFormatError(f"{path} is not a Tiled map: it has no layers. Name a map's file.")
    if (orientation := str(data.get("orientation", "orthogonal"))) not in ORIENTATIONS:
        raise FileFormatError(
            f"{path} has the orientation {shown(orientation)}. In Tiled, under Map > Map "
            f"Properties, set it to {listed(ORIENTATIONS, 'or')}."
        )
    return _checked(Map, data, path)


def read_tileset(reference: Tileset, map_path: Path) -> Tileset:
    if not reference.source or reference.source.startswith(_BUILT_IN):
        return reference
    path = map_path.parent / reference.source.replace("\\", "/")
    if not is_file(path):
        raise FileFormatError(
            f"{map_path} takes tiles from {reference.source}, but there is no file {path}. "
            "Put it there, or give each of its tiles a terrain with --terrain."
        )
    return _checked(Tileset, _data(path, "tileset", _tileset), path)


def read_template(reference: str, map_path: Path) -> tuple[Template, Path]:
    path = map_path.parent / reference.replace("\\", "/")
    if not is_file(path):
        raise FileFormatError(
            f"it is made from the template {reference}, but there is no file {path}. Put it "
            "there, or use Detach on the object in Tiled."
        )
    return _checked(Template, _data(path, "template", _template), path), path


def read_project(path: Path) -> Project:
    return _checked(Project, top_table(read_text(path), str(path), is_json=True), path)


def _checked(model: type[P], data: Data, path: Path) -> P:
    try:
        return model.from_data(data, str(path))
    except FileFormatError as error:
        raise FileFormatError(f"{error}\n{SAVE_AGAIN}") from None


def _data(path: Path, tag: str, from_xml: Callable[[Element], Data]) -> Data:
    text = read_text(path).lstrip()
    if not text:
        raise FileFormatError(f"{path} is empty. Save the {tag} from Tiled again.")
    if not text.startswith("<"):
        return top_table(text, str(path), is_json=True)
    try:
        root = ElementTree.fromstring(text)
    except DefusedXmlException:
        raise entities_refused(path) from None
    except ParseError as error:
        raise FileFormatError(f"{path} is not valid XML: {error}. {SAVE_AGAIN}") from None
    if root.tag != tag:
        raise FileFormatError(f"{path} is not a Tiled {tag}: it holds a <{root.tag}>.")
    groups = [root]
    for _ in range(MAX_NESTING // 2):  # in JSON, a group takes two levels
        groups = [inner for group in groups for inner in group.iterfind("group")]
    if groups:
        raise too_deep(str(path))
    return from_xml(root)


def _map(root: Element) -> Data:
    tilesets = [_tileset(each) for each in root.iterfind("tileset")]
    return _described(root) | {"layers": _layers(root), "tilesets": tilesets}


def _described(element: Element) -> Data:
    found = element.iterfind("properties/property")
    return {**element.attrib, "properties": [{"value": _value(e), **e.attrib} for e in found]}


def _value(element: Element) -> object:
    """Of a property without that attribute: several lines, or the members of a class."""
    if element.get("type") != "class":
        return element.text or ""
    members = element.iterfind("properties/property")
    return {each.get("name", ""): each.get("value", each.text or "") for each in members}


def _template(root: Element) -> Data:
    readers = {"object": _object, "tileset": _tileset}
    return {each.tag: readers[each.tag](each) for each in root if each.tag in readers}


def _object(element: Element) -> Data:
    data = _described(element)
    for shape in element:
        if shape.tag in ("polygon", "polyline"):
            corners = (each.partition(",") for each in shape.get("points", "").split())
            data[shape.tag] = [{"x": x, "y": y} for x, _, y in corners]
        elif shape.tag in ("ellipse", "text"):
            data[shape.tag] = True
    return data


def _tileset(element: Element) -> Data:
    return {
        **element.attrib,
        "tileoffset": next((each.attrib for each in element.iterfind("tileoffset")), {}),
        "tiles": [_tile(each) for each in element.iterfind("tile")],
        "wangsets": [_wang_set(each) for each in element.iterfind("wangsets/wangset")],
    }


def _tile(element: Element) -> Data:
    sides = ((side, image) for image in element.iterfind("image") for side in ("width", "height"))
    return _described(element) | {f"image{side}": image.get(side, 0) for side, image in sides}


def _wang_set(element: Element) -> Data:
    colours = [_described(each) for each in element.iterfind("wangcolor")]
    # Before Tiled 1.5, a set had no such colours, and its tiles were marked in another way.
    marked = element.iterfind("wangtile") if colours else ()
    tiles = [{**each.attrib, "wangid": each.get("wangid", "0").split(",")} for each in marked]
    return {**element.attrib, "colors": colours, "wangtiles": tiles}


def _layers(parent: Element) -> list[Data]:
    return [
        _described(each)
        | {"type": _LAYER_TYPES[each.tag], "layers": _layers(each)}
        | {"objects": [*map(_object, each.iterfind("object"))]}
        | _content(each)
        for each in parent
        if each.tag in _LAYER_TYPES
    ]


def _content(layer: Element) -> Data:
    data = layer.find("data")
    if data is None:
        return {}

    def numbers(element: Element) -> object:
        if "encoding" in data.attrib:
            return element.text or ""
        return ",".join(tile.get("gid", "0") for tile in element.iterfind("tile"))

    chunks = [{**chunk.attrib, "data": numbers(chunk)} for chunk in data.iterfind("chunk")]
    return {**data.attrib, "data": numbers(data), "chunks": chunks or None}

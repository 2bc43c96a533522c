"""Tiled maps for the tests, in every way that Tiled can store one."""

import base64
import gzip
import json
import struct
import zlib
from pathlib import Path

import zstandard

PACKERS = {
    "base64": bytes,
    "zlib": zlib.compress,
    "gzip": gzip.compress,
    "zstd": zstandard.compress,
}
# Tile 5 has no terrain, and tile 4's property comes before its class.
TILES_XML = """<tile id="0" type="open"/><tile id="1" class="Forest"/>
<tile id="2"><properties><property name="terrain" value="water"/></properties></tile>
<tile id="3" type="open"><properties><property name="Terrain" value="rough"/></properties></tile>
<tile id="4" type="flower"/>"""
TILES_JSON = [
    {"id": 0, "type": "open"},
    {"id": 1, "class": "Forest"},
    {"id": 2, "properties": [{"name": "terrain", "type": "string", "value": "water"}]},
    {"id": 3, "type": "open", "properties": [{"name": "Terrain", "value": "rough"}]},
    {"id": 4, "type": "flower"},
]


def packed(numbers, storage):
    content = struct.pack(f"<{len(numbers)}I", *numbers)
    return base64.b64encode(PACKERS[storage](content)).decode()


def _storage(storage):
    if storage in PACKERS:
        return {"encoding": "base64"} | ({} if storage == "base64" else {"compression": storage})
    return {"encoding": "csv"} if storage == "csv" else {}


def _attributes(values):
    return "".join(f' {name}="{value}"' for name, value in values.items())


def _xml_numbers(rows, storage):
    if storage == "xml":
        return "".join(f'<tile gid="{n}"/>' if n else "<tile/>" for row in rows for n in row)
    if storage == "csv":
        return "\n" + ",\n".join(",".join(map(str, row)) for row in rows) + "\n"
    return f"\n   {packed([n for row in rows for n in row], storage)}\n  "


def _size(rows):
    return {"width": len(rows[0]), "height": len(rows)}


def xml_layer(rows, storage="csv", **attributes):
    """`rows` may be a dict of chunks, by their corners."""
    if isinstance(rows, dict):
        data = "".join(
            f"<chunk{_attributes({'x': x, 'y': y} | _size(part))}>"
            f"{_xml_numbers(part, storage)}</chunk>"
            for (x, y), part in rows.items()
        )
    else:
        data, attributes = _xml_numbers(rows, storage), _size(rows) | attributes
    return (
        f"<layer{_attributes({'name': 'ground'} | attributes)}>"
        f"<data{_attributes(_storage(storage))}>{data}</data></layer>"
    )


def tmx(*layers, size=(4, 2), tilesets=f'<tileset firstgid="1">{TILES_XML}</tileset>', **more):
    width, height = size
    keys = {"orientation": "orthogonal", "width": width, "height": height}
    keys |= {"tilewidth": 16, "tileheight": 16, **more}
    text = f"<map{_attributes(keys)}>{tilesets}{''.join(layers)}</map>"
    Path("map.tmx").write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n')
    return "map.tmx"


def json_layer(rows, storage="csv", **keys):
    def part(rows):
        numbers = [n for row in rows for n in row]
        return _size(rows) | {"data": numbers if storage == "csv" else packed(numbers, storage)}

    if isinstance(rows, dict):
        content = {"chunks": [{"x": x, "y": y} | part(each) for (x, y), each in rows.items()]}
    else:
        content = part(rows)
    return {"type": "tilelayer", "name": "ground", **_storage(storage), **content, **keys}


def tmj(*layers, size=(4, 2), **more):
    data = {"orientation": "orthogonal", "width": size[0], "height": size[1], "layers": layers}
    data |= {"tilesets": [{"firstgid": 1, "tiles": TILES_JSON}], **more}
    Path("map.tmj").write_text(json.dumps(data))
    return "map.tmj"

"""Maps in every orientation, with objects placed by the way that Tiled draws them."""

from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from tests.files.importing.tiled.maps import tmx, xml_layer


class Layout(NamedTuple):
    orientation: str = "orthogonal"
    axis: str = "y"
    index: str = "odd"

    def __str__(self):
        return "-".join(self)

    @property
    def size(self):
        hexes = {"x": (32, 28), "y": (28, 32)}[self.axis]
        return {"orthogonal": (32, 32), "hexagonal": hexes}.get(self.orientation, (64, 32))

    def middle(self, x, y):
        """Of a cell, in the coordinates of objects."""
        if self.orientation in ("orthogonal", "isometric"):
            return 32 * x + 16, 32 * y + 16
        (width, height), part = self.size, 0.75 if self.orientation == "hexagonal" else 0.5
        moved = ((x if self.axis == "x" else y) % 2 == (self.index == "odd")) / 2
        x, y = (x * part, y + moved) if self.axis == "x" else (x + moved, y * part)
        return (x + 0.5) * width, (y + 0.5) * height

    def are_neighbours(self, one, other):
        (x0, y0), (x1, y1) = self.middle(*one), self.middle(*other)
        reach = 36 if self.orientation == "staggered" else 33
        is_over_a_corner = self.orientation == "staggered" and x0 == x1
        return 0 < abs(complex(x1 - x0, y1 - y0)) < reach and not is_over_a_corner

    def point(self, cell, kind="", name="", **more):
        x, y = self.middle(*cell)
        return thing("<point/>", x=x, y=y, type=kind, name=name, **more)

    def box(self, first, last, kind="", name="", **more):
        """A rectangle that just holds the middles of these cells."""
        cells = [(x, y) for x in range(first[0], last[0] + 1) for y in range(first[1], last[1] + 1)]
        xs, ys = zip(*(self.middle(*cell) for cell in cells), strict=True)
        size = {"width": max(xs) - min(xs) + 8, "height": max(ys) - min(ys) + 8}
        return thing(x=min(xs) - 4, y=min(ys) - 4, type=kind, name=name, **size, **more)

    def map(self, ground, *layers, **more):
        """`ground` is rows of tile numbers, or chunks of them."""
        keys = {"orientation": self.orientation, "staggeraxis": self.axis}
        keys |= {"staggerindex": self.index, "tilewidth": self.size[0], "tileheight": self.size[1]}
        size = (30, 30) if isinstance(ground, dict) else (len(ground[0]), len(ground))
        return tmx(xml_layer(ground), *layers, size=size, hexsidelength=16, **keys, **more)


SQUARES = Layout()
LAYOUTS = [
    SQUARES,
    Layout("isometric"),
    *(Layout(o, a, i) for o in ("hexagonal", "staggered") for a in "xy" for i in ("odd", "even")),
]


def properties(values):
    def line(name, value):
        kind = {int: "int", bool: "bool", tuple: "object"}.get(type(value), "string")
        text = value[0] if kind == "object" else str(value).lower() if kind == "bool" else value
        return f'<property name="{name}" type="{kind}" value={quoteattr(str(text))}/>'

    return f"<properties>{''.join(line(*each) for each in values.items())}</properties>"


def _element(tag, inside, has, attributes):
    keys = "".join(f" {key}={quoteattr(str(v))}" for key, v in attributes.items() if v != "")
    return f"<{tag}{keys}>{properties(has) if has else ''}{inside}</{tag}>\n"


def thing(inside="", has=None, **attributes):
    """In `has`, a tuple is a reference to an object."""
    return _element("object", inside, has, attributes)


def objects(name, *things, has=None, tag="objectgroup", **attributes):
    return _element(tag, "".join(things), has, {"name": name} | attributes)

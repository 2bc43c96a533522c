"""A picture as plain shapes, in pixels from the top left. Colours are `#rrggbb` or `#rrggbbaa`."""

from dataclasses import dataclass
from typing import Literal, NamedTuple
from unicodedata import east_asian_width

Point = tuple[float, float]


class Style(NamedTuple):
    fill: str | None = None
    stroke: str | None = None
    line_width: float = 1


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    style: Style


class Circle(NamedTuple):
    x: float
    y: float
    radius: float
    style: Style


class Polygon(NamedTuple):
    points: tuple[Point, ...]
    style: Style


class Line(NamedTuple):
    points: tuple[Point, ...]
    style: Style


class Text(NamedTuple):
    """One line of text, centred vertically on `y`."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    align: Literal["left", "center", "right"] = "center"
    bold: bool = False


class Image(NamedTuple):
    """A square PNG, centred on a point."""

    x: float
    y: float
    size: float
    png: bytes


def text_width(text: str, size: float) -> float:
    """About how wide a line will be. It errs on the wide side, since the fonts differ."""

    def letter_width(letter: str) -> float:
        if letter in "mwMW" or east_asian_width(letter) in "WF":
            return 1.0
        return 0.36 if letter in " ,.:fijlrt" else 0.62

    return size * sum(map(letter_width, text))


Shape = Rect | Circle | Polygon | Line | Text | Image
Box = tuple[float, float, float, float]  # left, top, right, bottom


def extent(shape: Shape) -> Box:
    """A box that holds all of a shape, with room for its stroke and its smoothed edge."""
    points: tuple[Point, ...]
    match shape:
        case Text(x, y, text, size):
            # Any alignment fits, in any font.
            across, down = size * (len(text) + 1), size
            return x - across, y - down, x + across, y + down
        case Image(x, y, size):
            points, reach = ((x, y),), size / 2
        case Circle(x, y, radius, style):
            points, reach = ((x, y),), radius + style.line_width / 2
        case Rect(x, y, width, height, style):
            points, reach = ((x, y), (x + width, y + height)), style.line_width / 2
        case Polygon() | Line():
            points, reach = shape.points, shape.style.line_width / 2
    (xs, ys), reach = zip(*points, strict=True), reach + 1
    return min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    shapes: tuple[Shape, ...]

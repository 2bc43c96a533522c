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


def text_width(text: str, size: float) -> float:
    """About how wide a line will be. It errs on the wide side, since the fonts differ."""

    def letter_width(letter: str) -> float:
        if letter in "mwMW" or east_asian_width(letter) in "WF":
            return 1.0
        return 0.36 if letter in " ,.:fijlrt" else 0.62

    return size * sum(map(letter_width, text))


Shape = Rect | Circle | Polygon | Line | Text


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    shapes: tuple[Shape, ...]

"""Figures made of shapes, and text that must fit a space."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import starmap
from typing import NamedTuple

from battleforge.core.drawing.shapes import (
    Circle,
    Image,
    Line,
    Point,
    Polygon,
    Rect,
    Shape,
    Style,
    Text,
    text_width,
)


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height

    def grown(self, by: float) -> "Area":
        return Area(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)


def rounded(area: Area, radius: float, style: Style) -> Polygon:
    left, top, right, bottom = area.x, area.y, area.x + area.width, area.y + area.height
    radius = min(radius, area.width / 2, area.height / 2)
    centres = (
        (right - radius, bottom - radius),
        (left + radius, bottom - radius),
        (left + radius, top + radius),
        (right - radius, top + radius),
    )
    turns = [
        (at, (corner + step / 3) / 4) for corner, at in enumerate(centres) for step in range(4)
    ]
    return Polygon(tuple(_on_circle(at, radius, turn) for at, turn in turns), style)


def _on_circle(centre: Point, radius: float, turn: float) -> Point:
    angle = turn * math.tau
    return centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)


def _points(text: str) -> tuple[Point, ...]:
    return tuple((float(x), float(y)) for x, y in (each.split(",") for each in text.split()))


def outline(fill: str, points: str) -> Polygon:
    """A filled polygon from "x,y x,y" and so on."""
    return Polygon(_points(points), Style(fill))


def symmetric(fill: str, points: str) -> Polygon:
    """A filled polygon from its right half, top to bottom."""
    half = _points(points)
    return Polygon((*half, *((-x, y) for x, y in reversed(half))), Style(fill))


def stroke(colour: str, width: float, points: str) -> Line:
    return Line(_points(points), Style(None, colour, width))


def disc(fill: str, x: float, y: float, radius: float) -> Circle:
    return Circle(x, y, radius, Style(fill))


def _mapped(shapes: Iterable[Shape], move: Callable[[float, float], Point]) -> Iterator[Shape]:
    for shape in shapes:
        if isinstance(shape, Polygon | Line):
            yield shape._replace(points=tuple(starmap(move, shape.points)))
        else:
            x, y = move(shape.x, shape.y)
            yield shape._replace(x=x, y=y)


def turned(degrees: float, *shapes: Shape) -> tuple[Shape, ...]:
    """Polygons, lines and circles, clockwise about their origin."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return tuple(_mapped(shapes, lambda x, y: (x * cos - y * sin, x * sin + y * cos)))


def paired(*shapes: Shape) -> tuple[Shape, ...]:
    """Polygons, lines and circles, and their mirror images to the other side of the origin."""
    return (*shapes, *_mapped(shapes, lambda x, y: (-x, y)))


def placed(shapes: Iterable[Shape], x: float, y: float, scale: float = 1) -> Iterator[Shape]:
    """Shapes scaled about their origin, which is then put at a point."""

    def styled(style: Style) -> Style:
        return style._replace(line_width=style.line_width * scale)

    for shape in shapes:
        if isinstance(shape, Polygon | Line):
            points = tuple((x + scale * px, y + scale * py) for px, py in shape.points)
            yield type(shape)(points, styled(shape.style))
            continue
        at = x + scale * shape.x, y + scale * shape.y
        match shape:
            case Rect(_, _, width, height, style):
                yield Rect(*at, width * scale, height * scale, styled(style))
            case Circle(_, _, radius, style):
                yield Circle(*at, radius * scale, styled(style))
            case Text() | Image():
                yield shape._replace(x=at[0], y=at[1], size=shape.size * scale)


def fitted(text: str, size: float, width: float) -> str:
    """On one line, and cut short if it is too wide."""
    whole = " ".join(text.split())
    kept = whole[: int(width / (0.3 * size))]
    while kept and text_width(kept if kept == whole else f"{kept}…", size) > width:
        kept = kept[:-1]
    return kept if kept == whole else f"{kept.rstrip()}…"


def wrapped(paragraphs: Iterable[str], size: float, width: float, most_lines: int) -> list[str]:
    lines: list[str] = []
    for paragraph in paragraphs:
        for position, word in enumerate(paragraph.split()):
            if position and text_width(f"{lines[-1]} {word}", size) <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [f"{lines[most_lines - 1]}…"]
    return [fitted(line, size, width) for line in lines]

"""Paints shapes as SVG, which is quick to make and prints sharply."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape

from battleforge.core.drawing import shapes
from battleforge.core.drawing.shapes import (
    Picture,
    Shape,
    Style,
)
from battleforge.core.text.words import printable

_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_FONT = "Liberation Sans, Arial, sans-serif"


def svg(picture: Picture) -> str:
    return framed(picture, map(element, picture.shapes))


def framed(picture: Picture, elements: Iterable[str]) -> str:
    """An SVG of a picture's size."""
    width, height = picture.width, picture.height
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{_FONT}" stroke-linejoin="round" '
        f'stroke-linecap="round">{"".join(elements)}</svg>'
    )


def element(shape: Shape) -> str:
    match shape:
        case shapes.Text(x, y, text, size, colour, align, bold):
            place = _numbers(x=x, y=y + 0.35 * size)  # from the middle to the baseline
            look = f'font-size="{size:g}" fill="{colour}" text-anchor="{_ANCHORS[align]}"'
            look += ' font-weight="bold"' * bold
            return f"<text {place} {look}>{escape(printable(text))}</text>"
        case shapes.Image(x, y, size, png):
            place = _numbers(x=x - size / 2, y=y - size / 2, width=size, height=size)
            return f'<image {place} href="data:image/png;base64,{b64encode(png).decode()}"/>'
        case shapes.Rect(x, y, width, height, style):
            return f"<rect {_numbers(x=x, y=y, width=width, height=height)} {_paint(style)}/>"
        case shapes.Circle(x, y, radius, style):
            return f"<circle {_numbers(cx=x, cy=y, r=radius)} {_paint(style)}/>"
        case shapes.Polygon(points, style) | shapes.Line(points, style):
            tag = "polygon" if isinstance(shape, shapes.Polygon) else "polyline"
            corners = " ".join(f"{round(x, 1):g},{round(y, 1):g}" for x, y in points)
            return f'<{tag} points="{corners}" {_paint(style)}/>'


def _numbers(**values: float) -> str:
    return " ".join(f'{name}="{round(value, 1):g}"' for name, value in values.items())


def _paint(style: Style) -> str:
    stroke = f' stroke="{style.stroke}" stroke-width="{style.line_width:.3g}"'
    return f'fill="{style.fill or "none"}"{stroke if style.stroke else ""}'

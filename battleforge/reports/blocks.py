"""The parts that a report is made of."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from battleforge.core import painter
from battleforge.core.shapes import Picture

PIXELS_PER_INCH = 96


@dataclass(frozen=True)
class Image:
    png: bytes
    width: int
    alt: str

    @property
    def uri(self) -> str:
        return f"data:image/png;base64,{b64encode(self.png).decode()}"


@dataclass(frozen=True)
class Table:
    """A DataFrame of text. With a `fold`, it is tucked away under that heading."""

    rows: pd.DataFrame
    fold: str = ""


Block = str | Table | list[Image]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


def chart(draw: Callable[..., Axes], *arguments: object, size: tuple[float, float]) -> Image:
    figure = Figure(figsize=size, layout="constrained")
    ax = draw(*arguments, ax=figure.add_subplot())
    png = painter.figure_png(figure, PIXELS_PER_INCH)
    return Image(png, round(size[0] * PIXELS_PER_INCH), ax.get_title())


def still(picture: Picture, alt: str) -> Image:
    return Image(painter.png(picture), picture.width, alt)

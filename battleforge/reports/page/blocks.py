"""The parts that a report is made of."""

import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from io import StringIO
from typing import Any, NamedTuple

import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from battleforge.analysis.results.study_table import readable
from battleforge.analysis.results.summary_text import metric_label
from battleforge.analysis.running.waiting import meanwhile
from battleforge.core.collector import collector_paused
from battleforge.core.drawing.shapes import Picture
from battleforge.core.drawing.svg import svg
from battleforge.reports.plots import narrow
from battleforge.reports.plots.dark import with_dark_style

PIXELS_PER_INCH = 96
PAIRED_PIXELS = 460  # the widest chart of which two fit side by side
LEAST_SCALE = 0.65
HALF_PAGE, HALF_PAGE_PIXELS = 4.7, 420  # inches as asked for, and pixels as shown


def data_uri(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


@dataclass(frozen=True)
class Image:
    svg: bytes
    width: int
    alt: str
    narrow_svg: bytes = b""  # for a phone
    least_width: int = 0  # on a narrower screen, it scrolls

    @property
    def image(self) -> "Image":
        """As a `Chart` has."""
        return self

    @property
    def uri(self) -> str:
        return data_uri("image/svg+xml", self.svg)

    @property
    def narrow_uri(self) -> str:
        return data_uri("image/svg+xml", self.narrow_svg)


class Chart:
    def __init__(self, draw: Callable[[], Image]) -> None:
        self._draw = draw

    @cached_property
    def image(self) -> Image:
        return self._draw()


class Judged(NamedTuple):
    """A cell with a verdict before its figure."""

    verdict: str
    figure: str


@dataclass(frozen=True, eq=False)
class TableBlock:
    """A DataFrame of text. With a `fold`, it is tucked away under that heading."""

    rows: pd.DataFrame
    fold: str = ""
    data: pd.DataFrame | None = None  # the numbers behind the text, to export in its place
    name: str = ""  # of the export; by default, the section's title
    heading: str = ""


@dataclass(frozen=True)
class Formulas:
    heading: str
    formulas: Sequence[tuple[str, str, str]]  # the name of each, what it is for, and its text


@dataclass(frozen=True)
class Frame:
    svg: str
    caption: str


@dataclass(frozen=True)
class Replay:
    """A match to step through. The frames' pictures are made of the shared `parts`."""

    name: str
    parts: str
    frames: Sequence[Frame]


Block = str | TableBlock | Formulas | Replay | Sequence[Image | Chart]


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    blocks: Sequence[Block] = ()  # none if it needs more matches than the report has


def chart(draw: Callable[..., Axes], *arguments: object, size: tuple[float, float]) -> Chart:
    """It is drawn while the simulator plays, or else when the page is written."""
    waiting = Chart(partial(_drawn, draw, arguments, size))
    meanwhile(lambda: waiting.image)
    return waiting


@collector_paused()
@rc_context({"axes.titley": 1})  # nothing is above the plot, so there is no need to measure that
def _drawn(
    draw: Callable[..., Axes], arguments: Sequence[object], size: tuple[float, float]
) -> Image:
    """A wide one is drawn again for a phone. A small one is drawn only so, and enlarged."""
    figure = Figure(figsize=size, layout="constrained")
    canvas = FigureCanvasSVG(figure)
    ax = draw(*arguments, ax=figure.add_subplot())
    title, width = ax.get_title(), round(size[0] * PIXELS_PER_INCH)
    if PAIRED_PIXELS < width < 1.2 * PAIRED_PIXELS:
        width = PAIRED_PIXELS
    if size[0] <= narrow.WIDTH:
        return Image(_printed(canvas), width, title)
    wide = _printed(canvas) if size[0] > HALF_PAGE else None
    narrow.narrow(ax)
    small = _printed(canvas)
    return Image(wide, width, title, small) if wide else Image(small, HALF_PAGE_PIXELS, title)


def _printed(canvas: Any) -> bytes:
    output = StringIO()
    # The browser draws the text, so it has the letters that matplotlib's font lacks.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "report"}):
        # Unlike `savefig`, this draws the figure only once.
        canvas.print_svg(output, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return with_dark_style(re.sub(r"\n +", " ", output.getvalue())).encode()


def still_image(picture: Picture, alt: str, width: int | None = None) -> Image:
    return Image(svg(picture).encode(), width or picture.width, alt)


def scrollable(picture: Picture, alt: str, width: int) -> Image:
    """A still with figures on it. It scrolls before they get too small to read."""
    return replace(still_image(picture, alt, width), least_width=round(LEAST_SCALE * picture.width))


def in_words(table: pd.DataFrame, about: object = None) -> pd.DataFrame:
    """A table of text with its index as columns, and its metrics named for a reader."""
    rows = table.reset_index(drop=not any(table.index.names))
    if "metric" in rows:
        rows["metric"] = [metric_label(metric, about) for metric in rows["metric"]]
    return rows.rename(columns={"metric": "measure"})


def study_table(
    table: pd.DataFrame, fold: str = "", name: str = "", hide: Sequence[str] = ()
) -> TableBlock:
    rows = in_words(readable(table), table).drop(columns=list(hide), errors="ignore")
    return TableBlock(rows, fold, table, name)

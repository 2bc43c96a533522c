"""Paints shapes as a still picture. Import it late: matplotlib is slow to load."""

from io import BytesIO

from matplotlib import image, patches
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from battleforge.core.drawing.fonts import find_fonts
from battleforge.core.drawing.shapes import Circle, Image, Line, Picture, Polygon, Rect, Shape, Text

POINTS_PER_INCH = 72  # at this size one of matplotlib's points is one of the picture's pixels
DENSITY = 2  # sharp on dense screens


def png(picture: Picture) -> bytes:
    figure = Figure(figsize=(picture.width / POINTS_PER_INCH, picture.height / POINTS_PER_INCH))
    figure.set_layout_engine("none")
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, picture.width), ylim=(picture.height, 0))
    ax.set_axis_off()
    for order, shape in enumerate(picture.shapes):
        _paint(ax, shape, order)
    output = BytesIO()
    find_fonts(figure)
    figure.savefig(output, format="png", dpi=POINTS_PER_INCH * DENSITY, metadata={"Software": None})
    return output.getvalue()


def mimebundle(picture: Picture) -> tuple[dict[str, object], dict[str, object]]:
    """The data and metadata that show a picture in a notebook."""
    size = {"width": picture.width, "height": picture.height}
    return {"image/png": png(picture)}, {"image/png": size}


def _paint(ax: Axes, shape: Shape, order: int) -> None:
    patch: patches.Patch
    match shape:
        case Text():
            ax.text(
                shape.x,
                shape.y,
                shape.text,
                size=shape.size * 0.92,  # DejaVu is wider than a browser's sans-serif
                color=shape.colour,
                weight="bold" if shape.bold else "normal",
                ha=shape.align,
                va="center_baseline",
                parse_math=False,
                zorder=order,
            )
            return
        case Image(x, y, size):
            edges = x - size / 2, x + size / 2, y + size / 2, y - size / 2
            ax.imshow(image.imread(BytesIO(shape.png)), extent=edges, aspect="auto", zorder=order)
            return
        case Rect():
            patch = patches.Rectangle((shape.x, shape.y), shape.width, shape.height)
        case Circle():
            patch = patches.Circle((shape.x, shape.y), shape.radius)
        case Polygon() | Line():
            patch = patches.Polygon(shape.points, closed=isinstance(shape, Polygon))
    patch.set(
        facecolor=shape.style.fill or "none",
        edgecolor=shape.style.stroke or "none",
        linewidth=shape.style.line_width if shape.style.stroke else 0,
        joinstyle="round",
        capstyle="round",
        zorder=order,
    )
    ax.add_artist(patch)

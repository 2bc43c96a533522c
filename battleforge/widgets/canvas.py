"""A canvas that shows pictures, with the remedies for ipycanvas's traps in one place.

Those that must run in the browser are in `page.js` and `page.css`.
"""

import math
from collections.abc import Callable

from ipycanvas import Canvas, hold_canvas
from ipywidgets import Image as ImageWidget
from ipywidgets import Layout

from battleforge.core.drawing.shapes import (
    Box,
    Circle,
    Image,
    Line,
    Picture,
    Polygon,
    Rect,
    Shape,
    Style,
    Text,
)
from battleforge.widgets.parts import close_all, set_class
from battleforge.widgets.repaint import changed_boxes, overlaps

DENSITY = 2  # drawn at twice the size and halved by CSS, to stay sharp on dense screens
RESERVED_HEIGHT = 180  # pixels of a window's height that JupyterLab and a status line take
SMALLEST_SCALE = 0.5
FONT = "system-ui, -apple-system, 'Segoe UI', 'Liberation Sans', sans-serif"


class PictureCanvas(Canvas):  # type: ignore[misc]
    """Shows one picture at a time, and shows it again after a page reload."""

    def __init__(self, *, fits_window: bool = True) -> None:
        """Unless it `fits_window`, a style sheet must give it its size."""
        super().__init__(layout=Layout(flex="none", height="auto"))
        self._fits_window = fits_window
        self._images: dict[bytes, ImageWidget] = {}
        self.add_class("bf-canvas")
        self._picture: Picture | None = None
        self._settings: dict[str, object] = {}
        self.on_client_ready(self._paint)  # a page reload blanks the canvas

    def on_pointer(
        self, on_hover: Callable[[float, float], None], on_click: Callable[[float, float], None]
    ) -> None:
        """Both get a point in the picture. Leaving the canvas is a hover outside it."""
        self.on_mouse_move(lambda x, y: on_hover(x / DENSITY, y / DENSITY))
        self.on_mouse_down(lambda x, y: on_click(x / DENSITY, y / DENSITY))
        self.on_mouse_out(lambda x, y: on_hover(-1, -1))

    def on_release(self, on_release: Callable[[], None]) -> None:
        """The end of a drag. One that leaves the canvas sends no `mouse_up`, so it ends there."""
        self.add_class("bf-drags")
        self.on_mouse_up(lambda x, y: on_release())
        self.on_mouse_out(lambda x, y: on_release())

    def on_wheel(self, on_wheel: Callable[[float], None]) -> None:
        """Take the wheel from the page. It reports how far it turned, and not where."""
        self.add_class("bf-zooms")
        self.on_mouse_wheel(lambda _, pixels: on_wheel(pixels))

    def keep_escape(self, is_holding: object) -> None:
        """While there is something for Esc to cancel, that key does not leave the widget."""
        set_class(self, "bf-holding", is_holding)

    def show(self, picture: Picture) -> None:
        if picture == self._picture:
            return
        before, self._picture = self._picture, picture
        with self.hold_sync():
            self.width, self.height = picture.width * DENSITY, picture.height * DENSITY
        if self._fits_window:
            # In a small window it shrinks to stay in view, but not so far that it cannot be read.
            room = f"100vh - {RESERVED_HEIGHT}px - var(--bf-reserved, 0px)"
            fitted = f"({room}) * {picture.width / picture.height:.4f}"
            self.layout.width = f"min({fitted}, {picture.width}px)"
            self.layout.min_width = f"{picture.width * SMALLEST_SCALE:.0f}px"
        self._paint(None if before is None else changed_boxes(before, picture))

    def close(self) -> None:
        for image in getattr(self, "_images", {}).values():
            close_all(image)
        super().close()

    def _paint(self, only: list[Box] | None = None) -> None:
        """Paint the whole picture, or `only` inside some boxes."""
        if self._picture is None:
            return
        shapes = self._picture.shapes
        manager = self._canvas_manager
        # After a reload the browser has forgotten which canvas is selected, and would throw.
        manager._current_canvas = None
        self._settings.clear()
        try:
            with hold_canvas():
                self.set_transform(DENSITY, 0, 0, DENSITY, 0, 0)
                self.save()
                if only:
                    self._clip_to(only)
                    shapes = tuple(each for each in shapes if overlaps(each, only))
                self._set(line_join="round", line_cap="round", text_baseline="middle")
                for shape in shapes:
                    self._draw(shape)
                self.restore()
        finally:
            # An exception would leave batching on, with half a frame waiting in it.
            manager._caching, manager._commands_cache, manager._buffers_cache = False, [], []

    def _clip_to(self, boxes: list[Box]) -> None:
        self.begin_path()
        for left, top, right, bottom in boxes:
            self.rect(left, top, right - left, bottom - top)
        self.clip()

    def _set(self, **settings: object) -> None:
        for name, value in settings.items():
            if self._settings.get(name) != value:
                self._settings[name] = value
                setattr(self, name, value)

    def _draw(self, shape: Shape) -> None:
        match shape:
            case Text():
                font = f"{'bold ' if shape.bold else ''}{shape.size:.1f}px {FONT}"
                self._set(fill_style=shape.colour, font=font, text_align=shape.align)
                self.fill_text(shape.text, shape.x, shape.y)
                return
            case Image(x, y, size, png):
                if png not in self._images:
                    self._images[png] = ImageWidget(value=png)
                self.draw_image(self._images[png], x - size / 2, y - size / 2, size)
                return
            case Rect(x, y, width, height, Style(fill, None)) if fill:
                self._set(fill_style=fill)
                self.fill_rect(x, y, width, height)
                return
        self.begin_path()
        match shape:
            case Rect():
                self.rect(*shape[:4])
            case Circle():
                # One negative radius would freeze every canvas on the page.
                self.arc(shape.x, shape.y, max(0, shape.radius), 0, math.tau)
            case Polygon() | Line():
                for x, y in shape.points:
                    self.line_to(round(x, 1), round(y, 1))
                if isinstance(shape, Polygon):
                    self.close_path()
        if shape.style.fill:
            self._set(fill_style=shape.style.fill)
            self.fill()
        if shape.style.stroke:
            self._set(stroke_style=shape.style.stroke, line_width=shape.style.line_width)
            self.stroke()

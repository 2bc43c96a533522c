"""The outermost box of every widget: the page's script, a status line and a still picture."""

import atexit
from html import escape
from typing import Any, Generic, TypeVar
from weakref import WeakSet

from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import ExecutionInfo
from ipywidgets import Widget

from battleforge.core.drawing import painter
from battleforge.core.drawing.shapes import Picture
from battleforge.widgets.controls import HTML, Box
from battleforge.widgets.parts import STALE, Notice, Reporter, resource

R = TypeVar("R", bound=Reporter)

_roots: "WeakSet[Root[Any]]" = WeakSet()


class Root(Box, Generic[R]):
    """It is stale once the cell that made it has run again, until a cell shows it again.

    A reload can bring such a widget back, from the outputs that the notebook last saved.
    """

    STALE_ADVICE = "Run the cell again."

    def __init__(self, session: R) -> None:
        super().__init__()
        self._session, self._status = session, HTML().add_class("bf-status")
        session.on_change, session.on_failure = self._refresh, self._show_status
        self.add_class("bf-widget")
        shell: Any = get_ipython()
        request = shell.get_parent() if hasattr(shell, "kernel") else {}
        self._cell_id = request.get("metadata", {}).get("cellId")
        if self._cell_id:
            _roots.add(self)
            shell.events.register("pre_run_cell", _before_cell)

    def _refresh(self) -> None:
        raise NotImplementedError

    def _hint(self) -> str:
        """What the status line says when there is no notice."""
        raise NotImplementedError

    def _still(self) -> Picture | None:
        return None

    def _show_status(self) -> None:
        self._status.value = (self._session.notice or Notice(self._hint())).html()

    def _fill(self, css: str, *parts: Widget, script: str = "") -> None:
        onload = escape(resource("page.js") + script)
        sheet = f'<style onload="{onload}">{resource("page.css")}{css}</style>'
        note = f"<b>This is from an earlier run.</b> {self.STALE_ADVICE}"
        self.children = [HTML(sheet + note).add_class("bf-stale-note"), *parts]

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """With a still picture, since a saved notebook has no canvas."""
        self.remove_class(STALE)
        bundle, picture = super()._repr_mimebundle_(**options), self._still()
        still, metadata = painter.mimebundle(picture) if picture else ({}, {})
        return {**bundle, "text/plain": repr(self), **still}, metadata  # ipywidgets would cut it


def _before_cell(cell: ExecutionInfo) -> None:
    for root in list(_roots):
        if cell.cell_id == root._cell_id:
            root.add_class(STALE)


@atexit.register
def _before_shutdown() -> None:
    """The page notices a restart by itself, but not a kernel that is shut down."""
    for root in list(_roots):
        root.add_class(STALE)

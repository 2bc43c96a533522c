"""The outermost box of every widget: the page's script, and what shows once it is out of date."""

import atexit
from html import escape
from typing import Any
from weakref import WeakSet

from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import ExecutionInfo
from ipywidgets import Widget

from battleforge.widgets.controls import HTML, Box
from battleforge.widgets.parts import STALE, resource

_roots: "WeakSet[Root]" = WeakSet()


class Root(Box):
    """It is stale once the cell that made it has run again, until a cell shows it again.

    A reload can bring such a widget back, from the outputs that the notebook last saved.
    """

    STALE_ADVICE = "Run the cell again."

    def __init__(self) -> None:
        super().__init__()
        self.add_class("bf-widget")
        shell: Any = get_ipython()
        request = shell.get_parent() if hasattr(shell, "kernel") else {}
        self._cell_id = request.get("metadata", {}).get("cellId")
        if self._cell_id:
            _roots.add(self)
            shell.events.register("pre_run_cell", _before_cell)

    def _fill(self, css: str, *parts: Widget, script: str = "") -> None:
        onload = escape(resource("page.js") + script)
        sheet = f'<style onload="{onload}">{resource("page.css")}{css}</style>'
        note = f"<b>This is from an earlier run.</b> {self.STALE_ADVICE}"
        self.children = [HTML(sheet + note).add_class("bf-stale-note"), *parts]

    def _repr_mimebundle_(self, **options: Any) -> Any:
        self.remove_class(STALE)
        return super()._repr_mimebundle_(**options)


def _before_cell(cell: ExecutionInfo) -> None:
    for root in list(_roots):
        if cell.cell_id == root._cell_id:
            root.add_class(STALE)


@atexit.register
def _before_shutdown() -> None:
    """The page notices a restart by itself, but not a kernel that is shut down."""
    for root in list(_roots):
        root.add_class(STALE)
